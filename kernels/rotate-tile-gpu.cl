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

INLINE void
fill_box_inside (local uint *words, const Box *box, const Warp *warp, INPUT (in))
{
  global const uint *from =
      (global const uint *) (ROW (in, box->top) + box->left * STEP);

  for (int x = get_local_id (0); x < warp->box_words; x += GROUP_COLUMNS) {
#pragma unroll 4
    for (int y = get_local_id (1); y < warp->box_rows; y += GROUP_ROWS)
      words[y * warp->box_words + x] = from[y * (in.stride >> 2) + x];
  }
}

INLINE void
fill_box_on_edge (
    local uint *words, const Box *box, const Warp *warp, INPUT (in))
{
  for (int x = get_local_id (0); x < warp->box_words; x += GROUP_COLUMNS) {
    int columns[WORD_SAMPLES], lanes[WORD_SAMPLES];

#pragma unroll
    for (int i = 0; i < WORD_SAMPLES; i++) {
      uint sample = x * WORD_SAMPLES + i;

      lanes[i] = sample % STEP;
      columns[i] =
          resolve_index (box->left + sample / STEP, in.width, warp->edge);
    }

    for (int y = get_local_id (1); y < warp->box_rows; y += GROUP_ROWS) {
      int row = resolve_index (box->top + y, in.height, warp->edge);
      uint word = 0;

#pragma unroll
      for (int i = 0; i < WORD_SAMPLES; i++) {
        Sample sample = warp->background >> (8 * SAMPLE_BYTES * lanes[i]);

        if ((row | columns[i]) >= 0)
          sample = ROW (in, row)[columns[i] * STEP + lanes[i]];
        word |= (uint) sample << (8 * SAMPLE_BYTES * i);
      }
      words[y * warp->box_words + x] = word;
    }
  }
}

/* Reads @length bytes, from the pixel at byte @offset on. */
INLINE void
read_run (Words *run, local const uint *words, Words offset, const int length)
{
  local const uint *from = words + offset / 4;

  if (length == SAMPLE_BYTES) {
    run[0] = *(local const Sample *) ((local const uchar *) words + offset);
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
