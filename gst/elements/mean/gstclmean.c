/* clmean: the weighted mean over a window, along an axis, or over time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclmeanbox.h"
#include "gstclmeantime.h"
#include "gstclmeanmessage.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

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

#define N_COLOURS 3

G_DECLARE_FINAL_TYPE (GstClMean, gst_cl_mean, GST, CL_MEAN, GstClFilter)

struct _GstClMean {
  GstClFilter parent;

  Mode mode;
  gboolean message;
  GstClockTime interval;

  /* What each mode is configured with. */
  struct {
    gint width, height;
  } windows[GST_VIDEO_MAX_COMPONENTS];
  cl_float4 colour_shares;
  GstClMeanResults results;
  GstClMeanHistory *history;

  GstClockTime last_message;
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

static const gchar *const programs[] = {
  [MODE_BOX] = "mean/box",
  [MODE_ROW] = "mean/axis",
  [MODE_COLUMN] = "mean/axis",
  [MODE_FRAME] = "mean/axis",
  [MODE_TIME] = "mean/time",
  [MODE_CHANNEL] = "mean/channel",
};

static gboolean
check_weights (const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GBytes) weights = gst_cl_weights_parse (text, error);
  const GValue *value =
      settings ? gst_structure_get_value (settings, "mode") : NULL;
  Mode mode = value ? g_value_get_enum (value) : MODE_BOX;
  gint count = gst_cl_weights_count (weights);

  if (mode == MODE_CHANNEL && count != N_COLOURS) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=channel takes three numbers, for R, G and B, not %d.", count);
    return FALSE;
  }
  if (mode == MODE_TIME && count > GST_CL_MEAN_MAX_FRAMES) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=time takes at most %d numbers, one for each frame, not %d.",
        GST_CL_MEAN_MAX_FRAMES, count);
    return FALSE;
  }
  return weights != NULL;
}

static gint
subsample_window (gint size, gint subsampling)
{
  return subsampling == 1 ? size
                          : 2 * gst_cl_div_up (size / 2, subsampling) + 1;
}

static GstClEffect
configure_box (GstClMean *self, const GstClFrame *frame)
{
  gint width, height;

  gst_cl_filter_get_window (GST_CL_FILTER (self), &width, &height);
  for (guint i = 0; i < frame->n_planes; i++) {
    self->windows[i].width = subsample_window (width, frame->planes[i].sub_x);
    self->windows[i].height = subsample_window (height, frame->planes[i].sub_y);
  }
  return width > 1 || height > 1 ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_NONE;
}

/* Of YUV and grey, only chroma changes. Alpha never does. */
static GstClEffect
configure_channel (GstClMean *self, GstClFrame *frame, GBytes *weights)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  gboolean rgb = GST_VIDEO_INFO_IS_RGB (info);
  gdouble shares[N_COLOURS];
  GstClFrame colours;

  gst_cl_frame_init (
      &colours, info, rgb ? GST_CL_COMPONENTS_LUMA : GST_CL_COMPONENTS_CHROMA);
  for (guint i = 0; i < frame->n_planes; i++)
    frame->planes[i].layout.lanes &= colours.planes[i].layout.lanes;

  for (gint i = 0; i < N_COLOURS; i++)
    shares[i] = gst_cl_weights_at (weights, i, N_COLOURS);
  gst_cl_weights_normalize (shares, N_COLOURS);
  for (gint lane = 0; lane < GST_CL_MAX_STEP; lane++) {
    self->colour_shares.s[lane] =
        rgb && (frame->planes[0].layout.lanes & 1 << lane)
        ? (cl_float) shares[frame->planes[0].components[lane]]
        : 0;
  }
  return GST_CL_EFFECT_DRAW;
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
  gboolean draw, by_alpha;

  gst_cl_filter_get (GST_CL_FILTER (self), "draw", &draw, "weight-by-alpha",
      &by_alpha, "message", &self->message, "interval", &self->interval, NULL);
  draw = draw && gst_cl_frame_has_lanes (frame);
  if (!draw && !self->message)
    return GST_CL_EFFECT_NONE;

  gst_cl_mean_results_init (
      &self->results, launcher, frame, axes[self->mode], weights, by_alpha);
  return draw ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_MEASURE;
}

static GstClEffect
gst_cl_mean_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClFrame *frame)
{
  GstClMean *self = GST_CL_MEAN (filter);
  const gchar *text;
  gint window;

  gst_cl_filter_get (
      filter, "mode", &self->mode, "weights", &text, "frames", &window, NULL);
  GST_DEBUG_OBJECT (self, "mode %s", modes[self->mode].value_nick);
  gst_cl_frame_load (frame, launcher, programs[self->mode]);
  if (self->mode != MODE_TIME)
    gst_cl_mean_history_forget (self->history);

  g_autoptr (GBytes) weights = text ? gst_cl_weights_parse (text, NULL) : NULL;
  switch (self->mode) {
    case MODE_BOX:
      return configure_box (self, frame);
    case MODE_TIME:
      window = weights ? gst_cl_weights_count (weights) : window;
      gst_cl_mean_history_configure (self->history, launcher,
          &GST_VIDEO_FILTER (self)->in_info, frame, window, weights);
      return window != 1 ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_NONE;
    case MODE_CHANNEL:
      return configure_channel (self, frame, weights);
    default:
      return configure_axes (self, launcher, frame, weights);
  }
}

static void
gst_cl_mean_filter_plane (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out)
{
  GstClMean *self = GST_CL_MEAN (filter);

  gst_cl_mean_box (launcher, in, out, self->windows[in->index].width,
      self->windows[in->index].height);
}

static void
mix_channels (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer filter)
{
  gboolean rgb = GST_VIDEO_INFO_IS_RGB (&GST_VIDEO_FILTER (filter)->in_info);

  gst_cl_launch (launcher, "mix_lanes", gst_cl_mean_grid_columns (launcher, in),
      in->layout.height, GST_CL_IN (in), GST_CL_OUT (out),
      GST_CL_VALUE (GST_CL_MEAN (filter)->colour_shares),
      GST_CL_FLOAT (rgb ? 0 : 1 << (in->type.depth - 1)));
}

static void
process_axes (GstClMean *self, GstClLauncher *launcher, GstBuffer *buffer,
    const GstClFrame *in, const GstClFrame *out)
{
  gboolean post = self->message &&
      gst_cl_mean_message_is_due (
          GST_VIDEO_FILTER (self), buffer, self->interval, &self->last_message);
  GstClMeanResults results = self->results;

  if (!post && !out)
    return;

  if (post)
    gst_cl_mean_message_prepare (
        GST_VIDEO_FILTER (self), launcher, buffer, &results);
  else
    results.block = gst_cl_launcher_new_block (
        launcher, GST_CL_BLOCK_SCRATCH, results.size);

  gst_cl_mean_measure (launcher, in, post, &results);
  if (out)
    gst_cl_mean_draw (launcher, in, out, &results);
}

static void
gst_cl_mean_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClFrame *in, const GstClFrame *out)
{
  GstClMean *self = GST_CL_MEAN (filter);

  switch (self->mode) {
    case MODE_BOX:
      GST_CL_FILTER_CLASS (parent_class)
          ->process (filter, launcher, buffer, in, out);
      break;
    case MODE_TIME:
      gst_cl_mean_history_push (self->history, launcher, in, out);
      break;
    case MODE_CHANNEL:
      gst_cl_frame_filter (launcher, in, out, FALSE, mix_channels, self);
      break;
    default:
      process_axes (self, launcher, buffer, in, out);
      break;
  }
}

static void
gst_cl_mean_reset (GstClFilter *filter)
{
  gst_cl_mean_history_forget (GST_CL_MEAN (filter)->history);
  GST_CL_MEAN (filter)->last_message = GST_CLOCK_TIME_NONE;
}

static void
gst_cl_mean_finalize (GObject *object)
{
  gst_cl_mean_history_free (GST_CL_MEAN (object)->history);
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
  gst_cl_filter_class_install_text (filter_class, "weights", "Weights",
      "Numbers such as \"1 2 1\": stretched along the axis, one for each "
      "frame "
      "in time mode (oldest first), or for R, G and B in channel mode",
      check_weights);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("weight-by-alpha", "Weight by alpha",
          "Weigh each pixel by its alpha too, in row, column and frame mode",
          FALSE, GST_CL_PARAM_FLAGS));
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
  self->history = gst_cl_mean_history_new ();
  self->last_message = GST_CLOCK_TIME_NONE;
}
