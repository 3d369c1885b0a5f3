/* The first stage and the last: from a frame to a sheet, and back.
 *
 * The format is an argument, so one program serves them all. RGB becomes a luma
 * and two differences, which leaves nearly all of the detail in one channel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "polish.cl"

/* Where a component lies in a frame, in bytes. */
typedef struct {
  int offset, stride, step;
} Component;

#define COMPONENT_AT(bytes, component, at) \
  CONTENTS (uchar, \
      (bytes) + \
          ((component).offset + (at).y * (component).stride + \
              (at).x * (component).step))

INLINE int
sample_bytes (Picture frame)
{
  return frame.planes[0].depth > 8 ? 2 : 1;
}

INLINE int
max_value (Picture frame)
{
  return MAX_VALUE (frame.planes[0]);
}

INLINE Component
component_of (Picture frame, int index)
{
  return (Component){ PICK (frame.planes, index).offset +
        PICK (frame.lane_of, index) * sample_bytes (frame),
    PICK (frame.planes, index).stride,
    PICK (frame.planes, index).step * sample_bytes (frame) };
}

/* In the frame's code values. */
INLINE Run
read_component (PICTURE_IN (frame), Component component, int2 at, int width)
{
  IntRun samples = load_samples (COMPONENT_AT (frame_bytes, component, at),
      width - at.x, component.step, sample_bytes (frame));

  return TO_RUN (samples >> SHIFT (frame.planes[0]));
}

INLINE void
write_component (
    Run values, PICTURE_OUT (frame), Component component, int2 at, int width)
{
  IntRun samples = TO_INT_RUN (clamp_run (values + 0.5f, 0, max_value (frame)));

  store_samples (samples << SHIFT (frame.planes[0]),
      COMPONENT_AT (frame_bytes, component, at), width - at.x, component.step,
      sample_bytes (frame));
}

#define FOR_EACH_RUN(at, channel) \
  int2 cells = cells_of ((channel).size, (int2) (RUN_LENGTH, CELL_ROWS)); \
  FOR_EACH_CELL (cell, cells) \
  for (int2 at = cell * (int2) (RUN_LENGTH, CELL_ROWS); \
       at.y < LESSER ((cell.y + 1) * CELL_ROWS, (channel).size.y); at.y++)

/* Gives R, G and B in the frame's code values, and their channels' samples. */
INLINE void
read_rgb (PICTURE_IN (frame), int2 at, int width, Run *rgb, IntRun *samples)
{
  float scale = 65535.0f / max_value (frame);

#pragma unroll
  for (int i = 0; i < 3; i++)
    rgb[i] = read_component (PASS (frame), component_of (frame, i), at, width);
  samples[0] = round_run ((rgb[0] + rgb[1] + rgb[2]) * (scale / 3));
  samples[1] = round_run ((rgb[0] - rgb[2]) * (scale / 2) + 32767.75f);
  samples[2] =
      round_run ((rgb[0] + rgb[2] - 2 * rgb[1]) * (scale / 4) + 32767.75f);
}

INLINE void
unpack_rgb (PICTURE_OUT (sheet), PICTURE_IN (frame))
{
  Channel luma = channel_of (sheet, 0);

  FOR_EACH_RUN (at, luma) {
    Run rgb[3];
    IntRun samples[3];

    read_rgb (PASS (frame), at, luma.size.x, rgb, samples);
#pragma unroll
    for (int i = 0; i < 3; i++) {
      store_run (samples[i],
          SHEET_AT (sheet, channel_of (sheet, i), at.x, at.y), RUN_LENGTH);
    }
  }
}

SHAPED_KERNEL
unpack (PICTURE_OUT (sheet), PICTURE_IN (frame))
{
  if (frame.is_rgb)
    unpack_rgb (PASS (sheet), PASS (frame));

  for (int i = frame.is_rgb ? 3 : 0; i < sheet.n_planes; i++) {
    float scale = 65535.0f / max_value (frame);
    Channel channel = channel_of (sheet, i);
    Component component = component_of (frame, i);

    FOR_EACH_RUN (at, channel) {
      Run values = read_component (PASS (frame), component, at, channel.size.x);

      store_run (round_run (values * scale),
          SHEET_AT (sheet, channel, at.x, at.y), RUN_LENGTH);
    }
  }
}

/* Adds to the input what has changed in each channel, so that the way there and
 * back rounds nothing off. */
INLINE void
pack_rgb (Filtered filtered, PICTURE_IN (in), PICTURE_OUT (out))
{
  float scale = max_value (in) / 65535.0f;
  Channel luma = channel_of (filtered.sheet, 0);

  FOR_EACH_RUN (at, luma) {
    Run rgb[3], changes[3];
    IntRun samples[3];

    read_rgb (PASS (in), at, luma.size.x, rgb, samples);
#pragma unroll
    for (int i = 0; i < 3; i++)
      changes[i] = scale * (polish (filtered, i, at) - TO_RUN (samples[i]));
    rgb[0] += changes[0] + 2.0f / 3 * changes[2] + changes[1];
    rgb[1] += changes[0] - 4.0f / 3 * changes[2];
    rgb[2] += changes[0] + 2.0f / 3 * changes[2] - changes[1];
#pragma unroll
    for (int i = 0; i < 3; i++) {
      write_component (
          rgb[i], PASS (out), component_of (out, i), at, luma.size.x);
    }
  }
}

INLINE bool
filters_component (Picture frame, int index)
{
  return PICK (frame.planes, index).lanes >> PICK (frame.lane_of, index) & 1;
}

SHAPED_KERNEL
polish_and_pack (PICTURE_IN (current), SHEET_IN (history), SHEET_IN (smooth),
    global const float *restrict variances,
    global const float *restrict residues, PICTURE_IN (in), PICTURE_OUT (out))
{
  Filtered filtered = { current_bytes, history_bytes, smooth_bytes, variances,
    residues, current };

  if (in.is_rgb && filters_component (in, 0))
    pack_rgb (filtered, PASS (in), PASS (out));

  for (int i = in.is_rgb ? 3 : 0; i < current.n_planes; i++) {
    float scale = max_value (out) / 65535.0f;
    Channel channel = channel_of (current, i);
    Component component = component_of (out, i);

    if (!filters_component (in, i))
      continue;

    FOR_EACH_RUN (at, channel) {
      write_component (scale * polish (filtered, i, at), PASS (out), component,
          at, channel.size.x);
    }
  }
}
