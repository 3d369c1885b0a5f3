/* Rotation on a CPU: a work-item makes a series of tiles, 16 pixels at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/vectors-cpu.cl"
#include "rotate.cl"

/* Makes @length bytes of a tile's row, whose first tap is at @first. Each step
 * is a loop of its own, so that none waits for the one before. */
INLINE void
make_row (local const uint *words, const Patch *patch, const Turn *turn,
    uint2 first, global uchar *to, int length, Pixel kept, const int taps)
{
  const Words columns = COLUMN_NUMBERS (Words);
  Words x = first.x + columns * patch->across.x;
  Words y = first.y + columns * patch->across.y;
  int count = div_up (length, 16 * PIXEL_BYTES) * 16;
  uint offsets[CPU_TILE_WIDTH] __attribute__ ((aligned (64)));
  uint gathered[MAX_LAYERS * MAX_PARTS][MAX_TAPS][4 * CPU_TILE_WIDTH]
      __attribute__ ((aligned (64)));

  for (uint i = 0; i < count; i += 16) {
    STORE_VECTOR (uint, 16,
        offset_of (turn, x + i * patch->across.x, y + i * patch->across.y),
        offsets + i);
  }

#pragma unroll
  for (int g = 0; g < MAX_LAYERS * MAX_PARTS; g++) {
    int layer = g / MAX_PARTS, part = g % MAX_PARTS;

    if (has_layer (turn, layer) && has_part (part, taps)) {
      gather_tap_rows (gathered[g],
          words + layer * layer_words (turn) + 4 * part, turn->patch_words,
          offsets, count, taps);
    }
  }

  for (uint i = 0; i < count; i += 16) {
    Taps tap_rows;

#pragma unroll
    for (int g = 0; g < MAX_LAYERS * MAX_PARTS; g++) {
      int layer = g / MAX_PARTS, part = g % MAX_PARTS;

#pragma unroll
      for (int row = 0; row < MAX_TAPS; row++) {
        if (row < taps && has_layer (turn, layer) && has_part (part, taps)) {
          read_tap_rows (tap_rows[layer][row] + 4 * part,
              gathered[g][row] + i * tap_row_words (taps), taps);
        }
      }
    }
    write_pixels (interpolate (tap_rows, turn, x + i * patch->across.x,
                      y + i * patch->across.y, taps),
        to + i * PIXEL_BYTES, length - i * PIXEL_BYTES, kept);
  }
}

INLINE void
make_tile (local uint *words, const Turn *turn, INPUT (in), OUTPUT (out),
    int left, int top, const int taps)
{
  Patch patch = find_patch (turn, in, left, top);
  Patch next = find_patch (turn, in, left + turn->tile.x, top);
  int length = min (
      turn->tile.x * PIXEL_BYTES, 4 * row_words (out) - left * PIXEL_BYTES);
  int rows = min (turn->tile.y, out.height - top);
  int share = div_up (turn->patch_rows, rows);
  Pixel kept = kept_lanes (out);

  if (!patch.background_only)
    fill_patch (words, &patch, turn, PASS (in));

  for (int row = 0; row < rows; row++) {
    global uchar *to = (global uchar *) (ROW (out, top + row) + left * STEP);

    /* Rows are too short for the CPU to see the next tile coming. */
    prefetch_patch (&next, turn, PASS (in), row * share, (row + 1) * share);
    if (PLANAR_ALPHA) {
      prefetch_patch (&next, turn, turn->alpha.bytes, turn->alpha.plane,
          row * share, (row + 1) * share);
    }
    for (int i = 0; i < length; i += 64)
      PREFETCH (to + length + i);

    if (patch.background_only) {
      for (int i = 0; i < length; i += 16 * PIXEL_BYTES)
        write_pixels (turn->background, to + i, length - i, kept);
    } else {
      make_row (words, &patch, turn, patch.origin + (uint) row * patch.down,
          to, length, kept, taps);
    }
  }
}

#define TILE_STAGE(name, taps) \
  STAGE void name ( \
      local uint *words, Turn turn, INPUT (in), OUTPUT (out), int2 corner) \
  { \
    make_tile (words, &turn, PASS (in), PASS (out), corner.x, corner.y, taps); \
  }

TILE_STAGE (make_picked_tile, 1)
TILE_STAGE (make_linear_tile, 2)
TILE_STAGE (make_lobed_tile, MAX_TAPS)

INLINE void
make_tiles (local uint *words, const Turn *turn, INPUT (in), OUTPUT (out),
    const int taps)
{
  int columns = div_up (out.width, turn->tile.x);
  long tiles = columns * div_up (out.height, turn->tile.y);
  int band = get_global_id (0), bands = get_global_size (0);
  int end = tiles * (band + 1) / bands;

  for (int tile = tiles * band / bands; tile < end; tile++) {
    int2 corner = (int2) (tile % columns, tile / columns) * turn->tile;

    if (taps == 1)
      make_picked_tile (words, *turn, PASS (in), PASS (out), corner);
    else if (taps == 2)
      make_linear_tile (words, *turn, PASS (in), PASS (out), corner);
    else
      make_lobed_tile (words, *turn, PASS (in), PASS (out), corner);
  }
}
