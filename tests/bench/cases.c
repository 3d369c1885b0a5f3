/* Makes the list of cases.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caselist.h"
#include "pipeline.h"

const gchar *
text (const gchar *format, ...)
{
  g_autofree gchar *made = NULL;
  va_list args;

  va_start (args, format);
  made = g_strdup_vprintf (format, args);
  va_end (args);
  return g_intern_string (made);
}

const gchar *
name_of (const gchar *filter)
{
  Setup setup;

  setup_set_filter (&setup, filter);
  return strchr (setup.filter, '!') ? "chain" : filter_find (filter)->name;
}

void
add (List *list, Case item)
{
  g_array_append_val (list->cases, item);
}

/* At such a width, rows have no padding, as the peers expect. */
Setup
ours (const List *list, const gchar *filter, GstVideoFormat format, gint height,
    Feed feed)
{
  Setup setup = { pipeline_open, NULL, format,
    GST_ROUND_UP_8 (height * 16 / 9 / list->shrink),
    GST_ROUND_UP_2 (height / list->shrink), feed };

  if (filter)
    setup_set_filter (&setup, filter);
  return setup;
}

/* On a GPU the bus would hide the kernels, and at 1080p so would the launch. */
Setup
kernels_of (const List *list, const gchar *filter, GstVideoFormat format)
{
  return list->for_gpu ? ours (list, filter, format, 2160, FEED_RESIDENT)
                       : ours (list, filter, format, 1080, FEED_KEPT);
}

Setup
host_to_host (const List *list, const gchar *filter, gint height)
{
  return ours (
      list, filter, NV12, height, list->for_gpu ? FEED_POOL : FEED_KEPT);
}

Setup
instead (Setup setup, Subject *(*open) (const Setup *, GError **),
    const gchar *filter)
{
  setup.open = open;
  setup.filter = filter;
  return setup;
}

GArray *
cases_new (gboolean for_gpu, gint shrink)
{
  List list = { g_array_new (FALSE, FALSE, sizeof (Case)), for_gpu, shrink };

  if (for_gpu)
    add_gpu_comparisons (&list);
  else
    add_cpu_comparisons (&list);
  add_conversions (&list);
  add_own_comparisons (&list);
  add (&list,
      (Case){ "start/chain-warm", METHOD_FIRST_FRAME, 0,
          host_to_host (&list, CHAIN, 1080), "empty program cache" });
  add (&list,
      (Case){ "neighbour/heavy", METHOD_HEAVY_NEIGHBOUR, 0.9,
          host_to_host (&list, "clbilateral sigma-spatial=16", 1080),
          "in another process" });
  add (&list,
      (Case){ "neighbour/compiling", METHOD_COMPILING_NEIGHBOUR, 2,
          host_to_host (&list, "clbilateral ! " ROTATE, 360),
          "in another process" });
  return list.cases;
}
