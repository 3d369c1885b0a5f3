/* What a step shares with the launches of each shape of kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcldilatesteps.h"

#include "kernels/dilate/dilate.h"

/* Scratch grows in coarse steps, so that an animated size finds it recycled. */
#define SIZE_GRAIN 64

/* The scratch pictures; each of the first two is a pair that takes turns. */
typedef enum {
  SCRATCH_LEVEL = 0,
  SCRATCH_ITERATION = 2,
  SCRATCH_ROWS = 4,
  SCRATCH_COLUMNS,
  N_SCRATCH
} Scratch;

typedef struct {
  GstClLauncher *launcher;
  const GstClPicture *original;
  /* Of its planes that are filtered. */
  GstClSize size;
  /* In stored samples: the bits whose inversion makes an erosion a dilation,
   * and the inverted value of what lies outside. */
  gint invert, outside;
  GstClPicture scratch[N_SCRATCH];
  /* A CPU's scratch, which all iterations share. */
  GstClBlock *lines;
  gint line_samples;
} Step;

typedef struct {
  /* A @sign of -1 reflects the mask. */
  GstClMaskTable (*tabulate) (GstClLauncher *launcher,
      const GstClStroke *strokes, gsize count, gint sign);
  void (*apply_table) (Step *self, const GstClMaskTable *table,
      const GstClPicture *in, const GstClPicture *out);
  /* For the whole of @extent, or only its row and its column of offset 0. */
  void (*apply_window) (Step *self, const GstClPicture *in,
      const GstClPicture *out, const GstClExtent *extent, gboolean cross);
} Shape;

extern const Shape gst_cl_morphology_on_cpu, gst_cl_morphology_on_gpu;

/* For the planes that are filtered, each so many columns and rows larger. */
GstClPicture gst_cl_morphology_get_scratch (
    Step *self, Scratch which, gint more_columns, gint more_rows);

/* The arguments for PICTURES and mode; see kernels/dilate/dilate.cl. */
#define STEP_ARGS(self, in, out) \
  GST_CL_OUT (out), GST_CL_IN (in), GST_CL_IN ((self)->original), \
      GST_CL_INT ((self)->invert, (self)->outside)

#define launch_on_words(launcher, name, size, ...) \
  gst_cl_launch (launcher, name, (size).row_words, \
      gst_cl_div_up ((size).height, ITEM_ROWS), __VA_ARGS__)
