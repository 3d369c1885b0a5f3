/* clupload and cldownload, on the stand-in driver or on a real card.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frames.h"
#include "robustness/app.h"
#include "robustness/usage.h"
#include "support/suite.h"

#define BOTH "clupload name=end ! cldownload"
#define TURN "clrotate video-direction=90r"
#define MAP_CUDA (GST_MAP_FLAG_LAST << 1)
#define COUNTED_FRAMES 1000
#define NV12 GST_VIDEO_FORMAT_NV12

static GstObject *context;

static void
set_up (void)
{
  cuda_start ();
  context = cuda_context_new (0);
}

static void
tear_down (void)
{
  gst_clear_object (&context);
}

static Rig *
rig_into_cuda (const gchar *line)
{
  Rig *rig = rig_new ("%s", line);

  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  return rig;
}

static guint64
stat_of_end (Rig *rig, const gchar *field)
{
  g_autoptr (GstElement) end =
      gst_bin_get_by_name (GST_BIN (rig->element), "end");
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (end, "stats", &stats, NULL);
  fail_unless (gst_structure_get_uint64 (stats, field, &value));
  return value;
}

static guint64
count_transfers (Rig *rig)
{
  return stat_of_end (rig, "uploads") + stat_of_end (rig, "downloads");
}

static void
assert_holds (Rig *rig, GstBuffer *buffer, const Picture *expected)
{
  g_autoptr (Picture) actual = rig_unpack (rig, buffer);
  g_autofree gchar *mismatch = picture_compare (actual, expected, 0);

  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

/* A new frame in memory of @from must come out as it is. */
static void
pass_frame (Rig *rig, GstObject *from, gint width, gint height)
{
  g_autoptr (Picture) picture =
      picture_new_noise (NV12, width, height, rig->n_packed + 1);
  g_autoptr (GstBuffer) output =
      rig_process (rig, cuda_pack (rig, picture, from, rig->n_packed % 2));

  assert_holds (rig, output, picture);
}

/* Each end alone, since a mistake in both could cancel. At an odd height,
 * GStreamer 1.22 itself loses I420's V when it maps CUDA memory. */
GST_START_TEST (each_end_follows_the_pitch_in_every_format)
{
  g_autoptr (Rig) up = rig_new ("clupload");
  g_autoptr (Rig) down = rig_into_cuda ("cldownload");
  g_autoptr (GstCaps) caps = gst_pad_get_pad_template_caps (
      GST_BASE_TRANSFORM_SRC_PAD (down->element));
  const GValue *formats =
      gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");

  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    g_autoptr (Picture) picture = picture_new_noise (
        gst_video_format_from_string (
            g_value_get_string (gst_value_list_get_value (formats, i))),
        51, 38, i + 1);
    g_autoptr (GstBuffer) ours =
        rig_process (up, cuda_pack (up, picture, context, TRUE));
    g_autoptr (GstBuffer) theirs = rig_process (down, rig_pack (down, picture));

    fail_unless (
        gst_memory_is_type (gst_buffer_peek_memory (ours, 0), "OpenCLMemory"));
    fail_unless (cuda_get_context (theirs));
    assert_holds (up, ours, picture);
    assert_holds (down, theirs, picture);
  }
  /* Those of the test's own frames. */
  assert_equals_int (rig_stat (up, "uploads"), rig_stat (down, "frames"));
  assert_equals_int (rig_stat (up, "downloads"), rig_stat (up, "frames"));
}
GST_END_TEST;

GST_START_TEST (a_chain_that_changes_the_size_stays_on_the_card)
{
  static const gint widths[] = { 50, 50, 1400, 34, 34 };
  g_autoptr (Rig) rig =
      rig_into_cuda ("clupload name=end ! " TURN " ! queue ! cldownload");
  g_autoptr (Rig) host = rig_new (TURN);
  guint64 hosts = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++) {
    g_autoptr (Picture) picture =
        picture_new_noise (NV12, widths[i], widths[i] - 12, i + 1);
    g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
        rig->harness, cuda_pack (rig, picture, context, TRUE));

    assert_equals_int (count_transfers (rig), hosts);
    g_autoptr (Picture) expected = rig_filter (host, picture);
    hosts = count_transfers (rig);
    assert_holds (rig, output, expected);
  }
  assert_equals_int (stat_of_end (rig, "frames"), G_N_ELEMENTS (widths));
}
GST_END_TEST;

GST_START_TEST (frames_that_others_hold_stay_as_they_are)
{
  g_autoptr (Rig) rig = __i__ ? rig_into_cuda (BOTH) : rig_new ("clupload");
  g_autoptr (GstBufferList) kept = gst_buffer_list_new ();

  for (guint i = 0; i < 4; i++) {
    g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, i + 1);
    GstBuffer *input = cuda_pack (rig, picture, context, FALSE);

    gst_buffer_add_video_region_of_interest_meta (input, "face", 1, 2, 3, 4);
    gst_buffer_list_add (kept, gst_buffer_ref (input));
    gst_buffer_list_add (kept, rig_process (rig, input));
  }
  for (guint i = 0; i < gst_buffer_list_length (kept); i++) {
    g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, i / 2 + 1);
    GstBuffer *buffer = gst_buffer_list_get (kept, i);

    assert_holds (rig, buffer, picture);
    assert_equals_uint64 (GST_BUFFER_PTS (buffer), i / 2 * RIG_FRAME_DURATION);
    fail_unless (gst_buffer_get_video_region_of_interest_meta_id (buffer, 0));
  }
}
GST_END_TEST;

GST_START_TEST (seeks_gaps_and_other_contexts_keep_to_the_card)
{
  g_autoptr (GstObject) second = cuda_context_new (0);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);

  for (gint i = 0; i < 3; i++) {
    GstBuffer *gap = gst_buffer_new ();

    pass_frame (rig, second, 50, 38);
    pass_frame (rig, context, 50, 38);
    pass_frame (rig, context, 50, 38);
    GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
    fail_unless (rig_process (rig, gap) == gap);
    gst_buffer_unref (gap);
    rig_flush (rig);
  }
  assert_equals_int (count_transfers (rig), 0);
}
GST_END_TEST;

static GstPadProbeReturn
offer_pool (GstPad *pad, GstPadProbeInfo *info, gpointer pool)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  gst_query_add_allocation_pool (info->data, pool, 0, 2, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* As an encoder does. The first pool is still in use at the second size. */
GST_START_TEST (downstreams_pool_is_used)
{
  g_autoptr (GstObject) second = cuda_context_new (0);
  g_autoptr (GstBufferPool) pool = cuda_pool_new (second, TRUE);
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      offer_pool, pool, NULL);
  g_autoptr (GstBuffer) output =
      rig_process (rig, cuda_pack (rig, picture, context, TRUE));
  fail_unless (output->pool == pool);
  assert_holds (rig, output, picture);
  pass_frame (rig, context, 66, 40);
  assert_equals_int (count_transfers (rig), 0);
}
GST_END_TEST;

GST_START_TEST (the_applications_context_is_used)
{
  g_autoptr (GstContext) offer = gst_context_new ("gst.cuda.context", TRUE);
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_into_cuda ("cldownload");

  gst_structure_set (gst_context_writable_structure (offer), "gst.cuda.context",
      G_OBJECT_TYPE (context), context, NULL);
  gst_element_set_context (rig->element, offer);
  g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, picture));
  fail_unless (cuda_get_context (output) == context);
}
GST_END_TEST;

/* A sink that takes anything gets plain frames. */
GST_START_TEST (plain_frames_pass_until_a_neighbour_wants_cuda)
{
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_new (BOTH);

  for (gint i = 0; i < 2; i++) {
    GstBuffer *input = rig_pack (rig, picture);
    g_autoptr (GstBuffer) same = rig_process (rig, gst_buffer_ref (input));

    fail_unless (same == input);
    gst_buffer_unref (input);

    gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS "; video/x-raw");
    g_autoptr (GstBuffer) moved = rig_process (rig, rig_pack (rig, picture));
    fail_unless (cuda_get_context (moved));
    assert_holds (rig, moved, picture);

    gst_harness_set_sink_caps_str (rig->harness, "video/x-raw");
    pass_frame (rig, context, 50, 38);
  }
}
GST_END_TEST;

GST_START_TEST (a_frame_beyond_its_memory_is_one_error)
{
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_new ("clupload");
  GstBuffer *input = cuda_pack (rig, picture, context, FALSE);

  gst_buffer_get_video_meta (input)->stride[1] *= 8;
  assert_equals_int (gst_harness_push (rig->harness, input), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "cannot be read", NULL);
}
GST_END_TEST;

GST_START_TEST (restarts_leave_no_descriptor)
{
  g_autoptr (Rig) holder = rig_new ("clupload");
  gint descriptors = 0;

  for (gint i = 0; i < 5; i++) {
    Rig *rig = rig_into_cuda (BOTH);

    pass_frame (rig, context, 50, 38);
    rig_free (rig);
    if (i == 1)
      descriptors = usage_measure ().descriptors;
  }
  assert_equals_int (usage_measure ().descriptors, descriptors);
}
GST_END_TEST;

GST_START_TEST (frames_leave_no_memory)
{
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);
  g_autoptr (GstBuffer) input = cuda_pack (rig, picture, context, TRUE);
  gint64 before = 0;

  for (gint i = 0; i < 2 * COUNTED_FRAMES; i++) {
    if (i == COUNTED_FRAMES)
      before = usage_measure ().heap_bytes;
    gst_buffer_unref (rig_process (rig, gst_buffer_ref (input)));
  }

  gint64 each = (usage_measure ().heap_bytes - before) / COUNTED_FRAMES;
  fail_if (each >= 16, "each frame leaks %" G_GINT64_FORMAT " bytes", each);
}
GST_END_TEST;

GST_START_TEST (another_card_goes_through_the_host)
{
  g_autoptr (GstObject) other = cuda_context_new (1);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);

  pass_frame (rig, context, 50, 38);
  assert_equals_int (count_transfers (rig), 0);
  pass_frame (rig, other, 50, 38);
  assert_equals_int (count_transfers (rig), 1);
  pass_frame (rig, context, 50, 38);
  assert_equals_int (count_transfers (rig), 1);
}
GST_END_TEST;

GST_START_TEST (another_vendor_goes_through_the_host)
{
  static const guint8 unknown_card[16] = { 7 };

  layer_imitate_card (__i__ ? unknown_card : NULL);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);

  for (gint i = 0; i < 3; i++)
    pass_frame (rig, context, 51, 38);
  assert_equals_int (stat_of_end (rig, "uploads"), 3);
  assert_equals_int (stat_of_end (rig, "downloads"), 3);
}
GST_END_TEST;

/* The attributes are those of virtual memory and of descriptors. */
GST_START_TEST (a_card_that_exports_no_memory_goes_through_the_host)
{
  cuda_lack (__i__ ? 103 : 102);
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);

  pass_frame (rig, context, 50, 38);
  assert_equals_int (count_transfers (rig), 2);
}
GST_END_TEST;

/* A call, and a word of the error that it leads to. */
static const gchar *const cuda_faults[][2] = { { "cuDeviceGetCount" },
  { "cuDeviceGetUuid" }, { "cuDeviceGetAttribute" }, { "cuCtxGetDevice" },
  { "cuCtxPushCurrent" }, { "cuStreamCreate" }, { "cuStreamSynchronize" },
  { "cuMemGetAllocationGranularity" }, { "cuMemCreate" },
  { "cuMemAddressReserve" }, { "cuMemMap" }, { "cuMemSetAccess" },
  { "cuMemsetD8Async" }, { "cuMemExportToShareableHandle" },
  { "cuMemcpy2DAsync" }, { "cuCtxCreate", "create a context" },
  { "cuMemAllocPitch", "allocate a frame" } };

static GstFlowReturn
push_with_fault (Rig *rig, gboolean from_cuda, const gchar *call)
{
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (GstBuffer) input =
      from_cuda ? cuda_pack (rig, picture, context, FALSE) : NULL;
  GstMapInfo map;

  /* So that GStreamer makes no call of its own for it. */
  if (input && gst_buffer_map (input, &map, GST_MAP_READ | MAP_CUDA))
    gst_buffer_unmap (input, &map);

  cuda_fail (call);
  if (!input)
    input = rig_pack (rig, picture);
  GstFlowReturn flow = gst_harness_push (rig->harness, gst_buffer_ref (input));
  cuda_fail (NULL);
  return flow;
}

GST_START_TEST (a_failing_cuda_call_is_one_error)
{
  g_autoptr (Rig) holder = rig_new ("clupload");
  gint objects = cuda_count_objects ();

  for (gsize i = 0; i < G_N_ELEMENTS (cuda_faults); i++) {
    const gchar *call = cuda_faults[i][0], *word = cuda_faults[i][1];
    Rig *rig = rig_into_cuda (word ? "cldownload" : BOTH);

    fail_unless (push_with_fault (rig, !word, call) == GST_FLOW_ERROR,
        "a failure of %s goes unnoticed", call);
    assert_complaint (
        rig->bus, GST_MESSAGE_ERROR, "CUDA", word ? word : call, NULL);
    assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
    rig_free (rig);
    assert_equals_int (cuda_count_objects (), objects);
  }
}
GST_END_TEST;

GST_START_TEST (a_missing_driver_matters_only_if_cuda_is_required)
{
  g_autoptr (Picture) picture = picture_new_noise (NV12, 50, 38, 1);
  g_autoptr (Rig) rig = rig_new ("cldownload");

  cuda_fail ("cuInit");
  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS "; video/x-raw");
  rig_expect (rig, picture, picture, 0);

  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, picture)), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "CUDA cannot start", NULL);
}
GST_END_TEST;

/* Returns whether the fault struck. Every frame that comes out is right. */
static gboolean
play_with_fault (FaultKind kind, guint nth)
{
  g_autoptr (Rig) rig = rig_into_cuda (BOTH);
  GstFlowReturn flow = GST_FLOW_OK;

  /* The first builds a program, which other suites fail. */
  pass_frame (rig, context, 50, 38);
  layer_arm_fault (kind, nth);
  for (guint i = 0; i < 2 && flow == GST_FLOW_OK; i++) {
    g_autoptr (Picture) picture = picture_new_noise (NV12, 160, 120, i + 1);

    flow = gst_harness_push (
        rig->harness, cuda_pack (rig, picture, context, TRUE));
    g_autoptr (GstBuffer) output = gst_harness_try_pull (rig->harness);
    if (output)
      assert_holds (rig, output, picture);
  }

  const gchar *call = layer_get_failed_call ();
  layer_arm_fault (kind, 0);
  if (flow != GST_FLOW_OK)
    assert_complaint (rig->bus, GST_MESSAGE_ERROR, LAYER_FAULT_NAME, NULL);
  return call != NULL;
}

static void
stop_inside (
    const gchar *words, gboolean from_cuda, const gchar *call, GstState state)
{
  Stopper stopper = { words, state };
  g_autoptr (Rig) rig = rig_into_cuda (from_cuda ? BOTH : "cldownload");

  stopper_watch (&stopper, rig->element, rig->bus);
  push_with_fault (rig, from_cuda, call);
  stopper_check (&stopper);
  gst_element_set_state (rig->element, GST_STATE_PLAYING);
}

GST_START_TEST (each_message_may_stop_the_pipeline)
{
  g_autoptr (Rig) holder = rig_new ("clupload");

  stop_inside ("GstMessageNeedContext", FALSE, NULL, __i__);
  stop_inside ("GstMessageHaveContext", FALSE, NULL, __i__);
  for (gsize i = 0; i < G_N_ELEMENTS (cuda_faults); i++)
    stop_inside ("CUDA", !cuda_faults[i][1], cuda_faults[i][0], __i__);
}
GST_END_TEST;

GST_START_TEST (a_failing_opencl_call_is_one_error)
{
  guint nth = 1;

  while (play_with_fault (__i__ ? FAULT_IN_EVENT : FAULT_IN_CALL, nth))
    nth++;
  fail_unless (nth > 4);
  assert_equals_int (cuda_count_objects (), 1);
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  gst_check_init (&argc, &argv);
  if (!cuda_is_possible ()) {
    g_print ("This needs gst-plugins-bad, and the stand-in or a card\n");
    return EXIT_SKIP;
  }

  Suite *suite = suite_create ("transfer");
  TCase *tcase = suite_add_case (suite, "transfer");
  tcase_add_checked_fixture (tcase, set_up, tear_down);
  tcase_add_test (tcase, each_end_follows_the_pitch_in_every_format);
  tcase_add_test (tcase, a_chain_that_changes_the_size_stays_on_the_card);
  tcase_add_loop_test (tcase, frames_that_others_hold_stay_as_they_are, 0, 2);
  tcase_add_test (tcase, seeks_gaps_and_other_contexts_keep_to_the_card);
  tcase_add_test (tcase, downstreams_pool_is_used);
  tcase_add_test (tcase, the_applications_context_is_used);
  tcase_add_test (tcase, plain_frames_pass_until_a_neighbour_wants_cuda);
  tcase_add_test (tcase, a_frame_beyond_its_memory_is_one_error);
  tcase_add_test (tcase, restarts_leave_no_descriptor);
  tcase_add_test (tcase, frames_leave_no_memory);
  if (g_getenv (STAND_IN_VARIABLE)) {
    tcase_add_test (tcase, another_card_goes_through_the_host);
    tcase_add_loop_test (tcase, another_vendor_goes_through_the_host, 0, 2);
    tcase_add_loop_test (
        tcase, a_card_that_exports_no_memory_goes_through_the_host, 0, 2);
    tcase_add_test (tcase, a_failing_cuda_call_is_one_error);
    tcase_add_loop_test (tcase, each_message_may_stop_the_pipeline,
        GST_STATE_NULL, GST_STATE_PAUSED);
    tcase_add_test (tcase, a_missing_driver_matters_only_if_cuda_is_required);
    tcase_add_loop_test (tcase, a_failing_opencl_call_is_one_error, 0, 2);
  }
  return gst_check_run_suite (suite, "transfer", __FILE__);
}
