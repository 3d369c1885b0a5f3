/* Wraps a user's shade () in a program, and launches that for a frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelshade.h"

#include "cl/compiling/gstclsource.h"

#include <string.h>

#define ALPHA_MACRO "GST_CL_MAKES_ALPHA"

/* What a sample is taken to cost, since nobody knows. On a GPU a low guess
 * would wake the watchdog. On a CPU it only keeps other streams waiting. */
#define GPU_TAPS 1024
#define CPU_TAPS 32

/* Where the components of a frame or a field lie: see kernels/kernel/frame.cl.
 */
typedef struct {
  cl_int offsets[GST_VIDEO_MAX_COMPONENTS], strides[GST_VIDEO_MAX_COMPONENTS];
  cl_int widths[GST_VIDEO_MAX_COMPONENTS], heights[GST_VIDEO_MAX_COMPONENTS];
  gint count;
} Components;

void
gst_cl_shade_clear (GstClShade *shade)
{
  g_clear_pointer (&shade->code, g_ref_string_release);
  g_clear_pointer (&shade->text, g_ref_string_release);
  *shade = (GstClShade){ 0 };
}

/* A kernel that has made alpha can be turned off with "components". */
static gboolean
makes_alpha (const GstClShade *shade, const GstClFrame *frame)
{
  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];

    for (gint lane = 0; lane < plane->type.step; lane++) {
      if (plane->components[lane] == GST_VIDEO_COMP_A)
        return shade->makes_alpha || (plane->layout.lanes >> lane) & 1;
    }
  }
  return FALSE;
}

void
gst_cl_shade_load (GstClShade *shade, GstClLauncher *launcher,
    const GstClFrame *frame, gboolean needed)
{
  const GstClSampleType *first = &frame->planes[0].type;

  if (!shade->code)
    return;

  /* Only a kernel that may ask needs a program for each answer. */
  gboolean alpha = makes_alpha (shade, frame) &&
      (strstr (shade->code, ALPHA_MACRO) || strstr (shade->code, "include"));
  if (shade->luma_step != first->step || shade->makes_alpha != alpha) {
    g_autofree gchar *wrapper = gst_cl_source_expand (
        "kernel/shade", gst_cl_launcher_get_device (launcher)->shape);
    g_autofree gchar *text = g_strdup_printf (
        "#define GST_CL_LUMA_STEP %d\n#define " ALPHA_MACRO " %d\n"
        "%sGST_CL_BEGIN\n%s\nGST_CL_END\n",
        first->step, alpha, wrapper, shade->code);

    g_clear_pointer (&shade->text, g_ref_string_release);
    shade->text = g_ref_string_new (text);
    shade->luma_step = first->step;
    shade->makes_alpha = alpha;
  }

  shade->type = (GstClSampleType){
    .step = frame->planes[frame->n_planes - 1].type.step,
    .depth = GST_ROUND_UP_8 (first->depth),
  };
  gst_cl_kernels_add_text (gst_cl_launcher_get_kernels (launcher), shade->text,
      &shade->type, needed);
}

/* A plane of one row serves both fields. */
static GstClPlane
field_of (const GstClPlane *plane, gboolean by_field, gint parity)
{
  return by_field && plane->layout.height > 1
      ? gst_cl_plane_field (plane, parity)
      : *plane;
}

static Components
find_components (const GstClFrame *frame, gboolean by_field, gint parity)
{
  Components all = { 0 };

  for (guint i = 0; i < frame->n_planes; i++) {
    GstClPlane plane = field_of (&frame->planes[i], by_field, parity);

    for (gint lane = 0; lane < plane.type.step; lane++) {
      gint c = plane.components[lane];

      if (c >= 0) {
        all.offsets[c] =
            plane.layout.offset + lane * gst_cl_div_up (plane.type.depth, 8);
        all.strides[c] = plane.layout.stride;
        all.widths[c] = plane.layout.width;
        all.heights[c] = plane.layout.height;
        all.count++;
      }
    }
  }

  for (gint c = all.count; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    all.offsets[c] = all.offsets[0];
    all.strides[c] = all.strides[0];
    all.widths[c] = all.widths[0];
    all.heights[c] = all.heights[0];
  }
  return all;
}

static void
launch_plane (const GstClShade *shade, GstClLauncher *launcher,
    const GstClShadeArgs *args, GstClBlock *in, const Components *all,
    GstClPlane out)
{
  cl_int format[] = { all->count, out.type.depth, out.type.shift,
    args->is_yuv };
  cl_int lanes[GST_CL_MAX_STEP];
  guint64 taps = (guint64) out.layout.width * out.layout.height *
      out.type.step *
      (gst_cl_launcher_has_cpu_shape (launcher) ? CPU_TAPS : GPU_TAPS);

  for (gint i = 0; i < GST_CL_MAX_STEP; i++)
    lanes[i] = (out.layout.lanes >> i) & 1 ? out.components[i] : -1;

  /* The launcher finds the program by its plane's type. */
  out.type = shade->type;
  gst_cl_launch_in_parts (launcher, "gst_cl_shade", out.layout.width,
      out.layout.height, taps, GST_CL_BLOCK_IN (in), GST_CL_OUT (&out),
      GST_CL_VALUE (lanes), GST_CL_VALUE (all->offsets),
      GST_CL_VALUE (all->strides), GST_CL_VALUE (all->widths),
      GST_CL_VALUE (all->heights), GST_CL_VALUE (format),
      GST_CL_VALUE (args->p), GST_CL_VALUE (args->time),
      GST_CL_VALUE (args->days));
}

void
gst_cl_shade_launch (const GstClShade *shade, GstClLauncher *launcher,
    const GstClShadeArgs *args, const GstClFrame *in, const GstClFrame *out)
{
  gst_cl_frame_copy_the_rest (launcher, in, out);

  for (gint parity = 0; parity < (args->by_field ? 2 : 1); parity++) {
    Components all = find_components (in, args->by_field, parity);

    for (guint i = 0; i < out->n_planes; i++) {
      const GstClPlane *plane = &out->planes[i];

      if (plane->layout.lanes && parity < plane->layout.height) {
        launch_plane (shade, launcher, args, in->planes[0].block, &all,
            field_of (plane, args->by_field, parity));
      }
    }
  }
}
