/* Measures the noise, for each channel, band and brightness.
 *
 * A patch's detail is its noise plus its picture, and its difference from the
 * history is its noise plus what was predicted badly. The lesser is the patch's
 * reading, and the patches with the lowest readings hold nothing but noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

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
/* A level starts with so many patches that are like those of all levels. */
#define PRIOR_PATCHES 16.0f

/* The share of patches that lies below the one that counts, and that place in
 * a normal distribution. */
#define QUANTILE 0.15f
#define QUANTILE_SIGMAS -1.036f

/* Noise grows at most so much from a band to the next coarser. More is picture,
 * which in luma only a history can tell from noise. */
#define GROWTH 8.0f
#define GROWTH_UNAIDED 1.5f
/* No level has more than so many times the variance of all together. */
#define LEVEL_SPREAD 6.0f

/* A patch in which so many samples equal their neighbour is drawn, not shot. */
#define DRAWN_SHARE 0.75f
#define LEAST_VARIANCE 1e-3f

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
#define TERM(i) row.s##i *LOAD_VECTOR (float, 8, basis[i])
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
  float sum, equal_pairs;
} Share;

/* One work-item's share of the block at @at: one row, and one frequency. */
INLINE Share
read_share (INPUT (current), INPUT (predicted), Channel channel, int2 at, int v)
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
    sum_of (row == row.s12345676 ? (float8) 1 : 0) };
}

/* Four bins, and a level. */
STAGE uchar8
make_reading (local const Share *shares, bool is_luma, bool has_history)
{
  Share all = { 0, 0, 0, 0 };

  for (int i = 0; i < GROUP_COLUMNS; i++) {
    all.detail += shares[i].detail;
    all.change += shares[i].change;
    all.sum += shares[i].sum;
    all.equal_pairs += shares[i].equal_pairs;
  }

  float mean = all.sum / (PATCH * PATCH * CODE_VALUE);
  float4 energy = has_history ? LESSER (all.detail, all.change) : all.detail;
  float4 variance = energy / (BAND_SIZES * (CODE_VALUE * CODE_VALUE));
  float4 bins = (log2 (variance + 1e-9f) - LOWEST_OCTAVE) * BINS_PER_OCTAVE;
  int level = is_luma ? (int) (mean * (LEVELS / 256.0f)) : 0;

  if (all.equal_pairs > DRAWN_SHARE * PATCH * PATCH)
    bins = 0;
  /* Black bars, burnt-out lights and grey say nothing about the rest. */
  if (all.equal_pairs == PATCH * PATCH &&
      (is_luma ? mean < 17 || mean > 234 : fabs (mean - 128) < 1))
    level = NO_LEVEL;
  return (uchar8) (convert_uchar4 (clamp (bins, 0.0f, BINS - 1.0f)),
      (uchar4) level);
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
 * groups. @frame counts the frames before this one. */
GRID_KERNEL
read_patches (INPUT (current), INPUT (predicted), Channels channels, int frame,
    global const float2 *restrict vectors,
    global const float *restrict variances, global uchar8 *restrict readings)
{
  local Share shares[GROUP_ROWS][GROUP_COLUMNS];
  int index = get_group_id (0), patch = get_global_id (1);
  int item = get_local_id (0);
  Channel channel = channel_of (current, channels, index);
  bool is_wanted = index < channels.count && patch < patches_of (channel);

  if (is_wanted) {
    int2 at = place_patch (channel, patch, patches_of (channel), frame) +
        8 * (int2) (item >> 3 & 1, item >> 4);
    Past past = past_of (current, channels, index, frame, vectors, variances);
    Share share =
        read_share (PASS (current), PASS (predicted), channel, at, item & 7);

    share.change /= 1 + recall_variance (past, at / BLOCK_STEP + 1);
    shares[get_local_id (1)][item] = share;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (is_wanted && item == 0) {
    CONTENTS (uchar8, readings)[first_reading (index, frame) + patch] =
        make_reading (shares[get_local_id (1)], index == 0, frame > 0);
  }
}

/* A histogram for each level, and a last one for all. The odd length keeps
 * them in different banks. */
typedef int Histograms[LEVELS + 1][BANDS][BINS + 1];

STAGE void
count_readings (local Histograms *histograms, global const uchar8 *readings,
    int patches, int frames)
{
  for (int frame = 0; frame < frames; frame++, readings += MAX_PATCHES) {
    for (int i = group_index (); i < patches; i += GROUP_ITEMS) {
      uchar8 reading = readings[i];

      if (reading.s4 == NO_LEVEL)
        continue;
      atomic_inc (&(*histograms)[reading.s4][0][reading.s0]);
      atomic_inc (&(*histograms)[reading.s4][1][reading.s1]);
      atomic_inc (&(*histograms)[reading.s4][2][reading.s2]);
      atomic_inc (&(*histograms)[reading.s4][3][reading.s3]);
    }
  }
}

STAGE void
add_levels (local Histograms *histograms)
{
  for (int i = group_index (); i < BANDS * BINS; i += GROUP_ITEMS) {
    int sum = 0;

    for (int level = 0; level < LEVELS; level++)
      sum += (*histograms)[level][i / BINS][i % BINS];
    (*histograms)[LEVELS][i / BINS][i % BINS] = sum;
  }
}

/* Returns the variance of a band with the histogram @own, and its count. */
STAGE float2
find_variance (local const int *own, local const int *all, int band)
{
  int own_count = 0, all_count = 0;

  for (int i = 0; i < BINS; i++) {
    own_count += own[i];
    all_count += all[i];
  }

  float prior = PRIOR_PATCHES / (all_count + 1);
  float wanted = QUANTILE * (own_count + prior * all_count), place = 0;

  for (int i = 0; i < BINS; i++) {
    float count = own[i] + prior * all[i];

    place += wanted <= 0 ? 0 : wanted >= count ? 1 : wanted / count;
    wanted -= count;
  }

  /* Where that quantile of pure noise lies, after Wilson and Hilferty. */
  float4 sizes = BAND_SIZES;
  float spread = 2 /
      (9 *
          (band == 0       ? sizes.x
                  : band == 1 ? sizes.y
                  : band == 2 ? sizes.z
                              : sizes.w));
  float root = 1 - spread + QUANTILE_SIGMAS * sqrt (spread);
  float variance =
      exp2 (place / BINS_PER_OCTAVE + LOWEST_OCTAVE) / (root * root * root);

  return (float2) (place < 1 ? 0 : variance, own_count);
}

/* Takes out what is too large to be noise. */
INLINE float4
limit_level (local const float2 (*found)[BANDS], int level, float growth)
{
#define BAND_OF(band) \
  fmin (found[level][band].x, LEVEL_SPREAD * found[LEVELS][band].x)
  float4 bands = (float4) (BAND_OF (0), BAND_OF (1), BAND_OF (2), BAND_OF (3));

  bands.z = fmin (bands.z, growth * bands.w);
  bands.y = fmin (bands.y, growth * bands.z);
  bands.x = fmin (bands.x, growth * bands.y);
  return bands;
}

/* The variance of one sample, over all patches. */
STAGE float
total_variance (local const float2 (*found)[BANDS], float growth)
{
  float sum = 0;

  for (int level = 0; level < LEVELS; level++) {
    sum += found[level][0].y *
        dot (limit_level (found, level, growth), BAND_SIZES / 252);
  }
  return sum / fmax (found[LEVELS][0].y, 1);
}

STAGE float4
interpolate_levels (local const float2 (*found)[BANDS], int step, float growth)
{
  float place = (step + 0.5f) * LEVELS / BRIGHTNESS_STEPS - 0.5f;
  int lower = clamp_index ((int) place, LEVELS - 1);

  return mix (limit_level (found, lower, growth),
      limit_level (found, lower + 1, growth), clamp (place - lower, 0.0f, 1.0f));
}

/* A group for each channel. The filter is to assume @given variances, if they
 * are not 0, times @gain. */
GRID_KERNEL
estimate_noise (INPUT (current), Channels channels, int frame,
    global const uchar8 *restrict readings, float4 given, float gain,
    global float4 *restrict precisions, global float *restrict measured,
    int measured_start)
{
  local Histograms histograms;
  local float2 found[LEVELS + 1][BANDS];
  int index = get_group_id (0), item = group_index ();

  if (index >= channels.count)
    return;

  for (int i = item; i < LEVELS * BANDS * (BINS + 1); i += GROUP_ITEMS)
    ((local int *) histograms)[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  count_readings (&histograms,
      CONTENTS (uchar8, readings) + first_reading (index, 0),
      patches_of (channel_of (current, channels, index)),
      LESSER (frame + 1, READ_FRAMES));
  barrier (CLK_LOCAL_MEM_FENCE);

  add_levels (&histograms);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < (LEVELS + 1) * BANDS; i += GROUP_ITEMS) {
    found[i / BANDS][i % BANDS] = find_variance (histograms[i / BANDS][i % BANDS],
        histograms[LEVELS][i % BANDS], i % BANDS);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  float growth = frame == 0 && index == 0 ? GROWTH_UNAIDED : GROWTH;
  float own = index == 0 ? given.x
      : index == 1       ? given.y
      : index == 2       ? given.z
                         : given.w;

  if (item < BRIGHTNESS_STEPS) {
    float4 variance = own > 0 ? own : interpolate_levels (found, item, growth);

    CONTENTS (float4, precisions)[index * BRIGHTNESS_STEPS + item] =
        1 / (fmax (variance * gain, LEAST_VARIANCE) * (CODE_VALUE * CODE_VALUE));
  }
  if (item == GROUP_ITEMS - 1) {
    CONTENTS (float, measured)[measured_start + index] =
        total_variance (found, growth);
  }
}
