/* clmean: the weighted mean over a window, along an axis, or over time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclmeanaxis.h"
#include "gstclmeanbox.h"
#include "gstclmeanchannel.h"
#include "gstclmeandifference.h"
#include "gstclmeanmessage.h"
#include "gstclmeantime.h"
#include "gstclmeanweights.h"
#include "gstclmeanzones.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_mean_debug);
#define GST_CAT_DEFAULT gst_cl_mean_debug

typedef enum {
  MODE_BOX,
  MODE_ROW,
  MODE_COLUMN,
  MODE_FRAME,
  MODE_TIME,
  MODE_CHANNEL,
} Mode;

typedef enum {
  OUTPUT_MEAN,
  OUTPUT_DIFFERENCE,
} Output;

#define MAX_HALF_LIFE 100000

G_DECLARE_FINAL_TYPE (GstClMean, gst_cl_mean, GST, CL_MEAN, GstClFilter)

struct _GstClMean {
  GstClFilter parent;

  Mode mode;
  Output output;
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

static const GEnumValue modes[] = {
  { MODE_BOX, "The window around each sample", "box" },
  { MODE_ROW, "Each row", "row" },
  { MODE_COLUMN, "Each column", "column" },
  { MODE_FRAME, "The whole picture", "frame" },
  { MODE_TIME, "Each sample over the latest frames", "time" },
  { MODE_CHANNEL, "Each pixel's R, G and B", "channel" },
  { 0 },
};

static const GEnumValue outputs[] = {
  { OUTPUT_MEAN, "The mean", "mean" },
  { OUTPUT_DIFFERENCE, "How far the input is from the mean", "difference" },
  { 0 },
};

static gboolean
check_weights (const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GBytes) weights = gst_cl_weights_parse (text, error);
  const GValue *value =
      settings ? gst_structure_get_value (settings, "mode") : NULL;
  Mode mode = value ? g_value_get_enum (value) : MODE_BOX;
  gint count = gst_cl_weights_count (weights);
  gdouble half_life = 0;

  if (settings)
    gst_structure_get_double (settings, "half-life", &half_life);

  if (mode == MODE_CHANNEL && count != GST_CL_MEAN_N_COLOURS) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=channel takes three numbers, for R, G and B, not %d.", count);
    return FALSE;
  }
  if (mode == MODE_TIME && half_life == 0 && count > GST_CL_MEAN_MAX_FRAMES) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=time takes at most %d numbers, one for each frame, not %d.",
        GST_CL_MEAN_MAX_FRAMES, count);
    return FALSE;
  }
  return weights != NULL;
}

static gboolean
measures (Mode mode)
{
  return mode == MODE_ROW || mode == MODE_COLUMN || mode == MODE_FRAME;
}

/* Warns once for as long as a setting stays without effect. */
static void
warn_of_idle_settings (GstClMean *self, gboolean has_weights)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  gboolean idle_message = self->message && !measures (self->mode);
  gboolean idle_weights = has_weights && self->mode == MODE_CHANNEL &&
      !GST_VIDEO_INFO_IS_RGB (info);

  if (idle_message && !self->warned_of_message) {
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("\"message\" does nothing, because mode=%s posts none. Set \"mode\" "
         "to row, column or frame.",
            modes[self->mode].value_nick),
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
  return mean_differs || self->output == OUTPUT_DIFFERENCE ? GST_CL_EFFECT_DRAW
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
      &GST_VIDEO_FILTER (self)->in_info, frame, window, weights, half_life);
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
      self->output == OUTPUT_MEAN ? colours : colours | GST_CL_COMPONENTS_LUMA);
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
    [MODE_ROW] = GST_CL_MEAN_ACROSS,
    [MODE_COLUMN] = GST_CL_MEAN_DOWN,
    [MODE_FRAME] = GST_CL_MEAN_BOTH,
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
  gst_cl_frame_preload (
      &merged, launcher, half_life > 0 ? "mean/decay" : "mean/time");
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
  GST_DEBUG_OBJECT (self, "mode %s", modes[self->mode].value_nick);
  warn_of_idle_settings (self, text != NULL);
  preload_modes (self, launcher, frame);
  if (self->mode != MODE_TIME)
    gst_cl_mean_history_forget (self->history);
  if (!measures (self->mode) || !measures_regions (self))
    gst_cl_mean_zones_forget (self->zones);

  self->averaged = *frame;
  if (self->output == OUTPUT_DIFFERENCE) {
    gst_cl_mean_difference_configure (&self->difference, launcher,
        &GST_VIDEO_FILTER (self)->in_info, threshold);
    /* Chroma goes neutral, but a history keeps it for a change of "output". */
    if (self->mode != MODE_TIME) {
      keep_components (self, &self->averaged,
          GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_ALPHA);
    }
  }

  g_autoptr (GBytes) weights = text ? gst_cl_weights_parse (text, NULL) : NULL;
  switch (self->mode) {
    case MODE_BOX:
      return configure_box (self, launcher, frame);
    case MODE_TIME:
      return configure_time (self, launcher, frame, weights);
    case MODE_CHANNEL:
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
    case MODE_BOX:
      gst_cl_mean_box_begin_frame (&self->box, &averaged);
      GST_CL_FILTER_CLASS (parent_class)
          ->process (filter, launcher, buffer, &averaged, out);
      break;
    case MODE_TIME:
      gst_cl_mean_history_push (self->history, launcher, &averaged, out);
      break;
    case MODE_CHANNEL:
      gst_cl_mean_channel_draw (&self->channel, launcher, &averaged, out);
      break;
    default:
      process_axes (self, launcher, buffer, &averaged, out);
      break;
  }

  if (out && self->output == OUTPUT_DIFFERENCE)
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
install_properties (GstClFilterClass *filter_class)
{
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("mode", "Mode", "What to take the mean of",
          gst_cl_register_enum ("GstClMeanMode", modes), MODE_BOX,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_window (filter_class);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("frames", "Frames",
          "Number of frames to average in time mode (0 = all so far)", 0,
          GST_CL_MEAN_MAX_FRAMES, 4, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("half-life", "Half-life",
          "In time mode, average all frames with weights that halve every so "
          "many frames (0 = off)",
          0, MAX_HALF_LIFE, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_text (filter_class, "weights", "Weights",
      "Numbers such as \"1 2 1\": stretched along the axis, one for each "
      "frame in time mode (oldest first), or for R, G and B in channel mode",
      check_weights);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("weight-by-alpha", "Weight by alpha",
          "Weigh each pixel by its alpha too, in box, row, column and frame "
          "mode (false for premultiplied video)",
          TRUE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("output", "Output", "What to draw",
          gst_cl_register_enum ("GstClMeanOutput", outputs), OUTPUT_MEAN,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("threshold", "Threshold",
          "Draw a difference above this as the largest value and the rest as "
          "0, in 8-bit code values (0 = off)",
          0, 255, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("draw", "Draw",
          "Draw the means in row, column and frame mode (false = only measure)",
          TRUE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("message", "Message",
          "Post the means as a \"clmean\" message in row, column and frame "
          "mode",
          FALSE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_uint64 ("interval", "Interval",
          "Least time between messages, in nanoseconds (0 = every frame)", 0,
          G_MAXUINT64, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_components (
      filter_class, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);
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
  install_properties (filter_class);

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
