/* cldenoise: measures a camera's noise, and removes it along time and in space.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-cldenoise
 * @title: cldenoise
 *
 * Measures a camera's noise, and removes it along time and within each frame.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! cldenoise ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "base/regions/gstclregions.h"
#include "gstcldenoisestages.h"

#include <math.h>

GST_DEBUG_CATEGORY_STATIC (gst_cl_denoise_debug);
#define GST_CAT_DEFAULT gst_cl_denoise_debug

/* What a history is made for. */
typedef struct {
  GstVideoFormat format;
  gint width, height, channels, fields;
} Kind;

G_DECLARE_FINAL_TYPE (
    GstClDenoise, gst_cl_denoise, GST, CL_DENOISE, GstClFilter)

struct _GstClDenoise {
  GstClFilter parent;

  GstClDenoiseSettings settings;
  gboolean temporal;

  Kind kind;
  /* One for each field. */
  GstClDenoiseHistory histories[2];

  /* Has the object lock. */
  gdouble measured_noise;
};

typedef struct {
  GstClDenoise *self;
  gboolean is_rgb;
} Measurement;

#define parent_class gst_cl_denoise_parent_class
G_DEFINE_TYPE (GstClDenoise, gst_cl_denoise, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cldenoise, "cldenoise", GST_RANK_NONE, gst_cl_denoise_get_type ())

static GParamSpec *measured_noise_pspec;

/* What a variance of 1 in each of R, G and B becomes in the channels that
 * kernels/denoise/convert.cl makes of them. */
static const gdouble rgb_variances[] = { 1.0 / 3, 1.0 / 2, 3.0 / 8 };

static void
gst_cl_denoise_reset (GstClFilter *filter)
{
  GstClDenoise *self = GST_CL_DENOISE (filter);

  for (gsize i = 0; i < G_N_ELEMENTS (self->histories); i++)
    gst_cl_denoise_history_clear (&self->histories[i]);
}

static GstClEffect
gst_cl_denoise_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClDenoise *self = GST_CL_DENOISE (filter);
  gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&GST_VIDEO_FILTER (self)->in_info);
  gdouble strength, noise;

  gst_cl_filter_get (filter, "strength", &strength, "noise", &noise, "temporal",
      &self->temporal, NULL);
  GST_DEBUG_OBJECT (self, "strength %g, noise %g", strength, noise);

  if (self->temporal)
    gst_cl_filter_keep_history (filter);
  self->settings.interpolation = gst_cl_denoise_prepare (launcher);
  self->settings.gain = (cl_float) (strength * strength);
  for (gint i = 0; i < MAX_CHANNELS; i++) {
    self->settings.variances.s[i] =
        (cl_float) (noise * noise * (is_rgb && i < 3 ? rgb_variances[i] : 1));
  }

  if (strength > 0 && gst_cl_picture_has_lanes (picture))
    return GST_CL_EFFECT_DRAW;

  /* The frames that pass would leave the history behind. */
  gst_cl_denoise_reset (filter);
  return GST_CL_EFFECT_NONE;
}

/* For RGB, the noise is that of the mean variance of R, G and B. */
static void
take_measurement (gconstpointer contents, guint call, gpointer user_data)
{
  const Measurement *measurement = user_data;
  const cl_float *variances = contents;
  gdouble variance = measurement->is_rgb ? 0 : variances[0];

  for (gint i = 0; measurement->is_rgb && i < 3; i++)
    variance += variances[i] / rgb_variances[i] / 3;

  GST_LOG_OBJECT (measurement->self, "measured noise %.2f", sqrt (variance));
  GST_OBJECT_LOCK (measurement->self);
  measurement->self->measured_noise = sqrt (variance);
  GST_OBJECT_UNLOCK (measurement->self);
}

static void
gst_cl_denoise_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClDenoise *self = GST_CL_DENOISE (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  /* Each field needs a row of chroma. */
  gint fields = in->is_interlaced &&
          in->planes[gst_cl_picture_plane_of (in, 1)].height > 1
      ? 2
      : 1;
  Kind kind = { GST_VIDEO_INFO_FORMAT (info), info->width, info->height,
    (gint) gst_cl_denoise_count_channels (in), fields };
  Measurement measurement = { self, GST_VIDEO_INFO_IS_RGB (info) };
  gsize offset = 0;
  GstClBlock *measured = gst_cl_launcher_new_result (launcher,
      sizeof (cl_float) * MAX_CHANNELS, &offset, 1, take_measurement,
      g_memdup2 (&measurement, sizeof measurement));

  gst_cl_copy_the_rest (launcher, in, out);
  for (gint field = 0; field < fields; field++) {
    gint rows = fields > 1 ? field : GST_CL_ALL_ROWS;
    GstClPicture from = gst_cl_picture_get_field (in, rows);
    GstClPicture to = gst_cl_picture_get_field (out, rows);

    if (!self->temporal || memcmp (&kind, &self->kind, sizeof kind) != 0)
      gst_cl_denoise_reset (filter);
    self->kind = kind;
    gst_cl_denoise_picture (launcher, &from, &to, &self->settings,
        &self->histories[field], measured, offset);
  }
}

static void
gst_cl_denoise_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (pspec != measured_noise_pspec) {
    gst_cl_filter_get_setting (object, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK (object);
  g_value_set_double (value, GST_CL_DENOISE (object)->measured_noise);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_cl_denoise_class_init (GstClDenoiseClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL denoiser", "Filter/Effect/Video",
      "Measures a camera's noise and removes it, following the motion",
      GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("strength", "Strength",
          "Multiplies the noise that is assumed (0 = off)", 0, 4, 1,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("noise", "Noise",
          "The noise's sigma, in 8-bit code values (0 = measure it)", 0, 100, 0,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("temporal", "Temporal",
          "Use earlier frames too, and not each frame alone", TRUE,
          GST_CL_PARAM_FLAGS));
  measured_noise_pspec =
      g_param_spec_double ("measured-noise", "Measured noise",
          "The latest sigma of luma's noise, in 8-bit code values", 0,
          G_MAXDOUBLE, 0, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  gst_cl_filter_class_install_property (filter_class, measured_noise_pspec);
  gst_cl_filter_class_install_components (
      filter_class, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);

  G_OBJECT_CLASS (klass)->get_property = gst_cl_denoise_get_property;
  filter_class->configure = gst_cl_denoise_configure;
  filter_class->process = gst_cl_denoise_process;
  filter_class->reset = gst_cl_denoise_reset;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_denoise_debug, "cldenoise", 0, "OpenCL denoiser");
}

static void
gst_cl_denoise_init (GstClDenoise *self)
{
}
