/* What the two files of the launcher share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcllauncher.h"

/* One frame each for upload, compute and download. */
#define MAX_UNFINISHED 3

typedef struct {
  GstClBlock *block;
  gboolean prepared[2];
} Claim;

typedef struct {
  GstClCommand *last_kernel, *download;
} Frame;

struct _GstClLauncher {
  GstClDevice *device;
  GstClReporter *reporter;
  GstClResults *results;
  GstClKernels *kernels;
  GstClStream *stream;

  GPtrArray *tables;
  /* Also set by a failure that another element has reported. */
  gboolean failed;

  /* The frame being described. */
  Frame current;
  gboolean has_driver_lock;
  GArray *claims;
  GPtrArray *held_blocks;
  /* One of those, or NULL. */
  GstClBlock *read_later;

  /* A ring. */
  Frame unfinished[MAX_UNFINISHED];
  guint oldest;
};

static inline gboolean
gst_cl_launcher_has_failed (GstClLauncher *launcher)
{
  return gst_cl_reporter_has_failed (launcher->reporter) || launcher->failed;
}

/* A launch takes the driver lock. Give it up before anything that can wait. */
void gst_cl_launcher_set_driver_lock (GstClLauncher *launcher, gboolean wanted);
