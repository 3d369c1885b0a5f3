/* The way of one frame through the base class.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/memory/gstclinput.h"
#include "base/memory/gstclmemory.h"
#include "gstclfilter-private.h"

#define GST_CAT_DEFAULT gst_cl_filter_debug

GstFlowReturn
gst_cl_filter_acquire_output (
    GstClFilter *filter, GstBuffer *inbuf, GstBuffer **outbuf)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_GET_CLASS (trans)->prepare_output_buffer (
          trans, inbuf, outbuf);

  /* The allocator has reported why it fell back on system memory. */
  if (flow == GST_FLOW_OK &&
      !gst_cl_memory_get_block (gst_buffer_peek_memory (*outbuf, 0)))
    return GST_FLOW_ERROR;
  return flow;
}

/* Returns the new block, or NULL on failure. */
static GstClBlock *
replace_block (GstClLauncher *launcher, GstMemory *memory)
{
  GstClBlock *block = gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_FRAME,
      gst_cl_block_get_size (gst_cl_memory_get_block (memory)));

  if (block)
    gst_cl_memory_set_block (memory, block);
  return block;
}

/* Upstream can take our allocator and leave the parameters. */
static gboolean
suits_downstream (GstClFilter *filter, GstMemory *memory)
{
  const GstAllocationParams *asked =
      &gst_cl_filter_get_private (filter)->params;

  return (asked->flags & ~GST_MEMORY_FLAGS (memory)) == 0 &&
      (asked->align < GST_CL_ALIGNMENT ||
          ((GST_CL_GUARD + gst_cl_memory_get_offset (memory)) & asked->align) ==
              0);
}

/* Sets *@outbuf, which may be @inbuf without a reference of its own, and
 * *@result to the block that holds its pixels, if one does. */
static GstFlowReturn
filter_frame (GstClFilter *filter, GstClEffect effect, GstBuffer *inbuf,
    GstBuffer **outbuf, GstClBlock **result)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  const GstVideoInfo *in_info = &GST_VIDEO_FILTER (filter)->in_info;
  GstVideoInfo out_info = GST_VIDEO_FILTER (filter)->out_info;
  GstClInput input;

  gboolean reusable = gst_cl_filter_can_pass_on (filter, inbuf) &&
      in_info->width == out_info.width && in_info->height == out_info.height &&
      in_info->interlace_mode == out_info.interlace_mode;

  if (reusable && effect == GST_CL_EFFECT_NONE) {
    *outbuf = inbuf;
    return GST_FLOW_OK;
  }

  if (!gst_cl_input_open (&input, priv->launcher, inbuf, in_info))
    return GST_FLOW_ERROR;

  if (reusable && effect == GST_CL_EFFECT_MEASURE) {
    gst_cl_filter_launch_frame (filter, effect, inbuf, &input, &out_info, NULL);
    *result = input.memory ? input.block : NULL;
    *outbuf = inbuf;
  } else if (reusable && input.memory && gst_buffer_is_writable (inbuf) &&
      gst_cl_memory_is_private (input.memory) &&
      suits_downstream (filter, input.memory)) {
    /* A kernel cannot overwrite what its neighbours read, so the memory swaps
     * its block for the one that they write. The claim keeps the old one. */
    *result = replace_block (priv->launcher, input.memory);
    if (!*result)
      return GST_FLOW_ERROR;

    gst_cl_filter_launch_frame (
        filter, effect, inbuf, &input, &input.info, *result);
    *outbuf = inbuf;
  } else {
    GstFlowReturn flow = gst_cl_filter_acquire_output (filter, inbuf, outbuf);
    if (flow != GST_FLOW_OK)
      return flow;

    GstMemory *memory = gst_buffer_peek_memory (*outbuf, 0);
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&out_info); i++)
      out_info.offset[i] += gst_cl_memory_get_offset (memory);
    *result = gst_cl_memory_get_block (memory);

    /* The pool's block is still mapped, which suits the next foreign frame. The
     * last one's is not, which suits a kernel. */
    if (!input.memory &&
        gst_cl_launcher_get_device (priv->launcher)->shares_memory) {
      *result = replace_block (priv->launcher, memory);
      if (!*result)
        return GST_FLOW_ERROR;
    }
    gst_cl_filter_launch_frame (
        filter, effect, inbuf, &input, &out_info, *result);
  }
  return GST_FLOW_OK;
}

/* Finds the regions of @buffer, and returns what is to become of it. */
static GstClEffect
choose_effect (GstClFilter *filter, GstBuffer *buffer)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (priv->effect == GST_CL_EFFECT_NONE ||
      gst_cl_regions_collect (&priv->regions, filter, buffer,
          gst_cl_filter_is_interlaced (filter, buffer)))
    return priv->effect;

  return priv->regions.keeps_history ? GST_CL_EFFECT_MEASURE
                                     : GST_CL_EFFECT_NONE;
}

/* All claims are made, and end, in here. */
static GstFlowReturn
submit_frame (GstClFilter *filter, GstClEffect effect, GstBuffer *inbuf,
    GstBuffer **outbuf)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClBlock *result = NULL;
  GstFlowReturn flow = filter_frame (filter, effect, inbuf, outbuf, &result);

  /* Where memory is shared a download is a map, which some drivers finish
   * inside the call. So there it is left to whoever reads the frame. */
  gboolean download = flow == GST_FLOW_OK && result &&
      !gst_cl_launcher_get_device (priv->launcher)->shares_memory;

  /* A frame that is only measured often ends there. */
  if (download &&
      (priv->downstream_is_resident || effect == GST_CL_EFFECT_MEASURE)) {
    download = g_atomic_int_get (priv->output_is_mapped);
    gst_cl_block_watch (result, priv->output_is_mapped);
  }
  return gst_cl_launcher_submit (priv->launcher, download ? result : NULL)
      ? flow
      : GST_FLOW_ERROR;
}

void
gst_cl_filter_copy_metadata (
    GstClFilter *filter, GstBuffer *inbuf, GstBuffer *outbuf)
{
  GstBaseTransformClass *stock = g_type_class_peek (GST_TYPE_BASE_TRANSFORM);

  stock->copy_metadata (GST_BASE_TRANSFORM (filter), inbuf, outbuf);
  if (gst_cl_buffer_is_cropped (inbuf, &GST_VIDEO_FILTER (filter)->in_info)) {
    gst_buffer_remove_meta (
        outbuf, (GstMeta *) gst_buffer_get_video_crop_meta (outbuf));
  }
}

/* Sets *@outbuf, which may be @inbuf without a reference of its own. */
static GstFlowReturn
transform (GstClFilter *filter, GstBuffer *inbuf, GstBuffer **outbuf)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClEffect effect = choose_effect (filter, inbuf);
  GstFlowReturn flow = submit_frame (filter, effect, inbuf, outbuf);
  if (flow != GST_FLOW_OK)
    return flow;

  gboolean in_place = *outbuf == inbuf;
  if (!in_place)
    gst_cl_filter_copy_metadata (filter, inbuf, *outbuf);
  if (effect == GST_CL_EFFECT_DRAW && klass->adjust_metas)
    klass->adjust_metas (filter, *outbuf);

  GST_LOG_OBJECT (filter, "filtered %s", in_place ? "in place" : "to the pool");
  g_atomic_pointer_add (&priv->frames_in_place, in_place);
  return GST_FLOW_OK;
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstClFilter *filter = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstBuffer *inbuf = g_steal_pointer (&trans->queued_buf);
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow;

  *outbuf = inbuf;
  if (!inbuf || gst_cl_buffer_is_empty_gap (inbuf))
    return GST_FLOW_OK;

  /* A neighbour's message, during negotiation, may have led to a stop. */
  if (!priv->launcher) {
    flow = GST_FLOW_FLUSHING;
  } else if (!gst_cl_filter_wait_for_kernels (filter, &error)) {
    if (error)
      gst_cl_launcher_fail (priv->launcher, error->code, "%s", error->message);
    flow = error ? GST_FLOW_ERROR : GST_FLOW_FLUSHING;
  } else if (gst_base_transform_is_passthrough (trans)) {
    flow =
        gst_cl_launcher_drain (priv->launcher) ? GST_FLOW_OK : GST_FLOW_ERROR;
  } else {
    *outbuf = NULL;
    flow = transform (filter, inbuf, outbuf);
  }
  if (*outbuf != inbuf)
    gst_buffer_unref (inbuf);
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_filter_keep_pace (filter);
  gst_cl_filter_build_spares (filter);
  g_atomic_pointer_add (&priv->frames, 1);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_filter_end_frame (GstClFilter *filter, GstFlowReturn flow)
{
  gst_cl_deferral_end (TRUE);

  /* The source would answer with an error of its own, into the stop. */
  return flow == GST_FLOW_ERROR && gst_cl_filter_is_flushing (filter)
      ? GST_FLOW_FLUSHING
      : flow;
}

GstFlowReturn
gst_cl_filter_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  return gst_cl_filter_end_frame (
      GST_CL_FILTER (trans), generate_output (trans, outbuf));
}

/* The deferral ends before the frame is pushed, or here if none is. */
GstFlowReturn
gst_cl_filter_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GST_CL_DEFER_REPORTS;

  return gst_cl_filter_get_private (GST_CL_FILTER (parent))
      ->stock_chain (pad, parent, buffer);
}
