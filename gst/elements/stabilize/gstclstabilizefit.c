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

/* The shift at the centre, and what it gains for each unit across. */
typedef struct {
  gfloat x, y, stretch, twist;
} Model;

#define AT_ONCE 4
typedef gfloat Floats __attribute__ ((
    vector_size (AT_ONCE * sizeof (gfloat)), aligned (sizeof (gfloat))));

/* So many votes, side by side. Those past the last have no weight. */
typedef struct {
  Floats x, y, shift_x, shift_y, xx, xy, yy, weight, agreement;
} Bench;

typedef struct {
  const GstClVote *votes;
  guint count;
  Bench *benches, *end;
} Poll;

static gfloat
get_weight (const GstClVote *vote)
{
  return vote->quality * (LEAST_TRUST + vote->trust * vote->trust);
}

static void
seat_votes (const Poll *poll)
{
  for (guint i = 0; i < poll->count; i++) {
    const GstClVote *vote = &poll->votes[i];
    Bench *bench = &poll->benches[i / AT_ONCE];
    guint seat = i % AT_ONCE;

    bench->x[seat] = vote->x;
    bench->y[seat] = vote->y;
    bench->shift_x[seat] = vote->shift_x;
    bench->shift_y[seat] = vote->shift_y;
    bench->xx[seat] = vote->xx;
    bench->xy[seat] = vote->xy;
    bench->yy[seat] = vote->yy;
    bench->weight[seat] = get_weight (vote);
  }
}

static inline gfloat
add_up (Floats values)
{
  return values[0] + values[1] + values[2] + values[3];
}

static inline Floats
measure_squared_miss (const Bench *bench, Model model)
{
  Floats x = bench->shift_x - model.x - model.stretch * bench->x +
      model.twist * bench->y;
  Floats y = bench->shift_y - model.y - model.twist * bench->x -
      model.stretch * bench->y;

  return bench->xx * x * x + 2 * bench->xy * x * y + bench->yy * y * y;
}

static inline Floats
measure_agreement (Floats squared_miss, gfloat tolerance)
{
  Floats share = tolerance * tolerance / (tolerance * tolerance + squared_miss);

  return share * share;
}

static gfloat
judge (const Poll *poll, Model model)
{
  Floats score = { 0 };

  for (guint i = 0; i * AT_ONCE < poll->count; i += poll->count / JUDGES + 1) {
    score += poll->benches[i].weight *
        measure_agreement (
            measure_squared_miss (&poll->benches[i], model), FIRST_TOLERANCE);
  }
  return add_up (score);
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
draw_vote (const Poll *poll, guint32 *seed)
{
  const GstClVote *two[2];

  for (gint i = 0; i < 2; i++) {
    *seed = *seed * 1664525 + 1013904223;
    two[i] = &poll->votes[(guint64) *seed * poll->count >> 32];
  }
  return two[get_weight (two[1]) * (two[1]->xx + two[1]->yy) >
      get_weight (two[0]) * (two[0]->xx + two[0]->yy)];
}

static Model
choose_proposal (const Poll *poll, Model best)
{
  gfloat best_score = judge (poll, best);
  guint32 seed = 1;

  for (gint i = 0; i < PROPOSALS; i++) {
    const GstClVote *first = draw_vote (poll, &seed);
    Model model = propose (first, i % 4 ? draw_vote (poll, &seed) : first);
    gfloat score = judge (poll, model);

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

/* The equations are symmetric, so this leaves out the lower left. */
static inline void
add_votes (Floats rows[4][5], const Bench *bench, Floats weight)
{
  const Floats zero = { 0 }, one = zero + 1;
  const Floats along_x[] = { one, zero, bench->x, -bench->y, bench->shift_x };
  const Floats along_y[] = { zero, one, bench->y, bench->x, bench->shift_y };

  for (gint i = 0; i < 4; i++) {
    Floats x = weight * (bench->xx * along_x[i] + bench->xy * along_y[i]);
    Floats y = weight * (bench->xy * along_x[i] + bench->yy * along_y[i]);

    for (gint j = i; j < 5; j++)
      rows[i][j] += x * along_x[j] + y * along_y[j];
  }
}

/* One round, which also sets the next *@tolerance. */
static Model
refine (const Poll *poll, Model model, gfloat *tolerance)
{
  gdouble rows[4][5], total = 1e-9, scatter = 0;
  Floats sums[4][5] = { 0 };

  for (Bench *bench = poll->benches; bench < poll->end; bench++) {
    Floats squared_miss = measure_squared_miss (bench, model), miss;

    bench->agreement = measure_agreement (squared_miss, *tolerance);
    Floats weight = bench->weight * bench->agreement;

    add_votes (sums, bench, weight);
    for (gint i = 0; i < AT_ONCE; i++)
      miss[i] = sqrtf (fabsf (squared_miss[i]));
    total += add_up (weight);
    scatter += add_up (weight * miss);
  }
  for (gint i = 0; i < 4; i++) {
    for (gint j = 0; j < 5; j++)
      rows[i][j] = add_up (j < i ? sums[j][i] : sums[i][j]);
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

  guint n_benches = (count + AT_ONCE - 1) / AT_ONCE;
  g_autofree Bench *benches = g_new0 (Bench, n_benches);
  Poll poll = { votes, count, benches, benches + n_benches };

  seat_votes (&poll);
  model = choose_proposal (&poll, model);
  for (gint i = 0; i < ROUNDS; i++)
    model = refine (&poll, model, &tolerance);

  for (guint i = 0; i < count; i++) {
    const Bench *bench = &benches[i / AT_ONCE];
    /* A wide tolerance must not make chance look like agreement. */
    Floats strictly = measure_agreement (
        measure_squared_miss (bench, model), FIRST_TOLERANCE);

    votes[i].agreement = bench->agreement[i % AT_ONCE];
    support += votes[i].quality * strictly[i % AT_ONCE];
  }
  *move = (GstClMove){ GST_CL_PLACE (model.x, model.y),
    GST_CL_PLACE (1 + (gdouble) model.stretch, model.twist) };
  return cabs (move->turn - 1) < MOST_TURN ? support : 0;
}
