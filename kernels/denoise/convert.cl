/* The first stage and the last: from a frame to a sheet, and back.
 *
 * The format is an argument, so one program serves them all. RGB becomes a luma
 * and two differences, which leaves nearly all of the detail in one channel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "margins.cl"
#include "polish.cl"

#define COMPONENT_AT(frame, component, at) \
  CONTENTS (uchar, \
      (frame) + \
          ((component).offset + (at).y * (component).stride + \
              (at).x * (component).step))

INLINE Format
as_format (int16 v)
{
  return (Format){ { { v.s0, v.s1, v.s2 }, { v.s3, v.s4, v.s5 },
                       { v.s6, v.s7, v.s8 }, { v.s9, v.sa, v.sb } },
    v.sc, v.sd, v.se, v.sf };
}

INLINE int
sample_bytes (Format format)
{
  return format.max_value > 255 ? 2 : 1;
}

/* In the frame's code values. */
INLINE Run
read_component (global const uchar *frame, Format format, Component component,
    int2 at, int width)
{
  IntRun samples = load_samples (COMPONENT_AT (frame, component, at),
      width - at.x, component.step, sample_bytes (format));

  return TO_RUN (samples >> format.shift);
}

INLINE void
write_component (Run values, global uchar *frame, Format format,
    Component component, int2 at, int width)
{
  IntRun samples = TO_INT_RUN (clamp_run (values + 0.5f, 0, format.max_value));

  store_samples (samples << format.shift,
      COMPONENT_AT (frame, component, at), width - at.x, component.step,
      sample_bytes (format));
}

/* An index that is not constant would put the format in slow memory. */
INLINE Component
component_of (Format format, int index)
{
#define FIELD(name) \
  (index == 0) * format.components[0].name + \
      (index == 1) * format.components[1].name + \
      (index == 2) * format.components[2].name + \
      (index == 3) * format.components[3].name

  return (Component){ FIELD (offset), FIELD (stride), FIELD (step) };
}

#define FOR_EACH_RUN(at, channel) \
  int2 cells = cells_of ((channel).size, (int2) (RUN_LENGTH, CELL_ROWS)); \
  FOR_EACH_CELL (cell, cells) \
  for (int2 at = cell * (int2) (RUN_LENGTH, CELL_ROWS); \
       at.y < LESSER ((cell.y + 1) * CELL_ROWS, (channel).size.y); at.y++)

/* Gives R, G and B in the frame's code values, and their channels' samples. */
INLINE void
read_rgb (global const uchar *frame, Format format, int2 at, int width,
    Run *rgb, IntRun *samples)
{
  float scale = 65535.0f / format.max_value;

#pragma unroll
  for (int i = 0; i < 3; i++)
    rgb[i] = read_component (frame, format, format.components[i], at, width);
  samples[0] = round_run ((rgb[0] + rgb[1] + rgb[2]) * (scale / 3));
  samples[1] = round_run ((rgb[0] - rgb[2]) * (scale / 2) + 32767.75f);
  samples[2] =
      round_run ((rgb[0] + rgb[2] - 2 * rgb[1]) * (scale / 4) + 32767.75f);
}

INLINE void
unpack_rgb (
    OUTPUT (sheet), Channels channels, global const uchar *frame, Format format)
{
  Channel luma = channel_of (sheet, channels, 0);

  FOR_EACH_RUN (at, luma) {
    Run rgb[3];
    IntRun samples[3];

    read_rgb (frame, format, at, sheet.width, rgb, samples);
#pragma unroll
    for (int i = 0; i < 3; i++) {
      store_run (samples[i],
          SHEET_AT (sheet, channel_of (sheet, channels, i), at.x, at.y),
          RUN_LENGTH);
    }
  }
}

RUN_KERNEL
unpack (OUTPUT (sheet), int8 layout, global const uchar *restrict frame,
    int16 numbers)
{
  Channels channels = as_channels (layout);
  Format format = as_format (numbers);

  if (format.is_rgb)
    unpack_rgb (PASS (sheet), channels, frame, format);

  for (int i = format.is_rgb ? 3 : 0; i < channels.count; i++) {
    float scale = 65535.0f / format.max_value;
    Channel channel = channel_of (sheet, channels, i);
    Component component = component_of (format, i);

    FOR_EACH_RUN (at, channel) {
      Run values =
          read_component (frame, format, component, at, channel.size.x);

      store_run (round_run (values * scale),
          SHEET_AT (sheet, channel, at.x, at.y), RUN_LENGTH);
    }
  }
}

/* Adds to the input what has changed in each channel, so that the way there and
 * back rounds nothing off. */
INLINE void
pack_rgb (Filtered filtered,
    global const uchar *in, Format from, global uchar *out, Format to)
{
  float scale = from.max_value / 65535.0f;
  Channel luma = channel_of (filtered.sheet, filtered.channels, 0);

  FOR_EACH_RUN (at, luma) {
    Run rgb[3], changes[3];
    IntRun samples[3];

    read_rgb (in, from, at, luma.size.x, rgb, samples);
#pragma unroll
    for (int i = 0; i < 3; i++) {
      changes[i] = scale *
          (polish (filtered, i, at) -
              TO_RUN (samples[i]));
    }
    rgb[0] += changes[0] + 2.0f / 3 * changes[2] + changes[1];
    rgb[1] += changes[0] - 4.0f / 3 * changes[2];
    rgb[2] += changes[0] + 2.0f / 3 * changes[2] - changes[1];
#pragma unroll
    for (int i = 0; i < 3; i++)
      write_component (rgb[i], out, to, to.components[i], at, luma.size.x);
  }
}

RUN_KERNEL
polish_and_pack (INPUT (current), INPUT (history), INPUT (smooth), int8 layout,
    global const float *restrict variances,
    global const float *restrict residues, global const uchar *restrict in,
    int16 from_numbers, global uchar *restrict out, int16 to_numbers)
{
  Channels channels = as_channels (layout);
  Format from = as_format (from_numbers);
  Format to = as_format (to_numbers);
  Filtered filtered = { current_bytes, history_bytes, smooth_bytes, variances,
    residues, smooth, channels };

  if (to.is_rgb && to.filtered & 1)
    pack_rgb (filtered, in, from, out, to);

  for (int i = to.is_rgb ? 3 : 0; i < channels.count; i++) {
    float scale = to.max_value / 65535.0f;
    Channel channel = channel_of (smooth, channels, i);
    Component component = component_of (to, i);

    if (!(to.filtered >> i & 1))
      continue;

    FOR_EACH_RUN (at, channel) {
      write_component (
          scale * polish (filtered, i, at), out, to,
          component, at, channel.size.x);
    }
  }
}
