/* Takes metas and pointer events through a turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatemeta.h"

#include <math.h>

/* Metas and pointers count from the corner of the first pixel. */
static GstClPoint
map_position (const GstClAffine *affine, gdouble x, gdouble y)
{
  GstClPoint to =
      gst_cl_affine_apply (affine, (GstClPoint){ x - 0.5, y - 0.5 });

  return (GstClPoint){ to.x + 0.5, to.y + 0.5 };
}

/* Makes a rectangle its bounding box in the output. FALSE if nothing shows. */
static gboolean
move_rectangle (
    const GstClTurn *turn, guint *x, guint *y, guint *width, guint *height)
{
  GstClAffine forth = gst_cl_affine_invert (&turn->back);
  GstClPoint centre =
      map_position (&forth, *x + *width / 2.0, *y + *height / 2.0);
  GstClPoint half = {
    (*width * fabs (forth.across.x) + *height * fabs (forth.down.x)) / 2,
    (*width * fabs (forth.across.y) + *height * fabs (forth.down.y)) / 2,
  };
  gdouble left = MAX (round (centre.x - half.x), 0);
  gdouble top = MAX (round (centre.y - half.y), 0);
  gdouble right = MIN (round (centre.x + half.x), turn->width);
  gdouble bottom = MIN (round (centre.y + half.y), turn->height);

  if (left >= right || top >= bottom)
    return FALSE;

  *x = (guint) left;
  *y = (guint) top;
  *width = (guint) (right - left);
  *height = (guint) (bottom - top);
  return TRUE;
}

static gboolean
is_tied_to_geometry (GType api)
{
  /* These two hold positions, but not every GStreamer tags them so. */
  if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      g_str_equal (g_type_name (api), "GstAnalyticsRelationMetaAPI"))
    return TRUE;

  return gst_meta_api_type_has_tag (
             api, g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)) ||
      gst_meta_api_type_has_tag (
          api, g_quark_from_static_string (GST_META_TAG_VIDEO_ORIENTATION_STR));
}

/* Returns whether @meta is right for the output. */
static gboolean
move_meta (const GstClTurn *turn, GstMeta *meta)
{
  GType api = meta->info->api;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    GstVideoRegionOfInterestMeta *region = (gpointer) meta;

    return move_rectangle (
        turn, &region->x, &region->y, &region->w, &region->h);
  }
  if (api == GST_VIDEO_CROP_META_API_TYPE) {
    GstVideoCropMeta *crop = (gpointer) meta;

    return turn->lossless &&
        move_rectangle (turn, &crop->x, &crop->y, &crop->width, &crop->height);
  }
  return api == GST_VIDEO_META_API_TYPE || !is_tied_to_geometry (api);
}

static gboolean
adjust_meta (GstBuffer *buffer, GstMeta **meta, gpointer turn)
{
  if (!move_meta (turn, *meta)) {
    /* An upstream pool locks the metas that it put on its buffers. */
    GST_META_FLAG_UNSET (*meta, GST_META_FLAG_LOCKED);
    *meta = NULL;
  }
  return TRUE;
}

void
gst_cl_turn_adjust_metas (const GstClTurn *turn, GstBuffer *buffer)
{
  gst_buffer_foreach_meta (buffer, adjust_meta, (gpointer) turn);
}

GstEvent *
gst_cl_turn_map_navigation (const GstClTurn *turn, GstEvent *event)
{
  gdouble x, y;

  if (!gst_navigation_event_get_coordinates (event, &x, &y))
    return event;

  GstClPoint source = map_position (&turn->back, x, y);
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, source.x, source.y);
  return event;
}
