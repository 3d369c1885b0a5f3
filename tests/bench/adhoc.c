/* Times launch lines given on the command line, side by side.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "adhoc.h"

gboolean
adhoc_run (
    gchar **filters, const Setup *base, const Effort *effort, GError **error)
{
  guint count = g_strv_length (filters);
  g_autoptr (GPtrArray) subjects =
      g_ptr_array_new_with_free_func ((GDestroyNotify) subject_free);
  g_autofree Timing *timings = g_new (Timing, count);

  for (guint i = 0; i < count; i++) {
    Setup setup = *base;
    Subject *subject;

    setup_set_filter (&setup, filters[i]);
    subject = setup.open (&setup, error);
    if (!subject) {
      g_prefix_error (error, "%s: ", filters[i]);
      return FALSE;
    }
    g_ptr_array_add (subjects, subject);
  }
  if (!rounds_measure (
          (Subject **) subjects->pdata, count, effort, timings, error))
    return FALSE;

  g_print ("%10s %10s  microseconds a %dx%d %s frame\n", "best", "median",
      base->width, base->height, gst_video_format_to_string (base->format));
  for (guint i = 0; i < count; i++)
    g_print ("%10.1f %10.1f  %s\n", timings[i].best * 1e6,
        timings[i].median * 1e6, filters[i]);
  return TRUE;
}
