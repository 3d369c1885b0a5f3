/* What the process holds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct {
  gint64 heap_bytes;
  gint threads, descriptors, opencl_objects;
} Usage;

Usage usage_measure (void);
