/* Turns a dilation or an erosion into a few launches.
 *
 * On a GPU, one kernel takes the largest of a few shifted copies of a plane.
 * Applied to its own result with a wider spacing, it multiplies the length that
 * each sample stands for, so a run of cells costs the logarithm of its length.
 * A CPU is bound by memory, so it does the same in one launch, on lines that
 * stay in its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps.h"

#include "kernels/dilate/dilate.h"

/* Past this, another launch is cheaper than more taps along a line. */
#define MAX_LINE_TAPS 8
/* A GPU covers a mask's runs with pieces of one cell, or of a level that is
 * this many times the one before. The first factor may be larger. */
#define LEVEL_FACTOR 4
/* On a CPU, a shorter run costs less as single cells than its widening. */
#define MIN_WIDENED_RUN 4
/* Scratch grows in coarse steps, so that an animated size finds it recycled. */
#define SIZE_GRAIN 64

typedef enum {
  ACROSS,
  DOWN
} Axis;

/* The scratch planes; each of the first two is a pair that takes turns. */
typedef enum {
  SCRATCH_LEVEL = 0,
  SCRATCH_ITERATION = 2,
  SCRATCH_ROWS = 4,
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

static GstClPlane
get_scratch (Step *self, Scratch which, gint width, gint height)
{
  GstClPlane *room = &self->scratch[which];

  if (width > room->layout.width || height > room->layout.height) {
    *room = *self->original;
    room->layout.width +=
        SIZE_GRAIN * gst_cl_div_up (width - room->layout.width, SIZE_GRAIN);
    room->layout.height +=
        SIZE_GRAIN * gst_cl_div_up (height - room->layout.height, SIZE_GRAIN);
    *room = gst_cl_launcher_new_plane (self->launcher, room);
    room->layout.lanes = (1 << room->type.step) - 1;
  }

  GstClPlane plane = *room;
  plane.layout.width = width;
  plane.layout.height = height;
  return plane;
}

#define launch_on_words(launcher, name, out, ...) \
  gst_cl_launch (launcher, name, gst_cl_plane_row_words (out), \
      gst_cl_div_up ((out)->layout.height, ITEM_ROWS), GST_CL_OUT (out), \
      __VA_ARGS__)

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
  GstClPlane longer = get_scratch (self, SCRATCH_LEVEL + level->depth % 2,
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

/* Gives each band @count lines, @extra pixels longer than a row. */
static void
ensure_lines (Step *self, gint count, gint extra)
{
  /* With room for the row's last word, and for vectors that overshoot. */
  gint pixels = self->original->layout.width + extra + (gint) sizeof (cl_uint);

  if (self->lines)
    return;

  self->line_samples = GST_CL_GUARD +
      self->original->type.step * SIZE_GRAIN *
          gst_cl_div_up (pixels, SIZE_GRAIN);
  self->lines = gst_cl_launcher_new_band_scratch (
      self->launcher, count * sizeof (cl_ushort) * self->line_samples);
}

static void
apply_window_in_bands (Step *self, const GstClPlane *in, const GstClPlane *out,
    const GstClExtent *extent, gboolean cross)
{
  ensure_lines (self, 2, extent->right - extent->left);
  launch_on_words (self->launcher, "gather_window", out, GST_CL_IN (in),
      GST_CL_IN (self->original), GST_CL_INT (self->invert, self->outside),
      GST_CL_INT (extent->left, extent->right, extent->top, extent->bottom),
      GST_CL_INT (cross), GST_CL_BLOCK_OUT (self->lines),
      GST_CL_INT (self->line_samples));
}

static void
apply_runs_in_bands (Step *self, const GstClMaskTable *table,
    const GstClPlane *in, const GstClPlane *out)
{
  gint words = gst_cl_plane_row_words (out), rows = out->layout.height;

  ensure_lines (self, 1, table->longest);
  gst_cl_launch_in_parts (self->launcher, "gather_runs", words,
      gst_cl_div_up (rows, ITEM_ROWS), (guint64) words * rows * 2 * table->runs,
      GST_CL_OUT (out), GST_CL_IN (in), GST_CL_IN (self->original),
      GST_CL_INT (self->invert, self->outside), GST_CL_BLOCK_IN (table->taps),
      GST_CL_INT (table->runs), GST_CL_BLOCK_OUT (self->lines),
      GST_CL_INT (self->line_samples));
}

static void
apply_rectangle (Step *self, const GstClPlane *in, const GstClPlane *out,
    const GstClExtent *extent)
{
  if (extent->left == -1 && extent->right == 1 && extent->top == -1 &&
      extent->bottom == 1) {
    launch_on_words (self->launcher, "gather_3x3", out, GST_CL_IN (in),
        GST_CL_IN (self->original), GST_CL_INT (self->invert, self->outside));
  } else if (gst_cl_launcher_has_cpu_shape (self->launcher)) {
    apply_window_in_bands (self, in, out, extent, FALSE);
  } else if (extent->top == extent->bottom) {
    apply_line (self, in, out, ACROSS, extent, FALSE);
  } else if (extent->left == extent->right) {
    apply_line (self, in, out, DOWN, extent, FALSE);
  } else {
    GstClPlane rows =
        get_scratch (self, SCRATCH_ROWS, in->layout.width, in->layout.height);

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

static gint
longest_first (gconstpointer a, gconstpointer b)
{
  return ((const GstClRunTap *) b)->cells - ((const GstClRunTap *) a)->cells;
}

static GstClMaskTable
tabulate_runs (
    GstClLauncher *launcher, const GstClRun *runs, gsize count, gint sign)
{
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (GstClRunTap));

  for (const GstClRun *run = runs; run < runs + count; run++) {
    gint length = run->right - run->left + 1;
    gint piece = length < MIN_WIDENED_RUN ? 1 : length;

    for (gint x = 0; x < length; x += piece) {
      GstClRunTap tap = { (sign > 0 ? run->left : -run->right) + x,
        sign * run->y, piece };

      g_array_append_val (taps, tap);
    }
  }
  g_array_sort (taps, longest_first);
  return (GstClMaskTable){ gst_cl_launcher_new_table (launcher, taps->data,
                               taps->len * sizeof (GstClRunTap)),
    (gint) taps->len, g_array_index (taps, GstClRunTap, 0).cells };
}

GstClMaskTable
gst_cl_mask_table_new (
    GstClLauncher *launcher, GBytes *mask, gboolean reflected)
{
  gint sign = reflected ? -1 : 1;
  const GstClRun *runs = g_bytes_get_data (mask, NULL);
  gsize count = g_bytes_get_size (mask) / sizeof *runs;

  if (gst_cl_launcher_has_cpu_shape (launcher))
    return tabulate_runs (launcher, runs, count, sign);
  return tabulate_pieces (launcher, runs, count, sign);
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

/* Clips too: beyond the first sample outside @plane, nothing is new. */
static GstClExtent
scale_extent (const GstClExtent *extent, gint factor, const GstClPlane *plane)
{
  gint width = plane->layout.width, height = plane->layout.height;
  gint left = CLAMP (extent->left * factor, -width, width);
  gint right = CLAMP (extent->right * factor, -width, width);
  gint top = CLAMP (extent->top * factor, -height, height);
  gint bottom = CLAMP (extent->bottom * factor, -height, height);

  return (GstClExtent){ MIN (left, right), MAX (left, right), MIN (top, bottom),
    MAX (top, bottom) };
}

void
gst_cl_morphology_apply (const GstClMorphology *morphology,
    GstClMorphologyStep step, GstClLauncher *launcher,
    const GstClPlane *original, const GstClPlane *in, const GstClPlane *out)
{
  Step self = { launcher, original };
  gint sign = step & GST_CL_STEP_REFLECTED ? -1 : 1;
  const GstClMaskTable *table = &morphology->tables[sign < 0];
  gint border = (morphology->border * gst_cl_plane_max_value (in) + 127) / 255;

  if (step & GST_CL_STEP_ERODE)
    self.invert = gst_cl_plane_max_value (in) << in->type.shift;
  if (morphology->border >= 0)
    self.outside = (border << in->type.shift) ^ self.invert;

  /* A rectangle again and again is a larger rectangle. */
  if (!table->taps && !morphology->cross) {
    GstClExtent whole =
        scale_extent (&morphology->extent, sign * morphology->iterations, in);

    apply_rectangle (&self, in, out, &whole);
    return;
  }

  GstClExtent arms = scale_extent (&morphology->extent, sign, in);
  GstClPlane from = *in;

  for (gint left = morphology->iterations - 1; left >= 0; left--) {
    GstClPlane to = left == 0
        ? *out
        : get_scratch (&self, SCRATCH_ITERATION + left % 2, in->layout.width,
              in->layout.height);

    if (table->runs > 0) {
      apply_runs_in_bands (&self, table, &from, &to);
    } else if (table->taps) {
      apply_table (&self, table, &from, &to);
    } else if (gst_cl_launcher_has_cpu_shape (launcher)) {
      apply_window_in_bands (&self, &from, &to, &arms, TRUE);
    } else {
      apply_line (&self, &from, &to, ACROSS, &arms, FALSE);
      apply_line (&self, &from, &to, DOWN, &arms, TRUE);
    }
    from = to;
  }
}

void
gst_cl_morphology_subtract (GstClLauncher *launcher, const GstClPlane *original,
    const GstClPlane *a, const GstClPlane *b, const GstClPlane *out)
{
  gboolean reversed = b == out;

  launch_on_words (launcher, "subtract", out, GST_CL_IN (reversed ? a : b),
      GST_CL_IN (original), GST_CL_INT (reversed));
}
