/* The shrunk picture of clrotate's reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "interpolation.h"
#include "rotate-view.h"

/* A picture that is not rounded. The arrays lie as `layout`'s components. */
typedef struct {
  Picture *layout;
  gdouble *values[GST_VIDEO_MAX_COMPONENTS];
  /* If alpha weighs: for each colour, the mean alpha of each sample's pixels.
   */
  gdouble *alphas[GST_VIDEO_COMP_A];
} Source;

void source_init (Source *self, Picture *input, gboolean by_alpha);
/* Scales it to this size, each field alone. */
void source_shrink (Source *self, gint width, gint height, gint interpolation);
void source_clear (Source *self);
