/* clstabilize: steadies a shaky camera, live.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clstabilize
 * @title: clstabilize
 *
 * Removes shake in position and roll, in one pass, and follows a pan that is
 * meant.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! clstabilize ! clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstcldelay.h"
#include "base/filter/gstclproperties.h"
#include "base/resampling/gstclgather.h"
#include "gstclstabilizepath.h"
#include "gstclstabilizetracker.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_stabilize_debug);
#define GST_CAT_DEFAULT gst_cl_stabilize_debug

/* A change takes about three paces. */
#define PACES_PER_SMOOTHING 3
/* In paces: how long a tripod waits for its key frame to match again. */
#define KEY_PATIENCE 9
/* With no more frames in sight, a view cannot do without the newest. */
#define LEAST_SIGHT 8

enum {
  MODE_FOLLOW,
  MODE_TRIPOD
};

static const GEnumValue modes[] = {
  { MODE_FOLLOW, "Follow a pan that is meant", "follow" },
  { MODE_TRIPOD, "Hold the first view", "tripod" },
  { 0 },
};

G_DECLARE_FINAL_TYPE (
    GstClStabilize, gst_cl_stabilize, GST, CL_STABILIZE, GstClDelay)

struct _GstClStabilize {
  GstClDelay parent;

  GstClPathSettings settings;
  GstClInterpolation interpolation;
  GstClTracker tracker;
  /* Of the frames that are not drawn yet, oldest first. */
  GArray *steps;
  GstClPath path;
  GstClGather gather;
};

#define parent_class gst_cl_stabilize_parent_class
G_DEFINE_TYPE (GstClStabilize, gst_cl_stabilize, GST_TYPE_CL_DELAY)
GST_ELEMENT_REGISTER_DEFINE (
    clstabilize, "clstabilize", GST_RANK_NONE, gst_cl_stabilize_get_type ())

/* Reads all but the newest @left. */
static void
read_steps (GstClStabilize *self, GstClLauncher *launcher, guint left)
{
  while (self->tracker.n_pending > left) {
    GstClStep step = gst_cl_tracker_read (
        &self->tracker, launcher, (guint) (KEY_PATIENCE * self->settings.pace));

    GST_LOG_OBJECT (self, "step of kind %d: %.3f, %.3f, %.5f radians",
        step.kind, creal (step.move.shift), cimag (step.move.shift),
        carg (step.move.turn));
    g_array_append_val (self->steps, step);
  }
}

static GstClEffect
gst_cl_stabilize_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClStabilize *self = GST_CL_STABILIZE (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;
  gdouble rate =
      info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : GST_CL_USUAL_RATE;
  gdouble crop, smoothing;
  gint mode, lookahead;

  gst_cl_filter_get (filter, "mode", &mode, "crop", &crop, "smoothing",
      &smoothing, "lookahead", &lookahead, "interpolation",
      &self->interpolation, NULL);
  gst_cl_tracker_configure (&self->tracker, launcher, info);
  self->settings =
      (GstClPathSettings){ GST_CL_PLACE (info->width * self->tracker.across,
                               info->height * self->tracker.down) /
            2,
        crop, smoothing * rate / PACES_PER_SMOOTHING, mode == MODE_TRIPOD };
  gst_cl_delay_set_frames (
      GST_CL_DELAY (self), launcher, crop > 0 ? lookahead : 0);
  if (crop > 0)
    return GST_CL_EFFECT_DRAW;

  /* The frames that are held are still drawn. */
  read_steps (self, launcher, 0);
  gst_cl_tracker_reset (&self->tracker);
  return GST_CL_EFFECT_NONE;
}

/* @move in pixels. */
static GstClAffine
to_affine (const GstClStabilize *self, GstClMove move)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  gdouble across = self->tracker.across, down = self->tracker.down;
  GstClPoint centre = { (info->width - 1) / 2.0, (info->height - 1) / 2.0 };
  GstClAffine back = { .across = { creal (move.turn),
                           cimag (move.turn) * across / down },
    .down = { -cimag (move.turn) * down / across, creal (move.turn) } };

  gst_cl_affine_pin (&back, centre,
      (GstClPoint){ centre.x + creal (move.shift) / across,
          centre.y + cimag (move.shift) / down });
  return back;
}

static void
gst_cl_stabilize_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClStabilize *self = GST_CL_STABILIZE (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  /* The device measures a frame while the host fits the one before it. Only a
   * tripod's key cannot wait for that. */
  read_steps (self, launcher,
      !self->settings.is_tripod &&
          (!out || self->steps->len + self->tracker.n_pending > LEAST_SIGHT));
  if (!out) {
    gst_cl_tracker_launch (
        &self->tracker, launcher, in, self->settings.is_tripod);
    return;
  }

  GstClAffine back = to_affine (self,
      gst_cl_path_advance (&self->path, &self->settings,
          (gconstpointer) self->steps->data, self->steps->len));
  GstClAffineBend bend =
      gst_cl_bend_from_affine (&back, info->width, info->height);

  g_array_remove_index (self->steps, 0);
  gst_cl_filter_set_mapping (
      filter, (GstClMapping){ back, { 0, 0, info->width, info->height } });
  gst_cl_gather_set (
      &self->gather, launcher, &bend.parent, info, self->interpolation, 0);
  gst_cl_gather_launch (&self->gather, launcher, in, out);
}

static void
gst_cl_stabilize_reset (GstClFilter *filter)
{
  GstClStabilize *self = GST_CL_STABILIZE (filter);

  gst_cl_tracker_reset (&self->tracker);
  gst_cl_gather_clear (&self->gather);
  g_array_set_size (self->steps, 0);
}

static void
gst_cl_stabilize_finalize (GObject *object)
{
  GstClStabilize *self = GST_CL_STABILIZE (object);

  gst_cl_tracker_clear (&self->tracker);
  g_array_unref (self->steps);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cl_stabilize_class_init (GstClStabilizeClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL stabiliser", "Filter/Effect/Video",
      "Steadies a shaky camera, live", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);
  G_OBJECT_CLASS (klass)->finalize = gst_cl_stabilize_finalize;

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("mode", "Mode", "What the view does",
          gst_cl_register_enum ("GstClStabilizeMode", modes), MODE_FOLLOW,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("crop", "Crop",
          "Share of the width and of the height that is given up as room to "
          "move (0 = off)",
          0, 0.5, 0.15, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("smoothing", "Smoothing",
          "How slowly the view may change, in about seconds", 0.1, 10, 1,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("lookahead", "Look-ahead",
          "Frames that it sees before it decides (0 = no latency)", 0,
          GST_CL_MAX_LOOKAHEAD, 10, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_interpolation (
      filter_class, GST_CL_INTERPOLATION_CATMULL_ROM);

  filter_class->program = GST_CL_GATHER_PROGRAM;
  filter_class->configure = gst_cl_stabilize_configure;
  filter_class->process = gst_cl_stabilize_process;
  filter_class->reset = gst_cl_stabilize_reset;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_stabilize_debug, "clstabilize", 0, "OpenCL stabiliser");
}

static void
gst_cl_stabilize_init (GstClStabilize *self)
{
  self->steps = g_array_new (FALSE, FALSE, sizeof (GstClStep));
}
