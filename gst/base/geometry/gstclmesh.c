/* Fits a mesh to a bend.
 *
 * A facet's polynomials pass through the bend at a few nodes. Where they miss
 * it in between, the facet is halved. Their high degree keeps facets few, so
 * that a new mesh for each frame costs little.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmesh.h"

#include <math.h>

#define TERMS GST_CL_FACET_TERMS
#define VALUES GST_CL_FACET_VALUES
#define SITES GST_CL_SITES_PER_PIXEL

/* In pixels. The rest of 1/16 is for what the checks miss, and for floats. */
#define TOLERANCE (1.0 / 64)
/* The furthest that a tap can be from its pixel, in the luma of a field. */
#define REACH (4 * 3 * GST_CL_MOST_WIDENING)
/* Halves are whole vectors of a CPU where they can be, in chroma too. */
#define ALIGNMENT (32 * SITES)
/* 15 MB, and a tenth of a second. */
#define MAX_FACETS 32768
/* In pixels. Kernels treat all that is further alike. */
#define FAR_AWAY 1e6

/* Chebyshev's, which keep the error even. They include the edges. */
static const gdouble nodes[TERMS] = { -1, -0.80901699437494742,
  -0.30901699437494742, 0.30901699437494742, 0.80901699437494742, 1 };

/* Between the nodes. Those on an edge tell which axis is to blame. */
static const GstClPoint checks[] = { { 0, -1 }, { -0.6, 1 }, { 0.6, 0.309017 },
  { -1, 0 }, { 1, -0.6 }, { 0.309017, 0.6 }, { 0, 0 }, { 0.6, 0.6 },
  { -0.6, -0.6 } };
#define CHECKS_OF_AN_AXIS 3

enum {
  ACROSS,
  DOWN,
  ANYWHERE
};

typedef gdouble Grid[TERMS][TERMS];

typedef struct {
  const GstClBend *bend;
  /* Of the input. */
  gint width, height;
  /* Row n has the terms of the polynomial that is 1 at node n alone. */
  Grid basis;
  GArray *facets;
} Fitting;

typedef struct {
  Grid at_nodes, terms;
  /* The most that it misses by. */
  gdouble errors[ANYWHERE + 1];
  /* Between these lies the value that it stands for. */
  gdouble least, most;
} Polynomial;

static void
find_basis (Grid basis)
{
  for (gint node = 0; node < TERMS; node++) {
    gdouble *terms = basis[node];

    terms[0] = 1;
    for (gint other = 0; other < TERMS; other++) {
      for (gint i = TERMS - 1; i >= 0 && other != node; i--) {
        terms[i] = ((i > 0 ? terms[i - 1] : 0) - nodes[other] * terms[i]) /
            (nodes[node] - nodes[other]);
      }
    }
  }
}

static gdouble
to_pixels (gint first, gint end, gdouble at)
{
  return (first + end - 1 + at * (end - first)) / (2 * SITES);
}

static void
sample (const Fitting *fitting, const GstClFacet *facet, gdouble u, gdouble v,
    gdouble values[VALUES])
{
  GstClPoint to = { to_pixels (facet->left, facet->right, u),
    to_pixels (facet->top, facet->bottom, v) };
  GstClPoint from;

  values[GST_CL_FACET_MARGIN] = fitting->bend->back (fitting->bend, to, &from);
  values[GST_CL_FACET_X] = from.x;
  values[GST_CL_FACET_Y] = from.y;
}

/* Turns each row of @values into terms, which make a column of @terms. */
static void
solve_rows (const Fitting *fitting, Grid values, Grid terms)
{
  for (gint row = 0; row < TERMS; row++) {
    gdouble sums[TERMS] = { 0 };

    for (gint node = 0; node < TERMS; node++) {
      for (gint i = 0; i < TERMS; i++)
        sums[i] += values[row][node] * fitting->basis[node][i];
    }
    for (gint i = 0; i < TERMS; i++)
      terms[i][row] = sums[i];
  }
}

static gdouble
evaluate (Grid terms, GstClPoint at)
{
  gdouble in_u[TERMS] = { 0 }, sum = 0;

  for (gint row = TERMS - 1; row >= 0; row--) {
    for (gint i = 0; i < TERMS; i++)
      in_u[i] = in_u[i] * at.y + terms[row][i];
  }
  for (gint i = TERMS - 1; i >= 0; i--)
    sum = sum * at.x + in_u[i];
  return sum;
}

static void
find_bounds (Polynomial *self)
{
  gdouble swing = 4 * self->errors[ANYWHERE];

  for (gint i = 1; i < TERMS * TERMS; i++)
    swing += fabs (self->terms[i / TERMS][i % TERMS]);
  self->least = self->terms[0][0] - swing;
  self->most = self->terms[0][0] + swing;
}

static void
fit_polynomials (
    const Fitting *fitting, const GstClFacet *facet, Polynomial fits[VALUES])
{
  gdouble values[VALUES];
  Grid halfway;

  for (gint i = 0; i < TERMS * TERMS; i++) {
    sample (fitting, facet, nodes[i % TERMS], nodes[i / TERMS], values);
    for (gint k = 0; k < VALUES; k++)
      fits[k].at_nodes[i / TERMS][i % TERMS] = values[k];
  }
  for (gint k = 0; k < VALUES; k++) {
    solve_rows (fitting, fits[k].at_nodes, halfway);
    solve_rows (fitting, halfway, fits[k].terms);
  }

  for (guint i = 0; i < G_N_ELEMENTS (checks); i++) {
    sample (fitting, facet, checks[i].x, checks[i].y, values);
    for (gint k = 0; k < VALUES; k++) {
      gdouble miss = fabs (evaluate (fits[k].terms, checks[i]) - values[k]);
      gdouble *errors = fits[k].errors;

      miss = isfinite (miss) ? miss : INFINITY;
      errors[i / CHECKS_OF_AN_AXIS] = MAX (errors[i / CHECKS_OF_AN_AXIS], miss);
      errors[ANYWHERE] = MAX (errors[ANYWHERE], miss);
    }
  }
  for (gint k = 0; k < VALUES; k++)
    find_bounds (&fits[k]);
}

/* The steepest that it is between two nodes, for a site of @facet. */
static void
measure_slopes (
    const Polynomial *self, const GstClFacet *facet, gfloat slopes[2])
{
  gdouble across = 0, down = 0;

  for (gint i = 1; i < TERMS; i++) {
    gdouble per_step = 2 / (nodes[i] - nodes[i - 1]);

    for (gint j = 0; j < TERMS; j++) {
      across = MAX (across,
          fabs (self->at_nodes[j][i] - self->at_nodes[j][i - 1]) * per_step);
      down = MAX (down,
          fabs (self->at_nodes[i][j] - self->at_nodes[i - 1][j]) * per_step);
    }
  }
  slopes[0] = (gfloat) (across / (facet->right - facet->left));
  slopes[1] = (gfloat) (down / (facet->bottom - facet->top));
}

/* In pixels of the input for a position, and in sites for the rim. */
static gdouble
measure_error (
    const Polynomial fits[VALUES], const GstClFacet *facet, gint kind)
{
  const Polynomial *margin = &fits[GST_CL_FACET_MARGIN];
  gdouble error = MAX (
      fits[GST_CL_FACET_X].errors[kind], fits[GST_CL_FACET_Y].errors[kind]);
  gfloat slopes[2];

  if (margin->least > 0)
    return error;

  measure_slopes (margin, facet, slopes);
  return MAX (
      error, margin->errors[kind] / MAX (slopes[0] + slopes[1], FLT_MIN));
}

static gboolean
is_background (const Fitting *fitting, const Polynomial fits[VALUES])
{
  const Polynomial *x = &fits[GST_CL_FACET_X], *y = &fits[GST_CL_FACET_Y];

  return fits[GST_CL_FACET_MARGIN].most <= 0 ||
      (MAX (x->errors[ANYWHERE], y->errors[ANYWHERE]) < 1 &&
          (MIN (x->most, y->most) < -REACH ||
              x->least > fitting->width + REACH ||
              y->least > fitting->height + REACH));
}

static void
keep_polynomials (GstClFacet *facet, const Polynomial fits[VALUES])
{
  facet->kind = fits[GST_CL_FACET_MARGIN].least > 0 ? GST_CL_FACET_SEEN
                                                    : GST_CL_FACET_RIM;
  measure_slopes (&fits[GST_CL_FACET_X], facet, facet->slopes);
  measure_slopes (&fits[GST_CL_FACET_Y], facet, facet->slopes + 2);
  for (gint k = 0; k < VALUES; k++) {
    for (gint i = 0; i < TERMS * TERMS; i++)
      facet->terms[k][i / TERMS][i % TERMS] =
          (gfloat) fits[k].terms[i / TERMS][i % TERMS];
  }
}

/* For a single site that no polynomial fits: its centre, and the slopes there.
 */
static void
keep_tangent (const Fitting *fitting, GstClFacet *facet)
{
  const gdouble step = 1e-3;
  gdouble centre[VALUES], right[VALUES], below[VALUES];

  sample (fitting, facet, 0, 0, centre);
  sample (fitting, facet, step, 0, right);
  sample (fitting, facet, 0, step, below);
  facet->kind = centre[GST_CL_FACET_MARGIN] > 0 ? GST_CL_FACET_SEEN
                                                : GST_CL_FACET_BACKGROUND;
  for (gsize k = GST_CL_FACET_X; k <= GST_CL_FACET_Y; k++) {
    gdouble across = (right[k] - centre[k]) / step,
            down = (below[k] - centre[k]) / step;

    if (!(fabs (centre[k]) + fabs (across) + fabs (down) < FAR_AWAY)) {
      facet->kind = GST_CL_FACET_BACKGROUND;
      return;
    }
    facet->terms[k][0][0] = (gfloat) centre[k];
    facet->terms[k][0][1] = (gfloat) across;
    facet->terms[k][1][0] = (gfloat) down;
    facet->slopes[2 * k] = (gfloat) fabs (2 * across);
    facet->slopes[2 * k + 1] = (gfloat) fabs (2 * down);
  }
}

static gint
find_middle (gint first, gint end)
{
  gint half = (end - first + 1) / 2;

  return first +
      (end - first > ALIGNMENT ? (half + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT
                               : half);
}

/* Sets the kind of @facet. If that is split, returns whether it is to be cut
 * into a left half and a right one. */
static gboolean
fit_facet (const Fitting *fitting, GstClFacet *facet)
{
  gint width = facet->right - facet->left, height = facet->bottom - facet->top;
  Polynomial fits[VALUES] = { 0 };

  fit_polynomials (fitting, facet, fits);
  if (is_background (fitting, fits))
    facet->kind = GST_CL_FACET_BACKGROUND;
  else if (measure_error (fits, facet, ANYWHERE) <= TOLERANCE)
    keep_polynomials (facet, fits);
  else if (width == 1 && height == 1)
    keep_tangent (fitting, facet);
  else
    facet->kind = GST_CL_FACET_SPLIT;

  if (facet->kind != GST_CL_FACET_SPLIT || width == 1 || height == 1)
    return width > 1;

  gdouble across = measure_error (fits, facet, ACROSS),
          down = measure_error (fits, facet, DOWN);
  return across > 4 * down || (width >= height && !(down > 4 * across));
}

static gboolean
add_facet (const Fitting *fitting, gint left, gint top, gint right, gint bottom)
{
  GstClFacet facet = { left, top, right, bottom };
  GArray *facets = fitting->facets;
  guint index = facets->len;
  gboolean cuts_width = fit_facet (fitting, &facet);

  g_array_append_val (facets, facet);
  if (facet.kind != GST_CL_FACET_SPLIT)
    return facets->len <= MAX_FACETS;

  gint x = find_middle (left, right), y = find_middle (top, bottom);

  if (!add_facet (
          fitting, left, top, cuts_width ? x : right, cuts_width ? bottom : y))
    return FALSE;
  g_array_index (facets, GstClFacet, index).second_half = (gint) facets->len;
  return add_facet (
      fitting, cuts_width ? x : left, cuts_width ? top : y, right, bottom);
}

GArray *
gst_cl_mesh_fit (const GstClBend *bend, gint width, gint height)
{
  g_autoptr (GArray) facets = g_array_new (FALSE, FALSE, sizeof (GstClFacet));
  Fitting fitting = { bend, width, height, .facets = facets };

  find_basis (fitting.basis);
  return add_facet (&fitting, 0, 0, SITES * bend->width, SITES * bend->height)
      ? g_steal_pointer (&facets)
      : NULL;
}
