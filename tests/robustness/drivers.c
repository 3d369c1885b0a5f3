/* The ways in which Intel's, AMD's and Arm's drivers differ, imitated on any.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

static const LayerDevice integrated = { "integrated", CL_DEVICE_TYPE_GPU };

static Picture *
new_input (void)
{
  return picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 301, 41, 1);
}

static void
imitate_alone (const LayerDevice *device)
{
  g_unsetenv ("GST_CL_FORCE");
  imitate (device, 1);
  layer_name_platform ("Imitation");
  g_setenv ("GST_CL_CACHE", "0", TRUE);
}

static void
imitate_mali (void)
{
  imitate_alone (&integrated);
  layer_name_platform ("ARM Platform");
  layer_copy_as_mali ();
}

/* It would never return from a map that waited for the kernel. */
GST_START_TEST (a_map_that_blocks_does_not_hold_up_the_stream)
{
  g_autoptr (Picture) input = new_input ();

  imitate_alone (&integrated);
  layer_block_maps ();
  g_autoptr (Rig) rig = rig_new ("cldilate");
  rig->pooled = __i__;
  rig_check (rig, input);

  GstBuffer *buffer = rig_pack (rig, input);
  layer_hold_kernels ();
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  layer_release_kernels ();
  rig_verify (rig, input, output);
}
GST_END_TEST;

GST_START_TEST (shared_memory_is_mapped_once_a_frame_and_never_copied)
{
  g_autoptr (Picture) input = new_input ();

  if (__i__ & 2)
    imitate_mali ();
  else
    imitate_alone (&integrated);
  g_autoptr (Rig) rig = rig_new ("cldilate");
  rig->pooled = __i__ & 1;
  for (gint i = 0; i < 10; i++)
    rig_check (rig, input);
  assert_equals_int (layer_count_copying_maps (), 0);
  /* On Mali, new storage is mapped once more. */
  assert_equals_int (layer_count_reading_maps (),
      10 + (__i__ & 2 ? rig_stat (rig, "allocations") : 0));

  gint maps = layer_count_maps ();
  for (gint i = 0; i < 10; i++)
    rig_check (rig, input);
  assert_equals_int (layer_count_maps () - maps, 10);
  assert_equals_int (layer_count_copying_maps (), 0);
}
GST_END_TEST;

/* fma () can be done in software, "quad" is reserved, and native_exp2 () has a
 * range of the driver's choice. */
GST_START_TEST (kernels_keep_to_what_the_specification_promises)
{
  static const LayerDevice strict = { "strict", CL_DEVICE_TYPE_GPU,
    .prelude = "#undef fma\n#define fma @\n#define quad @\n#undef native_exp2\n"
               "#define native_exp2(x) ((x) < -126 ? 1e9f : exp2 (x))\n" };
  static const gchar *const filters[] = { "clbilateral sigma-range=2",
    "clmean mode=frame", NULL };
  g_autoptr (Picture) input = new_input ();

  imitate_alone (&strict);
  FOR_EACH_FILTER (filter, filters) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig_check (rig, input);
  }
}
GST_END_TEST;

/* The lower groups are those of the small device in devices.c, which saves
 * compiling them again. */
GST_START_TEST (a_kernel_runs_in_the_largest_group_that_it_allows)
{
  static const LayerDevice narrow = { "narrow", CL_DEVICE_TYPE_GPU,
    .kernel_group_size = 32 };
  g_autoptr (Picture) input = new_input ();

  imitate_alone (&narrow);
  g_autoptr (Rig) holder G_GNUC_UNUSED = rig_new ("cldilate");
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (a_kernel_that_allows_no_group_of_ours_is_one_error)
{
  static const LayerDevice cramped = { "cramped", CL_DEVICE_TYPE_GPU,
    .max_group_size = 32, .kernel_group_size = 16 };
  g_autoptr (Picture) input = new_input ();

  imitate_alone (&cramped);
  g_autoptr (Rig) rig = rig_new ("cldilate");
  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (
      rig->bus, GST_MESSAGE_ERROR, "cramped", "groups of 32", NULL);
}
GST_END_TEST;

GST_START_TEST (the_embedded_profile_works_or_is_refused_with_the_reason)
{
#define EMBEDDED(name, rounding, list) \
  { \
    name, .profile = "EMBEDDED_PROFILE", .floats = (rounding), \
          .extensions = (list) \
  }
  static const LayerDevice devices[] = {
    EMBEDDED ("truncating", CL_FP_ROUND_TO_ZERO, "cles_khr_int64"),
    EMBEDDED ("short", CL_FP_ROUND_TO_NEAREST, "cl_khr_icd"),
    EMBEDDED ("able", CL_FP_ROUND_TO_NEAREST, "cl_khr_icd cles_khr_int64"),
  };
  g_autoptr (Picture) input = new_input ();
  g_autofree gchar *name = NULL;

  imitate (devices, 1);
  assert_no_start ("clmean", "truncating", "round to nearest");
  imitate (devices, G_N_ELEMENTS (devices));
  assert_no_start ("clmean device=short", "short", "64-bit integers");

  g_autoptr (Rig) rig = rig_new ("cldilate");
  g_object_get (rig->element, "device-name", &name, NULL);
  assert_equals_string (name, "able");
  rig_check (rig, input);
}
GST_END_TEST;

GST_START_TEST (rusticl_with_no_device_is_told_how_to_show_one)
{
  imitate (&integrated, 0);
  layer_name_platform ("rusticl");
  assert_no_start ("clmean", "No OpenCL 1.2 device", "RUSTICL_ENABLE");
}
GST_END_TEST;

typedef struct {
  gboolean reads;
  gint reads_before, early_downloads;
} Reader;

static GstPadProbeReturn
note_reads (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  ((Reader *) data)->reads_before = layer_count_reads ();
  return GST_PAD_PROBE_OK;
}

/* As videobalance does, which passes on the next filter's hint. */
static GstPadProbeReturn
read_in_between (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Reader *reader = data;
  guint8 sample;

  reader->early_downloads += layer_count_reads () - reader->reads_before;
  if (reader->reads)
    gst_buffer_extract (GST_PAD_PROBE_INFO_BUFFER (info), 0, &sample, 1);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (a_frame_is_downloaded_early_for_as_long_as_somebody_reads_it)
{
  static const LayerDevice card = { "card", CL_DEVICE_TYPE_GPU,
    .discrete = TRUE };
  g_autoptr (Picture) input = new_input ();
  Reader reader = { 0 };

  imitate_alone (&card);
  g_autoptr (Rig) rig = rig_new ("cldilate name=first ! cldilate");
  g_autoptr (GstElement) first =
      gst_bin_get_by_name (GST_BIN (rig->element), "first");
  gst_pad_add_probe (first->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      note_reads, &reader, NULL);
  gst_pad_add_probe (first->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      read_in_between, &reader, NULL);

  for (gint round = 0; round < 3; round++) {
    reader.reads = round == 1;
    picture_unref (rig_filter (rig, input));
    reader.early_downloads = 0;
    for (gint i = 0; i < 10; i++)
      picture_unref (rig_filter (rig, input));
    assert_equals_int (reader.early_downloads, reader.reads ? 10 : 0);
  }
}
GST_END_TEST;

static GstPadProbeReturn
ask_for_params (GstPad *pad, GstPadProbeInfo *info, gpointer params)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  gst_query_add_allocation_param (query, NULL, params);
  return GST_PAD_PROBE_HANDLED;
}

static void
assert_zeros (const guint8 *bytes, gsize count)
{
  for (gsize i = 0; i < count; i++)
    assert_equals_int (bytes[i], 0);
}

GST_START_TEST (downstream_gets_a_large_alignment_and_zeroed_margins)
{
  GstAllocationParams params = { GST_MEMORY_FLAG_ZERO_PREFIXED |
        GST_MEMORY_FLAG_ZERO_PADDED,
    __i__ / 4 ? 4095 : 511, 5, 700 };
  g_autoptr (Picture) input = new_input ();

  g_setenv ("GST_CL_FORCE", __i__ & 2 ? "discrete-memory" : "", TRUE);
  if (__i__ >= 8)
    imitate_mali ();
  g_autoptr (Rig) rig = rig_new ("cldilate");
  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      ask_for_params, &params, NULL);
  rig->pooled = __i__ & 1;

  for (gint i = 0; i < 8; i++) {
    g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));
    GstMapInfo map;

    rig_verify (rig, input, output);
    fail_unless (gst_buffer_map (output, &map, GST_MAP_WRITE));
    assert_equals_int ((guintptr) map.data & params.align, 0);
    fail_unless (map.memory->offset >= 5 && map.maxsize >= map.size + 700);
    fail_unless (GST_MEMORY_IS_ZERO_PREFIXED (map.memory) &&
        GST_MEMORY_IS_ZERO_PADDED (map.memory));
    assert_zeros (map.data - 5, 5);
    assert_zeros (map.data + map.size, 700);

    /* The storage comes round again. */
    memset (map.data - 5, 0xff, map.size + 705);
    gst_buffer_unmap (output, &map);
  }
}
GST_END_TEST;

static Suite *
drivers_suite (void)
{
  Suite *suite = suite_create ("drivers");
  TCase *tcase = suite_add_case (suite, "drivers");

  tcase_add_loop_test (
      tcase, a_map_that_blocks_does_not_hold_up_the_stream, 0, 2);
  tcase_add_loop_test (
      tcase, shared_memory_is_mapped_once_a_frame_and_never_copied, 0, 4);
  tcase_add_test (tcase, kernels_keep_to_what_the_specification_promises);
  tcase_add_test (tcase, a_kernel_runs_in_the_largest_group_that_it_allows);
  tcase_add_test (tcase, a_kernel_that_allows_no_group_of_ours_is_one_error);
  tcase_add_test (
      tcase, the_embedded_profile_works_or_is_refused_with_the_reason);
  tcase_add_test (tcase, rusticl_with_no_device_is_told_how_to_show_one);
  tcase_add_test (
      tcase, a_frame_is_downloaded_early_for_as_long_as_somebody_reads_it);
  tcase_add_loop_test (
      tcase, downstream_gets_a_large_alignment_and_zeroed_margins, 0, 10);
  return suite;
}

GST_CHECK_MAIN (drivers);
