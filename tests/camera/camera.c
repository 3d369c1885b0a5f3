/* The elements straight behind v4l2src, on the kernel's vivid driver.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "capture.h"

#define CAMERA_BUFFERS 4
/* More than the 32 buffers that V4L2 allows. */
#define HELD_FRAMES 40

static const gchar *const formats[] = { "YUY2", "NV12" };
/* After rw into any element's pool, v4l2src 1.22 keeps the camera busy until
 * the process ends. So it comes last, and each format has its own process. */
static const gchar *const io_modes[] = { "mmap", "dmabuf", "userptr", "rw" };

static void
assert_every_frame_arrived (Capture *capture, guint n_frames)
{
  fail_unless (
      capture->inputs->len == n_frames && capture->outputs->len == n_frames,
      "%s: of %u frames, %u were captured and %u arrived", capture->label,
      n_frames, capture->inputs->len, capture->outputs->len);
}

static Picture *
read_output (Capture *capture, guint index)
{
  return picture_new_from_buffer (
      &capture->info, g_ptr_array_index (capture->outputs, index));
}

static void
assert_no_difference (Capture *capture, guint index, gchar *difference)
{
  fail_if (difference, "%s: frame %u: %s", capture->label, index, difference);
}

/* Rounding errors add up along a chain, so it must equal its elements run one
 * at a time, and each of those is held against the reference. */
static void
verify_chain (Capture *capture)
{
  g_autoptr (GPtrArray) pictures = g_ptr_array_copy (
      capture->inputs, (GCopyFunc) (GCallback) picture_ref, NULL);

  FOR_EACH_FILTER (stage, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", stage);

    for (guint i = 0; i < pictures->len; i++) {
      g_autoptr (Picture) input = pictures->pdata[i];
      g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));

      /* The reference is slow, and cameras are often emulated. */
      if (i == pictures->len - 1 || filter_keeps_history (stage))
        rig_verify (rig, input, output);
      pictures->pdata[i] = rig_unpack (rig, output);
    }
  }

  for (guint i = 0; i < pictures->len; i++) {
    g_autoptr (Picture) output = read_output (capture, i);

    assert_no_difference (
        capture, i, picture_compare (output, pictures->pdata[i], 0));
  }
}

/* vivid prints the time into each frame, which exposes a stale one. */
static void
assert_frames_differ (Capture *capture)
{
  for (guint i = 1; i < capture->inputs->len; i++) {
    g_autofree gchar *difference = picture_compare (
        capture->inputs->pdata[i], capture->inputs->pdata[i - 1], 0);

    fail_unless (difference, "%s: frame %u is a repeat", capture->label, i);
  }
}

static guint64
get_stat (Capture *capture, const gchar *element, const gchar *field)
{
  g_autoptr (GstElement) filter = capture_get_element (capture, element);
  g_autoptr (GstStructure) stats = NULL;
  guint64 value;

  g_object_get (filter, "stats", &stats, NULL);
  fail_unless (gst_structure_get_uint64 (stats, field, &value));
  return value;
}

static void
check_io_mode (const gchar *io_mode, const gchar *format)
{
  /* Enough for each of the camera's buffers to come round again. */
  const guint n_frames = CAMERA_BUFFERS + 2;
  g_autofree gchar *camera =
      g_strdup_printf ("io-mode=%s num-buffers=%u", io_mode, n_frames);
  const gchar *const *stages = filters_with (TYPICAL);
  g_autofree gchar *rest = g_strjoinv (" ! ", (gchar **) stages + 1);
  g_autofree gchar *chain =
      g_strdup_printf ("%s name=first ! %s ! queue", stages[0], rest);
  g_autoptr (Capture) capture = capture_new (camera, format, chain);

  capture_finish (capture);
  assert_every_frame_arrived (capture, n_frames);
  assert_frames_differ (capture);
  verify_chain (capture);

  /* read() fills the very buffers that the first element offered. */
  if (g_str_equal (io_mode, "rw")) {
    fail_unless_equals_uint64 (
        get_stat (capture, "first", "frames-in-place"), n_frames);
  }
}

GST_START_TEST (test_chain_in_every_io_mode)
{
  for (gsize i = 0; i < G_N_ELEMENTS (io_modes); i++)
    check_io_mode (io_modes[i], formats[__i__]);
}
GST_END_TEST;

/* v4l2src adds buffers when it runs dry, where the driver lets it. So a camera
 * that would have starved shows as one that used more than it began with. */
static void
check_camera_keeps_its_buffers (const gchar *io_mode, const gchar *filter)
{
  const guint n_frames = HELD_FRAMES;
  g_autofree gchar *camera =
      g_strdup_printf ("io-mode=%s num-buffers=%u", io_mode, n_frames);
  g_autoptr (Capture) capture = capture_new (camera, "NV12", filter);
  g_autoptr (Reference) reference = filter_new_reference (filter);

  capture_finish (capture);
  assert_every_frame_arrived (capture, n_frames);
  fail_unless (g_hash_table_size (capture->camera_memories) <= CAMERA_BUFFERS,
      "%s: the camera needed %u buffers", capture->label,
      g_hash_table_size (capture->camera_memories));

  for (guint i = 0; i < n_frames; i++)
    reference_push (reference, capture->inputs->pdata[i]);
  g_autoptr (Picture) last = read_output (capture, n_frames - 1);
  assert_no_difference (
      capture, n_frames - 1, reference_compare (reference, last, 1));
}

GST_START_TEST (test_four_buffers_never_starve)
{
  check_camera_keeps_its_buffers ("mmap", "cldilate");
  check_camera_keeps_its_buffers ("mmap", "clmean mode=time frames=32");
  check_camera_keeps_its_buffers ("dmabuf", "clmean mode=time frames=32");
}
GST_END_TEST;

GST_START_TEST (test_a_look_ahead_holds_none_of_the_cameras_buffers)
{
  g_autoptr (Capture) capture =
      capture_new ("io-mode=mmap num-buffers=" G_STRINGIFY (HELD_FRAMES),
          "NV12", "clstabilize lookahead=30");

  capture_finish (capture);
  assert_every_frame_arrived (capture, HELD_FRAMES);
  fail_unless (g_hash_table_size (capture->camera_memories) <= CAMERA_BUFFERS);
}
GST_END_TEST;

static GstPadProbeReturn
announce_held_buffers (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (probe);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (query, NULL, 0, HELD_FRAMES, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* A frame that is only measured travels on in the camera's buffer, so the
 * camera must hear how many an encoder is going to hold. */
GST_START_TEST (test_measuring_before_an_encoder_never_starves)
{
  g_autoptr (Capture) capture =
      capture_new ("io-mode=mmap num-buffers=" G_STRINGIFY (HELD_FRAMES),
          "NV12", "clmean mode=frame draw=false message=true");
  g_autoptr (GstPad) pad = capture_get_pad (capture, "sink", "sink");

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      announce_held_buffers, NULL, NULL);
  capture_finish (capture);
  assert_every_frame_arrived (capture, HELD_FRAMES);
}
GST_END_TEST;

typedef struct {
  gboolean live;
  GstClockTime min, max;
} Latency;

static Latency
query_latency (Capture *capture, const gchar *element)
{
  g_autoptr (GstPad) pad = capture_get_pad (capture, element, "src");
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  Latency latency;

  fail_unless (gst_pad_query (pad, query));
  gst_query_parse_latency (query, &latency.live, &latency.min, &latency.max);
  return latency;
}

static GstPadProbeReturn
assert_nothing_is_held_back (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Capture *capture = data;

  fail_unless_equals_int (capture->outputs->len, capture->inputs->len);
  return GST_PAD_PROBE_OK;
}

/* The chain claims to add no latency, so each frame must leave it before the
 * next is captured. */
GST_START_TEST (test_latency_is_honest)
{
  g_autoptr (Capture) capture = capture_new ("num-buffers=6", "NV12",
      "clbilateral ! clrotate degrees=17 ! cldilate ! "
      "clmean name=last mode=time frames=32");

  capture_watch (capture, "sink", "sink", assert_nothing_is_held_back, capture);
  capture_finish (capture);
  assert_every_frame_arrived (capture, 6);

  Latency camera = query_latency (capture, "camera");
  Latency chain = query_latency (capture, "last");
  fail_unless (chain.live);
  fail_unless_equals_uint64 (camera.min, GST_SECOND / CAPTURE_RATE);
  fail_unless_equals_uint64 (chain.min, camera.min);
  fail_unless_equals_uint64 (chain.max, camera.max);
}
GST_END_TEST;

#define OVERLOAD 5
#define OVERLOAD_FRAMES 30

typedef struct {
  GstElement *pipeline;
  guint n_frames;
  GstClockTime latest, longest_frame, longest_delay;
} Overload;

/* Makes any device several times slower than the camera. */
static GstPadProbeReturn
slow_down (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Overload *overload = data;

  g_usleep (OVERLOAD * G_USEC_PER_SEC / CAPTURE_RATE);
  GstClockTime now = gst_element_get_current_running_time (overload->pipeline);

  /* The first half works off the time that the kernels took to build. */
  if (++overload->n_frames > OVERLOAD_FRAMES / 2) {
    GstClockTime captured = GST_BUFFER_PTS (GST_PAD_PROBE_INFO_BUFFER (probe));

    overload->longest_frame =
        MAX (overload->longest_frame, now - overload->latest);
    overload->longest_delay = MAX (overload->longest_delay, now - captured);
  }
  overload->latest = now;
  if (overload->n_frames < OVERLOAD_FRAMES)
    return GST_PAD_PROBE_OK;

  gst_pad_push_event (pad, gst_event_new_eos ());
  return GST_PAD_PROBE_REMOVE;
}

/* With rw and an endless queue the camera drops nothing, so only QoS keeps the
 * delay from growing with every frame. The bound is in the frame times of this
 * very run, whatever the machine's speed. */
GST_START_TEST (test_overload_drops_frames)
{
  g_autoptr (Capture) capture = capture_new ("io-mode=rw", "NV12",
      "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0 ! "
      "cldilate name=filter");
  g_autoptr (GstElement) sink = capture_get_element (capture, "sink");
  Overload overload = { capture->pipeline };

  element_set (sink, "sync=true qos=true");
  capture_watch (capture, "filter", "src", slow_down, &overload);
  capture_finish (capture);

  fail_unless (capture->n_qos_drops > 0);
  fail_unless (overload.longest_delay < 4 * overload.longest_frame,
      "the delay reached %" GST_TIME_FORMAT " with frames of %" GST_TIME_FORMAT,
      GST_TIME_ARGS (overload.longest_delay),
      GST_TIME_ARGS (overload.longest_frame));
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  g_autofree gchar *device = capture_find_device ();

  if (!device) {
    g_print ("No vivid camera; `modprobe vivid` makes one\n");
    return EXIT_SKIP;
  }

  gst_check_init (&argc, &argv);
  Suite *suite = suite_create ("camera");
  TCase *tcase = suite_add_case_with_device (suite, "vivid");

  tcase_add_loop_test (
      tcase, test_chain_in_every_io_mode, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tcase, test_four_buffers_never_starve);
  tcase_add_test (tcase, test_a_look_ahead_holds_none_of_the_cameras_buffers);
  tcase_add_test (tcase, test_measuring_before_an_encoder_never_starves);
  tcase_add_test (tcase, test_latency_is_honest);
  tcase_add_test (tcase, test_overload_drops_frames);
  return gst_check_run_suite (suite, "camera", __FILE__);
}
