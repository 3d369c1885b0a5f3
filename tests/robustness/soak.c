/* Several pipelines on one device, with random settings, seeks and restarts.
 * Memory must level off, and sampled frames must match the reference.
 *
 * It runs for SOAK_SECONDS, or if SOAK_FRAMES is set, until so many have left
 * the pipelines, not counting passthrough. SOAK_SEED varies it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "layer/layer.h"
#include "usage.h"

#include <gst/base/gstbasetransform.h>

#define TICK_US 10000
#define FRAMES_PER_CHECK 3
#define N_PARTS 10
/* Room for idle storage, whose peak keeps rising for a while. */
#define MAX_GROWTH (8 << 20)
/* A buffer pool has two, and how many pools there are depends on settings. */
#define MAX_POOL_DESCRIPTORS 26

static const gchar *const formats[] = { "GRAY8", "NV12", "I420", "YUY2", "RGBA",
  NULL };

/* Atomic. */
static gsize n_frames, n_checked;

/* The streaming thread's, but for the request. */
typedef struct {
  const Filter *filter;
  GRand *rand;
  gint change_requested;
  gchar *description;
  gboolean has_history;
  Reference *reference;
  gint frames_to_check;
} Stage;

typedef struct {
  App *app;
  gint n_stages;
  Stage *stages;
} Stream;

static void
read_info (GstPad *pad, GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  fail_unless (gst_video_info_from_caps (info, caps));
}

static Picture *
read_picture (GstPad *pad, GstPadProbeInfo *probe)
{
  GstVideoInfo info;

  read_info (pad, &info);
  Picture *picture =
      picture_new_from_buffer (&info, GST_PAD_PROBE_INFO_BUFFER (probe));
  fail_unless (picture, "a frame cannot be mapped");
  return picture;
}

static void
change_settings (Stage *stage, GstPad *pad)
{
  GstVideoInfo info;

  read_info (pad, &info);
  g_autofree gchar *settings =
      filter_draw_settings (stage->filter, stage->rand, &info);

  element_set (GST_PAD_PARENT (pad), settings);
  g_free (stage->description);
  stage->description = g_strjoin (" ", stage->filter->name, settings, NULL);
  g_clear_pointer (&stage->reference, reference_free);
  stage->reference = filter_new_reference (stage->description);

  gboolean keeps_history = filter_keeps_history (stage->description);
  /* The new reference has not seen the frames that the element remembers. */
  stage->frames_to_check =
      !stage->reference || (keeps_history && stage->has_history)
      ? 0
      : FRAMES_PER_CHECK;
  stage->has_history = keeps_history;
}

static GstPadProbeReturn
on_event (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Stage *stage = data;

  /* One follows each seek and restart. */
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (probe)) == GST_EVENT_SEGMENT) {
    stage->has_history = FALSE;
    g_atomic_int_set (&stage->change_requested, TRUE);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_input (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Stage *stage = data;

  if (g_atomic_int_compare_and_exchange (&stage->change_requested, TRUE, FALSE))
    change_settings (stage, pad);

  if (stage->frames_to_check > 0) {
    g_autoptr (Picture) input = read_picture (pad, probe);

    reference_push (stage->reference, input);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Stage *stage = data;

  if (stage->frames_to_check > 0) {
    g_autoptr (Picture) output = read_picture (pad, probe);
    g_autofree gchar *mismatch =
        reference_compare (stage->reference, output, 3);

    fail_if (mismatch, "%.1500s: %s", stage->description, mismatch);
    stage->frames_to_check--;
    g_atomic_pointer_add (&n_checked, 1);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *probe, gpointer filter)
{
  if (!gst_base_transform_is_passthrough (filter))
    g_atomic_pointer_add (&n_frames, 1);
  return GST_PAD_PROBE_OK;
}

static void
restart (Stream *stream, GRand *rand)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, formats[draw_int (rand, 0, G_N_ELEMENTS (formats) - 2)],
      "width", G_TYPE_INT, draw_int (rand, 17, 40), "height", G_TYPE_INT,
      draw_int (rand, 9, 24), NULL);

  app_set_state (
      stream->app, draw_one_in (rand, 2) ? GST_STATE_NULL : GST_STATE_READY);
  g_object_set (app_get (stream->app, "caps"), "caps", caps, NULL);
  g_object_set (app_get (stream->app, "foreign"), "drop-allocation",
      draw_one_in (rand, 3), NULL);
  app_set_state (stream->app, GST_STATE_PLAYING);
}

static void
stream_init (
    Stream *stream, const Filter *const *chain, gint length, GRand *rand)
{
  g_autoptr (GString) filters = g_string_new (NULL);

  for (gint i = 0; i < length; i++)
    g_string_append_printf (
        filters, "%s name=%s ! ", chain[i]->name, chain[i]->name);
  stream->app =
      app_new (SOURCE " ! capsfilter name=caps ! "
                      "identity name=foreign ! %s queue max-size-buffers=8 ! "
                      "fakesink",
          filters->str);

  stream->n_stages = length;
  stream->stages = g_new (Stage, length);
  for (gint i = 0; i < length; i++) {
    GstBaseTransform *filter =
        GST_BASE_TRANSFORM (app_get (stream->app, chain[i]->name));
    Stage *stage = &stream->stages[i];

    *stage = (Stage){ chain[i], g_rand_new_with_seed (g_rand_int (rand)) };
    gst_pad_add_probe (filter->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
        on_event, stage, NULL);
    gst_pad_add_probe (
        filter->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, on_input, stage, NULL);
    gst_pad_add_probe (
        filter->srcpad, GST_PAD_PROBE_TYPE_BUFFER, on_output, stage, NULL);
    if (i == length - 1)
      gst_pad_add_probe (
          filter->srcpad, GST_PAD_PROBE_TYPE_BUFFER, count_frame, filter, NULL);
  }
  restart (stream, rand);
}

static void
stream_clear (Stream *stream)
{
  app_set_state (stream->app, GST_STATE_READY);
  app_free (stream->app);
  for (gint i = 0; i < stream->n_stages; i++) {
    g_rand_free (stream->stages[i].rand);
    g_free (stream->stages[i].description);
    g_clear_pointer (&stream->stages[i].reference, reference_free);
  }
  g_free (stream->stages);
}

static void
disturb (Stream *stream, GRand *rand)
{
  Stage *stage = &stream->stages[draw_int (rand, 0, stream->n_stages - 1)];

  if (draw_one_in (rand, 12)) {
    restart (stream, rand);
  } else if (draw_one_in (rand, 8)) {
    fail_unless (
        gst_element_seek_simple (stream->app->pipeline, GST_FORMAT_TIME,
            GST_SEEK_FLAG_FLUSH, draw_int (rand, 0, 99) * GST_SECOND));
  } else {
    g_atomic_int_set (&stage->change_requested, TRUE);
  }
  /* This also empties the bus. */
  app_set_state (stream->app, GST_STATE_PLAYING);
}

/* So that neither the time nor the memory of a build is in the run. */
static void
build_programs (void)
{
  FOR_EACH_FILTER (format, formats) {
    g_autoptr (Picture) input =
        picture_new (gst_video_format_from_string (format), 8, 8);

    FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_KERNEL)) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);

      picture_unref (rig_filter (rig, input));
    }
  }
}

static guint64
read_variable (const gchar *name, guint64 fallback)
{
  const gchar *text = g_getenv (name);

  return text ? g_ascii_strtoull (text, NULL, 10) : fallback;
}

static gdouble
seconds_since (gint64 start)
{
  return (gdouble) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
}

static gdouble
progress (gint64 start)
{
  guint64 frames = read_variable ("SOAK_FRAMES", 0);

  return frames
      ? (gdouble) (gsize) g_atomic_pointer_get (&n_frames) / (gdouble) frames
      : seconds_since (start) / (gdouble) read_variable ("SOAK_SECONDS", 4);
}

/* Frames in flight come and go; a leak raises the lowest use too. */
static Usage
run_part (
    Stream *streams, gint n_streams, GRand *rand, gint64 start, gdouble until)
{
  Usage lowest = usage_measure ();

  for (guint tick = 1; progress (start) < until; tick++) {
    disturb (&streams[draw_int (rand, 0, n_streams - 1)], rand);
    g_usleep (TICK_US);
    if (tick % 16 == 0) {
      Usage now = usage_measure ();

      lowest = (Usage){ MIN (lowest.heap_bytes, now.heap_bytes),
        MIN (lowest.threads, now.threads),
        MIN (lowest.descriptors, now.descriptors),
        MIN (lowest.opencl_objects, now.opencl_objects) };
    }
  }
  return lowest;
}

GST_START_TEST (memory_is_level_and_pixels_are_right)
{
  g_autoptr (GRand) rand =
      g_rand_new_with_seed (read_variable ("SOAK_SEED", 1));
  gint n_filters = (gint) g_strv_length ((GStrv) filters_with (TYPICAL));
  /* The chain of all filters, then each alone. */
  gint n_streams = 1 + n_filters;
  g_autofree Stream *streams = g_new0 (Stream, n_streams);
  Usage parts[N_PARTS];

  layer_install ();
  Rig *holder = rig_new ("%s", all_filters[0]->name);
  build_programs ();
  stream_init (&streams[0], all_filters, n_filters, rand);
  for (gint i = 0; i < n_filters; i++)
    stream_init (&streams[1 + i], &all_filters[i], 1, rand);

  gint64 start = g_get_monotonic_time ();
  g_print ("seconds    frames  checked  heap KiB  threads  files  objects\n");
  for (gint i = 0; i < N_PARTS; i++) {
    parts[i] = run_part (streams, n_streams, rand, start, (i + 1.0) / N_PARTS);
    g_print ("%7.0f %9zu %8zu %9" G_GINT64_FORMAT " %8d %6d %8d\n",
        seconds_since (start), (gsize) g_atomic_pointer_get (&n_frames),
        (gsize) g_atomic_pointer_get (&n_checked), parts[i].heap_bytes >> 10,
        parts[i].threads, parts[i].descriptors, parts[i].opencl_objects);
  }

  for (gint i = 0; i < n_streams; i++)
    stream_clear (&streams[i]);
  rig_free (holder);

  const Usage *middle = &parts[N_PARTS / 2], *last = &parts[N_PARTS - 1];
  fail_unless (n_checked > 0);
  fail_unless (last->heap_bytes - middle->heap_bytes <= MAX_GROWTH);
  fail_unless (last->threads - middle->threads <= 3);
  fail_unless (last->descriptors - middle->descriptors <= MAX_POOL_DESCRIPTORS);
  assert_equals_int (layer_count_objects (), 0);
}
GST_END_TEST;

static Suite *
soak_suite (void)
{
  Suite *suite = suite_create ("soak");
  TCase *tcase = suite_add_case (suite, "soak");

  tcase_set_timeout (tcase, 0);
  tcase_add_test (tcase, memory_is_level_and_pixels_are_right);
  return suite;
}

GST_CHECK_MAIN (soak);
