/* What the host and the kernels of the motion search agree on.
 *
 * The kernels work on sheets: pictures of 16-bit samples in which each channel
 * (luma, two of chroma, alpha) is a plane, whatever the format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* An 8-bit code value, in a sheet's samples. */
#define CODE_VALUE 257.0f

/* Columns that a CPU takes at once, and that a team shares on a GPU. */
#define RUN_LENGTH 16

/* Each channel has a mirrored margin, so that loads need no checks. Runs that
 * are stored at the end of a row spill into it. */
#define LEFT_MARGIN 32
#define RIGHT_MARGIN 80
#define MARGIN_ROWS 24
#define MARGIN_RUNS ((LEFT_MARGIN + RIGHT_MARGIN) / RUN_LENGTH)
/* The rows above and below, in batches of MARGIN_RUNS. */
#define MARGIN_BATCHES ((2 * MARGIN_ROWS + MARGIN_RUNS - 1) / MARGIN_RUNS)

/* Motion is searched for each area, in thumbnails, and refined for each tile.
 */
#define AREA 48
#define TILE 16
#define THUMBNAIL_SCALE 4
#define THUMBNAIL_MARGIN (LEFT_MARGIN / THUMBNAIL_SCALE)

/* What is known of one tile. Sums are over its samples, in code values. */
typedef struct {
  /* From the tile to where it was. */
  float x, y;
  /* Of the products of its gradients. */
  float xx, xy, yy;
  /* Of its squared deviations, and of those that the match leaves. */
  float contrast, mismatch;
  /* By how much its mean has risen, and its darkest sample. */
  float brightening, darkest;
  /* Whether it matches as well on the other side of where it was expected. */
  int has_rival;
} GstClTrack;
