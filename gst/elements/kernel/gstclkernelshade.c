/* Wraps a user's shade () in a program, and launches that for a frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelshade.h"

#include "cl/compiling/gstclsource.h"
#include "cl/queueing/gstclpasses.h"

#include <string.h>

#define ALPHA_MACRO "GST_CL_MAKES_ALPHA"

/* What a sample is taken to cost, since nobody knows. On a GPU a low guess
 * would wake the watchdog. On a CPU it only keeps other streams waiting. */
#define GPU_TAPS 1024
#define CPU_TAPS 32

void
gst_cl_shade_clear (GstClShade *shade)
{
  g_clear_pointer (&shade->code, g_ref_string_release);
  g_clear_pointer (&shade->text, g_ref_string_release);
  *shade = (GstClShade){ 0 };
}

void
gst_cl_shade_load (GstClShade *shade, GstClLauncher *launcher,
    const GstClPicture *picture, gboolean needed)
{
  const GstClPlane *first = picture->planes;

  if (!shade->code)
    return;

  /* Only a kernel that may ask needs a program for each answer. One that
   * has made alpha can be turned off with "components". */
  gboolean alpha = gst_cl_picture_has_alpha (picture) &&
      (shade->makes_alpha ||
          gst_cl_picture_filters (picture, GST_VIDEO_COMP_A)) &&
      (strstr (shade->code, ALPHA_MACRO) || strstr (shade->code, "include"));
  if (shade->luma_step != first->step || shade->makes_alpha != alpha) {
    const gchar *wrapper = gst_cl_source_get (
        "kernel/shade", gst_cl_launcher_get_device (launcher)->shape, 1);
    g_autofree gchar *text = g_strdup_printf (
        "#define GST_CL_LUMA_STEP %d\n#define " ALPHA_MACRO " %d\n"
        "%sGST_CL_BEGIN\n%s\nGST_CL_END\n",
        first->step, alpha, wrapper, shade->code);

    g_clear_pointer (&shade->text, g_ref_string_release);
    shade->text = g_ref_string_new (text);
    shade->luma_step = first->step;
    shade->makes_alpha = alpha;
  }

  shade->type = gst_cl_plane_get_sample_type (first + picture->n_planes - 1);
  gst_cl_kernels_add_text (gst_cl_launcher_get_kernels (launcher), shade->text,
      &shade->type, needed);
}

static void
launch_shade (GstClLauncher *launcher, const GstClShadeArgs *args,
    GstClPicture in, GstClPicture out)
{
  GstClSize size = gst_cl_picture_get_size (&in);
  guint taps = gst_cl_launcher_has_cpu_shape (launcher) ? CPU_TAPS : GPU_TAPS;
  GstClGrid grid = { size.width, size.height, size.samples * taps, TRUE };
  cl_int made = 0;

  for (guint i = 0; i < in.n_components; i++) {
    if (!in.planes[gst_cl_picture_plane_of (&in, i)].is_skipped)
      made |= gst_cl_picture_filters (&in, i) << i;
  }
  if (made) {
    gst_cl_launch_grid (launcher, "gst_cl_shade", grid,
        GST_CL_ARGS (GST_CL_IN (&in), GST_CL_OUT (&out), GST_CL_VALUE (made),
            GST_CL_VALUE (args->p), GST_CL_VALUE (args->time),
            GST_CL_VALUE (args->days)));
  }
}

void
gst_cl_shade_launch (GstClLauncher *launcher, const GstClShadeArgs *args,
    const GstClPicture *in, const GstClPicture *out)
{
  gst_cl_copy_the_rest (launcher, in, out);
  if (!in->is_interlaced)
    launch_shade (launcher, args, *in, *out);
  for (gint parity = 0; in->is_interlaced && parity < 2; parity++) {
    launch_shade (launcher, args, gst_cl_picture_get_field (in, parity),
        gst_cl_picture_get_field (out, parity));
  }
}
