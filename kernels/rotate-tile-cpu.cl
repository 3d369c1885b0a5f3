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
    pixel |= (uint) from[lane] << (8 * SAMPLE_BYTES * lane);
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

#define WORD_AT(i) as_uint (LOAD_VECTOR (uchar, 4, bytes + offsets.s##i))
#define PAIR_AT(i) as_uint2 (LOAD_VECTOR (uchar, 8, bytes + offsets.s##i))
#define QUAD_AT(i) as_uint4 (LOAD_VECTOR (uchar, 16, bytes + offsets.s##i))

/* Reads @length bytes for each pixel, in one load, and sorts them by word. */
INLINE void
read_run (Words *run, local const uint *words, Words offsets, const int length)
{
  local const uchar *bytes = (local const uchar *) words;

  if (length <= 4) {
    run[0] = (Words) (WORD_AT (0), WORD_AT (1), WORD_AT (2), WORD_AT (3),
        WORD_AT (4), WORD_AT (5), WORD_AT (6), WORD_AT (7), WORD_AT (8),
        WORD_AT (9), WORD_AT (a), WORD_AT (b), WORD_AT (c), WORD_AT (d),
        WORD_AT (e), WORD_AT (f));
  } else if (length <= 8) {
    Words a = (Words) (PAIR_AT (0), PAIR_AT (1), PAIR_AT (2), PAIR_AT (3),
        PAIR_AT (4), PAIR_AT (5), PAIR_AT (6), PAIR_AT (7));
    Words b = (Words) (PAIR_AT (8), PAIR_AT (9), PAIR_AT (a), PAIR_AT (b),
        PAIR_AT (c), PAIR_AT (d), PAIR_AT (e), PAIR_AT (f));

    run[0] = (Words) (a.even, b.even);
    run[1] = (Words) (a.odd, b.odd);
  } else {
    Words a = (Words) (QUAD_AT (0), QUAD_AT (1), QUAD_AT (2), QUAD_AT (3));
    Words b = (Words) (QUAD_AT (4), QUAD_AT (5), QUAD_AT (6), QUAD_AT (7));
    Words c = (Words) (QUAD_AT (8), QUAD_AT (9), QUAD_AT (a), QUAD_AT (b));
    Words d = (Words) (QUAD_AT (c), QUAD_AT (d), QUAD_AT (e), QUAD_AT (f));

    run[0] = (Words) (a.s048c, b.s048c, c.s048c, d.s048c);
    run[1] = (Words) (a.s159d, b.s159d, c.s159d, d.s159d);
    run[2] = (Words) (a.s26ae, b.s26ae, c.s26ae, d.s26ae);
    run[3] = (Words) (a.s37bf, b.s37bf, c.s37bf, d.s37bf);
  }
}
