/* The colour of the reference for clconvert: ranges, matrices and light.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "colour.h"

typedef enum {
  TRANSFER_SDR,
  TRANSFER_PQ,
  TRANSFER_HLG
} Transfer;

/* What the code values of one side mean. */
typedef struct {
  gboolean is_rgb;
  Rgb shares;
  gdouble offsets[3], scales[3];
  Transfer transfer;
  GstVideoColorPrimaries primaries;
} Coding;

typedef struct {
  Coding in, out;
  gboolean changes_light;
  /* Whether each component keeps its code values. */
  gboolean changes_nothing;
  /* Each of the input's primaries, in the output's linear RGB. */
  gdouble gamut[3][3];
  /* In nits. Light rolls off if the input's peak is above the output's limit.
   */
  gdouble peak, limit;
} Recolouring;

/* `peak` is that of a PQ input. Without `maps_tones`, HDR keeps its light. */
void recolouring_init (Recolouring *self, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble peak, gboolean maps_tones);

/* Component `c` of the output, neither clipped nor rounded, from the input's
 * code values. Grey has only the first. */
gdouble recolour (const Recolouring *self, const gdouble codes[3], gint c);

/* How far that moves if the linear light is off by 1e-5 of its largest
 * component. It matters near black, where the slope has no bound. */
gdouble recolour_find_play (
    const Recolouring *self, const gdouble codes[3], gint c);
