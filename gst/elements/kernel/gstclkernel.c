/* clkernel: runs a user's OpenCL C function on every sample.
 *
 * A kernel is wanted once it is set, next while it is built beside the stream,
 * and current when frames go through it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclkernelcode.h"
#include "gstclkernelshade.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_kernel_debug);
#define GST_CAT_DEFAULT gst_cl_kernel_debug

#define MAX_PARAMETER 1e6

enum {
  PROP_LOCATION = 1,
  PROP_SOURCE,
};

static const gchar *const parameter_names[GST_CL_SHADE_PARAMETERS] = { "p0",
  "p1", "p2", "p3", "p4", "p5", "p6", "p7" };

G_DECLARE_FINAL_TYPE (GstClKernel, gst_cl_kernel, GST, CL_KERNEL, GstClFilter)

struct _GstClKernel {
  GstClFilter parent;

  /* Under the object lock. @setting is the value of the property @setting_id,
   * and the other is unset. @wanted is its code, or the last that was good. */
  gchar *setting;
  guint setting_id;
  gchar *wanted;
  gboolean is_started, wanted_is_new;

  /* The streaming thread's. The first frame waits for its kernel. */
  gboolean had_frame;
  GstClLauncher *launcher;
  GstClShade current, next;
  GstClShadeArgs args;
};

#define parent_class gst_cl_kernel_parent_class
G_DEFINE_TYPE (GstClKernel, gst_cl_kernel, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clkernel, "clkernel", GST_RANK_NONE, gst_cl_kernel_get_type ())

/* Reads the kernel that the properties name, and has it wanted. */
static gboolean
read_setting (GstClKernel *self, GError **error)
{
  gchar *code = NULL;

  GST_OBJECT_LOCK (self);
  g_autoptr (GRefString) setting =
      self->setting ? g_ref_string_acquire (self->setting) : NULL;
  gboolean is_file = self->setting_id == PROP_LOCATION;
  GST_OBJECT_UNLOCK (self);

  if (setting) {
    code = is_file ? gst_cl_kernel_code_from_file (setting, error)
                   : gst_cl_kernel_code_from_text (setting, error);
    if (!code)
      return FALSE;
  }

  /* Another thread may have set a newer one during the reading. */
  GST_OBJECT_LOCK (self);
  if (self->setting == setting) {
    g_clear_pointer (&self->wanted, g_ref_string_release);
    self->wanted = g_steal_pointer (&code);
    self->wanted_is_new = TRUE;
  }
  GST_OBJECT_UNLOCK (self);
  g_clear_pointer (&code, g_ref_string_release);
  return TRUE;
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
  GstClKernel *self = GST_CL_KERNEL (object);
  g_autoptr (GError) error = NULL;

  if (id != PROP_LOCATION && id != PROP_SOURCE) {
    gst_cl_filter_set_setting (object, id, value, pspec);
    return;
  }

  const gchar *text = g_value_get_string (value);
  gboolean is_set = text && *text;

  GST_OBJECT_LOCK (self);
  gboolean counts = is_set || id == self->setting_id;
  if (counts) {
    g_clear_pointer (&self->setting, g_ref_string_release);
    self->setting = is_set ? g_ref_string_new (text) : NULL;
    self->setting_id = id;
  }
  gboolean is_started = self->is_started;
  GST_OBJECT_UNLOCK (self);

  if (counts && is_started && !read_setting (self, &error))
    warn_of_kernel (self, error);
}

static void
gst_cl_kernel_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClKernel *self = GST_CL_KERNEL (object);

  if (id != PROP_LOCATION && id != PROP_SOURCE) {
    gst_cl_filter_get_setting (object, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK (self);
  g_value_set_string (value, id == self->setting_id ? self->setting : NULL);
  GST_OBJECT_UNLOCK (self);
}

/* One build runs at a time, so kernels that are set meanwhile skip to the last.
 */
static void
take_wanted (GstClKernel *self)
{
  g_autoptr (GRefString) code = NULL;

  GST_OBJECT_LOCK (self);
  gboolean is_due = self->wanted_is_new && !(self->wanted && self->next.code);
  if (is_due) {
    code = g_steal_pointer (&self->wanted);
    self->wanted_is_new = FALSE;
  }
  GST_OBJECT_UNLOCK (self);
  if (!is_due)
    return;

  gst_cl_shade_clear (&self->next);
  if (g_strcmp0 (code, self->current.code) == 0)
    return;

  if (code && self->had_frame) {
    self->next.code = g_steal_pointer (&code);
  } else {
    gst_cl_shade_clear (&self->current);
    self->current.code = g_steal_pointer (&code);
  }
}

static GstClEffect
gst_cl_kernel_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClFrame *frame)
{
  GstClKernel *self = GST_CL_KERNEL (filter);

  for (gint i = 0; i < GST_CL_SHADE_PARAMETERS; i++) {
    gdouble value;

    gst_cl_filter_get (filter, parameter_names[i], &value, NULL);
    self->args.p[i] = (cl_float) value;
  }
  self->args.is_yuv =
      GST_VIDEO_INFO_IS_YUV (&GST_VIDEO_FILTER (filter)->in_info) != 0;

  take_wanted (self);
  self->launcher = launcher;
  gst_cl_shade_load (&self->current, launcher, frame, TRUE);
  gst_cl_shade_load (&self->next, launcher, frame, FALSE);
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
  self->had_frame = TRUE;
}

static void
gst_cl_kernel_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClFrame *in, const GstClFrame *out)
{
  GstClKernel *self = GST_CL_KERNEL (filter);
  const GstSegment *segment = &GST_BASE_TRANSFORM (filter)->segment;
  GstClockTime time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (
            segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  self->args.time = GST_CLOCK_TIME_IS_VALID (time)
      ? (cl_float) ((gdouble) time / GST_SECOND)
      : 0;
  self->args.by_field = gst_cl_filter_is_interlaced (filter, buffer);
  gst_cl_shade_launch (&self->current, launcher, &self->args, in, out);
}

static void
set_started (GstClKernel *self, gboolean is_started)
{
  GST_OBJECT_LOCK (self);
  self->is_started = is_started;
  g_clear_pointer (&self->wanted, g_ref_string_release);
  GST_OBJECT_UNLOCK (self);
}

static gboolean
gst_cl_kernel_start (GstBaseTransform *trans)
{
  GstClKernel *self = GST_CL_KERNEL (trans);
  g_autoptr (GError) error = NULL;

  set_started (self, TRUE);
  if (!read_setting (self, &error)) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
  } else if (GST_BASE_TRANSFORM_CLASS (parent_class)->start (trans)) {
    return TRUE;
  }
  set_started (self, FALSE);
  return FALSE;
}

static gboolean
gst_cl_kernel_stop (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClKernel *self = GST_CL_KERNEL (trans);

  set_started (self, FALSE);
  gst_cl_shade_clear (&self->current);
  gst_cl_shade_clear (&self->next);
  self->launcher = NULL;
  self->had_frame = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cl_kernel_finalize (GObject *object)
{
  GstClKernel *self = GST_CL_KERNEL (object);

  g_clear_pointer (&self->setting, g_ref_string_release);
  g_clear_pointer (&self->wanted, g_ref_string_release);
  G_OBJECT_CLASS (parent_class)->finalize (object);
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
  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_SOURCE,
      g_param_spec_string ("source", "Source",
          "The kernel's text itself, in place of \"location\"", NULL,
          text_flags));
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
  object_class->finalize = gst_cl_kernel_finalize;
  install_properties (filter_class);

  trans_class->start = gst_cl_kernel_start;
  trans_class->stop = gst_cl_kernel_stop;
  trans_class->before_transform = gst_cl_kernel_before_transform;
  filter_class->configure = gst_cl_kernel_configure;
  filter_class->process = gst_cl_kernel_process;

  GST_DEBUG_CATEGORY_INIT (gst_cl_kernel_debug, "clkernel", 0, "OpenCL kernel");
}

static void
gst_cl_kernel_init (GstClKernel *self)
{
}
