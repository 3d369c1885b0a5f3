/* Draws a picture through a bend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclgather.h"

#include "base/geometry/gstclmesh.h"
#include "gstclcolour.h"
#include "kernels/interpolation/interpolation.h"

#include <math.h>

#define SITES GST_CL_SITES_PER_PIXEL

/* In samples. A position that is meant to be whole is no further below that. */
#define PICK_SLACK 0x1p-7f

/* A GPU's work-item draws so many rows of a column, or fewer if they take
 * more taps. Mesa's llvmpipe ends an item's loops after 65535 turns in all. */
#define ITEM_ROWS 16
#define ITEM_TAPS 16384

static void
estimate_work (GstClGather *self, const GArray *facets)
{
  gint taps = gst_cl_interpolation_get_curve (self->interpolation).taps;
  gfloat widest = taps > 1 ? GST_CL_MOST_WIDENING : 1;
  gdouble sum = 0, most = 1;

  for (guint i = 0; i < facets->len; i++) {
    const GstClFacet *facet = &g_array_index (facets, GstClFacet, i);
    gfloat across = SITES * hypotf (facet->slopes[0], facet->slopes[1]);
    gfloat down = SITES * hypotf (facet->slopes[2], facet->slopes[3]);

    if (facet->kind >= GST_CL_FACET_SEEN) {
      gdouble for_pixel = (gdouble) taps * taps * CLAMP (across, 1, widest) *
          CLAMP (down, 1, widest);

      sum += for_pixel * (facet->right - facet->left) *
          (facet->bottom - facet->top);
      most = MAX (most, for_pixel);
    }
  }
  self->taps = (guint64) sum / SITES / SITES;
  self->item_rows = (gint) CLAMP (ITEM_TAPS / most, 1, ITEM_ROWS);
}

gboolean
gst_cl_gather_set (GstClGather *self, GstClLauncher *launcher,
    const GstClBend *bend, const GstVideoInfo *info,
    GstClInterpolation interpolation, guint background)
{
  g_autoptr (GArray) facets = gst_cl_mesh_fit (bend, info->width, info->height);

  if (!facets)
    return FALSE;

  gst_cl_launcher_keep_table (
      launcher, &self->mesh, facets->data, facets->len * sizeof (GstClFacet));
  gst_cl_colour_from_argb (background, info, self->background);
  self->n_facets = facets->len;
  self->interpolation = interpolation;
  self->site = info->chroma_site;
  estimate_work (self, facets);
  /* Taps still reach past the edge of a picture that fills the output. */
  self->edge = gst_cl_bend_is_covered (bend, info->width, info->height)
      ? GST_CL_EDGE_CLAMP
      : GST_CL_EDGE_IGNORE;
  return TRUE;
}

void
gst_cl_gather_clear (GstClGather *self)
{
  gst_cl_block_replace (&self->mesh, NULL);
}

/* How far apart the samples of @plane lie among the luma, and where the first
 * does, in the rows of @parity. */
static cl_float4
place_samples (const GstClPlane *plane, GstVideoChromaSite site, gint parity)
{
  gfloat sub_x = plane->sub_x, sub_y = plane->sub_y;
  cl_float4 place = { { sub_x, sub_y,
      site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : (sub_x - 1) / 2,
      site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : (sub_y - 1) / 2 } };

  if (parity != GST_CL_ALL_ROWS) {
    /* A plane of one row has no other for the second field. */
    place.s[3] += sub_y * (gfloat) MIN (parity, plane->height - 1);
    place.s[1] *= 2;
  }
  return place;
}

/* The kernels pick the nearest sample. */
static gfloat
shift_for_picking (GstClInterpolation interpolation)
{
  if (interpolation == GST_CL_INTERPOLATION_LOWER)
    return PICK_SLACK - 0.5f;
  return interpolation == GST_CL_INTERPOLATION_NEAREST ? PICK_SLACK : 0;
}

static void
launch_rows (const GstClGather *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out, gint parity)
{
  GstClPicture from = gst_cl_picture_get_field (in, parity);
  GstClPicture to = gst_cl_picture_get_field (out, parity);
  GstClCurve curve = gst_cl_interpolation_get_curve (self->interpolation);
  gfloat shift = shift_for_picking (self->interpolation);
  cl_float4 to_sites[GST_CL_MAX_PLANES] = { 0 },
            from_luma[GST_CL_MAX_PLANES] = { 0 };
  cl_ulong backgrounds[GST_CL_MAX_PLANES] = { 0 };

  for (guint i = 0; i < in->n_planes; i++) {
    cl_float4 place = place_samples (&in->planes[i], self->site, parity);

    to_sites[i] = place_samples (&out->planes[i], self->site, parity);
    for (gint j = 0; j < 4; j++)
      to_sites[i].s[j] *= SITES;
    from_luma[i] = (cl_float4){ { 1 / place.s[0], 1 / place.s[1],
        shift - place.s[2] / place.s[0], shift - place.s[3] / place.s[1] } };
    backgrounds[i] = gst_cl_colour_pack (in, i, self->background);
  }
  gst_cl_picture_select_unwritten_lanes (&to);

  GstClSize size = gst_cl_picture_get_size (&to);

  gst_cl_launch_in_parts (launcher, "mesh_gather", size.width,
      gst_cl_div_up (size.height, self->item_rows),
      self->taps * in->n_components, GST_CL_OUT (&to), GST_CL_IN (&from),
      GST_CL_BLOCK_IN (self->mesh), GST_CL_VALUE (self->n_facets),
      GST_CL_EACH (to_sites), GST_CL_EACH (from_luma),
      GST_CL_EACH (backgrounds), GST_CL_INT (curve.taps),
      GST_CL_FLOAT (curve.curve), GST_CL_VALUE (self->edge),
      GST_CL_FLOAT ((gfloat) self->background[GST_VIDEO_COMP_A]),
      GST_CL_INT (self->item_rows));
}

void
gst_cl_gather_launch (const GstClGather *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  launch_rows (
      self, launcher, in, out, in->is_interlaced ? 0 : GST_CL_ALL_ROWS);
  if (in->is_interlaced)
    launch_rows (self, launcher, in, out, 1);
}
