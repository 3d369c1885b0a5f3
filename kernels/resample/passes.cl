/* Resampling in two passes, for a GPU, and for sizes that do not suit tiles.
 *
 * The first pass resamples each channel along one axis, which is down unless
 * @is_swapped. The second resamples along the other, and converts. They work
 * on one of @strip.y strips of the first axis, number @strip.x.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "light.cl"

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

/* Writes the components of @lattice, from the sums of its channels. */
INLINE void
write_pixel (
    PICTURE_OUT (out), Plan plan, Lattice lattice, float *sums, int x, int y)
{
  global const GstClColourPlan *colour = &plan->colour;
  float threshold = threshold_at (x, y, colour->dithers);
  bool is_bar = x < lattice->left || x >= lattice->right || y < lattice->top ||
      y >= lattice->bottom;
  uint word = 0;

  FOR_EACH_COLOUR (i)
  {
    if (colour->weighs_by_alpha && (lattice->channels >> i & 1)) {
      sums[i] /= alpha_channel_of (i, lattice) == ALPHA_CHANNEL
          ? sums[ALPHA_CHANNEL]
          : sums[CHROMA_ALPHA_CHANNEL];
    }
  }
#pragma unroll
  for (int step = 0; step < LIGHT_STEPS; step++) {
    if (colour->through_light)
      convert_light (sums, colour, step);
  }

#pragma unroll
  for (int c = 0; c < 4; c++) {
    if (!(lattice->components >> c & 1))
      continue;

    Plane plane = PICK (out.planes, c);
    global uchar *row = COMPONENT_ROW (out, plane, y);
    int index = x * plane.step + PICK (out.lane_of, c);
    float value = c < 3 ? mix_colours (sums, colour->encode[c])
                        : colour->encode[3][3] + colour->alpha_factor * sums[3];
    int sample = (is_bar ? colour->background[c]
                         : round_to_sample (value + threshold, plane))
        << plane.shift;

    word |= sample << 8 * PICK (out.lane_of, c);
    if (plane.depth > 8)
      ((global ushort *) row)[index] = sample;
    else if (out.planes[0].step != 4)
      row[index] = sample;
    else if (c == 3)
      ((global uint *) row)[x] = word;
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
    write_pixel (PASS (out), plan, lattice, sums, x, y);
  }
}
