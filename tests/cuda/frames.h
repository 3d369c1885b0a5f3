/* Frames in CUDA memory, from GStreamer's own library, for a rig.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "support/rig.h"

#define CUDA_CAPS "video/x-raw(memory:CUDAMemory)"

/* The path of the stand-in driver. Without it the real one serves. */
#define STAND_IN_VARIABLE "CUDA_STAND_IN"

/* Whether the libraries are there, and a card if one is needed. */
gboolean cuda_is_possible (void);
/* Call it after the fork. The OpenCL device is then card 0. */
void cuda_start (void);

/* These need the stand-in. See driver.c. */
void cuda_fail (const gchar *call);
void cuda_lack (gint attribute);
gint cuda_count_objects (void);

GstObject *cuda_context_new (guint card);
GstObject *cuda_get_context (GstBuffer *buffer);
/* From GStreamer 1.24 on its memory has a stream, if @with_stream. */
GstBufferPool *cuda_pool_new (GstObject *context, gboolean with_stream);

/* As rig_pack (), into a pool of @context. */
GstBuffer *cuda_pack (
    Rig *rig, const Picture *picture, GstObject *context, gboolean with_stream);
