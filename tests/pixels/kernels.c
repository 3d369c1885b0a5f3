/* Reaches every kernel with frames so small that oclgrind can simulate them.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#define _GNU_SOURCE

#include "support/suite.h"

#include <CL/cl.h>
#include <dlfcn.h>

/* Odd, and wider than one vector or work-group of most kernels. */
#define WIDTH 37
#define HEIGHT 11

/* Between them: one to four samples a pixel, of one byte and of two, and
 * alpha and colours both packed and in planes of their own. */
static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_A420,
  GST_VIDEO_FORMAT_P010_10LE, GST_VIDEO_FORMAT_AYUV64, GST_VIDEO_FORMAT_RGB,
  GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_GBR };
#define N_YUV_FORMATS 3

/* Stands in front of the driver's, and prints the kernels that get a frame. A
 * warm-up asks for no event. Oclgrind's own --inst-counts spoils its heap when
 * work-groups call different functions, as those of two planes do. */
__attribute__ ((visibility ("default"))) cl_int
clEnqueueNDRangeKernel (cl_command_queue command_queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *global_work_offset,
    const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event)
{
  __typeof__ (clEnqueueNDRangeKernel) *enqueue =
      dlsym (RTLD_NEXT, "clEnqueueNDRangeKernel");
  gchar name[128] = "";

  clGetKernelInfo (kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (event)
    g_print ("Launched %s\n", name);
  return enqueue (command_queue, kernel, work_dim, global_work_offset,
      global_work_size, local_work_size, num_events_in_wait_list,
      event_wait_list, event);
}

static guint
count_frames (const gchar *filter, GstVideoFormat format)
{
  /* A history has to fill and then drop a frame. */
  if (!filter_find (filter)->converts_samples)
    return filter_keeps_history (filter) ? 4 : 1;

  /* Deep YUV stands for all formats, but for the conversion of RGB. */
  return format == GST_VIDEO_FORMAT_P010_10LE ? 3
                                              : format == GST_VIDEO_FORMAT_RGBA;
}

GST_START_TEST (small_frames_match_the_reference)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_KERNEL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    guint n_frames = count_frames (filter, formats[__i__]);

    for (guint seed = 0; seed < n_frames; seed++) {
      g_autoptr (Picture) input =
          picture_new_noise (formats[__i__], WIDTH, HEIGHT, seed);

      /* A twin would take the same paths again. */
      if (rig->twin)
        picture_unref (rig_filter (rig, input));
      else
        rig_check (rig, input);
    }
  }
}
GST_END_TEST;

/* The base has kernels of its own for these two. */
GST_START_TEST (a_region_of_big_endian_samples_matches_the_reference)
{
  g_autoptr (Rig) rig = rig_new ("cldilate region=19,5,18,6");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY16_BE, WIDTH, HEIGHT, 1);

  rig_check (rig, input);
}
GST_END_TEST;

static Suite *
kernels_suite (void)
{
  Suite *suite = suite_create ("kernels");
  /* Two cases, which oclgrind simulates side by side. */
  TCase *yuv = suite_add_case_with_device (suite, "yuv");
  TCase *others = suite_add_case_with_device (suite, "others");

  tcase_add_loop_test (yuv, small_frames_match_the_reference, 0, N_YUV_FORMATS);
  tcase_add_loop_test (others, small_frames_match_the_reference, N_YUV_FORMATS,
      G_N_ELEMENTS (formats));
  tcase_add_test (others, a_region_of_big_endian_samples_matches_the_reference);
  return suite;
}

GST_CHECK_MAIN (kernels);
