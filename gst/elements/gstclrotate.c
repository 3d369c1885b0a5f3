/* clrotate: turns and flips the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclorientation.h"
#include "gstclturnmeta.h"
#include "gstclwarp.h"

enum {
  PROP_ANGLE = GST_CL_MAX_SETTINGS_SIZE + 1,
  PROP_DEGREES,
  PROP_VIDEO_DIRECTION,
};

typedef struct {
  GstClSettings common;
  gdouble angle, degrees;
  /* The property, and what the tags make of "auto". */
  GstVideoOrientationMethod direction, tagged_direction;
  GstClSizeMode size_mode;
  GstClSampling sampling;
} Settings;

G_DECLARE_FINAL_TYPE (GstClRotate, gst_cl_rotate, GST, CL_ROTATE, GstClFilter)

struct _GstClRotate {
  GstClFilter parent;

  GstClOrientation orientation;
  /* The streaming thread changes it, under the object lock. Its width is 0
   * before negotiation. */
  GstClTurn turn;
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
request_of (const Settings *settings)
{
  return (GstClTurnRequest){ settings->angle,
    settings->direction == GST_VIDEO_ORIENTATION_AUTO
        ? settings->tagged_direction
        : settings->direction,
    settings->size_mode };
}

/* Queries are answered from what the properties hold now. */
static GstClTurnRequest
pending_request (GstBaseTransform *trans)
{
  GST_OBJECT_LOCK (trans);
  GstClTurnRequest request =
      request_of (gst_cl_filter_get_pending_settings (GST_CL_FILTER (trans)));
  GST_OBJECT_UNLOCK (trans);

  return request;
}

/* Takes @caps. */
static GstCaps *
restrict_caps (GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) owned = caps;

  return filter
      ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&owned);
}

static GstCaps *
gst_cl_rotate_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstClTurnRequest request = pending_request (trans);

  return restrict_caps (
      gst_cl_turn_transform_caps (&request, direction, caps), filter);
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
  g_autoptr (GstCaps) here =
      restrict_caps (gst_pad_get_pad_template_caps (other), filter);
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
  GstClTurnRequest request =
      request_of (gst_cl_filter_get_settings (GST_CL_FILTER (trans)));

  gst_caps_unref (othercaps);
  return gst_cl_turn_transform_caps (&request, direction, caps);
}

static GstClEffect
gst_cl_rotate_plan (GstClFilter *filter, const GstClSource **unused)
{
  GstClTurnRequest request = request_of (gst_cl_filter_get_settings (filter));
  const GstVideoInfo *out = &GST_VIDEO_FILTER (filter)->out_info;
  GstClTurn turn;

  gst_cl_turn_init (&turn, &request, &GST_VIDEO_FILTER (filter)->in_info);
  GST_OBJECT_LOCK (filter);
  GST_CL_ROTATE (filter)->turn = turn;
  GST_OBJECT_UNLOCK (filter);

  /* GstBaseTransform renegotiates before it hands over this frame. */
  if (turn.width != out->width || turn.height != out->height ||
      turn.par_n != out->par_n || turn.par_d != out->par_d)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (filter));

  return gst_cl_turn_is_identity (&turn) ? GST_CL_EFFECT_NONE
                                         : GST_CL_EFFECT_DRAW;
}

static void
gst_cl_rotate_process (GstClFilter *filter, GstClJob *job, GstBuffer *buffer,
    const GstClFrame *in, const GstClFrame *out)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  const GstClTurn *turn = &GST_CL_ROTATE (filter)->turn;
  GstClSampling sampling = settings->sampling;

  if (gst_cl_turn_is_too_large (turn)) {
    gst_cl_job_fail (job, GST_CL_ERROR_SETTINGS,
        "With \"size-mode\" expand, the output would be %dx%d, and the limit "
        "is %d a side. Use keep or zoom, or scale the video down first.",
        turn->width, turn->height, GST_CL_MAX_SIZE);
    return;
  }

  /* Taps still reach past the edge at the corners of a zoomed picture. */
  if (settings->size_mode == GST_CL_SIZE_ZOOM &&
      sampling.edge == GST_CL_EDGE_IGNORE)
    sampling.edge = GST_CL_EDGE_CLAMP;
  gst_cl_warp_frame (
      job, turn, &sampling, &GST_VIDEO_FILTER (filter)->in_info, in, out);
}

static void
gst_cl_rotate_adjust_metas (GstClFilter *filter, GstBuffer *buffer)
{
  gst_cl_turn_adjust_metas (&GST_CL_ROTATE (filter)->turn, buffer);
}

static void
gst_cl_rotate_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  const Settings *settings = gst_cl_filter_get_settings (GST_CL_FILTER (trans));

  GST_BASE_TRANSFORM_CLASS (parent_class)->before_transform (trans, buffer);
  gst_cl_orientation_set_consumed (&GST_CL_ROTATE (trans)->orientation, trans,
      settings->direction == GST_VIDEO_ORIENTATION_AUTO);
}

static gboolean
gst_cl_rotate_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClOrientation *orientation = &GST_CL_ROTATE (trans)->orientation;
  Settings *pending =
      gst_cl_filter_get_pending_settings (GST_CL_FILTER (trans));

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG ||
      GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    GST_OBJECT_LOCK (trans);
    gboolean automatic = pending->direction == GST_VIDEO_ORIENTATION_AUTO;
    GST_OBJECT_UNLOCK (trans);

    gst_cl_orientation_set_consumed (orientation, trans, automatic);
    event = gst_cl_orientation_filter_event (orientation, event);

    GST_OBJECT_LOCK (trans);
    pending->tagged_direction = gst_cl_orientation_get (orientation);
    GST_OBJECT_UNLOCK (trans);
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
  Settings *pending = gst_cl_filter_get_pending_settings (GST_CL_FILTER (self));

  gst_cl_orientation_clear (&self->orientation);
  GST_OBJECT_LOCK (self);
  pending->tagged_direction = GST_VIDEO_ORIENTATION_IDENTITY;
  self->turn = (GstClTurn){ 0 };
  GST_OBJECT_UNLOCK (self);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
set_angle (GObject *object, gdouble angle, gdouble degrees, const gchar *other)
{
  Settings *pending =
      gst_cl_filter_get_pending_settings (GST_CL_FILTER (object));

  GST_OBJECT_LOCK (object);
  pending->angle = angle;
  pending->degrees = CLAMP (degrees, -G_MAXDOUBLE, G_MAXDOUBLE);
  GST_OBJECT_UNLOCK (object);
  g_object_notify (object, other);
}

static void
gst_cl_rotate_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  Settings *pending =
      gst_cl_filter_get_pending_settings (GST_CL_FILTER (object));
  gdouble number;

  switch (id) {
    case PROP_ANGLE:
      number = g_value_get_double (value);
      set_angle (object, number, number / G_PI * 180, "degrees");
      break;
    case PROP_DEGREES:
      number = g_value_get_double (value);
      set_angle (object, number / 180 * G_PI, number, "angle");
      break;
    case PROP_VIDEO_DIRECTION:
      GST_OBJECT_LOCK (object);
      pending->direction = g_value_get_enum (value);
      GST_OBJECT_UNLOCK (object);
      break;
    default:
      gst_cl_filter_set_setting (object, id, value, pspec);
      break;
  }
}

static void
gst_cl_rotate_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (object);
  Settings pending =
      *(Settings *) gst_cl_filter_get_pending_settings (GST_CL_FILTER (object));
  GST_OBJECT_UNLOCK (object);

  switch (id) {
    case PROP_ANGLE:
      g_value_set_double (value, pending.angle);
      break;
    case PROP_DEGREES:
      g_value_set_double (value, pending.degrees);
      break;
    case PROP_VIDEO_DIRECTION:
      g_value_set_enum (value, (gint) pending.direction);
      break;
    default:
      gst_cl_filter_get_setting (object, id, value, pspec);
      break;
  }
}

static void
install_properties (GstClFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = gst_cl_rotate_set_property;
  object_class->get_property = gst_cl_rotate_get_property;

  /* Not set at construction, where one's default would overwrite the other. */
  g_object_class_install_property (object_class, PROP_ANGLE,
      g_param_spec_double ("angle", "Angle",
          "Counter-clockwise turn, in radians", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_SETTING_FLAGS & ~G_PARAM_CONSTRUCT));
  g_object_class_install_property (object_class, PROP_DEGREES,
      g_param_spec_double ("degrees", "Degrees",
          "The same turn as angle, in degrees", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_SETTING_FLAGS & ~G_PARAM_CONSTRUCT));
  g_object_class_override_property (
      object_class, PROP_VIDEO_DIRECTION, "video-direction");
  /* An override cannot have flags of its own; videoflip does the same. */
  g_object_class_find_property (object_class, "video-direction")->flags |=
      GST_PARAM_MUTABLE_PLAYING;

  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, sampling.interpolation),
      g_param_spec_enum ("interpolation", "Interpolation",
          "How values between samples are found",
          gst_cl_register_enum ("GstClRotateInterpolation", interpolations),
          GST_CL_INTERPOLATION_BILINEAR, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, size_mode),
      g_param_spec_enum ("size-mode", "Size mode",
          "How the turned picture is fitted into the output",
          gst_cl_register_enum ("GstClRotateSizeMode", size_modes),
          GST_CL_SIZE_KEEP, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, sampling.edge),
      g_param_spec_enum ("off-edge-pixels", "Off-edge pixels",
          "What lies outside the picture",
          gst_cl_register_enum ("GstClRotateOffEdgePixels", edges),
          GST_CL_EDGE_IGNORE, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, sampling.background),
      g_param_spec_uint ("background-color", "Background color",
          "Colour outside the picture, as 0xAARRGGBB", 0, G_MAXUINT32, 0,
          GST_CL_SETTING_FLAGS));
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

  filter_class->source = &gst_cl_warp_source;
  filter_class->plan = gst_cl_rotate_plan;
  filter_class->process = gst_cl_rotate_process;
  filter_class->adjust_metas = gst_cl_rotate_adjust_metas;
}

static void
gst_cl_rotate_init (GstClRotate *self)
{
}
