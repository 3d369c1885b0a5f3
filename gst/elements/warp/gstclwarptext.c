/* Reads the texts of "camera-matrix", "distortion" and "corners".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwarptext.h"

#include <math.h>
#include <string.h>

#define MATRIX_EXAMPLE \
  "Write OpenCV's nine numbers, or fx,fy,cx,cy such as 536,536,342,236"
#define DISTORTION_EXAMPLE \
  "Write OpenCV's numbers, such as -0.27,-0.04,0.002,0,0.24"
#define CORNERS_EXAMPLE \
  "Write x,y of each, clockwise from the top left, such as " \
  "20,7,540,60,550,290,21,280"

#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+-._:%*/="

/* OpenCV's last two are for a tilted sensor. */
#define MAX_NUMBERS 14
/* In pixels. Less is a matrix in shares of the picture, or in metres. */
#define LEAST_FOCAL_LENGTH 2
/* The sine of the flattest corner. */
#define LEAST_TURN 1e-6

typedef struct {
  guint count;
  GstClMeasure values[MAX_NUMBERS];
} Numbers;

/* Returns the numbers of @text alone, without what OpenCV's and ROS's files put
 * around them. */
static gchar *
strip_wrapping (const gchar *text)
{
  /* All up to a matrix's data, or else lines without digits and then a name. */
  g_autoptr (GRegex) heading =
      g_regex_new (".*?(?:\\bdata\"?\\s*+:|<data>)|(?:[^\\d\\n]*+\\n)*+"
                   "(?:\\s*+\"?[a-zA-Z][\\w .-]*+\"?\\s*+[:=])?+",
          G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
  /* Comments, the end of XML, the dashes of a YAML list, and brackets. */
  g_autoptr (GRegex) punctuation =
      g_regex_new ("#.*+|</\\w++>|^ *+- |'d'|[][(){}\"']",
          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autofree gchar *tidy = gst_cl_tidy_numbers (text);
  g_autoptr (GString) plain = g_string_new (tidy);
  g_autoptr (GMatchInfo) match = NULL;
  gint start = 0;

  g_string_replace (plain, "\u2212", "-", 0);
  g_regex_match (heading, plain->str, 0, &match);
  g_match_info_fetch_pos (match, 0, NULL, &start);
  return g_regex_replace_literal (
      punctuation, plain->str + start, -1, 0, ";", 0, NULL);
}

/* As in -0,27,0,04, or where no three numbers have only commas between them. */
static gboolean
has_decimal_commas (const gchar *text)
{
  return !strchr (text, '.') &&
      g_regex_match_simple (
          "-0,\\d|\\d,0\\d|"
          "^(?=.*\\d,\\d)(?!.*\\d,-?\\d++,-?\\d).*\\d,?[\\s;]++-?\\d",
          text, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static gboolean
read_numbers (const gchar *text, gboolean takes_shares, const gchar *example,
    Numbers *numbers, GError **error)
{
  g_autofree gchar *bare = strip_wrapping (text);
  g_auto (GStrv) words = g_strsplit_set (bare ? bare : text, ",; \t\r\n", -1);
  gdouble factor = 1;

  *numbers = (Numbers){ 0 };
  for (gchar **word = words; *word; word++) {
    GstClMeasure number;

    if (!**word)
      continue;

    /* MATLAB prints a common factor first. */
    if (g_str_equal (*word, "*") && numbers->count == 1 && factor == 1) {
      factor = numbers->values[--numbers->count].value;
      numbers->values[0].value = 0;
      continue;
    }

    const gchar *fault = gst_cl_measure_parse (*word, &number);
    if (fault || (number.per && !takes_shares)) {
      gst_cl_set_text_error (error, "value %u, \"%.16s\", is %s. %s.",
          numbers->count + 1, g_strcanon (*word, PLAIN_CHARACTERS, '?'),
          fault ? fault : "not a number", example);
      return FALSE;
    }
    number.value *= factor;
    if (numbers->count < MAX_NUMBERS)
      numbers->values[numbers->count] = number;
    numbers->count++;
  }
  return TRUE;
}

gboolean
gst_cl_camera_matrix_parse (
    const gchar *text, GstClCameraMatrix *matrix, GError **error)
{
  Numbers numbers;
  gdouble m[9];

  if (!read_numbers (text, FALSE, MATRIX_EXAMPLE, &numbers, error))
    return FALSE;
  if (numbers.count != 4 && numbers.count != G_N_ELEMENTS (m)) {
    gst_cl_set_text_error (
        error, "it has %u numbers. " MATRIX_EXAMPLE ".", numbers.count);
    return FALSE;
  }

  for (guint i = 0; i < G_N_ELEMENTS (m); i++)
    m[i] = numbers.values[i].value;
  if (numbers.count == 4) {
    *matrix = (GstClCameraMatrix){ { m[0], m[1] }, { m[2], m[3] } };
  } else if (m[3] == 0 && m[6] == 0 && m[7] == 0 && m[8] == 1) {
    *matrix = (GstClCameraMatrix){ { m[0], m[4] }, { m[2], m[5] }, m[1] };
  } else {
    gst_cl_set_text_error (error,
        "it is no camera matrix, or is transposed. Write it row by row: "
        "fx,0,cx, 0,fy,cy, 0,0,1.");
    return FALSE;
  }

  if (MIN (matrix->focal.x, matrix->focal.y) < LEAST_FOCAL_LENGTH) {
    gst_cl_set_text_error (error,
        "a focal length is below %d pixels. " MATRIX_EXAMPLE ".",
        LEAST_FOCAL_LENGTH);
    return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_distortion_parse (const gchar *text, gboolean is_fisheye,
    gdouble terms[GST_CL_PINHOLE_TERMS], GError **error)
{
  Numbers numbers;

  if (!read_numbers (text, FALSE, DISTORTION_EXAMPLE, &numbers, error))
    return FALSE;
  if (has_decimal_commas (text)) {
    gst_cl_set_text_error (
        error, "it seems to have decimal commas. " DISTORTION_EXAMPLE ".");
    return FALSE;
  }
  if (numbers.count > MAX_NUMBERS ||
      (numbers.count == 0 && !strstr (text, "[]"))) {
    gst_cl_set_text_error (error,
        "it has %u numbers, not 1 to %d. " DISTORTION_EXAMPLE ".",
        numbers.count, MAX_NUMBERS);
    return FALSE;
  }

  for (guint i = is_fisheye ? GST_CL_FISHEYE_TERMS : GST_CL_PINHOLE_TERMS;
       i < numbers.count; i++) {
    if (numbers.values[i].value != 0) {
      gst_cl_set_text_error (error, "number %u is not 0. %s", i + 1,
          is_fisheye ? "A fisheye has only four; for a result of "
                       "calibrateCamera, set \"lens\" to pinhole."
                     : "It is for a tilted sensor, which is not supported. "
                       "Calibrate without CALIB_TILTED_MODEL.");
      return FALSE;
    }
  }
  for (guint i = 0; i < GST_CL_PINHOLE_TERMS; i++)
    terms[i] = numbers.values[i].value;
  return TRUE;
}

/* The sine of the turn at corner @index. Not a number if two corners meet. */
static gdouble
measure_turn (const GstClPoint corners[GST_CL_CORNERS], guint index)
{
  GstClPoint at = corners[index], next = corners[(index + 1) % GST_CL_CORNERS];
  GstClPoint last = corners[(index + GST_CL_CORNERS - 1) % GST_CL_CORNERS];
  GstClPoint in = { at.x - last.x, at.y - last.y },
             out = { next.x - at.x, next.y - at.y };

  return (in.x * out.y - in.y * out.x) / hypot (in.x, in.y) /
      hypot (out.x, out.y);
}

static gboolean
check_outline (const GstClPoint corners[GST_CL_CORNERS], GError **error)
{
  guint n_clockwise = 0;

  for (guint i = 0; i < GST_CL_CORNERS; i++) {
    gdouble turn = measure_turn (corners, i);

    if (!(fabs (turn) > LEAST_TURN)) {
      gst_cl_set_text_error (error,
          "corner %u lies on a line with its neighbours. " CORNERS_EXAMPLE ".",
          i + 1);
      return FALSE;
    }
    n_clockwise += turn > 0;
  }
  if (n_clockwise % GST_CL_CORNERS != 0) {
    gst_cl_set_text_error (error, "%s. " CORNERS_EXAMPLE ".",
        n_clockwise == 2 ? "its sides cross" : "one corner points inward");
    return FALSE;
  }
  return TRUE;
}

/* Shares count from the picture's edge, and pixels from the first one's centre.
 */
static gdouble
to_pixels (GstClMeasure measure, gdouble side)
{
  return measure.per ? measure.value * side / measure.per - 0.5 : measure.value;
}

gboolean
gst_cl_corners_parse (const gchar *text, GstClPoint size,
    GstClPoint corners[GST_CL_CORNERS], GError **error)
{
  guint n_shares = 0, n_small = 0;
  Numbers numbers;

  if (!read_numbers (text, TRUE, CORNERS_EXAMPLE, &numbers, error))
    return FALSE;
  if (numbers.count != 2 * GST_CL_CORNERS) {
    gst_cl_set_text_error (
        error, "it has %u numbers, not 8. " CORNERS_EXAMPLE ".", numbers.count);
    return FALSE;
  }

  for (guint i = 0; i < numbers.count; i++) {
    n_shares += numbers.values[i].per != 0;
    n_small += numbers.values[i].value >= 0 && numbers.values[i].value <= 1;
  }
  /* As in "region-polygon", numbers that all lie in 0 to 1 are shares. */
  for (guint i = 0; i < numbers.count; i++) {
    GstClMeasure *number = &numbers.values[i];

    if (n_shares > 0 ? number->value == 0 : n_small == numbers.count) {
      number->per = 1;
    } else if (n_shares > 0 && !number->per) {
      gst_cl_set_text_error (error,
          "it mixes pixels and shares. Give every number a %%, or none.");
      return FALSE;
    }
  }
  for (gsize i = 0; i < GST_CL_CORNERS; i++) {
    corners[i] = (GstClPoint){ to_pixels (numbers.values[2 * i], size.x),
      to_pixels (numbers.values[2 * i + 1], size.y) };
  }
  return check_outline (corners, error);
}
