/* Where clwarp's pixels come from, by the manual's formulas.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "warp-geometry.h"

#include <string.h>

enum {
  FX,
  FY,
  CX,
  CY,
  SKEW
};
enum {
  WALL,
  CEILING,
  FLOOR
};

#define DEGREE (G_PI / 180)

/* Of a text in which commas alone separate them. */
static gint
read_numbers (const Reference *reference, const gchar *name, gdouble *numbers)
{
  g_auto (GStrv) words = g_strsplit (setting_text (reference, name), ",", -1);
  gint count = 0;

  for (; words[count]; count++)
    numbers[count] = g_ascii_strtod (words[count], NULL);
  return count;
}

/* How far from the axis a ray at `angle` lands, in focal lengths. */
static gdouble
radius_at (const WarpGeometry *self, gdouble angle)
{
  const gdouble *k = self->k;
  gdouble r = self->is_fisheye ? angle : tan (angle);
  gdouble r2 = r * r, r4 = r2 * r2, r6 = r4 * r2;

  if (self->is_fisheye)
    return r * (1 + k[0] * r2 + k[1] * r4 + k[2] * r6 + k[3] * r4 * r4);
  return r * (1 + k[0] * r2 + k[1] * r4 + k[4] * r6) /
      (1 + k[5] * r2 + k[6] * r4 + k[7] * r6);
}

/* The angle up to which the radius grows, and stays below `limit`. */
static gdouble
follow_radius (const WarpGeometry *self, gdouble limit)
{
  gdouble last = self->is_fisheye ? G_PI : 89.9 * DEGREE, angle = 0;

  for (gint i = 0; i < 3; i++) {
    gdouble step = 1e-3 * pow (1e-2, i);

    angle = MAX (angle - 200 * step, 0);
    while (angle + step < last && radius_at (self, angle + step) < limit &&
        radius_at (self, angle + step) > radius_at (self, angle))
      angle += step;
  }
  return angle;
}

/* The angle from which a pole that a zero nearly cancels may be bridged. */
static gdouble
find_bridge (const WarpGeometry *self)
{
  gdouble zero = INFINITY, pole = INFINITY;
  const gdouble *k = self->k;

  for (gint i = 9000; i > 0 && !self->is_fisheye; i--) {
    gdouble s = i / 1000.0;

    zero = 1 + k[0] * s + k[1] * s * s + k[4] * s * s * s < 0 ? s : zero;
    pole = 1 + k[5] * s + k[6] * s * s + k[7] * s * s * s < 0 ? s : pole;
  }
  return fabs (zero / pole - 1) < 0.02 ? atan (sqrt (0.6 * pole)) : G_PI;
}

static void
centre (gdouble *matrix, gdouble fx, gdouble aspect, gint width, gint height)
{
  matrix[FX] = fx;
  matrix[FY] = fx * aspect;
  matrix[CX] = width / 2.0 - 0.5;
  matrix[CY] = height / 2.0 - 0.5;
  matrix[SKEW] = 0;
}

static void
magnify (gdouble *matrix, gdouble factor)
{
  for (gint i = FX; i <= SKEW; i++)
    matrix[i] = matrix[i] * factor + (i == CX || i == CY) * (factor - 1) / 2;
}

/* Gives the lens's own field of view. */
static gdouble
init_lens (WarpGeometry *self, const Reference *reference, gdouble aspect)
{
  const GstVideoInfo *in = &reference->input->info;
  gdouble fov = setting_number (reference, "lens-fov") * DEGREE, m[9];
  gdouble side =
      self->is_fisheye ? MIN (in->width, in->height / aspect) : in->width;
  gdouble calibrated = setting_number (reference, "calibration-width");
  gint count = read_numbers (reference, "camera-matrix", m);

  read_numbers (reference, "distortion", self->k);
  self->fold = follow_radius (self, INFINITY);
  self->bridge = find_bridge (self);
  if (count == 0) {
    fov = fov > 0 ? fov : self->is_fisheye ? G_PI : G_PI_2;
    centre (self->lens,
        self->is_fisheye ? side / fov : side / 2 / tan (fov / 2), aspect,
        in->width, in->height);
    return fov;
  }

  if (count == 9)
    memcpy (self->lens, (gdouble[]){ m[0], m[4], m[2], m[5], m[1] },
        sizeof self->lens);
  else
    memcpy (self->lens, m, 4 * sizeof *m);
  magnify (self->lens, calibrated > 0 ? in->width / calibrated : 1);
  return 2 * follow_radius (self, side / 2 / self->lens[FX]);
}

static gint
round_to (gdouble side, gint unit)
{
  return unit * (gint) MAX (round (side / unit + 1e-6), 1);
}

/* Gauss's elimination, on the eight equations of the four corners. */
static void
solve_corners (WarpGeometry *self, const gdouble *corners)
{
  gdouble rows[8][9] = { 0 };

  for (gint i = 0; i < 8; i++) {
    gboolean is_right = i / 2 == 1 || i / 2 == 2, is_low = i / 2 >= 2;
    gdouble x = self->width > 1 ? is_right * (self->width - 1) : is_right - 0.5;
    gdouble y = self->height > 1 ? is_low * (self->height - 1) : is_low - 0.5;
    gdouble *own = i % 2 ? rows[i] + 3 : rows[i];

    own[0] = x;
    own[1] = y;
    own[2] = 1;
    rows[i][6] = -x * corners[i];
    rows[i][7] = -y * corners[i];
    rows[i][8] = corners[i];
  }
  for (gint i = 0; i < 8; i++) {
    gint best = i;

    for (gint j = i; j < 8; j++)
      best = fabs (rows[j][i]) > fabs (rows[best][i]) ? j : best;
    for (gint c = 0; c < 9; c++) {
      gdouble kept = rows[i][c];

      rows[i][c] = rows[best][c];
      rows[best][c] = kept;
    }
    for (gint j = 0; j < 8; j++) {
      gdouble factor = j == i ? 0 : rows[j][i] / rows[i][i];

      for (gint c = 0; c < 9; c++)
        rows[j][c] -= factor * rows[i][c];
    }
  }
  for (gint i = 0; i < 8; i++)
    self->homography[i] = rows[i][8] / rows[i][i];
}

void
warp_geometry_init (WarpGeometry *self, const Reference *reference)
{
  const GstVideoInfo *in = &reference->input->info;
  gdouble aspect = (gdouble) in->par_n / in->par_d, corners[8];
  gint rows = MAX (
      2, (GST_VIDEO_INFO_IS_INTERLACED (in) ? 2 : 1) << in->finfo->h_sub[1]);

  *self = (WarpGeometry){ setting_choice (reference, "lens", "pinhole fisheye"),
    setting_choice (reference, "view", "flat panorama"),
    setting_choice (reference, "mount", "wall ceiling floor"),
    setting_number (reference, "pan") * DEGREE,
    setting_number (reference, "tilt") * DEGREE,
    setting_number (reference, "roll") * DEGREE,
    .has_corners = read_numbers (reference, "corners", corners) > 0,
    .width = (gint) setting_number (reference, "output-width"),
    .height = (gint) setting_number (reference, "output-height") };
  self->tilt += self->mount == WALL ? 0
      : self->mount == FLOOR        ? G_PI_4
                                    : -G_PI_4;

  gdouble own = init_lens (self, reference, aspect);
  gdouble fov = setting_number (reference, "fov") * DEGREE;

  self->far_off = (0.75 * hypot (in->width, in->height) + 100) /
      MAX (self->lens[FX], self->lens[FY]);
  if (fov == 0 && self->is_panorama)
    fov = self->mount == WALL ? own : 2 * G_PI;
  else if (fov == 0 && self->is_fisheye)
    fov = G_PI_2;

  gdouble shape = self->is_panorama ? G_PI_2 / fov * aspect
                                    : (gdouble) in->height / in->width;
  gint plain_height =
      self->is_panorama ? round_to (in->width * shape, rows) : in->height;

  if (self->width == 0 && self->height == 0) {
    self->width = in->width;
    self->height = plain_height;
  }
  self->width = self->width ? self->width : round_to (self->height / shape, 2);
  self->height =
      self->height ? self->height : round_to (self->width * shape, rows);

  gint width = self->has_corners ? in->width : self->width;
  gint height = self->has_corners ? plain_height : self->height;

  if (fov > 0) {
    centre (self->view,
        self->is_panorama ? width / fov : width / 2.0 / tan (fov / 2), aspect,
        width, height);
  } else {
    memcpy (self->view, self->lens, sizeof self->view);
    magnify (self->view, (gdouble) width / in->width);
    self->view[CY] += height / 2.0 - in->height / 2.0 * width / in->width;
  }
  if (self->has_corners)
    solve_corners (self, corners);
}

static void
turn (gdouble *from, gdouble *towards, gdouble angle)
{
  Point turned = (*from + I * *towards) * cexp (I * angle);

  *from = creal (turned);
  *towards = cimag (turned);
}

static WarpSource
project (const WarpGeometry *self, gdouble x, gdouble y, gdouble z)
{
  const gdouble *k = self->k, *lens = self->lens;
  gdouble angle = atan2 (hypot (x, y), z), radius = radius_at (self, angle);
  Point at = radius * cexp (I * atan2 (y, x));

  if (!self->is_fisheye) {
    Point plain = (x + I * y) / z, p = k[3] + I * k[2];
    gdouble r2 = pow (tan (angle), 2);

    at += 2 * r2 * p + conj (p) * plain * plain + (k[8] + I * k[10]) * r2 +
        (k[9] + I * k[11]) * r2 * r2;
  }
  return (WarpSource){ lens[CX] + lens[FX] * creal (at) +
        lens[SKEW] * cimag (at) + I * (lens[CY] + lens[FY] * cimag (at)),
    .is_seen = (angle < self->fold), .is_open = (radius > self->far_off),
    .is_unknown = (angle > self->bridge) };
}

WarpSource
warp_geometry_find_source (const WarpGeometry *self, Point to)
{
  const gdouble *h = self->homography, *view = self->view;
  gdouble x = creal (to), y = cimag (to), z = 1, past_pole = -1;

  if (self->has_corners) {
    z = h[6] * creal (to) + h[7] * cimag (to) + 1;
    x = h[0] * creal (to) + h[1] * cimag (to) + h[2];
    y = h[3] * creal (to) + h[4] * cimag (to) + h[5];
  }
  y = (y - view[CY] * z) / view[FY];
  x = (x - view[CX] * z - view[SKEW] * y) / view[FX];

  if (self->is_panorama) {
    gdouble latitude = remainder (self->tilt, 2 * G_PI) - y / z,
            longitude = x / z;

    past_pole = fabs (latitude) - G_PI_2;
    x = y = 0;
    z = 1;
    turn (&y, &z, latitude);
    turn (&z, &x, longitude);
    turn (&y, &z, -self->tilt);
  }
  turn (&x, &y, self->roll);
  turn (&y, &z, self->tilt);
  turn (&z, &x, self->pan);
  turn (&y, &z,
      self->mount == WALL          ? 0
          : self->mount == CEILING ? G_PI_2
                                   : -G_PI_2);

  WarpSource source = project (self, x, y, z);

  /* Rounding its height may take a panorama a few rows past a pole. */
  gboolean is_well_past = past_pole > 3 / view[FY] && !self->has_corners;

  source.is_open |= past_pole > 0;
  source.is_seen &= !is_well_past;
  return source;
}
