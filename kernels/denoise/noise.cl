/* Estimates the noise of each channel, subband and brightness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "judge.cl"
#include "readings.cl"

/* Each subband of the filter gets a power of the ratio of blotches to grain. */
#define BLOTCH_POWERS ((float4) (1.33f, 0.85f, 0.35f, 0))
/* The share of each of the filter's subbands in a sample's variance. */
#define SUBBAND_SHARES ((float4) (5, 9, 21, 28) / 63)

/* In a sheet's samples. Less could overflow the filter's arithmetic. */
#define LEAST_VARIANCE 0.25f

/* The variance in each of the filter's subbands. */
INLINE float4
spread_over_subbands (float2 noise)
{
  float grain = noise.x + 1e-6f;
  float ratio = clamp (noise.y / grain, 1.0f, MOST_BLOTCHY);

  return grain * exp2 (log2 (ratio) * BLOTCH_POWERS);
}

INLINE float2
interpolate_levels (global const float2 *noise, int step)
{
  float place = (step + 0.5f) * LEVELS / BRIGHTNESS_STEPS - 0.5f;
  int lower = clamp_index ((int) place, LEVELS - 1);

  return mix (noise[lower], noise[lower + 1], ramp (place - lower, 0, 1));
}

/* The variance of one sample, in code values, over the patches of a frame. */
STAGE float
total_variance (local const Tally *tally, global const float2 *noise)
{
  float2 sum = 0;

  for (int level = 0; level < LEVELS; level++)
    sum += tally->of_level[level] * noise[level];
  return dot (spread_over_subbands (sum / count_patches (tally)),
             SUBBAND_SHARES) /
      (CODE_VALUE * CODE_VALUE);
}

/* A group for each channel. The filter is to assume @given variances, if they
 * are not 0, times @gain. */
GRID_KERNEL
estimate_noise (PICTURE_IN (current), int has_history,
    global const Reading *restrict all_readings,
    global Record *restrict records, float4 given, float gain,
    global float4 *restrict precisions, global float *restrict measured,
    int measured_start)
{
  local Tally tally;
  local Ridge ridges[SUBBANDS][LEVELS];
  int index = get_group_id (0), item = group_index ();

  if (index >= current.n_planes)
    return;

  global const Reading *readings =
      CONTENTS (Reading, all_readings) + index * MAX_PATCHES;
  global Record *record = CONTENTS (Record, records) + index;
  int patches = patches_of (channel_of (current, index));

  for (int i = item; i < sizeof tally / sizeof (uint); i += GROUP_ITEMS)
    ((local uint *) &tally)[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  tally_frame (&tally, readings, patches, record, has_history, item);
  barrier (CLK_LOCAL_MEM_FENCE);

  /* A repeated frame, as from videorate, would pass for one without noise. */
  bool is_new = tally.new_patches > 0;
  bool starts_anew = !has_history || is_cut (&tally);
  int frames = starts_anew ? 1 : record->frames + 1;

  tally_record (&tally, readings, is_new ? patches : 0, record, frames, item);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  add_levels (&tally, item);
  barrier (CLK_LOCAL_MEM_FENCE);

  find_bulks (&tally, item);
  barrier (CLK_LOCAL_MEM_FENCE);

  if (item < SUBBANDS * LEVELS) {
    int subband = item / LEVELS, level = item % LEVELS;

    ridges[subband][level] = find_ridge (tally.histograms[subband][level],
        tally.histograms[subband][LEVELS], tally.bulks[subband] % BINS,
        subband);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (item < LEVELS && is_new) {
    record->noise[item] = judge_level (&tally, ridges, item, index == 0,
        patches, frames, starts_anew ? 0 : record->noise[item]);
  }
  barrier (CLK_GLOBAL_MEM_FENCE);

  float own = index == 0 ? given.x
      : index == 1       ? given.y
      : index == 2       ? given.z
                         : given.w;

  if (item < BRIGHTNESS_STEPS) {
    float4 variance = own > 0 ? own * (CODE_VALUE * CODE_VALUE)
        : spread_over_subbands (interpolate_levels (record->noise, item));

    CONTENTS (float4, precisions)[index * BRIGHTNESS_STEPS + item] =
        1 / fmax (variance * gain, LEAST_VARIANCE);
  }
  if (item == GROUP_ITEMS - 1) {
    if (is_new) {
      record->frames = frames < 2 * READ_FRAMES ? frames : READ_FRAMES;
      record->total = total_variance (&tally, record->noise);
    }
    CONTENTS (float, measured)[measured_start + index] = record->total;
  }
  /* Else PoCL 7 lets the first work-item decide the last branch for all. */
  barrier (CLK_GLOBAL_MEM_FENCE);
}
