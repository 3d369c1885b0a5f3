/* A lock around calls into NVIDIA's driver, which seldom changes hands.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct {
  GMutex lock;
  /* Held by the first of those who wait. The others sleep. */
  GMutex line;
  /* Under `line`. Until then, waiters sleep on `lock` alone. */
  gint64 crowded_until;
  /* Atomic. The low bits of the monotonic time. */
  guint given_up_at;
  /* Atomic. The first in line has waited long enough, so newcomers queue. */
  gboolean is_overdue;
} GstClDriverLock;

void gst_cl_driver_lock_init (GstClDriverLock *self);
void gst_cl_driver_lock_clear (GstClDriverLock *self);

void gst_cl_driver_lock_take (GstClDriverLock *self);
void gst_cl_driver_lock_give_up (GstClDriverLock *self);
