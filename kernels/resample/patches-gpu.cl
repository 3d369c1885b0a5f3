/* From subsampled YUV to packed RGB of the same size, on a GPU.
 *
 * The taps repeat with every second pixel. So a work-item makes a patch in its
 * registers, with none of the lookups that take most of a tile's time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define AT_ONCE PATCH_SIDE

#include "values.cl"

/* The samples of chroma that a patch takes, along an axis. */
#define SPAN (PATCH_SIDE / 2 + PHASE_TAPS - 1)

#define FOR_EACH(i, count) _Pragma ("unroll") for (int i = 0; i < (count); i++)

typedef global const float (*Phases)[PHASE_TAPS];

/* Returns the samples in four @columns of the row @y. */
INLINE Floats
read_four (INPUT (in), int lane, Ints columns, int y, const bool is_deep)
{
#define READ(type, at) \
  (uint4) (((global const type *) row)[at.x], \
      ((global const type *) row)[at.y], ((global const type *) row)[at.z], \
      ((global const type *) row)[at.w])

  global const uchar *row = COMPONENT_ROW (in, in, clamp_index (y, in.height));
  Ints inside = columns < in.width ? columns : in.width - 1;
  Ints at = (inside > 0 ? inside : 0) * (int) in.step + lane;

  return scale_to_floats (
      is_deep ? READ (ushort, at) >> in.shift : READ (uchar, at), 1);
}

/* Chroma's row @y at the four pixels from @x on. */
INLINE Floats
double_across (
    INPUT (in), int lane, Phases phases, int x, int y, const bool is_deep)
{
  Ints columns = x / 2 - PHASE_TAPS / 2 + PLACES;
  Floats left = read_four (PASS (in), lane, columns, y, is_deep);
  Floats right = read_four (PASS (in), lane, columns + 4, y, is_deep);
  float samples[SPAN] = { left.x, left.y, left.z, left.w, right.x, right.y };
  Floats sum = 0;

  FOR_EACH (tap, PHASE_TAPS) {
    sum += (Floats) (phases[0][tap], phases[1][tap], phases[0][tap],
               phases[1][tap]) *
        (Floats) (samples[tap], samples[tap], samples[tap + 1],
            samples[tap + 1]);
  }
  return sum;
}

/* Sets the @rows of one component of chroma, in the patch at (@x, @y). */
INLINE void
make_chroma (Floats *rows, INPUT (in), int lane, Plan plan, int x, int y,
    const bool is_deep)
{
  int top = in.sub_y > 1 ? y / 2 - PHASE_TAPS / 2 : y;
  Floats lines[SPAN];

  FOR_EACH (i, SPAN) {
    lines[i] =
        double_across (PASS (in), lane, plan->phases[0], x, top + i, is_deep);
  }
  FOR_EACH (i, PATCH_SIDE) {
    Floats sum = 0;

    FOR_EACH (tap, PHASE_TAPS)
      sum += plan->phases[1][i % 2][tap] * lines[i / 2 + tap];
    rows[i] = in.sub_y > 1 ? sum : lines[i];
  }
}

/* Sets each of the patch's @rows to its pixels, a word for each. */
INLINE void
make_patch (uint4 *rows, PICTURE_IN (in), Picture out, Plan plan, int x, int y,
    const bool is_deep)
{
  Floats u[PATCH_SIDE], v[PATCH_SIDE];

  make_chroma (u, in_bytes, in.planes[1], in.lane_of[1], plan, x, y, is_deep);
  make_chroma (v, in_bytes, in.planes[2], in.lane_of[2], plan, x, y, is_deep);
  FOR_EACH (i, PATCH_SIDE) {
    Floats threshold = threshold_at (x + PLACES, y + i, plan->colour.dithers);
    Floats colours[3] = { read_four (in_bytes, in.planes[0], in.lane_of[0],
                              x + PLACES, y + i, is_deep),
      u[i], v[i] };

    /* A fourth lane is opaque. */
    rows[i] = out.planes[0].step == 4 ? 0xffu << 8 * out.lane_of[3] : 0;
    FOR_EACH_COLOUR (c) {
      Floats value = mix_colours (colours, plan->colour.encode[c]) + threshold;

      rows[i] |= as_uint4 (TO_INTS (SATURATE (value, 255.0f)))
          << 8 * out.lane_of[c];
    }
  }
}

/* Puts four @pixels of @step bytes side by side. */
INLINE void
put_pixels (local uint *to, uint4 pixels, int step)
{
  if (step == 4) {
    to[3] = pixels.w;
  } else {
    pixels.xyz = (uint3) (pixels.x, pixels.y >> 8, pixels.z >> 16) |
        (uint3) (pixels.y << 24, pixels.z << 16, pixels.w << 8);
  }
  to[0] = pixels.x;
  to[1] = pixels.y;
  to[2] = pixels.z;
}

/* The words go through local memory, so that neighbours store neighbours. */
GRID_KERNEL
resample_patches (
    PICTURE_IN (in), PICTURE_OUT (out), global const uchar *restrict table)
{
  local uint all_words[GROUP_ROWS][PATCH_SIDE][4 * GROUP_COLUMNS];
  local uint (*words)[4 * GROUP_COLUMNS] = all_words[get_local_id (1)];
  Plan plan = CONTENTS (GstClPlan, table);
  Plane plane = out.planes[0];
  int x = get_global_id (0) * PATCH_SIDE, y = get_global_id (1) * PATCH_SIDE;
  int first = get_group_id (0) * GROUP_COLUMNS * plane.step;
  int column = get_local_id (0);

  if (x < plane.width && y < plane.height) {
    uint4 rows[PATCH_SIDE];

    if (in.planes[0].depth > 8)
      make_patch (rows, PASS (in), out, plan, x, y, true);
    else
      make_patch (rows, PASS (in), out, plan, x, y, false);
    FOR_EACH (i, PATCH_SIDE)
      put_pixels (words[i] + column * plane.step, rows[i], plane.step);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH (i, PATCH_SIDE) {
    global uint *to = (global uint *) COMPONENT_ROW (out, plane, y + i) + first;

    FOR_EACH (part, 4) {
      int word = part * GROUP_COLUMNS + column;

      if (part < plane.step && y + i < plane.height &&
          4 * (first + word) < plane.width * plane.step)
        to[word] = words[i][word];
    }
  }
  END_OF_GROUP;
}
