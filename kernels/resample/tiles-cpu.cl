/* Resampling on a CPU, tile by tile, in one launch.
 *
 * A vector holds one column of a tile. So along a row, any taps, lanes and
 * format are only a choice of vectors, and nothing is gathered.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "columns-cpu.cl"
#include "light.cl"

typedef struct {
  Plan plan;
  Lattice lattice;
  /* Its first sample, and its size. */
  int x, y, width, height;
  Floats channels[N_CHANNELS][TILE_COLUMNS], zeros[TILE_COLUMNS];
  /* Those of one plane's rows, in order. They are zeros between planes. */
  Ints words[2 * TILE_COLUMNS];
} Tile;

/* @columns start at the input's pixel 0, and lie @step apart. A @count that
 * @is_short is a constant, up to 4. */
INLINE void
sum_across (Floats *sums, const Tile *tile, global const Floats *columns,
    int step, GstClTaps taps, const int count, const bool is_short)
{
  global const int *firsts = FIRSTS (tile->plan, taps) + tile->x;
  global const float *weights = WEIGHTS (tile->plan, taps, tile->x);

  for (int x = 0, width = tile->width; x < width; x++, weights += count) {
    global const Floats *from = columns + firsts[x] * step;
    Floats sum = count == 1 ? *from : weights[0] * *from;
    int tap = 1;

#pragma unroll
    for (int i = 1; i < 4; i++) {
      if (is_short && i < count)
        sum += weights[i] * from[i * step];
    }

    while (!is_short && tap < count) {
      int end = count - tap > CHUNK_TAPS ? tap + CHUNK_TAPS : count;
      Floats even = 0, odd = 0;

      for (; tap + 1 < end; tap += 2) {
        even += weights[tap] * from[tap * step];
        odd += weights[tap + 1] * from[(tap + 1) * step];
      }
      for (; tap < end; tap++)
        even += weights[tap] * from[tap * step];
      sum += even + odd;
    }
    sums[x] = sum;
  }
}

WIDE_STAGE void
make_channel (Floats *sums, const Tile *tile, global const Floats *columns,
    int step, GstClTaps taps)
{
  if (taps.count == 1)
    sum_across (sums, tile, columns, step, taps, 1, true);
  else if (taps.count == 4)
    sum_across (sums, tile, columns, step, taps, 4, true);
  else
    sum_across (sums, tile, columns, step, taps, taps.count, false);
}

WIDE_STAGE void
make_channels (Tile *tile, global const uchar *in_bytes, const Picture *in,
    global Floats *columns)
{
  Lattice lattice = tile->lattice;
  bool weighs = tile->plan->colour.weighs_by_alpha;
  int last_plane = -1;

  for (int channel = 0; channel < N_CHANNELS; channel++) {
    int component = channel == CHROMA_ALPHA_CHANNEL ? 1 : channel;
    Plane plane = in->planes[component];
    GstClTaps across = lattice->taps[0][is_chroma (channel)];
    global const int *firsts = FIRSTS (tile->plan, across) + tile->x;
    int start = firsts[0] * plane.step;
    int end = (firsts[tile->width - 1] + across.count) * plane.step;
    int index = channel < in->n_planes || in->n_planes == 4 ? channel
                                                            : in->n_planes - 1;
    Source source = { in_bytes, plane, in->planes[3], in->lane_of[3],
      in->is_interlaced,
      !weighs                       ? NO_WEIGHTS
          : in->n_planes == 1       ? PACKED_ALPHA
          : channel < ALPHA_CHANNEL ? PLANAR_ALPHA
                                    : ONLY_WEIGHTS,
      start, div_up (end - start, 16) * 16 };

    if (!(lattice->channels >> channel & 1))
      continue;

    /* The components of a plane share its columns. */
    if (index != last_plane) {
      make_columns (columns, source, tile->plan,
          lattice->taps[1][is_chroma (channel)], tile->y, tile->height);
    }
    last_plane = index;
    make_channel (tile->channels[channel], tile,
        columns + (in->lane_of[component] - start), plane.step, across);
  }
}

/* Leaves in the first three channels what the rows of "encode" mix. */
WIDE_STAGE void
finish_colours (Tile *tile)
{
  global const GstClColourPlan *colour = &tile->plan->colour;

  for (int i = 0; colour->weighs_by_alpha && i < 3; i++) {
    const Floats *weights = tile->channels[alpha_channel_of (i, tile->lattice)];

    for (int x = 0; (tile->lattice->channels >> i & 1) && x < tile->width; x++)
      tile->channels[i][x] /= weights[x];
  }

  /* One step at a time is short enough for a CPU to overlap its columns. */
#pragma unroll
  for (int step = 0; step < LIGHT_STEPS; step++) {
    for (int x = 0; colour->through_light && x < tile->width; x++) {
      int known = step > 0 ? 7 : tile->lattice->channels;
      Floats colours[3];

      FOR_EACH_COLOUR (i)
      colours[i] = known >> i & 1 ? tile->channels[i][x] : 0;
      convert_light (colours, colour, step);
      FOR_EACH_COLOUR (i) tile->channels[i][x] = colours[i];
    }
  }
}

/* Puts component @c in its @lane of the tile's words. */
WIDE_STAGE void
make_samples (Tile *tile, int c, Plane out, int lane, const Floats *thresholds)
{
  global const GstClColourPlan *colour = &tile->plan->colour;
  Lattice lattice = tile->lattice;
  int bits = out.depth > 8 ? 16 : 8, width = tile->width, terms = 0;
  float constant_part = colour->encode[c][3], factors[3] = { 0 };
  const Floats *from[3] = { tile->zeros, tile->zeros, tile->zeros };

  /* Most components take all three colours, or one. */
  for (int i = 0; i < 4; i++) {
    float factor = c < 3 ? i < 3 ? colour->encode[c][i] : 0
        : i < 3          ? 0
                         : colour->alpha_factor;

    if (factor != 0) {
      from[terms] = tile->channels[i];
      factors[terms++] = factor;
    }
  }

#define MAKE_SAMPLES(samples) \
  for (int x = 0, bit = lane * bits; x < width; x++, bit += out.step * bits) \
  tile->words[bit >> 5] |= (samples) << ((bit & 31) + out.shift)
#define ROUNDED(value) \
  round_to_sample (constant_part + value + thresholds[x & 7], out)
#define MIXED \
  ROUNDED (factors[0] * from[0][x] + factors[1] * from[1][x] + \
      factors[2] * from[2][x])

  Ints y = tile->y + PLACES;
  Ints is_inside = (y >= lattice->top) & (y < lattice->bottom);
  Ints background = colour->background[c];

  if (tile->x < lattice->left || tile->x + width > lattice->right ||
      tile->y < lattice->top || tile->y + tile->height > lattice->bottom) {
    MAKE_SAMPLES (tile->x + x < lattice->left || tile->x + x >= lattice->right
            ? background
            : is_inside ? MIXED : background);
  } else if (terms == 0) {
    MAKE_SAMPLES ((Ints) (int) constant_part);
  } else if (terms == 1) {
    MAKE_SAMPLES (ROUNDED (factors[0] * from[0][x]));
  } else {
    MAKE_SAMPLES (MIXED);
  }
}

/* Writes the tile's words, but for the bits of a word that are @kept. Those
 * hold the luma that chroma is woven with, or will hold that chroma. */
WIDE_STAGE void
write_plane (Tile *tile, OUTPUT (out), uint kept)
{
  int bytes = out.depth > 8 ? 2 : 1, rows = tile->height;
  int words = div_up (tile->width * out.step * bytes, 4);
  global uchar *corner =
      COMPONENT_ROW (out, out, tile->y) + tile->x * out.step * bytes;

  for (int first = 0; first < words; first += 16) {
    Ints vectors[16];

#pragma unroll
    for (int i = 0; i < 16; i++) {
      vectors[i] = tile->words[first + i];
      tile->words[first + i] = 0;
    }
    transpose (vectors);

    if (rows == 16 && first + 16 <= words && !kept) {
#pragma unroll
      for (int row = 0; row < 16; row++) {
        global int *to = (global int *) (corner + row * out.stride) + first;

        PREFETCH (to + 2 * words);
        STORE_VECTOR (int, 16, vectors[row], to);
      }
      continue;
    }

    union {
      Ints vectors[16];
      uint words[16][16];
    } made;

#pragma unroll
    for (int row = 0; row < 16; row++)
      made.vectors[row] = vectors[row];
    for (int row = 0; row < rows; row++) {
      global uint *to = (global uint *) (corner + row * out.stride) + first;

      for (int i = 0; i < 16 && first + i < words; i++)
        to[i] = (to[i] & kept) | (made.words[row][i] & ~kept);
    }
  }
}

WIDE_STAGE void
make_tile (Tile *tile, global const uchar *in_bytes, const Picture *in,
    global uchar *out_bytes, const Picture *out, global Floats *columns,
    const Floats *thresholds)
{
  Lattice lattice = tile->lattice;
  bool is_woven = out->n_planes == 2 && out->planes[1].video_plane == 0;

  if (tile->x < lattice->right && tile->x + tile->width > lattice->left &&
      tile->y < lattice->bottom && tile->y + tile->height > lattice->top) {
    make_channels (tile, in_bytes, in, columns);
    finish_colours (tile);
  }

  for (int c = 0; c < 4; c++) {
    Plane plane = out->planes[c];
    uint kept = 0;

    if (!(lattice->components >> c & 1))
      continue;

    make_samples (tile, c, plane, out->lane_of[c], thresholds);
    if (is_woven && c > 0)
      kept = plane.depth > 8 ? 0xffff : 0xff00ffu << 8 * out->lane_of[0];
    if (c + 1 < out->n_planes || lattice->components >> c == 1)
      write_plane (tile, out_bytes, plane, kept);
  }
}

/* Each band has @n_columns vectors of @scratch. */
BAND_KERNEL
resample_tiles (PICTURE_IN (in), PICTURE_OUT (out), global const uchar *table,
    global uchar *scratch, int n_columns)
{
  Plan plan = CONTENTS (GstClPlan, table);
  global Floats *columns =
      CONTENTS (Floats, scratch) + get_global_id (0) * n_columns;
  Picture from = in, to = out;
  Floats thresholds[8];
  Tile tile;

  if (!table)
    return;

  tile.plan = plan;
  for (int x = 0; x < 8; x++)
    thresholds[x] = threshold_at (x, PLACES, plan->colour.dithers);
  for (int x = 0; x < TILE_COLUMNS; x++) {
    tile.words[2 * x] = tile.words[2 * x + 1] = 0;
    tile.zeros[x] = 0;
  }

  for (int i = 0; i < plan->n_lattices; i++) {
    Lattice lattice = tile.lattice = &plan->lattices[i];
    int2 band = TILE_ROWS * band_rows (div_up (lattice->height, TILE_ROWS));

    for (tile.y = band.x; tile.y < band.y; tile.y += TILE_ROWS) {
      tile.height = clamp_index (lattice->height - tile.y, TILE_ROWS + 1);
      for (tile.x = 0; tile.x < lattice->width; tile.x += TILE_COLUMNS) {
        tile.width = clamp_index (lattice->width - tile.x, TILE_COLUMNS + 1);
        make_tile (&tile, in_bytes, &from, out_bytes, &to, columns, thresholds);
      }
    }
  }
}
