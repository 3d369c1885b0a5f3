/* Copies frames between CUDA memory and blocks, without leaving the card.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcuda.h"

#include <gst/video/video.h>

/* Belongs to one thread. Failures go to its launcher. */
typedef struct _GstClBridge GstClBridge;

GstClBridge *gst_cl_bridge_new (GstClLauncher *launcher);
/* Does not need the launcher any more. */
void gst_cl_bridge_free (GstClBridge *self);

/* Returns why @buffer, whose caps give @info, must go through the host. Else it
 * returns NULL, and @buffer may be given to one of the next two. */
const gchar *gst_cl_bridge_find_obstacle (
    GstClBridge *self, GstBuffer *buffer, const GstVideoInfo *info);

/* Copies @buffer to @offset in @block, in the layout of @info. When it returns,
 * @buffer is no longer read. */
gboolean gst_cl_bridge_read (GstClBridge *self, GstBuffer *buffer,
    const GstVideoInfo *info, GstClBlock *block, gsize offset);

/* Fills @buffer from the frame that @info places in @block, and waits for that.
 */
gboolean gst_cl_bridge_write (GstClBridge *self, GstBuffer *buffer,
    const GstVideoInfo *info, GstClBlock *block);

/* Fails @launcher, for a CUDA memory whose map has failed. */
void gst_cl_bridge_fail_to_map (GstClLauncher *launcher);
