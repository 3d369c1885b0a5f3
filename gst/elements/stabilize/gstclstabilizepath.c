/* The path of the view: smooth, and within the picture.
 *
 * For each frame it plans the path ahead by least squares: near the camera's,
 * and with little acceleration. Only the first point is kept. Past the frames
 * that are known, the camera is taken to keep to its trend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstabilizepath.h"

#include <math.h>

enum {
  X,
  Y,
  ROLL,
  N_AXES
};

/* The plan goes so many paces past what is known. */
#define FORECAST_PACES 2
#define MOST_PACE 200
#define MAX_POINTS (GST_CL_MAX_LOOKAHEAD + 1 + FORECAST_PACES * MOST_PACE)
#define ROUNDS 5
/* The camera pulls harder as the view uses up its room, and from this share of
 * it on much harder. */
#define PULL 30
#define SAFE_SHARE 0.7
#define HARD_PULL 1000
/* The trend's pace, in the view's. */
#define TREND_PACES 1.3
/* Shake explains a miss of so many times its acceleration, and always this
 * share of the room. */
#define SHAKE_SPAN 8
#define LEAST_SPAN 0.1
#define MOST_HASTE 4
/* A new trend may miss by this share of the room before it has caught up. */
#define FIRST_ROOM 0.25
/* With so many frames in sight, the view takes the root of the trend's haste.
 */
#define SIGHT 3.0
#define COAST_DAMPING 0.6
#define COAST_PULL 0.03
/* In radians. */
#define MOST_ROLL 0.2
/* A tripod takes a new view after so many paces at this share of its room. */
#define AWAY_PACES 6
#define AWAY_SHARE 0.5

typedef struct {
  guint n_known, count;
  gdouble pace, room, age;
  /* By how much the trend has had to hurry. */
  gdouble haste;
  /* For the known frames. Not a number where nothing was followed. */
  gdouble steps[GST_CL_MAX_LOOKAHEAD + 1];
  gdouble camera[MAX_POINTS];
  gboolean is_anchored;
} Plan;

/* Moves the trend on to the @age-th frame of its scene, at @camera. It hurries
 * at first, and when it is further off than shake explains. Returns by what
 * factor. */
static gdouble
follow_trend (const Plan *plan, GstClPathAxis *axis, gdouble camera,
    gdouble step, gdouble age)
{
  gdouble change = age > 1 ? step - axis->step : 0,
          miss = camera - axis->trend - axis->trend_speed;

  axis->shake +=
      (change * change - axis->shake) / CLAMP (age - 1, 1, 2 * plan->pace);
  axis->step = step;

  gdouble explained = CLAMP (
      SHAKE_SPAN * sqrt (axis->shake), LEAST_SPAN * plan->room, plan->room);
  gdouble haste =
      MIN (sqrt (sqrt (1 + PULL * pow (miss / explained, 4))), MOST_HASTE);
  /* A new scene may be in mid-pan, which must not use up the room. */
  gdouble at_first = MAX (age, FIRST_ROOM * plan->room / fabs (miss));
  gdouble pace = MAX (MIN (TREND_PACES * plan->pace / haste, at_first), 1);

  axis->trend += axis->trend_speed + MIN (G_SQRT2 / pace, 1) * miss;
  axis->trend_speed += miss / (pace * pace);
  return TREND_PACES * plan->pace / pace;
}

/* Fills in the camera's path, and moves the trend of @axis on by one frame. */
static void
forecast (Plan *plan, GstClPathAxis *axis)
{
  GstClPathAxis ahead = *axis;
  gdouble camera = 0;

  for (guint i = 0; i < plan->n_known; i++) {
    gdouble guess = plan->is_anchored ? 0 : ahead.trend_speed;
    gdouble step = isnan (plan->steps[i]) ? guess : plan->steps[i];

    plan->camera[i] = camera += step;
    plan->haste = follow_trend (plan, &ahead, camera, step, plan->age + i);
    if (i == 0)
      *axis = ahead;
  }
  for (guint i = plan->n_known; i < plan->count; i++)
    plan->camera[i] = ahead.trend += plan->is_anchored ? 0 : ahead.trend_speed;
}

/* A view that sees little ahead must hurry too, or it would meet the border. */
static gdouble
find_stiffness (const Plan *plan)
{
  gdouble haste = plan->is_anchored
      ? 1
      : pow (plan->haste, SIGHT / (SIGHT + plan->n_known - 1));

  return pow (MAX (plan->pace / haste, 1), 4);
}

/* Sets the @views that are best for these @pulls towards the camera. The
 * equations have five diagonals, and are solved by Cholesky's method. */
static void
solve (const Plan *plan, const GstClPathAxis *axis, const gdouble *pulls,
    gdouble *views)
{
  gdouble stiffness = find_stiffness (plan),
          anchoring = plan->is_anchored && !isnan (plan->steps[0]);
  gdouble near[MAX_POINTS], far[MAX_POINTS];
  gdouble pivots[2] = { 0 }, sides[2] = { 0 };
  gint count = (gint) plan->count;

  /* The unknowns are the ways from the view's straight course. */
  for (gint i = 0; i < count; i++) {
    gdouble course = axis->view + (i + 1) * axis->view_speed;
    gdouble first = i > 0 ? near[i - 1] : 0, second = i > 1 ? far[i - 2] : 0;
    gdouble pivot = stiffness * (1 + 4 * (i + 1 < count) + (i + 2 < count)) +
        pulls[i] + anchoring - first * first * pivots[0] -
        second * second * pivots[1];
    gdouble side = pulls[i] * (plan->camera[i] - course) +
        anchoring * (axis->anchor - course) - first * sides[0] -
        second * sides[1];

    near[i] = (stiffness * (i + 2 < count ? -4 : -2) -
                  (i > 0 ? far[i - 1] * first * pivots[0] : 0)) /
        pivot;
    far[i] = stiffness / pivot;
    views[i] = side / pivot;
    pivots[1] = pivots[0];
    pivots[0] = pivot;
    sides[1] = sides[0];
    sides[0] = side;
  }
  for (gint i = count - 2; i >= 0; i--)
    views[i] -=
        near[i] * views[i + 1] + (i + 2 < count ? far[i] * views[i + 2] : 0);
  for (gint i = 0; i < count; i++)
    views[i] += axis->view + (i + 1) * axis->view_speed;
}

static gdouble
plan_view (const Plan *plan, const GstClPathAxis *axis)
{
  gboolean follows = !plan->is_anchored || isnan (plan->steps[0]);
  gdouble pulls[MAX_POINTS], views[MAX_POINTS] = { 0 };

  for (guint i = 0; i < plan->count; i++)
    pulls[i] = follows;
  for (gint round = 0; round < ROUNDS; round++) {
    solve (plan, axis, pulls, views);
    for (guint i = 0; i < plan->count; i++) {
      gdouble share = MIN (fabs (views[i] - plan->camera[i]) / plan->room, 1.5),
              excess = MAX (share - SAFE_SHARE, 0);
      gdouble wanted = follows * (1 + PULL * share * share * share * share) +
          HARD_PULL * excess * excess;

      /* Going only part of the way keeps the rounds from swinging. */
      pulls[i] = sqrt ((pulls[i] + !follows) * (wanted + !follows)) - !follows;
    }
  }
  return CLAMP (
      views[0], plan->camera[0] - plan->room, plan->camera[0] + plan->room);
}

/* A scene that begins in mid-pan has the view at speed from the start. */
static void
start_axis (const Plan *plan, GstClPathAxis *axis)
{
  gdouble way = 0, speed = 0;

  for (guint i = 1; i < plan->n_known; i++)
    way += isnan (plan->steps[i]) ? 0 : plan->steps[i];
  if (!plan->is_anchored && fabs (way) > plan->room / 2)
    speed = (way - copysign (plan->room / 2, way)) / (plan->n_known - 1);
  *axis = (GstClPathAxis){ .view_speed = speed, .trend_speed = speed };
}

/* With the camera's steps unknown and large, only the view's offset can be kept
 * smooth. It goes to the centre as on a damped spring. */
static void
coast (const Plan *plan, GstClPathAxis *axis)
{
  gdouble speed =
      COAST_DAMPING * (axis->view_speed - axis->step) - COAST_PULL * axis->view;
  gdouble view = CLAMP (axis->view + speed, -plan->room, plan->room);

  axis->view_speed = axis->step + view - axis->view;
  axis->view = view;
  axis->is_coasting = TRUE;
}

static void
advance_axis (Plan *plan, GstClPathAxis *axis, gboolean is_cut)
{
  if (is_cut || plan->room <= 0) {
    start_axis (plan, axis);
    return;
  }

  if (isnan (plan->steps[0]) &&
      (axis->is_coasting || fabs (axis->step) > plan->room / 2)) {
    coast (plan, axis);
    return;
  }
  if (axis->is_coasting) {
    *axis = (GstClPathAxis){ axis->view,
      axis->view_speed - axis->step + plan->steps[0], 0, plan->steps[0],
      plan->steps[0] };
  }

  forecast (plan, axis);
  gdouble view = plan_view (plan, axis), camera = plan->camera[0];

  axis->view_speed = view - axis->view;
  axis->view = view - camera;
  axis->trend -= camera;
  axis->anchor -= camera;
}

/* The camera's steps, as they are at the view's @centre. */
static void
read_steps (
    Plan plans[N_AXES], GstClPlace centre, const GstClStep *steps, guint count)
{
  for (guint i = 0; i < count && (i == 0 || steps[i].kind != GST_CL_STEP_CUT);
       i++) {
    gboolean is_known = steps[i].kind == GST_CL_STEP_FOLLOWED;
    GstClPlace next =
        is_known ? (centre - steps[i].move.shift) / steps[i].move.turn : centre;
    const gdouble along[] = { creal (centre - next), cimag (centre - next),
      carg (steps[i].move.turn) };

    for (gint axis = 0; axis < N_AXES; axis++)
      plans[axis].steps[plans[axis].n_known++] = is_known ? along[axis] : NAN;
  }
}

static void
watch_anchor (GstClPath *path, const Plan plans[N_AXES])
{
  gboolean is_away = FALSE;

  for (gint i = 0; i < N_AXES; i++)
    is_away |= fabs (path->axes[i].trend - path->axes[i].anchor) >
        AWAY_SHARE * plans[i].room;
  path->away = is_away ? path->away + 1 : 0;

  for (gint i = 0; i < N_AXES; i++) {
    if (!plans[i].is_anchored)
      path->axes[i].anchor = path->axes[i].view;
    else if (path->away > AWAY_PACES * plans[i].pace)
      path->axes[i].anchor = path->axes[i].trend;
  }
}

GstClMove
gst_cl_path_advance (GstClPath *path, const GstClPathSettings *settings,
    const GstClStep *steps, guint count)
{
  gdouble width = creal (settings->corner), height = cimag (settings->corner),
          kept = 1 - settings->crop;
  gboolean is_cut = steps[0].kind == GST_CL_STEP_CUT;
  GstClPathAxis *axes = path->axes;
  Plan plans[N_AXES] = { 0 };

  path->age = is_cut ? 0 : path->age + 1;
  read_steps (plans, is_cut ? 0 : GST_CL_PLACE (axes[X].view, axes[Y].view),
      steps, MIN (count, GST_CL_MAX_LOOKAHEAD + 1));
  for (Plan *plan = plans; plan < plans + N_AXES; plan++) {
    plan->pace = CLAMP (settings->pace, 1, MOST_PACE);
    plan->count = plan->n_known + (guint) (FORECAST_PACES * plan->pace);
    plan->age = path->age;
    plan->is_anchored = settings->is_tripod;
  }

  /* The roll may take half of the room, and the shift has the rest. */
  plans[ROLL].room =
      MIN (settings->crop / kept / 2 * MIN (width / height, height / width),
          MOST_ROLL);
  advance_axis (&plans[ROLL], &axes[ROLL], is_cut);

  GstClPlace turn = kept * cexp (I * axes[ROLL].view);

  plans[X].room = width - creal (turn) * width - fabs (cimag (turn)) * height;
  plans[Y].room = height - creal (turn) * height - fabs (cimag (turn)) * width;
  advance_axis (&plans[X], &axes[X], is_cut);
  advance_axis (&plans[Y], &axes[Y], is_cut);
  watch_anchor (path, plans);
  return (GstClMove){ GST_CL_PLACE (axes[X].view, axes[Y].view), turn };
}
