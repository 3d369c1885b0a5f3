/* How a CPU adds up its lines.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "lines.cl"

/* Makes line @lines the mean of those before it. */
INLINE void
merge_lines (RESULTS, int lines)
{
  float4 sum = 0;
  Weight weight = 0;

  for (int line = 0; line < lines; line++)
    add_line (results, place, line, &sum, &weight);
  if (lines > 0)
    store_line (
        results, place, lines, load_line (results, place, 0), sum, weight);
}
