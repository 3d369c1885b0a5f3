/* cldownload: from our memory to CUDA's. See docs/cuda.md.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-cldownload
 * @title: cldownload
 *
 * Hands filtered frames over as CUDA memory, without leaving the card.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! cldenoise ! cldownload ! nvh264enc ! \
 *     filesink location=clip.h264
 * ]|
 */

#include "base/memory/gstclinput.h"
#include "gstcltransfer.h"

/* Those of ours that GStreamer 1.22 can allocate in CUDA memory. */
#define CUDA_FORMATS \
  "{ I420, YV12, Y42B, Y444, NV12, NV21, RGBA, BGRA, ARGB, ABGR, RGBx, " \
  "BGRx, RGB, BGR, P010_10LE, I420_10LE, GBR, GBRA, I422_10LE, I422_12LE, " \
  "Y444_16LE, P016_LE }"

typedef struct {
  GstClTransfer parent;
  /* A GstCudaContext, for when downstream offers no pool. */
  GstObject *context;
} GstClDownload;

typedef GstClTransferClass GstClDownloadClass;

#define parent_class gst_cl_download_parent_class
GType gst_cl_download_get_type (void);
G_DEFINE_TYPE (GstClDownload, gst_cl_download, GST_TYPE_CL_TRANSFER)
GST_ELEMENT_REGISTER_DEFINE (
    cldownload, "cldownload", GST_RANK_NONE, gst_cl_download_get_type ())

/* A sink that takes anything, such as filesink, would not know the pitch. */
static gboolean
downstream_names_cuda (GstBaseTransform *trans)
{
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (trans->srcpad, NULL);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (gst_cl_caps_name_cuda (caps, i))
      return TRUE;
  }
  return FALSE;
}

static GstCaps *
gst_cl_download_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *others)
{
  gboolean wants_cuda = direction == GST_PAD_SINK &&
      downstream_names_cuda (trans) && gst_cl_cuda_load (NULL);

  for (guint i = 0; i < gst_caps_get_size (others); i++) {
    if (gst_cl_caps_name_cuda (others, i) == wants_cuda) {
      gst_caps_take (&others, gst_caps_copy_nth (others, i));
      break;
    }
  }
  return gst_caps_fixate (others);
}

static void
gst_cl_download_set_context (GstElement *element, GstContext *context)
{
  const GstClCuda *cuda =
      gst_context_has_context_type (context, GST_CL_CUDA_CONTEXT_TYPE)
      ? gst_cl_cuda_load (NULL)
      : NULL;

  if (cuda) {
    cuda->gst_cuda_handle_set_context (
        element, context, -1, &((GstClDownload *) element)->context);
  }
  GST_ELEMENT_CLASS (parent_class)->set_context (element, context);
}

/* The pool sets the size, since only it knows the pitch. */
static gboolean
add_pool (GstQuery *query, GstBufferPool *pool, guint min, guint max)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  gst_buffer_pool_config_set_params (config, caps, 0, min, max);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (pool, config))
    return FALSE;

  gst_query_add_allocation_pool (query, pool, 0, min, max);
  return TRUE;
}

static void
fail_to_allocate (GstClLauncher *launcher)
{
  gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
      "CUDA cannot allocate a frame. Free some memory, or use smaller frames "
      "or fewer streams.");
}

static void
add_own_pool (GstClDownload *self, GstClLauncher *launcher, GstQuery *query)
{
  const GstClCuda *cuda = gst_cl_cuda_load (NULL);
  gboolean has_context = cuda->gst_cuda_ensure_element_context (
      GST_ELEMENT (self), gst_cl_cuda_find_card (launcher), &self->context);

  /* That asks the application, which may have stopped the element. */
  if (self->parent.launcher != launcher)
    return;

  if (!has_context) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_DEVICE,
        "CUDA cannot create a context. Check the card and its free memory "
        "with nvidia-smi.");
    return;
  }

  g_autoptr (GstBufferPool) pool =
      cuda->gst_cuda_buffer_pool_new (self->context);
  if (!add_pool (query, pool, 0, 0))
    fail_to_allocate (launcher);
}

/* A failure ends the stream at the next frame: the caps are not to blame. */
static gboolean
gst_cl_download_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstClLauncher *launcher = GST_CL_TRANSFER (trans)->launcher;
  g_autoptr (GstBufferPool) offered = NULL;
  g_autoptr (GError) error = NULL;
  guint min = 0, max = 0;

  if (!GST_CL_TRANSFER (trans)->has_cuda_caps)
    return GST_BASE_TRANSFORM_CLASS (parent_class)
        ->decide_allocation (trans, query);

  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &offered, NULL, &min, &max);
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);

  const GstClCuda *cuda = gst_cl_cuda_load (&error);
  if (!cuda) {
    gst_cl_reporter_report (gst_cl_launcher_get_reporter (launcher), error);
  } else if (!G_TYPE_CHECK_INSTANCE_TYPE (
                 offered, cuda->gst_cuda_buffer_pool_get_type ()) ||
      gst_buffer_pool_is_active (offered) ||
      !add_pool (query, offered, min, max)) {
    add_own_pool ((GstClDownload *) trans, launcher, query);
  }
  return TRUE;
}

static gboolean
copy_through_host (
    GstClLauncher *launcher, const GstClInput *input, GstBuffer *outbuf)
{
  const guint8 *from =
      gst_cl_launcher_map (launcher, input->block, GST_CL_READ);
  GstVideoFrame in = { input->info }, out;

  if (!from)
    return FALSE;

  for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES (&in); i++)
    in.data[i] = (gpointer) (from + in.info.offset[i]);

  gboolean mapped = gst_video_frame_map (&out, &in.info, outbuf, GST_MAP_WRITE);
  if (mapped) {
    gst_video_frame_copy (&out, &in);
    gst_video_frame_unmap (&out);
  }
  gst_cl_block_unmap (input->block, GST_CL_READ);

  if (!mapped)
    gst_cl_bridge_fail_to_map (launcher);
  return mapped;
}

/* Returns a reference to the block of @input, which is not left claimed. */
static GstClBlock *
open_input (GstClInput *input, GstClLauncher *launcher, GstBuffer *buffer,
    const GstVideoInfo *info)
{
  GST_CL_DEFER_REPORTS;
  g_autoptr (GstClBlock) block =
      gst_cl_input_open (input, launcher, buffer, info)
      ? gst_cl_block_ref (input->block)
      : NULL;

  return gst_cl_launcher_submit (launcher, NULL) ? g_steal_pointer (&block)
                                                 : NULL;
}

static GstFlowReturn
gst_cl_download_move (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *inbuf, GstBuffer **outbuf)
{
  GstClTransfer *self = GST_CL_TRANSFER (filter);
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_GET_CLASS (trans)->prepare_output_buffer (
          trans, inbuf, outbuf);
  GstClInput input;

  if (flow == GST_FLOW_ERROR)
    fail_to_allocate (launcher);
  if (flow != GST_FLOW_OK)
    return flow;

  gboolean on_card = gst_cl_transfer_stays_on_card (self, *outbuf);
  g_autoptr (GstClBlock) block =
      open_input (&input, launcher, inbuf, &GST_VIDEO_FILTER (self)->in_info);
  if (!block)
    return GST_FLOW_ERROR;

  gboolean copied = on_card
      ? gst_cl_bridge_write (self->bridge, *outbuf, &input.info, block)
      : copy_through_host (launcher, &input, *outbuf);
  return copied ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static gboolean
gst_cl_download_stop (GstBaseTransform *trans)
{
  gboolean stopped = GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);

  gst_clear_object (&((GstClDownload *) trans)->context);
  return stopped;
}

static void
gst_cl_download_finalize (GObject *object)
{
  gst_clear_object (&((GstClDownload *) object)->context);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cl_download_class_init (GstClDownloadClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  gst_element_class_set_static_metadata (element_class, "OpenCL downloader",
      "Filter/Video/Downloader",
      "Takes frames from the OpenCL filters to CUDA memory, on the card",
      GST_CL_AUTHOR);
  gst_cl_transfer_class_add_pads (klass, GST_PAD_SRC, CUDA_FORMATS);

  G_OBJECT_CLASS (klass)->finalize = gst_cl_download_finalize;
  element_class->set_context = gst_cl_download_set_context;
  trans_class->fixate_caps = gst_cl_download_fixate_caps;
  trans_class->decide_allocation = gst_cl_download_decide_allocation;
  trans_class->stop = gst_cl_download_stop;
  klass->move = gst_cl_download_move;
}

static void
gst_cl_download_init (GstClDownload *self)
{
}
