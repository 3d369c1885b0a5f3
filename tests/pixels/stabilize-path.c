/* clstabilize's fit and path alone, on seeded random numbers.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "elements/stabilize/gstclstabilizefit.h"
#include "elements/stabilize/gstclstabilizepath.h"

#include <gst/check/gstcheck.h>
#include <math.h>

#define CASES 200
#define FRAMES 80
#define COLUMNS 20
#define VOTES (COLUMNS * 12)

#define DRAW(reach) g_rand_double_range (rand, -(reach), reach)

static GstClMove
draw_move (GRand *rand, gdouble reach)
{
  return (GstClMove){ GST_CL_PLACE (DRAW (reach), DRAW (reach)),
    cexp (GST_CL_PLACE (DRAW (reach / 2000), DRAW (reach / 1000))) };
}

/* A third of the votes are for a passer, a tenth are wild, and every other one
 * knows only one direction. */
GST_START_TEST (the_fit_finds_the_background)
{
  for (guint32 seed = 1; seed <= CASES; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    GstClMove truth = draw_move (rand, 20), found = GST_CL_NO_MOVE;
    GstClVote votes[VOTES];

    for (gint i = 0; i < VOTES; i++) {
      gint row = i / COLUMNS;
      GstClPlace at = 16 * GST_CL_PLACE (i % COLUMNS - 9.5, row - 5.5),
                 edge = cexp (I * DRAW (G_PI));
      GstClPlace shift = truth.shift + (truth.turn - 1) * at +
          GST_CL_PLACE (DRAW (0.1), DRAW (0.1));
      gdouble x = creal (edge), y = cimag (edge);

      shift += (i % COLUMNS < COLUMNS / 3 ? 4 : 0) +
          (i % 10 == 9 ? DRAW (30) : 0) + (i % 2 ? DRAW (1) * I * edge : 0);
      votes[i] = (GstClVote){ (gfloat) creal (at), (gfloat) cimag (at),
        (gfloat) creal (shift), (gfloat) cimag (shift),
        i % 2 ? (gfloat) (x * x) : 1, i % 2 ? (gfloat) (x * y) : 0,
        i % 2 ? (gfloat) (y * y) : 1, 1, 1 };
    }

    fail_unless (
        gst_cl_fit_move (votes, VOTES, &found) > VOTES / 2.0, "seed %u", seed);
    fail_unless (cabs (found.shift - truth.shift) +
                160 * cabs (found.turn - truth.turn) <
            0.1,
        "seed %u", seed);
  }
}
GST_END_TEST;

GST_START_TEST (no_path_shows_a_border)
{
  for (guint32 seed = 1; seed <= CASES; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    GstClPathSettings settings = { GST_CL_PLACE (
        exp (3 + DRAW (4)), exp (3 + DRAW (4))) };
    guint ahead = g_rand_int_range (rand, 0, GST_CL_MAX_LOOKAHEAD + 1);
    GstClStep steps[FRAMES];
    GstClPath path = { 0 };

    for (gint i = 0; i < FRAMES; i++) {
      gint dice = g_rand_int_range (rand, 0, 30);

      steps[i] = (GstClStep){ i == 0 || dice == 0 ? GST_CL_STEP_CUT
            : dice < 4                            ? GST_CL_STEP_LOST
                                                  : GST_CL_STEP_FOLLOWED,
        draw_move (rand, exp (DRAW (4.5))) };
    }
    for (guint i = 0; i < FRAMES; i++) {
      if (i % 25 == 0) {
        settings.crop = fmax (0.22 + DRAW (0.28), 0);
        settings.pace = exp (2 + DRAW (4));
        settings.is_tripod = g_rand_boolean (rand);
      }

      GstClMove view = gst_cl_path_advance (
          &path, &settings, steps + i, MIN (ahead + 1, FRAMES - i));

      fail_unless (fabs (cabs (view.turn) - (1 - settings.crop)) < 1e-9);
      for (gint corner = 0; corner < 4; corner++) {
        GstClPlace at = view.shift +
            view.turn *
                (corner & 1 ? settings.corner : conj (settings.corner)) *
                (corner & 2 ? 1 : -1);

        if (!(fabs (creal (at)) < creal (settings.corner) + 1e-6 &&
                fabs (cimag (at)) < cimag (settings.corner) + 1e-6))
          fail ("seed %u shows a border in frame %u", seed, i);
      }
    }
  }
}
GST_END_TEST;

/* It sets off, and stops as abruptly. Its shake is that of a good tripod. */
GST_START_TEST (a_smooth_pan_gets_no_jerk)
{
  static const guint lookaheads[] = { 0, 3, 10, 60 };
  GstClPathSettings settings = { GST_CL_PLACE (240, 136), 0.15, 10 };
  GstClStep steps[2 * FRAMES] = { { GST_CL_STEP_CUT, GST_CL_NO_MOVE } };
  gdouble views[3] = { 0 }, camera = 0;
  GstClPath path = { 0 };

  for (gint i = 1; i < 2 * FRAMES; i++)
    steps[i] = (GstClStep){ GST_CL_STEP_FOLLOWED,
      { (i > 30 && i < 90) * 6 + 0.05 * sin (2 * i), 1 } };
  for (guint i = 0; i < 2 * FRAMES; i++) {
    GstClMove view = gst_cl_path_advance (&path, &settings, steps + i,
        MIN (lookaheads[__i__] + 1, 2 * FRAMES - i));

    camera += creal (steps[i].move.shift);
    views[i % 3] = camera + creal (view.shift);
    gdouble jerk = views[i % 3] - 2 * views[(i + 2) % 3] + views[(i + 1) % 3];
    fail_unless (fabs (jerk) < 6 / 2.0, "%.2f in frame %u", jerk, i);
  }
  fail_unless (fabs (views[0] - camera) < 1);
}
GST_END_TEST;

static Suite *
stabilize_path_suite (void)
{
  Suite *suite = suite_create ("stabilize-path");
  TCase *tcase = tcase_create ("stabilize-path");

  suite_add_tcase (suite, tcase);
  tcase_set_timeout (tcase, 120);
  tcase_add_test (tcase, the_fit_finds_the_background);
  tcase_add_test (tcase, no_path_shows_a_border);
  tcase_add_loop_test (tcase, a_smooth_pan_gets_no_jerk, 0, 4);
  return suite;
}

GST_CHECK_MAIN (stabilize_path);
