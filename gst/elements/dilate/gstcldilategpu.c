/* Morphology's launches on a GPU.
 *
 * One kernel takes the largest of a few shifted copies of a plane. Applied to
 * its own result with a wider spacing, it multiplies the length that each
 * sample stands for, so a run of cells costs the logarithm of its length.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

/* Past this, another launch is cheaper than more taps along a line. */
#define MAX_LINE_TAPS 8
/* A mask's runs are covered with pieces of one cell, or of a level that is
 * this many times the one before. The first factor may be larger. */
#define LEVEL_FACTOR 4

typedef enum {
  ACROSS,
  DOWN
} Axis;

/* A plane whose sample at p is the extreme of the @length samples that end at p
 * along one axis. It is @length - 1 longer than the picture. */
typedef struct {
  GstClPlane plane;
  gint length;
  gint depth;
} Level;

/* See tap_offset () in dilate-gpu.cl. */
typedef struct {
  gint origin[2], direction[2];
  gint first, end, spacing, span;
  GstClBlock *table;
} Taps;

/* With @accumulate, what @out holds counts as one more tap. */
static void
gather (Step *self, const GstClPlane *in, const GstClPlane *out,
    const Taps *taps, gboolean accumulate)
{
  gint words = gst_cl_plane_row_words (out), rows = out->layout.height;

  gst_cl_launch_in_parts (self->launcher, "gather", words,
      gst_cl_div_up (rows, ITEM_ROWS),
      (guint64) words * rows * (taps->end - taps->first), GST_CL_OUT (out),
      GST_CL_IN (in), GST_CL_IN (self->original),
      GST_CL_INT (self->invert, self->outside),
      GST_CL_INT (taps->origin[ACROSS], taps->origin[DOWN],
          taps->direction[ACROSS], taps->direction[DOWN]),
      GST_CL_INT (taps->first, taps->end, taps->spacing, taps->span),
      GST_CL_BLOCK_IN (taps->table), GST_CL_INT (accumulate));
}

/* The taps on @level that cover the offsets from @first to @last. */
static Taps
taps_along (const Level *level, Axis axis, gint first, gint last)
{
  gint length = last - first + 1;
  Taps taps = { .end = gst_cl_div_up (length, level->length),
    .spacing = level->length,
    .span = length - level->length };

  taps.origin[axis] = first + level->length - 1;
  taps.direction[axis] = 1;
  return taps;
}

static void
lengthen (Step *self, Level *level, Axis axis, gint factor)
{
  gint extra = level->length * factor - 1;
  Taps taps = taps_along (level, axis, -extra, 0);
  GstClPlane longer =
      gst_cl_morphology_get_scratch (self, SCRATCH_LEVEL + level->depth % 2,
          self->original->layout.width + (axis == ACROSS ? extra : 0),
          self->original->layout.height + (axis == DOWN ? extra : 0));

  gather (self, &level->plane, &longer, &taps, FALSE);
  *level = (Level){ longer, extra + 1, level->depth + 1 };
}

static gint
power (gint base, gint exponent)
{
  gint result = 1;

  while (exponent-- > 0)
    result *= base;
  return result;
}

static void
apply_line (Step *self, const GstClPlane *in, const GstClPlane *out, Axis axis,
    const GstClExtent *extent, gboolean accumulate)
{
  gint first = axis == ACROSS ? extent->left : extent->top;
  gint last = axis == ACROSS ? extent->right : extent->bottom;
  Level level = { *in, 1 };
  gint launches = 1, factor = 2;

  while (power (MAX_LINE_TAPS, launches) <= last - first)
    launches++;
  while (power (factor, launches) <= last - first)
    factor++;
  while (level.depth < launches - 1)
    lengthen (self, &level, axis, factor);

  Taps taps = taps_along (&level, axis, first, last);
  gather (self, &level.plane, out, &taps, accumulate);
}

static void
apply_window (Step *self, const GstClPlane *in, const GstClPlane *out,
    const GstClExtent *extent, gboolean cross)
{
  if (cross) {
    apply_line (self, in, out, ACROSS, extent, FALSE);
    apply_line (self, in, out, DOWN, extent, TRUE);
  } else if (extent->top == extent->bottom) {
    apply_line (self, in, out, ACROSS, extent, FALSE);
  } else if (extent->left == extent->right) {
    apply_line (self, in, out, DOWN, extent, FALSE);
  } else {
    GstClPlane rows = gst_cl_morphology_get_scratch (
        self, SCRATCH_ROWS, in->layout.width, in->layout.height);

    apply_line (self, in, &rows, ACROSS, extent, FALSE);
    apply_line (self, &rows, out, DOWN, extent, FALSE);
  }
}

static gint
level_factor (const GstClMaskTable *table, gint depth)
{
  return depth == 0 ? table->first_factor : LEVEL_FACTOR;
}

/* Covers each run with pieces of the longest level that fits in it. */
static GstClMaskTable
tabulate_pieces (
    GstClLauncher *launcher, const GstClRun *runs, gsize count, gint sign)
{
  GstClMaskTable table = { .first_factor = MAX_LINE_TAPS };
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, 2 * sizeof (cl_int));

  /* The longest pieces that leave no more runs to single cells. */
  for (const GstClRun *run = runs; run < runs + count; run++) {
    gint length = run->right - run->left + 1;

    if (length >= LEVEL_FACTOR)
      table.first_factor = MIN (table.first_factor, length);
  }

  for (gint depth = 0, piece = 1; depth < GST_CL_MASK_LEVELS; depth++) {
    gint next_piece = piece * level_factor (&table, depth);

    for (const GstClRun *run = runs; run < runs + count; run++) {
      gint length = run->right - run->left + 1;
      gint last = sign > 0 ? run->right : -run->left;

      if (length < piece || length >= next_piece)
        continue;
      for (gint back = 0; back < length; back += piece) {
        cl_int tap[] = { last - MIN (back, length - piece), sign * run->y };

        g_array_append_vals (taps, tap, 1);
      }
    }
    table.level_start[depth + 1] = (gint) taps->len;
    piece = next_piece;
  }
  table.taps = gst_cl_launcher_new_table (
      launcher, taps->data, 2 * sizeof (cl_int) * taps->len);
  return table;
}

static void
apply_table (Step *self, const GstClMaskTable *table, const GstClPlane *in,
    const GstClPlane *out)
{
  for (Level level = { *in, 1 };;
       lengthen (self, &level, ACROSS, level_factor (table, level.depth))) {
    Taps taps = { .first = table->level_start[level.depth],
      .end = table->level_start[level.depth + 1],
      .table = table->taps };

    if (taps.first < taps.end)
      gather (self, &level.plane, out, &taps, taps.first > 0);
    if (taps.end == table->level_start[GST_CL_MASK_LEVELS])
      return;
  }
}

const Shape gst_cl_morphology_on_gpu = { tabulate_pieces, apply_table,
  apply_window };
