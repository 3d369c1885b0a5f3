/* Fills the margins of a sheet with a mirror image of what lies beside them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "run.cl"

INLINE void
mirror_at (SHEET_OUT (sheet), Channel channel, int x, int y, int columns)
{
  mirror_run (SHEET_AT (sheet, channel, 0, mirror_index (y, channel.size.y)),
      SHEET_AT (sheet, channel, 0, y), x, columns, channel.size.x);
}

/* One grid serves the ends of all rows, and then the rows above and below. */
SHAPED_KERNEL
mirror_margins (PICTURE_OUT (sheet))
{
  for (int i = 0; i < sheet.n_planes; i++) {
    Channel channel = channel_of (sheet, i);
    int width = channel.size.x, height = channel.size.y;
    int runs = div_up (width, RUN_LENGTH);
    int2 sides = (int2) (MARGIN_RUNS, height + 2 * MARGIN_ROWS);
    int2 ends = (int2) (MARGIN_RUNS, runs * MARGIN_BATCHES);

    FOR_EACH_CELL (cell, sides) {
      int x = cell.x * RUN_LENGTH - LEFT_MARGIN;

      mirror_at (sheet_bytes, channel, x < 0 ? x : width + x,
          cell.y - MARGIN_ROWS, RUN_LENGTH);
    }
    FOR_EACH_CELL (cell, ends) {
      int x = cell.y % runs * RUN_LENGTH;
      int y = cell.y / runs * MARGIN_RUNS + cell.x - MARGIN_ROWS;

      if (y < MARGIN_ROWS) {
        mirror_at (sheet_bytes, channel, x, y < 0 ? y : height + y,
            LESSER (width - x, RUN_LENGTH));
      }
    }
  }
}
