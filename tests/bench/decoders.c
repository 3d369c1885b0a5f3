/* Streams of NVIDIA's H.264 decoder as a subject.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "decoders.h"

#include "cuda/cameras.h"

#define CLIP_FRAMES 30
/* Of each stream in a round, so that its start and its end weigh little. */
#define LEAST_FRAMES (2 * CLIP_FRAMES)

typedef struct {
  Subject subject;
  Cameras *cameras;
} Decoders;

static gdouble
decoders_run (Subject *subject, guint frames, GError **error)
{
  Cameras *cameras = ((Decoders *) subject)->cameras;
  gdouble start = bench_now ();
  guint played = cameras_play (cameras, frames, error);

  return played ? (bench_now () - start) / played : -1;
}

static gboolean
decoders_check (Subject *subject, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (cameras_check (((Decoders *) subject)->cameras, &failure))
    return TRUE;
  if (g_error_matches (failure, CAMERAS_ERROR, CAMERAS_ERROR_PIXELS))
    bench_fail (error, PIXELS, "%s", failure->message);
  else
    bench_fail (error, FAILED, "%s", failure->message);
  return FALSE;
}

static void
decoders_free (Subject *subject)
{
  cameras_free (((Decoders *) subject)->cameras);
  g_free (subject);
}

Subject *
decoders_open (const Setup *setup, GError **error)
{
  g_autoptr (GPtrArray) clip = clip_new ();
  Cameras *cameras =
      clip_record (clip, setup->width, setup->height, CLIP_FRAMES, error)
      ? cameras_new (clip, setup->extra_streams + 1, setup->filter, error)
      : NULL;

  if (!cameras)
    return NULL;

  Decoders *self = g_new (Decoders, 1);
  *self =
      (Decoders){ { decoders_run, decoders_check, decoders_free, LEAST_FRAMES },
        cameras };
  return &self->subject;
}
