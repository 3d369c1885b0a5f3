/* Resampling in two passes, for all that does not suit tiles.
 *
 * The first pass resamples each channel along one axis, which is down unless
 * @is_swapped. The second resamples along the other, and converts. They work
 * on one of @strip.y strips of the first axis, number @strip.x.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pixels.cl"

#define STRIP global const uchar *restrict table, int2 strip, int is_swapped

/* The length of each of @lattice's strips. */
INLINE int
strip_length (Lattice lattice, int2 strip, bool is_swapped)
{
  return div_up (is_swapped ? lattice->width : lattice->height, strip.y);
}

INLINE float
read_sample (INPUT (in), int lane, int x, int y)
{
  global const uchar *row = COMPONENT_ROW (in, in, y);
  int index = x * in.step + lane;

  return in.depth > 8 ? ((global const ushort *) row)[index] >> in.shift
                      : row[index];
}

/* That of the sample at (@x, @y) of @plane. */
INLINE float
read_weight (PICTURE_IN (in), Plane plane, int x, int y)
{
#define ALPHA_AT(x, y) read_sample (in_bytes, alpha, in.lane_of[3], x, y)

  Plane alpha = in.planes[3];

  if (plane.sub_x == 1)
    return ALPHA_AT (x, y) + LEAST_ALPHA;

  int2 rows = alpha_rows_of (y, alpha, in.is_interlaced);
  int right = clamp_index (2 * x + 1, alpha.width);
  return LEAST_ALPHA +
      0.25f *
      (ALPHA_AT (2 * x, rows.x) + ALPHA_AT (right, rows.x) +
          ALPHA_AT (2 * x, rows.y) + ALPHA_AT (right, rows.y));
}

/* An item takes each channel of each lattice in turn. */
GRID_KERNEL
resample_first (PICTURE_IN (in), global float *restrict between, STRIP)
{
  Plan plan = CONTENTS (GstClPlan, table);
  int other = get_global_id (0), line = get_global_id (1);

  for (int i = 0; table && i < plan->n_lattices; i++) {
    Lattice lattice = &plan->lattices[i];
    int length = strip_length (lattice, strip, is_swapped);
    int own = strip.x * length + line;

    if (line >= length ||
        own >= (is_swapped ? lattice->width : lattice->height))
      continue;

#pragma unroll
    for (int channel = 0; channel < N_CHANNELS; channel++) {
      int component = channel == CHROMA_ALPHA_CHANNEL ? 1 : channel;
      Plane plane = PICK (in.planes, component);
      int across = is_swapped ? plane.height : plane.width;

      if (!(lattice->channels >> channel & 1) || other >= across)
        continue;

      GstClTaps taps = lattice->taps[!is_swapped][is_chroma (channel)];
      global const float *weights = WEIGHTS (plan, taps, own);
      int first = FIRSTS (plan, taps)[own];
      float sum = 0, chunk = 0;

      for (int tap = 0; tap < taps.count; tap++) {
        int at = first + tap * taps.spacing;
        int x = is_swapped ? at : other;
        int y = clamp_index (is_swapped ? other : at, plane.height);
        bool weighs = plan->colour.weighs_by_alpha;
        float value = channel < ALPHA_CHANNEL || !weighs
            ? read_sample (in_bytes, plane, PICK (in.lane_of, component), x, y)
            : 1;

        if (weighs)
          value *= read_weight (PASS (in), plane, x, y);
        chunk += weights[tap] * value;
        if (tap % CHUNK_TAPS == CHUNK_TAPS - 1) {
          sum += chunk;
          chunk = 0;
        }
      }
      CONTENTS (float, between)
      [lattice->starts[channel] + line * across + other] = sum + chunk;
    }
  }
}

INLINE float
sum_taps (
    Plan plan, GstClTaps taps, int index, global const float *line, int length)
{
  global const float *weights = WEIGHTS (plan, taps, index);
  int first = FIRSTS (plan, taps)[index];
  float sum = 0, chunk = 0;

  for (int tap = 0; tap < taps.count; tap++) {
    chunk +=
        weights[tap] * line[clamp_index (first + tap * taps.spacing, length)];
    if (tap % CHUNK_TAPS == CHUNK_TAPS - 1) {
      sum += chunk;
      chunk = 0;
    }
  }
  return sum + chunk;
}

INLINE void
divide_by_alpha (float *sums, Lattice lattice)
{
  FOR_EACH_COLOUR (i)
  {
    if (lattice->channels >> i & 1) {
      sums[i] /= alpha_channel_of (i, lattice) == ALPHA_CHANNEL
          ? sums[ALPHA_CHANNEL]
          : sums[CHROMA_ALPHA_CHANNEL];
    }
  }
}

GRID_KERNEL
resample_second (PICTURE_OUT (out), PICTURE_IN (in),
    global const float *restrict between, STRIP)
{
  Plan plan = CONTENTS (GstClPlan, table);
  int other = get_global_id (0), line = get_global_id (1);

  for (int i = 0; table && i < plan->n_lattices; i++) {
    Lattice lattice = &plan->lattices[i];
    int length = strip_length (lattice, strip, is_swapped);
    int own = strip.x * length + line;
    int x = is_swapped ? own : other, y = is_swapped ? other : own;
    float sums[N_CHANNELS];

    if (line >= length || x >= lattice->width || y >= lattice->height)
      continue;

#pragma unroll
    for (int channel = 0; channel < N_CHANNELS; channel++) {
      Plane plane = PICK (in.planes, is_chroma (channel));
      int across = is_swapped ? plane.height : plane.width;

      sums[channel] = lattice->channels >> channel & 1
          ? sum_taps (plan, lattice->taps[is_swapped][is_chroma (channel)],
                other,
                CONTENTS (float, between) + lattice->starts[channel] +
                    line * across,
                across)
          : 0;
    }
    if (plan->colour.weighs_by_alpha)
      divide_by_alpha (sums, lattice);
    write_pixels (PASS (out), plan, lattice, sums, x, y);
  }
}
