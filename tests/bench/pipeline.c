/* GStreamer pipelines as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pipeline.h"

#include "stream.h"

typedef struct {
  Subject subject;
  Stream *stream;
} Pipeline;

static gdouble
pipeline_run (Subject *subject, guint frames, GError **error)
{
  gdouble start = bench_now ();

  if (!stream_push (((Pipeline *) subject)->stream, frames, error))
    return -1;
  return (bench_now () - start) / frames;
}

static void
pipeline_free (Subject *subject)
{
  stream_free (((Pipeline *) subject)->stream);
  g_free (subject);
}

Subject *
pipeline_open (const Setup *setup, GError **error)
{
  g_autoptr (Stream) stream = stream_new (setup, error);
  Pipeline *self;

  if (!stream || !stream_push (stream, 2 * BENCH_RING, error))
    return NULL;
  self = g_new0 (Pipeline, 1);
  self->subject = (Subject){ pipeline_run, NULL, pipeline_free, 4 };
  self->stream = g_steal_pointer (&stream);
  return &self->subject;
}
