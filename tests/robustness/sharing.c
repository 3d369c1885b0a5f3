/* Streams share a device's time and memory, and do not hold each other up.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define MEGABYTES(count) ((gint64) (count) << 20)

typedef struct {
  const gchar *filter;
  Rig *rig;
  gint finished;
} Neighbour;

static gpointer
filter_frames (gpointer data)
{
  Neighbour *neighbour = data;
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 50, 38, 2);

  neighbour->rig = rig_new ("%s", neighbour->filter);
  for (gint i = 0; i < 20; i++) {
    neighbour->rig->pooled = i % 2;
    rig_check (neighbour->rig, input);
  }
  g_atomic_int_set (&neighbour->finished, TRUE);
  return NULL;
}

/* The frames have one size, so that the neighbour could recycle the storage. */
GST_START_TEST (a_stream_runs_while_the_kernels_of_another_do_not)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 50, 38, 1);
  Neighbour neighbour = { "cldilate" };

  layer_install ();
  g_autoptr (Rig) heavy = rig_new ("cldilate operation=open");
  rig_check (heavy, input);

  layer_hold_kernels ();
  g_autoptr (GstBuffer) output = rig_process (heavy, rig_pack (heavy, input));
  GThread *thread = g_thread_new (NULL, filter_frames, &neighbour);
  fail_unless (EVENTUALLY (g_atomic_int_get (&neighbour.finished)), "it waits");

  layer_release_kernels ();
  rig_verify (heavy, input, output);
  g_thread_join (thread);
  rig_free (neighbour.rig);
}
GST_END_TEST;

/* Returns the number of launches. */
static gint
filter_beside_a_stream (const LayerDevice *device, const gchar *filter,
    const Picture *input, Picture **output)
{
  Neighbour neighbour = { "cldilate" };

  imitate (device, 1);
  g_thread_join (g_thread_new (NULL, filter_frames, &neighbour));
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  picture_unref (rig_filter (rig, input));

  gint launches = layer_count_launches ();
  *output = rig_filter (rig, input);
  rig_free (neighbour.rig);
  return layer_count_launches () - launches;
}

GST_START_TEST (a_long_launch_is_cut_into_parts_that_give_the_same_pixels)
{
  static const LayerDevice fast = { "fast", .compute_units = 1000 };
  static const LayerDevice slow = { "slow", .compute_units = 1 };
  static const struct {
    const gchar *filter;
    GstVideoFormat format;
    gint width, height;
  } cases[] = {
    { "clbilateral sigma-spatial=16", GST_VIDEO_FORMAT_GRAY8, 500, 131 },
    { "clbilateral sigma-spatial=16", GST_VIDEO_FORMAT_BGRx, 230, 61 },
    { "cldilate shape=ellipse kernel-width=255", GST_VIDEO_FORMAT_GRAY8, 2000,
        701 },
    { "clkernel " EXAMPLE_KERNEL ("sharpen"), GST_VIDEO_FORMAT_GRAY8, 1000,
        701 },
  };
  g_autoptr (Picture) input = picture_new_noise (
      cases[__i__].format, cases[__i__].width, cases[__i__].height, 1);
  g_autoptr (Picture) whole = NULL;
  g_autoptr (Picture) cut = NULL;

  /* Few samples, or a large window would make the result flat. */
  for (gint i = 0; __i__ == 2 && i < input->info.width * input->info.height;
       i++)
    input->components[0].samples[i] *= i % 30011 == 0;

  gint few = filter_beside_a_stream (&fast, cases[__i__].filter, input, &whole);
  gint many = filter_beside_a_stream (&slow, cases[__i__].filter, input, &cut);
  assert_same_picture (cases[__i__].filter, cut, whole);
  fail_unless (many >= few + 2, "%d launches, and %d", few, many);
  fail_unless (
      layer_count_longest_batch () <= MAX (few, 2), "no flush between");
}
GST_END_TEST;

static void
keep_frames (Rig *rig, const Picture *input, gint frames)
{
  g_autofree gchar *setting = g_strdup_printf ("frames=%d", frames);

  element_set (rig->element, setting);
  for (gint i = 0; i < 4; i++)
    picture_unref (rig_filter (rig, input));
}

/* A history takes a megabyte a frame, and no two of these share a size. */
GST_START_TEST (idle_memory_is_freed_before_an_allocation_fails)
{
  static const gint counts[] = { 120, 100, 80, 60, 4 };
  g_autoptr (Picture) input = scene_grey (1024, 1024, 9);

  layer_install ();
  layer_limit_bytes (MEGABYTES (170));
  g_autoptr (Rig) rig = rig_new ("clmean mode=time");
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    keep_frames (rig, input, counts[i]);
  rig_expect (rig, input, input, 0);
}
GST_END_TEST;

GST_START_TEST (idle_memory_is_freed_with_age_while_nothing_flows)
{
  g_autoptr (Picture) input = scene_grey (1024, 1024, 9);

  layer_install ();
  g_autoptr (Rig) rig = rig_new ("clmean mode=time");
  keep_frames (rig, input, 100);
  keep_frames (rig, input, 2);
  fail_unless (layer_count_bytes () > MEGABYTES (100));

  for (gint i = 0; i < 1000 && layer_count_bytes () > MEGABYTES (40); i++)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  fail_unless (layer_count_bytes () <= MEGABYTES (40));
  rig_expect (rig, input, input, 0);
}
GST_END_TEST;

GST_START_TEST (the_bound_on_idle_memory_counts_pinned_bytes)
{
  g_autoptr (Picture) input = scene_grey (2048, 2000, 9);
  g_autoptr (GPtrArray) kept =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  GstAllocator *allocator;

  layer_install ();
  g_autoptr (Rig) rig = rig_new ("cldilate");
  g_autoptr (GstBuffer) first = rig_process (rig, rig_pack (rig, input));
  gint64 in_use = layer_count_bytes ();

  allocator = gst_buffer_peek_memory (first, 0)->allocator;
  for (gint i = 0; i < 70; i++)
    g_ptr_array_add (
        kept, gst_buffer_new_allocate (allocator, input->info.size, NULL));
  g_ptr_array_set_size (kept, 0);
  fail_unless (layer_count_bytes () - in_use <= MEGABYTES (257));
}
GST_END_TEST;

static Suite *
sharing_suite (void)
{
  Suite *suite = suite_create ("sharing");
  TCase *tcase = suite_add_case (suite, "sharing");

  tcase_add_test (tcase, a_stream_runs_while_the_kernels_of_another_do_not);
  tcase_add_loop_test (
      tcase, a_long_launch_is_cut_into_parts_that_give_the_same_pixels, 0, 4);
  tcase_add_test (tcase, idle_memory_is_freed_before_an_allocation_fails);
  tcase_add_test (tcase, idle_memory_is_freed_with_age_while_nothing_flows);
  tcase_add_test (tcase, the_bound_on_idle_memory_counts_pinned_bytes);
  return suite;
}

GST_CHECK_MAIN (sharing);
