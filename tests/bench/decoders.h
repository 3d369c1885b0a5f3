/* Streams of NVIDIA's H.264 decoder as a subject.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* Frames go through the filter and back to CUDA memory. With no filter, the
 * decoders run alone. */
Subject *decoders_open (const Setup *setup, GError **error);
