/* clmean's Gaussian.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeangaussian.h"

#include "cl/queueing/gstclpasses.h"

void
gst_cl_mean_gaussian_offer (
    GstClLauncher *launcher, const GstClPicture *picture, gboolean needed)
{
  GstClPicture bytes = gst_cl_picture_as_bytes (picture);

  gst_cl_resampler_offer (launcher, FALSE);
  gst_cl_launcher_offer (launcher, "mean/lanes", &bytes, needed);
}

GstClResampler *
gst_cl_mean_gaussian_new (GstClLauncher *launcher, const GstVideoInfo *info,
    gdouble sigma, gboolean by_alpha)
{
  GstVideoRectangle whole = { 0, 0, info->width, info->height };
  GstClResampling blur = { info, info, whole, whole,
    GST_CL_INTERPOLATION_BILINEAR, .ignores_alpha = !by_alpha, .sigma = sigma };

  return sigma > 0 ? gst_cl_resampler_new (launcher, &blur) : NULL;
}

void
gst_cl_mean_gaussian_draw (const GstClResampler *gaussian,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  /* The resampler writes every lane, so these must get the input back. */
  GstClPicture rest = gst_cl_picture_get_rest (in);
  GstClPicture from = gst_cl_picture_as_bytes (&rest);
  GstClPicture to = gst_cl_picture_as_bytes (out);
  GstClSize size = gst_cl_picture_get_size (&from);
  cl_int2 drawn[GST_CL_MAX_PLANES] = { 0 };

  if (!gaussian) {
    gst_cl_copy_picture (launcher, in, out);
    return;
  }

  for (guint i = 0; i < rest.n_planes; i++) {
    const GstClPlane *plane = &rest.planes[i];
    guint8 *bytes = (guint8 *) &drawn[i];

    for (gsize at = 0; at < sizeof *drawn; at++) {
      gsize lane = at / gst_cl_plane_sample_bytes (plane) % plane->step;

      bytes[at] = plane->lanes >> lane & 1 ? 0xff : 0;
    }
  }
  gst_cl_resampler_launch (gaussian, launcher, in, out);
  gst_cl_launch (launcher, "restore_lanes", size.row_words, size.height,
      GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_EACH (drawn));
}
