/* Numbers read the same in a locale with a decimal comma.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <locale.h>

#define COMMA_LOCALE "de_DE"

static Picture *
filter_in_locale (const gchar *locale, const gchar *filter, Picture *input)
{
  fail_unless (setlocale (LC_ALL, locale));

  /* Each rig opens the device and builds its programs in this locale. */
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  rig_check (rig, input);
  return rig_filter (rig, input);
}

GST_START_TEST (a_decimal_comma_locale_gives_the_same_bytes)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 40, 20, 1);

  FOR_EACH_FILTER (filter, filters_with (HAS_DECIMALS)) {
    g_autoptr (Picture) german = filter_in_locale (COMMA_LOCALE, filter, input);

    assert_equals_string (localeconv ()->decimal_point, ",");
    g_autoptr (Picture) plain = filter_in_locale ("C", filter, input);
    g_autofree gchar *mismatch = picture_compare (german, plain, 0);
    fail_if (mismatch, "%s: %s", filter, mismatch);
  }
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  gst_check_init (&argc, &argv);
  if (!setlocale (LC_ALL, COMMA_LOCALE)) {
    g_print (
        "The locale " COMMA_LOCALE " is not installed, nor under LOCPATH\n");
    return EXIT_SKIP;
  }

  Suite *suite = suite_create ("locale");
  TCase *tcase = suite_add_case (suite, "locale");
  tcase_add_test (tcase, a_decimal_comma_locale_gives_the_same_bytes);
  return gst_check_run_suite (suite, "locale", __FILE__);
}
