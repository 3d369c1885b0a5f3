/* The parsers of clwarp's texts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "elements/warp/gstclwarptext.h"

#include <gst/check/gstcheck.h>

#define CASES 3000

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const gchar *const matrices[] = {
  "536,530,342.5,236",
  "536 530 342.5 236",
  "camera matrix\n536.0 0.0 342.5\n0.0 530.0 236.0\n0.0 0.0 1.0\n",
  "intrinsics: [536, 530, 342.5, 236] # fu, fv, pu, pv",
  "K =\n\n 2.0 *\n\n 268 0 171.25\n 0 265 118\n 0 0 0.5\n",
  "536,0,342.5, 0,530,236, 0,0,1",
  "[536, 0, 342.5;\r\n 0, 530, 236;\r\n 0, 0, 1]",
  "[[536.    0.  342.5]\n [  0.  530.  236. ]\n [  0.    0.    1. ]]",
  "K=np.array([[5.36e+02, 0.0, 342.5], [0.0, 530.0, 236.0], [0.0, 0.0, 1.0]])",
  "array([[536., 0., 342.5],\n [0., 530., 236.],\n [0., 0., 1.]], "
  "dtype=float32)",
  "camera_matrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n   data: "
  "[ 536., 0., 342.5, 0.,\n       530., 236., 0., 0., 1. ]\n",
  "<camera_matrix "
  "type_id=\"opencv-matrix\">\n<rows>3</rows><cols>3</cols><dt>d</"
  "dt>\n<data>\n536. 0. 342.5 0. 530. 236. 0. 0. 1.</data></camera_matrix>",
  "{\"rows\": 3, \"cols\": 3, \"data\": [536, 0, 342.5, 0, 530, 236, 0, 0, 1]}",
  "k:\n- 536.0\n- 0.0\n- 342.5\n- 0.0\n- 530.0\n- 236.0\n- 0.0\n- 0.0\n- 1.0\n",
  "536,\u00a0530,\u00a0342.5,\u00a0236",
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
static const gchar *const distortions[] = {
  "-0.27,0.04",
  "distortion_model: \"plumb_bob\"\nD: [-0.27, 0.04, 0.0]",
  "d=array('d', [-0.27, 0.04])",
  "\u22120.27, 0.04, 0, 0, 0",
  "[[-2.7e-01  4.0e-02  0.  0.  0.]]",
  "D: [-0.27, 0.04, 0.0, 0.0, 0.0]",
  "d:\n  - -0.27\n  - 0.04\n",
  "-0.27,.04,0,0,0,0,0,0,0,0,0,0,0,0",
};

static const gchar *const outlines[] = {
  "9.5,4.5,89.5,-0.5,99.5,44.5,19.5,39.5",
  "9.5,4.5 89.5,-0.5 99.5,44.5 19.5,39.5",
  "np.float32([[9.5, 4.5], [89.5, -0.5], [99.5, 44.5], [19.5, 39.5]])",
  "[(9.5, 4.5), (89.5, -0.5), (99.5, 44.5), (19.5, 39.5)]",
  "10%,10%,90%,0,100%,90%,20%,80%",
  "0.1,0.1,0.9,0,1,0.9,0.2,0.8",
};

GST_START_TEST (a_matrix_reads_the_same_in_any_spelling)
{
  const gchar *text = matrices[__i__];
  g_autoptr (GError) error = NULL;
  GstClCameraMatrix matrix;

  if (!gst_cl_camera_matrix_parse (text, &matrix, &error))
    fail ("'%s' gets: %s", text, error->message);
  fail_unless (matrix.focal.x == 536 && matrix.focal.y == 530 &&
      matrix.centre.x == 342.5 && matrix.centre.y == 236 && matrix.skew == 0);
}
GST_END_TEST;

GST_START_TEST (a_distortion_reads_the_same_in_any_spelling)
{
  const gchar *text = distortions[__i__];
  g_autoptr (GError) error = NULL;
  gdouble terms[GST_CL_PINHOLE_TERMS];

  if (!gst_cl_distortion_parse (text, TRUE, terms, &error))
    fail ("'%s' gets: %s", text, error->message);
  for (gint i = 0; i < GST_CL_PINHOLE_TERMS; i++)
    assert_equals_float (terms[i], i == 0 ? -0.27 : i == 1 ? 0.04 : 0);
}
GST_END_TEST;

GST_START_TEST (corners_read_the_same_in_any_spelling)
{
  static const GstClPoint expected[] = { { 9.5, 4.5 }, { 89.5, -0.5 },
    { 99.5, 44.5 }, { 19.5, 39.5 } };
  const gchar *text = outlines[__i__];
  g_autoptr (GError) error = NULL;
  GstClPoint corners[GST_CL_CORNERS];

  if (!gst_cl_corners_parse (text, (GstClPoint){ 100, 50 }, corners, &error))
    fail ("'%s' gets: %s", text, error->message);
  for (gint i = 0; i < GST_CL_CORNERS; i++) {
    assert_equals_float (corners[i].x, expected[i].x);
    assert_equals_float (corners[i].y, expected[i].y);
  }
}
GST_END_TEST;

static const struct {
  /* The first letter of: matrix, distortion, fisheye's distortion, corners. */
  gchar property;
  const gchar *text, *cause;
} refusals[] = {
  { 'm', "536,536,342", "3 numbers" },
  { 'm', "0,536,342,236", "focal length" },
  { 'm', "-536,536,342,236", "focal length" },
  { 'm', "0.84,1.12,0.53,0.49", "focal length" },
  { 'm', "536,nan,342,236", "value 2, \"nan\", is not a number" },
  { 'm', "536,536,inf,236", "is not a number" },
  { 'm', "536,536,342,1e999", "is out of range" },
  { 'm', "536,536,50%,50%", "is not a number" },
  { 'm', "536,0,0,0,536,0,342,236,1", "transposed" },
  { 'm', "536,1 536,1 342,2 236,0", "8 numbers" },
  { 'm', "data: [536,536,342,236] data: [1]", "not a number" },
  { 'd', ",", "0 numbers" },
  { 'd', "-0,27", "decimal commas" },
  { 'd', "0,27; 0,4", "decimal commas" },
  { 'd', "0,27,0,04", "decimal commas" },
  { 'd', "0.1 - 0.2", "is not a number" },
  { 'd', "0,0,0,0,0,0,0,0,0,0,0,0,0.1,0", "tilted" },
  { 'd', "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0", "15 numbers" },
  { 'f', "-0.27,-0.04,0.002,0,0.24", "only four" },
  { 'c', "0,0,9,0,9,9", "6 numbers" },
  { 'c', "0,0,9,0,0,9,9,9", "cross" },
  { 'c', "0,0,5,0,9,0,5,9", "corner 2 lies on a line" },
  { 'c', "0,0,9,0,9,0,0,9", "on a line" },
  { 'c', "0,0,9,0,2,2,0,9", "inward" },
  { 'c', "0,0,90%,0,90%,99,0,90%", "mixes" },
};

GST_START_TEST (bad_text_names_its_cause)
{
  const gchar *text = refusals[__i__].text;
  gchar property = refusals[__i__].property;
  g_autoptr (GError) error = NULL;
  GstClPoint corners[GST_CL_CORNERS];
  gdouble terms[GST_CL_PINHOLE_TERMS];
  GstClCameraMatrix matrix;

  if (property == 'm')
    gst_cl_camera_matrix_parse (text, &matrix, &error);
  else if (property == 'c')
    gst_cl_corners_parse (text, (GstClPoint){ 100, 50 }, corners, &error);
  else
    gst_cl_distortion_parse (text, property == 'f', terms, &error);
  fail_unless (error, "'%s' is taken", text);
  fail_unless (strstr (error->message, refusals[__i__].cause), "'%s' gets: %s",
      text, error->message);
}
GST_END_TEST;

GST_START_TEST (damaged_text_keeps_the_parsers_promises)
{
  static const gchar likely[] = "0019  ,,.e-;:[]()\n%\xff";
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < CASES; i++) {
    g_autofree gchar *text =
        g_strdup (i % 3 == 0 ? matrices[i / 3 % G_N_ELEMENTS (matrices)]
                : i % 3 == 1 ? distortions[i / 3 % G_N_ELEMENTS (distortions)]
                             : outlines[i / 3 % G_N_ELEMENTS (outlines)]);
    gint length = (gint) strlen (text);

    text[g_rand_int_range (rand, 0, length)] =
        likely[g_rand_int_range (rand, 0, sizeof likely)];
    LLVMFuzzerTestOneInput ((const guint8 *) text, length);
  }
}
GST_END_TEST;

static Suite *
warp_text_suite (void)
{
  Suite *suite = suite_create ("warp-text");
  TCase *tcase = tcase_create ("warp-text");

  suite_add_tcase (suite, tcase);
  tcase_set_timeout (tcase, 120);
  tcase_add_loop_test (tcase, a_matrix_reads_the_same_in_any_spelling, 0,
      G_N_ELEMENTS (matrices));
  tcase_add_loop_test (tcase, a_distortion_reads_the_same_in_any_spelling, 0,
      G_N_ELEMENTS (distortions));
  tcase_add_loop_test (
      tcase, corners_read_the_same_in_any_spelling, 0, G_N_ELEMENTS (outlines));
  tcase_add_loop_test (
      tcase, bad_text_names_its_cause, 0, G_N_ELEMENTS (refusals));
  tcase_add_test (tcase, damaged_text_keeps_the_parsers_promises);
  return suite;
}

GST_CHECK_MAIN (warp_text);
