/* What the process holds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "usage.h"

#include "layer/layer.h"

#include <malloc.h>

static gint
count_entries (const gchar *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  gint count = 0;

  while (g_dir_read_name (folder))
    count++;
  return count;
}

Usage
usage_measure (void)
{
  struct mallinfo2 heap = mallinfo2 ();

  return (Usage){ (gint64) (heap.uordblks + heap.hblkhd),
    count_entries ("/proc/self/task"), count_entries ("/proc/self/fd"),
    layer_count_objects () };
}
