/* clconvert: changes the format, the size and the colour.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clconvert
 * @title: clconvert
 *
 * Converts, crops, scales and tone-maps video, as its caps ask.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clconvert ! \
 *     video/x-raw,format=BGRx,width=640,height=360 ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "base/regions/gstclregiontext.h"
#include "gstclconvertcaps.h"
#include "gstclconvertcolour.h"
#include "gstclconvertsize.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_convert_debug);
#define GST_CAT_DEFAULT gst_cl_convert_debug

G_DECLARE_FINAL_TYPE (
    GstClConvert, gst_cl_convert, GST, CL_CONVERT, GstClFilter)

/* What the settings add to the choice of the output's caps. */
typedef struct {
  gint width, height;
  gboolean tone_map;
} Request;

struct _GstClConvert {
  GstClFilter parent;

  /* That by which the caps were last chosen. */
  Request negotiated;
  /* Of the input, in nits. */
  gdouble peak;
  /* NULL in passthrough, and if the crop leaves nothing. */
  GstClResampler *resampler;
};

#define parent_class gst_cl_convert_parent_class
G_DEFINE_TYPE (GstClConvert, gst_cl_convert, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clconvert, "clconvert", GST_RANK_NONE, gst_cl_convert_get_type ())

static GstVideoRectangle
get_source (GstClFilter *filter, const GstVideoInfo *in)
{
  const gchar *crop;

  gst_cl_filter_get (filter, "crop", &crop, NULL);
  return gst_cl_convert_find_source (crop, in);
}

static Request
get_request (GstClFilter *filter, const GstVideoInfo *in)
{
  GstVideoRectangle source = get_source (filter, in);
  Request request = { source.w, source.h };

  gst_cl_filter_get (filter, "tone-map", &request.tone_map, NULL);
  return request;
}

static GstCaps *
gst_cl_convert_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other = gst_cl_convert_widen_caps (caps);

  return gst_caps_intersect_full (
      filter ? filter : GST_CAPS_ANY, other, GST_CAPS_INTERSECT_FIRST);
}

static GstCaps *
gst_cl_convert_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *othercaps)
{
  GstClConvert *self = GST_CL_CONVERT (trans);
  g_autoptr (GstCaps) offered = othercaps;
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (trans->srcpad);
  g_autoptr (GstCaps) allowed =
      gst_caps_intersect_full (offered, all, GST_CAPS_INTERSECT_FIRST);
  GstVideoInfo in;

  if (!gst_video_info_from_caps (&in, caps))
    return gst_caps_new_empty ();

  self->negotiated = get_request (GST_CL_FILTER (self), &in);

  GstVideoRectangle source = { .w = self->negotiated.width,
    .h = self->negotiated.height };

  /* The first frame then fails, with a better message than "not negotiated". */
  if (source.w == 0 || source.h == 0)
    source = gst_cl_convert_find_source (NULL, &in);
  return gst_cl_convert_choose_caps (
      caps, &in, &source, allowed, self->negotiated.tone_map);
}

static gboolean
gst_cl_convert_set_info (GstVideoFilter *video, GstCaps *incaps,
    GstVideoInfo *in, GstCaps *outcaps, GstVideoInfo *out)
{
  GST_CL_CONVERT (video)->peak = gst_cl_convert_read_peak (incaps);
  return TRUE;
}

static gboolean
changes_nothing (const GstClResampling *job)
{
  return gst_cl_resampling_keeps_geometry (job) &&
      gst_cl_convert_keeps_samples (job->in, job->out);
}

static GstClEffect
gst_cl_convert_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClConvert *self = GST_CL_CONVERT (filter);
  const GstVideoInfo *in = &GST_VIDEO_FILTER (filter)->in_info;
  GstVideoInfo out = GST_VIDEO_FILTER (filter)->out_info;
  Request request = get_request (filter, in);
  GstClResampling job = { in, &out, get_source (filter, in),
    { 0, 0, out.width, out.height }, .peak = self->peak };
  gboolean add_borders;

  /* GstBaseTransform renegotiates before it hands over this frame. */
  if (request.width != self->negotiated.width ||
      request.height != self->negotiated.height ||
      request.tone_map != self->negotiated.tone_map)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (filter));

  g_clear_pointer (&self->resampler, g_free);
  if (job.source.w == 0 || job.source.h == 0)
    return GST_CL_EFFECT_DRAW;

  gst_cl_filter_get (filter, "interpolation", &job.interpolation, "add-borders",
      &add_borders, "background-color", &job.background, "dither", &job.dither,
      NULL);
  if (add_borders)
    job.window = gst_cl_convert_find_window (in, &job.source, &out);
  /* The light then stays as it is, whatever the output's caps call it. */
  if (!request.tone_map && gst_cl_colorimetry_is_hdr (&in->colorimetry)) {
    out.colorimetry.transfer = in->colorimetry.transfer;
    out.colorimetry.primaries = in->colorimetry.primaries;
  }
  GST_DEBUG_OBJECT (self, "%s %dx%d at %d,%d to %s %dx%d at %d,%d, peak %g",
      in->finfo->name, job.source.w, job.source.h, job.source.x, job.source.y,
      out.finfo->name, job.window.w, job.window.h, job.window.x, job.window.y,
      job.peak);

  gst_cl_filter_set_mapping (
      filter, gst_cl_mapping_between (&job.source, &job.window));
  if (changes_nothing (&job))
    return GST_CL_EFFECT_NONE;

  self->resampler = gst_cl_resampler_new (launcher, &job);
  return GST_CL_EFFECT_DRAW;
}

static void
gst_cl_convert_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClConvert *self = GST_CL_CONVERT (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  if (self->resampler) {
    gst_cl_resampler_launch (self->resampler, launcher, in, out);
  } else {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "\"crop\" lies outside the picture, which is %dx%d. Write "
        "x,y,width,height in pixels of the input.",
        info->width, info->height);
  }
}

static gboolean
gst_cl_convert_stop (GstBaseTransform *trans)
{
  /* This waits for the streaming thread. */
  gboolean stopped = GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);

  g_clear_pointer (&GST_CL_CONVERT (trans)->resampler, g_free);
  return stopped;
}

static gboolean
check_crop (const gchar *text, const GstStructure *settings, GError **error)
{
  GstClRectangle crop;

  return gst_cl_rectangle_parse (text, &crop, error);
}

static void
install_properties (GstClFilterClass *filter_class)
{
  gst_cl_filter_class_install_interpolation (
      filter_class, GST_CL_INTERPOLATION_CATMULL_ROM);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("add-borders", "Add borders",
          "Keep the picture's shape, between bars of background-color", TRUE,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_background (filter_class);
  gst_cl_filter_class_install_text (filter_class, "crop", "Crop",
      "The part of the input to use, as x,y,width,height in pixels", NULL,
      check_crop);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("dither", "Dither",
          "Dither where the input has more bits than the output", TRUE,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("tone-map", "Tone map",
          "Make SDR of HDR where the output cannot hold it; turn it off to "
          "leave its transfer and primaries alone",
          TRUE, GST_CL_PARAM_FLAGS));
}

static void
gst_cl_convert_class_init (GstClConvertClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL converter and scaler", "Filter/Converter/Video/Scaler/Colorspace",
      "Converts, crops, scales and tone-maps video", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);
  install_properties (filter_class);

  trans_class->transform_caps = gst_cl_convert_transform_caps;
  trans_class->fixate_caps = gst_cl_convert_fixate_caps;
  trans_class->stop = gst_cl_convert_stop;
  GST_VIDEO_FILTER_CLASS (klass)->set_info = gst_cl_convert_set_info;

  filter_class->converts = TRUE;
  filter_class->configure = gst_cl_convert_configure;
  filter_class->process = gst_cl_convert_process;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_convert_debug, "clconvert", 0, "OpenCL converter and scaler");
}

static void
gst_cl_convert_init (GstClConvert *self)
{
}
