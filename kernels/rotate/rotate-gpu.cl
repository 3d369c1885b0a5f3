/* Rotation on a GPU: a work-group makes a tile, and a work-item whole words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rotate.cl"

INLINE Pixel
resample (local const uint *words, const Turn *turn, uint2 at, const int taps)
{
  uint offset = offset_of (turn, at.x, at.y);
  Taps tap_rows;

#pragma unroll
  for (int layer = 0; layer < MAX_LAYERS; layer++) {
#pragma unroll
    for (int row = 0; row < MAX_TAPS; row++) {
      if (row < taps && has_layer (turn, layer)) {
        read_tap_row (tap_rows[layer][row],
            words + layer * layer_words (turn) + row * turn->patch_words,
            offset, taps * PIXEL_BYTES);
      }
    }
  }
  return interpolate (tap_rows, turn, at.x, at.y, taps);
}

/* Writes @pixels from the output's (@x, @y) on. */
INLINE void
write_unit (const Pixel *pixels, const Turn *turn, OUTPUT (out), int x, int y)
{
  global Sample *to = ROW (out, y) + x * STEP;

  if (UNIT_PIXELS > 1 && turn->tile.x == 1) {
#pragma unroll
    for (int lane = 0; lane < STEP; lane++)
      to[lane] = lane_of (pixels[0], lane);
    return;
  }

#pragma unroll
  for (int i = 0; i < UNIT_WORDS; i++) {
    global uint *word = (global uint *) to + i;
    uint value = 0, kept = STEP == 4 ? ~word_lanes (out, i) : 0;

    if (PIXEL_BYTES == 3) {
      value = pixels[i] >> (8 * i) | pixels[i + 1] << (24 - 8 * i);
    } else if (PIXEL_BYTES == 8) {
      value = (uint) (pixels[0] >> (32 * i));
    } else {
#pragma unroll
      for (int j = 0; j < UNIT_PIXELS; j++)
        value |= pixels[j] << (8 * PIXEL_BYTES * j);
    }
    if (kept)
      value ^= (value ^ *word) & kept;
    if (i == 0 || x * PIXEL_BYTES / 4 + i < row_words (out))
      *word = value;
  }
}

/* The items lie in rows as wide as the tile. */
STAGE void
draw_tile (local const uint *words, const Turn *turn, Patch patch, OUTPUT (out),
    int left, int top, int item, const int taps)
{
  int units = min (div_up (turn->tile.x, UNIT_PIXELS), GROUP_COLUMNS);
  int unit_bits = 31 - clz (units);
  int columns = min (turn->tile.x, out.width - left);
  int rows = min (turn->tile.y, out.height - top);

  for (int x = (item & (units - 1)) * UNIT_PIXELS; x < columns;
       x += GROUP_COLUMNS * UNIT_PIXELS) {
    for (int y = item >> unit_bits; y < rows; y += GROUP_ITEMS >> unit_bits) {
      uint2 at = patch.origin + (uint) x * patch.across + (uint) y * patch.down;
      Pixel pixels[4];

      if (patch.background_only) {
#pragma unroll
        for (int i = 0; i < UNIT_PIXELS; i++)
          pixels[i] = turn->background;
      } else {
#pragma unroll
        for (int i = 0; i < UNIT_PIXELS; i++, at += patch.across)
          pixels[i] = resample (words, turn, at, taps);
      }
      write_unit (pixels, turn, PASS (out), left + x, top + y);
    }
  }
}

INLINE void
make_tiles (local uint *words, const Turn *turn, INPUT (in), OUTPUT (out),
    const int taps)
{
  int left = get_group_id (0) * turn->tile.x;
  int top = get_group_id (1) * turn->tile.y;
  Patch patch = find_patch (turn, in, left, top);

  if (left >= out.width || top >= out.height)
    return;
  if (!patch.background_only)
    fill_patch (words, &patch, turn, PASS (in));
  barrier (CLK_LOCAL_MEM_FENCE);
  draw_tile (words, turn, patch, PASS (out), left, top, group_index (), taps);
  END_OF_GROUP;
}
