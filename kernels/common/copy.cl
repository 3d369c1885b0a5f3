/* Copies a picture, and clears the bytes around one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "picture.cl"

SHAPED_KERNEL
copy (PICTURE_IN (in), PICTURE_OUT (out))
{
  FOR_EACH_PLANE (in, copy_plane, (PLANE (in), PLANE (out)));
}

/* The plane's own bytes of the block are those from @room.x to before @room.y.
 * The grid has a row for those before the plane. Each row has @spare.y bytes
 * to clear within it too, from @spare.x on. */
INLINE void
clear_plane (OUTPUT (out), int2 room, int2 spare)
{
  int y = (int) get_global_id (1) - 1, next = out.offset + (y + 1) * out.stride;
  int first = y < 0 ? room.x : next - out.stride + out.width;

  for (int at = first + get_global_id (0);
       y < out.height && at < (y + 1 < out.height ? next : room.y);
       at += GROUP_COLUMNS)
    CONTENTS (uchar, out_bytes)[at] = 0;
  if (y >= 0 && y < out.height && get_global_id (0) < spare.y)
    ROW (out, y)[spare.x + get_global_id (0)] = 0;
}

GRID_KERNEL
clear_padding (PICTURE_OUT (out), EACH (int2) rooms, int2 spare)
{
  FOR_EACH_PLANE (out, clear_plane, (PLANE (out), OF_PLANE (rooms), spare));
}
