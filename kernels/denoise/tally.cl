/* Counts the readings of a scene's latest frames into histograms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "ridges.cl"

/* In a new scene, most patches change by so many times the noise. */
#define CUT_RATIO 4

typedef struct {
  /* Those of the latest frames, in a ring. */
  Reading readings[READ_FRAMES][MAX_PATCHES];
  /* At each level, the variances of the grain and of the blotches. */
  float2 noise[LEVELS];
  /* Since the scene began. It counts on in a circle once the ring is full. */
  int frames;
  float total, unused[2];
} Record; /* Of RECORD_BYTES. */

typedef struct {
  /* Of this frame. */
  uint coarse[BINS], new_patches, shot_patches, cut_patches;
  /* Of the record. The last histogram of a subband is that of all levels. */
  Histogram histograms[SUBBANDS][LEVELS + 1], followed;
  uint all_followed, grainy, of_level[LEVELS], bulks[SUBBANDS];
} Tally;

STAGE void
tally_frame (local Tally *tally, global const Reading *readings, int patches,
    global const Record *record, bool has_history, int item)
{
  for (int i = item; i < patches; i += GROUP_ITEMS) {
    Reading reading = readings[i];
    float2 noise = has_history ? record->noise[reading.level] : 0;

    atomic_inc (&tally->coarse[reading.is_blank ? 0 : reading.bins[COARSE]]);
    atomic_add (&tally->new_patches, reading.is_new);
    atomic_add (&tally->shot_patches, !reading.is_blank);
    atomic_add (&tally->cut_patches,
        !reading.is_blank && !reading.is_followed &&
            variance_of (reading.coarse_change) >
                CUT_RATIO * GREATER (noise.x, noise.y));
  }
}

INLINE bool
is_cut (local const Tally *tally)
{
  return 2 * tally->cut_patches >= tally->shot_patches;
}

INLINE void
tally_reading (local Tally *tally, Reading reading)
{
  for (int subband = 0; subband < SUBBANDS; subband++) {
    int bin = PADDING + reading.bins[subband];

    atomic_inc (&tally->histograms[subband][reading.level][bin]);
  }
  if (reading.is_followed)
    atomic_inc (&tally->followed[PADDING + reading.bins[COARSE]]);
  if (reading.is_grainy)
    atomic_inc (&tally->grainy);
}

/* Puts new @readings in the record, and counts those of its @frames. */
STAGE void
tally_record (local Tally *tally, global const Reading *readings, int patches,
    global Record *record, int frames, int item)
{
  for (int i = item; i < patches; i += GROUP_ITEMS) {
    record->readings[(frames - 1) % READ_FRAMES][i] = readings[i];
    for (int frame = 0; frame < LESSER (frames, READ_FRAMES); frame++) {
      if (!record->readings[frame][i].is_blank)
        tally_reading (tally, record->readings[frame][i]);
    }
  }
}

STAGE void
add_levels (local Tally *tally, int item)
{
  for (int i = item; i < SUBBANDS * BINS; i += GROUP_ITEMS) {
    int subband = i / BINS, bin = PADDING + i % BINS;
    uint sum = 0;

    for (int level = 0; level < LEVELS; level++) {
      uint count = tally->histograms[subband][level][bin];

      sum += count;
      if (subband == FINE && count > 0)
        atomic_add (&tally->of_level[level], count);
    }
    tally->histograms[subband][LEVELS][bin] = sum;
    if (subband == FINE)
      atomic_add (&tally->all_followed, tally->followed[bin]);
  }
}

STAGE void
find_bulks (local Tally *tally, int item)
{
  for (int i = item; i < SUBBANDS * BINS; i += GROUP_ITEMS) {
    atomic_max (&tally->bulks[i / BINS],
        rank_bulk (tally->histograms[i / BINS][LEVELS], i % BINS));
  }
}

INLINE float
count_patches (local const Tally *tally)
{
  float count = 1e-6f;

  for (int level = 0; level < LEVELS; level++)
    count += tally->of_level[level];
  return count;
}
