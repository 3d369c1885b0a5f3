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
 *     videoconvert ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "gstclmeanaxis.h"
#include "gstclmeanbox.h"
#include "gstclmeanchannel.h"
#include "gstclmeandifference.h"
#include "gstclmeanmessage.h"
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
  GstClFrame averaged;

  /* What each mode is configured with. */
  GstClMeanBox box;
  GstClMeanResults results;
  gboolean uses_zones;
  GstClMeanAxis axis;
  GstClMeanZones *zones;
  GstClMeanHistory *history;
  GstClMeanChannel channel;
  GstClMeanDifference difference;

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

static GstClFrame
with_lanes_of (const GstClFrame *frame, const GstClFrame *allowed)
{
  GstClFrame narrowed = *frame;

  for (guint i = 0; i < frame->n_planes; i++)
    narrowed.planes[i].layout.lanes &= allowed->planes[i].layout.lanes;
  return narrowed;
}

static void
keep_components (GstClMean *self, GstClFrame *frame, GstClComponents components)
{
  GstClFrame allowed;

  gst_cl_frame_init (&allowed, &GST_VIDEO_FILTER (self)->in_info, components);
  *frame = with_lanes_of (frame, &allowed);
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
configure_box (
    GstClMean *self, GstClLauncher *launcher, const GstClFrame *frame)
{
  gint width, height;

  gst_cl_filter_get_window (GST_CL_FILTER (self), &width, &height);
  gst_cl_mean_box_configure (&self->box, GST_CL_FILTER (self), launcher, frame,
      width, height, self->by_alpha);
  return draw_if (self, width > 1 || height > 1);
}

static GstClEffect
configure_time (GstClMean *self, GstClLauncher *launcher,
    const GstClFrame *frame, GBytes *weights)
{
  gdouble half_life;
  gint window;

  gst_cl_filter_get (
      GST_CL_FILTER (self), "frames", &window, "half-life", &half_life, NULL);
  window = weights ? gst_cl_weights_count (weights) : window;
  gst_cl_filter_keep_history (GST_CL_FILTER (self));
  gst_cl_mean_history_configure (self->history, launcher,
      &GST_VIDEO_FILTER (self)->in_info, frame, window, weights, half_life,
      self->by_alpha);
  return draw_if (self, window != 1 || half_life > 0);
}

/* Alpha never changes, and the luma of YUV and grey is its own mean. */
static GstClEffect
configure_channel (GstClMean *self, GstClLauncher *launcher, GstClFrame *frame,
    GBytes *weights)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  GstClComponents colours = GST_VIDEO_INFO_IS_RGB (info)
      ? GST_CL_COMPONENTS_LUMA
      : GST_CL_COMPONENTS_CHROMA;

  keep_components (self, &self->averaged, colours);
  keep_components (self, frame,
      self->output == GST_CL_MEAN_OUTPUT_MEAN
          ? colours
          : colours | GST_CL_COMPONENTS_LUMA);
  gst_cl_filter_add_reach (GST_CL_FILTER (self), frame->planes, 0, 0);
  gst_cl_mean_channel_configure (
      &self->channel, launcher, info, frame, weights);
  return GST_CL_EFFECT_DRAW;
}

static gboolean
measures_regions (GstClMean *self)
{
  const gchar *rectangles, *labels;
  gboolean invert;

  gst_cl_filter_get (GST_CL_FILTER (self), "region", &rectangles, "region-meta",
      &labels, "region-invert", &invert, NULL);
  return (rectangles || labels) && !invert;
}

static gboolean
needs_zones (GstClMean *self, const GstClFrame *frame)
{
  return measures_regions (self) || (self->by_alpha && frame->n_planes > 1);
}

static GstClEffect
configure_axes (GstClMean *self, GstClLauncher *launcher,
    const GstClFrame *frame, GBytes *weights)
{
  static const GstClMeanAxes axes[] = {
    [GST_CL_MEAN_MODE_ROW] = GST_CL_MEAN_ACROSS,
    [GST_CL_MEAN_MODE_COLUMN] = GST_CL_MEAN_DOWN,
    [GST_CL_MEAN_MODE_FRAME] = GST_CL_MEAN_BOTH,
  };
  gint alpha = gst_cl_mean_find_alpha (frame, self->by_alpha).lane;
  gboolean draw;

  gst_cl_filter_get (
      GST_CL_FILTER (self), "draw", &draw, "interval", &self->interval, NULL);
  self->results.axes = axes[self->mode];
  self->uses_zones = needs_zones (self, frame);
  if (self->uses_zones) {
    gst_cl_mean_zones_configure (self->zones, launcher,
        &GST_VIDEO_FILTER (self)->in_info, weights, self->by_alpha);
  } else {
    gst_cl_mean_axis_configure (
        &self->axis, launcher, frame, weights, alpha, &self->results);
  }

  if (draw && gst_cl_frame_has_lanes (frame))
    return GST_CL_EFFECT_DRAW;
  return self->message ? GST_CL_EFFECT_MEASURE : GST_CL_EFFECT_NONE;
}

/* The programs that a change of "mode" alone would need. */
static void
preload_modes (
    GstClMean *self, GstClLauncher *launcher, const GstClFrame *frame)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  GstClFrame merged = gst_cl_frame_merge_planes (frame);
  gboolean planar_rgb = GST_VIDEO_INFO_IS_RGB (info) && frame->n_planes > 1;
  gdouble half_life;

  gst_cl_filter_get (GST_CL_FILTER (self), "half-life", &half_life, NULL);
  gst_cl_frame_preload (&merged, launcher,
      gst_cl_mean_history_program (half_life, self->by_alpha));
  gst_cl_frame_preload (frame, launcher, "mean/box");
  if (self->by_alpha)
    gst_cl_frame_preload (frame, launcher, "mean/box-alpha");
  gst_cl_frame_preload (
      frame, launcher, needs_zones (self, frame) ? "mean/zones" : "mean/axis");
  gst_cl_frame_preload (
      frame, launcher, planar_rgb ? "mean/channel-planes" : "mean/channel");
}

static GstClEffect
gst_cl_mean_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClFrame *frame)
{
  GstClMean *self = GST_CL_MEAN (filter);
  const gchar *text;
  gdouble threshold;

  gst_cl_filter_get (filter, "mode", &self->mode, "weights", &text,
      "weight-by-alpha", &self->by_alpha, "message", &self->message, "output",
      &self->output, "threshold", &threshold, NULL);
  self->by_alpha = gst_cl_mean_find_alpha (frame, self->by_alpha).lane >= 0;
  GST_DEBUG_OBJECT (self, "mode %s", gst_cl_mean_mode_nick (self->mode));
  warn_of_idle_settings (self, text != NULL);
  preload_modes (self, launcher, frame);
  if (self->mode != GST_CL_MEAN_MODE_TIME)
    gst_cl_mean_history_forget (self->history);
  if (!measures (self->mode) || !measures_regions (self))
    gst_cl_mean_zones_forget (self->zones);

  self->averaged = *frame;
  if (self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE) {
    gst_cl_mean_difference_configure (&self->difference, launcher,
        &GST_VIDEO_FILTER (self)->in_info, threshold);
    /* Chroma goes neutral, but a history keeps it for a change of "output". */
    if (self->mode != GST_CL_MEAN_MODE_TIME) {
      keep_components (self, &self->averaged,
          GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_ALPHA);
    }
  }

  g_autoptr (GBytes) weights = text ? gst_cl_weights_parse (text, NULL) : NULL;
  switch (self->mode) {
    case GST_CL_MEAN_MODE_BOX:
      return configure_box (self, launcher, frame);
    case GST_CL_MEAN_MODE_TIME:
      return configure_time (self, launcher, frame, weights);
    case GST_CL_MEAN_MODE_CHANNEL:
      return configure_channel (self, launcher, frame, weights);
    default:
      return configure_axes (self, launcher, frame, weights);
  }
}

static void
gst_cl_mean_filter_plane (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out)
{
  gst_cl_mean_box_draw (&GST_CL_MEAN (filter)->box, launcher, in, out);
}

static void
process_axes (GstClMean *self, GstClLauncher *launcher, GstBuffer *buffer,
    const GstClFrame *in, const GstClFrame *out)
{
  gboolean post = self->message &&
      gst_cl_mean_message_is_due (
          GST_VIDEO_FILTER (self), buffer, self->interval, &self->last_message);
  GstClMeanResults *results = &self->results;

  if (!post && !out)
    return;
  if (self->uses_zones &&
      !gst_cl_mean_zones_lay_out (self->zones, launcher,
          gst_cl_filter_get_regions (GST_CL_FILTER (self))))
    return;

  if (post) {
    gst_cl_mean_message_prepare (
        GST_VIDEO_FILTER (self), launcher, buffer, in, results);
  } else {
    results->offset = 0;
    results->block = gst_cl_launcher_new_block (
        launcher, GST_CL_BLOCK_SCRATCH, results->size);
  }

  if (self->uses_zones) {
    gst_cl_mean_zones_measure (self->zones, launcher, in,
        gst_cl_filter_is_interlaced (GST_CL_FILTER (self), buffer), post);
    if (out)
      gst_cl_mean_zones_draw (self->zones, launcher, in, out);
  } else {
    gst_cl_mean_axis_measure (&self->axis, launcher, in, post);
    if (out)
      gst_cl_mean_axis_draw (&self->axis, launcher, in, out);
  }
}

static void
gst_cl_mean_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClFrame *in, const GstClFrame *out)
{
  GstClMean *self = GST_CL_MEAN (filter);
  GstClFrame averaged = with_lanes_of (in, &self->averaged);

  switch (self->mode) {
    case GST_CL_MEAN_MODE_BOX:
      gst_cl_mean_box_begin_frame (&self->box, &averaged);
      GST_CL_FILTER_CLASS (parent_class)
          ->process (filter, launcher, buffer, &averaged, out);
      break;
    case GST_CL_MEAN_MODE_TIME:
      gst_cl_mean_history_push (self->history, launcher, &averaged, out,
          gst_cl_filter_is_interlaced (filter, buffer));
      break;
    case GST_CL_MEAN_MODE_CHANNEL:
      gst_cl_mean_channel_draw (&self->channel, launcher, &averaged, out);
      break;
    default:
      process_axes (self, launcher, buffer, &averaged, out);
      break;
  }

  if (out && self->output == GST_CL_MEAN_OUTPUT_DIFFERENCE)
    gst_cl_mean_difference_draw (&self->difference, launcher, in, out);
}

static void
gst_cl_mean_reset (GstClFilter *filter)
{
  GstClMean *self = GST_CL_MEAN (filter);

  gst_cl_mean_history_forget (self->history);
  gst_cl_mean_zones_forget (self->zones);
  self->last_message = GST_CLOCK_TIME_NONE;
}

static void
gst_cl_mean_finalize (GObject *object)
{
  GstClMean *self = GST_CL_MEAN (object);

  gst_cl_mean_history_free (self->history);
  gst_cl_mean_zones_free (self->zones);
  g_array_unref (self->results.pictures);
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
  filter_class->filter_plane = gst_cl_mean_filter_plane;
  filter_class->process = gst_cl_mean_process;
  filter_class->reset = gst_cl_mean_reset;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_mean_debug, "clmean", 0, "OpenCL mean filter");
}

static void
gst_cl_mean_init (GstClMean *self)
{
  self->results.pictures =
      g_array_new (FALSE, FALSE, sizeof (GstClMeanPicture));
  self->zones = gst_cl_mean_zones_new (&self->results);
  self->history = gst_cl_mean_history_new ();
  self->last_message = GST_CLOCK_TIME_NONE;
}
