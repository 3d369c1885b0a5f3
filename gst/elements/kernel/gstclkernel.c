/* clkernel: runs a user's OpenCL C function on every sample.
 *
 * A kernel is read when it is set, and reaches the stream like any setting. It
 * is next while it is built beside the stream, and current when frames go
 * through it or wait for it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clkernel
 * @title: clkernel
 *
 * Runs your own OpenCL C function on every sample.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clkernel location=sharpen.cl ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "gstclkernelcode.h"
#include "gstclkernelshade.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_kernel_debug);
#define GST_CAT_DEFAULT gst_cl_kernel_debug

#define MAX_PARAMETER 1e6
/* A float of seconds tells frames apart for this long. */
#define DAY (GST_SECOND * 24 * 60 * 60)

enum {
  PROP_LOCATION = 1,
  PROP_SOURCE,
};

static const gchar *const parameter_names[GST_CL_SHADE_PARAMETERS] = { "p0",
  "p1", "p2", "p3", "p4", "p5", "p6", "p7" };

G_DECLARE_FINAL_TYPE (GstClKernel, gst_cl_kernel, GST, CL_KERNEL, GstClFilter)

struct _GstClKernel {
  GstClFilter parent;

  /* All are the streaming thread's. These two are the settings as last seen. */
  GstClKernelCode *code;
  cl_float p[GST_CL_SHADE_PARAMETERS];

  /* The current kernel has been built. */
  gboolean works;
  /* A kernel has been set that is not the current one. */
  gboolean numbers_wait;
  GstClLauncher *launcher;
  GstClShade current, next;
  GstClShadeArgs args;
};

#define parent_class gst_cl_kernel_parent_class
G_DEFINE_TYPE (GstClKernel, gst_cl_kernel, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clkernel, "clkernel", GST_RANK_NONE, gst_cl_kernel_get_type ())

/* The base keeps a GstClKernelCode for both properties, under this one. */
static GParamSpec *code_pspec;

static GstClKernelCode *
get_last_set (GObject *object)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, GST_TYPE_CL_KERNEL_CODE);
  gst_cl_filter_get_setting (object, PROP_SOURCE, &value, code_pspec);
  return g_value_dup_boxed (&value);
}

static void
set_code (GObject *object, const gchar *origin, gboolean is_file)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, GST_TYPE_CL_KERNEL_CODE);
  g_value_take_boxed (&value, gst_cl_kernel_code_read (origin, is_file));
  gst_cl_filter_set_setting (object, PROP_SOURCE, &value, code_pspec);
}

static void
warn_of_kernel (GstClKernel *self, const GError *error)
{
  g_auto (GStrv) parts = g_strsplit (error->message, "\n", 2);

  GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
      ("Ignoring a bad kernel. %s", parts[0]),
      ("%s", parts[1] ? parts[1] : ""));
}

static void
gst_cl_kernel_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id != PROP_LOCATION && id != PROP_SOURCE) {
    gst_cl_filter_set_setting (object, id, value, pspec);
    return;
  }

  g_autoptr (GstClKernelCode) last = get_last_set (object);
  const gchar *origin = g_value_get_string (value);
  gboolean is_file = id == PROP_LOCATION;

  if ((origin && *origin) || is_file == last->is_file)
    set_code (object, origin, is_file);
}

static void
gst_cl_kernel_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id != PROP_LOCATION && id != PROP_SOURCE) {
    gst_cl_filter_get_setting (object, id, value, pspec);
    return;
  }

  g_autoptr (GstClKernelCode) last = get_last_set (object);
  if (last->is_file == (id == PROP_LOCATION))
    g_value_set_string (value, last->origin);
}

/* Frames wait for a kernel unless another works meanwhile. */
static void
take_text (GstClKernel *self, gchar *text)
{
  gst_cl_shade_clear (&self->next);
  self->numbers_wait = FALSE;
  if (g_strcmp0 (text, self->current.code) == 0)
    return;

  if (text && self->works) {
    self->next.code = g_ref_string_acquire (text);
    self->numbers_wait = TRUE;
  } else {
    gst_cl_shade_clear (&self->current);
    self->current.code = text ? g_ref_string_acquire (text) : NULL;
    self->works = FALSE;
  }
}

/* Returns whether a kernel has been set since the last call. */
static gboolean
see_code (GstClKernel *self)
{
  GstClKernelCode *code;

  gst_cl_filter_get (GST_CL_FILTER (self), code_pspec->name, &code, NULL);
  if (!code || code == self->code)
    return FALSE;

  g_clear_pointer (&self->code, gst_cl_kernel_code_unref);
  self->code = gst_cl_kernel_code_ref (code);
  return TRUE;
}

static void
take_code (GstClKernel *self)
{
  const GError *error = self->code->error;

  if (!error) {
    take_text (self, self->code->text);
  } else if (self->works) {
    gst_cl_shade_clear (&self->next);
    self->numbers_wait = TRUE;
    warn_of_kernel (self, error);
  } else {
    take_text (self, NULL);
    gst_cl_launcher_fail (
        self->launcher, GST_CL_ERROR_SETTINGS, "%s", error->message);
  }
}

/* Numbers that are set together with a kernel wait until one takes over. */
static void
take_parameters (GstClKernel *self, gboolean with_code)
{
  for (gint i = 0; i < GST_CL_SHADE_PARAMETERS; i++) {
    gdouble value;

    gst_cl_filter_get (GST_CL_FILTER (self), parameter_names[i], &value, NULL);
    if (!self->numbers_wait || (!with_code && (cl_float) value != self->p[i]))
      self->args.p[i] = (cl_float) value;
    self->p[i] = (cl_float) value;
  }
}

static GstClEffect
gst_cl_kernel_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClKernel *self = GST_CL_KERNEL (filter);
  gboolean has_new_code = see_code (self);

  self->launcher = launcher;
  if (has_new_code)
    take_code (self);
  take_parameters (self, has_new_code);

  gst_cl_shade_load (&self->current, launcher, picture, TRUE);
  gst_cl_shade_load (&self->next, launcher, picture, FALSE);
  gst_cl_kernels_drop_texts (gst_cl_launcher_get_kernels (launcher));
  return self->current.code ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_NONE;
}

static void
follow_build (GstClKernel *self)
{
  g_autoptr (GError) error = NULL;

  if (gst_cl_kernels_poll_text (gst_cl_launcher_get_kernels (self->launcher),
          self->next.text, &self->next.type, &error) == GST_CL_KERNELS_BUILDING)
    return;

  if (error) {
    warn_of_kernel (self, error);
    gst_cl_shade_clear (&self->next);
  } else {
    GST_INFO_OBJECT (self, "the new kernel takes over");
    gst_cl_shade_clear (&self->current);
    self->current = self->next;
    self->next = (GstClShade){ 0 };
    self->numbers_wait = FALSE;
  }
  gst_cl_filter_reconfigure (GST_CL_FILTER (self));
}

static void
gst_cl_kernel_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstClKernel *self = GST_CL_KERNEL (trans);

  if (self->next.code && GST_VIDEO_FILTER (self)->negotiated)
    follow_build (self);
  GST_BASE_TRANSFORM_CLASS (parent_class)->before_transform (trans, buffer);
}

/* Even a frame with nothing to draw waits for the current kernel. */
static GstFlowReturn
gst_cl_kernel_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstClKernel *self = GST_CL_KERNEL (trans);
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS (parent_class)->generate_output (trans, outbuf);

  if (flow == GST_FLOW_OK && *outbuf && gst_buffer_get_size (*outbuf) > 0)
    self->works = self->current.code != NULL;
  return flow;
}

static void
gst_cl_kernel_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClKernel *self = GST_CL_KERNEL (filter);
  const GstSegment *segment = &GST_BASE_TRANSFORM (filter)->segment;
  GstClockTime time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (
            segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  if (!GST_CLOCK_TIME_IS_VALID (time))
    time = 0;
  self->args.time = (cl_float) ((gdouble) (time % DAY) / GST_SECOND);
  self->args.days = (cl_int) (time / DAY);
  gst_cl_shade_launch (launcher, &self->args, in, out);
}

static gboolean
gst_cl_kernel_stop (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClKernel *self = GST_CL_KERNEL (trans);

  g_clear_pointer (&self->code, gst_cl_kernel_code_unref);
  take_text (self, NULL);
  self->launcher = NULL;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static gboolean
gst_cl_kernel_start (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClKernel *self = GST_CL_KERNEL (trans);

  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->start (trans))
    return FALSE;
  if (!see_code (self))
    return TRUE;

  /* The file may have changed since it was set. */
  g_autoptr (GstClKernelCode) fresh =
      gst_cl_kernel_code_read (self->code->origin, self->code->is_file);
  if (fresh->error) {
    gst_cl_kernel_stop (trans);
    GST_ELEMENT_ERROR (
        self, RESOURCE, SETTINGS, ("%s", fresh->error->message), (NULL));
    return FALSE;
  }
  take_text (self, fresh->text);
  return TRUE;
}

static void
install_properties (GstClFilterClass *klass)
{
  GParamFlags text_flags = GST_CL_PARAM_FLAGS & ~GST_PARAM_CONTROLLABLE;

  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_LOCATION,
      g_param_spec_string ("location", "Location",
          "File of OpenCL C that defines float shade (Frame in, int c, int x, "
          "int y). Setting it again reads it again",
          NULL, text_flags));
  code_pspec = g_param_spec_string ("source", "Source",
      "The kernel's text itself, in place of \"location\"", NULL, text_flags);
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_SOURCE, code_pspec);
  for (gint i = 0; i < GST_CL_SHADE_PARAMETERS; i++) {
    gst_cl_filter_class_install_property (klass,
        g_param_spec_double (parameter_names[i], parameter_names[i],
            "A number for the kernel to read from in.p[]", -MAX_PARAMETER,
            MAX_PARAMETER, 0, GST_CL_PARAM_FLAGS));
  }
  gst_cl_filter_class_install_components (
      klass, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);
}

static void
gst_cl_kernel_class_init (GstClKernelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL kernel", "Filter/Effect/Video",
      "Runs your own OpenCL C function on every sample", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  object_class->set_property = gst_cl_kernel_set_property;
  object_class->get_property = gst_cl_kernel_get_property;
  install_properties (filter_class);

  trans_class->start = gst_cl_kernel_start;
  trans_class->stop = gst_cl_kernel_stop;
  trans_class->before_transform = gst_cl_kernel_before_transform;
  trans_class->generate_output = gst_cl_kernel_generate_output;
  filter_class->builds_may_not_end = TRUE;
  filter_class->configure = gst_cl_kernel_configure;
  filter_class->process = gst_cl_kernel_process;

  GST_DEBUG_CATEGORY_INIT (gst_cl_kernel_debug, "clkernel", 0, "OpenCL kernel");
}

static void
gst_cl_kernel_init (GstClKernel *self)
{
  set_code (G_OBJECT (self), NULL, FALSE);
}
