/* Draws a strip tap by tap. That serves every case: the picture's edges, alpha,
 * and an interpolation that is widened because the picture shrinks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "strip.cl"

#define MOST_TAPS (6 * GST_CL_MOST_WIDENING)
/* So many taps of a row are read at once. */
#define WORD_PIXELS (CPU_SHAPE && PIXEL_BYTES < 3 ? 4 / PIXEL_BYTES : 1)
/* Beyond every picture, and yet a float still counts samples there. */
#define FAR_AWAY 65536.0f

/* The taps of the pixels in hand, along one axis of the input. */
typedef struct {
  /* The first tap, and how far it lies before the position. */
  Floats first, lead;
  /* 1 over how many times the interpolation is widened. */
  Floats scale;
  /* How much more a tap weighs for each sample that it lies before. */
  Floats skew;
  /* Of the pixel that has the most. */
  int count;
} Span;

typedef struct {
  Words index;
  /* Its weight, and the part of that which is not the background's. */
  Floats weight, inside;
} Tap;

/* It starts gently, so that no seam shows where it sets in. */
INLINE Floats
find_widening (Floats squared_shrinking)
{
  Floats shrinking = sqrt (squared_shrinking);
  Floats ramp = 1.0f + 2.0f * (shrinking - GST_CL_MILD_SHRINKING);

  return least_of (
      most_of (least_of (ramp, shrinking), 1), GST_CL_MOST_WIDENING);
}

/* Takes the pixels whose taps all miss @length samples out of *@margin. */
INLINE void
find_span (Span *span, Floats *margin, const Gather *gather, Floats at,
    Floats widening, int length)
{
  Floats reach = 0.5f * gather->taps * widening;
  Floats start = least_of (most_of (at, -FAR_AWAY), FAR_AWAY) - reach;
  Floats whole = TO_FLOATS (TO_WHOLE (start));

  span->first = whole > start ? whole : whole + 1.0f;
  span->lead = start + reach - span->first;
  span->scale = 1.0f / widening;
  span->skew = 0;
  *margin = least_of (*margin, least_of (at + reach, length - 1 - start));
}

/* For the pixels that are not background. */
INLINE int
count_taps (const Gather *gather, Floats widening, Floats margin)
{
  float most = gather->taps * largest (margin > 0.0f ? widening : 0);

  return (int) most + (most > (int) most);
}

/* A widened bilinear would weigh a point up to a twelfth of a sample off. */
INLINE void
balance (Span *span)
{
  Floats moment = 0, spread = 1e-4f;

#pragma unroll 1
  for (int i = 0; i < span->count; i++) {
    Floats ahead = span->lead - (float) i;
    Floats weight = most_of (1.0f - most_of (ahead, -ahead) * span->scale, 0);

    moment += weight * ahead;
    spread += weight * ahead * ahead;
  }
  span->skew = -moment / spread;
}

INLINE Floats
weigh_by (Floats distance, float curve, const int taps)
{
  Floats weights[6], whole = TO_FLOATS (TO_WHOLE (distance)), weight = 0;

  find_weights (weights, distance - whole, curve, taps);
#pragma unroll
  for (int i = 0; i < taps / 2; i++)
    weight = whole == (float) i ? weights[taps / 2 - 1 - i] : weight;
  return weight;
}

INLINE Tap
find_tap (const Gather *gather, const Span *span, int i, int length)
{
  Floats place = span->first + (float) i, ahead = span->lead - (float) i;
  Floats index = saturate_at (place, length - 1);
  Floats distance = most_of (ahead, -ahead) * span->scale;
  Tap tap = { TO_WHOLE (index), 1 };

  if (gather->taps == 2)
    tap.weight =
        weigh_by (distance, gather->curve, 2) * (1.0f + span->skew * ahead);
  else if (gather->taps == 4)
    tap.weight = weigh_by (distance, gather->curve, 4);
  else if (gather->taps == 6)
    tap.weight = weigh_by (distance, 0, 6);
  tap.inside = tap.weight;
  if (gather->edge == GST_CL_EDGE_IGNORE)
    tap.inside = index == place ? tap.weight : 0;
  return tap;
}

/* Reads WORD_PIXELS pixels from @column on. */
INLINE void
read_pixels (Words *words, const Gather *gather, Plane plane, Words column,
    Words row)
{
  global const uint *first = find_first_word (gather, plane);
  Words at = find_offset (plane, column, row);

#if CPU_SHAPE
  uint places[16], gathered[MAX_TAPS][4 * CPU_GATHERED_PIXELS];

  STORE_VECTOR (uint, 16, at, places);
  gather_tap_rows (gathered, first, 0, places, 16, 1);
  read_tap_rows (words, gathered[0], 1);
#else
  read_tap_row (words, first, at, WORD_PIXELS * PIXEL_BYTES);
#endif
}

/* From alpha's own plane. Subsampled chroma takes the mean of its pixels. */
INLINE Floats
read_alpha (const Gather *gather, Words column, Words row)
{
  Plane alpha = gather->alpha;
  uint side = gather->in.sub_x;
  Words words[TAP_ROW_WORDS];
  Words last_column = alpha.width - 1, last_row = alpha.height - 1;
  Floats sum = 0;

#pragma unroll 1
  for (uint i = 0; i < side * side; i++) {
    Words x = column * side + i % 2, y = row * side + i / 2;

    read_pixels (words, gather, alpha, x < last_column ? x : last_column,
        y < last_row ? y : last_row);
    sum += value_of (alpha, words, 0, 0);
  }
  return side > 1 ? 0.25f * sum : sum;
}

/* Of values times weights, and of the weights. Both include any alpha. */
typedef struct {
  Floats lanes[STEP], weight;
} Sums;

/* @pixels were read from the column @first on. */
INLINE void
add_tap (Sums *sums, const Gather *gather, const Words *pixels, Words first,
    Tap across, Tap down)
{
  Floats weight = across.inside * down.inside;
  Words words[2] = { pixels[0], pixels[PIXEL_BYTES > 4] };

  if (WORD_PIXELS > 1)
    words[0] >>= (across.index - first) * (8 * PIXEL_BYTES);
  if (STEP == 1 && gather->by_alpha) {
    weight *= AS_WEIGHT (read_alpha (gather, across.index, down.index));
  } else if (STEP == 4 && gather->by_alpha) {
    Floats first = value_of (gather->in, words, 0, 0);
    Floats last = value_of (gather->in, words, 0, STEP - 1);

    weight *= AS_WEIGHT (gather->alpha_leads ? first : last);
  }

  sums->weight += weight;
#pragma unroll
  for (int lane = 0; lane < STEP; lane++)
    sums->lanes[lane] += weight * value_of (gather->in, words, 0, lane);
}

/* @total is the weight of all taps without alpha, and @inside that of @sums. */
INLINE Pixels
finish_pixels (const Sums *sums, const Gather *gather, Floats total,
    Floats inside, Floats margin)
{
  Floats outside = total - inside;
  Words samples[4];

  if (gather->by_alpha)
    outside *= AS_WEIGHT (gather->background_alpha);

  Floats weight = sums->weight + outside, share = 1.0f / weight;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    float background = lane_of (gather->background, lane) >> SHIFT (gather->in);
    Floats value = (sums->lanes[lane] + outside * background) * share;

    if (STEP == 4 && gather->by_alpha && lane == (gather->alpha_leads ? 0 : 3))
      value = weight / total;
    samples[lane] =
        round_to_sample (gather->in, margin > 0.0f ? value : background, true);
  }
  return pack_samples (samples);
}

/* Of the taps along one axis. */
typedef struct {
  Floats all, inside;
} Weights;

/* A CPU has the room to work out each column's taps only once. */
INLINE Pixels
sum_taps (const Gather *gather, const Span *x, const Span *y, Floats margin)
{
  Weights across = { 0 }, down = { 0 };
  Sums sums = { 0 };
#if CPU_SHAPE
  Tap kept[MOST_TAPS];
#endif

#pragma unroll 1
  for (int i = 0; i < x->count; i++) {
    Tap column = find_tap (gather, x, i, gather->in.width);

    across.all += column.weight;
    across.inside += column.inside;
#if CPU_SHAPE
    kept[i] = column;
#endif
  }

#pragma unroll 1
  for (int j = 0; j < y->count; j++) {
    Tap row = find_tap (gather, y, j, gather->in.height);
    Words pixels[TAP_ROW_WORDS] = { 0 }, first = 0;

    down.all += row.weight;
    down.inside += row.inside;
#pragma unroll 1
    for (int i = 0; i < x->count; i++) {
#if CPU_SHAPE
      Tap column = kept[i];
#else
      Tap column = find_tap (gather, x, i, gather->in.width);
#endif

      if (i % WORD_PIXELS == 0) {
        first = column.index;
        read_pixels (pixels, gather, gather->in, first, row.index);
      }
      add_tap (&sums, gather, pixels, first, column, row);
    }
  }
  return finish_pixels (&sums, gather, across.all * down.all,
      across.inside * down.inside, margin);
}

WIDE_STAGE void
draw_by_taps (const Gather *shared, Strip strip)
{
  const Gather own = *shared, *gather = &own;
  bool widens = may_widen (gather, strip.facet);
  float2 pace = find_pace (strip.facet);
  Column x_slope = { 0 }, y_slope = { 0 };
  Track track;

  find_track (&track, gather, strip);
  if (widens) {
    Floats u = find_u (gather, strip);

    find_column (&x_slope, strip.facet, GST_CL_FACET_X, u, true);
    find_column (&y_slope, strip.facet, GST_CL_FACET_Y, u, true);
  }

#pragma unroll 1
  for (int row = strip.top; row < strip.bottom; row++) {
    float v = find_v (gather, strip.facet, row);
    Floats margin = find_margin (&track, strip, v);
    Floats x_widening = 1, y_widening = 1;
    Span x, y;

    if (widens) {
      /* The track is in the plane's samples, and the slopes in the luma's. */
      float2 down = pace.y / gather->from_luma.xy;

      x_widening = find_widening (SQUARED_SHRINKING (gather, x,
          evaluate (&x_slope, v, false) * pace.x,
          evaluate (&track.x, v, true) * down.x));
      y_widening = find_widening (SQUARED_SHRINKING (gather, y,
          evaluate (&y_slope, v, false) * pace.x,
          evaluate (&track.y, v, true) * down.y));
    }
    find_span (&x, &margin, gather, evaluate (&track.x, v, false), x_widening,
        gather->in.width);
    find_span (&y, &margin, gather, evaluate (&track.y, v, false), y_widening,
        gather->in.height);
    x.count = count_taps (gather, x_widening, margin);
    y.count = count_taps (gather, y_widening, margin);
    if (widens && gather->taps == 2 && gather->curve == 0) {
      balance (&x);
      balance (&y);
    }
    write_row (gather, strip, row, sum_taps (gather, &x, &y, margin));
  }
}
