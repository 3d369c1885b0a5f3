/* A running pipeline between two bare pads, which cost next to nothing.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

typedef struct _Stream Stream;

/* Starts the pipeline; no frame has passed yet. */
Stream *stream_new (const Setup *setup, GError **error);
void stream_free (Stream *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Stream, stream_free)

/* Pushes frames and returns when the last one has been read. */
gboolean stream_push (Stream *self, guint frames, GError **error);

/* The same with whole pictures: number i is content_fill()'s i % BENCH_RING. */
gboolean stream_push_fresh (Stream *self, guint frames, GError **error);

gboolean stream_push_buffer (Stream *self, GstBuffer *buffer, GError **error);

/* Makes the elements forget the frames so far. */
void stream_flush (Stream *self);

/* Ends the stream. Gives the last frame, and in @message the last element
 * message or NULL. */
GstSample *stream_finish (
    Stream *self, const GstStructure **message, GError **error);

const Setup *stream_get_setup (Stream *self);

/* A field of the first element's `stats`. */
guint64 stream_get_counter (Stream *self, const gchar *name);

GstElement *stream_get_first (Stream *self);
