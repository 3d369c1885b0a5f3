/* Turns a dilation or an erosion into a few launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"
#include "gstcldilatemask.h"

/* A GPU covers a mask's strokes with pieces of this many lengths. */
#define GST_CL_MASK_LEVELS 4

/* A mask as the kernels read it. */
typedef struct {
  GstClBlock *taps;
  /* For a CPU, the taps are strokes: how many, and the length of the longest.
   */
  gint strokes, longest;
  /* For a GPU: where the taps of each level start. */
  gint level_start[GST_CL_MASK_LEVELS + 1];
  gint first_factor;
} GstClMaskTable;

typedef struct {
  /* Any shape, plain and reflected. Without taps, it is a rectangle or a cross
   * of @extent. */
  GstClMaskTable tables[2];
  gboolean cross;
  GstClExtent extent;

  gint iterations;
  /* The 8-bit code value of samples outside, or -1 if they take no part. */
  gint border;
} GstClMorphology;

/* For configuring. */
GstClMaskTable gst_cl_mask_table_new (
    GstClLauncher *launcher, GBytes *mask, gboolean reflected);

typedef enum {
  GST_CL_STEP_DILATE = 0,
  GST_CL_STEP_ERODE = 1 << 0,
  GST_CL_STEP_REFLECTED = 1 << 1,
} GstClMorphologyStep;

/* The lanes of @out that are not to be filtered come from @original. */
void gst_cl_morphology_apply (const GstClMorphology *morphology,
    GstClMorphologyStep step, GstClLauncher *launcher,
    const GstClPicture *original, const GstClPicture *in,
    const GstClPicture *out);

/* Makes @out, which must be one of the two, @a less @b, saturated at 0. */
void gst_cl_morphology_subtract (GstClLauncher *launcher,
    const GstClPicture *original, const GstClPicture *a, const GstClPicture *b,
    const GstClPicture *out);
