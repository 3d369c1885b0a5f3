/* Made-up worlds, filmed by a camera whose place is known.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "scenes.h"

#include <complex.h>

typedef double complex Place;
#define PLACE(x, y) ((gdouble) (x) + I * (gdouble) (y))

typedef struct {
  GstVideoFormat format;
  gint width, height;
  /* Where the camera points, from the middle of the world. */
  Place at;
  gdouble roll;
  /* Each number is another world, and 0 a blank wall. */
  guint world;
  /* 0 is plain daylight. */
  gdouble dimming, glare, noise;
  /* Something close by covers the picture between these columns. */
  gdouble passer_left, passer_right;
} Shot;

Place from_centre (const Shot *shot, Place pixel);
/* @rand is only for noise. */
Picture *film (const Shot *shot, GRand *rand);
/* Points the camera as an unsteady hand would in this @frame. */
void shake (Shot *shot, gint frame, gdouble reach);
