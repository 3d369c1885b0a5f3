/* Turns a case into a row of the report.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "measure.h"

#include "ffmpeg.h"
#include "peers.h"
#include "pipeline.h"
#include "pixels.h"
#include "start.h"

#include <unistd.h>

static gboolean
is_third_party (const Setup *setup)
{
  return setup->open == peer_open_npp || setup->open == peer_open_opencv ||
      setup->open == ffmpeg_open || setup->open == pipeline_open_stock;
}

/* Without its peer, a case still gives our own time. */
static gboolean
open_peer (const Case *item, guint variant, gboolean with_peers,
    GPtrArray *subjects, Row *row, GError **error)
{
  g_autoptr (GError) failure = NULL;
  Setup setup = item->peer;
  Subject *peer = NULL;

  setup.variant = variant;
  if (!with_peers && is_third_party (&setup))
    bench_fail (&failure, ABSENT, "%s is left out", item->peer_name);
  else
    peer = setup.open (&setup, &failure);

  if (peer) {
    g_ptr_array_add (subjects, peer);
  } else if (g_error_matches (failure, BENCH_ERROR, BENCH_ERROR_ABSENT)) {
    report_set_text (row->note, "%s", failure->message);
  } else {
    g_propagate_error (error, g_steal_pointer (&failure));
    return FALSE;
  }
  return TRUE;
}

/* Gives ours, and then each variant of the peer that is present. */
static GPtrArray *
open_subjects (const Case *item, gboolean with_peers, Row *row, GError **error)
{
  g_autoptr (GPtrArray) subjects =
      g_ptr_array_new_with_free_func ((GDestroyNotify) subject_free);
  Subject *ours = item->ours.open (&item->ours, error);

  if (!ours)
    return NULL;

  g_ptr_array_add (subjects, ours);
  for (guint i = 0; item->peer.open && i <= item->extra_peers; i++) {
    if (!open_peer (item, i, with_peers, subjects, row, error))
      return NULL;
  }
  if (subjects->len > 1)
    row->note[0] = '\0';
  return g_steal_pointer (&subjects);
}

static gboolean
check_subjects (const Case *item, GPtrArray *subjects, GError **error)
{
  for (guint i = 0; i < subjects->len; i++) {
    Subject *subject = subjects->pdata[i];

    if (subject->check
            ? !subject->check (subject, error)
            : !likeness_check (subject, &item->ours, item->likeness, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
measure_times (const Case *item, const Effort *effort, gboolean with_peers,
    Row *row, GError **error)
{
  g_autoptr (GPtrArray) subjects = open_subjects (item, with_peers, row, error);
  g_autofree Timing *timings = g_new (Timing, 2 + item->extra_peers);
  Effort stretched = { effort->rounds,
    effort->round_seconds * MAX (item->stretch, 1) };
  gdouble peer_scale = 1e6 * (item->work > 0 ? item->work : 1);
  Timing peer = { 0 };

  if (!subjects ||
      !rounds_measure ((Subject **) subjects->pdata, subjects->len, &stretched,
          timings, error))
    return FALSE;

  for (guint i = 1; i < subjects->len; i++) {
    const gchar *version = ((Subject *) subjects->pdata[i])->version;

    if (i > 1 && timings[i].median >= peer.median)
      continue;
    peer = timings[i];
    if (version)
      report_set_text (row->peer_name, "%s %s", item->peer_name, version);
  }

  if (item->method == METHOD_LIVE_LOAD)
    peer.median = peer.best = 1.0 / BENCH_FPS;
  else if (item->rate > 0)
    peer.median = peer.best = 1 / item->rate;
  row->ours = 1e6 * timings[0].median;
  row->ours_best = 1e6 * timings[0].best;
  row->peer = peer_scale * peer.median;
  row->peer_best = peer_scale * peer.best;
  row->spread = MAX (timings[0].spread, peer.spread);
  return check_subjects (item, subjects, error);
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
  report_set_text (row->filter, "%s%s%s", item->ours.filter,
      item->ours.output ? " ! " : "",
      item->ours.output ? item->ours.output : "");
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
