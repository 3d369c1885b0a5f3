/* A lens: where in its picture it sees a ray.
 *
 * A radius is in focal lengths. Before distortion it is the tangent of the
 * angle from the axis, or for a fisheye that angle.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwarplens.h"

#include <math.h>

/* That of 89.9 degrees. */
#define LAST_TANGENT 573.0
/* Sight is followed so far past the corners: a factor, and then pixels. */
#define CORNER_FACTOR 1.5
#define CORNER_PIXELS 400
/* Of the last radius. Beyond, a slant can show a point twice. */
#define SURE_SHARE 0.85
/* A squared radius. */
#define LAST_POLE 8.0
#define SCAN_STEPS 256
#define HALVINGS 32
#define MAX_ITERATIONS 30
/* In focal lengths. */
#define PRECISION 1e-9

/* The terms of a pinhole. */
enum {
  K1,
  K2,
  P1,
  P2,
  K3,
  K4,
  K5,
  K6,
  S1,
  S2,
  S3,
  S4
};

/* The two halves of a pinhole's radial model, in the squared radius. */
typedef struct {
  gdouble first, second, third;
} Cubic;

#define NUMERATOR(k) ((Cubic){ (k)[K1], (k)[K2], (k)[K3] })
#define DENOMINATOR(k) ((Cubic){ (k)[K4], (k)[K5], (k)[K6] })

static gdouble
evaluate (Cubic cubic, gdouble s)
{
  return 1 + s * (cubic.first + s * (cubic.second + s * cubic.third));
}

/* Its rise from @from to @to over that distance, even if it is 0. */
static gdouble
find_slope (Cubic cubic, gdouble from, gdouble to)
{
  return cubic.first + cubic.second * (from + to) +
      cubic.third * (from * from + from * to + to * to);
}

/* OpenCV's rational model often has a pole in the picture that a zero all but
 * cancels. That is a flaw of the fit and no fold, so a smooth curve spans it.
 */
static void
find_pole (GstClLens *lens)
{
  Cubic above = NUMERATOR (lens->terms), below = DENOMINATOR (lens->terms);
  gdouble pole = 0;

  while (pole < LAST_POLE && evaluate (below, pole) > 0)
    pole += LAST_POLE / SCAN_STEPS;
  for (gint i = 0; i < MAX_ITERATIONS && evaluate (below, pole) != 0; i++)
    pole -= evaluate (below, pole) / find_slope (below, pole, pole);

  /* Just wide enough that the radius keeps growing. */
  gdouble gap = evaluate (above, pole) / find_slope (above, pole, pole);
  gdouble bridge = sqrt (8 * pole * fabs (gap)) + PRECISION;

  if (fabs (evaluate (below, pole)) < PRECISION && bridge < pole / 3) {
    lens->pole = pole;
    lens->bridge = bridge;
  }
}

/* What the radius is multiplied by, from its @square. Past a pole that is not
 * bridged, that is not a number. */
static gdouble
find_stretch (const GstClLens *lens, gdouble square)
{
  const gdouble *k = lens->terms, s = square, past = s - lens->pole;

  if (lens->is_fisheye)
    return 1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])));

  if (fabs (past) < lens->bridge) {
    gdouble share = past / lens->bridge,
            inverse = share * (2 - share * share) / lens->bridge;

    return (find_slope (NUMERATOR (k), lens->pole, s) +
               evaluate (NUMERATOR (k), lens->pole) * inverse) /
        find_slope (DENOMINATOR (k), lens->pole, s);
  }

  gdouble below = evaluate (DENOMINATOR (k), s);
  return (below < 0) == (lens->bridge > 0 && past > 0)
      ? evaluate (NUMERATOR (k), s) / below
      : NAN;
}

static gdouble
distort_radius (const GstClLens *lens, gdouble radius)
{
  return radius * find_stretch (lens, radius * radius);
}

/* The part of a pinhole's distortion that is not radial. */
static GstClPoint
find_slant (const GstClLens *lens, GstClPoint at)
{
  const gdouble *k = lens->terms;
  gdouble square = at.x * at.x + at.y * at.y, both = 2 * at.x * at.y;

  if (lens->is_fisheye)
    return (GstClPoint){ 0 };
  return (GstClPoint){
    k[P1] * both + k[P2] * (square + 2 * at.x * at.x) +
        square * (k[S1] + square * k[S2]),
    k[P2] * both + k[P1] * (square + 2 * at.y * at.y) +
        square * (k[S3] + square * k[S4]),
  };
}

/* From pixels to focal lengths from the axis. */
static GstClPoint
normalise (const GstClCameraMatrix *matrix, GstClPoint point)
{
  gdouble y = (point.y - matrix->centre.y) / matrix->focal.y;

  return (GstClPoint){
    (point.x - matrix->centre.x - matrix->skew * y) / matrix->focal.x, y
  };
}

/* Whether the distortion still grows at @radius, and is short of @furthest. */
static gboolean
still_grows (const GstClLens *lens, gdouble radius, gdouble furthest)
{
  gdouble distorted = distort_radius (lens, radius);

  return distorted > 0 && distorted < furthest &&
      distort_radius (lens, radius * (1 + 1e-7)) > distorted;
}

/* The radius up to which that holds. */
static gdouble
find_end (const GstClLens *lens, gdouble furthest)
{
  gdouble last = lens->is_fisheye ? G_PI : LAST_TANGENT, good = 0, bad = last;

  /* Steps grow with the radius, as the tangent of even steps would. */
  for (gint step = 1; step <= SCAN_STEPS; step++) {
    gdouble share = (gdouble) step / SCAN_STEPS;

    bad = share / (1 - share + share / last);
    if (!still_grows (lens, bad, furthest))
      break;
    good = bad;
  }
  for (gint i = 0; i < HALVINGS && good < bad; i++) {
    gdouble middle = (good + bad) / 2;

    if (still_grows (lens, middle, furthest))
      good = middle;
    else
      bad = middle;
  }
  return good;
}

static gdouble
to_angle (const GstClLens *lens, gdouble radius)
{
  return lens->is_fisheye ? radius : atan (radius);
}

/* Far outside the picture, positions grow too fast for a mesh to follow. */
void
gst_cl_lens_find_limit (GstClLens *lens, gint width, gint height)
{
  const GstClCameraMatrix *matrix = &lens->matrix;
  gdouble furthest = 0;

  if (!lens->is_fisheye &&
      (lens->terms[K4] || lens->terms[K5] || lens->terms[K6]))
    find_pole (lens);
  for (gint i = 0; i < GST_CL_CORNERS; i++) {
    GstClPoint corner = normalise (
        matrix, (GstClPoint){ i & 1 ? width : 0, i & 2 ? height : 0 });

    furthest = MAX (furthest, hypot (corner.x, corner.y));
  }
  lens->last_radius = find_end (lens,
      CORNER_FACTOR * furthest +
          CORNER_PIXELS / MIN (matrix->focal.x, matrix->focal.y));
  lens->last_cosine = cos (to_angle (lens, lens->last_radius));
}

gdouble
gst_cl_lens_measure_angle (const GstClLens *lens, gdouble radius)
{
  return to_angle (lens, find_end (lens, radius));
}

gdouble
gst_cl_lens_project (const GstClLens *lens, GstClRay ray, GstClPoint *point)
{
  const GstClCameraMatrix *matrix = &lens->matrix;
  gdouble square = ray.x * ray.x + ray.y * ray.y,
          scale = ray.z > 0 ? 1 / ray.z : NAN;

  if (lens->is_fisheye && square > 0)
    scale = atan2 (sqrt (square), ray.z) / sqrt (square);

  GstClPoint at = { ray.x * scale, ray.y * scale },
             slant = find_slant (lens, at);
  gdouble stretch = find_stretch (lens, square * scale * scale);

  at = (GstClPoint){ at.x * stretch + slant.x, at.y * stretch + slant.y };
  point->x = matrix->centre.x + matrix->focal.x * at.x + matrix->skew * at.y;
  point->y = matrix->centre.y + matrix->focal.y * at.y;
  return ray.z - lens->last_cosine * sqrt (square + ray.z * ray.z);
}

/* Newton's method, kept within what is known to hold the answer. */
static gdouble
undistort_radius (const GstClLens *lens, gdouble distorted)
{
  gdouble low = 0, high = lens->last_radius, radius = MIN (distorted, high / 2);

  for (gint i = 0; i < MAX_ITERATIONS; i++) {
    gdouble here = distort_radius (lens, radius), miss = here - distorted;

    if (fabs (miss) < PRECISION)
      break;
    low = miss < 0 ? radius : low;
    high = miss < 0 ? high : radius;
    radius -= miss * 1e-7 / (distort_radius (lens, radius + 1e-7) - here);
    if (!(radius > low && radius < high))
      radius = (low + high) / 2;
  }
  return radius;
}

gboolean
gst_cl_lens_find_ray (const GstClLens *lens, GstClPoint point, GstClRay *ray)
{
  GstClPoint wanted = normalise (&lens->matrix, point), slant = { 0 };

  /* The slant is small, so that of the last guess will do for the next. */
  for (gint i = 0; i < MAX_ITERATIONS; i++) {
    GstClPoint at = { wanted.x - slant.x, wanted.y - slant.y }, before = slant;
    gdouble distorted = MAX (hypot (at.x, at.y), DBL_MIN),
            radius = undistort_radius (lens, distorted);
    gdouble scale = (lens->is_fisheye ? sin (radius) : radius) / distorted;

    *ray = (GstClRay){ at.x * scale, at.y * scale,
      lens->is_fisheye ? cos (radius) : 1 };
    slant = find_slant (lens, (GstClPoint){ ray->x, ray->y });
    if (hypot (slant.x - before.x, slant.y - before.y) < 1e3 * PRECISION)
      return radius < SURE_SHARE * lens->last_radius;
  }
  return FALSE;
}
