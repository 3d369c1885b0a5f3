/* What a step shares with the launches of each shape of kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcldilatesteps.h"

#include "kernels/dilate/dilate.h"

/* Scratch grows in coarse steps, so that an animated size finds it recycled. */
#define SIZE_GRAIN 64

/* The scratch planes; each of the first two is a pair that takes turns. */
typedef enum {
  SCRATCH_LEVEL = 0,
  SCRATCH_ITERATION = 2,
  SCRATCH_ROWS = 4,
  SCRATCH_COLUMNS,
  N_SCRATCH
} Scratch;

typedef struct {
  GstClLauncher *launcher;
  const GstClPlane *original;
  /* In stored samples: the bits whose inversion makes an erosion a dilation,
   * and the inverted value of what lies outside. */
  gint invert, outside;
  GstClPlane scratch[N_SCRATCH];
  /* A CPU's scratch, which all iterations share. */
  GstClBlock *lines;
  gint line_samples;
} Step;

typedef struct {
  /* A @sign of -1 reflects the mask. */
  GstClMaskTable (*tabulate) (GstClLauncher *launcher,
      const GstClStroke *strokes, gsize count, gint sign);
  void (*apply_table) (Step *self, const GstClMaskTable *table,
      const GstClPlane *in, const GstClPlane *out);
  /* For the whole of @extent, or only its row and its column of offset 0. */
  void (*apply_window) (Step *self, const GstClPlane *in, const GstClPlane *out,
      const GstClExtent *extent, gboolean cross);
} Shape;

extern const Shape gst_cl_morphology_on_cpu, gst_cl_morphology_on_gpu;

GstClPlane gst_cl_morphology_get_scratch (
    Step *self, Scratch which, gint width, gint height);

#define launch_on_words(launcher, name, out, ...) \
  gst_cl_launch (launcher, name, gst_cl_plane_row_words (out), \
      gst_cl_div_up ((out)->layout.height, ITEM_ROWS), GST_CL_OUT (out), \
      __VA_ARGS__)
