/* Excuses the tables of quarks that GLib outgrows and never frees.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
/* A suppression would need every allocation's whole stack, and unwinding those
 * through GLib makes a suite several times slower. This unwinds only for an
 * allocation of a table's size. */
#include <glib.h>
#include <sanitizer/lsan_interface.h>
#include <unwind.h>

/* A table grows by this much. */
#define TABLE_STEP (2048 * sizeof (gchar *))

static _Unwind_Reason_Code
find_quark_maker (struct _Unwind_Context *frame, void *found)
{
  gpointer function = (gpointer) _Unwind_GetRegionStart (frame);

  if (function == g_quark_from_string ||
      function == g_quark_from_static_string || function == g_intern_string ||
      function == g_intern_static_string)
    *(gboolean *) found = TRUE;
  return _URC_NO_REASON;
}

/* The sanitizer calls this after each allocation. */
void
__sanitizer_malloc_hook (const void *memory, size_t size)
{
  static gboolean has_first_table;

  if (size % TABLE_STEP != 0)
    return;

  /* GLib makes the first as it loads, before there is a second thread. */
  gboolean is_table = !has_first_table && size == TABLE_STEP;
  if (is_table)
    has_first_table = TRUE;
  else
    _Unwind_Backtrace (find_quark_maker, &is_table);
  if (is_table)
    __lsan_ignore_object (memory);
}
