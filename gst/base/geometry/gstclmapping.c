/* Moves metas and pointer events with the pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmapping.h"

#include "base/filter/gstclmeta.h"

#include <math.h>

/* In pixels. */
#define SLACK 1e-6

GstClMapping
gst_cl_mapping_between (
    const GstVideoRectangle *source, const GstVideoRectangle *window)
{
  GstClMapping mapping = {
    .back.across.x = (gdouble) source->w / window->w,
    .back.down.y = (gdouble) source->h / window->h,
    .window = *window,
    .keeps_crop = TRUE,
  };

  gst_cl_affine_pin (&mapping.back,
      (GstClPoint){ window->x - 0.5, window->y - 0.5 },
      (GstClPoint){ source->x - 0.5, source->y - 0.5 });
  return mapping;
}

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
move_box (const GstClMapping *mapping, gdouble x, gdouble y, gdouble width,
    gdouble height, GstVideoRectangle *box)
{
  GstClAffine forth = gst_cl_affine_invert (&mapping->back);
  GstClPoint centre = map_position (&forth, x + width / 2.0, y + height / 2.0);
  GstClPoint half = {
    (width * fabs (forth.across.x) + height * fabs (forth.down.x)) / 2,
    (width * fabs (forth.across.y) + height * fabs (forth.down.y)) / 2,
  };
  const GstVideoRectangle *window = &mapping->window;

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

/* A GstClBoxFunc. */
static guint
find_boxes (GstVideoRectangle box, GstVideoRectangle *boxes, gconstpointer data)
{
  const GstClMapping *mapping = data;
  GstClPoint first = { box.x - 0.5, box.y - 0.5 };

  if (!mapping->bend)
    return move_box (mapping, box.x, box.y, box.w, box.h, boxes);
  return gst_cl_bend_find_boxes (mapping->bend, first,
      (GstClPoint){ first.x + box.w, first.y + box.h }, boxes);
}

/* A box that starts left of the picture or above it has wrapped round. */
#define BOX_OF(meta, width, height) \
  ((GstVideoRectangle){ (gint32) (meta)->x, (gint32) (meta)->y, \
      (gint) MIN ((meta)->width, G_MAXINT), \
      (gint) MIN ((meta)->height, G_MAXINT) })

static gboolean
is_upright (const GstClMapping *mapping)
{
  const GstClAffine *back = &mapping->back;

  return !mapping->bend && back->across.x > 0 && back->down.y > 0 &&
      back->across.y == 0;
}

/* Whether all of @in fills all of @out, as in videoscale. */
static gboolean
only_scales (const GstClMapping *mapping, const GstVideoInfo *in,
    const GstVideoInfo *out)
{
  GstClPoint first = map_position (&mapping->back, 0, 0);
  GstClPoint last = map_position (&mapping->back, out->width, out->height);

  return is_upright (mapping) && mapping->window.w == out->width &&
      mapping->window.h == out->height && hypot (first.x, first.y) < SLACK &&
      hypot (last.x - in->width, last.y - in->height) < SLACK;
}

static gboolean
is_affected (const GstClMapping *mapping, const GstMeta *meta)
{
  /* These two hold positions, but not every GStreamer tags them so. */
  if (meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      gst_cl_meta_is_analytics (meta))
    return TRUE;

  return gst_cl_meta_has_tag (meta, GST_META_TAG_VIDEO_SIZE_STR) ||
      (gst_cl_meta_has_tag (meta, GST_META_TAG_VIDEO_ORIENTATION_STR) &&
          !is_upright (mapping));
}

typedef struct {
  const GstClMapping *mapping;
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
static gboolean
offer_matrix (Adjustment *adjustment, GstBuffer *buffer, GstMeta *meta)
{
#if GST_CHECK_VERSION(1, 28, 0)
  if (adjustment->mapping->bend)
    return FALSE;

  const GstVideoRectangle *window = &adjustment->mapping->window;
  GstClAffine forth = gst_cl_affine_invert (&adjustment->mapping->back);
  GstClPoint corner = map_position (&forth, 0, 0);
  GstVideoMetaTransformMatrix matrix = { adjustment->in,
    { 0, 0, adjustment->in->width, adjustment->in->height }, adjustment->out,
    *window,
    { { (gfloat) forth.across.x, (gfloat) forth.down.x,
          (gfloat) (corner.x - window->x) },
        { (gfloat) forth.across.y, (gfloat) forth.down.y,
            (gfloat) (corner.y - window->y) },
        { 0, 0, 1 } } };

  return meta->info->transform_func && window->w > 0 && window->h > 0 &&
      meta->info->transform_func (get_transformed (adjustment), meta, buffer,
          gst_video_meta_transform_matrix_get_quark (), &matrix);
#else
  return FALSE;
#endif
}

static void
offer_scale (Adjustment *adjustment, GstBuffer *buffer, GstMeta *meta)
{
  GstVideoInfo in = *adjustment->in, out = *adjustment->out;
  GstVideoMetaTransform sizes = { &in, &out };

  if (meta->info->transform_func &&
      only_scales (adjustment->mapping, &in, &out)) {
    meta->info->transform_func (get_transformed (adjustment), meta, buffer,
        gst_video_meta_transform_scale_get_quark (), &sizes);
  }
}

static void
place_region (GstVideoRegionOfInterestMeta *region, GstVideoRectangle box)
{
  region->x = box.x;
  region->y = box.y;
  region->w = box.w;
  region->h = box.h;
}

static gboolean
move_region (Adjustment *adjustment, GstBuffer *buffer,
    GstVideoRegionOfInterestMeta *region)
{
  GstVideoRectangle boxes[GST_CL_MAX_BOXES];
  guint count = find_boxes (BOX_OF (region, w, h), boxes, adjustment->mapping);

  /* From the last, so that the meta itself is left with the first. */
  for (guint i = count; i-- > 0;) {
    place_region (region, boxes[i]);
    if (i > 0)
      gst_cl_meta_copy (&region->meta, buffer, get_transformed (adjustment));
  }
  return count > 0;
}

static gboolean
move_crop (const GstClMapping *mapping, GstVideoCropMeta *crop)
{
  GstVideoRectangle boxes[GST_CL_MAX_BOXES];

  if (!mapping->keeps_crop ||
      !find_boxes (BOX_OF (crop, width, height), boxes, mapping))
    return FALSE;

  crop->x = boxes[0].x;
  crop->y = boxes[0].y;
  crop->width = boxes[0].w;
  crop->height = boxes[0].h;
  return TRUE;
}

/* Returns whether @meta is right for the output. */
static gboolean
move_meta (Adjustment *adjustment, GstBuffer *buffer, GstMeta *meta)
{
  const GstClMapping *mapping = adjustment->mapping;
  GType api = meta->info->api;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    return move_region (adjustment, buffer, (gpointer) meta);
  if (api == GST_VIDEO_CROP_META_API_TYPE)
    return move_crop (mapping, (gpointer) meta);
  if (api == GST_VIDEO_META_API_TYPE || !is_affected (mapping, meta))
    return TRUE;

  if (!offer_matrix (adjustment, buffer, meta) &&
      !gst_cl_meta_is_analytics (meta))
    offer_scale (adjustment, buffer, meta);
  /* GStreamer's detections refuse an oblique matrix, and before 1.28 any. */
  if (gst_cl_meta_is_analytics (meta) &&
      (mapping->bend || gst_cl_affine_is_oblique (&mapping->back) ||
          !GST_CHECK_VERSION (1, 28, 0))) {
    gst_cl_meta_copy_detections (
        meta, get_transformed (adjustment), find_boxes, mapping);
  }
  return FALSE;
}

static gboolean
adjust_meta (GstBuffer *buffer, GstMeta **meta, gpointer adjustment)
{
  if (!move_meta (adjustment, buffer, *meta))
    gst_cl_meta_drop (meta);
  return TRUE;
}

void
gst_cl_mapping_move_metas (const GstClMapping *mapping, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *buffer)
{
  Adjustment adjustment = { mapping, in, out };
  gpointer state = NULL;
  GstMeta *meta;

  if (in->width == out->width && in->height == out->height &&
      only_scales (mapping, in, out))
    return;

  gst_buffer_foreach_meta (buffer, adjust_meta, &adjustment);
  if (!adjustment.transformed)
    return;

  while ((meta = gst_buffer_iterate_meta (adjustment.transformed, &state)))
    gst_cl_meta_copy (meta, adjustment.transformed, buffer);
  gst_buffer_unref (adjustment.transformed);
}

GstClPoint
gst_cl_mapping_move_pointer (const GstClMapping *mapping, GstClPoint pointer)
{
  GstClPoint from, centred = { pointer.x - 0.5, pointer.y - 0.5 };

  if (!mapping->bend)
    return map_position (&mapping->back, pointer.x, pointer.y);
  if (mapping->bend->back (mapping->bend, centred, &from) > 0)
    return (GstClPoint){ from.x + 0.5, from.y + 0.5 };
  return (GstClPoint){ -1, -1 };
}
