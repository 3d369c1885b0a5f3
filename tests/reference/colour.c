/* A colour in the code values of a stream.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"

Rgb
luma_shares (GstVideoColorMatrix matrix)
{
  switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT709:
      return (Rgb){ 0.2126, 0.7152, 0.0722 };
    case GST_VIDEO_COLOR_MATRIX_BT2020:
      return (Rgb){ 0.2627, 0.6780, 0.0593 };
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
      return (Rgb){ 0.212, 0.701, 0.087 };
    case GST_VIDEO_COLOR_MATRIX_FCC:
      return (Rgb){ 0.30, 0.59, 0.11 };
    default:
      return (Rgb){ 0.299, 0.587, 0.114 };
  }
}

/* Half of how far one primary exceeds the weighted mean of the other two. */
static gdouble
chroma (gdouble own, gdouble a, gdouble a_share, gdouble b, gdouble b_share)
{
  return (own - (a * a_share + b * b_share) / (a_share + b_share)) / 2;
}

void
colour_to_code_values (guint32 argb, const Picture *picture,
    gdouble values[GST_VIDEO_MAX_COMPONENTS])
{
  const GstVideoColorimetry *colorimetry = &picture->info.colorimetry;
  gboolean limited = colorimetry->range == GST_VIDEO_COLOR_RANGE_16_235;
  Rgb share = luma_shares (colorimetry->matrix);
  gdouble r = (argb >> 16 & 255) / 255.0, g = (argb >> 8 & 255) / 255.0,
          b = (argb & 255) / 255.0;
  gdouble signal[] = { r, g, b, (argb >> 24) / 255.0 };

  if (!GST_VIDEO_INFO_IS_RGB (&picture->info)) {
    signal[0] = share.red * r + share.green * g + share.blue * b;
    signal[1] = chroma (b, r, share.red, g, share.green);
    signal[2] = chroma (r, g, share.green, b, share.blue);
  }

  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];
    /* Limited range is defined in 8 bits, and shifted up. */
    gdouble unit = (component->max + 1) / 256.0;
    gdouble value = signal[c] * component->max;

    if (component->kind == COMPONENT_CHROMA)
      value = 128 * unit + (limited ? 224 * unit * signal[c] : value);
    else if (component->kind == COMPONENT_LUMA && limited)
      value = (16 + 219 * signal[c]) * unit;
    values[c] = CLAMP (value, 0, component->max);
  }
}
