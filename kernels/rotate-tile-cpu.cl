/* Fills and reads a box on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sixteen pixels at a time. */
typedef uint16 Words;
typedef float16 Floats;
#define AS_WORDS as_uint16
#define AS_FLOATS as_float16
#define TO_FLOATS(words) CONVERT_VECTOR (float, 16, as_int16 (words))

/* Filling overshoots by less than 16 pixels, or one vector. */
#define BOX_WORDS (CPU_BOX_BYTES / 4 + 16)

/* Writes 16 pixels side by side. A macro, to serve every address space. */
#if PIXEL_BYTES == 1
#define STORE_PIXELS(pixels, to) \
  STORE_VECTOR (uchar, 16, CONVERT_VECTOR (uchar, 16, pixels), to)
#elif PIXEL_BYTES == 2
#define STORE_PIXELS(pixels, to) \
  do { \
    ushort16 pairs = CONVERT_VECTOR (ushort, 16, pixels); \
    STORE_VECTOR (uchar, 16, as_uchar16 (pairs.lo), to); \
    STORE_VECTOR (uchar, 16, as_uchar16 (pairs.hi), to + 16); \
  } while (0)
#elif PIXEL_BYTES == 3
#define STORE_PIXELS(pixels, to) \
  do { \
    uchar16 a = as_uchar16 ((pixels).s0123), b = as_uchar16 ((pixels).s4567); \
    uchar16 c = as_uchar16 ((pixels).s89ab), d = as_uchar16 ((pixels).scdef); \
    STORE_VECTOR (uchar, 16, ((uchar16) (a.s01245689, a.sacde, b.s0124)), to); \
    STORE_VECTOR (uchar, 16, ((uchar16) (b.s5689acde, c.s01245689)), to + 16); \
    STORE_VECTOR ( \
        uchar, 16, ((uchar16) (c.sacde, d.s0124, d.s5689acde)), to + 32); \
  } while (0)
#else
#define STORE_PIXELS(pixels, to) \
  do { \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s0123), to); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s4567), to + 16); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s89ab), to + 32); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).scdef), to + 48); \
  } while (0)
#endif

INLINE void
copy_pixels (local uchar *to, global const Sample *from, int count)
{
  for (int i = 0; i < count * STEP; i += VECTOR_SAMPLES)
    STORE (LOAD (from + i), (local Sample *) to + i);
}

INLINE void
repeat_pixel (local uchar *to, uint pixel, int count)
{
  Words pixels = pixel;

  for (int i = 0; i < count; i += 16)
    STORE_PIXELS (pixels, to + i * PIXEL_BYTES);
}

INLINE uint
read_pixel (global const Sample *from)
{
  uint pixel = 0;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++)
    pixel |= (uint) from[lane] << (lane * SAMPLE_BITS);
  return pixel;
}

/* Goes from left to right and downwards, and so covers what it overshoots. */
static void
fill_box (local uint *words, const Box *box, const Warp *warp, INPUT (in))
{
  int columns = 4 * warp->box_words / PIXEL_BYTES;

  for (int y = 0; y < warp->box_rows; y++) {
    local uchar *to = (local uchar *) (words + y * warp->box_words);
    int row = resolve_index (box->top + y, in.height, warp->edge);

    if (box->inside) {
      copy_pixels (to, ROW (in, row) + box->left * STEP, columns);
      continue;
    }

    for (int done = 0, count; done < columns; done += count) {
      int x = box->left + done;
      int column = resolve_index (x, in.width, warp->edge);
      local uchar *next = to + done * PIXEL_BYTES;

      count = columns - done;
      if (row >= 0 && column >= 0 && (column == x || warp->edge == EDGE_WRAP)) {
        count = count < in.width - column ? count : in.width - column;
        copy_pixels (next, ROW (in, row) + column * STEP, count);
      } else {
        count = x < 0 && count > -x ? -x : count;
        repeat_pixel (next,
            (row | column) < 0 ? warp->background
                               : read_pixel (ROW (in, row) + column * STEP),
            count);
      }
    }
  }
}

/* A run, the taps of a pixel in one row, is kept in 1, 2 or 4 words. */
INLINE int
run_words (const int taps)
{
  return taps * PIXEL_BYTES <= 4 ? 1 : taps * PIXEL_BYTES <= 8 ? 2 : 4;
}

/* Copies the run at each of @count @offsets, for each row of taps. Scalar loads
 * beat a gather instruction, and beat inserting them into vectors. */
INLINE void
gather_runs (uint gathered[4][4 * CPU_TILE_WIDTH], local const uint *words,
    int box_words, const uint *offsets, int count, const int taps)
{
  SCALAR_LOOP
  for (int i = 0; i < count; i++) {
    local const uchar *from = (local const uchar *) words + offsets[i];

#pragma unroll
    for (int row = 0; row < 4; row++) {
      uchar *to = (uchar *) (gathered[row] + i * run_words (taps));

      if (row >= taps)
        continue;
      if (run_words (taps) == 1)
        STORE_VECTOR (uchar, 4, LOAD_VECTOR (uchar, 4, from), to);
      else if (run_words (taps) == 2)
        STORE_VECTOR (uchar, 8, LOAD_VECTOR (uchar, 8, from), to);
      else
        STORE_VECTOR (uchar, 16, LOAD_VECTOR (uchar, 16, from), to);
      from += 4 * (long) box_words;
    }
  }
}

/* Sorts 16 gathered runs by word. */
INLINE void
read_runs (Words *run, const uint *gathered, const int taps)
{
  Words a = LOAD_VECTOR (uint, 16, gathered);

  if (run_words (taps) == 1) {
    run[0] = a;
    return;
  }

  Words b = LOAD_VECTOR (uint, 16, gathered + 16);
  Words even = (Words) (a.even, b.even), odd = (Words) (a.odd, b.odd);

  if (run_words (taps) == 2) {
    run[0] = even;
    run[1] = odd;
    return;
  }

  Words c = LOAD_VECTOR (uint, 16, gathered + 32);
  Words d = LOAD_VECTOR (uint, 16, gathered + 48);

  run[0] = (Words) (even.even, c.s048c, d.s048c);
  run[1] = (Words) (odd.even, c.s159d, d.s159d);
  run[2] = (Words) (even.odd, c.s26ae, d.s26ae);
  run[3] = (Words) (odd.odd, c.s37bf, d.s37bf);
}

/* Asks the cache for rows @first to @end of @box. */
INLINE void
prefetch_box (
    const Box *box, const Warp *warp, INPUT (in), int first, int end)
{
  for (int y = first; box->inside && y < end && y < warp->box_rows; y++) {
    global const uchar *from =
        (global const uchar *) (ROW (in, box->top + y) + box->left * STEP);

    for (int i = 0; i < 4 * warp->box_words + 63; i += 64)
      PREFETCH (from + i);
  }
}
