/* Fills and reads a patch on a GPU, where a work-group shares it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "tile.cl"

/* A tap row's last word may lie past the patch. */
#define PATCH_WORDS (GPU_PATCH_BYTES / 4 + 1)

/* An item asks for this many rows before it waits for the first. */
#define BATCH 8
#define EDGE_BATCH 4

/* Fills word @x of this item's rows, for a patch that starts at @from. */
INLINE void
copy_column (local uint *words, const Turn *turn, global const uchar *from,
    int stride, int x)
{
  from += 4 * x;
  for (int y = get_local_id (1); y < turn->patch_rows;
       y += BATCH * GROUP_ROWS) {
    uint batch[BATCH];

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      int row = min (y + i * GROUP_ROWS, turn->patch_rows - 1);

      batch[i] = *(global const uint *) (from + row * stride);
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (y + i * GROUP_ROWS < turn->patch_rows)
        words[(y + i * GROUP_ROWS) * turn->patch_words + x] = batch[i];
    }
  }
}

/* The same for a patch that reaches off the edge: sample by sample. */
INLINE void
gather_column (local uint *words, const Patch *patch, const Turn *turn,
    INPUT (in), Pixel off_edge_pixel, int x)
{
  uint sources[WORD_SAMPLES], background = 0, off_edge = 0;

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    uint sample = x * WORD_SAMPLES + i, lane = sample % STEP;
    int column = resolve_index (
        patch->left + (int) (sample / STEP), in.width, turn->edge);

    sources[i] = max (column, 0) * STEP + lane;
    background |= lane_of (off_edge_pixel, lane) << (i * SAMPLE_BITS);
    off_edge |= column < 0 ? SAMPLE_MASK << (i * SAMPLE_BITS) : 0;
  }

  for (int y = get_local_id (1); y < turn->patch_rows;
       y += EDGE_BATCH * GROUP_ROWS) {
    int rows[EDGE_BATCH];
    uint batch[EDGE_BATCH];

#pragma unroll
    for (int i = 0; i < EDGE_BATCH; i++) {
      rows[i] = resolve_index (
          patch->top + y + i * GROUP_ROWS, in.height, turn->edge);
    }
#pragma unroll
    for (int i = 0; i < EDGE_BATCH; i++) {
      global const Sample *row = ROW (in, max (rows[i], 0));

      batch[i] = 0;
#pragma unroll
      for (int j = 0; j < WORD_SAMPLES; j++)
        batch[i] |= (uint) row[sources[j]] << (j * SAMPLE_BITS);
    }
#pragma unroll
    for (int i = 0; i < EDGE_BATCH; i++) {
      uint mask = rows[i] < 0 ? ~0u : off_edge;

      if (y + i * GROUP_ROWS < turn->patch_rows) {
        words[(y + i * GROUP_ROWS) * turn->patch_words + x] =
            (batch[i] & ~mask) | (background & mask);
      }
    }
  }
}

INLINE void
fill_layer (local uint *words, const Patch *patch, const Turn *turn, INPUT (in),
    Pixel background)
{
  for (int x = get_local_id (0); x < turn->patch_words; x += GROUP_COLUMNS) {
    if (patch->inside) {
      copy_column (words, turn,
          (global const uchar *) (ROW (in, patch->top) + patch->left * STEP),
          in.stride, x);
    } else {
      gather_column (words, patch, turn, PASS (in), background, x);
    }
  }
}
