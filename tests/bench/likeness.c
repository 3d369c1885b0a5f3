/* Checks that another's filter did the job that ours is timed on.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "likeness.h"

#include "pixels.h"

#include <math.h>

static gdouble
mean_difference (
    const Component *a, const Component *b, gint left, gint top, gint side)
{
  gdouble sum = 0;

  for (gint y = top; y < top + side; y++) {
    for (gint x = left; x < left + side; x++)
      sum += component_row (a, y)[x] - component_row (b, y)[x];
  }
  return sum / (side * side);
}

/* In the middle alone, since each library has its own rule for the edges. */
static gdouble
measure_error (const Component *a, const Component *b, gint side)
{
  gdouble sum = 0;
  gint count = 0;

  for (gint y = a->height / 4; y < a->height * 3 / 4; y += side) {
    for (gint x = a->width / 4; x < a->width * 3 / 4; x += side, count++)
      sum += pow (mean_difference (a, b, x, y, side), 2);
  }
  return sqrt (sum / count);
}

/* A peer shows a frame's mean by drawing it. */
static Picture *
draw_ours (const Setup *ours, guint frames, GError **error)
{
  g_autoptr (GString) filter = g_string_new (ours->filter);
  Setup setup = *ours;

  g_string_replace (filter, "draw=false", "draw=true", 0);
  setup.filter = filter->str;
  setup.feed = FEED_LONE;

  g_autoptr (Stream) stream = stream_new (&setup, error);
  return stream ? pixels_draw (stream, frames, error) : NULL;
}

gboolean
likeness_check (
    Subject *peer, const Setup *ours, Likeness likeness, GError **error)
{
  guint frames = 2 + pixels_get_history (ours->filter);
  g_autoptr (Picture) expected = draw_ours (ours, frames, error);
  g_autoptr (Picture) actual =
      expected ? peer->draw (peer, frames, error) : NULL;

  if (!actual)
    return FALSE;

  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (&actual->info); c++) {
    const Component *component = &actual->components[c];
    gint side = MAX (likeness.side, 1);
    /* Smaller squares, in a small picture, leave more of the noise. */
    gint fitting = CLAMP (component->height / 4, 1, side);
    gdouble found =
        measure_error (component, &expected->components[c], fitting);

    if (!(found <= MAX (likeness.error, 1) * side / fitting)) {
      bench_fail (error, PIXELS,
          "the peer's component %u is %.1f code values from ours", c, found);
      return FALSE;
    }
  }
  return TRUE;
}
