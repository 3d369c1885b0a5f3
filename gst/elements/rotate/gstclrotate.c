/* clrotate: turns, flips and frames the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clrotate
 * @title: clrotate
 *
 * Turns, flips, zooms and frames the picture.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clrotate degrees=17 ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "gstclrotatecaps.h"
#include "gstclrotateproperties.h"
#include "gstclrotateshrink.h"
#include "gstclrotatetags.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_rotate_debug);
#define GST_CAT_DEFAULT gst_cl_rotate_debug

G_DECLARE_FINAL_TYPE (GstClRotate, gst_cl_rotate, GST, CL_ROTATE, GstClFilter)

struct _GstClRotate {
  GstClFilter parent;

  GstClOrientation orientation;
  /* What the tags make of "auto". Atomic. */
  GstVideoOrientationMethod tagged_direction;
  GstClTurn turn;
  GstClShrink shrink;
  /* For a progressive frame, and for each field of an interlaced one. */
  GstClTurnPass pass, field_passes[2];
  gboolean has_pass, follows_tags;
};

#define parent_class gst_cl_rotate_parent_class
G_DEFINE_TYPE_WITH_CODE (GstClRotate, gst_cl_rotate, GST_TYPE_CL_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    clrotate, "clrotate", GST_RANK_NONE, gst_cl_rotate_get_type ())

static GstClTurnRequest
resolve_direction (GstClRotate *self, GstClTurnRequest request)
{
  if (request.direction == GST_VIDEO_ORIENTATION_AUTO)
    request.direction = g_atomic_int_get (&self->tagged_direction);
  return request;
}

#define REQUEST_PROPERTIES(request) \
  "angle", &(request).angle, "video-direction", &(request).direction, \
      "size-mode", &(request).size_mode, "center-x", &(request).centre.x, \
      "center-y", &(request).centre.y, "scale", &(request).scale, \
      "output-width", &(request).width, "output-height", &(request).height

/* Queries are answered from what the properties hold now. */
static GstClTurnRequest
pending_request (GstBaseTransform *trans)
{
  GstClTurnRequest request;

  g_object_get (trans, REQUEST_PROPERTIES (request), NULL);
  return resolve_direction (GST_CL_ROTATE (trans), request);
}

static GstClTurnRequest
latched_request (GstClFilter *filter)
{
  GstClTurnRequest request;

  gst_cl_filter_get (filter, REQUEST_PROPERTIES (request), NULL);
  return resolve_direction (GST_CL_ROTATE (filter), request);
}

static GstCaps *
gst_cl_rotate_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstClTurnRequest request = pending_request (trans);

  return gst_cl_caps_transform (
      gst_cl_turn_transform_caps, &request, direction, caps, filter);
}

static gboolean
gst_cl_rotate_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return GST_BASE_TRANSFORM_CLASS (parent_class)
        ->query (trans, direction, query);

  GstClTurnRequest request = pending_request (trans);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (trans->sinkpad);

  /* Fixed caps that name no mode are progressive, and must stay fixed. */
  if (filter && gst_caps_is_fixed (filter) &&
      !gst_structure_has_field (
          gst_caps_get_structure (filter, 0), "interlace-mode"))
    all = gst_caps_truncate (all);

  g_autoptr (GstCaps) here = gst_caps_intersect_full (
      filter ? filter : all, all, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) both = gst_cl_caps_query_peer (
      gst_cl_turn_transform_caps, &request, trans, direction, here);
  /* Upstream is offered progressive first. Else the order is the peer's. */
  g_autoptr (GstCaps) result = direction == GST_PAD_SINK
      ? gst_cl_caps_put_progressive_first (both)
      : gst_caps_ref (both);

  gst_query_set_caps_result (query, result);
  return TRUE;
}

/* The caps that are set must suit the frame in hand, even if another thread has
 * changed a property since. */
static GstCaps *
gst_cl_rotate_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *othercaps)
{
  GstClTurnRequest request = latched_request (GST_CL_FILTER (trans));
  g_autoptr (GstCaps) allowed = othercaps;

  return gst_cl_turn_fixate_caps (&request, caps, allowed);
}

/* A scale that changes while playing must not wait for the compiler. */
static gboolean
may_scale (GstClRotate *self, const GstClTurnRequest *request)
{
  g_autoptr (GstObject) binding =
      GST_OBJECT (gst_object_get_control_binding (GST_OBJECT (self), "scale"));

  return binding || request->scale != 1 || gst_cl_request_has_size (request);
}

static void
init_passes (
    GstClRotate *self, GstClLauncher *launcher, const GstClSampling *sampling)
{
  const GstClTurn *turn = &self->shrink.turn;
  const GstClPicture *picture = &self->shrink.source;
  const GstVideoInfo *in = &GST_VIDEO_FILTER (self)->in_info;
  const GstVideoInfo *out = &GST_VIDEO_FILTER (self)->out_info;

  gst_cl_turn_pass_init (&self->pass, launcher, turn, sampling, in, picture,
      (GstClRows){ GST_CL_ALL_ROWS, GST_CL_ALL_ROWS });

  for (gint field = 0; GST_VIDEO_INFO_IS_INTERLACED (in) && field < 2;
       field++) {
    GstClRows rows = { field, GST_CL_ALL_ROWS };

    if (GST_VIDEO_INFO_IS_INTERLACED (out))
      rows.out = field ^ gst_cl_turn_swaps_fields (turn);
    gst_cl_turn_pass_init (&self->field_passes[field], launcher, turn, sampling,
        in, picture, rows);
  }
}

static GstClEffect
gst_cl_rotate_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClRotate *self = GST_CL_ROTATE (filter);
  GstClTurnRequest request = latched_request (filter);
  GstClSampling sampling;
  const GstVideoInfo *in = &GST_VIDEO_FILTER (filter)->in_info;
  const GstVideoInfo *out = &GST_VIDEO_FILTER (filter)->out_info;
  GstVideoOrientationMethod direction;
  GstClTurn turn;

  gst_cl_filter_get (filter, "video-direction", &direction, "interpolation",
      &sampling.interpolation, "off-edge-pixels", &sampling.edge,
      "background-color", &sampling.background, "weight-by-alpha",
      &sampling.by_alpha, NULL);
  self->follows_tags = direction == GST_VIDEO_ORIENTATION_AUTO;
  gst_cl_turn_init (&turn, &request, in);
  GST_DEBUG_OBJECT (self, "%g radians to %dx%d, lossless: %d", request.angle,
      turn.width, turn.height, turn.lossless);
  self->turn = turn;
  gst_cl_filter_set_mapping (filter, gst_cl_turn_get_mapping (&turn));

  gboolean scales = may_scale (self, &request);
  gst_cl_turn_pass_offer (launcher, picture, &sampling, TRUE);
  gst_cl_launcher_offer (launcher, "rotate/framing", picture, scales);
  gst_cl_shrink_offer (launcher, GST_VIDEO_FILTER (self), &sampling, scales);

  g_clear_pointer (&self->shrink.resampler, g_free);
  self->has_pass =
      !gst_cl_turn_is_too_large (&turn) && gst_cl_turn_pass_is_possible (&turn);
  if (self->has_pass) {
    gst_cl_shrink_init (&self->shrink, launcher, &turn, &sampling,
        GST_VIDEO_FILTER (self), picture);
    self->has_pass = gst_cl_turn_pass_is_possible (&self->shrink.turn);
  }
  if (self->has_pass && !self->shrink.is_final)
    init_passes (self, launcher, &sampling);

  /* GstBaseTransform renegotiates before it hands over this frame. */
  if (!gst_cl_turn_gives (&turn, in, out))
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (filter));

  return gst_cl_turn_is_identity (&turn) &&
          in->interlace_mode == out->interlace_mode
      ? GST_CL_EFFECT_NONE
      : GST_CL_EFFECT_DRAW;
}

static void
launch_passes (GstClRotate *self, GstClLauncher *launcher, GstBuffer *buffer,
    const GstClPicture *in, const GstClPicture *out)
{
  const GstVideoFilter *video = GST_VIDEO_FILTER (self);
  const GstClTurnPass *passes = &self->pass;
  gint count = 1;
  GstClPicture from, to;

  if (in->is_interlaced) {
    passes = self->field_passes;
    if (GST_VIDEO_INFO_IS_INTERLACED (&video->out_info))
      count = 2;
    else
      passes += gst_cl_buffer_get_first_field (buffer, &video->in_info);
  }

  gst_cl_shrink_begin (&self->shrink, launcher, in, out, &from, &to);
  for (gint i = 0; i < count; i++)
    gst_cl_turn_pass_launch (&passes[i], launcher, &from, &to);
  gst_cl_shrink_end (launcher, &to, out);
  for (gint i = 0; i < count; i++)
    gst_cl_turn_pass_launch_bars (&passes[i], launcher, out);
}

static void
gst_cl_rotate_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClRotate *self = GST_CL_ROTATE (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  if (gst_cl_turn_is_too_large (&self->turn)) {
    GstClTurnRequest request = latched_request (filter);

    if (gst_cl_request_has_size (&request)) {
      gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
          "To keep its shape, the output would be %dx%d, and the limit is %d a "
          "side. Set both \"output-width\" and \"output-height\".",
          self->turn.width, self->turn.height, GST_CL_MAX_SIZE);
    } else {
      gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
          "With \"size-mode\" expand, the output would be %dx%d, and the limit "
          "is %d a side. Use keep or zoom, or scale the video down first.",
          self->turn.width, self->turn.height, GST_CL_MAX_SIZE);
    }
  } else if (self->has_pass && self->shrink.is_final) {
    gst_cl_resampler_launch (self->shrink.resampler, launcher, in, out);
  } else if (self->has_pass) {
    launch_passes (self, launcher, buffer, in, out);
  } else if (self->turn.magnification < 1) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "A picture with a pixel aspect ratio of %d/%d cannot shrink %.0f times "
        "in an output of %dx%d. Raise \"scale\", or choose another size.",
        info->par_n, info->par_d, 1 / self->turn.magnification,
        self->turn.width, self->turn.height);
  } else {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "A pixel aspect ratio of %d/%d is too extreme to rotate. Correct the "
        "caps, or scale the video first.",
        info->par_n, info->par_d);
  }
}

static void
gst_cl_rotate_adjust_metas (GstClFilter *filter, GstBuffer *buffer)
{
  const GstClTurn *turn = &GST_CL_ROTATE (filter)->turn;
  const GstVideoFilter *video = GST_VIDEO_FILTER (filter);

  gst_cl_turn_adjust_field_flags (
      turn, &video->in_info, &video->out_info, buffer);
}

static void
gst_cl_rotate_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstClRotate *self = GST_CL_ROTATE (trans);

  GST_BASE_TRANSFORM_CLASS (parent_class)->before_transform (trans, buffer);
  gst_cl_orientation_set_consumed (
      &self->orientation, trans, self->follows_tags);
}

static gboolean
gst_cl_rotate_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClRotate *self = GST_CL_ROTATE (trans);
  GstVideoOrientationMethod direction;

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG ||
      GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    g_object_get (self, "video-direction", &direction, NULL);
    gst_cl_orientation_set_consumed (
        &self->orientation, trans, direction == GST_VIDEO_ORIENTATION_AUTO);
    event = gst_cl_orientation_filter_event (&self->orientation, event);
    direction = gst_cl_orientation_get (&self->orientation);
    if (direction != self->tagged_direction) {
      g_atomic_int_set (&self->tagged_direction, direction);
      gst_cl_filter_reconfigure (GST_CL_FILTER (self));
    }
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cl_rotate_stop (GstBaseTransform *trans)
{
  GstClRotate *self = GST_CL_ROTATE (trans);

  g_clear_pointer (&self->shrink.resampler, g_free);
  gst_cl_orientation_clear (&self->orientation);
  g_atomic_int_set (&self->tagged_direction, GST_VIDEO_ORIENTATION_IDENTITY);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

/* "angle" and "degrees" are one setting. */
static void
gst_cl_rotate_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gboolean is_angle = g_str_equal (pspec->name, "angle");
  GValue twin = G_VALUE_INIT;

  gst_cl_filter_set_setting (object, id, value, pspec);
  if (!is_angle && !g_str_equal (pspec->name, "degrees"))
    return;

  gdouble number = g_value_get_double (value);
  number = is_angle ? number / G_PI * 180 : number / 180 * G_PI;
  g_value_set_double (g_value_init (&twin, G_TYPE_DOUBLE),
      CLAMP (number, -G_MAXDOUBLE, G_MAXDOUBLE));
  pspec = g_object_class_find_property (
      G_OBJECT_GET_CLASS (object), is_angle ? "degrees" : "angle");
  gst_cl_filter_set_setting (object, id, &twin, pspec);
  g_object_notify_by_pspec (object, pspec);
}

static void
gst_cl_rotate_class_init (GstClRotateClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL rotation", "Filter/Effect/Video",
      "Turns the picture by any angle, and flips it", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, GST_CL_ROTATE_CAPS);
  G_OBJECT_CLASS (klass)->set_property = gst_cl_rotate_set_property;
  gst_cl_rotate_install_properties (filter_class);

  trans_class->transform_caps = gst_cl_rotate_transform_caps;
  trans_class->query = gst_cl_rotate_query;
  trans_class->fixate_caps = gst_cl_rotate_fixate_caps;
  trans_class->before_transform = gst_cl_rotate_before_transform;
  trans_class->sink_event = gst_cl_rotate_sink_event;
  trans_class->stop = gst_cl_rotate_stop;

  filter_class->configure = gst_cl_rotate_configure;
  filter_class->process = gst_cl_rotate_process;
  filter_class->adjust_metas = gst_cl_rotate_adjust_metas;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_rotate_debug, "clrotate", 0, "OpenCL rotation");
}

static void
gst_cl_rotate_init (GstClRotate *self)
{
}
