/* Takes the readings of patches that are spread over each channel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "reading.cl"

/* Coefficients of each subband in a patch's four blocks. */
#define SUBBAND_SIZES ((float2) (112, 56))

#define FOLLOWED_RATIO 4
#define GRAINY_RATIO 5
#define QUIET_RATIO 8

/* Where an encoder has repeated the last frame, the change shows only so much
 * of the noise. */
#define FROZEN_CHANGE 0.3f

/* The share of equal neighbours, squared, times the variance in code values.
 * Noise gives 0.1, and about 5 where it is clipped; text gives far more. */
#define DRAWN 10.0f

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

/* What a @row of vertical frequency @v adds to the energy of each subband. */
INLINE float2
split_energy (float8 row, int v)
{
#define TERM(i) (row.s##i * LOAD_VECTOR (float, 8, basis[i]))
  float8 energy = TERM (0) + TERM (1) + TERM (2) + TERM (3) + TERM (4) +
      TERM (5) + TERM (6) + TERM (7);
  int8 sum = v + (int8) (0, 1, 2, 3, 4, 5, 6, 7);

  energy *= energy;
#define SUBBAND(first, end) sum_of (sum >= first && sum < end ? energy : 0)
  return (float2) (SUBBAND (HIGH_SUBBAND_END, 16),
      SUBBAND (1, MIDDLE_SUBBAND_END));
}

typedef struct {
  float2 detail, change;
  float sum, equal_pairs, new_fours;
} Share;

/* @from is a multiple of 4 columns in. */
INLINE float8
load_eight (global const ushort *from)
{
  global const ushort4 *fours = (global const ushort4 *) from;

  return CONVERT_VECTOR (float, 8, ((ushort8) (fours[0], fours[1])));
}

/* One work-item's share of the block at @at: one row, and one frequency. */
INLINE Share
read_share (SHEET_IN (current), SHEET_IN (predicted), SHEET_IN (last),
    Channel channel, int2 at, int v)
{
  float8 detail = 0, prediction = 0;

#define EIGHT(sheet, row) \
  load_eight (SHEET_AT (sheet, channel, at.x, at.y + row))
#pragma unroll
  for (int y = 0; y < 8; y++) {
    detail += basis[y][v] * EIGHT (current, y);
    prediction += basis[y][v] * EIGHT (predicted, y);
  }

  float8 row = EIGHT (current, v), step = fabs (row - EIGHT (last, v));
  return (Share){ split_energy (detail, v),
    split_energy (detail - prediction, v), sum_of (row),
    sum_of (row == row.s12345676 ? (float8) 1 : 0),
    (step.s0 + step.s1 + step.s2 + step.s3 > 0) +
        (step.s4 + step.s5 + step.s6 + step.s7 > 0) };
}

INLINE Share
add_shares (local const Share *shares, int count)
{
  Share all = { 0, 0, 0, 0, 0 };

#pragma unroll 2
  for (int i = 0; i < count; i++) {
    all.detail += shares[i].detail;
    all.change += shares[i].change;
    all.sum += shares[i].sum;
    all.equal_pairs += shares[i].equal_pairs;
    all.new_fours += shares[i].new_fours;
  }
  return all;
}

/* A patch on the edge of a black bar has the brightness of neither side, and
 * would lower the noise of a level between them. It counts with the bar. */
INLINE int
find_level (local const Share *shares, Share all)
{
  float sum = all.sum;

#pragma unroll 1
  for (int i = 0; i < 4; i++) {
    Share block = add_shares (shares + 8 * i, 8);

    sum = QUIET_RATIO * 4 * block.change.x < all.change.x ? 4 * block.sum : sum;
  }
  return (int) (sum * (LEVELS / (65536.0f * PATCH * PATCH)));
}

STAGE Reading
make_reading (local const Share *shares, bool is_luma, bool has_history)
{
  Share all = add_shares (shares, GROUP_COLUMNS);
  float2 detail = all.detail / SUBBAND_SIZES;
  float renewed = mix (FROZEN_CHANGE, 1, all.new_fours * 4 / (PATCH * PATCH));
  float2 change = has_history ? all.change / (SUBBAND_SIZES * renewed) : detail;
  float2 least = LESSER (detail, change);
  float equal = all.equal_pairs / (PATCH * PATCH);

  return (Reading){ { bin_of (least.x), bin_of (least.y) }, bin_of (change.y),
    is_luma ? find_level (shares, all) : 0,
    !has_history || all.new_fours > 0,
    equal == 1 || equal * equal * least.x > DRAWN * CODE_VALUE * CODE_VALUE,
    detail.y > FOLLOWED_RATIO * change.y, detail.y < GRAINY_RATIO * detail.x };
}

/* Spreads the patches over the channel, and moves them with each @frame. */
INLINE int2
place_patch (Channel channel, uint index, uint frame)
{
  int2 grid = patch_grid_of (channel);
  uint all = grid.x * grid.y;
  uint chance = (index * 61 + frame * 797) * 2654435761u >> 12;
  uint patch = (index * all + chance % all) / patches_of (channel);

  return (int2) (patch % grid.x, patch / grid.x) * PATCH + PATCH_OFFSET;
}

/* A row of the grid reads one patch, and each channel has the same number of
 * groups. @frame counts the frames before this one, and @last is the latest. */
GRID_KERNEL
read_patches (PICTURE_IN (current), SHEET_IN (predicted), SHEET_IN (last),
    int frame, global const float2 *restrict vectors,
    global const float *restrict variances, global Reading *restrict readings)
{
  local Share shares[GROUP_ROWS][GROUP_COLUMNS];
  int index = get_group_id (0), patch = get_global_id (1);
  int item = get_local_id (0);
  Channel channel = channel_of (current, index);
  bool is_wanted = index < current.n_planes && patch < patches_of (channel);

  if (is_wanted) {
    int2 at = place_patch (channel, patch, frame) +
        8 * (int2) (item >> 3 & 1, item >> 4);
    Past past = past_of (current, index, frame, vectors, variances);
    Share share = read_share (
        current_bytes, predicted_bytes, last_bytes, channel, at, item & 7);

    share.change /= 1 + recall_variance (past, at / BLOCK_STEP + 1);
    shares[get_local_id (1)][item] = share;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (is_wanted && item == 0) {
    CONTENTS (Reading, readings)[index * MAX_PATCHES + patch] =
        make_reading (shares[get_local_id (1)], index == 0, frame > 0);
  }
}
