/* The base class of the OpenCL video filters: its properties and its life.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/memory/gstclmemory.h"
#include "cl/device/gstclexit.h"
#include "gstclfilter-private.h"
#include "gstclmeta.h"

GST_DEBUG_CATEGORY (gst_cl_filter_debug);
#define GST_CAT_DEFAULT gst_cl_filter_debug

enum {
  PROP_DEVICE_NAME = 1,
  PROP_STATS,
};

#define parent_class gst_cl_filter_parent_class
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClFilter, gst_cl_filter, GST_TYPE_VIDEO_FILTER)

GstClFilterPrivate *
gst_cl_filter_get_private (GstClFilter *filter)
{
  return gst_cl_filter_get_instance_private (filter);
}

void
gst_cl_filter_class_add_pads (GstClFilterClass *klass, const gchar *caps)
{
  g_autoptr (GstCaps) parsed =
      gst_caps_from_string (caps ? caps : GST_CL_VIDEO_CAPS);

  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, parsed));
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, parsed));
}

static GstStateChangeReturn
gst_cl_filter_change_state (GstElement *element, GstStateChange transition)
{
  GST_CL_DEFER_REPORTS;

  return GST_ELEMENT_CLASS (parent_class)->change_state (element, transition);
}

/* Starting and stopping take the stream lock: a playing upstream can reach the
 * sink pad with data before the start ends, and with queries at any time. */
static gboolean
gst_cl_filter_start (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClFilter *self = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);
  g_autoptr (GError) error = NULL;
  const gchar *wanted;
  GstClDevice *device = NULL;

  if (gst_cl_filter_start_settings (self, &error)) {
    gst_cl_filter_get (self, "device", &wanted, NULL);
    device = gst_cl_device_open (wanted, &error);
  }
  if (!device) {
    gst_cl_filter_post_error (self, error);
    return FALSE;
  }

  g_autoptr (GstClReporter) reporter =
      gst_cl_filter_new_reporter (self, device);
  priv->allocator = gst_cl_allocator_new (device, reporter);
  priv->launcher = gst_cl_launcher_new (device, reporter, G_OBJECT (self));
  priv->liveness_is_known = FALSE;
  g_atomic_pointer_set (&priv->frames, 0);
  g_atomic_pointer_set (&priv->frames_in_place, 0);

  GST_OBJECT_LOCK (self);
  priv->device = device;
  GST_OBJECT_UNLOCK (self);

  g_object_notify (G_OBJECT (self), "device-name");
  return TRUE;
}

static void
reset (GstClFilter *self)
{
  gst_cl_meta_regions_forget (&gst_cl_filter_get_private (self)->regions.metas);
  if (GST_CL_FILTER_GET_CLASS (self)->reset)
    GST_CL_FILTER_GET_CLASS (self)->reset (self);
}

/* Needs the object lock. */
static void
read_device_stats (GstClFilterPrivate *priv)
{
  if (priv->device) {
    priv->uploads = (gsize) g_atomic_pointer_get (&priv->device->uploads);
    priv->downloads = (gsize) g_atomic_pointer_get (&priv->device->downloads);
    priv->allocations =
        (gsize) g_atomic_pointer_get (&priv->device->allocations);
  }
}

static gboolean
gst_cl_filter_stop (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClFilter *self = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);

  if (!priv->launcher)
    return TRUE;

  reset (self);
  gst_cl_regions_stop (&priv->regions);
  g_clear_pointer (&priv->launcher, gst_cl_launcher_free);
  gst_clear_object (&priv->allocator);
  priv->move = NULL;
  GST_VIDEO_FILTER (self)->negotiated = FALSE;
  gst_base_transform_set_passthrough (trans, FALSE);

  GST_OBJECT_LOCK (self);
  priv->has_mapping = FALSE;
  g_clear_pointer (&priv->mapping.bend, g_free);
  read_device_stats (priv);
  g_autoptr (GstClDevice) device G_GNUC_UNUSED =
      g_steal_pointer (&priv->device);
  GST_OBJECT_UNLOCK (self);

  g_object_notify (G_OBJECT (self), "device-name");
  return TRUE;
}

static gboolean
gst_cl_filter_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstClFilter *self = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);
  gboolean is_allocation = GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION;

  /* After the stop, GstBaseTransform would negotiate again and keep our pool.
   */
  if (is_allocation && !priv->launcher)
    return FALSE;

  gboolean answered =
      GST_BASE_TRANSFORM_CLASS (parent_class)->query (trans, direction, query);

  /* By now every filter downstream has started its builds, and a camera has not
   * yet started to capture. A failure waits for the first frame, so that only
   * one filter reports it. */
  if (is_allocation && direction == GST_PAD_SINK && priv->launcher)
    gst_cl_filter_wait_for_kernels (self, NULL);
  return answered;
}

/* A caps query is answered in its own order or in downstream's, and both tend
 * to start with the deepest format. A source that is free to choose would then
 * make 16 bits for nothing. */
static GstCaps *
sort_formats (GstCaps *all)
{
  /* videoconvert takes P010 to be as deep as P016, and picks the earlier. */
  static GstStaticCaps preferred = GST_STATIC_CAPS (
      "video/x-raw, format = { " GST_CL_PREFERRED_FORMATS ", P016_LE }");
  g_autoptr (GstCaps) first = gst_static_caps_get (&preferred);

  return gst_caps_merge (
      gst_caps_intersect_full (all, first, GST_CAPS_INTERSECT_FIRST),
      gst_caps_ref (all));
}

static GstCaps *
sort_within_structures (const GstCaps *all)
{
  GstCaps *sorted = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (all); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (all, i);

    sorted = gst_caps_merge (sorted, sort_formats (one));
  }
  return sorted;
}

/* This is the pad's function, so that it also sorts the answer of a filter that
 * has its own. */
static gboolean
gst_cl_filter_sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GST_CL_DEFER_REPORTS;
  GstBaseTransform *trans = GST_BASE_TRANSFORM (parent);
  GstCaps *all;

  if (!GST_BASE_TRANSFORM_GET_CLASS (trans)->query (trans, GST_PAD_SINK, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return TRUE;

  gst_query_parse_caps_result (query, &all);
  g_autoptr (GstCaps) sorted = GST_CL_FILTER_GET_CLASS (trans)->converts
      ? sort_within_structures (all)
      : sort_formats (all);

  gst_query_set_caps_result (query, sorted);
  return TRUE;
}

static gboolean
has_value (const GstStructure *caps, const gchar *field, const gchar *value)
{
  return g_strcmp0 (gst_structure_get_string (caps, field), value) == 0;
}

/* Fields or views that are stored apart are not one picture. */
static gboolean
gst_cl_filter_accept_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  if (!GST_BASE_TRANSFORM_CLASS (parent_class)
           ->accept_caps (trans, direction, caps))
    return FALSE;

  const GstStructure *video = gst_caps_get_structure (caps, 0);
  gint views = 1;

  gst_structure_get_int (video, "views", &views);
  return !has_value (video, "interlace-mode", "fields") &&
      !has_value (video, "interlace-mode", "alternate") &&
      !(has_value (video, "multiview-mode", "separated") && views > 1);
}

static gboolean
gst_cl_filter_set_caps (
    GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstClFilter *self = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);

  if (!priv->launcher ||
      !GST_BASE_TRANSFORM_CLASS (parent_class)
           ->set_caps (trans, incaps, outcaps))
    return FALSE;

  gst_cl_filter_configure (self);

  /* Only after new caps of its own does upstream choose a layout again. Else
   * gst_cl_filter_before_transform () starts passthrough, by the frame in hand.
   */
  g_autoptr (GstCaps) before = gst_pad_get_current_caps (trans->sinkpad);
  if (!before || !gst_caps_is_equal (before, incaps) ||
      !gst_cl_filter_is_idle (self))
    gst_base_transform_set_passthrough (trans, gst_cl_filter_is_idle (self));
  return TRUE;
}

static gboolean
take_caps (GstBaseTransform *trans, GstEvent *event)
{
  GST_CL_DEFER_REPORTS;

  gst_cl_filter_latch_settings (GST_CL_FILTER (trans));
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static void
follow_event (GstClFilter *self, GstEvent *event)
{
  GST_CL_DEFER_REPORTS;
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      reset (self);
      priv->liveness_is_known = FALSE;
      break;
    case GST_EVENT_FLUSH_STOP:
      reset (self);
      if (priv->launcher)
        gst_cl_results_finish (gst_cl_launcher_get_results (priv->launcher));
      break;
    case GST_EVENT_EOS:
      /* So that the last frames' messages, or their failure, come first. */
      if (priv->launcher) {
        gst_cl_launcher_drain (priv->launcher);
        gst_cl_filter_wait_for_results (self);
      }
      break;
    default:
      break;
  }
}

static gboolean
gst_cl_filter_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    return take_caps (trans, event);

  follow_event (GST_CL_FILTER (trans), event);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

void
gst_cl_filter_set_mapping (GstClFilter *filter, GstClMapping mapping)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  GST_OBJECT_LOCK (filter);
  g_free (priv->mapping.bend);
  priv->mapping = mapping;
  priv->has_mapping = TRUE;
  GST_OBJECT_UNLOCK (filter);
}

static gboolean
gst_cl_filter_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (trans));
  GstClPoint pointer;

  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates (event, &pointer.x, &pointer.y)) {
    GST_OBJECT_LOCK (trans);
    gboolean has_mapping = priv->has_mapping;
    if (has_mapping)
      pointer = gst_cl_mapping_move_pointer (&priv->mapping, pointer);
    GST_OBJECT_UNLOCK (trans);

    if (has_mapping) {
      event = gst_event_make_writable (event);
      gst_navigation_event_set_coordinates (event, pointer.x, pointer.y);
    }
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

/* The same metas must come out of a pool buffer as of one filtered in place.
 * Those tied to memory never get here. FALSE stops a second copy. */
static gboolean
gst_cl_filter_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  gst_cl_meta_copy (meta, inbuf, outbuf);
  return FALSE;
}

static GstStructure *
create_stats (GstClFilterPrivate *priv)
{
  guint64 frames = (gsize) g_atomic_pointer_get (&priv->frames);
  guint64 in_place = (gsize) g_atomic_pointer_get (&priv->frames_in_place);

  read_device_stats (priv);
  /* clang-format off */
  return gst_structure_new ("application/x-opencl-stats",
      "frames", G_TYPE_UINT64, frames,
      "frames-in-place", G_TYPE_UINT64, in_place,
      "uploads", G_TYPE_UINT64, priv->uploads,
      "downloads", G_TYPE_UINT64, priv->downloads,
      "allocations", G_TYPE_UINT64, priv->allocations, NULL);
  /* clang-format on */
}

static void
gst_cl_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (object));

  if (id != PROP_DEVICE_NAME && id != PROP_STATS) {
    gst_cl_filter_get_setting (object, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK (object);
  if (id == PROP_DEVICE_NAME)
    g_value_set_string (value, priv->device ? priv->device->info.name : NULL);
  else
    g_value_take_boxed (value, create_stats (priv));
  GST_OBJECT_UNLOCK (object);
}

static void
gst_cl_filter_dispatch_properties_changed (
    GObject *object, guint n_pspecs, GParamSpec **pspecs)
{
  if (gst_cl_filter_commit_settings (GST_CL_FILTER (object), pspecs[0])) {
    G_OBJECT_CLASS (parent_class)
        ->dispatch_properties_changed (object, n_pspecs, pspecs);
  }
}

static void
gst_cl_filter_finalize (GObject *object)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (object));

  gst_cl_regions_clear (&priv->regions);
  gst_structure_free (priv->pending);
  gst_clear_structure (&priv->committed);
  gst_structure_free (priv->latched);
  g_hash_table_unref (priv->bad_texts);
  g_atomic_rc_box_release (priv->output_is_mapped);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cl_filter_class_init (GstClFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->get_property = gst_cl_filter_get_property;
  object_class->dispatch_properties_changed =
      gst_cl_filter_dispatch_properties_changed;
  object_class->finalize = gst_cl_filter_finalize;

  gst_cl_filter_class_install_property (klass,
      g_param_spec_string ("device", "Device",
          "OpenCL device: auto, gpu, cpu, an index, or part of a device or "
          "platform name. auto follows GST_CL_DEVICE, or else prefers a GPU",
          "auto",
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));
  g_object_class_install_property (object_class, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
          "Name of the OpenCL device in use", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics",
          "Counts of this element's frames and frames-in-place, and of its "
          "device's uploads, downloads and allocations",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  GST_ELEMENT_CLASS (klass)->change_state = gst_cl_filter_change_state;
  GST_ELEMENT_CLASS (klass)->post_message = gst_cl_filter_post_message;

  trans_class->start = gst_cl_filter_start;
  trans_class->stop = gst_cl_filter_stop;
  trans_class->query = gst_cl_filter_query;
  trans_class->accept_caps = gst_cl_filter_accept_caps;
  trans_class->set_caps = gst_cl_filter_set_caps;
  trans_class->sink_event = gst_cl_filter_sink_event;
  trans_class->src_event = gst_cl_filter_src_event;
  trans_class->propose_allocation = gst_cl_filter_propose_allocation;
  trans_class->decide_allocation = gst_cl_filter_decide_allocation;
  trans_class->transform_meta = gst_cl_filter_transform_meta;
  trans_class->before_transform = gst_cl_filter_before_transform;
  /* GstVideoFilter's own way maps every frame on the CPU. With a transform_ip
   * left, it would also stop GstBaseTransform from keeping a pool. */
  trans_class->generate_output = gst_cl_filter_generate_output;
  trans_class->transform_ip = NULL;
  /* Metas can be the application's code, so they wait for the claims to end. */
  trans_class->copy_metadata = NULL;

  klass->process = gst_cl_filter_process;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_filter_debug, "clfilter", 0, "OpenCL video filter base class");
  gst_type_mark_as_plugin_api (GST_TYPE_CL_FILTER, 0);
}

static void
gst_cl_filter_init (GstClFilter *self)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (self);
  GstPad *sinkpad = GST_BASE_TRANSFORM_SINK_PAD (self);

  priv->pending = gst_structure_new_empty ("settings");
  priv->latched = gst_structure_new_empty ("settings");
  priv->output_is_mapped = g_atomic_rc_box_new0 (gint);
  priv->bad_texts =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_error_free);
  gst_cl_watch_for_exit ();
  gst_base_transform_set_gap_aware (GST_BASE_TRANSFORM (self), TRUE);
  priv->stock_chain = GST_PAD_CHAINFUNC (sinkpad);
  gst_pad_set_chain_function (sinkpad, gst_cl_filter_chain);
  gst_pad_set_query_function (sinkpad, gst_cl_filter_sink_query);
}
