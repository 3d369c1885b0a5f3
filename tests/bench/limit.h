/* What the bus carries: round trips in bare OpenCL, with a trivial kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* Pinned memory and three queues. Variant 0 has the best depth of overlap. In
 * variant 1, uploads and downloads wait for no kernel and not for each other.
 */
#define LIMIT_VARIANTS 2
Subject *limit_open_overlapped (const Setup *setup, GError **error);

/* From one of the device's buffers to another. */
Subject *limit_open_device_copy (const Setup *setup, GError **error);

/* One frame at a time. */
Subject *limit_open_pinned (const Setup *setup, GError **error);
Subject *limit_open_pageable (const Setup *setup, GError **error);
