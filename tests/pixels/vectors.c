/* ArrayFire's test vectors, from the folder that VECTORS names.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <math.h>

#define MAX_OUTPUTS 24

/* Arrays run down their columns first, then across, then through slices. */
typedef struct {
  GArray *numbers;
  gint height[2], width[2], n_slices[2];
  const gdouble *inputs[2];
  const gdouble *outputs[MAX_OUTPUTS];
  gint output_lengths[MAX_OUTPUTS];
} Vector;

static void
vector_clear (Vector *vector)
{
  g_array_unref (vector->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Vector, vector_clear)

static GArray *
read_numbers (const gchar *name)
{
  g_autofree gchar *path = g_build_filename (g_getenv ("VECTORS"), name, NULL);
  g_autofree gchar *text = NULL;
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));

  fail_unless (
      g_file_get_contents (path, &text, NULL, NULL), "cannot read %s", path);
  for (gchar *at = text, *end;; at = end) {
    gdouble number = g_ascii_strtod (at, &end);

    if (end == at)
      return numbers;
    g_array_append_val (numbers, number);
  }
}

static Vector
vector_read (const gchar *name)
{
  Vector vector = { read_numbers (name) };
  const gdouble *first = &g_array_index (vector.numbers, gdouble, 0),
                *at = first;

  fail_unless (vector.numbers->len > 10 + MAX_OUTPUTS);
  gint n_inputs = (gint) *at++;
  fail_unless (n_inputs == 1 || n_inputs == 2);
  for (gint i = 0; i < n_inputs; i++, at += 4) {
    vector.height[i] = (gint) at[0];
    vector.width[i] = (gint) at[1];
    vector.n_slices[i] = (gint) at[2];
  }
  gint n_outputs = (gint) *at++;
  fail_unless (n_outputs <= MAX_OUTPUTS);
  for (gint i = 0; i < n_outputs; i++)
    vector.output_lengths[i] = (gint) *at++;
  for (gint i = 0; i < n_inputs; i++) {
    vector.inputs[i] = at;
    at += (gsize) vector.height[i] * vector.width[i] * vector.n_slices[i];
  }
  for (gint i = 0; i < n_outputs; i++) {
    vector.outputs[i] = at;
    at += vector.output_lengths[i];
  }
  fail_unless (at == first + vector.numbers->len, "%s is malformed", name);
  return vector;
}

/* Sample (x, y) is values[x * step_x + y * step_y]. */
static void
fill (Picture *picture, gint c, const gdouble *values, gint step_x, gint step_y,
    gdouble scale)
{
  for (gint y = 0; y < picture->info.height; y++)
    for (gint x = 0; x < picture->info.width; x++)
      PICTURE_AT (picture, c, x, y) =
          (guint16) round (scale * values[x * step_x + y * step_y]);
}

static Picture *
slice (const Vector *vector, const gdouble *values, gint index,
    GstVideoFormat format, gdouble scale)
{
  gint width = vector->width[0], height = vector->height[0];
  Picture *picture = picture_new (format, width, height);

  fill (picture, 0, values + (gsize) index * width * height, height, 1, scale);
  return picture;
}

GST_START_TEST (bilateral)
{
  g_auto (Vector) vector = vector_read ("bilateral/rectangle.test");
  g_autoptr (Rig) rig =
      rig_new ("clbilateral sigma-spatial=2.25 sigma-range=25.56");
  g_autoptr (Picture) input =
      slice (&vector, vector.inputs[0], 0, GST_VIDEO_FORMAT_GRAY16_LE, 257);
  g_autoptr (Picture) expected =
      slice (&vector, vector.outputs[0], 0, GST_VIDEO_FORMAT_GRAY16_LE, 257);

  rig_expect (rig, input, expected, 64);
  rig_check (rig, input);
}
GST_END_TEST;

/* The values run from 0 to 10. */
#define MEAN_SCALE 6000

static void
check_mean_along_axis (const gchar *name, gboolean along_rows)
{
  g_auto (Vector) vector = vector_read (name);
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=%s", along_rows ? "row" : "column");
  gint length = along_rows ? vector.height[0] : vector.width[0];

  for (gint i = 0; i < vector.n_slices[0]; i++) {
    g_autoptr (Picture) input = slice (
        &vector, vector.inputs[0], i, GST_VIDEO_FORMAT_GRAY16_LE, MEAN_SCALE);
    g_autoptr (Picture) expected = picture_new_for_info (&input->info);

    fill (expected, 0, vector.outputs[0] + (gsize) i * length, !along_rows,
        along_rows, MEAN_SCALE);
    rig_expect (rig, input, expected, 64);
  }
}

GST_START_TEST (mean_of_columns_and_rows)
{
  check_mean_along_axis ("mean/mean_dim0_matrix.test", FALSE);
  check_mean_along_axis ("mean/mean_dim1_cube.test", TRUE);
}
GST_END_TEST;

GST_START_TEST (mean_over_time)
{
  g_auto (Vector) vector = vector_read ("mean/mean_dim2_cube.test");
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=time frames=%d", vector.n_slices[0]);
  g_autoptr (Picture) expected = slice (
      &vector, vector.outputs[0], 0, GST_VIDEO_FORMAT_GRAY16_LE, MEAN_SCALE);

  for (gint i = 0; i < vector.n_slices[0]; i++) {
    g_autoptr (Picture) input = slice (
        &vector, vector.inputs[0], i, GST_VIDEO_FORMAT_GRAY16_LE, MEAN_SCALE);

    if (i < vector.n_slices[0] - 1)
      rig_check (rig, input);
    else
      rig_expect (rig, input, expected, 64);
  }
}
GST_END_TEST;

GST_START_TEST (mean_weighted_by_alpha)
{
  g_auto (Vector) vector = vector_read ("mean/wtd_mean_dim0_mat.test");
  g_autoptr (Rig) rig = rig_new ("clmean mode=column");
  g_autoptr (Picture) input =
      slice (&vector, vector.inputs[0], 0, GST_VIDEO_FORMAT_RGBA, 25);
  g_autoptr (Picture) expected = picture_new_for_info (&input->info);

  fill (input, GST_VIDEO_COMP_A, vector.inputs[1], vector.height[1], 1, 25);
  fill (expected, GST_VIDEO_COMP_A, vector.inputs[1], vector.height[1], 1, 25);
  fill (expected, 0, vector.outputs[0], 1, 0, 25);
  rig_expect (rig, input, expected, 1);
}
GST_END_TEST;

GST_START_TEST (morphology)
{
  static const gchar *const names[] = { "dilate3x3", "dilate4x4", "dilate12x12",
    "erode3x3", NULL };

  FOR_EACH_FILTER (name, names) {
    g_autofree gchar *file = g_strdup_printf ("morph/%s.test", name);
    g_auto (Vector) vector = vector_read (file);
    g_autoptr (GString) mask = g_string_new (NULL);

    for (gint y = 0; y < vector.height[1]; y++) {
      g_string_append (mask, y > 0 ? "/" : "");
      for (gint x = 0; x < vector.width[1]; x++)
        g_string_append_c (
            mask, vector.inputs[1][x * vector.height[1] + y] > 0 ? '1' : '0');
    }

    g_autoptr (Rig) rig = rig_new ("cldilate operation=%s mask=%s",
        name[0] == 'e' ? "erode" : "dilate", mask->str);
    g_autoptr (Picture) input =
        slice (&vector, vector.inputs[0], 0, GST_VIDEO_FORMAT_GRAY8, 255);
    g_autoptr (Picture) expected =
        slice (&vector, vector.outputs[0], 0, GST_VIDEO_FORMAT_GRAY8, 255);
    rig_expect (rig, input, expected, 0);
    rig_check (rig, input);
  }
}
GST_END_TEST;

/* ArrayFire rounds its matrix to three decimals. */
#define SHIFT 0.03

/* Not near the edge, where ArrayFire differs by design, nor where the shift
 * could pick another nearest neighbour. */
static gboolean
is_comparable (
    const Picture *input, gint degrees, gint x, gint y, gboolean nearest)
{
  gdouble centre = (input->info.width - 1) / 2.0, angle = degrees * G_PI / 180;
  gdouble source[] = {
    centre + (x - centre) * cos (angle) - (y - centre) * sin (angle),
    centre + (x - centre) * sin (angle) + (y - centre) * cos (angle),
  };

  for (gint axis = 0; axis < 2; axis++)
    if (fabs (source[axis] - centre) > centre - 1 ||
        (nearest && fabs (source[axis] - floor (source[axis]) - 0.5) < SHIFT))
      return FALSE;
  return TRUE;
}

static void
check_oblique_turn (Rig *rig, const Picture *input, const Picture *expected,
    gint degrees, gboolean nearest)
{
  g_autoptr (Picture) actual = rig_filter (rig, input);
  /* A shift along both axes of the steepest slope, and the rounding. */
  gint tolerance = nearest ? 0 : (gint) (2 * SHIFT * 255) + 1;
  gint n_compared = 0;

  for (gint y = 0; y < input->info.height; y++)
    for (gint x = 0; x < input->info.width; x++) {
      gint got = PICTURE_AT (actual, 0, x, y),
           wanted = PICTURE_AT (expected, 0, x, y);

      if (!is_comparable (input, degrees, x, y, nearest))
        continue;
      if (ABS (got - wanted) > tolerance)
        rig_fail (rig, "(%d, %d) is %d, not %d", x, y, got, wanted);
      n_compared++;
    }
  fail_unless (n_compared > input->info.width * input->info.height / 2);
}

static void
check_turns (const gchar *name, gboolean nearest)
{
  static const gint angles[] = { 180, 90, 45, -45, 60, 30, 15, 10, 1, 360, -180,
    0 };
  g_auto (Vector) vector = vector_read (name);

  for (gsize output = 0; output < 2 * G_N_ELEMENTS (angles); output++) {
    gint degrees = angles[output / 2];
    gboolean expanded = output % 2 == 0;

    if (expanded && degrees % 90 != 0)
      continue;
    g_autoptr (Rig) rig =
        rig_new ("clrotate degrees=%d size-mode=%s interpolation=%s", degrees,
            expanded ? "expand" : "keep", nearest ? "nearest" : "bilinear");

    for (gint i = 0; i < vector.n_slices[0]; i++) {
      g_autoptr (Picture) input =
          slice (&vector, vector.inputs[0], i, GST_VIDEO_FORMAT_GRAY8, 1);
      g_autoptr (Picture) expected =
          slice (&vector, vector.outputs[output], i, GST_VIDEO_FORMAT_GRAY8, 1);

      if (degrees % 90 == 0)
        rig_expect (rig, input, expected, 0);
      else
        check_oblique_turn (rig, input, expected, degrees, nearest);
    }
  }
}

GST_START_TEST (rotation)
{
  check_turns ("rotate/rotate1.test", TRUE);
  check_turns ("rotate/rotatelinear1.test", FALSE);
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  const gchar *folder = g_getenv ("VECTORS");

  gst_check_init (&argc, &argv);
  if (!folder || !*folder) {
    g_print ("Neither the Meson option 'vectors' nor VECTORS names a folder\n");
    return EXIT_SKIP;
  }

  Suite *suite = suite_create ("vectors");
  TCase *tcase = suite_add_case_with_device (suite, "vectors");
  tcase_add_test (tcase, bilateral);
  tcase_add_test (tcase, mean_of_columns_and_rows);
  tcase_add_test (tcase, mean_over_time);
  tcase_add_test (tcase, mean_weighted_by_alpha);
  tcase_add_test (tcase, morphology);
  tcase_add_test (tcase, rotation);
  return gst_check_run_suite (suite, "vectors", __FILE__);
}
