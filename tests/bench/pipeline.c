/* GStreamer pipelines as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pipeline.h"

#include "limit.h"
#include "pixels.h"

#include <time.h>

#define MAX_WARM_UP_ROUNDS 12

typedef struct {
  Subject subject;
  Feed feed;
  GPtrArray *streams;
  Subject *added; /* its time counts too */
} Pipeline;

typedef struct {
  Stream *stream;
  guint frames;
  GThread *thread;
} Share;

/* Gives the error. */
static gpointer
push_share (gpointer data)
{
  Share *share = data;
  GError *error = NULL;

  stream_push (share->stream, share->frames, &error);
  return error;
}

static gboolean
push_to_all (Pipeline *self, guint frames, GError **error)
{
  g_autofree Share *shares = g_new (Share, self->streams->len);
  GError *first_error = NULL;

  for (guint i = 0; i < self->streams->len; i++) {
    shares[i] = (Share){ self->streams->pdata[i], frames };
    shares[i].thread = g_thread_new ("source", push_share, &shares[i]);
  }
  for (guint i = 0; i < self->streams->len; i++) {
    g_autoptr (GError) failure = g_thread_join (shares[i].thread);

    if (!first_error)
      first_error = g_steal_pointer (&failure);
  }
  if (first_error)
    g_propagate_error (error, first_error);
  return !first_error;
}

static gdouble
read_clock (const Pipeline *self)
{
  return self->feed == FEED_LIVE ? (gdouble) clock () / CLOCKS_PER_SEC
                                 : bench_now ();
}

static gdouble
pipeline_run (Subject *subject, guint frames, GError **error)
{
  Pipeline *self = (Pipeline *) subject;
  guint streams = self->streams->len;
  gdouble added =
      self->added ? self->added->run (self->added, frames, error) : 0;
  gdouble start = read_clock (self);

  if (added < 0)
    return -1;
  if (streams > 1 ? !push_to_all (self, frames, error)
                  : !stream_push (self->streams->pdata[0], frames, error))
    return -1;
  return added + (read_clock (self) - start) / frames / streams;
}

/* Else the time is not that of the kernels alone. */
static gboolean
check_resident (Stream *stream, GError **error)
{
  guint64 before = stream_get_counter (stream, "uploads") +
      stream_get_counter (stream, "downloads");

  if (!stream_push (stream, BENCH_RING, error))
    return FALSE;
  if (stream_get_counter (stream, "uploads") +
          stream_get_counter (stream, "downloads") - before <
      BENCH_RING)
    return TRUE;
  bench_fail (error, FAILED, "the frames do not stay on the device");
  return FALSE;
}

static gboolean
pipeline_check (Subject *subject, GError **error)
{
  Pipeline *self = (Pipeline *) subject;

  if (self->feed == FEED_RESIDENT &&
      !check_resident (self->streams->pdata[0], error))
    return FALSE;
  for (guint i = 0; i < self->streams->len; i++)
    if (!pixels_check (self->streams->pdata[i], error))
      return FALSE;
  return !self->added || self->added->check (self->added, error);
}

static Picture *
pipeline_draw (Subject *subject, guint frames, GError **error)
{
  return pixels_draw (((Pipeline *) subject)->streams->pdata[0], frames, error);
}

static void
pipeline_free (Subject *subject)
{
  Pipeline *self = (Pipeline *) subject;

  g_ptr_array_unref (self->streams);
  g_clear_pointer (&self->added, subject_free);
  g_free (self);
}

/* Pinning a new frame takes as long as filtering dozens. */
static gboolean
warm_up (Pipeline *self, const Setup *setup, GError **error)
{
  Stream *first = self->streams->pdata[0];
  guint frames = 2 * BENCH_RING + pixels_get_history (setup->filter);

  for (guint round = 0; round < MAX_WARM_UP_ROUNDS; round++) {
    guint64 before = stream_get_counter (first, "allocations");

    if (pipeline_run (&self->subject, frames, error) < 0)
      return FALSE;
    if (stream_get_counter (first, "allocations") == before)
      break;
  }
  return TRUE;
}

Subject *
pipeline_open (const Setup *setup, GError **error)
{
  Pipeline *self = g_new0 (Pipeline, 1);
  g_autoptr (Subject) subject = &self->subject;

  self->subject = (Subject){ pipeline_run, pipeline_check, pipeline_free,
    setup->feed == FEED_LIVE ? 15 : 3, pipeline_draw };
  self->feed = setup->feed;
  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify) stream_free);

  for (guint i = 0; i <= setup->extra_streams; i++) {
    Stream *stream = stream_new (setup, error);

    if (!stream)
      return NULL;
    g_ptr_array_add (self->streams, stream);
  }
  return warm_up (self, setup, error) ? g_steal_pointer (&subject) : NULL;
}

Subject *
pipeline_open_stock (const Setup *setup, GError **error)
{
  g_auto (GStrv) words = g_strsplit (setup->filter, " ", 2);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (words[0]);
  Subject *subject;

  if (!factory) {
    bench_fail (error, ABSENT, "GStreamer's %s is absent", words[0]);
    return NULL;
  }
  subject = pipeline_open (setup, error);
  if (subject)
    subject->check = NULL;
  return subject;
}

Subject *
pipeline_open_lone_limit (const Setup *setup, GError **error)
{
  g_autoptr (Subject) round_trip = limit_open_pinned (setup, error);
  Setup resident = *setup;
  Subject *kernels;

  resident.feed = FEED_RESIDENT;
  kernels = round_trip ? pipeline_open (&resident, error) : NULL;
  if (kernels)
    ((Pipeline *) kernels)->added = g_steal_pointer (&round_trip);
  return kernels;
}
