/* Restores the input wherever a frame is not to be filtered.
 *
 * The regions become a mask, laid out as kernels/common/restore.cl says, so
 * that the device's work depends neither on their number nor on the format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregions-private.h"

#include <string.h>

/* Bytes of a row, and so bits, to one word of a mask. */
#define WORD_BITS 32

/* A region in one plane: bytes of a row, and rows or, later, stripes. */
typedef struct {
  gint left, right, top, bottom;
  /* The bytes that are this plane's, in every word of the mask. */
  guint32 pattern;
} Patch;

static guint32
pattern_of (const GstClPicture *picture, guint index)
{
  const GstClPlane *plane = &picture->planes[index];
  guint32 lanes = 0, pattern = 0;

  if (!gst_cl_picture_is_woven (picture))
    return G_MAXUINT32;

  for (guint i = 0; i < picture->n_components; i++) {
    if (gst_cl_picture_plane_of (picture, i) == index)
      lanes |= 1U << picture->lane_of[i];
  }
  for (gint i = 0; i < WORD_BITS; i++) {
    gint lane = i / gst_cl_plane_sample_bytes (plane) % plane->step;

    pattern |= (lanes >> lane & 1) << i;
  }
  return pattern;
}

/* In the bytes of @picture's plane @index. */
static GArray *
find_patches (const GArray *regions, const GstClPicture *picture, guint index)
{
  GArray *patches = g_array_new (FALSE, FALSE, sizeof (Patch));
  guint end = gst_cl_picture_is_woven (picture) ? picture->n_planes : index + 1;

  for (guint i = index; i < end; i++) {
    const GstClPlane *plane = &picture->planes[i];
    gint bytes = gst_cl_plane_pixel_bytes (plane);
    guint32 pattern = pattern_of (picture, i);

    for (guint j = 0; j < regions->len; j++) {
      const GstClRegion *region = &g_array_index (regions, GstClRegion, j);

      for (guint k = 0; k < gst_cl_region_count_pieces (region); k++) {
        GstVideoRectangle area =
            gst_cl_region_piece_in_plane (region, k, plane);
        Patch patch = { area.x * bytes, (area.x + area.w) * bytes, area.y,
          area.y + area.h, pattern };

        g_array_append_val (patches, patch);
      }
    }
  }
  return patches;
}

/* Sets the stripe of each row and of the end, and has @patches count in
 * stripes. */
static void
divide_into_stripes (GArray *patches, gint *stripes, gint rows)
{
  Patch *first = (Patch *) patches->data, *end = first + patches->len;

  for (const Patch *patch = first; patch < end; patch++)
    stripes[patch->top] = stripes[patch->bottom] = 1;
  stripes[0] = 0;
  stripes[rows] = 1;
  for (gint y = 1; y <= rows; y++)
    stripes[y] += stripes[y - 1];

  for (Patch *patch = first; patch < end; patch++) {
    patch->top = stripes[patch->top];
    patch->bottom = stripes[patch->bottom];
  }
}

static void
paint_line (guint32 *line, const Patch *patch)
{
  gst_cl_set_bits (line, patch->left, patch->right, patch->pattern);
}

/* A line stands for @span stripes from its own on, and @span halves until it is
 * 1. So a patch of any height is painted into two lines only. */
static void
paint_stripes (
    guint32 *lines, gsize words, gint n_stripes, const GArray *patches)
{
  for (gint span = 1 << g_bit_nth_msf (n_stripes, -1); span > 0; span /= 2) {
    for (gint stripe = n_stripes - 1; stripe >= span; stripe--) {
      for (gsize i = 0; i < words; i++)
        lines[stripe * words + i] |= lines[(stripe - span) * words + i];
    }

    for (guint i = 0; i < patches->len; i++) {
      const Patch *patch = &g_array_index (patches, Patch, i);
      gint height = patch->bottom - patch->top;

      if (height >= span && height < 2 * span) {
        paint_line (lines + patch->top * words, patch);
        paint_line (lines + (patch->bottom - span) * words, patch);
      }
    }
  }
}

static void
append_plane (GArray *table, const GArray *regions, const GstClPicture *picture,
    guint index)
{
  GstClPlane bytes = gst_cl_picture_as_bytes (picture).planes[index];
  g_autoptr (GArray) patches = find_patches (regions, picture, index);
  g_autofree gint *stripes = g_new0 (gint, bytes.height + 1);
  guint words = gst_cl_div_up (bytes.width, WORD_BITS);
  guint start = table->len, lines = start + bytes.height;

  divide_into_stripes (patches, stripes, bytes.height);
  g_array_set_size (table, lines + words * stripes[bytes.height]);
  for (gint y = 0; y < bytes.height; y++)
    g_array_index (table, guint32, start + y) = lines + words * stripes[y];
  paint_stripes (&g_array_index (table, guint32, lines), words,
      stripes[bytes.height], patches);
}

/* As U and V are. */
static gboolean
are_alike (const GstClPlane *a, const GstClPlane *b)
{
  return a->step == b->step && a->sub_x == b->sub_x && a->sub_y == b->sub_y;
}

static void
fill_mask (GstClRegionMask *mask, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClPicture *picture, GArray *regions)
{
  g_autoptr (GArray) table = g_array_new (FALSE, TRUE, sizeof (guint32));

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    if (i > 0 && are_alike (&picture->planes[i - 1], &picture->planes[i])) {
      mask->starts[i] = mask->starts[i - 1];
    } else {
      mask->starts[i] = (gint) table->len;
      append_plane (table, regions, picture, i);
    }
  }

  GstClBlock *block = gst_cl_launcher_new_data (
      launcher, table->data, table->len * sizeof (guint32));
  if (!block)
    return;

  mask->format = GST_VIDEO_INFO_FORMAT (info);
  mask->width = info->width;
  mask->height = info->height;
  mask->regions = g_array_copy (regions);
  mask->table = gst_cl_block_ref (block);
}

void
gst_cl_region_mask_clear (GstClRegionMask *mask)
{
  g_clear_pointer (&mask->regions, g_array_unref);
  g_clear_pointer (&mask->table, gst_cl_block_unref);
}

static gboolean
mask_suits (const GstClRegionMask *mask, const GstVideoInfo *info,
    const GArray *regions)
{
  return mask->table && mask->format == GST_VIDEO_INFO_FORMAT (info) &&
      mask->width == info->width && mask->height == info->height &&
      mask->regions->len == regions->len &&
      memcmp (mask->regions->data, regions->data,
          regions->len * sizeof (GstClRegion)) == 0;
}

void
gst_cl_regions_restore (GstClRegions *regions, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClPicture *in, const GstClPicture *out)
{
  GstClRegionMask *mask = &regions->mask;
  GstClPicture from = gst_cl_picture_as_bytes (in);
  GstClPicture to = gst_cl_picture_as_bytes (out);
  GstClSize size = gst_cl_picture_get_size (&from);

  if (!mask_suits (mask, info, regions->current)) {
    gst_cl_region_mask_clear (mask);
    fill_mask (mask, launcher, info, in, regions->current);
  }
  gst_cl_launch (launcher, "restore", gst_cl_div_up (size.row_words, 4),
      size.height, GST_CL_IN (&from), GST_CL_OUT (&to),
      GST_CL_BLOCK_IN (mask->table), GST_CL_EACH (mask->starts),
      GST_CL_INT (regions->invert));
}
