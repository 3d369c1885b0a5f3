/* Every filter has a descriptor, through which the other suites find it.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "support/suite.h"

/* They change no pixel, and have their suites in tests/cuda. */
static const gchar *const not_filters[] = { "cldownload", "clupload", NULL };

GST_START_TEST (every_element_has_a_descriptor)
{
  GList *features =
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "opencl");

  fail_unless (features, "the plugin is not found");
  for (GList *item = features; item; item = item->next) {
    const gchar *name = GST_OBJECT_NAME (item->data);

    fail_unless (g_strv_contains (not_filters, name) || filter_find (name),
        "%s has no descriptor in tests/filters", name);
  }
  gst_plugin_feature_list_free (features);
}
GST_END_TEST;

GST_START_TEST (every_descriptor_has_what_the_suites_need)
{
  FOR_EACH_DESCRIPTOR (filter) {
    gint n_typical = 0;

    FOR_EACH_FILTER (description, filters_with (TYPICAL))
      n_typical += filter_find (description) == filter;
    fail_unless (
        n_typical == 1, "%s has %d typical examples", filter->name, n_typical);
    fail_unless (filter->draw_settings, "%s draws no settings", filter->name);
  }
  FOR_EACH_FILTER (description, filters_with (ROUNDS))
    fail_unless (filter_find (description)->model,
        "%s has no model to say how it rounds", description);
}
GST_END_TEST;

static Suite *
descriptors_suite (void)
{
  Suite *suite = suite_create ("descriptors");
  TCase *tcase = suite_add_case (suite, "descriptors");

  tcase_add_test (tcase, every_element_has_a_descriptor);
  tcase_add_test (tcase, every_descriptor_has_what_the_suites_need);
  return suite;
}

GST_CHECK_MAIN (descriptors);
