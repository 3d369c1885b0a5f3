/* What the parsers of texts promise for any text at all.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "base/regions/gstclpolygontext.h"
#include "elements/dilate/gstcldilatemask.h"
#include "elements/mean/gstclmeanweights.h"
#include "elements/warp/gstclwarptext.h"

#include <math.h>
#include <string.h>

/* It goes on the bus, where a second line would become debug text. */
static void
check_complaint (const GError *error)
{
  g_assert_nonnull (error);
  g_assert_true (g_utf8_validate (error->message, -1, NULL));
  g_assert_null (strchr (error->message, '\n'));
  g_assert_cmpuint (strlen (error->message), <, 200);
}

static void
check_weights (const gchar *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) weights = gst_cl_weights_parse (text, &error);

  if (!weights) {
    check_complaint (error);
    return;
  }

  gint count = gst_cl_weights_count (weights);
  g_autofree gdouble *shares = g_new (gdouble, count);
  gdouble sum = 0;

  g_assert_no_error (error);
  for (gint i = 0; i < count; i++) {
    shares[i] = gst_cl_weights_at (weights, i, count);
    g_assert_true (isfinite (shares[i]) && shares[i] >= 0);
  }
  gst_cl_weights_normalize (shares, count);
  for (gint i = 0; i < count; i++)
    sum += shares[i];
  g_assert_cmpfloat_with_epsilon (sum, 1, 1e-9);
}

static void
check_mask (const gchar *text)
{
  const gint reach = GST_CL_MASK_MAX_SIZE / 2;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) mask = gst_cl_mask_parse (text, &error);
  gint cells = 0, ones = 0;

  if (!mask) {
    check_complaint (error);
    return;
  }

  const GstClStroke *runs = g_bytes_get_data (mask, NULL);

  g_assert_no_error (error);
  for (gsize i = 0; i < g_bytes_get_size (mask) / sizeof *runs; i++) {
    g_assert_cmpint (ABS (runs[i].y), <=, reach);
    g_assert_cmpint (runs[i].left, >=, -reach);
    g_assert_cmpint (runs[i].left, <=, runs[i].right);
    g_assert_cmpint (runs[i].right, <=, reach);
    g_assert_true (i == 0 || runs[i].y > runs[i - 1].y ||
        (runs[i].y == runs[i - 1].y && runs[i].left > runs[i - 1].right + 1));
    cells += runs[i].right - runs[i].left + 1;
  }
  for (const gchar *c = text; *c; c++)
    ones += *c == '1';
  g_assert_cmpint (cells, >, 0);
  g_assert_cmpint (cells, ==, ones);
}

static void
check_polygons (const gchar *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) polygons = gst_cl_polygons_parse (text, &error);
  guint total = 0;

  if (!polygons) {
    check_complaint (error);
    return;
  }

  g_assert_no_error (error);
  g_assert_true (polygons->len > 0 && polygons->len <= GST_CL_MAX_POLYGONS);
  for (guint i = 0; i < polygons->len; i++) {
    const GArray *numbers = polygons->pdata[i];

    g_assert_true (numbers->len >= 6 && numbers->len % 2 == 0);
    for (guint j = 0; j < numbers->len; j++, total++)
      g_assert_true (
          fabs (g_array_index (numbers, GstClMeasure, j).value) <= 0x1p31);
  }
  g_assert_cmpuint (total / 2, <=, GST_CL_MAX_POLYGON_POINTS);
}

static void
check_rectangles (const gchar *text)
{
  static const GstClSide side = { 16384, 1 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) rectangles = gst_cl_rectangles_parse (text, &error);

  if (!rectangles)
    check_complaint (error);
  for (guint i = 0; rectangles && i < rectangles->len; i++) {
    GstClEdges edges = gst_cl_rectangle_to_pixels (
        &g_array_index (rectangles, GstClRectangle, i), side, side);

    g_assert_true (edges.left < edges.right && edges.top < edges.bottom);
  }
}

static void
check_labels (const gchar *text)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) labels = gst_cl_labels_parse (text, &error);

  if (!labels)
    check_complaint (error);
  for (GStrv label = labels; label && *label; label++)
    g_assert_true (**label && g_utf8_validate (*label, -1, NULL));
}

static void
check_lens (const gchar *text)
{
  g_autoptr (GError) of_matrix = NULL, of_terms = NULL, of_corners = NULL;
  GstClPoint corners[GST_CL_CORNERS];
  gdouble terms[GST_CL_PINHOLE_TERMS];
  GstClCameraMatrix matrix;

  if (gst_cl_camera_matrix_parse (text, &matrix, &of_matrix))
    g_assert_true (matrix.focal.x > 1 && matrix.focal.y > 1);
  else
    check_complaint (of_matrix);

  if (gst_cl_distortion_parse (text, FALSE, terms, &of_terms))
    g_assert_true (isfinite (terms[0]));
  else
    check_complaint (of_terms);

  if (gst_cl_corners_parse (text, (GstClPoint){ 9, 9 }, corners, &of_corners))
    g_assert_true (
        corners[0].x != corners[2].x || corners[0].y != corners[2].y);
  else
    check_complaint (of_corners);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree gchar *text = g_strndup (size ? (const gchar *) data : "", size);

  check_weights (text);
  check_mask (text);
  check_polygons (text);
  check_rectangles (text);
  check_labels (text);
  check_lens (text);
  return 0;
}
