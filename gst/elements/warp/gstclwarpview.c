/* The geometry of clwarp: the output's size, and where its pixels come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwarpview.h"

#include "gstclwarplens.h"

#include <math.h>

#define RADIANS(degrees) (fmod (degrees, 360) * G_PI / 180)
#define HALF_OF(degrees) ((degrees) *G_PI / 360)

/* In degrees. */
#define PINHOLE_FOV 90
#define FISHEYE_FOV 180
#define FLAT_FOV 90
#define PANORAMA_LATITUDES 90
#define MOUNT_TILT 45
#define LEAST_FOV 0.01
/* In pixels. Rounding a panorama's height may take it so far past a pole. */
#define POLE_SLACK 2

#define set_error(error, ...) \
  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS, __VA_ARGS__)

typedef struct {
  GstClBend parent;

  GstClLens lens;
  gboolean is_panorama, passes_a_pole;
  /* From the output's pixels to (u, v) of the view, and back. In a panorama,
   * those are the longitude from the middle and the angle below the horizon. */
  GstClProjective to_view, from_view;
  /* From the view's rays to the lens's, and back. */
  GstClProjective to_lens, from_lens;
} View;

static gdouble
view_back (const GstClBend *bend, GstClPoint to, GstClPoint *from)
{
  const View *self = (const View *) bend;
  GstClRay ray =
      gst_cl_projective_apply (&self->to_view, (GstClRay){ to.x, to.y, 1 });
  gdouble to_pole = INFINITY;

  if (self->is_panorama) {
    gdouble u = ray.x / ray.z, v = ray.y / ray.z, level = cos (v);

    ray = (GstClRay){ level * sin (u), sin (v), level * cos (u) };
    if (self->passes_a_pole)
      to_pole = G_PI_2 - fabs (v);
  }

  gdouble margin = gst_cl_lens_project (
      &self->lens, gst_cl_projective_apply (&self->to_lens, ray), from);
  return MIN (margin, to_pole);
}

static GstClLanding
view_forth (const GstClBend *bend, GstClPoint from, GstClPoint *to)
{
  const View *self = (const View *) bend;
  GstClRay ray;
  gboolean is_sure = gst_cl_lens_find_ray (&self->lens, from, &ray);

  ray = gst_cl_projective_apply (&self->from_lens, ray);
  if (self->is_panorama) {
    GstClRay middle = gst_cl_projective_apply (
        &self->to_view, (GstClRay){ bend->width / 2.0, bend->height / 2.0, 1 });
    gdouble near = middle.x / middle.z;

    ray = (GstClRay){ near + remainder (atan2 (ray.x, ray.z) - near, 2 * G_PI),
      atan2 (ray.y, hypot (ray.x, ray.z)), 1 };
    /* Between corners, it repeats at no fixed distance. */
    is_sure &= bend->period > 0;
  }
  ray = gst_cl_projective_apply (&self->from_view, ray);
  *to = (GstClPoint){ ray.x / ray.z, ray.y / ray.z };
  if (!is_sure)
    return GST_CL_LANDS_ROUGHLY;
  return ray.z > 0 ? GST_CL_LANDS_THERE : GST_CL_LANDS_NOWHERE;
}

static gdouble
get_lens_fov (const GstClViewRequest *request)
{
  if (request->lens_fov > 0)
    return request->lens_fov;
  return request->lens == GST_CL_LENS_FISHEYE ? FISHEYE_FOV : PINHOLE_FOV;
}

static gdouble
get_aspect (const GstVideoInfo *in)
{
  return (gdouble) in->par_n / in->par_d;
}

/* What "lens-fov" spans, in widths of a pixel. */
static gdouble
measure_span (const GstClViewRequest *request, const GstVideoInfo *in)
{
  return request->lens == GST_CL_LENS_FISHEYE
      ? MIN (in->width, in->height / get_aspect (in))
      : in->width;
}

static GstClCameraMatrix
centre_matrix (gdouble focal, gint width, gint height, const GstVideoInfo *in)
{
  return (GstClCameraMatrix){ { focal, focal * get_aspect (in) },
    { (width - 1) / 2.0, (height - 1) / 2.0 } };
}

/* For a picture whose edges are @scale times as far from its corner. */
static GstClCameraMatrix
scale_matrix (GstClCameraMatrix matrix, gdouble scale)
{
  return (
      GstClCameraMatrix){ { matrix.focal.x * scale, matrix.focal.y * scale },
    { (matrix.centre.x + 0.5) * scale - 0.5,
        (matrix.centre.y + 0.5) * scale - 0.5 },
    matrix.skew * scale };
}

/* The base class has checked the texts. */
static void
init_lens (
    GstClLens *lens, const GstClViewRequest *request, const GstVideoInfo *in)
{
  gdouble half_fov = HALF_OF (get_lens_fov (request));

  lens->is_fisheye = request->lens == GST_CL_LENS_FISHEYE;
  if (request->distortion)
    gst_cl_distortion_parse (
        request->distortion, lens->is_fisheye, lens->terms, NULL);

  if (!request->matrix ||
      !gst_cl_camera_matrix_parse (request->matrix, &lens->matrix, NULL)) {
    lens->matrix = centre_matrix (measure_span (request, in) / 2 /
            (lens->is_fisheye ? half_fov : tan (half_fov)),
        in->width, in->height, in);
  } else if (request->calibration_width > 0) {
    lens->matrix = scale_matrix (
        lens->matrix, (gdouble) in->width / request->calibration_width);
  }
  gst_cl_lens_find_limit (lens, in->width, in->height);
}

/* In degrees. 0 is the lens's own matrix. */
static gdouble
choose_fov (const GstClViewRequest *request, const GstClLens *lens,
    const GstVideoInfo *in)
{
  if (request->fov > 0)
    return request->fov;
  if (request->view == GST_CL_VIEW_FLAT)
    return lens->is_fisheye ? FLAT_FOV : 0;
  if (request->mount != GST_CL_MOUNT_WALL)
    return 360;
  if (!request->matrix)
    return get_lens_fov (request);
  return MAX (LEAST_FOV,
      360 / G_PI *
          gst_cl_lens_measure_angle (
              lens, measure_span (request, in) / 2 / lens->matrix.focal.x));
}

/* Sets each side that is 0. */
static void
choose_size (const View *self, gdouble fov, const GstVideoInfo *in, gint *width,
    gint *height)
{
  gdouble shape = self->is_panorama ? PANORAMA_LATITUDES / fov * get_aspect (in)
                                    : (gdouble) in->height / in->width;

  if (*width == 0 && *height == 0) {
    *width = in->width;
    *height = self->is_panorama ? 0 : in->height;
  }
  if (*width == 0)
    *width = gst_cl_round_width (*height / shape);
  if (*height == 0)
    *height = gst_cl_round_height (*width * shape, in);
}

/* From the pixels of a view of this size to its (u, v). */
static GstClProjective
frame_view (const View *self, gdouble fov, const GstVideoInfo *in, gint width,
    gint height)
{
  gdouble scale = (gdouble) width / in->width;
  GstClCameraMatrix matrix = scale_matrix (self->lens.matrix, scale);

  matrix.centre.y += (height - in->height * scale) / 2;
  if (fov > 0) {
    matrix = centre_matrix (
        width / 2.0 / (self->is_panorama ? HALF_OF (fov) : tan (HALF_OF (fov))),
        width, height, in);
  }
  return gst_cl_projective_invert (
      &(GstClProjective){ { { matrix.focal.x, matrix.skew, matrix.centre.x },
          { 0, matrix.focal.y, matrix.centre.y }, { 0, 0, 1 } } });
}

static void
frame_output (View *self, const GstClViewRequest *request, gdouble fov,
    const GstVideoInfo *in)
{
  GstClBend *bend = &self->parent;
  GstClPoint corners[GST_CL_CORNERS];
  gint width = 0, height = 0;

  /* Corners lie in the view that there would be without a size. */
  choose_size (self, fov, in, &width, &height);
  if (request->corners &&
      gst_cl_corners_parse (
          request->corners, (GstClPoint){ width, height }, corners, NULL)) {
    self->to_view =
        gst_cl_projective_multiply (frame_view (self, fov, in, width, height),
            gst_cl_projective_to_corners (bend->width, bend->height, corners));
  } else {
    self->to_view = frame_view (self, fov, in, bend->width, bend->height);
    bend->period = self->is_panorama ? bend->width * 360 / fov : 0;
  }
}

static gboolean
passes_a_pole (const View *self)
{
  for (gint i = 0; i < GST_CL_CORNERS; i++) {
    gdouble inset = MIN (POLE_SLACK, (self->parent.height - 1) / 2.0);
    GstClRay corner = gst_cl_projective_apply (&self->to_view,
        (GstClRay){ i & 1 ? self->parent.width - 1 : 0,
            i & 2 ? self->parent.height - 1 - inset : inset, 1 });

    if (fabs (corner.y / corner.z) > G_PI_2)
      return TRUE;
  }
  return FALSE;
}

static void
aim_view (View *self, const GstClViewRequest *request)
{
  static const struct {
    gdouble tilt;
    GstClProjective to_lens;
  } mounts[] = {
    [GST_CL_MOUNT_WALL] = { 0, { { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } } },
    [GST_CL_MOUNT_CEILING] = { -MOUNT_TILT,
        { { { 1, 0, 0 }, { 0, 0, -1 }, { 0, 1, 0 } } } },
    [GST_CL_MOUNT_FLOOR] = { MOUNT_TILT,
        { { { 1, 0, 0 }, { 0, 0, 1 }, { 0, -1, 0 } } } },
  };
  gdouble tilt = remainder (
      RADIANS (request->tilt) + RADIANS (mounts[request->mount].tilt),
      2 * G_PI);
  GstClProjective turn =
      gst_cl_projective_multiply (mounts[request->mount].to_lens,
          gst_cl_projective_turn (GST_CL_AXIS_Y, RADIANS (request->pan)));

  turn = gst_cl_projective_multiply (
      turn, gst_cl_projective_turn (GST_CL_AXIS_X, tilt));
  self->to_lens = gst_cl_projective_multiply (
      turn, gst_cl_projective_turn (GST_CL_AXIS_Z, RADIANS (request->roll)));

  /* A panorama's horizon stays straight: a tilt moves it, and does not turn it.
   */
  if (self->is_panorama) {
    self->to_lens = gst_cl_projective_multiply (
        self->to_lens, gst_cl_projective_turn (GST_CL_AXIS_X, -tilt));
    self->to_view = gst_cl_projective_multiply (
        (GstClProjective){ { { 1, 0, 0 }, { 0, 1, -tilt }, { 0, 0, 1 } } },
        self->to_view);
    self->passes_a_pole = passes_a_pole (self);
  }
  self->from_lens = gst_cl_projective_invert (&self->to_lens);
  self->from_view = gst_cl_projective_invert (&self->to_view);
}

gboolean
gst_cl_view_check (const GstClViewRequest *request, GError **error)
{
  gdouble terms[GST_CL_PINHOLE_TERMS];

  if (request->distortion && request->lens == GST_CL_LENS_FISHEYE &&
      !gst_cl_distortion_parse (request->distortion, TRUE, terms, error)) {
    g_prefix_error (error, "Bad \"distortion\": ");
    return FALSE;
  }

  if (request->view == GST_CL_VIEW_FLAT && request->fov >= 180) {
    set_error (error,
        "A flat view cannot span 180 degrees or more. Lower \"fov\", or set "
        "\"view\" to panorama.");
  } else if (request->lens == GST_CL_LENS_PINHOLE && !request->matrix &&
      request->lens_fov >= 180) {
    set_error (error,
        "A pinhole cannot see 180 degrees or more. Lower \"lens-fov\", or set "
        "\"lens\" to fisheye.");
  } else if ((request->fov > 0 && request->fov < LEAST_FOV) ||
      get_lens_fov (request) < LEAST_FOV) {
    set_error (error,
        "A field of view is below a hundredth of a degree. Raise \"fov\" or "
        "\"lens-fov\".");
  } else {
    return TRUE;
  }
  return FALSE;
}

static gboolean
changes_nothing (const View *self, const GstVideoInfo *in)
{
  for (gint i = 0; i < GST_CL_PINHOLE_TERMS; i++) {
    if (self->lens.terms[i] != 0)
      return FALSE;
  }
  if (self->lens.is_fisheye || self->is_panorama ||
      self->parent.width != in->width || self->parent.height != in->height)
    return FALSE;

  /* What is left is projective, and four points fix that. */
  for (gint i = 0; i < GST_CL_CORNERS; i++) {
    GstClPoint from, to = { i & 1 ? in->width : 0, i & 2 ? in->height : 0 };

    view_back (&self->parent, to, &from);
    if (!(hypot (from.x - to.x, from.y - to.y) < 1e-6))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_view_resizes (const GstClViewRequest *request)
{
  return request->width > 0 || request->height > 0 ||
      request->view == GST_CL_VIEW_PANORAMA;
}

GstClBend *
gst_cl_view_new (const GstClViewRequest *request, const GstVideoInfo *in,
    gboolean *is_identity, GError **error)
{
  View self = { { view_back, view_forth, request->width, request->height },
    .is_panorama = request->view == GST_CL_VIEW_PANORAMA };
  GstClBend *bend = &self.parent;

  if (!gst_cl_view_check (request, error))
    return NULL;

  init_lens (&self.lens, request, in);
  gdouble fov = choose_fov (request, &self.lens, in);

  choose_size (&self, fov, in, &bend->width, &bend->height);
  if (MAX (bend->width, bend->height) > GST_CL_MAX_SIZE) {
    set_error (error,
        "To keep its shape, the output would be %dx%d, and the limit is %d a "
        "side. Set both \"output-width\" and \"output-height\".",
        bend->width, bend->height, GST_CL_MAX_SIZE);
    return NULL;
  }

  frame_output (&self, request, fov, in);
  aim_view (&self, request);
  if (is_identity)
    *is_identity = changes_nothing (&self, in);
  return g_memdup2 (&self, sizeof self);
}
