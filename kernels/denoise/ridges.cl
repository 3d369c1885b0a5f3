/* Finds the noise in a histogram of readings.
 *
 * Noise reads about the same in every patch that holds little else, and no
 * patch reads less. So it makes a ridge with a steep lower side. Texture and
 * motion that was not followed spread over many octaves, and make none.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "reading.cl"

/* These are in bins. A ridge reaches so far to each side of its middle. */
#define FINE_REACH 2
#define COARSE_REACH 3
/* Readings in this stretch below a ridge count against it, so many times. */
#define FOOT_GAP 2
#define FOOT_LENGTH 8
#define FOOT_WEIGHT 2

/* The bulk of all readings is the peak of the histogram, smoothed so far. */
#define BULK_REACH 10
/* An octave higher counts so much more, so that a picture beats its bars. */
#define BULK_BIAS 0.12f
/* The ridges of all levels lie within these bins of the bulk. */
#define BELOW_BULK 9
#define ABOVE_BULK 9
/* Readings so far below the bulk have another source, such as a caption. */
#define FOREIGN 16

/* A level's histogram also has this share of the one of all levels. */
#define SHARED 0.02f

/* The shares of a level's readings from which its own ridge counts at all, and
 * in full. */
#define TRUSTED_SHARES 0.2f, 0.5f

/* The empty ends spare the sums their checks. */
#define PADDING 24
typedef uint Histogram[PADDING + BINS + PADDING + 1];

INLINE float
ramp (float value, float from, float to)
{
  return clamp ((value - from) / (to - from), 0.0f, 1.0f);
}

/* Sorts as the bulk's height at @bin does, with the bin in its low bits. */
INLINE uint
rank_bulk (local const uint *all, int bin)
{
  int height = 0;

  for (int i = 1 - BULK_REACH; i < BULK_REACH; i++)
    height += all[PADDING + bin + i] * (BULK_REACH - GREATER (i, -i));
  return (uint) (height * exp2 (bin * (BULK_BIAS / BINS_PER_OCTAVE))) * BINS +
      bin;
}

typedef struct {
  float bin;
  /* The readings on it less those against it, and all that it might have. */
  float support, count;
  /* From 0 to 1. Beside foreign readings, it may be no more than their edge. */
  float trust;
} Ridge;

/* The ends count half. */
INLINE float
count_around (local const uint *histogram, int bin, int reach)
{
  local const uint *middle = histogram + PADDING + bin;
  float count = 0.5f * (middle[-reach] + middle[reach]);

  for (int i = 1 - reach; i < reach; i++)
    count += middle[i];
  return count;
}

INLINE float
count_support (local const uint *histogram, int bin, int reach)
{
  return count_around (histogram, bin, reach) -
      FOOT_WEIGHT *
      count_around (histogram, bin - reach - FOOT_GAP - FOOT_LENGTH / 2,
          FOOT_LENGTH / 2);
}

/* @own is the histogram of one level, and @all that of all. */
STAGE Ridge
find_ridge (local const uint *own, local const uint *all, int bulk, int subband)
{
  int reach = subband == FINE ? FINE_REACH : COARSE_REACH, best = bulk;
  float most = 0, count = 0, foreign = 0, weight = 1e-6f, moment = 0;

  for (int bin = GREATER (bulk - BELOW_BULK, 0); bin <= bulk + ABOVE_BULK;
       bin++) {
    float support = count_support (own, bin, reach) +
        SHARED * count_support (all, bin, reach);

    best = support > most ? bin : best;
    most = GREATER (support, most);
  }

  for (int bin = 0; bin < BINS; bin++) {
    float here = own[PADDING + bin] + SHARED * all[PADDING + bin];
    int distance = GREATER (bin - best, best - bin);
    float on_ridge = distance < reach ? here : distance == reach ? here / 2 : 0;

    count += here;
    foreign += bin < bulk - FOREIGN ? here : 0;
    weight += on_ridge;
    moment += on_ridge * (bin - best);
  }
  return (Ridge){ best + moment / weight, most,
    GREATER (count - foreign, count / 2) + 1e-6f,
    ramp (most / (count + foreign + 1e-6f), TRUSTED_SHARES) };
}

/* The ridges of all levels as one. */
INLINE Ridge
join_ridges (local const Ridge *ridges)
{
  Ridge all = { 0, 0, 0, 1 };

  for (int level = 0; level < LEVELS; level++) {
    float support = ridges[level].support + 1e-9f;

    all.bin += support * ridges[level].bin;
    all.support += support;
    all.count += ridges[level].count;
  }
  all.bin /= all.support;
  return all;
}

/* A level with a weak ridge of its @own has the variance of @all. */
INLINE float
variance_on (Ridge own, Ridge all)
{
  return variance_of (mix (all.bin, own.bin, own.trust));
}
