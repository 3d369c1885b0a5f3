/* Morphology's launches on a CPU. That is bound by memory, so a step is one
 * launch, on lines that stay in its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

/* A shorter stroke costs less as single cells than its widening. */
#define MIN_WIDENED_STROKE 4

/* Gives each band @count lines, @extra pixels longer than a row. */
static void
ensure_lines (Step *self, gint count, gint extra)
{
  /* With room for the row's last word, and for vectors that overshoot. */
  gint pixels = self->size.width + extra + (gint) sizeof (cl_uint);

  if (self->lines)
    return;

  self->line_samples = GST_CL_GUARD +
      self->original->planes[self->original->n_planes - 1].step * SIZE_GRAIN *
          gst_cl_div_up (pixels, SIZE_GRAIN);
  self->lines = gst_cl_launcher_new_band_scratch (
      self->launcher, count * sizeof (cl_ushort) * self->line_samples);
}

static void
apply_window (Step *self, const GstClPicture *in, const GstClPicture *out,
    const GstClExtent *extent, gboolean cross)
{
  ensure_lines (self, 2, extent->right - extent->left);
  launch_on_words (self->launcher, "gather_window", self->size,
      STEP_ARGS (self, in, out),
      GST_CL_INT (extent->left, extent->right, extent->top, extent->bottom),
      GST_CL_INT (cross), GST_CL_BLOCK_OUT (self->lines),
      GST_CL_INT (self->line_samples));
}

static void
apply_strokes (Step *self, const GstClMaskTable *table, const GstClPicture *in,
    const GstClPicture *out)
{
  gint words = self->size.row_words, rows = self->size.height;

  ensure_lines (self, 1, table->longest);
  gst_cl_launch_in_parts (self->launcher, "gather_strokes", words,
      gst_cl_div_up (rows, ITEM_ROWS),
      self->size.samples * gst_cl_plane_sample_bytes (in->planes) / 2 *
          table->strokes,
      STEP_ARGS (self, in, out), GST_CL_BLOCK_IN (table->taps),
      GST_CL_INT (table->strokes), GST_CL_BLOCK_OUT (self->lines),
      GST_CL_INT (self->line_samples));
}

static gint
longest_first (gconstpointer a, gconstpointer b)
{
  return ((const GstClStrokeTap *) b)->cells -
      ((const GstClStrokeTap *) a)->cells;
}

static GstClMaskTable
tabulate_strokes (
    GstClLauncher *launcher, const GstClStroke *strokes, gsize count, gint sign)
{
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (GstClStrokeTap));

  for (const GstClStroke *stroke = strokes; stroke < strokes + count;
       stroke++) {
    gint length = stroke->right - stroke->left + 1;
    gint piece = length < MIN_WIDENED_STROKE ? 1 : length;

    for (gint x = 0; x < length; x += piece) {
      GstClStrokeTap tap = { (sign > 0 ? stroke->left : -stroke->right) + x,
        sign * stroke->y, piece };

      g_array_append_val (taps, tap);
    }
  }
  g_array_sort (taps, longest_first);
  return (GstClMaskTable){ gst_cl_launcher_new_table (launcher, taps->data,
                               taps->len * sizeof (GstClStrokeTap)),
    (gint) taps->len, g_array_index (taps, GstClStrokeTap, 0).cells };
}

const Shape gst_cl_morphology_on_cpu = { tabulate_strokes, apply_strokes,
  apply_window };
