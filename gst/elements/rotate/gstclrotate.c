/* clrotate: turns and flips the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclrotatetags.h"
#include "gstclrotatemeta.h"
#include "gstclrotatetiles.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_rotate_debug);
#define GST_CAT_DEFAULT gst_cl_rotate_debug

G_DECLARE_FINAL_TYPE (GstClRotate, gst_cl_rotate, GST, CL_ROTATE, GstClFilter)

struct _GstClRotate {
  GstClFilter parent;

  GstClOrientation orientation;
  /* What the tags make of "auto". Atomic. */
  GstVideoOrientationMethod tagged_direction;
  /* The streaming thread changes it, under the object lock. Its width is 0
   * before negotiation. */
  GstClTurn turn;
  GstClWarp warps[GST_VIDEO_MAX_COMPONENTS];
  gboolean has_warps, follows_tags;
};

#define parent_class gst_cl_rotate_parent_class
G_DEFINE_TYPE_WITH_CODE (GstClRotate, gst_cl_rotate, GST_TYPE_CL_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    clrotate, "clrotate", GST_RANK_NONE, gst_cl_rotate_get_type ())

static const GEnumValue interpolations[] = {
  { GST_CL_INTERPOLATION_NEAREST, "The nearest sample", "nearest" },
  { GST_CL_INTERPOLATION_LOWER, "The sample at the position rounded down",
      "lower" },
  { GST_CL_INTERPOLATION_BILINEAR, "Linear between 2x2 samples", "bilinear" },
  { GST_CL_INTERPOLATION_COSINE, "Bilinear, eased by a cosine", "cosine" },
  { GST_CL_INTERPOLATION_BICUBIC, "Sharp cubic on 4x4 samples (a = -1)",
      "bicubic" },
  { GST_CL_INTERPOLATION_CATMULL_ROM, "Cubic on 4x4 samples (a = -0.5)",
      "catmull-rom" },
  { 0 },
};

static const GEnumValue size_modes[] = {
  { GST_CL_SIZE_KEEP, "Keep the size and cut the corners", "keep" },
  { GST_CL_SIZE_EXPAND, "Grow to hold the whole picture", "expand" },
  { GST_CL_SIZE_ZOOM, "Keep the size and enlarge until no background shows",
      "zoom" },
  { 0 },
};

static const GEnumValue edges[] = {
  { GST_CL_EDGE_IGNORE, "The background colour", "ignore" },
  { GST_CL_EDGE_CLAMP, "The nearest sample on the edge", "clamp" },
  { GST_CL_EDGE_WRAP, "The picture, repeated", "wrap" },
  { 0 },
};

static GstClTurnRequest
resolve_direction (GstClRotate *self, GstClTurnRequest request)
{
  if (request.direction == GST_VIDEO_ORIENTATION_AUTO)
    request.direction = g_atomic_int_get (&self->tagged_direction);
  return request;
}

#define REQUEST_PROPERTIES(request) \
  "angle", &(request).angle, "video-direction", &(request).direction, \
      "size-mode", &(request).size_mode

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
  g_autoptr (GstCaps) other =
      gst_cl_turn_transform_caps (&request, direction, caps);

  return gst_caps_intersect_full (
      filter ? filter : GST_CAPS_ANY, other, GST_CAPS_INTERSECT_FIRST);
}

/* GstBaseTransform would read the properties once on the way to the peer and
 * again on the way back, and a change in between leaves no caps at all. */
static gboolean
gst_cl_rotate_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return GST_BASE_TRANSFORM_CLASS (parent_class)
        ->query (trans, direction, query);

  GstClTurnRequest request = pending_request (trans);
  GstPad *other = direction == GST_PAD_SINK ? trans->srcpad : trans->sinkpad;
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (other);
  g_autoptr (GstCaps) here = gst_caps_intersect_full (
      filter ? filter : all, all, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) there =
      gst_cl_turn_transform_caps (&request, direction, here);
  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (other, there);
  g_autoptr (GstCaps) back =
      gst_cl_turn_transform_caps (&request, GST_PAD_DIRECTION (other), allowed);
  /* In the peer's order of preference, as through any other filter. */
  g_autoptr (GstCaps) result =
      gst_caps_intersect_full (back, here, GST_CAPS_INTERSECT_FIRST);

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

  gst_caps_unref (othercaps);
  return gst_cl_turn_transform_caps (&request, direction, caps);
}

static GstClEffect
gst_cl_rotate_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClFrame *frame)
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
      "background-color", &sampling.background, NULL);
  self->follows_tags = direction == GST_VIDEO_ORIENTATION_AUTO;
  gst_cl_turn_init (&turn, &request, in);
  GST_DEBUG_OBJECT (self, "%g radians to %dx%d, lossless: %d", request.angle,
      turn.width, turn.height, turn.lossless);
  GST_OBJECT_LOCK (self);
  self->turn = turn;
  GST_OBJECT_UNLOCK (self);

  /* Taps still reach past the edge at the corners of a zoomed picture. */
  if (request.size_mode == GST_CL_SIZE_ZOOM &&
      sampling.edge == GST_CL_EDGE_IGNORE)
    sampling.edge = GST_CL_EDGE_CLAMP;
  self->has_warps = !gst_cl_turn_is_too_large (&turn) &&
      gst_cl_warps_init (self->warps, gst_cl_launcher_get_device (launcher),
          &turn, &sampling, in, frame);

  /* GstBaseTransform renegotiates before it hands over this frame. */
  if (turn.width != out->width || turn.height != out->height ||
      turn.par_n != out->par_n || turn.par_d != out->par_d)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (filter));

  return gst_cl_turn_is_identity (&turn) ? GST_CL_EFFECT_NONE
                                         : GST_CL_EFFECT_DRAW;
}

static void
gst_cl_rotate_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClFrame *in, const GstClFrame *out)
{
  GstClRotate *self = GST_CL_ROTATE (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  if (gst_cl_turn_is_too_large (&self->turn)) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "With \"size-mode\" expand, the output would be %dx%d, and the limit "
        "is %d a side. Use keep or zoom, or scale the video down first.",
        self->turn.width, self->turn.height, GST_CL_MAX_SIZE);
  } else if (!self->has_warps) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "A pixel aspect ratio of %d/%d is too extreme to rotate. Correct the "
        "caps, or scale the video first.",
        info->par_n, info->par_d);
  } else {
    for (guint i = 0; i < in->n_planes; i++)
      gst_cl_warp_launch (
          &self->warps[i], launcher, &in->planes[i], &out->planes[i]);
  }
}

static void
gst_cl_rotate_adjust_metas (GstClFilter *filter, GstBuffer *buffer)
{
  gst_cl_turn_adjust_metas (&GST_CL_ROTATE (filter)->turn, buffer);
}

static void
gst_cl_rotate_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GST_BASE_TRANSFORM_CLASS (parent_class)->before_transform (trans, buffer);
  gst_cl_orientation_set_consumed (&GST_CL_ROTATE (trans)->orientation, trans,
      GST_CL_ROTATE (trans)->follows_tags);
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
      gst_cl_filter_commit_settings (GST_CL_FILTER (self));
    }
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cl_rotate_src_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION) {
    GST_OBJECT_LOCK (trans);
    GstClTurn turn = GST_CL_ROTATE (trans)->turn;
    GST_OBJECT_UNLOCK (trans);

    if (turn.width > 0)
      event = gst_cl_turn_map_navigation (&turn, event);
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

static gboolean
gst_cl_rotate_stop (GstBaseTransform *trans)
{
  GstClRotate *self = GST_CL_ROTATE (trans);

  gst_cl_orientation_clear (&self->orientation);
  g_atomic_int_set (&self->tagged_direction, GST_VIDEO_ORIENTATION_IDENTITY);
  GST_OBJECT_LOCK (self);
  self->turn = (GstClTurn){ 0 };
  GST_OBJECT_UNLOCK (self);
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
install_properties (GstClFilterClass *filter_class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (filter_class);

  object_class->set_property = gst_cl_rotate_set_property;
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("angle", "Angle",
          "Counter-clockwise turn, in radians", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("degrees", "Degrees",
          "The same turn as angle, in degrees", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_PARAM_FLAGS));
  g_object_class_override_property (object_class, 1, "video-direction");
  /* An override cannot have flags of its own; videoflip does the same. */
  g_object_class_find_property (object_class, "video-direction")->flags |=
      GST_PARAM_MUTABLE_PLAYING;

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("interpolation", "Interpolation",
          "How values between samples are found",
          gst_cl_register_enum ("GstClRotateInterpolation", interpolations),
          GST_CL_INTERPOLATION_BILINEAR, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("size-mode", "Size mode",
          "How the turned picture is fitted into the output",
          gst_cl_register_enum ("GstClRotateSizeMode", size_modes),
          GST_CL_SIZE_KEEP, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("off-edge-pixels", "Off-edge pixels",
          "What lies outside the picture",
          gst_cl_register_enum ("GstClRotateOffEdgePixels", edges),
          GST_CL_EDGE_IGNORE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_uint ("background-color", "Background color",
          "Colour outside the picture, as 0xAARRGGBB", 0, G_MAXUINT32, 0,
          GST_CL_PARAM_FLAGS));
}

static void
gst_cl_rotate_class_init (GstClRotateClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL rotation", "Filter/Effect/Video",
      "Turns the picture by any angle, and flips it", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class,
      GST_CL_VIDEO_CAPS ", interlace-mode = (string) progressive");
  install_properties (filter_class);

  trans_class->transform_caps = gst_cl_rotate_transform_caps;
  trans_class->query = gst_cl_rotate_query;
  trans_class->fixate_caps = gst_cl_rotate_fixate_caps;
  trans_class->before_transform = gst_cl_rotate_before_transform;
  trans_class->sink_event = gst_cl_rotate_sink_event;
  trans_class->src_event = gst_cl_rotate_src_event;
  trans_class->stop = gst_cl_rotate_stop;

  filter_class->program = "rotate/rotate";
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
