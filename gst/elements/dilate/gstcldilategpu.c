/* Morphology's launches on a GPU.
 *
 * Most rectangles are one launch. For masks and very wide rectangles, a kernel
 * takes the largest of a few shifted copies of a picture. Applied to its own
 * result with a wider spacing, it multiplies the length that each sample stands
 * for, so a stroke of cells costs the logarithm of its length.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

#include <math.h>

/* Past this, another launch is cheaper than more taps along a line. */
#define MAX_LINE_TAPS 8
/* A mask's strokes are covered with pieces of one cell, or of a level that is
 * this many times the one before. The first factor may be larger. */
#define LEVEL_FACTOR 4
/* A higher window takes two launches. */
#define MAX_WINDOW_ROWS 64
/* Groups that start at multiples of this write whole sectors of memory. */
#define SECTOR_WORDS 8

/* A picture whose sample at p is the extreme of the @length samples that end at
 * p along a row. It is @length - 1 wider than the original. */
typedef struct {
  GstClPicture picture;
  gint length;
  gint depth;
} Level;

/* See tap_offset () in dilate-gpu.cl. */
typedef struct {
  gint first, end, spacing, span, origin;
  GstClBlock *table;
} Taps;

/* The offsets from @left to @right, on @rows rows from @top on. */
typedef struct {
  gint left, right, top, rows, row_spacing;
} Window;

/* The first launch that writes @out copies the planes that are not filtered. */
static GstClPicture
find_planes_to_write (
    const GstClPicture *out, gboolean accumulate, GstClSize *size)
{
  GstClPicture filtered = gst_cl_picture_skip_unfiltered (out);

  *size = gst_cl_picture_get_size (&filtered);
  return accumulate ? filtered : *out;
}

/* With @accumulate, what @out holds counts as one more tap. */
static void
gather (Step *self, const GstClPicture *in, const GstClPicture *out,
    const Taps *taps, gboolean accumulate)
{
  GstClSize size;
  GstClPicture to = find_planes_to_write (out, accumulate, &size);

  gst_cl_launch_in_parts (self->launcher, "gather", size.row_words,
      gst_cl_div_up (size.height, ITEM_ROWS),
      size.samples * gst_cl_plane_sample_bytes (in->planes) / 4 *
          (taps->end - taps->first),
      STEP_ARGS (self, in, &to), GST_CL_INT (taps->origin),
      GST_CL_INT (taps->first, taps->end, taps->spacing, taps->span),
      GST_CL_BLOCK_IN (taps->table), GST_CL_INT (accumulate));
}

/* The taps on @level that cover the offsets from @first to @last. */
static Taps
taps_along (const Level *level, gint first, gint last)
{
  gint length = last - first + 1;

  return (Taps){ .end = gst_cl_div_up (length, level->length),
    .spacing = level->length,
    .span = length - level->length,
    .origin = first + level->length - 1 };
}

static void
lengthen (Step *self, Level *level, gint factor)
{
  gint extra = level->length * factor - 1;
  Taps taps = taps_along (level, -extra, 0);
  GstClPicture longer = gst_cl_morphology_get_scratch (
      self, SCRATCH_LEVEL + level->depth % 2, extra, 0);

  gather (self, &level->picture, &longer, &taps, FALSE);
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
apply_line (Step *self, const GstClPicture *in, const GstClPicture *out,
    gint first, gint last)
{
  Level level = { *in, 1 };
  gint launches = 1, factor = 2;

  while (power (MAX_LINE_TAPS, launches) <= last - first)
    launches++;
  while (power (factor, launches) <= last - first)
    factor++;
  while (level.depth < launches - 1)
    lengthen (self, &level, factor);

  Taps taps = taps_along (&level, first, last);
  gather (self, &level.picture, out, &taps, FALSE);
}

/* A group reads a word for each of its items, and makes fewer. Returns how
 * many, or 0 if most would be wasted. */
static gint
count_group_words (Step *self, const Window *window)
{
  gint items =
      GST_CL_GROUP_COLUMNS * gst_cl_launcher_get_group_rows (self->launcher);
  gint margin = 0;

  GST_CL_FOR_EACH_PLANE (plane, self->original) {
    gint bytes = plane->lanes && !plane->is_skipped
        ? gst_cl_plane_pixel_bytes (plane)
        : 0;
    gint skew = window->left * bytes & 3;

    margin = MAX (margin,
        gst_cl_div_up (skew + (window->right - window->left) * bytes, 4));
  }
  return margin > items / 2 ? 0
                            : (items - margin) / SECTOR_WORDS * SECTOR_WORDS;
}

static void
gather_window (Step *self, const GstClPicture *in, const GstClPicture *out,
    const Window *window, gboolean accumulate)
{
  gint words = count_group_words (self, window), spacing = window->row_spacing;
  GstClSize size;
  GstClPicture to = find_planes_to_write (out, accumulate, &size);
  gint across = gst_cl_div_up (size.row_words, words);
  gint down = gst_cl_div_up (size.height, ITEM_ROWS * spacing) * spacing;

  gst_cl_launch (self->launcher, "gather_window", across * GST_CL_GROUP_COLUMNS,
      down * gst_cl_launcher_get_group_rows (self->launcher),
      STEP_ARGS (self, in, &to),
      GST_CL_INT (window->left, window->right - window->left + 1),
      GST_CL_INT (window->top, window->rows), GST_CL_INT (spacing),
      GST_CL_INT (words), GST_CL_INT (accumulate));
}

/* Gives a picture in which @window needs only the root of its number of rows.
 */
static GstClPicture
thin_out_rows (Step *self, const GstClPicture *in, Window *window)
{
  gint spacing = (gint) sqrt (window->rows);
  gint extra = spacing + window->rows % spacing - 1;
  GstClPicture higher =
      gst_cl_morphology_get_scratch (self, SCRATCH_COLUMNS, 0, extra);

  gather_window (
      self, in, &higher, &(Window){ 0, 0, -extra, extra + 1, 1 }, FALSE);
  window->top += extra;
  window->rows /= spacing;
  window->row_spacing = spacing;
  return higher;
}

/* To @accumulate, @window must be one column. */
static void
apply_rectangle (Step *self, const GstClPicture *in, const GstClPicture *out,
    Window window, gboolean accumulate)
{
  GstClPicture from = *in;

  if (count_group_words (self, &window) == 0) {
    from = window.rows == 1
        ? *out
        : gst_cl_morphology_get_scratch (self, SCRATCH_ROWS, 0, 0);
    apply_line (self, in, &from, window.left, window.right);
    if (window.rows == 1)
      return;
    window.left = window.right = 0;
  }
  if (window.rows > MAX_WINDOW_ROWS)
    from = thin_out_rows (self, &from, &window);
  gather_window (self, &from, out, &window, accumulate);
}

static void
apply_window (Step *self, const GstClPicture *in, const GstClPicture *out,
    const GstClExtent *extent, gboolean cross)
{
  Window window = { extent->left, extent->right, extent->top,
    extent->bottom - extent->top + 1, 1 };

  if (cross) {
    apply_rectangle (
        self, in, out, (Window){ window.left, window.right, 0, 1, 1 }, FALSE);
    window.left = window.right = 0;
  }
  apply_rectangle (self, in, out, window, cross);
}

static gint
level_factor (const GstClMaskTable *table, gint depth)
{
  return depth == 0 ? table->first_factor : LEVEL_FACTOR;
}

/* Covers each stroke with pieces of the longest level that fits in it. */
static GstClMaskTable
tabulate_pieces (
    GstClLauncher *launcher, const GstClStroke *strokes, gsize count, gint sign)
{
  GstClMaskTable table = { .first_factor = MAX_LINE_TAPS };
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, 2 * sizeof (cl_int));

  /* The longest pieces that leave no more strokes to single cells. */
  for (const GstClStroke *stroke = strokes; stroke < strokes + count;
       stroke++) {
    gint length = stroke->right - stroke->left + 1;

    if (length >= LEVEL_FACTOR)
      table.first_factor = MIN (table.first_factor, length);
  }

  for (gint depth = 0, piece = 1; depth < GST_CL_MASK_LEVELS; depth++) {
    gint next_piece = piece * level_factor (&table, depth);

    for (const GstClStroke *stroke = strokes; stroke < strokes + count;
         stroke++) {
      gint length = stroke->right - stroke->left + 1;
      gint last = sign > 0 ? stroke->right : -stroke->left;

      if (length < piece || length >= next_piece)
        continue;
      for (gint back = 0; back < length; back += piece) {
        cl_int tap[] = { last - MIN (back, length - piece), sign * stroke->y };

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
apply_table (Step *self, const GstClMaskTable *table, const GstClPicture *in,
    const GstClPicture *out)
{
  for (Level level = { *in, 1 };;
       lengthen (self, &level, level_factor (table, level.depth))) {
    Taps taps = { .first = table->level_start[level.depth],
      .end = table->level_start[level.depth + 1],
      .table = table->taps };

    if (taps.first < taps.end)
      gather (self, &level.picture, out, &taps, taps.first > 0);
    if (taps.end == table->level_start[GST_CL_MASK_LEVELS])
      return;
  }
}

const Shape gst_cl_morphology_on_gpu = { tabulate_pieces, apply_table,
  apply_window };
