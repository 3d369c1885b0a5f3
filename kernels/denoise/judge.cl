/* Decides how much of a channel's ridges is noise.
 *
 * A sensor's grain makes a ridge in the fine subband. A codec leaves that
 * ragged, and then the coarse ridge counts. The weaker the evidence, the less
 * is taken for noise, so that an unclear picture is left alone.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "tally.cl"

/* Each pair is the share of readings that a ridge needs to count at all, and to
 * count in full. Texture passes for grain more easily where nothing has been
 * followed, and the motion of a grainy picture for blotches. */
#define GRAIN_SHARES 0.28f, 0.42f
#define UNAIDED_GRAIN_SHARES 0.5f, 0.75f
#define RAW_SHARES 0.42f, 0.55f
#define CODEC_SHARES 0.42f, 0.56f
#define BLOTCH_SHARES 0.62f, 0.76f
/* Beside a clear coarse ridge, a raw picture's fine one needs so much more. */
#define RAW_DOUBT 0.12f
/* The shares of patches that must be followed, or bare, or grainy. */
#define WITNESS_SHARES 0.03f, 0.09f

/* The lesser of two readings of the same noise is too low by this factor. */
#define LESSER_BIAS 1.05f
/* Where the picture has a part in a ridge, only so much of it is noise. The
 * fine ridge is free of the picture from the second share on. */
#define IMPURE 0.68f
#define PURE_SHARES 0.5f, 0.72f
/* The same where no patch is bare enough to show its grain. */
#define BEYOND_DOUBT_SHARES 0.8f, 0.92f
/* Luma's coarse subband always holds some of the picture. */
#define LUMA_BLOTCH_PART 0.7f

/* A codec's noise is so much coarser than grain, and comes in bursts that are
 * well above its ridge. */
#define CODEC_RATIOS 1.3f, 1.8f
#define CODEC_EXCESS 1.4f
#define MOST_CODEC_NOISE (150 * CODE_VALUE * CODE_VALUE)
/* Blotches have at least, and at most, so many times the variance of the grain.
 * A coarse ridge that is only a little higher holds some of the picture. */
#define BLOTCH_RATIOS 1.2f, 1.6f
#define MOST_BLOTCHY 64.0f

/* An encoder shows the noise only now and then, so what was found fades slowly,
 * by this factor a frame. */
#define FADING 0.985f
/* But noise is never more than CEILING times the coarse reading that this share
 * of a frame's patches stay below. */
#define CEILING_SHARE 0.85f
#define CEILING 2.5f

typedef struct {
  /* The variance on each subband's ridge, and the share of readings on it. */
  float fine, coarse, fine_share, coarse_share;
  /* From 0 to 1, whether enough patches are followed, or grainy. */
  float followed, grainy;
  /* The same for the coarse ridge alone: whether its patches are followed, and
   * whether others hold nothing to follow. */
  float ridge_followed, ridge_bare;
} Evidence;

/* Chroma has too little detail to be asked for witnesses of it. */
INLINE Evidence
gather_evidence (local const Tally *tally, local const Ridge (*ridges)[LEVELS],
    int level, bool is_luma)
{
  Ridge fine = join_ridges (ridges[FINE]);
  Ridge coarse = join_ridges (ridges[COARSE]);
  int middle = (int) (coarse.bin + 0.5f);
  float count = count_patches (tally);
  float on_ridge =
      count_around (tally->histograms[COARSE][LEVELS], middle, COARSE_REACH);
  float followed = count_around (tally->followed, middle, COARSE_REACH);

  return (Evidence){
    .fine = variance_on (ridges[FINE][level], fine),
    .coarse = variance_on (ridges[COARSE][level], coarse),
    .fine_share = fine.support / fine.count,
    .coarse_share = coarse.support / coarse.count,
    .followed = ramp (tally->all_followed / count, WITNESS_SHARES),
    .grainy = is_luma ? ramp (tally->grainy / count, WITNESS_SHARES) : 1,
    .ridge_followed = is_luma ? ramp (followed / count, WITNESS_SHARES) : 1,
    .ridge_bare = ramp ((on_ridge - followed) / count, WITNESS_SHARES),
  };
}

/* From 0 to 1, whether no codec has come between the sensor and us. */
INLINE float
weigh_rawness (Evidence seen)
{
  float doubt = RAW_DOUBT * ramp (seen.coarse_share, BLOTCH_SHARES);

  return seen.coarse < MOST_BLOTCHY * seen.fine
      ? ramp (seen.fine_share - doubt, RAW_SHARES)
      : 0;
}

INLINE float
find_grain (Evidence seen)
{
  float is_grain =
      mix (seen.grainy * ramp (seen.fine_share, UNAIDED_GRAIN_SHARES),
          ramp (seen.fine_share, GRAIN_SHARES), seen.followed);
  float is_pure = fmax (seen.grainy * ramp (seen.fine_share, PURE_SHARES),
      seen.followed * ramp (seen.fine_share, BEYOND_DOUBT_SHARES));

  return is_grain * mix (IMPURE, LESSER_BIAS, is_pure) *
      fmin (seen.fine, seen.coarse);
}

INLINE float
find_codec_noise (Evidence seen)
{
  float is_pure =
      seen.ridge_bare * ramp (seen.coarse / seen.fine, CODEC_RATIOS);

  return fmin (
      mix (IMPURE, CODEC_EXCESS, is_pure) * seen.coarse, MOST_CODEC_NOISE);
}

INLINE float
find_blotches (Evidence seen)
{
  return seen.ridge_followed * seen.ridge_bare *
      ramp (seen.coarse / seen.fine, BLOTCH_RATIOS) *
      ramp (seen.coarse_share, BLOTCH_SHARES) * seen.coarse;
}

INLINE float
find_ceiling (local const Tally *tally, int patches)
{
  int bin = 0, count = 0;

  for (int i = 0; i < BINS; i++) {
    count += tally->coarse[i];
    bin += count < CEILING_SHARE * patches;
  }
  return bin == 0 ? 0 : CEILING * variance_of (bin);
}

/* The grain and the blotches at a @level, given those from @before. */
STAGE float2
judge_level (local const Tally *tally, local const Ridge (*ridges)[LEVELS],
    int level, bool is_luma, int patches, int frames, float2 before)
{
  Evidence seen = gather_evidence (tally, ridges, level, is_luma);
  float is_raw = weigh_rawness (seen);
  /* A young history predicts badly, which only bare patches do not show. */
  float is_coded = (1 - is_raw) * seen.ridge_followed *
      (frames < READ_FRAMES ? seen.ridge_bare : 1) *
      ramp (seen.coarse_share, CODEC_SHARES);
  float2 found =
      (float2) (fmax (find_grain (seen), is_coded * find_codec_noise (seen)),
          is_raw * (is_luma ? LUMA_BLOTCH_PART : 1) * find_blotches (seen));
  float2 faded =
      mix (FADING * before, found, fmin (is_raw + is_coded * is_coded, 1));

  return fmin (fmax (found, faded), find_ceiling (tally, patches));
}
