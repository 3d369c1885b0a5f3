/* Turns a dilation or an erosion into a few launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

static const Shape *
shape_of (GstClLauncher *launcher)
{
  return gst_cl_launcher_has_cpu_shape (launcher) ? &gst_cl_morphology_on_cpu
                                                  : &gst_cl_morphology_on_gpu;
}

GstClMaskTable
gst_cl_mask_table_new (
    GstClLauncher *launcher, GBytes *mask, gboolean reflected)
{
  return shape_of (launcher)->tabulate (launcher, g_bytes_get_data (mask, NULL),
      g_bytes_get_size (mask) / sizeof (GstClStroke), reflected ? -1 : 1);
}

static void
apply_rectangle (Step *self, const GstClPicture *in, const GstClPicture *out,
    const GstClExtent *extent)
{
  if (extent->left == -1 && extent->right == 1 && extent->top == -1 &&
      extent->bottom == 1) {
    launch_on_words (
        self->launcher, "gather_3x3", self->size, STEP_ARGS (self, in, out));
  } else {
    shape_of (self->launcher)->apply_window (self, in, out, extent, FALSE);
  }
}

/* Clips too: beyond the first sample outside @size, nothing is new. */
static GstClExtent
scale_extent (const GstClExtent *extent, gint factor, GstClSize size)
{
  gint width = size.width, height = size.height;
  gint left = CLAMP (extent->left * factor, -width, width);
  gint right = CLAMP (extent->right * factor, -width, width);
  gint top = CLAMP (extent->top * factor, -height, height);
  gint bottom = CLAMP (extent->bottom * factor, -height, height);

  return (GstClExtent){ MIN (left, right), MAX (left, right), MIN (top, bottom),
    MAX (top, bottom) };
}

void
gst_cl_morphology_apply (const GstClMorphology *morphology,
    GstClMorphologyStep step, GstClLauncher *launcher,
    const GstClPicture *original, const GstClPicture *in,
    const GstClPicture *out)
{
  GstClPicture filtered = gst_cl_picture_skip_unfiltered (original);
  Step self = { launcher, original, gst_cl_picture_get_size (&filtered) };
  const GstClPlane *plane = in->planes;
  gint sign = step & GST_CL_STEP_REFLECTED ? -1 : 1;
  const GstClMaskTable *table = &morphology->tables[sign < 0];
  gint border =
      (morphology->border * gst_cl_plane_max_value (plane) + 127) / 255;

  if (step & GST_CL_STEP_ERODE)
    self.invert = gst_cl_plane_max_value (plane) << plane->shift;
  if (morphology->border >= 0)
    self.outside = (border << plane->shift) ^ self.invert;

  /* A rectangle again and again is a larger rectangle. */
  if (!table->taps && !morphology->cross) {
    GstClExtent whole = scale_extent (
        &morphology->extent, sign * morphology->iterations, self.size);

    apply_rectangle (&self, in, out, &whole);
    return;
  }

  GstClExtent arms = scale_extent (&morphology->extent, sign, self.size);
  GstClPicture from = *in;

  for (gint left = morphology->iterations - 1; left >= 0; left--) {
    GstClPicture to = left == 0 ? *out
                                : gst_cl_morphology_get_scratch (&self,
                                      SCRATCH_ITERATION + left % 2, 0, 0);

    if (table->taps)
      shape_of (launcher)->apply_table (&self, table, &from, &to);
    else
      shape_of (launcher)->apply_window (&self, &from, &to, &arms, TRUE);
    from = to;
  }
}

void
gst_cl_morphology_subtract (GstClLauncher *launcher,
    const GstClPicture *original, const GstClPicture *a, const GstClPicture *b,
    const GstClPicture *out)
{
  gboolean reversed = b == out;
  GstClPicture to = gst_cl_picture_skip_unfiltered (out);

  launch_on_words (launcher, "subtract", gst_cl_picture_get_size (&to),
      GST_CL_OUT (&to), GST_CL_IN (reversed ? a : b), GST_CL_IN (original),
      GST_CL_INT (reversed));
}
