/* A small live stream, beside a neighbour that is heavy or is compiling.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "neighbour.h"

#include "pixels.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PERIOD (1 / 30.0)
#define HEAVY_SECONDS 3

enum {
  WAITING,
  STARTING,
  STREAMING,
  STOPPING,
  STOPPED,
  FAILED
};

/* In memory that a neighbour's process shares. */
typedef struct {
  Setup setup;
  gint phase;
} Neighbour;

static void
await_phase (Neighbour *neighbour, gint phase)
{
  while (g_atomic_int_get (&neighbour->phase) < phase)
    g_usleep (1000);
}

static gpointer
run_neighbour (gpointer data)
{
  Neighbour *neighbour = data;

  await_phase (neighbour, STARTING);
  g_autoptr (Stream) stream = stream_new (&neighbour->setup, NULL);
  gboolean right = stream && stream_push (stream, 1, NULL);

  g_atomic_int_compare_and_exchange (&neighbour->phase, STARTING, STREAMING);
  while (right && g_atomic_int_get (&neighbour->phase) == STREAMING)
    right = stream_push (stream, 4, NULL);
  g_atomic_int_set (&neighbour->phase, right ? STOPPED : FAILED);
  return NULL;
}

/* A camera drops the frames that nobody was ready for. Gives 0 on failure. */
static gdouble
time_frames (
    Stream *stream, Neighbour *neighbour, gboolean heavy, GError **error)
{
  gdouble start = bench_now (), last = start, longest = 0;
  guint frames = 0;

  do {
    gdouble late = bench_now () - start;

    g_usleep ((gulong) (1e6 * (((gint) (late / PERIOD) + 1) * PERIOD - late)));
    if (!stream_push (stream, 1, error))
      return 0;
    longest = MAX (longest, bench_now () - last);
    last = bench_now ();
    frames++;
  } while (heavy ? last - start < HEAVY_SECONDS
                 : g_atomic_int_get (&neighbour->phase) == STARTING);
  return heavy ? (last - start) / frames : longest;
}

static gdouble
measure (Neighbour *neighbour, gboolean heavy, GError **error)
{
  Setup camera = { NULL, "cldilate ! clmean", GST_VIDEO_FORMAT_GRAY8, 64, 48,
    FEED_LONE };
  g_autoptr (Stream) stream = stream_new (&camera, error);

  if (!stream || !stream_push (stream, 1, error))
    return 0;

  g_atomic_int_set (&neighbour->phase, STARTING);
  await_phase (neighbour, heavy ? STREAMING : STARTING);
  gdouble seconds = time_frames (stream, neighbour, heavy, error);
  return seconds > 0 && pixels_check (stream, error) ? seconds : 0;
}

gboolean
neighbour_print (const Setup *setup, const gchar *kind, GError **error)
{
  Neighbour *neighbour = mmap (NULL, sizeof *neighbour, PROT_READ | PROT_WRITE,
      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  gboolean apart = g_str_has_suffix (kind, "-apart");

  g_assert (neighbour != MAP_FAILED);
  neighbour->setup = *setup;
  if (apart && fork () == 0) {
    run_neighbour (neighbour);
    _exit (0);
  }

  GThread *thread =
      apart ? NULL : g_thread_new ("neighbour", run_neighbour, neighbour);
  gdouble seconds =
      measure (neighbour, g_str_has_prefix (kind, "heavy"), error);
  gboolean failed =
      g_atomic_int_exchange (&neighbour->phase, STOPPING) == FAILED;

  if (apart)
    wait (NULL);
  else
    g_thread_join (thread);

  if (seconds > 0 && failed)
    bench_fail (error, FAILED, "the neighbour has failed");
  g_print ("%.6f\n", seconds);
  return seconds > 0 && !failed;
}
