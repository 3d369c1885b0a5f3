/* Tables of the taps that resample along one axis.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltaps.h"

#include <math.h>

/* In samples. Rounding takes a position no further from where it should be. */
#define SLACK 1e-9

/* Beyond so many sigmas, a Gaussian moves no sample by half a code value: of 8
 * bits, and of 10. */
#define SHALLOW_SIGMAS 3.3
#define DEEP_SIGMAS 3.7

/* An interpolation that is stretched to @width samples, or else a Gaussian of
 * that sigma. It takes the samples that are nearer than @radius. */
typedef struct {
  GstClInterpolation interpolation;
  gboolean is_gaussian;
  gdouble width, radius;
} Kernel;

/* The samples that one output sample can take: @origin + i * spacing, for i
 * from 0 to @last. It lies at @centre among them, and takes @first to @end. */
typedef struct {
  gint origin, last, first, end;
  gdouble centre;
} Reach;

static gdouble
cubic (gdouble distance, gdouble a)
{
  return distance < 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                      : a * (((distance - 5) * distance + 8) * distance - 4);
}

static gdouble
weigh (const Kernel *kernel, gdouble offset)
{
  gdouble distance = fabs (offset) / kernel->width, angle = G_PI * distance;

  if (kernel->is_gaussian)
    return exp (-distance * distance / 2);

  switch (kernel->interpolation) {
    case GST_CL_INTERPOLATION_BILINEAR:
      return 1 - distance;
    case GST_CL_INTERPOLATION_COSINE:
      return 1 + cos (angle);
    case GST_CL_INTERPOLATION_BICUBIC:
      return cubic (distance, -1);
    case GST_CL_INTERPOLATION_CATMULL_ROM:
      return cubic (distance, -0.5);
    default:
      return angle > 0 ? 3 * sin (angle) * sin (angle / 3) / angle / angle : 1;
  }
}

/* For samples that lie @subsampling pixels apart, and are @shrunk so often. */
static Kernel
choose_kernel (
    const GstClResampling *resampling, gint subsampling, gdouble shrunk)
{
  GstClInterpolation interpolation = resampling->interpolation;
  /* 0 for those that pick a sample. */
  gint radius = gst_cl_interpolation_get_curve (interpolation).taps / 2;
  gdouble sigma = resampling->sigma / subsampling, width = MAX (shrunk, 1);
  gboolean is_deep = GST_VIDEO_INFO_COMP_DEPTH (resampling->out, 0) > 8;

  if (resampling->sigma > 0) {
    return (Kernel){ interpolation, TRUE, sigma,
      (is_deep ? DEEP_SIGMAS : SHALLOW_SIGMAS) * sigma + 0.5 };
  }
  return (Kernel){ interpolation, FALSE, width, radius * width - SLACK };
}

gint
gst_cl_taps_get_reach (const GstClResampling *resampling)
{
  return (gint) ceil (choose_kernel (resampling, 1, 2).radius);
}

/* Samples of the bars repeat the nearest one. */
static Reach
find_reach (const GstClAxis *in, const GstClAxis *out, gint index, gint spacing,
    const Kernel *kernel)
{
  gint first = gst_cl_axis_get_first (in), end = gst_cl_axis_get_end (in);
  gint own =
      CLAMP (index, gst_cl_axis_get_first (out), gst_cl_axis_get_end (out) - 1);
  gdouble pixel = own * out->subsampling + out->site - out->start + 0.5;
  gdouble source = in->start + pixel * in->length / out->length - 0.5;
  Reach reach = { MIN (first + ((first ^ index) & (spacing - 1)), end - 1) };

  reach.last = (end - 1 - reach.origin) / spacing;
  reach.centre =
      ((source - in->site) / in->subsampling - reach.origin) / spacing;
  if (kernel->interpolation == GST_CL_INTERPOLATION_NEAREST)
    reach.centre += 0.5;

  /* On a sample, an interpolation of its own width has no other. */
  if (kernel->radius < 0 ||
      (!kernel->is_gaussian && kernel->width == 1 &&
          fabs (reach.centre - round (reach.centre)) < SLACK)) {
    reach.first = (gint) floor (reach.centre + SLACK);
    reach.end = reach.first + 1;
  } else {
    reach.first = (gint) ceil (reach.centre - kernel->radius);
    reach.end = (gint) floor (reach.centre + kernel->radius) + 1;
  }
  return reach;
}

/* Fills the zeroed @weights, of which the first is that of sample @first. */
static void
fill_weights (cl_float *weights, gint count, gint first, const Reach *reach,
    const Kernel *kernel)
{
  g_autofree gdouble *shares = g_new0 (gdouble, count);
  gdouble sum = 0;

  for (gint i = reach->first; i < reach->end; i++) {
    gdouble weight =
        reach->end - reach->first > 1 ? weigh (kernel, i - reach->centre) : 1;

    shares[CLAMP (i, 0, reach->last) - first] += weight;
    sum += weight;
  }
  for (gint i = 0; i < count; i++)
    weights[i] = (cl_float) (shares[i] / sum);
}

GstClTaps
gst_cl_taps_append (GArray *table, const GstClAxis *in, const GstClAxis *out,
    const GstClResampling *resampling, gboolean by_field)
{
  gint size = gst_cl_div_up (out->size, out->subsampling);
  Kernel kernel = choose_kernel (resampling, in->subsampling,
      (gdouble) in->length * out->subsampling / out->length / in->subsampling);
  GstClTaps taps = { 1, by_field ? 2 : 1, (gint) table->len,
    (gint) table->len + size };
  g_autofree Reach *reaches = g_new (Reach, size);
  g_autofree gint *firsts = g_new (gint, size);

  for (gint i = size - 1; i >= 0; i--) {
    Reach reach = find_reach (in, out, i, taps.spacing, &kernel);

    reaches[i] = reach;
    firsts[i] = CLAMP (reach.first, 0, reach.last);
    if (!by_field && i + 1 < size)
      firsts[i] = MIN (firsts[i], firsts[i + 1]);
    taps.count =
        MAX (taps.count, CLAMP (reach.end - 1, 0, reach.last) - firsts[i] + 1);
  }

  g_array_set_size (table, taps.weights + size * taps.count);
  for (gint i = 0; i < size; i++) {
    /* Only the shorter of two fields can lack a tap, which has no weight. */
    gint first = MIN (firsts[i], MAX (reaches[i].last + 1 - taps.count, 0));

    g_array_index (table, cl_int, taps.firsts + i) =
        reaches[i].origin + first * taps.spacing;
    fill_weights (
        &g_array_index (table, cl_float, taps.weights + i * taps.count),
        taps.count, first, &reaches[i], &kernel);
  }
  return taps;
}
