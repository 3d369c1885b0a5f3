/* A camera that films a made-up scene, with and without its noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "scenes.h"

/* Levels and noise are in 8-bit code values, and places in pixels. */
typedef struct {
  GstVideoFormat format;
  gint width, height;
  /* Each number is another scene: a patchwork of plain, shaded and striped
   * fields, which may be FLAT. */
  guint scene;
  /* How far the camera moves with each frame. */
  Position pan;
  /* The noise's sigma. */
  gdouble noise;
  /* Its variance is proportional to luma, and `noise` at mid-grey. */
  gboolean follows_light;
  /* Chroma's noise comes in blotches. */
  gboolean blotchy;
} Footage;

#define I420 GST_VIDEO_FORMAT_I420
#define GRAY8 GST_VIDEO_FORMAT_GRAY8
#define SIZE 160, 112
#define FRAMES 8

#define FLAT 0
#define FLAT_LEVEL 100

/* clang-format off */
#define STILL { 0, 0 }
#define DRIFTING { 1.3, -0.6 }
#define SWEEPING { -11.4, 3.7 }
/* clang-format on */

Picture *footage_clean (const Footage *footage, gint frame);
/* Has a sigma of 1, and is shared by the samples within `side` of each other.
 */
gdouble *footage_draw_noise (GRand *rand, gint width, gint height, gint side);
/* A copy of `clean` with the noise of that frame. */
Picture *footage_add_noise (
    const Footage *footage, const Picture *clean, gint frame);

/* The mean squared difference in a component, in 8-bit code values. */
gdouble footage_error (const Picture *a, const Picture *b, gint c);

static inline gdouble
decibels (gdouble ratio)
{
  return 10 * log10 (ratio);
}

/* How much less error a frame has than its input, in decibels. */
typedef struct {
  gdouble of[GST_VIDEO_MAX_COMPONENTS];
} Gain;

/* Filters `count` frames from `first` on, and gives the gain of the last. */
Gain footage_play (Rig *rig, const Footage *footage, gint first, gint count);
/* The same for the first FRAMES, in a new cldenoise. */
Gain footage_denoise (const gchar *settings, const Footage *footage);

#define assert_above(value, least) \
  assert_in_order (least, value, #least, #value)
#define assert_below(value, most) assert_in_order (value, most, #value, #most)
#define assert_in_order(lesser, greater, lesser_text, greater_text) \
  G_STMT_START \
  { \
    gdouble lesser_ = (lesser), greater_ = (greater); \
    fail_unless (lesser_ < greater_, "%s (%.3f) is not below %s (%.3f)", \
        lesser_text, lesser_, greater_text, greater_); \
  } \
  G_STMT_END
