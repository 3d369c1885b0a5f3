/* clupload: from CUDA memory to ours. See docs/cuda.md.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clupload
 * @title: clupload
 *
 * Hands frames in CUDA memory to the OpenCL filters, without leaving the card.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=clip.h264 ! h264parse ! nvh264dec ! \
 *     clupload ! cldenoise ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/memory/gstclmemory.h"
#include "gstcltransfer.h"

typedef GstClTransfer GstClUpload;
typedef GstClTransferClass GstClUploadClass;

GType gst_cl_upload_get_type (void);
G_DEFINE_TYPE (GstClUpload, gst_cl_upload, GST_TYPE_CL_TRANSFER)
GST_ELEMENT_REGISTER_DEFINE (
    clupload, "clupload", GST_RANK_NONE, gst_cl_upload_get_type ())

/* The way through the host: any filter can read CUDA memory by mapping it. */
static void
gst_cl_upload_filter_picture (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  gst_cl_copy_picture (launcher, in, out);
}

static GstFlowReturn
gst_cl_upload_move (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *inbuf, GstBuffer **outbuf)
{
  GstClTransfer *self = GST_CL_TRANSFER (filter);

  if (!gst_cl_transfer_stays_on_card (self, inbuf))
    return GST_FLOW_OK;

  GstFlowReturn flow = gst_cl_filter_acquire_output (filter, inbuf, outbuf);
  if (flow != GST_FLOW_OK)
    return flow;

  GstMemory *memory = gst_buffer_peek_memory (*outbuf, 0);
  return gst_cl_bridge_read (self->bridge, inbuf,
             &GST_VIDEO_FILTER (self)->out_info,
             gst_cl_memory_get_block (memory),
             gst_cl_memory_get_offset (memory))
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

/* Whoever makes CUDA memory has a pool for it, and no use for ours. */
static gboolean
gst_cl_upload_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || gst_caps_get_size (caps) == 0 ||
      !gst_cl_caps_name_cuda (caps, 0))
    return GST_BASE_TRANSFORM_CLASS (gst_cl_upload_parent_class)
        ->propose_allocation (trans, decide_query, query);

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

static void
gst_cl_upload_class_init (GstClUploadClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL uploader", "Filter/Video/Uploader",
      "Takes frames in CUDA memory to the OpenCL filters, on the card",
      GST_CL_AUTHOR);
  gst_cl_transfer_class_add_pads (klass, GST_PAD_SINK, NULL);

  GST_BASE_TRANSFORM_CLASS (klass)->propose_allocation =
      gst_cl_upload_propose_allocation;
  GST_CL_FILTER_CLASS (klass)->filter_picture = gst_cl_upload_filter_picture;
  GST_CL_FILTER_CLASS (klass)->keeps_pools = TRUE;
  klass->move = gst_cl_upload_move;
}

static void
gst_cl_upload_init (GstClUpload *self)
{
}
