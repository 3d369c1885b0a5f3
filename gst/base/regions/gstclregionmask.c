/* Restores the input wherever a frame is not to be filtered.
 *
 * The regions become a mask, laid out as kernels/common/restore.cl says, so
 * that the device's work depends neither on their number nor on the format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregions-private.h"

#include <string.h>

/* Bytes of a row, and so bits, to one word of a mask. */
#define WORD_BITS 32

static const GstClSampleType byte_type = { .step = 1, .depth = 8 };

/* A region in one plane: bytes of a row, and rows or, later, bands. */
typedef struct {
  gint left, right, top, bottom;
  /* The bytes that are this plane's, in every word of the mask. */
  guint32 pattern;
} Patch;

/* Returns one of GStreamer's planes, as plain bytes. */
static GstClPlane
bytes_of (const GstClFrame *frame, guint video_plane)
{
  GstClPlane bytes = { 0 };

  /* Where two planes share bytes, the last has the longer rows. */
  for (guint i = 0; i < frame->n_planes; i++) {
    if (frame->planes[i].video_plane == video_plane)
      bytes = frame->planes[i];
  }
  bytes.layout.width = 4 * gst_cl_plane_row_words (&bytes);
  bytes.type = byte_type;
  return bytes;
}

static guint32
pattern_of (const GstClPlane *plane)
{
  gint sample_bytes = gst_cl_div_up (plane->type.depth, 8);
  guint32 pattern = 0;

  for (gint i = 0; i < WORD_BITS; i++) {
    if (plane->components[i / sample_bytes % plane->type.step] >= 0)
      pattern |= 1U << i;
  }
  return pattern;
}

static GArray *
find_patches (const GArray *regions, const GstClFrame *frame, guint video_plane)
{
  GArray *patches = g_array_new (FALSE, FALSE, sizeof (Patch));

  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];
    gint bytes = gst_cl_plane_pixel_bytes (plane);
    guint32 pattern = pattern_of (plane);

    for (guint j = 0; plane->video_plane == video_plane && j < regions->len;
         j++) {
      GstVideoRectangle area = gst_cl_region_in_plane (
          &g_array_index (regions, GstClRegion, j), plane);
      Patch patch = { area.x * bytes, (area.x + area.w) * bytes, area.y,
        area.y + area.h, pattern };

      g_array_append_val (patches, patch);
    }
  }
  return patches;
}

/* Sets the band of each row and of the end, and has @patches count in bands. */
static void
divide_into_bands (GArray *patches, gint *bands, gint rows)
{
  Patch *first = (Patch *) patches->data, *end = first + patches->len;

  for (const Patch *patch = first; patch < end; patch++)
    bands[patch->top] = bands[patch->bottom] = 1;
  bands[0] = 0;
  bands[rows] = 1;
  for (gint y = 1; y <= rows; y++)
    bands[y] += bands[y - 1];

  for (Patch *patch = first; patch < end; patch++) {
    patch->top = bands[patch->top];
    patch->bottom = bands[patch->bottom];
  }
}

static void
paint_line (guint32 *line, const Patch *patch)
{
  gint first = patch->left / WORD_BITS, last = (patch->right - 1) / WORD_BITS;
  guint32 bits = patch->pattern & G_MAXUINT32 << patch->left % WORD_BITS;

  for (gint i = first; i < last; i++) {
    line[i] |= bits;
    bits = patch->pattern;
  }
  line[last] |= bits & G_MAXUINT32 >> ((last + 1) * WORD_BITS - patch->right);
}

/* A line stands for @span bands from its own on, and @span halves until it is
 * 1. So a patch of any height is painted into two lines only. */
static void
paint_bands (guint32 *lines, gsize words, gint n_bands, const GArray *patches)
{
  for (gint span = 1 << g_bit_nth_msf (n_bands, -1); span > 0; span /= 2) {
    for (gint band = n_bands - 1; band >= span; band--) {
      for (gsize i = 0; i < words; i++)
        lines[band * words + i] |= lines[(band - span) * words + i];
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
append_plane (GArray *table, const GArray *regions, const GstClFrame *frame,
    guint video_plane)
{
  GstClPlaneLayout layout = bytes_of (frame, video_plane).layout;
  g_autoptr (GArray) patches = find_patches (regions, frame, video_plane);
  g_autofree gint *bands = g_new0 (gint, layout.height + 1);
  guint words = gst_cl_div_up (layout.width, WORD_BITS);
  guint start = table->len, lines = start + layout.height;

  divide_into_bands (patches, bands, layout.height);
  g_array_set_size (table, lines + words * bands[layout.height]);
  for (gint y = 0; y < layout.height; y++)
    g_array_index (table, guint32, start + y) = lines + words * bands[y];
  paint_bands (&g_array_index (table, guint32, lines), words,
      bands[layout.height], patches);
}

/* As U and V are. */
static gboolean
are_alike (const GstClFrame *frame, guint a, guint b)
{
  GstClPlane first = bytes_of (frame, a), second = bytes_of (frame, b);

  return first.sub_x == second.sub_x && first.sub_y == second.sub_y &&
      pattern_of (&frame->planes[first.index]) ==
      pattern_of (&frame->planes[second.index]) &&
      frame->planes[first.index].type.step ==
      frame->planes[second.index].type.step;
}

static void
fill_mask (GstClRegionMask *mask, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClFrame *frame, GArray *regions)
{
  g_autoptr (GArray) table = g_array_new (FALSE, TRUE, sizeof (guint32));

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    if (i > 0 && are_alike (frame, i - 1, i)) {
      mask->starts[i] = mask->starts[i - 1];
    } else {
      mask->starts[i] = (gint) table->len;
      append_plane (table, regions, frame, i);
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

static const GstClRegionMask *
find_mask (GstClRegions *regions, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClFrame *frame)
{
  for (guint i = 0; i < GST_CL_KEPT_TABLES; i++) {
    if (mask_suits (&regions->masks[i], info, regions->current))
      return &regions->masks[i];
  }

  GstClRegionMask *mask = &regions->masks[regions->oldest_mask];
  regions->oldest_mask = (regions->oldest_mask + 1) % GST_CL_KEPT_TABLES;
  gst_cl_region_mask_clear (mask);
  fill_mask (mask, launcher, info, frame, regions->current);
  return mask;
}

void
gst_cl_regions_load_restore (GstClLauncher *launcher)
{
  gst_cl_launcher_load (launcher, "common/restore", &byte_type);
}

void
gst_cl_regions_restore (GstClRegions *regions, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClFrame *in, const GstClFrame *out)
{
  const GstClRegionMask *mask = find_mask (regions, launcher, info, in);

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    GstClPlane from = bytes_of (in, i), to = bytes_of (out, i);

    gst_cl_launch (launcher, "restore", gst_cl_div_up (from.layout.width, 16),
        from.layout.height, GST_CL_IN (&from), GST_CL_OUT (&to),
        GST_CL_BLOCK_IN (mask->table), GST_CL_INT (mask->starts[i]),
        GST_CL_INT (regions->invert));
  }
}
