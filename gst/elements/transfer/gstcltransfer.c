/* What clupload and cldownload share: their caps and their bridge.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltransfer.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_transfer_debug);
#define GST_CAT_DEFAULT gst_cl_transfer_debug

#define GET_CLASS(self) \
  G_TYPE_INSTANCE_GET_CLASS (self, GST_TYPE_CL_TRANSFER, GstClTransferClass)

#define parent_class gst_cl_transfer_parent_class
G_DEFINE_ABSTRACT_TYPE (GstClTransfer, gst_cl_transfer, GST_TYPE_CL_FILTER)

static GstCaps *
copy_with_feature (const GstCaps *caps, const gchar *feature)
{
  GstCaps *copy = gst_caps_copy (caps);

  gst_caps_set_features_simple (copy, gst_caps_features_from_string (feature));
  return copy;
}

void
gst_cl_transfer_class_add_pads (
    GstClTransferClass *klass, GstPadDirection cuda_side, const gchar *formats)
{
  g_autoptr (GstCaps) plain = gst_caps_from_string (GST_CL_VIDEO_CAPS);
  g_autoptr (GstCaps) both = copy_with_feature (plain, GST_CL_CUDA_FEATURE);

  if (formats) {
    GValue list = G_VALUE_INIT;

    gst_value_deserialize (g_value_init (&list, GST_TYPE_LIST), formats);
    gst_structure_take_value (
        gst_caps_get_structure (both, 0), "format", &list);
  }
  gst_caps_append (both, gst_caps_copy (plain));

  klass->cuda_side = cuda_side;
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
          cuda_side == GST_PAD_SINK ? both : plain));
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
          cuda_side == GST_PAD_SRC ? both : plain));
}

gboolean
gst_cl_caps_name_cuda (const GstCaps *caps, guint index)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, index);

  return !gst_caps_features_is_any (features) &&
      gst_caps_features_contains (features, GST_CL_CUDA_FEATURE);
}

static GstCaps *
gst_cl_transfer_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other =
      copy_with_feature (caps, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);

  if (direction != GET_CLASS (trans)->cuda_side)
    other =
        gst_caps_merge (other, copy_with_feature (caps, GST_CL_CUDA_FEATURE));
  return filter
      ? gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&other);
}

static gboolean
gst_cl_transfer_set_caps (
    GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GST_CL_TRANSFER (trans)->has_cuda_caps =
      gst_cl_caps_name_cuda (incaps, 0) || gst_cl_caps_name_cuda (outcaps, 0);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->set_caps (trans, incaps, outcaps);
}

static GstClEffect
gst_cl_transfer_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *frame)
{
  GstClTransfer *self = GST_CL_TRANSFER (filter);

  self->launcher = launcher;
  gst_cl_filter_set_move_func (
      filter, self->has_cuda_caps ? GET_CLASS (self)->move : NULL);
  return self->has_cuda_caps ? GST_CL_EFFECT_DRAW : GST_CL_EFFECT_NONE;
}

gboolean
gst_cl_transfer_stays_on_card (GstClTransfer *self, GstBuffer *buffer)
{
  gboolean is_first = !self->bridge;

  if (is_first)
    self->bridge = gst_cl_bridge_new (self->launcher);

  const gchar *obstacle = gst_cl_bridge_find_obstacle (
      self->bridge, buffer, &GST_VIDEO_FILTER (self)->in_info);
  if (obstacle && (is_first || obstacle != self->obstacle))
    GST_WARNING_OBJECT (self, "copying through the host: %s", obstacle);
  else if (is_first || obstacle != self->obstacle)
    GST_INFO_OBJECT (self, "frames stay on the card");
  self->obstacle = obstacle;
  return !obstacle;
}

static gboolean
gst_cl_transfer_stop (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClTransfer *self = GST_CL_TRANSFER (trans);

  g_clear_pointer (&self->bridge, gst_cl_bridge_free);
  self->launcher = NULL;
  self->has_cuda_caps = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cl_transfer_class_init (GstClTransferClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  trans_class->transform_caps = gst_cl_transfer_transform_caps;
  trans_class->set_caps = gst_cl_transfer_set_caps;
  trans_class->stop = gst_cl_transfer_stop;
  GST_CL_FILTER_CLASS (klass)->configure = gst_cl_transfer_configure;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_transfer_debug, "cltransfer", 0, "clupload and cldownload");
  gst_type_mark_as_plugin_api (GST_TYPE_CL_TRANSFER, 0);
}

static void
gst_cl_transfer_init (GstClTransfer *self)
{
}
