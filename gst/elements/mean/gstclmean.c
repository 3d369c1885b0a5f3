/* clmean: the weighted mean over a window, along an axis, or over time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clmean
 * @title: clmean
 *
 * Takes the weighted mean over a window, along an axis, or over time.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clmean kernel-width=15 ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "gstclmeanbox.h"
#include "gstclmeangaussian.h"
#include "gstclmeanmessage.h"
#include "gstclmeanpixel.h"
#include "gstclmeanproperties.h"
#include "gstclmeantime.h"
#include "gstclmeanweights.h"
#include "gstclmeanzones.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_mean_debug);
#define GST_CAT_DEFAULT gst_cl_mean_debug

G_DECLARE_FINAL_TYPE (GstClMean, gst_cl_mean, GST, CL_MEAN, GstClFilter)

struct _GstClMean {
  GstClFilter parent;

  GstClMeanMode mode;
  GstClMeanOutput output;
  gboolean message, by_alpha;
  GstClockTime interval;
  /* Has the lanes that can need a mean. */
  GstClPicture averaged;

  /* What each mode is configured with. */
  GstClMeanBox box;
  GstClResampler *gaussian;
  GstClMeanZones zones;
  GstClMeanHistory history;
  cl_float4 shares;
  gdouble threshold;

  GstClockTime last_message;
  gboolean warned_of_message, warned_of_weights;
};

#define parent_class gst_cl_mean_parent_class
G_DEFINE_TYPE (GstClMean, gst_cl_mean, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clmean, "clmean", GST_RANK_NONE, gst_cl_mean_get_type ())

static gboolean
measures (GstClMeanMode mode)
{
  return mode == GST_CL_MEAN_MODE_ROW || mode == GST_CL_MEAN_MODE_COLUMN ||
      mode == GST_CL_MEAN_MODE_FRAME;
}

/* Warns once for as long as a setting stays without effect. */
static void
warn_of_idle_settings (GstClMean *self, gboolean has_weights)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  gboolean idle_message = self->message && !measures (self->mode);
  gboolean idle_weights = has_weights &&
      self->mode == GST_CL_MEAN_MODE_CHANNEL && !GST_VIDEO_INFO_IS_RGB (info);

  if (idle_message && !self->warned_of_message) {
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("\"message\" does nothing, because mode=%s posts none. Set \"mode\" "
         "to row, column or frame.",
            gst_cl_mean_mode_nick (self->mode)),
        (NULL));
  }
  if (idle_weights && !self->warned_of_weights) {
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("\"weights\" do nothing in mode=channel, because %s video has no R, G "
         "and B. Put \"videoconvert ! video/x-raw,format=RGBx\" before clmean.",
            GST_VIDEO_INFO_NAME (info)),
        (NULL));
  }
  self->warned_of_message = idle_message;
  self->warned_of_weights = idle_weights;
}

static GstClPicture
with_lanes_of (const GstClPicture *picture, const GstClPicture *allowed)
{
  GstClPicture narrowed = *picture;

  for (guint i = 0; i < picture->n_planes; i++)
    narrowed.planes[i].lanes &= allowed->planes[i].lanes;
  return narrowed;
}

static void
keep_components (
    GstClMean *self, GstClPicture *picture, GstClComponents components)
{
  GstClPicture allowed;

  gst_cl_picture_init (&allowed, &GST_VIDEO_FILTER (self)->in_info, components);
  *picture = with_lanes_of (picture, &allowed);
}

/* For a mode whose mean may be the input itself. */
static GstClEffect
draw_if (GstClMean *self, gboolean mean_differs)
{
  return mean_differs || self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE
      ? GST_CL_EFFECT_DRAW
      : GST_CL_EFFECT_NONE;
}

static GstClEffect
configure_box (GstClMean *self, const GstClPicture *picture)
{
  gint width, height;

  gst_cl_filter_get_window (GST_CL_FILTER (self), &width, &height);
  self->box = gst_cl_mean_box_configure (
      GST_CL_FILTER (self), picture, width, height, self->by_alpha);
  return draw_if (self, width > 1 || height > 1);
}

static GstClEffect
configure_gaussian (GstClMean *self, GstClLauncher *launcher)
{
  gdouble sigma;

  gst_cl_filter_get (GST_CL_FILTER (self), "sigma", &sigma, NULL);
  g_free (self->gaussian);
  self->gaussian = gst_cl_mean_gaussian_new (
      launcher, &GST_VIDEO_FILTER (self)->in_info, sigma, self->by_alpha);
  return draw_if (self, sigma > 0);
}

static GstClEffect
configure_time (GstClMean *self, GstClLauncher *launcher,
    const GstClPicture *picture, GBytes *weights)
{
  gdouble half_life;
  gint window;

  gst_cl_filter_get (
      GST_CL_FILTER (self), "frames", &window, "half-life", &half_life, NULL);
  window = weights ? gst_cl_weights_count (weights) : window;
  gst_cl_filter_keep_history (GST_CL_FILTER (self));
  gst_cl_mean_history_configure (&self->history, launcher,
      &GST_VIDEO_FILTER (self)->in_info, picture, window, weights, half_life,
      self->by_alpha);
  return draw_if (self, window != 1 || half_life > 0);
}

/* Alpha never changes, and the luma of YUV and grey is its own mean. */
static GstClEffect
configure_channel (GstClMean *self, GstClPicture *picture, GBytes *weights)
{
  GstClComponents colours =
      picture->is_rgb ? GST_CL_COMPONENTS_LUMA : GST_CL_COMPONENTS_CHROMA;

  keep_components (self, &self->averaged, colours);
  keep_components (self, picture,
      self->output == GST_CL_MEAN_OUTPUT_MEAN
          ? colours
          : colours | GST_CL_COMPONENTS_LUMA);
  gst_cl_filter_add_reach (GST_CL_FILTER (self), picture->planes, 0, 0);
  self->shares = gst_cl_mean_channel_shares (picture, weights);
  return GST_CL_EFFECT_DRAW;
}

static GstClEffect
configure_axes (
    GstClMean *self, const GstClPicture *picture, const gchar *weights)
{
  static const GstClMeanAxes axes[] = {
    [GST_CL_MEAN_MODE_ROW] = GST_CL_MEAN_ACROSS,
    [GST_CL_MEAN_MODE_COLUMN] = GST_CL_MEAN_DOWN,
    [GST_CL_MEAN_MODE_FRAME] = GST_CL_MEAN_BOTH,
  };
  gboolean draw;

  gst_cl_filter_get (
      GST_CL_FILTER (self), "draw", &draw, "interval", &self->interval, NULL);
  self->zones.axes = axes[self->mode];
  self->zones.weights = weights;
  self->zones.by_alpha = self->by_alpha;

  if (draw && gst_cl_picture_has_lanes (picture))
    return GST_CL_EFFECT_DRAW;
  return self->message ? GST_CL_EFFECT_MEASURE : GST_CL_EFFECT_NONE;
}

/* Also offers those that a change of "mode" alone would need. */
static void
load_programs (
    GstClMean *self, GstClLauncher *launcher, const GstClPicture *picture)
{
  GstClPicture merged = gst_cl_picture_merge_planes (picture);
  GstClPicture differing = gst_cl_mean_difference_planes (picture);
  gboolean is_box = self->mode == GST_CL_MEAN_MODE_BOX;

  gst_cl_launcher_offer (launcher,
      self->by_alpha ? "mean/time-alpha" : "mean/time", &merged,
      self->mode == GST_CL_MEAN_MODE_TIME);
  gst_cl_launcher_offer (launcher, "mean/box", picture, is_box);
  if (!gst_cl_launcher_has_cpu_shape (launcher))
    gst_cl_launcher_offer (launcher, "mean/box-large", picture, is_box);
  if (self->by_alpha)
    gst_cl_launcher_offer (launcher, "mean/box-alpha", picture, is_box);
  gst_cl_launcher_offer (launcher,
      self->by_alpha || gst_cl_filter_may_get_polygons (GST_CL_FILTER (self))
          ? "mean/zones-weighed"
          : "mean/zones",
      picture, measures (self->mode));
  gst_cl_launcher_offer (launcher, "mean/channel", &merged,
      self->mode == GST_CL_MEAN_MODE_CHANNEL);
  gst_cl_mean_gaussian_offer (
      launcher, picture, self->mode == GST_CL_MEAN_MODE_GAUSSIAN);
  if (self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE)
    gst_cl_launcher_load (launcher, "mean/difference", &differing);
}

static GstClEffect
gst_cl_mean_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClMean *self = GST_CL_MEAN (filter);
  const gchar *text;

  gst_cl_filter_get (filter, "mode", &self->mode, "weights", &text,
      "weight-by-alpha", &self->by_alpha, "message", &self->message, "output",
      &self->output, "threshold", &self->threshold, NULL);
  self->by_alpha = self->by_alpha && gst_cl_picture_has_alpha (picture);
  GST_DEBUG_OBJECT (self, "mode %s", gst_cl_mean_mode_nick (self->mode));
  warn_of_idle_settings (self, text != NULL);
  load_programs (self, launcher, picture);
  if (self->mode != GST_CL_MEAN_MODE_TIME)
    gst_cl_mean_history_forget (&self->history);
  gst_cl_mean_zones_forget (&self->zones);

  self->averaged = *picture;
  /* Chroma goes neutral, but a history keeps it for a change of "output". */
  if (self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE &&
      self->mode != GST_CL_MEAN_MODE_TIME) {
    keep_components (self, &self->averaged,
        GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_ALPHA);
  }

  g_autoptr (GBytes) weights = text ? gst_cl_weights_parse (text, NULL) : NULL;
  switch (self->mode) {
    case GST_CL_MEAN_MODE_BOX:
      return configure_box (self, picture);
    case GST_CL_MEAN_MODE_GAUSSIAN:
      return configure_gaussian (self, launcher);
    case GST_CL_MEAN_MODE_TIME:
      return configure_time (self, launcher, picture, weights);
    case GST_CL_MEAN_MODE_CHANNEL:
      return configure_channel (self, picture, weights);
    default:
      return configure_axes (self, picture, text);
  }
}

static void
gst_cl_mean_filter_picture (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  gst_cl_mean_box_draw (&GST_CL_MEAN (filter)->box, launcher, in, out);
}

static void
process_axes (GstClMean *self, GstClLauncher *launcher, GstBuffer *buffer,
    const GstClPicture *in, const GstClPicture *out)
{
  gboolean post = self->message &&
      gst_cl_mean_message_is_due (
          GST_VIDEO_FILTER (self), buffer, self->interval, &self->last_message);
  GstClMeanZones *zones = &self->zones;
  gsize offset = 0;

  if ((!post && !out) ||
      !gst_cl_mean_zones_lay_out (zones, launcher, in,
          gst_cl_filter_get_regions (GST_CL_FILTER (self))))
    return;

  GstClBlock *results = post
      ? gst_cl_mean_message_prepare (
            GST_VIDEO_FILTER (self), launcher, buffer, in, zones, &offset)
      : gst_cl_launcher_new_block (
            launcher, GST_CL_BLOCK_SCRATCH, zones->results_size);
  gst_cl_mean_zones_launch (zones, launcher, in, post, results, offset, out);
}

static void
gst_cl_mean_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClMean *self = GST_CL_MEAN (filter);
  GstClPicture averaged = with_lanes_of (in, &self->averaged);

  switch (self->mode) {
    case GST_CL_MEAN_MODE_BOX:
      GST_CL_FILTER_CLASS (parent_class)
          ->process (filter, launcher, buffer, &averaged, out);
      break;
    case GST_CL_MEAN_MODE_GAUSSIAN:
      gst_cl_mean_gaussian_draw (self->gaussian, launcher, &averaged, out);
      break;
    case GST_CL_MEAN_MODE_TIME:
      gst_cl_mean_history_push (&self->history, launcher, &averaged, out);
      break;
    case GST_CL_MEAN_MODE_CHANNEL:
      gst_cl_mean_channel_draw (launcher, self->shares, &averaged, out);
      break;
    default:
      process_axes (self, launcher, buffer, &averaged, out);
      break;
  }

  if (out && self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE)
    gst_cl_mean_difference_draw (launcher, self->threshold, in, out);
}

static void
gst_cl_mean_reset (GstClFilter *filter)
{
  GstClMean *self = GST_CL_MEAN (filter);

  gst_cl_mean_history_forget (&self->history);
  gst_cl_mean_zones_forget (&self->zones);
  self->last_message = GST_CLOCK_TIME_NONE;
}

static void
gst_cl_mean_finalize (GObject *object)
{
  g_free (GST_CL_MEAN (object)->gaussian);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cl_mean_class_init (GstClMeanClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL mean filter", "Filter/Effect/Analyzer/Video",
      "Averages over a window, a row, a column, the frame, time or the colours",
      GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);
  gst_cl_mean_install_properties (filter_class);

  G_OBJECT_CLASS (klass)->finalize = gst_cl_mean_finalize;
  filter_class->configure = gst_cl_mean_configure;
  filter_class->filter_picture = gst_cl_mean_filter_picture;
  filter_class->process = gst_cl_mean_process;
  filter_class->reset = gst_cl_mean_reset;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_mean_debug, "clmean", 0, "OpenCL mean filter");
}

static void
gst_cl_mean_init (GstClMean *self)
{
  self->last_message = GST_CLOCK_TIME_NONE;
}
