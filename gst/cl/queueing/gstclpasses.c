/* Passes that fill one picture from another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpasses.h"

void
gst_cl_copy_picture (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture from = gst_cl_picture_as_bytes (in);
  GstClPicture to = gst_cl_picture_as_bytes (out);
  GstClSize size = gst_cl_picture_get_size (&from);

  gst_cl_launch (launcher, "copy", size.row_words,
      gst_cl_div_up (size.height, GST_CL_COPIED_ROWS), GST_CL_IN (&from),
      GST_CL_OUT (&to));
}

void
gst_cl_copy_the_rest (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture rest = gst_cl_picture_get_rest (in);

  gst_cl_copy_picture (launcher, &rest, out);
}

void
gst_cl_clear_padding (GstClLauncher *launcher, const GstClPicture *out)
{
  GstClPicture pixels = gst_cl_picture_merge_planes (out);
  GstClPicture bytes = gst_cl_picture_as_bytes (out);
  gint size = (gint) gst_cl_block_get_size (out->block), used = 0;
  cl_int2 rooms[GST_CL_MAX_PLANES] = { 0 }, spare = { 0 };
  const GstClPlane *luma = out->planes;

  /* YUY2 at an odd width has room for one more luma sample. */
  if (gst_cl_picture_is_woven (out) && luma->width % 2) {
    spare.s[1] = gst_cl_plane_sample_bytes (luma);
    spare.s[0] = (2 * luma->width + out->lane_of[0]) * spare.s[1];
  }

  for (guint i = 0; i < bytes.n_planes; i++) {
    GstClPlane *plane = &bytes.planes[i];

    plane->width =
        pixels.planes[i].width * gst_cl_plane_pixel_bytes (&pixels.planes[i]);
    used += plane->width * plane->height;
    rooms[i].s[1] = size;
    GST_CL_FOR_EACH_PLANE (other, &bytes) {
      if (other->offset < plane->offset)
        rooms[i].s[0] = plane->offset;
      else if (other->offset > plane->offset)
        rooms[i].s[1] = MIN (rooms[i].s[1], other->offset);
    }
  }
  if (used < size || spare.s[1]) {
    gst_cl_launch (launcher, "clear_padding", GST_CL_GROUP_COLUMNS,
        bytes.planes[0].height + 1, GST_CL_OUT (&bytes), GST_CL_EACH (rooms),
        GST_CL_VALUE (spare));
  }
}

/* At an odd width, Y210's last V lies in a word beyond the luma's rows. */
static void
copy_beyond_luma (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  gint luma_bytes = 4 * gst_cl_plane_row_words (&in->planes[0]);
  GstClPicture from = gst_cl_picture_as_bytes (in);
  GstClPicture to = gst_cl_picture_as_bytes (out);

  from.planes[0].offset += luma_bytes;
  to.planes[0].offset += luma_bytes;
  from.planes[0].width -= luma_bytes;
  if (from.planes[0].width > 0)
    gst_cl_copy_picture (launcher, &from, &to);
}

static void
filter_one_plane (GstClLauncher *launcher, GstClPicture in, GstClPicture out,
    guint index, GstClPassFunc func, gpointer user_data)
{
  in.planes[!index].is_skipped = out.planes[!index].is_skipped = TRUE;
  func (launcher, &in, &out, user_data);
}

/* Luma and chroma each write the other's bytes too. So only one of them needs
 * to run, or else the second must start from the first's work. */
static void
filter_woven (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, GstClPassFunc func, gpointer user_data)
{
  gboolean has_luma = in->planes[0].lanes, has_chroma = in->planes[1].lanes;
  GstClPicture between = has_chroma ? *in : *out;

  if (has_luma && has_chroma)
    between = gst_cl_launcher_new_picture (launcher, in);
  if (has_luma || !has_chroma) {
    copy_beyond_luma (launcher, in, &between);
    filter_one_plane (launcher, *in, between, 0, func, user_data);
  }
  if (has_chroma)
    filter_one_plane (launcher, between, *out, 1, func, user_data);
}

void
gst_cl_filter_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, gboolean by_field, GstClPassFunc func,
    gpointer user_data)
{
  gint fields = by_field && in->planes[0].height > 1 ? 2 : 1;

  for (gint parity = 0; parity < fields; parity++) {
    gint rows = by_field ? parity : GST_CL_ALL_ROWS;
    GstClPicture from = gst_cl_picture_get_field (in, rows);
    GstClPicture to = gst_cl_picture_get_field (out, rows);

    if (gst_cl_picture_is_woven (in))
      filter_woven (launcher, &from, &to, func, user_data);
    else
      func (launcher, &from, &to, user_data);
  }

  /* A lone row of chroma belongs to both fields, and so does its alpha. */
  if (fields == 2 && gst_cl_picture_has_alpha (in) &&
      in->planes[1].height == 1) {
    GstClPicture from = *in, to = *out;

    for (guint i = 0; i < in->n_planes; i++)
      from.planes[i].is_skipped = to.planes[i].is_skipped =
          in->planes[i].height > 1;
    func (launcher, &from, &to, user_data);
  }
}
