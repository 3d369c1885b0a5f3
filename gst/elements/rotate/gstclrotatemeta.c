/* Takes metas and pointer events through a turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatemeta.h"

#include "base/filter/gstclmeta.h"

#include <math.h>

/* Metas and pointers count from the corner of the first pixel. */
static GstClPoint
map_position (const GstClAffine *affine, gdouble x, gdouble y)
{
  GstClPoint to =
      gst_cl_affine_apply (affine, (GstClPoint){ x - 0.5, y - 0.5 });

  return (GstClPoint){ to.x + 0.5, to.y + 0.5 };
}

/* Finds a rectangle's bounding @box in the output. FALSE if nothing shows. */
static gboolean
move_box (const GstClTurn *turn, gdouble x, gdouble y, gdouble width,
    gdouble height, GstVideoRectangle *box)
{
  GstClAffine forth = gst_cl_affine_invert (&turn->back);
  GstClPoint centre = map_position (&forth, x + width / 2.0, y + height / 2.0);
  GstClPoint half = {
    (width * fabs (forth.across.x) + height * fabs (forth.down.x)) / 2,
    (width * fabs (forth.across.y) + height * fabs (forth.down.y)) / 2,
  };
  const GstVideoRectangle *window = &turn->window;

  /* What shrinks to less than a pixel still marks one. */
  if (width > 0 && height > 0)
    half = (GstClPoint){ MAX (half.x, 0.5), MAX (half.y, 0.5) };

  gdouble left = MAX (round (centre.x - half.x), window->x);
  gdouble top = MAX (round (centre.y - half.y), window->y);
  gdouble right = MIN (round (centre.x + half.x), window->x + window->w);
  gdouble bottom = MIN (round (centre.y + half.y), window->y + window->h);

  if (left >= right || top >= bottom)
    return FALSE;

  *box = (GstVideoRectangle){ (gint) left, (gint) top, (gint) (right - left),
    (gint) (bottom - top) };
  return TRUE;
}

static gboolean
move_rectangle (
    const GstClTurn *turn, guint *x, guint *y, guint *width, guint *height)
{
  GstVideoRectangle box;

  /* A box that starts left of the picture or above it has wrapped round. */
  if (!move_box (turn, (gint32) *x, (gint32) *y, *width, *height, &box))
    return FALSE;

  *x = box.x;
  *y = box.y;
  *width = box.w;
  *height = box.h;
  return TRUE;
}

static gboolean
is_tied_to_geometry (const GstMeta *meta)
{
  GType api = meta->info->api;

  /* These two hold positions, but not every GStreamer tags them so. */
  if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      gst_cl_meta_is_analytics (meta))
    return TRUE;

  return gst_meta_api_type_has_tag (
             api, g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)) ||
      gst_meta_api_type_has_tag (
          api, g_quark_from_static_string (GST_META_TAG_VIDEO_ORIENTATION_STR));
}

typedef struct {
  const GstClTurn *turn;
  const GstVideoInfo *in, *out;
  /* Holds the metas that have transformed themselves. */
  GstBuffer *transformed;
} Adjustment;

static GstBuffer *
get_transformed (Adjustment *adjustment)
{
  if (!adjustment->transformed)
    adjustment->transformed = gst_buffer_new ();
  return adjustment->transformed;
}

/* A meta that does not know of matrices makes nothing. */
static void
offer_matrix (Adjustment *adjustment, GstBuffer *buffer, GstMeta *meta)
{
#if GST_CHECK_VERSION(1, 28, 0)
  const GstVideoRectangle *window = &adjustment->turn->window;
  GstClAffine forth = gst_cl_affine_invert (&adjustment->turn->back);
  GstClPoint corner = map_position (&forth, 0, 0);
  GstVideoMetaTransformMatrix matrix = { adjustment->in,
    { 0, 0, adjustment->in->width, adjustment->in->height }, adjustment->out,
    *window,
    { { (gfloat) forth.across.x, (gfloat) forth.down.x,
          (gfloat) (corner.x - window->x) },
        { (gfloat) forth.across.y, (gfloat) forth.down.y,
            (gfloat) (corner.y - window->y) },
        { 0, 0, 1 } } };

  if (!meta->info->transform_func || window->w <= 0 || window->h <= 0)
    return;
  meta->info->transform_func (get_transformed (adjustment), meta, buffer,
      gst_video_meta_transform_matrix_get_quark (), &matrix);
#endif
}

static gboolean
move_detection (GstVideoRectangle *box, gconstpointer turn)
{
  return move_box (turn, box->x, box->y, box->w, box->h, box);
}

static gboolean
is_oblique (const GstClTurn *turn)
{
  return turn->back.across.x != 0 && turn->back.across.y != 0;
}

static gboolean
keeps_crop (const GstClTurn *turn)
{
  return turn->lossless || (turn->magnification != 1 && !is_oblique (turn));
}

/* Returns whether @meta is right for the output. */
static gboolean
move_meta (Adjustment *adjustment, GstBuffer *buffer, GstMeta *meta)
{
  const GstClTurn *turn = adjustment->turn;
  GType api = meta->info->api;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    GstVideoRegionOfInterestMeta *region = (gpointer) meta;

    return move_rectangle (
        turn, &region->x, &region->y, &region->w, &region->h);
  }
  if (api == GST_VIDEO_CROP_META_API_TYPE) {
    GstVideoCropMeta *crop = (gpointer) meta;

    return keeps_crop (turn) &&
        move_rectangle (turn, &crop->x, &crop->y, &crop->width, &crop->height);
  }
  if (api == GST_VIDEO_META_API_TYPE || !is_tied_to_geometry (meta))
    return TRUE;

  offer_matrix (adjustment, buffer, meta);
  /* GStreamer's detections refuse an oblique matrix, and before 1.28 any. */
  if (gst_cl_meta_is_analytics (meta) &&
      (is_oblique (turn) || !GST_CHECK_VERSION (1, 28, 0))) {
    gst_cl_meta_copy_detections (
        meta, get_transformed (adjustment), move_detection, turn);
  }
  return FALSE;
}

static gboolean
adjust_meta (GstBuffer *buffer, GstMeta **meta, gpointer adjustment)
{
  if (!move_meta (adjustment, buffer, *meta)) {
    /* An upstream pool locks the metas that it put on its buffers. */
    GST_META_FLAG_UNSET (*meta, GST_META_FLAG_LOCKED);
    *meta = NULL;
  }
  return TRUE;
}

void
gst_cl_turn_adjust_metas (const GstClTurn *turn, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *buffer)
{
  Adjustment adjustment = { turn, in, out };
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_foreach_meta (buffer, adjust_meta, &adjustment);
  if (!adjustment.transformed)
    return;

  while ((meta = gst_buffer_iterate_meta (adjustment.transformed, &state)))
    gst_cl_meta_copy (meta, adjustment.transformed, buffer);
  gst_buffer_unref (adjustment.transformed);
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
