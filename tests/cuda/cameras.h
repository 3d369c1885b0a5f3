/* Many streams of H.264 through NVIDIA's decoder, in one pipeline.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

#define CAMERAS_ERROR g_quark_from_static_string ("cameras")
enum {
  CAMERAS_ERROR_FAILED,
  CAMERAS_ERROR_PIXELS,
};

/* Whether there are nvh264dec, and x264enc to make its input. */
gboolean cameras_are_possible (void);

/* A clip is an array of GstSample, one for each frame. */
GPtrArray *clip_new (void);
/* Appends moving frames, all different, of which the first is a key frame. */
gboolean clip_record (
    GPtrArray *clip, gint width, gint height, guint frames, GError **error);

typedef struct _Cameras Cameras;

/* Each stream repeats @clip, through `clupload ! @filter ! cldownload` into
 * CUDA memory. With no @filter it is only decoded. A filter must keep no
 * history. */
Cameras *cameras_new (
    GPtrArray *clip, guint count, const gchar *filter, GError **error);
void cameras_free (Cameras *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Cameras, cameras_free)

/* Feeds each stream, and waits for all but the frames that a decoder holds
 * back. Returns how many came out of all streams, or 0 on failure. */
guint cameras_play (Cameras *self, guint frames, GError **error);

/* Checks that no frame has crossed the bus so far, and that the next of each
 * stream have the bytes that the way through the host gives. */
gboolean cameras_check (Cameras *self, GError **error);

/* The first stream's clupload, or NULL. */
GstElement *cameras_get_upload (Cameras *self);
