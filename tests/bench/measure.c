/* Turns a case into a row of the report.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "measure.h"

#include "peers.h"
#include "pipeline.h"
#include "pixels.h"
#include "start.h"

#include <unistd.h>

static gboolean
is_third_party (const Setup *setup)
{
  return setup->open == peer_open_npp || setup->open == peer_open_opencv ||
      setup->open == peer_open_ffmpeg || setup->open == pipeline_open_stock;
}

/* Without its peer, a case still gives our own time. */
static gboolean
open_peer (const Case *item, gboolean with_peers, Subject **peer, Row *row,
    GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!item->peer.open)
    return TRUE;
  if (!with_peers && is_third_party (&item->peer))
    bench_fail (&failure, ABSENT, "%s is left out", item->peer_name);
  else
    *peer = item->peer.open (&item->peer, &failure);

  if (g_error_matches (failure, BENCH_ERROR, BENCH_ERROR_ABSENT)) {
    report_set_text (row->note, "%s", failure->message);
  } else if (failure) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return FALSE;
  }
  return TRUE;
}

static gboolean
measure_times (const Case *item, const Effort *effort, gboolean with_peers,
    Row *row, GError **error)
{
  g_autoptr (Subject) ours = item->ours.open (&item->ours, error);
  g_autoptr (Subject) peer = NULL;
  Effort stretched = { effort->rounds,
    effort->round_seconds * MAX (item->stretch, 1) };
  gdouble peer_scale = 1e6 * (item->work > 0 ? item->work : 1);
  Timing timings[2] = { 0 };

  if (!ours || !open_peer (item, with_peers, &peer, row, error) ||
      !rounds_measure ((Subject *[]){ ours, peer }, peer ? 2 : 1, &stretched,
          timings, error))
    return FALSE;

  if (item->method == METHOD_LIVE_LOAD)
    timings[1].median = timings[1].best = 1.0 / BENCH_FPS;
  else if (item->rate > 0)
    timings[1].median = timings[1].best = 1 / item->rate;
  row->ours = 1e6 * timings[0].median;
  row->ours_best = 1e6 * timings[0].best;
  row->peer = peer_scale * timings[1].median;
  row->peer_best = peer_scale * timings[1].best;
  row->spread = MAX (timings[0].spread, timings[1].spread);

  return ours->check (ours, error) &&
      (!peer || !peer->check || peer->check (peer, error));
}

static gdouble
read_gauge (const Case *item, Stream *stream)
{
  g_autofree gchar *pages = NULL;
  gchar *resident;

  if (item->method == METHOD_ALLOCATIONS)
    return (gdouble) stream_get_counter (stream, "allocations");
  if (!g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL))
    return 0;
  g_ascii_strtod (pages, &resident);
  return g_ascii_strtod (resident, NULL) * getpagesize () / 1e6;
}

static gboolean
measure_memory (
    const Case *item, const Effort *effort, Row *row, GError **error)
{
  const guint batch = 32;
  g_autoptr (Stream) stream = stream_new (&item->ours, error);
  gdouble warm_up = 2 * effort->rounds * effort->round_seconds;
  gdouble start;
  guint batches = 0;

  if (!stream || !stream_push (stream, batch, error))
    return FALSE;
  for (start = bench_now (); !batches || bench_now () - start < warm_up;
       batches++)
    if (!stream_push (stream, batch, error))
      return FALSE;
  row->peer = read_gauge (item, stream);
  if (!stream_push (stream, 4 * batches * batch, error))
    return FALSE;
  row->ours = read_gauge (item, stream);
  return pixels_check (stream, error);
}

static gboolean
measure_in_processes (const Case *item, Row *row, GError **error)
{
  static const StartPair pairs[] = {
    [METHOD_FIRST_FRAME] = { { "--first-frame", "--first-frame" }, 1 },
    [METHOD_HEAVY_NEIGHBOUR] = { { "--beside=heavy-apart", "--beside=heavy" },
        0 },
    [METHOD_COMPILING_NEIGHBOUR] = { { "--beside=compiling-apart",
                                         "--beside=compiling" },
        2 },
  };
  gdouble seconds[2];

  if (!start_measure (&item->ours, &pairs[item->method], seconds, error))
    return FALSE;
  row->peer = 1e3 * seconds[0];
  row->ours = 1e3 * seconds[1];
  return TRUE;
}

void
measure_describe (const Case *item, Row *row)
{
  static const gchar *const units[] = {
    [METHOD_SPEED] = "us",
    [METHOD_COST] = "us",
    [METHOD_LIVE_LOAD] = "us",
    [METHOD_RESIDENT_SET] = "MB",
    [METHOD_ALLOCATIONS] = "",
    [METHOD_FIRST_FRAME] = "ms",
    [METHOD_HEAVY_NEIGHBOUR] = "ms",
    [METHOD_COMPILING_NEIGHBOUR] = "ms",
  };

  *row = (Row){ .target = item->target,
    .at_most = item->method != METHOD_SPEED &&
        item->method != METHOD_HEAVY_NEIGHBOUR };
  report_set_text (row->name, "%s", item->name);
  report_set_text (row->filter, "%s", item->ours.filter);
  report_set_text (row->frame, "%dx%d %s", item->ours.width, item->ours.height,
      gst_video_format_to_string (item->ours.format));
  report_set_text (row->peer_name, "%s", item->peer_name);
  report_set_text (row->unit, "%s", units[item->method]);
}

static Verdict
judge (Row *row)
{
  if (row->peer <= 0)
    return VERDICT_NO_PEER;
  row->ratio = row->at_most ? row->ours / row->peer : row->peer / row->ours;
  if (row->target <= 0)
    return VERDICT_NO_TARGET;
  return (row->at_most ? row->ratio <= row->target : row->ratio >= row->target)
      ? VERDICT_MET
      : VERDICT_MISSED;
}

void
measure_case (
    const Case *item, const Effort *effort, gboolean with_peers, Row *row)
{
  g_autoptr (GError) error = NULL;

  if (item->method >= METHOD_FIRST_FRAME)
    measure_in_processes (item, row, &error);
  else if (item->method == METHOD_RESIDENT_SET ||
      item->method == METHOD_ALLOCATIONS)
    measure_memory (item, effort, row, &error);
  else
    measure_times (item, effort, with_peers, row, &error);

  if (!error) {
    row->verdict = judge (row);
    return;
  }
  report_set_text (row->note, "%s", error->message);
  row->verdict = g_error_matches (error, BENCH_ERROR, BENCH_ERROR_PIXELS)
      ? VERDICT_WRONG_PIXELS
      : VERDICT_FAILED;
}
