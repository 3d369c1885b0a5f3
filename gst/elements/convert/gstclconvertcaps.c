/* Negotiates the caps of clconvert.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconvertcaps.h"

#include "base/filter/gstclfilter.h"
#include "gstclconvertcolour.h"
#include "gstclconvertsize.h"

static gboolean
free_fields (GstCapsFeatures *features, GstStructure *caps, gpointer unused)
{
  gst_cl_convert_free_colour (caps);
  gst_structure_set (caps, "width", GST_TYPE_INT_RANGE, 1, GST_CL_MAX_SIZE,
      "height", GST_TYPE_INT_RANGE, 1, GST_CL_MAX_SIZE, NULL);
  if (gst_structure_has_field (caps, "pixel-aspect-ratio")) {
    gst_structure_set (caps, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE, 1,
        G_MAXINT, G_MAXINT, 1, NULL);
  }
  return TRUE;
}

GstCaps *
gst_cl_convert_widen_caps (const GstCaps *caps)
{
  GstCaps *freed = gst_caps_copy (caps);

  gst_caps_map_in_place (freed, free_fields, NULL);
  /* Merging drops the structures that have become the same. */
  return gst_caps_merge (gst_caps_new_empty (), freed);
}

/* Returns @allowed without the structures that would change the interlace mode,
 * which an input that names none does not rule out. */
static GstCaps *
keep_interlacing (const GstCaps *allowed, const GstVideoInfo *in)
{
  const gchar *mode = gst_video_interlace_mode_to_string (in->interlace_mode);
  g_autoptr (GstStructure) same = gst_structure_new (
      "video/x-raw", "interlace-mode", G_TYPE_STRING, mode, NULL);
  GstCaps *kept = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (allowed); i++) {
    const GstStructure *one = gst_caps_get_structure (allowed, i);
    GstStructure *narrowed = gst_structure_has_field (one, "interlace-mode")
        ? gst_structure_intersect (one, same)
        : gst_structure_copy (one);

    if (narrowed)
      gst_caps_append_structure (kept, narrowed);
  }
  return kept;
}

/* Returns those of @allowed that have the size which the first gives. */
static GstCaps *
choose_size (
    GstCaps *allowed, const GstVideoInfo *in, const GstVideoRectangle *source)
{
  static const gchar *const fields[] = { "width", "height",
    "pixel-aspect-ratio" };
  g_autoptr (GstStructure) first =
      gst_structure_copy (gst_caps_get_structure (allowed, 0));
  g_autoptr (GstCaps) size = gst_caps_new_empty_simple ("video/x-raw");

  gst_cl_convert_fixate_size (first, in, source);
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (gst_structure_has_field (first, fields[i])) {
      gst_caps_set_value (
          size, fields[i], gst_structure_get_value (first, fields[i]));
    }
  }
  return gst_caps_intersect_full (allowed, size, GST_CAPS_INTERSECT_FIRST);
}

/* Downstream's first choice decides the size. Of all that it takes at that
 * size, the one that loses least wins, and of equals the earliest. */
GstCaps *
gst_cl_convert_choose_caps (const GstCaps *caps, const GstVideoInfo *in,
    const GstVideoRectangle *source, const GstCaps *allowed, gboolean tone_map)
{
  g_autoptr (GstCaps) possible = keep_interlacing (allowed, in);

  if (gst_caps_is_empty (possible))
    return gst_caps_new_empty ();

  g_autoptr (GstCaps) sized = choose_size (possible, in, source);
  guint best = 0, least = G_MAXUINT;

  for (guint i = 0; i < gst_caps_get_size (sized); i++) {
    guint loss =
        gst_cl_convert_fixate_colour (gst_caps_get_structure (sized, i),
            gst_caps_get_structure (caps, 0), in, tone_map);

    if (loss < least) {
      best = i;
      least = loss;
    }
  }
  return gst_caps_fixate (gst_caps_copy_nth (sized, best));
}
