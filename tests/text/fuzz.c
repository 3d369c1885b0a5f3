/* What the parsers of "weights" and "mask" promise for any text at all.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "elements/dilate/gstcldilatemask.h"
#include "elements/mean/gstclmeanweights.h"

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

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree gchar *text = g_strndup (size ? (const gchar *) data : "", size);

  check_weights (text);
  check_mask (text);
  return 0;
}
