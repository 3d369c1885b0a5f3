/* Reads the noise in patches of each channel, band by band.
 *
 * A patch's detail is its noise plus its picture, and its difference from the
 * history is its noise plus what was predicted badly. So the lesser of the two
 * is the closer to the noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "blocks.cl"

#define BANDS 4
/* Coefficients of each band in a patch's four blocks, without their means. */
#define BAND_SIZES ((float4) (20, 36, 84, 112))

/* Readings are steps of a logarithmic scale of variances, in code values. */
#define BINS 80
#define BINS_PER_OCTAVE 3.5f
#define LOWEST_OCTAVE -8

/* Luma's noise is measured apart at so many levels of brightness. */
#define LEVELS 8
#define NO_LEVEL 255

/* A patch in which so many samples equal their neighbour is drawn, not shot. */
#define DRAWN_SHARE 0.75f

/* The DCT's basis: a row for each place, and a column for each frequency. */
constant float basis[8][8] = {
  { C4, C1, C2, C3, C4, C5, C6, C7 },
  { C4, C3, C6, -C7, -C4, -C1, -C2, -C5 },
  { C4, C5, -C6, -C1, -C4, C7, C2, C3 },
  { C4, C7, -C2, -C5, C4, C3, -C6, -C1 },
  { C4, -C7, -C2, C5, C4, -C3, -C6, C1 },
  { C4, -C5, -C6, C1, -C4, -C7, C2, -C3 },
  { C4, -C3, C6, C7, -C4, C1, -C2, C5 },
  { C4, -C1, C2, -C3, C4, -C5, C6, -C7 },
};

INLINE float
sum_of (float8 values)
{
  float4 four = values.lo + values.hi;

  return four.x + four.z + (four.y + four.w);
}

/* What a @row of vertical frequency @v adds to the energy of each band. */
INLINE float4
split_energy (float8 row, int v)
{
#define TERM(i) (row.s##i * LOAD_VECTOR (float, 8, basis[i]))
  float8 energy = TERM (0) + TERM (1) + TERM (2) + TERM (3) + TERM (4) +
      TERM (5) + TERM (6) + TERM (7);
  int8 sum = v + (int8) (0, 1, 2, 3, 4, 5, 6, 7);

  energy *= energy;
#define BAND(first, end) sum_of (sum >= first && sum < end ? energy : 0)
  return (float4) (BAND (1, LOW_BAND_END), BAND (LOW_BAND_END, MIDDLE_BAND_END),
      BAND (MIDDLE_BAND_END, HIGH_BAND_END), BAND (HIGH_BAND_END, 16));
}

typedef struct {
  float4 detail, change;
  float sum, equal_pairs, new_samples;
} Share;

/* One work-item's share of the block at @at: one row, and one frequency. */
INLINE Share
read_share (INPUT (current), INPUT (predicted), INPUT (last), Channel channel,
    int2 at, int v)
{
  float8 detail = 0, prediction = 0;

#define EIGHT(sheet, row) \
  CONVERT_VECTOR (float, 8, \
      *(global const ushort8 *) SHEET_AT (sheet, channel, at.x, at.y + row))
#pragma unroll
  for (int y = 0; y < 8; y++) {
    detail += basis[y][v] * EIGHT (current, y);
    prediction += basis[y][v] * EIGHT (predicted, y);
  }

  float8 row = EIGHT (current, v);
  return (Share){ split_energy (detail, v),
    split_energy (detail - prediction, v), sum_of (row),
    sum_of (row == row.s12345676 ? (float8) 1 : 0),
    sum_of (row != EIGHT (last, v) ? (float8) 1 : 0) };
}

typedef struct {
  /* A bin for each band. */
  uchar4 least, detail;
  uchar level, is_new;
} Reading; /* Of READING_BYTES. */

INLINE uchar4
find_bins (float4 energy)
{
  float4 variance = energy / (BAND_SIZES * (CODE_VALUE * CODE_VALUE));
  float4 bins = (log2 (variance + 1e-9f) - LOWEST_OCTAVE) * BINS_PER_OCTAVE;

  return convert_uchar4 (clamp (bins, 0.0f, BINS - 1.0f));
}

STAGE Reading
make_reading (local const Share *shares, bool is_luma, bool has_history)
{
  Share all = { 0, 0, 0, 0, 0 };

#pragma unroll 2
  for (int i = 0; i < GROUP_COLUMNS; i++) {
    all.detail += shares[i].detail;
    all.change += shares[i].change;
    all.sum += shares[i].sum;
    all.equal_pairs += shares[i].equal_pairs;
    all.new_samples += shares[i].new_samples;
  }

  float mean = all.sum / (PATCH * PATCH * CODE_VALUE);
  float4 least = has_history ? LESSER (all.detail, all.change) : all.detail;
  Reading reading = { find_bins (least), find_bins (all.detail),
    is_luma ? (int) (mean * (LEVELS / 256.0f)) : 0, all.new_samples > 0 };

  if (all.equal_pairs > DRAWN_SHARE * PATCH * PATCH)
    reading.least = reading.detail = 0;
  /* Bars, masks, burnt-out lights and grey say nothing about the rest. */
  if (all.equal_pairs == PATCH * PATCH)
    reading.level = NO_LEVEL;
  return reading;
}

/* Spreads @count patches over the channel, and moves them with each @frame. */
INLINE int2
place_patch (Channel channel, uint index, uint count, uint frame)
{
  int2 patches = GREATER (channel.size / PATCH, 1);
  uint all = patches.x * patches.y;
  uint chance = (index * 61 + frame * 797) * 2654435761u >> 12;
  uint patch = (index * all + chance % all) / count;

  return (int2) (patch % patches.x, patch / patches.x) * PATCH;
}

INLINE int
patches_of (Channel channel)
{
  int2 patches = GREATER (channel.size / PATCH, 1);

  return LESSER (patches.x * patches.y, MAX_PATCHES);
}

INLINE int
first_reading (int channel, int frame)
{
  return (channel * READ_FRAMES + frame % READ_FRAMES) * MAX_PATCHES;
}

/* A row of the grid reads one patch, and each channel has the same number of
 * groups. @frame counts the frames before this one, and @last is the latest. */
GRID_KERNEL
read_patches (INPUT (current), INPUT (predicted), INPUT (last),
    int8 layout, int frame, global const float2 *restrict vectors,
    global const float *restrict variances, global Reading *restrict readings)
{
  Channels channels = as_channels (layout);
  local Share shares[GROUP_ROWS][GROUP_COLUMNS];
  int index = get_group_id (0), patch = get_global_id (1);
  int item = get_local_id (0);
  Channel channel = channel_of (current, channels, index);
  bool is_wanted = index < channels.count && patch < patches_of (channel);

  if (is_wanted) {
    int2 at = place_patch (channel, patch, patches_of (channel), frame) +
        8 * (int2) (item >> 3 & 1, item >> 4);
    Past past = past_of (current, channels, index, frame, vectors, variances);
    Share share = read_share (
        PASS (current), PASS (predicted), PASS (last), channel, at, item & 7);

    share.change /= 1 + recall_variance (past, at / BLOCK_STEP + 1);
    shares[get_local_id (1)][item] = share;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (is_wanted && item == 0) {
    CONTENTS (Reading, readings)[first_reading (index, frame) + patch] =
        make_reading (shares[get_local_id (1)], index == 0, frame > 0);
  }
}
