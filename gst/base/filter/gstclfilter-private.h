/* What the files of the base class share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclinput.h"
#include "base/regions/gstclregions-private.h"
#include "gstclsettings.h"
#include "gstclstreaming.h"

GST_DEBUG_CATEGORY_EXTERN (gst_cl_filter_debug);

typedef struct {
  GstPadChainFunction stock_chain;

  /* Under the object lock. @committed is NULL once it is latched. */
  GstStructure *pending, *committed;
  /* How many values have been set. */
  guint n_set;
  /* From GParamSpec to why its text is bad, if that is to fail the next start.
   */
  GHashTable *bad_texts;
  GstClDevice *device;
  /* Only the streaming thread writes these two. */
  GstClMapping mapping;
  gboolean has_mapping;
  /* The device's statistics when the element last stopped. */
  guint64 uploads, downloads, allocations;

  /* Atomic. */
  gsize frames, frames_in_place;

  /* Under the sink pad's stream lock. */
  GstAllocator *allocator;
  /* What downstream said in the allocation query. */
  GstAllocationParams params;
  gboolean downstream_is_resident, downstream_takes_meta;
  /* Whether several of our filters follow, as behind a tee. */
  gboolean downstream_shares;
  guint downstream_holds;
  /* See gst_cl_block_watch (). */
  gint *output_is_mapped;
  GstClLauncher *launcher;
  GstStructure *latched;
  /* Whether newer ones failed the filter's check. */
  gboolean ignores_settings;
  /* Whether the rest is up to date with the settings and the caps. */
  gboolean configured;
  GstClEffect effect;
  GstClMoveFunc move;
  GstClPicture in_picture, out_picture;
  GstClRegions regions;
  /* The frames that gstcldelay.c holds back, oldest first. */
  GQueue held;
  gboolean liveness_is_known, is_live;
} GstClFilterPrivate;

GstClFilterPrivate *gst_cl_filter_get_private (GstClFilter *filter);

static inline gboolean
gst_cl_buffer_has_frame (GstBuffer *buffer)
{
  return !GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) ||
      gst_buffer_get_size (buffer) > 0;
}

/* gstclmessages.c */
gboolean gst_cl_filter_post_message (GstElement *element, GstMessage *message);
void gst_cl_filter_post_error (GstClFilter *filter, const GError *error);
GstClReporter *gst_cl_filter_new_reporter (
    GstClFilter *filter, GstClDevice *device);

/* gstclsettings.c */
/* For when GObject announces @changed. Returns whether to pass that on. */
gboolean gst_cl_filter_commit_settings (
    GstClFilter *filter, GParamSpec *changed);
gboolean gst_cl_filter_start_settings (GstClFilter *filter, GError **error);
void gst_cl_filter_latch_settings (GstClFilter *filter);
/* For a filter that hides: whether its settings lack a text that was bad. */
gboolean gst_cl_filter_has_bad_text (GstClFilter *filter);

/* gstclallocation.c */
gboolean gst_cl_filter_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query);
gboolean gst_cl_filter_decide_allocation (
    GstBaseTransform *trans, GstQuery *query);
/* Whether downstream can read @buffer as it is laid out. We offer video meta
 * upstream even where downstream does not take it. */
gboolean gst_cl_filter_can_pass_on (GstClFilter *filter, GstBuffer *buffer);

/* gstcldrawing.c */
gboolean gst_cl_is_big_endian (const GstVideoInfo *info);
gboolean gst_cl_filter_is_interlaced (GstClFilter *filter, GstBuffer *buffer);
void gst_cl_filter_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out);
/* Launches the kernels that fill @block, whose layout is in @info. A NULL
 * @block is for a frame that passes untouched. */
void gst_cl_filter_launch_frame (GstClFilter *filter, GstClEffect effect,
    GstBuffer *inbuf, const GstClInput *input, const GstVideoInfo *info,
    GstClBlock *block);

/* gstclconfiguring.c */
void gst_cl_filter_configure (GstClFilter *filter);
gboolean gst_cl_filter_is_idle (GstClFilter *filter);
void gst_cl_filter_before_transform (
    GstBaseTransform *trans, GstBuffer *buffer);

/* gstclwaiting.c */
gboolean gst_cl_filter_is_flushing (GstClFilter *filter);
/* These give up when the sink pad flushes; the first then returns FALSE with no
 * error. */
gboolean gst_cl_filter_wait_for_kernels (GstClFilter *filter, GError **error);
void gst_cl_filter_wait_for_results (GstClFilter *filter);
/* After each frame: lets the messages catch up. */
void gst_cl_filter_keep_pace (GstClFilter *filter);
void gst_cl_filter_build_spares (GstClFilter *filter);

/* gstclstreaming.c */
GstFlowReturn gst_cl_filter_chain (
    GstPad *pad, GstObject *parent, GstBuffer *buffer);
GstFlowReturn gst_cl_filter_generate_output (
    GstBaseTransform *trans, GstBuffer **outbuf);
/* Has the filter measure @inbuf. Sets *@held to its pixels, in a block of their
 * own that is the caller's, and gives the empty @shell all else that it has. */
GstFlowReturn gst_cl_filter_look (
    GstClFilter *filter, GstBuffer *inbuf, GstClInput *held, GstBuffer *shell);
GstFlowReturn gst_cl_filter_draw_held (GstClFilter *filter, GstBuffer *shell,
    const GstClInput *held, GstBuffer **outbuf);
