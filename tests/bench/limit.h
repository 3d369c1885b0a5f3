/* What the bus carries: round trips in bare OpenCL, with a trivial kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* Pinned memory and three queues, at the best depth of overlap. */
Subject *limit_open_overlapped (const Setup *setup, GError **error);

/* One frame at a time. */
Subject *limit_open_pinned (const Setup *setup, GError **error);
Subject *limit_open_pageable (const Setup *setup, GError **error);
