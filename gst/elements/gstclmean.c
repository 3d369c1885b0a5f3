/* clmean: the weighted mean over a window, along an axis, or over time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclmeanbox.h"
#include "gstclmeanhistory.h"
#include "gstclmeanmessage.h"
#include "gstclmeanruns.h"
#include "gstclweights.h"

typedef enum {
  MODE_BOX,
  MODE_ROW,
  MODE_COLUMN,
  MODE_FRAME,
  MODE_TIME,
  MODE_CHANNEL,
} Mode;

#define N_COLOURS 3

typedef struct {
  GstClSettings common;
  Mode mode;
  GstClWindow window;
  gint frames;
  gboolean weight_by_alpha, draw, message;
  guint64 interval;
} Settings;

G_DECLARE_FINAL_TYPE (GstClMean, gst_cl_mean, GST, CL_MEAN, GstClFilter)

struct _GstClMean {
  GstClFilter parent;

  /* The streaming thread's. */
  GstClMeanHistory *history;
  GstClMeanTables tables;
  GstClockTime last_message;
};

#define parent_class gst_cl_mean_parent_class
G_DEFINE_TYPE (GstClMean, gst_cl_mean, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clmean, "clmean", GST_RANK_NONE, gst_cl_mean_get_type ())

static const GstClSource channel_source = GST_CL_MEAN_SOURCE ("mean-channel");

static const GEnumValue modes[] = {
  { MODE_BOX, "The window around each sample", "box" },
  { MODE_ROW, "Each row", "row" },
  { MODE_COLUMN, "Each column", "column" },
  { MODE_FRAME, "The whole picture", "frame" },
  { MODE_TIME, "Each sample over the latest frames", "time" },
  { MODE_CHANNEL, "Each pixel's R, G and B", "channel" },
  { 0 },
};

static gboolean
gst_cl_mean_check_text (gconstpointer data, GError **error)
{
  const Settings *settings = data;
  gint count = gst_cl_weights_count (settings->common.parsed_text);

  if (settings->mode == MODE_CHANNEL && count != N_COLOURS) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=channel takes three numbers, for R, G and B, not %d.", count);
    return FALSE;
  }
  if (settings->mode == MODE_TIME && count > GST_CL_MEAN_MAX_FRAMES) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=time takes at most %d numbers, one for each frame, not %d.",
        GST_CL_MEAN_MAX_FRAMES, count);
    return FALSE;
  }
  return TRUE;
}

static gint
time_window (const Settings *settings)
{
  GBytes *weights = settings->common.parsed_text;

  return weights ? gst_cl_weights_count (weights) : settings->frames;
}

/* Of the components to filter, those that mode=channel changes. */
static GstClComponents
colour_components (GstClFilter *filter)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  if (GST_VIDEO_INFO_IS_GRAY (info))
    return 0;
  return settings->common.components &
      (GST_VIDEO_INFO_IS_RGB (info) ? GST_CL_COMPONENTS_LUMA
                                    : GST_CL_COMPONENTS_CHROMA);
}

static GstClEffect
draw_if (gboolean condition)
{
  return condition ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_NONE;
}

static GstClEffect
gst_cl_mean_plan (GstClFilter *filter, const GstClSource **source)
{
  GstClMean *self = GST_CL_MEAN (filter);
  const Settings *settings = gst_cl_filter_get_settings (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;
  GstClWindow window = gst_cl_window_resolve (settings->window);
  GstClFrame frame;

  gst_cl_frame_init (&frame, info, NULL, settings->common.components);
  gboolean has_lanes = gst_cl_frame_has_lanes (&frame);

  if (self->history &&
      !(settings->mode == MODE_TIME && has_lanes &&
          gst_cl_mean_history_suits (
              self->history, info, time_window (settings))))
    g_clear_pointer (&self->history, gst_cl_mean_history_free);

  switch (settings->mode) {
    case MODE_BOX:
      return draw_if (window.width > 1 || window.height > 1);
    case MODE_TIME:
      *source = &gst_cl_mean_history_source;
      return draw_if (time_window (settings) != 1);
    case MODE_CHANNEL:
      *source = &channel_source;
      return draw_if (colour_components (filter) != 0);
    default:
      *source = &gst_cl_mean_axis_source;
      if (settings->draw && has_lanes)
        return GST_CL_EFFECT_DRAW;
      return settings->message ? GST_CL_EFFECT_MEASURE : GST_CL_EFFECT_NONE;
  }
}

static gint
subsample_window (gint size, gint subsampling)
{
  return subsampling == 1 ? size
                          : 2 * gst_cl_div_up (size / 2, subsampling) + 1;
}

static void
gst_cl_mean_filter_plane (GstClFilter *filter, GstClJob *job,
    const GstClPlane *in, const GstClPlane *out)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  GstClWindow window = gst_cl_window_resolve (settings->window);

  gst_cl_mean_box (job, in, out, subsample_window (window.width, in->sub_x),
      subsample_window (window.height, in->sub_y));
}

static void
mix_channels (GstClJob *job, const GstClPlane *in, const GstClPlane *out,
    guint index, gpointer filter)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  gboolean rgb = GST_VIDEO_INFO_IS_RGB (&GST_VIDEO_FILTER (filter)->in_info);
  gdouble weights[N_COLOURS];
  cl_float shares[GST_CL_MAX_STEP] = { 0 };

  for (gint i = 0; i < N_COLOURS; i++)
    weights[i] = gst_cl_weights_at (settings->common.parsed_text, i, N_COLOURS);
  gst_cl_weights_normalize (weights, N_COLOURS);
  for (gint lane = 0; rgb && lane < in->type.step; lane++) {
    if (in->layout.lanes & 1 << lane)
      shares[lane] = (cl_float) weights[in->components[lane]];
  }

  gst_cl_job_run (job, "mix_lanes", gst_cl_mean_grid_columns (job, in),
      in->layout.height, GST_CL_IN (in), GST_CL_OUT (out),
      GST_CL_FLOAT (shares[0], shares[1], shares[2], shares[3]),
      GST_CL_FLOAT (rgb ? 0 : 1 << (in->type.depth - 1)));
}

static void
process_channels (GstClFilter *filter, GstClJob *job, const GstClFrame *in,
    const GstClFrame *out)
{
  GstClFrame colours, from = *in;

  gst_cl_frame_init (&colours, &GST_VIDEO_FILTER (filter)->in_info, NULL,
      colour_components (filter));
  for (guint i = 0; i < from.n_planes; i++)
    from.planes[i].layout.lanes = colours.planes[i].layout.lanes;
  gst_cl_frame_filter (job, &from, out, FALSE, mix_channels, filter);
}

static void
process_time (
    GstClMean *self, GstClJob *job, const GstClFrame *in, const GstClFrame *out)
{
  const Settings *settings = gst_cl_filter_get_settings (GST_CL_FILTER (self));

  if (!self->history) {
    self->history = gst_cl_mean_history_new (
        &GST_VIDEO_FILTER (self)->in_info, time_window (settings));
  }
  gst_cl_mean_history_push (
      self->history, job, in, out, settings->common.parsed_text);
}

static void
process_axes (GstClMean *self, GstClJob *job, GstBuffer *buffer,
    const GstClFrame *in, const GstClFrame *out)
{
  static const GstClMeanAxes axes[] = {
    [MODE_ROW] = GST_CL_MEAN_ACROSS,
    [MODE_COLUMN] = GST_CL_MEAN_DOWN,
    [MODE_FRAME] = GST_CL_MEAN_BOTH,
  };
  const Settings *settings = gst_cl_filter_get_settings (GST_CL_FILTER (self));
  gboolean post = settings->message &&
      gst_cl_mean_message_is_due (GST_VIDEO_FILTER (self), buffer,
          settings->interval, &self->last_message);
  GstClMeanResults results;

  if (!post && !out)
    return;

  gst_cl_mean_tables_update (&self->tables, job, in, axes[settings->mode],
      settings->common.parsed_text);
  gst_cl_mean_results_init (
      &results, job, in, &self->tables, settings->weight_by_alpha);
  if (post)
    gst_cl_mean_message_prepare (
        GST_VIDEO_FILTER (self), job, buffer, &results);
  else
    results.block =
        gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH, results.size);

  gst_cl_mean_measure (job, in, &self->tables, post, &results);
  if (out)
    gst_cl_mean_draw (job, in, out, &results);
}

static void
gst_cl_mean_process (GstClFilter *filter, GstClJob *job, GstBuffer *buffer,
    const GstClFrame *in, const GstClFrame *out)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);

  switch (settings->mode) {
    case MODE_BOX:
      GST_CL_FILTER_CLASS (parent_class)
          ->process (filter, job, buffer, in, out);
      break;
    case MODE_TIME:
      process_time (GST_CL_MEAN (filter), job, in, out);
      break;
    case MODE_CHANNEL:
      process_channels (filter, job, in, out);
      break;
    default:
      process_axes (GST_CL_MEAN (filter), job, buffer, in, out);
      break;
  }
}

static gboolean
gst_cl_mean_set_info (GstVideoFilter *filter, GstCaps *incaps,
    GstVideoInfo *in_info, GstCaps *outcaps, GstVideoInfo *out_info)
{
  gst_cl_mean_tables_clear (&GST_CL_MEAN (filter)->tables);
  return TRUE;
}

static void
gst_cl_mean_reset (GstClFilter *filter)
{
  GstClMean *self = GST_CL_MEAN (filter);

  g_clear_pointer (&self->history, gst_cl_mean_history_free);
  gst_cl_mean_tables_clear (&self->tables);
  self->last_message = GST_CLOCK_TIME_NONE;
}

static void
install_properties (GstClFilterClass *klass)
{
  gst_cl_filter_class_install_setting (klass, G_STRUCT_OFFSET (Settings, mode),
      g_param_spec_enum ("mode", "Mode", "What to take the mean of",
          gst_cl_register_enum ("GstClMeanMode", modes), MODE_BOX,
          GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_window (
      klass, G_STRUCT_OFFSET (Settings, window));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, frames),
      g_param_spec_int ("frames", "Frames",
          "Number of frames to average in time mode (0 = all so far)", 0,
          GST_CL_MEAN_MAX_FRAMES, 4, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_text (klass, "weights", "Weights",
      "Numbers such as \"1 2 1\": stretched along the axis, one for each frame "
      "in time mode (oldest first), or for R, G and B in channel mode",
      gst_cl_weights_parse);
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, weight_by_alpha),
      g_param_spec_boolean ("weight-by-alpha", "Weight by alpha",
          "Weigh each pixel by its alpha too, in row, column and frame mode",
          FALSE, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass, G_STRUCT_OFFSET (Settings, draw),
      g_param_spec_boolean ("draw", "Draw",
          "Draw the means in row, column and frame mode (false = only measure)",
          TRUE, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, message),
      g_param_spec_boolean ("message", "Message",
          "Post the means as a \"clmean\" message in row, column and frame "
          "mode",
          FALSE, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (Settings, interval),
      g_param_spec_uint64 ("interval", "Interval",
          "Least time between messages, in nanoseconds (0 = every frame)", 0,
          G_MAXUINT64, 0, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_components (
      klass, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);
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

  GST_VIDEO_FILTER_CLASS (klass)->set_info = gst_cl_mean_set_info;
  filter_class->source = &gst_cl_mean_box_source;
  filter_class->plan = gst_cl_mean_plan;
  filter_class->filter_plane = gst_cl_mean_filter_plane;
  filter_class->process = gst_cl_mean_process;
  filter_class->reset = gst_cl_mean_reset;
  filter_class->check_text = gst_cl_mean_check_text;
}

static void
gst_cl_mean_init (GstClMean *self)
{
  self->last_message = GST_CLOCK_TIME_NONE;
}
