/* Estimates the noise of each channel, band and brightness, from the readings
 * of the latest frames. The patches that read lowest hold nothing but noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "readings.cl"

/* A level starts with so many patches that are like those of all levels. */
#define PRIOR_PATCHES 16.0f

/* The share of patches that lies below the one that counts, and that place in
 * a normal distribution. */
#define QUANTILE 0.15f
#define QUANTILE_SIGMAS -1.036f

/* An estimate moves by a multiple of its readings' unevenness in this range. */
#define EVEN 0.1f
#define MOST_UNEVEN 1.1f
/* The multiple where an encoder has frozen the noise here and there, where the
 * picture is predicted badly, and where there is no history to tell by. */
#define FROZEN_PULL 1.5f
#define PICTURE_PULL -2.0f
#define UNAIDED_PULL -0.5f
/* Frozen noise may be taken for so many octaves more than the detail. */
#define FROZEN_EXCESS 1.5f

/* Noise grows at most so much from a band to the next coarser. More is picture,
 * which only a history can tell from noise. */
#define GROWTH 8.0f
#define LUMA_GROWTH_UNAIDED 1.5f
#define TOTAL_GROWTH_UNAIDED 24.0f
/* No level has more than so many times the variance of all together. */
#define LEVEL_SPREAD 6.0f

#define LEAST_VARIANCE 1e-3f

/* A histogram for each level, and a last one for all. The odd length keeps
 * them in different banks. A bin counts lesser readings in ones, and details
 * in units of ONE_DETAIL. */
typedef uint Histograms[LEVELS + 1][BANDS][BINS + 1];
#define ONE_DETAIL 0x10000

/* Sets the bit of each frame that is not just the one before it again. */
STAGE void
find_new_frames (local uint *new_frames, global const Reading *readings,
    int patches, int frames)
{
  uint found = 0;

  for (int i = group_index (); i < patches; i += GROUP_ITEMS) {
    for (int frame = 0; frame < frames; frame++)
      found |= readings[frame * MAX_PATCHES + i].is_new << frame;
  }
  atomic_or (new_frames, found);
}

/* A repeated frame, as from videorate, would pass for one without noise. So it
 * counts only in a picture that stands still. */
STAGE void
count_readings (local Histograms *histograms, global const Reading *readings,
    int patches, int frames, uint new_frames)
{
  for (int frame = 0; frame < frames; frame++, readings += MAX_PATCHES) {
    if (new_frames != 0 && !(new_frames >> frame & 1))
      continue;

    for (int i = group_index (); i < patches; i += GROUP_ITEMS) {
      Reading reading = readings[i];

      if (reading.level == NO_LEVEL)
        continue;

      local uint (*bins)[BINS + 1] = (*histograms)[reading.level];
#define COUNT(band) \
  atomic_inc (&bins[band][reading.least.s##band]); \
  atomic_add (&bins[band][reading.detail.s##band], ONE_DETAIL)
      COUNT (0);
      COUNT (1);
      COUNT (2);
      COUNT (3);
    }
  }
}

STAGE void
add_levels (local Histograms *histograms)
{
  for (int i = group_index (); i < BANDS * BINS; i += GROUP_ITEMS) {
    uint sum = 0;

    for (int level = 0; level < LEVELS; level++)
      sum += (*histograms)[level][i / BINS][i % BINS];
    (*histograms)[LEVELS][i / BINS][i % BINS] = sum;
  }
}

/* The quantile and the median of a band's lesser readings, and the quantile of
 * its details. Each is the log2 of the pure noise that would give it. */
typedef struct {
  float low, median, detail;
  int count;
} Summary;

#define OF_BANDS(bands, field) \
  ((float4) (bands[0].field, bands[1].field, bands[2].field, bands[3].field))

INLINE float4
split_counts (uint bin)
{
  return (float4) (bin % ONE_DETAIL, bin % ONE_DETAIL, bin / ONE_DETAIL, 0);
}

/* @own is the histogram of one level, and @all that of all. */
STAGE Summary
summarize (local const uint *own, local const uint *all, int band)
{
  int own_count = 0, all_count = 0;

  for (int i = 0; i < BINS; i++) {
    own_count += own[i] % ONE_DETAIL;
    all_count += all[i] % ONE_DETAIL;
  }

  float prior = PRIOR_PATCHES / (all_count + 1);
  float4 wanted =
      (float4) (QUANTILE, 0.5f, QUANTILE, 0) * (own_count + prior * all_count);
  float4 place = 0, share = 0, of = 1;

  for (int i = 0; i < BINS; i++) {
    float4 count = split_counts (own[i]) + prior * split_counts (all[i]);

    place = wanted > 0 ? (float4) i : place;
    share = wanted > 0 ? wanted : share;
    of = wanted > 0 ? count : of;
    wanted -= count;
  }
  place += share / of;

  /* Where those quantiles of pure noise lie, after Wilson and Hilferty. */
  float4 sizes = (int4) (0, 1, 2, 3) == band ? BAND_SIZES : (float4) 0;
  float spread = 2 / (9 * (sizes.x + sizes.y + sizes.z + sizes.w));
  float4 root =
      1 - spread + (float4) (1, 0, 1, 0) * QUANTILE_SIGMAS * sqrt (spread);
  float4 found = place / BINS_PER_OCTAVE + LOWEST_OCTAVE - 3 * log2 (root);

  return (Summary){ found.x, found.y, found.z, own_count };
}

/* A sensor's noise reads the same in all patches, and so has none. */
INLINE float
unevenness_of (local const Summary *bands)
{
  return (bands[0].median - bands[0].low + bands[1].median - bands[1].low) / 2;
}

INLINE float
ramp (float value, float from, float to)
{
  return clamp ((value - from) / (to - from), 0.0f, 1.0f);
}

/* Readings are uneven behind an encoder, and then too low. They are uneven too
 * where the picture is predicted badly, and then too high; but these are small
 * beside the fine detail. Noise that is too faint to see needs no raising. */
STAGE float
find_pull (local const Summary (*summaries)[BANDS])
{
  float unevenness = 0, beside_detail = 0, strength = 0;

  for (int level = 0; level < LEVELS; level++) {
    local const Summary *bands = summaries[level];
    float4 beside = OF_BANDS (bands, median) - OF_BANDS (bands, detail);
    float weight = bands->count / (summaries[LEVELS]->count + 1.0f);

    unevenness += weight * unevenness_of (bands);
    beside_detail += weight * (beside.z + beside.w) / 2;
    strength += weight * bands->median;
  }
  return ramp (unevenness, 0.2f, 0.4f) *
      mix (PICTURE_PULL, FROZEN_PULL * ramp (strength, 1, 2.5f),
          ramp (beside_detail, -1.7f, -0.9f));
}

/* Frozen noise is judged by the median, as the quantile may not have moved. */
INLINE float4
pull_variances (local const Summary *bands, float pull)
{
  float unevenness = clamp (unevenness_of (bands), EVEN, MOST_UNEVEN) - EVEN;
  float frozen = ramp (pull, 0, FROZEN_PULL);
  float4 start = mix (OF_BANDS (bands, low), OF_BANDS (bands, median), frozen);
  float4 most = OF_BANDS (bands, detail) + frozen * FROZEN_EXCESS;

  return exp2 (fmin (start + pull * unevenness, most));
}

/* Each band's variance at a @level, without what is too large to be noise. */
STAGE float4
find_variances (local const Summary (*summaries)[BANDS], int level,
    bool is_luma, bool has_history)
{
  float pull = has_history ? find_pull (summaries) : UNAIDED_PULL;
  float growth = is_luma && !has_history ? LUMA_GROWTH_UNAIDED : GROWTH;
  float4 bands = fmin (pull_variances (summaries[level], pull),
      LEVEL_SPREAD * pull_variances (summaries[LEVELS], pull));

  bands.z = fmin (bands.z, growth * bands.w);
  bands.y = fmin (bands.y, growth * bands.z);
  bands.x = fmin (bands.x, growth * bands.y);
  return has_history ? bands : fmin (bands, TOTAL_GROWTH_UNAIDED * bands.w);
}

/* The variance of one sample, over all patches. */
STAGE float
total_variance (
    local const Summary (*summaries)[BANDS], local const float4 *variances)
{
  float sum = 0;

  for (int level = 0; level < LEVELS; level++)
    sum += summaries[level]->count * dot (variances[level], BAND_SIZES / 252);
  return sum / max (summaries[LEVELS]->count, 1);
}

INLINE float4
interpolate_levels (local const float4 *variances, int step)
{
  float place = (step + 0.5f) * LEVELS / BRIGHTNESS_STEPS - 0.5f;
  int lower = clamp_index ((int) place, LEVELS - 1);

  return mix (
      variances[lower], variances[lower + 1], ramp (place - lower, 0, 1));
}

/* A group for each channel. The filter is to assume @given variances, if they
 * are not 0, times @gain. */
GRID_KERNEL
estimate_noise (INPUT (current), int8 layout, int frame,
    global const Reading *restrict readings, float4 given, float gain,
    global float4 *restrict precisions, global float *restrict measured,
    int measured_start)
{
  Channels channels = as_channels (layout);
  local Histograms histograms;
  local Summary summaries[LEVELS + 1][BANDS];
  local float4 variances[LEVELS];
  local uint new_frames;
  int index = get_group_id (0), item = group_index ();

  if (index >= channels.count)
    return;

  for (int i = item; i < LEVELS * BANDS * (BINS + 1); i += GROUP_ITEMS)
    ((local uint *) histograms)[i] = 0;
  if (item == 0)
    new_frames = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  global const Reading *own_readings =
      CONTENTS (Reading, readings) + first_reading (index, 0);
  int patches = patches_of (channel_of (current, channels, index));
  int frames = LESSER (frame + 1, READ_FRAMES);

  find_new_frames (&new_frames, own_readings, patches, frames);
  barrier (CLK_LOCAL_MEM_FENCE);

  count_readings (&histograms, own_readings, patches, frames, new_frames);
  barrier (CLK_LOCAL_MEM_FENCE);

  add_levels (&histograms);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < (LEVELS + 1) * BANDS; i += GROUP_ITEMS) {
    summaries[i / BANDS][i % BANDS] =
        summarize (histograms[i / BANDS][i % BANDS],
            histograms[LEVELS][i % BANDS], i % BANDS);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (item < LEVELS)
    variances[item] = find_variances (summaries, item, index == 0, frame > 0);
  barrier (CLK_LOCAL_MEM_FENCE);

  float own = index == 0 ? given.x
      : index == 1       ? given.y
      : index == 2       ? given.z
                         : given.w;

  if (item < BRIGHTNESS_STEPS) {
    float4 variance = own > 0 ? own : interpolate_levels (variances, item);

    variance = fmax (variance * gain, LEAST_VARIANCE);
    CONTENTS (float4, precisions)[index * BRIGHTNESS_STEPS + item] =
        1 / (variance * (CODE_VALUE * CODE_VALUE));
  }
  if (item == GROUP_ITEMS - 1) {
    CONTENTS (float, measured)[measured_start + index] =
        total_variance (summaries, variances);
  }
}
