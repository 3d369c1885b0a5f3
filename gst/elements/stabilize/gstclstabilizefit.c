/* Finds the one move on which the background's tiles agree.
 *
 * Pairs of tiles each propose a move. The best is then refined by least
 * squares, in which a tile counts less the more it disagrees.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstabilizefit.h"

#include <math.h>

#define PROPOSALS 40
/* A proposal is judged by about so many votes. */
#define JUDGES 160
#define ROUNDS 6
/* A vote that misses by the tolerance counts a quarter. It follows the scatter
 * of the votes, which depth widens, between these two. */
#define FIRST_TOLERANCE 0.8f
#define LEAST_TOLERANCE 0.15f
#define MOST_TOLERANCE 3.0f
#define SCATTER_FACTOR 3.0f
/* What is known to have moved against the background still counts so much. */
#define LEAST_TRUST 0.08f
/* No turn or zoom between two frames is larger. */
#define MOST_TURN 0.2
/* Holds back what the votes leave open, as a share of their weight. The turn's
 * counts as if at this distance. */
#define STIFFNESS 1e-3
#define LEVER 100.0
/* Fourteen, rounded up to whole vectors. */
#define N_TERMS 16

/* The shift at the centre, and what it gains for each unit across. */
typedef struct {
  gfloat x, y, stretch, twist;
} Model;

static gfloat
get_weight (const GstClVote *vote)
{
  return vote->quality * (LEAST_TRUST + vote->trust * vote->trust);
}

static inline gfloat
measure_squared_miss (const GstClVote *vote, Model model)
{
  gfloat x =
      vote->shift_x - model.x - model.stretch * vote->x + model.twist * vote->y;
  gfloat y =
      vote->shift_y - model.y - model.twist * vote->x - model.stretch * vote->y;

  return vote->xx * x * x + 2 * vote->xy * x * y + vote->yy * y * y;
}

static inline gfloat
measure_agreement (gfloat squared_miss, gfloat tolerance)
{
  gfloat share = tolerance * tolerance / (tolerance * tolerance + squared_miss);

  return share * share;
}

static gfloat
judge (const GstClVote *votes, guint count, Model model)
{
  gfloat score = 0;

  for (guint i = 0; i < count; i += count / JUDGES + 1)
    score += get_weight (&votes[i]) *
        measure_agreement (
            measure_squared_miss (&votes[i], model), FIRST_TOLERANCE);
  return score;
}

static Model
propose (const GstClVote *a, const GstClVote *b)
{
  GstClPlace at = GST_CL_PLACE (a->x, a->y),
             apart = GST_CL_PLACE (b->x, b->y) - at,
             shift = GST_CL_PLACE (a->shift_x, a->shift_y);
  GstClPlace gain =
      a == b ? 0 : (GST_CL_PLACE (b->shift_x, b->shift_y) - shift) / apart;

  gain = cabs (gain) < MOST_TURN ? gain : 0;
  shift -= gain * at;
  return (Model){ (gfloat) creal (shift), (gfloat) cimag (shift),
    (gfloat) creal (gain), (gfloat) cimag (gain) };
}

/* The better of two votes, which *@seed picks. The same input must give the
 * same picture, so no other chance comes in. */
static const GstClVote *
draw_vote (const GstClVote *votes, guint count, guint32 *seed)
{
  const GstClVote *two[2];

  for (gint i = 0; i < 2; i++) {
    *seed = *seed * 1664525 + 1013904223;
    two[i] = &votes[(guint64) *seed * count >> 32];
  }
  return two[get_weight (two[1]) * (two[1]->xx + two[1]->yy) >
      get_weight (two[0]) * (two[0]->xx + two[0]->yy)];
}

static Model
choose_proposal (const GstClVote *votes, guint count, Model best)
{
  gfloat best_score = judge (votes, count, best);
  guint32 seed = 1;

  for (gint i = 0; i < PROPOSALS; i++) {
    const GstClVote *first = draw_vote (votes, count, &seed);
    Model model =
        propose (first, i % 4 ? draw_vote (votes, count, &seed) : first);
    gfloat score = judge (votes, count, model);

    if (score > best_score) {
      best_score = score;
      best = model;
    }
  }
  return best;
}

/* Four equations, each with its right side last. They are positive definite. */
static Model
solve (gdouble rows[4][5])
{
  for (gint i = 0; i < 4; i++) {
    for (gint other = 0; other < 4; other++) {
      gdouble factor = other == i ? 0 : rows[other][i] / rows[i][i];

      for (gint j = 0; j < 5; j++)
        rows[other][j] -= factor * rows[i][j];
    }
  }
  return (Model){ (gfloat) (rows[0][4] / rows[0][0]),
    (gfloat) (rows[1][4] / rows[1][1]), (gfloat) (rows[2][4] / rows[2][2]),
    (gfloat) (rows[3][4] / rows[3][3]) };
}

/* A vote's share of the equations. They are symmetric, so a row's starts at the
 * diagonal. */
typedef struct {
  gfloat terms[N_TERMS];
} Share;

static Share
find_share (const GstClVote *vote)
{
  const gfloat along_x[] = { 1, 0, vote->x, -vote->y, vote->shift_x };
  const gfloat along_y[] = { 0, 1, vote->y, vote->x, vote->shift_y };
  Share share = { 0 };
  gfloat *term = share.terms;

  for (gint i = 0; i < 4; i++) {
    gfloat x = vote->xx * along_x[i] + vote->xy * along_y[i];
    gfloat y = vote->xy * along_x[i] + vote->yy * along_y[i];

    for (gint j = i; j < 5; j++)
      *term++ = x * along_x[j] + y * along_y[j];
  }
  return share;
}

/* One round, which also sets the next *@tolerance. */
static Model
refine (GstClVote *votes, const Share *shares, guint count, Model model,
    gfloat *tolerance)
{
  gdouble rows[4][5], total = 1e-9, scatter = 0;
  Share sum = { 0 };
  const gfloat *term = sum.terms;

  for (guint i = 0; i < count; i++) {
    gfloat squared_miss = measure_squared_miss (&votes[i], model);

    votes[i].agreement = measure_agreement (squared_miss, *tolerance);
    gfloat weight = get_weight (&votes[i]) * votes[i].agreement;

    for (gint j = 0; j < N_TERMS; j++)
      sum.terms[j] += weight * shares[i].terms[j];
    total += weight;
    scatter += weight * sqrtf (MAX (squared_miss, 0));
  }
  for (gint i = 0; i < 4; i++) {
    for (gint j = 0; j < 5; j++)
      rows[i][j] = j < i ? rows[j][i] : *term++;
  }

  /* The shift is held to where it was, and the rest to 0. */
  for (gint i = 0; i < 4; i++)
    rows[i][i] += STIFFNESS * total * (i < 2 ? 1 : LEVER * LEVER);
  rows[0][4] += STIFFNESS * total * model.x;
  rows[1][4] += STIFFNESS * total * model.y;
  *tolerance = CLAMP (SCATTER_FACTOR * (gfloat) (scatter / total),
      LEAST_TOLERANCE, MOST_TOLERANCE);
  return solve (rows);
}

gdouble
gst_cl_fit_move (GstClVote *votes, guint count, GstClMove *move)
{
  Model model = { (gfloat) creal (move->shift), (gfloat) cimag (move->shift),
    (gfloat) creal (move->turn) - 1, (gfloat) cimag (move->turn) };
  gfloat tolerance = FIRST_TOLERANCE;
  gdouble support = 0;

  if (count == 0)
    return 0;

  g_autofree Share *shares = g_new (Share, count);

  for (guint i = 0; i < count; i++)
    shares[i] = find_share (&votes[i]);
  model = choose_proposal (votes, count, model);
  for (gint i = 0; i < ROUNDS; i++)
    model = refine (votes, shares, count, model, &tolerance);

  /* A wide tolerance must not make chance look like agreement. */
  for (const GstClVote *vote = votes; vote < votes + count; vote++)
    support += vote->quality *
        measure_agreement (measure_squared_miss (vote, model), FIRST_TOLERANCE);
  *move = (GstClMove){ GST_CL_PLACE (model.x, model.y),
    GST_CL_PLACE (1 + (gdouble) model.stretch, model.twist) };
  return cabs (move->turn - 1) < MOST_TURN ? support : 0;
}
