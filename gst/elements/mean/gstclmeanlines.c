/* What clmean's means along axes share, of a whole picture or of zones.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanlines.h"
#include "gstclmeanweights.h"

/* The weights along an axis add up to WEIGHT_SUM, and none but 0 is below
 * MIN_WEIGHT. So the products of two with an alpha and a sample, and their
 * sums, fit in a float. They also outweigh all that has FAINTEST_ALPHA. */
#define WEIGHT_SUM 0x1p47
#define MIN_WEIGHT 4

/* Fills @stretched, and returns its sum. */
static gfloat
stretch (GBytes *weights, gint length, cl_float *stretched)
{
  /* Ones keep the sums of whole numbers exact. */
  if (!weights) {
    for (gint i = 0; i < length; i++)
      stretched[i] = 1;
    return (gfloat) length;
  }

  g_autofree gdouble *shares = g_new (gdouble, length);
  gdouble sum = 0;

  for (gint i = 0; i < length; i++)
    shares[i] = gst_cl_weights_at (weights, i, length);
  gst_cl_weights_normalize (shares, length);

  for (gint i = 0; i < length; i++) {
    stretched[i] =
        shares[i] > 0 ? (cl_float) MAX (shares[i] * WEIGHT_SUM, MIN_WEIGHT) : 0;
    sum += stretched[i];
  }
  return (gfloat) sum;
}

gfloat
gst_cl_mean_stretch_weights (GstClLauncher *launcher, const GstClPlane *plane,
    GstVideoRectangle area, GstClMeanAxes axes, GBytes *weights,
    cl_float *across, cl_float *down)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);
  gint step = plane->type.step, element = area.x * step % packs.samples;
  g_autofree cl_float *pixels = g_new (cl_float, area.w);
  gfloat sum_across =
      stretch (axes & GST_CL_MEAN_ACROSS ? weights : NULL, area.w, pixels);
  gfloat sum_down =
      stretch (axes & GST_CL_MEAN_DOWN ? weights : NULL, area.h, down);

  for (gint x = 0; x < area.w; x++) {
    for (gint lane = 0; lane < step; lane++)
      across[element++] = pixels[x];
    if (element == packs.samples) {
      across += packs.width;
      element = 0;
    }
  }
  return axes & GST_CL_MEAN_ACROSS ? sum_across : sum_down;
}
