/* Frames stay on the device, and their memory behaves as any other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

static Picture *
new_input (guint32 seed)
{
  return picture_new_noise (GST_VIDEO_FORMAT_NV12, 50, 38, seed);
}

GST_START_TEST (the_chain_uploads_and_downloads_each_frame_once)
{
  static const gchar *const links[] = { "", "queue !",
    "tee ! videorate drop-only=true !", "clrotate !", NULL };
  const guint n_frames = 30;

  FOR_EACH_FILTER (link, links) {
    g_autofree gchar *joint = g_strdup_printf (" ! %s ", link);
    g_autofree gchar *chain =
        g_strjoinv (joint, (GStrv) filters_with (TYPICAL));
    g_autoptr (App) app = app_new (SOURCE
        " num-buffers=%u ! %s ! %s ! clrotate name=last ! " SINK,
        n_frames, SMALL ("NV12"), chain);
    g_autoptr (GPtrArray) pictures = app_collect (app, "sink");
    guint64 uploads = element_stat (app_get (app, "last"), "uploads");
    guint64 downloads = element_stat (app_get (app, "last"), "downloads");

    fail_unless (pictures->len == n_frames && uploads == n_frames &&
            downloads == n_frames,
        "%s: %u frames, %" G_GUINT64_FORMAT " up, %" G_GUINT64_FORMAT " down",
        app->label, pictures->len, uploads, downloads);
  }
}
GST_END_TEST;

GST_START_TEST (a_writable_pooled_buffer_leaves_as_itself)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) expected = rig_filter (rig, input);

    rig_flush (rig);
    rig->pooled = TRUE;
    GstBuffer *buffer = rig_pack (rig, input);
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    g_autoptr (Picture) actual = rig_unpack (rig, output);
    fail_unless (
        output == buffer || filter_holds_frames (filter), "%s", filter);
    assert_same_picture (filter, actual, expected);
  }
}
GST_END_TEST;

/* Foreign, pooled, and pooled with shared memory, which no pool takes back. */
static void
filter_three_ways (Rig *rig, const Picture *input, gint rounds)
{
  for (gint i = 0; i < 3 * rounds; i++) {
    rig->pooled = i % 3 > 0;
    GstBuffer *buffer = rig_pack (rig, input);
    g_autoptr (GstMemory) shared G_GNUC_UNUSED =
        i % 3 == 2 ? gst_buffer_get_memory (buffer, 0) : NULL;
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);

    picture_unref (rig_unpack (rig, output));
  }
}

GST_START_TEST (allocations_stop_after_warm_up)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Rig) onlooker = rig_new ("clmean");

    filter_three_ways (rig, input, 5);
    guint64 allocations = rig_stat (onlooker, "allocations");
    filter_three_ways (rig, input, 20);
    fail_unless (allocations > 0);
    fail_unless (
        rig_stat (onlooker, "allocations") == allocations, "%s", filter);
  }
}
GST_END_TEST;

static GstPadProbeReturn
note_address (GstPad *pad, GstPadProbeInfo *info, gpointer addresses)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (info->data, &map, GST_MAP_READ));
  g_ptr_array_add (addresses, map.data);
  gst_buffer_unmap (info->data, &map);
  return GST_PAD_PROBE_OK;
}

/* The pool gets its one buffer back at once. The frames in flight are more than
 * the idle storage that a stream may keep. */
GST_START_TEST (a_source_never_fills_a_frame_that_the_card_still_reads)
{
  g_autoptr (GPtrArray) addresses = g_ptr_array_new ();

  g_setenv ("GST_CL_FORCE", "cpu-kernels,discrete-memory", TRUE);
  g_autoptr (App) app = app_new (
      "videotestsrc pattern=black num-buffers=16 ! "
      "video/x-raw,format=BGRx,width=3840,height=2160 ! cldilate name=first ! "
      "clconvert crop=0,0,8,8 ! video/x-raw,width=8,height=8 ! fakesink");
  GstElement *first = app_get (app, "first");

  gst_pad_add_probe (first->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      note_address, addresses, NULL);
  app_play_to_end (app);
  for (guint i = 1; i < addresses->len; i++)
    fail_unless (addresses->pdata[i] != addresses->pdata[i - 1]);
  assert_equals_int (addresses->len, 16);
  fail_unless (element_stat (first, "allocations") < 12);
}
GST_END_TEST;

typedef enum {
  KEEP_BUFFER,
  KEEP_COPY,
  KEEP_PART,
  /* As a decoder keeps a reference frame. */
  KEEP_MAPPED,
  N_KEEPS,
} Keep;

GST_START_TEST (what_another_owner_keeps_stays_untouched)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (GstBuffer) original = layout_pack (NULL, input);

    rig->pooled = TRUE;
    for (Keep keep = 0; keep < N_KEEPS; keep++) {
      GstBuffer *buffer = rig_pack (rig, input);
      gsize start = keep == KEEP_PART ? input->info.stride[0] : 0;
      g_autoptr (GstBuffer) kept = keep == KEEP_COPY || keep == KEEP_PART
          ? gst_buffer_copy_region (buffer, GST_BUFFER_COPY_MEMORY, start, -1)
          : gst_buffer_new ();
      g_autoptr (GstMemory) memory = gst_buffer_get_memory (buffer, 0);
      guint8 row[50];
      GstMapInfo map;

      if (keep == KEEP_BUFFER)
        gst_buffer_replace (&kept, buffer);
      if (keep == KEEP_MAPPED)
        fail_unless (gst_memory_map (memory, &map, GST_MAP_READWRITE));
      else
        g_clear_pointer (&memory, gst_memory_unref);

      g_autoptr (GstBuffer) output = rig_process (rig, buffer);
      rig_verify (rig, input, output);
      if (keep == KEEP_MAPPED) {
        memcpy (row, map.data, sizeof row);
        gst_memory_unmap (memory, &map);
      } else {
        assert_equals_int (gst_buffer_extract (kept, 0, row, 50), 50);
      }
      if (gst_buffer_memcmp (original, start, row, sizeof row) != 0)
        rig_fail (rig, "the input has changed in case %d", keep);
    }
  }
}
GST_END_TEST;

GST_START_TEST (
    an_output_that_stays_mapped_without_its_buffer_is_not_used_again)
{
  g_autoptr (Picture) first = new_input (1);
  g_autoptr (Picture) second = new_input (2);
  g_autoptr (Rig) rig = rig_new ("cldilate");
  GstBuffer *output = rig_process (rig, rig_pack (rig, first));
  g_autoptr (GstMemory) memory = gst_buffer_get_memory (output, 0);
  GstMapInfo map;

  fail_unless (gst_memory_map (memory, &map, GST_MAP_READ));
  g_autofree guint8 *before = g_memdup2 (map.data, map.size);
  gst_buffer_unref (output);

  rig->pooled = TRUE;
  for (gint i = 0; i < 4; i++) {
    g_autoptr (GstBuffer) shared = rig_pack (rig, second);
    g_autoptr (GstBuffer) next = rig_process (rig, gst_buffer_ref (shared));

    rig_verify (rig, second, next);
  }
  fail_unless (memcmp (map.data, before, map.size) == 0);
  gst_memory_unmap (memory, &map);
}
GST_END_TEST;

/* As an overlay between two of the elements does. */
GST_START_TEST (what_the_cpu_draws_on_a_filtered_frame_is_filtered_next)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    GstBuffer *buffer = rig_process (rig, rig_pack (rig, input));

    rig_verify (rig, input, buffer);
    for (gint i = 0; i < 4; i++) {
      g_autoptr (GstBuffer) before = buffer;

      buffer = i % 2 ? gst_buffer_copy_deep (before) : gst_buffer_copy (before);
      if (i >= 2)
        gst_clear_buffer (&before);
      assert_equals_int (gst_buffer_memset (buffer, 300, 60 * i, 500), 500);

      g_autoptr (Picture) drawn =
          picture_new_from_buffer (&input->info, buffer);
      buffer = rig_process (rig, buffer);
      rig_verify (rig, drawn, buffer);
    }
    gst_buffer_unref (buffer);
  }
}
GST_END_TEST;

/* A camera has only a few. */
GST_START_TEST (a_foreign_buffer_is_given_back_at_once)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    GstBuffer *buffer = rig_pack (rig, input);
    g_autoptr (GstMemory) memory = gst_buffer_get_memory (buffer, 0);
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);

    fail_unless (
        GST_MINI_OBJECT_REFCOUNT_VALUE (memory) == 1 + (output == buffer), "%s",
        filter);
  }
}
GST_END_TEST;

static GstPadProbeReturn
offer_aligned_pool (GstPad *pad, GstPadProbeInfo *info, gpointer takes_meta)
{
  const GstAllocationParams params = { .align = 63, .prefix = 5, .padding = 9 };
  GstVideoAlignment alignment = { 2, 2, 6, 6, { 63, 63, 63, 63 } };
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  GstCaps *caps;

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstBufferPool) pool = gst_video_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_query_parse_allocation (query, &caps, NULL);
  gst_buffer_pool_config_set_params (config, caps, 1 << 16, 2, 2);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (config, &alignment);
  gst_buffer_pool_config_set_allocator (config, NULL, &params);
  fail_unless (gst_buffer_pool_set_config (pool, config));

  gst_query_add_allocation_pool (query, pool, 1 << 16, 2, 2);
  gst_query_add_allocation_param (query, NULL, &params);
  if (takes_meta)
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (downstream_gets_the_alignment_that_it_asks_for)
{
  g_autoptr (Picture) input = new_input (1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    for (gint i = 0; i < 4; i++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);
      GstMapInfo map;

      gst_pad_add_probe (rig->harness->sinkpad,
          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_aligned_pool,
          GINT_TO_POINTER (i / 2), NULL);
      rig->pooled = i % 2;
      g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));
      rig_verify (rig, input, output);

      fail_unless (gst_buffer_map (output, &map, GST_MAP_READ));
      if ((guintptr) map.data % 64 != 0 || map.memory->offset < 5 ||
          map.maxsize < map.size + 9)
        rig_fail (rig, "the allocation parameters are ignored");
      gst_buffer_unmap (output, &map);
    }
  }
}
GST_END_TEST;

typedef struct {
  GPtrArray *samples, *expected;
} Kept;

static gpointer
check_kept_samples (gpointer data)
{
  const Kept *kept = data;

  for (guint i = 0; i < kept->samples->len; i++) {
    g_autoptr (Picture) actual = picture_from_sample (kept->samples->pdata[i]);

    assert_same_picture ("a kept frame", actual, kept->expected->pdata[i]);
  }
  g_ptr_array_unref (kept->samples);
  return NULL;
}

/* The last thread to finish closes the device. */
GST_START_TEST (frames_outlive_their_pipeline_and_are_mapped_by_any_thread)
{
  g_autoptr (GPtrArray) inputs =
      pictures_from (SOURCE " num-buffers=20 ! " SMALL ("I420"));
  g_autoptr (GPtrArray) expected =
      pictures_filter (inputs, filters_chain (TYPICAL));
  /* With a filter after the tee, nothing has been downloaded. */
  App *app =
      app_new (SOURCE " num-buffers=20 ! %s ! %s ! tee name=t ! " SINK
                      " async=false t. ! cldilate ! fakesink async=false",
          SMALL ("I420"), filters_chain (TYPICAL));
  Kept kept = {
    g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref), expected
  };
  GThread *threads[3];

  app_set_state (app, GST_STATE_PLAYING);
  for (GstSample *sample; (sample = app_pull (app, "sink"));)
    g_ptr_array_add (kept.samples, sample);
  app_free (app);
  assert_equals_int (kept.samples->len, 20);

  for (gsize i = 1; i < G_N_ELEMENTS (threads); i++)
    g_ptr_array_ref (kept.samples);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, check_kept_samples, &kept);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}
GST_END_TEST;

/* 128 GiB, so that no graphics card has room for it. PoCL can be given less. */
GST_START_TEST (too_much_history_is_an_error)
{
  g_setenv ("POCL_MEMORY_LIMIT", "1", TRUE);
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=128");
  const gsize side = rig_is_on_pocl (rig) ? 2048 : 16384;
  const gsize frame_size = side * side * 4;
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw, format=RGBx, width=%zu, height=%zu, framerate=25/1", side,
      side);

  gst_harness_set_src_caps_str (rig->harness, caps);
  fail_if (
      gst_harness_push (rig->harness,
          gst_buffer_new_allocate (NULL, frame_size, NULL)) == GST_FLOW_OK);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "frames", "B", NULL);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
}
GST_END_TEST;

/* With 1 GiB of memory, PoCL's largest buffer has 256 MiB. */
GST_START_TEST (a_history_may_exceed_the_largest_buffer)
{
  g_setenv ("POCL_MEMORY_LIMIT", "1", TRUE);
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=128");

  /* Each part of the history must find its own rows of alpha. */
  for (gint frame = 0; frame < 4; frame++) {
    g_autoptr (Picture) input = frame < 2
        ? picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 2048, 1100, frame)
        : picture_new_noise (GST_VIDEO_FORMAT_A420, 1024, 700, frame);

    rig_check (rig, input);
  }
}
GST_END_TEST;

static Suite *
memory_suite (void)
{
  Suite *suite = suite_create ("memory");
  TCase *alone = suite_add_case (suite, "alone");
  TCase *tcase = suite_add_case_with_device (suite, "memory");

  tcase_add_test (alone, the_chain_uploads_and_downloads_each_frame_once);
  tcase_add_test (
      alone, frames_outlive_their_pipeline_and_are_mapped_by_any_thread);
  tcase_add_test (tcase, a_writable_pooled_buffer_leaves_as_itself);
  tcase_add_test (tcase, allocations_stop_after_warm_up);
  tcase_add_test (tcase, what_another_owner_keeps_stays_untouched);
  tcase_add_test (
      tcase, what_the_cpu_draws_on_a_filtered_frame_is_filtered_next);
  tcase_add_test (
      tcase, an_output_that_stays_mapped_without_its_buffer_is_not_used_again);
  tcase_add_test (tcase, a_foreign_buffer_is_given_back_at_once);
  tcase_add_test (tcase, downstream_gets_the_alignment_that_it_asks_for);
  tcase_add_test (
      alone, a_source_never_fills_a_frame_that_the_card_still_reads);
  tcase_add_test (alone, too_much_history_is_an_error);
  tcase_add_test (alone, a_history_may_exceed_the_largest_buffer);
  return suite;
}

GST_CHECK_MAIN (memory);
