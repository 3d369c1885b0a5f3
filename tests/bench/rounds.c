/* Times subjects in interleaved rounds, so that noise hits all alike.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "rounds.h"

#include <stdlib.h>

/* Warms up too. Gives 0 on failure. */
static guint
frames_per_round (Subject *subject, const Effort *effort, GError **error)
{
  guint frames = MAX (subject->least_frames, 1);

  for (;; frames *= 4) {
    gdouble start = bench_now (), elapsed;

    if (subject->run (subject, frames, error) < 0)
      return 0;
    elapsed = bench_now () - start;
    if (elapsed >= effort->round_seconds / 4)
      return MAX (MAX (subject->least_frames, 1),
          (guint) (frames * effort->round_seconds / elapsed));
  }
}

static int
compare_doubles (const void *a, const void *b)
{
  gdouble left = *(const gdouble *) a, right = *(const gdouble *) b;

  return (left > right) - (left < right);
}

static Timing
summarise (gdouble *times, guint rounds)
{
  qsort (times, rounds, sizeof *times, compare_doubles);
  return (Timing){ times[0], times[rounds / 2],
    (times[rounds - 1 - rounds / 4] - times[rounds / 4]) / times[rounds / 2] };
}

gboolean
rounds_measure (Subject **subjects, guint count, const Effort *effort,
    Timing *timings, GError **error)
{
  gsize rounds = effort->rounds;
  g_autofree guint *frames = g_new (guint, count);
  g_autofree gdouble *times = g_new (gdouble, count * rounds);

  for (guint i = 0; i < count; i++) {
    frames[i] = frames_per_round (subjects[i], effort, error);
    if (!frames[i])
      return FALSE;
  }
  for (gsize round = 0; round < rounds; round++) {
    for (guint i = 0; i < count; i++) {
      gdouble time = subjects[i]->run (subjects[i], frames[i], error);

      if (time < 0)
        return FALSE;
      times[i * rounds + round] = time;
    }
  }
  for (guint i = 0; i < count; i++)
    timings[i] = summarise (times + i * rounds, rounds);
  return TRUE;
}
