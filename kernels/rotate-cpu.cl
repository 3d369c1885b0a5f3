/* Rotation on a CPU: a work-item makes a run of tiles, 16 pixels at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the first @count bytes of @pixels, but for the @foreign lanes. */
INLINE void
write_pixels (Words pixels, global uchar *to, int count, uint foreign)
{
  uchar bytes[16 * PIXEL_BYTES];

  if (count >= 16 * PIXEL_BYTES) {
    if (foreign)
      pixels ^= (pixels ^ LOAD_VECTOR (uint, 16, (global uint *) to)) & foreign;
    STORE_PIXELS (pixels, to);
    return;
  }

  STORE_PIXELS (pixels, bytes);
  for (int i = 0; i < count; i++) {
    if (!(foreign >> (i % 4 * 8) & 1))
      to[i] = bytes[i];
  }
}

INLINE void
make_tile (local uint *words, const Warp *warp, INPUT (in), OUTPUT (out),
    int left, int top, const int taps)
{
  const Words columns =
      (Words) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  Box box = find_box (warp, in, left, top);
  int length = min (
      warp->tile.x * PIXEL_BYTES, 4 * row_words (out) - left * PIXEL_BYTES);
  int rows = min (warp->tile.y, out.height - top);
  uint foreign = foreign_lanes (out);

  if (!box.background_only)
    fill_box (words, &box, warp, PASS (in));

  for (int row = 0; row < rows; row++) {
    global uchar *to = (global uchar *) (ROW (out, top + row) + left * STEP);
    uint2 first = box.origin + (uint) row * box.down;
    Words x = first.x + columns * box.across.x;
    Words y = first.y + columns * box.across.y;

    for (int done = 0; done < length; done += 16 * PIXEL_BYTES) {
      Words pixels = warp->background;

      if (!box.background_only)
        pixels = resample (words, warp, in, x, y, taps);
      write_pixels (pixels, to + done, length - done, foreign);
      x += 16 * box.across.x;
      y += 16 * box.across.y;
    }
  }
}

INLINE void
make_tiles (local uint *words, const Warp *warp, INPUT (in), OUTPUT (out),
    const int taps)
{
  if (out.width == 0)
    return;

  int columns = div_up (out.width, warp->tile.x);
  long tiles = columns * div_up (out.height, warp->tile.y);
  int band = get_global_id (0), bands = get_global_size (0);
  int end = tiles * (band + 1) / bands;

  for (int tile = tiles * band / bands; tile < end; tile++) {
    make_tile (words, warp, PASS (in), PASS (out),
        tile % columns * warp->tile.x, tile / columns * warp->tile.y, taps);
  }
}

ROTATE_KERNEL (BAND_KERNEL, rotate_pick, 1)
ROTATE_KERNEL (BAND_KERNEL, rotate_linear, 2)
ROTATE_KERNEL (BAND_KERNEL, rotate_cubic, 4)
