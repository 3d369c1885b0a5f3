/* The way of one frame through the base class. Start at transform ().
 *
 * Throughout, *outbuf starts as the input, with no reference of its own, and
 * stays so unless the result goes to another buffer.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/memory/gstclmemory.h"
#include "gstclfilter-private.h"
#include "gstclmeta.h"

#define GST_CAT_DEFAULT gst_cl_filter_debug

/* Where the kernels write. A frame that passes untouched has no block. */
typedef struct {
  GstClBlock *block;
  /* With the strides and offsets within @block. */
  GstVideoInfo info;
} Output;

void
gst_cl_filter_set_move_func (GstClFilter *filter, GstClMoveFunc move)
{
  gst_cl_filter_get_private (filter)->move = move;
}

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

/* Finds the regions of @buffer, and returns what is to become of it. */
static GstClEffect
choose_effect (GstClFilter *filter, GstBuffer *buffer)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (priv->effect == GST_CL_EFFECT_NONE ||
      gst_cl_regions_collect (&priv->regions, priv->launcher,
          gst_cl_filter_is_interlaced (filter, buffer)))
    return priv->effect;

  return priv->regions.keeps_history ? GST_CL_EFFECT_MEASURE
                                     : GST_CL_EFFECT_NONE;
}

/* Whether @inbuf has a layout that the output may have. */
static gboolean
is_reusable (GstClFilter *filter, GstBuffer *inbuf)
{
  const GstVideoInfo *in = &GST_VIDEO_FILTER (filter)->in_info;
  const GstVideoInfo *out = &GST_VIDEO_FILTER (filter)->out_info;

  /* Else each of the filters that follow would upload it. */
  if (gst_cl_filter_get_private (filter)->downstream_shares &&
      (gst_buffer_n_memory (inbuf) == 0 ||
          !gst_cl_memory_get_block (gst_buffer_peek_memory (inbuf, 0))))
    return FALSE;

  return GST_VIDEO_INFO_FORMAT (in) == GST_VIDEO_INFO_FORMAT (out) &&
      in->width == out->width && in->height == out->height &&
      in->interlace_mode == out->interlace_mode &&
      gst_cl_filter_can_pass_on (filter, inbuf);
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

/* Gives @memory a new block, for @output. */
static GstFlowReturn
replace_block (GstClLauncher *launcher, GstMemory *memory, Output *output)
{
  output->block = gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_FRAME,
      gst_cl_block_get_size (gst_cl_memory_get_block (memory)));
  if (!output->block)
    return GST_FLOW_ERROR;

  gst_cl_memory_set_block (memory, output->block);
  return GST_FLOW_OK;
}

/* Finds room for a result: in @inbuf if it may, and else in the pool. */
static GstFlowReturn
find_output (GstClFilter *filter, gboolean reusable, GstBuffer *inbuf,
    const GstClInput *input, GstBuffer **outbuf, Output *output)
{
  GstClLauncher *launcher = gst_cl_filter_get_private (filter)->launcher;

  /* A kernel cannot overwrite what its neighbours read, so the memory swaps its
   * block for the one that they write. The claim keeps the old one. */
  if (reusable && input->memory && gst_buffer_is_writable (inbuf) &&
      gst_cl_memory_is_private (input->memory) &&
      suits_downstream (filter, input->memory)) {
    output->info = input->info;
    return replace_block (launcher, input->memory, output);
  }

  GstFlowReturn flow = gst_cl_filter_acquire_output (filter, inbuf, outbuf);
  if (flow != GST_FLOW_OK)
    return flow;

  GstMemory *memory = gst_buffer_peek_memory (*outbuf, 0);
  output->block = gst_cl_memory_get_block (memory);
  output->info = GST_VIDEO_FILTER (filter)->out_info;
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&output->info); i++)
    output->info.offset[i] += gst_cl_memory_get_offset (memory);

  /* The pool's block is still mapped, which suits the next foreign frame. The
   * last one's is not, which suits a kernel. */
  return !input->memory && gst_cl_launcher_get_device (launcher)->shares_memory
      ? replace_block (launcher, memory, output)
      : GST_FLOW_OK;
}

/* Returns the block whose download is to start at once, if any. */
static GstClBlock *
choose_download (GstClFilter *filter, GstClEffect effect,
    const GstClInput *input, const Output *output)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClBlock *leaving =
      !output->block && input->memory ? input->block : output->block;

  /* Where memory is shared a download is a map, which some drivers finish
   * inside the call. So there it is left to whoever reads the frame. */
  if (!leaving || gst_cl_launcher_get_device (priv->launcher)->shares_memory)
    return NULL;

  /* A frame that is only measured often ends there. */
  if (!priv->downstream_is_resident && effect != GST_CL_EFFECT_MEASURE)
    return leaving;

  gboolean last_was_mapped = g_atomic_int_get (priv->output_is_mapped);
  gst_cl_block_watch (leaving, priv->output_is_mapped);
  return last_was_mapped ? leaving : NULL;
}

static void
copy_metadata (GstClFilter *filter, GstBuffer *inbuf, GstBuffer *outbuf)
{
  GstBaseTransformClass *stock = g_type_class_peek (GST_TYPE_BASE_TRANSFORM);

  stock->copy_metadata (GST_BASE_TRANSFORM (filter), inbuf, outbuf);
  if (gst_cl_buffer_is_cropped (inbuf, &GST_VIDEO_FILTER (filter)->in_info)) {
    gst_buffer_remove_meta (
        outbuf, (GstMeta *) gst_buffer_get_video_crop_meta (outbuf));
  }
}

/* Makes the metas of a drawn frame, which start as the input's, suit it. */
static void
adjust_metas (GstClFilter *filter, GstBuffer *buffer)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  const GstVideoInfo *in = &GST_VIDEO_FILTER (filter)->in_info;
  const GstVideoInfo *out = &GST_VIDEO_FILTER (filter)->out_info;

  if (in->finfo != out->finfo ||
      !gst_video_colorimetry_is_equal (&in->colorimetry, &out->colorimetry))
    gst_cl_buffer_drop_colour_metas (buffer);
  if (priv->has_mapping)
    gst_cl_mapping_move_metas (&priv->mapping, in, out, buffer);
  if (klass->adjust_metas)
    klass->adjust_metas (filter, buffer);
}

/* @held is NULL, or has the pixels that @inbuf had when it came. */
static GstFlowReturn
transform (GstClFilter *filter, GstBuffer *inbuf, const GstClInput *held,
    GstBuffer **outbuf)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;
  GstClEffect effect =
      held ? GST_CL_EFFECT_DRAW : choose_effect (filter, inbuf);
  gboolean reusable = !held && is_reusable (filter, inbuf);
  /* A frame that cannot leave as it lies is copied, whatever the effect. */
  gboolean writes = effect == GST_CL_EFFECT_DRAW || !reusable;
  gboolean reads = writes || effect == GST_CL_EFFECT_MEASURE;
  GstFlowReturn flow = GST_FLOW_OK;
  GstClBlock *download = NULL;
  Output output = { 0 };
  GstClInput input = held ? *held : (GstClInput){ 0 };

  if (reads && !held &&
      !gst_cl_input_open (&input, priv->launcher, inbuf, info))
    flow = GST_FLOW_ERROR;
  else if (writes)
    flow = find_output (filter, reusable, inbuf, &input, outbuf, &output);

  if (reads && flow == GST_FLOW_OK) {
    gst_cl_filter_launch_frame (
        filter, effect, inbuf, &input, &output.info, output.block);
    download = choose_download (filter, effect, &input, &output);
  }

  /* Also after a failure, because this ends the claims. */
  if (!gst_cl_launcher_submit (priv->launcher, download))
    return GST_FLOW_ERROR;
  if (flow != GST_FLOW_OK)
    return flow;

  gboolean in_place = *outbuf == inbuf;
  if (!in_place)
    copy_metadata (filter, inbuf, *outbuf);
  if (effect == GST_CL_EFFECT_DRAW)
    adjust_metas (filter, *outbuf);

  GST_LOG_OBJECT (filter, "filtered %s", in_place ? "in place" : "to the pool");
  g_atomic_pointer_add (&priv->frames_in_place, in_place);
  return GST_FLOW_OK;
}

static GstFlowReturn
get_ready (GstClFilter *filter)
{
  GstClLauncher *launcher = gst_cl_filter_get_private (filter)->launcher;
  g_autoptr (GError) error = NULL;

  if (launcher && gst_cl_filter_wait_for_kernels (filter, &error))
    return GST_FLOW_OK;
  if (error)
    gst_cl_launcher_fail (launcher, error->code, "%s", error->message);
  return error ? GST_FLOW_ERROR : GST_FLOW_FLUSHING;
}

/* Makes the block of @input one that nobody else can change. */
static void
take_pixels (GstClFilter *filter, GstBuffer *inbuf, GstClInput *input)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstMemory *memory = g_steal_pointer (&input->memory);
  Output spare;

  if (memory && gst_buffer_is_writable (inbuf) &&
      gst_cl_memory_is_private (memory)) {
    replace_block (priv->launcher, memory, &spare);
  } else if (memory) {
    GstClPicture from = gst_cl_picture_place (
                     &priv->in_picture, &input->info, input->block),
                 to = from;

    to.block = gst_cl_launcher_new_block (priv->launcher, GST_CL_BLOCK_SCRATCH,
        gst_cl_block_get_size (from.block));
    gst_cl_copy_picture (priv->launcher, &from, &to);
    input->block = to.block;
  }
}

GstFlowReturn
gst_cl_filter_look (
    GstClFilter *filter, GstBuffer *inbuf, GstClInput *held, GstBuffer *shell)
{
  GstClLauncher *launcher = gst_cl_filter_get_private (filter)->launcher;
  GstFlowReturn flow = get_ready (filter);
  GstClInput input;

  if (flow != GST_FLOW_OK)
    return flow;

  if (gst_cl_input_open (
          &input, launcher, inbuf, &GST_VIDEO_FILTER (filter)->in_info)) {
    gst_cl_filter_launch_frame (
        filter, GST_CL_EFFECT_MEASURE, inbuf, &input, &input.info, NULL);
    take_pixels (filter, inbuf, &input);
    *held = input;
    held->block = input.block ? gst_cl_block_ref (input.block) : NULL;
  }
  if (!gst_cl_launcher_submit (launcher, NULL) || !held->block)
    return GST_FLOW_ERROR;

  copy_metadata (filter, inbuf, shell);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_filter_draw_held (GstClFilter *filter, GstBuffer *shell,
    const GstClInput *held, GstBuffer **outbuf)
{
  GstFlowReturn flow = get_ready (filter);

  if (flow == GST_FLOW_OK)
    flow = transform (filter, shell, held, outbuf);
  g_atomic_pointer_add (
      &gst_cl_filter_get_private (filter)->frames, flow == GST_FLOW_OK);
  return flow;
}

/* Has the frame moved, passed through or transformed. */
static GstFlowReturn
route (GstClFilter *filter, GstBuffer *inbuf, GstBuffer **outbuf)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClLauncher *launcher = priv->launcher;

  /* A neighbour's message, during negotiation, may have led to a stop. */
  if (!launcher)
    return GST_FLOW_FLUSHING;

  if (priv->move) {
    if (gst_cl_reporter_has_failed (gst_cl_launcher_get_reporter (launcher)))
      return GST_FLOW_ERROR;

    GstFlowReturn flow = priv->move (filter, launcher, inbuf, outbuf);
    if (flow != GST_FLOW_OK)
      return flow;
    if (*outbuf != inbuf) {
      copy_metadata (filter, inbuf, *outbuf);
      return GST_FLOW_OK;
    }
  }

  GstFlowReturn flow = get_ready (filter);
  if (flow != GST_FLOW_OK)
    return flow;
  if (gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (filter)))
    return gst_cl_launcher_drain (launcher) ? GST_FLOW_OK : GST_FLOW_ERROR;
  return transform (filter, inbuf, NULL, outbuf);
}

GstFlowReturn
gst_cl_filter_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstClFilter *filter = GST_CL_FILTER (trans);
  GstBuffer *inbuf = g_steal_pointer (&trans->queued_buf);
  GstFlowReturn flow = GST_FLOW_OK;

  *outbuf = inbuf;
  if (inbuf && gst_cl_buffer_has_frame (inbuf)) {
    flow = route (filter, inbuf, outbuf);
    if (*outbuf != inbuf)
      gst_buffer_unref (inbuf);
    if (flow == GST_FLOW_OK) {
      gst_cl_filter_keep_pace (filter);
      gst_cl_filter_build_spares (filter);
      g_atomic_pointer_add (&gst_cl_filter_get_private (filter)->frames, 1);
    }
  }

  /* This posts the frame's messages, so the element may stop in it. */
  gst_cl_deferral_end (TRUE);

  /* The source would answer with an error of its own, into the stop. */
  return flow == GST_FLOW_ERROR && gst_cl_filter_is_flushing (filter)
      ? GST_FLOW_FLUSHING
      : flow;
}

/* The deferral ends before the frame is pushed, or here if none is. */
GstFlowReturn
gst_cl_filter_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GST_CL_DEFER_REPORTS;

  return gst_cl_filter_get_private (GST_CL_FILTER (parent))
      ->stock_chain (pad, parent, buffer);
}
