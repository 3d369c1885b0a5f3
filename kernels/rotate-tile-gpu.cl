/* Fills and reads a box on a GPU, where a work-group shares it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pixel at a time. */
typedef uint Words;
typedef float Floats;
#define AS_WORDS as_uint
#define AS_FLOATS as_float
#define TO_FLOATS(words) ((float) (words))

/* A run's last word may lie past the box. */
#define BOX_WORDS (GPU_BOX_BYTES / 4 + 1)

/* An item asks for this many rows before it waits for the first. */
#define BATCH 8
#define EDGE_BATCH 4

/* Fills word @x of this item's rows, for a box that starts at @from. */
INLINE void
copy_column (local uint *words, const Warp *warp, global const uchar *from,
    int stride, int x)
{
  from += 4 * x;
  for (int y = get_local_id (1); y < warp->box_rows; y += BATCH * GROUP_ROWS) {
    uint batch[BATCH];

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      int row = min (y + i * GROUP_ROWS, warp->box_rows - 1);

      batch[i] = *(global const uint *) (from + row * stride);
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (y + i * GROUP_ROWS < warp->box_rows)
        words[(y + i * GROUP_ROWS) * warp->box_words + x] = batch[i];
    }
  }
}

/* The same for a box that reaches off the edge: sample by sample. */
INLINE void
gather_column (
    local uint *words, const Box *box, const Warp *warp, INPUT (in), int x)
{
  uint sources[WORD_SAMPLES], background = 0, off_edge = 0;

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    uint sample = x * WORD_SAMPLES + i, lane = sample % STEP;
    int column =
        resolve_index (box->left + (int) (sample / STEP), in.width, warp->edge);

    sources[i] = max (column, 0) * STEP + lane;
    background |= (warp->background >> (lane * SAMPLE_BITS) & SAMPLE_MASK)
        << (i * SAMPLE_BITS);
    off_edge |= column < 0 ? SAMPLE_MASK << (i * SAMPLE_BITS) : 0;
  }

  for (int y = get_local_id (1); y < warp->box_rows;
       y += EDGE_BATCH * GROUP_ROWS) {
    int rows[EDGE_BATCH];
    uint batch[EDGE_BATCH];

#pragma unroll
    for (int i = 0; i < EDGE_BATCH; i++) {
      rows[i] =
          resolve_index (box->top + y + i * GROUP_ROWS, in.height, warp->edge);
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

      if (y + i * GROUP_ROWS < warp->box_rows) {
        words[(y + i * GROUP_ROWS) * warp->box_words + x] =
            (batch[i] & ~mask) | (background & mask);
      }
    }
  }
}

INLINE void
fill_box (local uint *words, const Box *box, const Warp *warp, INPUT (in))
{
  for (int x = get_local_id (0); x < warp->box_words; x += GROUP_COLUMNS) {
    if (box->inside) {
      copy_column (words, warp,
          (global const uchar *) (ROW (in, box->top) + box->left * STEP),
          in.stride, x);
    } else {
      gather_column (words, box, warp, PASS (in), x);
    }
  }
}

/* Reads @length bytes, from the pixel at byte @offset on. */
INLINE void
read_run (Words *run, local const uint *words, Words offset, const int length)
{
  local const uint *from = words + offset / 4;
  local const Sample *samples =
      (local const Sample *) ((local const uchar *) words + offset);

  /* Two samples are no more loads than two words, and need no shifts. */
  if (PIXEL_BYTES < 4 && length <= 2 * SAMPLE_BYTES) {
    run[0] = samples[0];
    if (length > SAMPLE_BYTES)
      run[0] |= (uint) samples[1] << SAMPLE_BITS;
    return;
  }

#pragma unroll
  for (int i = 0; i < 4; i++) {
    if (4 * i < length) {
      run[i] = PIXEL_BYTES == 4
          ? from[i]
          : (uint) (((ulong) from[i + 1] << 32 | from[i]) >> (offset % 4 * 8));
    }
  }
}
