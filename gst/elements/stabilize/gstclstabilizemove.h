/* How the picture moves between two frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <complex.h>
#include <glib.h>

/* x + iy from the picture's centre, in units that are as wide as high. */
typedef double complex GstClPlace;
#define GST_CL_PLACE(x, y) ((gdouble) (x) + I * (gdouble) (y))

/* What is at z in a frame was at @shift + @turn * z in the earlier one. */
typedef struct {
  GstClPlace shift, turn;
} GstClMove;

#define GST_CL_NO_MOVE ((GstClMove){ 0, 1 })

/* The move back by @later, and then on by @earlier. */
static inline GstClMove
gst_cl_move_join (GstClMove earlier, GstClMove later)
{
  return (GstClMove){ earlier.shift + earlier.turn * later.shift,
    earlier.turn * later.turn };
}

static inline GstClMove
gst_cl_move_invert (GstClMove move)
{
  return (GstClMove){ -move.shift / move.turn, 1 / move.turn };
}

typedef enum {
  GST_CL_STEP_FOLLOWED,
  /* There was nothing to follow. */
  GST_CL_STEP_LOST,
  /* A new scene begins. */
  GST_CL_STEP_CUT,
} GstClStepKind;

/* From one frame to the one before it. */
typedef struct {
  GstClStepKind kind;
  GstClMove move;
} GstClStep;
