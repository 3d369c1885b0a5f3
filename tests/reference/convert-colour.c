/* The colour of the reference for clconvert, from BT.2100, BT.2390 and BT.2408.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "convert-colour.h"

#include <math.h>
#include <string.h>

#define SDR_WHITE 203.0
#define SDR_GAMMA 2.4

#define PQ_M1 0.1593017578125
#define PQ_M2 78.84375
#define PQ_C1 0.8359375
#define PQ_C2 18.8515625
#define PQ_C3 18.6875
#define PQ_PEAK 10000.0

#define HLG_A 0.17883277
#define HLG_B 0.28466892
#define HLG_C 0.55991073
#define HLG_GAMMA 1.2
#define HLG_PEAK 1000.0

static Transfer
read_transfer (GstVideoTransferFunction transfer)
{
  if (transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return TRANSFER_PQ;
  return transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? TRANSFER_HLG
                                                     : TRANSFER_SDR;
}

static GstVideoColorPrimaries
read_primaries (GstVideoColorPrimaries primaries)
{
  switch (primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEST428:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return primaries;
    default:
      return GST_VIDEO_COLOR_PRIMARIES_BT709;
  }
}

/* Grey borrows from `other` what it cannot have itself. */
static Coding
read_coding (const GstVideoInfo *info, const GstVideoInfo *other)
{
  gboolean is_grey = GST_VIDEO_INFO_IS_GRAY (info);
  const GstVideoInfo *with_matrix =
      is_grey && !GST_VIDEO_INFO_IS_RGB (other) ? other : info;
  gboolean limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  gdouble unit = (1 << GST_VIDEO_INFO_COMP_DEPTH (info, 0)) / 256.0;
  Coding coding = {
    .is_rgb = GST_VIDEO_INFO_IS_RGB (info),
    .shares = luma_shares (with_matrix->colorimetry.matrix),
    .transfer = read_transfer (info->colorimetry.transfer),
    .primaries =
        read_primaries ((is_grey ? other : info)->colorimetry.primaries),
  };

  if (is_grey && GST_VIDEO_INFO_IS_GRAY (other))
    coding.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
  for (gint c = 0; c < 3; c++) {
    gboolean is_chroma = c > 0 && !coding.is_rgb;

    coding.offsets[c] = (is_chroma ? 128 : limited ? 16 : 0) * unit;
    coding.scales[c] =
        limited ? (is_chroma ? 224 : 219) * unit : 256 * unit - 1;
    /* Whatever stands in for its chroma comes out as neutral. */
    if (is_grey && is_chroma)
      coding.scales[c] = INFINITY;
  }
  return coding;
}

static gdouble
determinant (const gdouble a[3], const gdouble b[3], const gdouble c[3])
{
  return a[0] * (b[1] * c[2] - b[2] * c[1]) -
      a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* How much of each of three lights makes `target`, by Cramer's rule. */
static void
mix_from (gdouble lights[3][3], const gdouble target[3], gdouble amounts[3])
{
  for (gint i = 0; i < 3; i++)
    amounts[i] =
        determinant (target, lights[(i + 1) % 3], lights[(i + 2) % 3]) /
        determinant (lights[0], lights[1], lights[2]);
}

/* The XYZ of red, green and blue, each axis in units of white's. */
static void
find_lights (GstVideoColorPrimaries primaries, gdouble lights[3][3])
{
  const GstVideoColorPrimariesInfo *p =
      gst_video_color_primaries_get_info (primaries);
  gdouble hues[3][3] = { { p->Rx, p->Ry, 1 - p->Rx - p->Ry },
    { p->Gx, p->Gy, 1 - p->Gx - p->Gy }, { p->Bx, p->By, 1 - p->Bx - p->By } };
  gdouble white[] = { p->Wx, p->Wy, 1 - p->Wx - p->Wy };
  gdouble amounts[3];

  mix_from (hues, white, amounts);
  for (gint i = 0; i < 3; i++)
    for (gint axis = 0; axis < 3; axis++)
      lights[i][axis] = hues[i][axis] * amounts[i] / white[axis];
}

static void
find_gamut (Recolouring *self)
{
  gdouble from[3][3], to[3][3];

  find_lights (self->in.primaries, from);
  find_lights (self->out.primaries, to);
  for (gint i = 0; i < 3; i++)
    mix_from (to, from[i], self->gamut[i]);
}

void
recolouring_init (Recolouring *self, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble peak, gboolean maps_tones)
{
  static const gdouble limits[] = { SDR_WHITE, INFINITY, HLG_PEAK };
  const Coding from = read_coding (in, out), to = read_coding (out, in);

  self->in = from;
  self->out = to;
  self->changes_light = (maps_tones || from.transfer == TRANSFER_SDR) &&
      (from.transfer != to.transfer || from.primaries != to.primaries);
  self->changes_nothing = !self->changes_light && from.is_rgb == to.is_rgb &&
      from.scales[0] == to.scales[0] &&
      (from.is_rgb || from.shares.red == to.shares.red ||
          GST_VIDEO_INFO_IS_GRAY (in));
  self->peak = from.transfer == TRANSFER_PQ ? peak : limits[from.transfer];
  self->limit = limits[to.transfer];
  find_gamut (self);
}

static gdouble
pq_to_nits (gdouble signal)
{
  gdouble root = pow (signal, 1 / PQ_M2);

  return PQ_PEAK *
      pow (fmax (root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1);
}

static gdouble
nits_to_pq (gdouble nits)
{
  gdouble power = pow (nits / PQ_PEAK, PQ_M1);

  return pow ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
}

static gdouble
weigh (Rgb shares, const gdouble rgb[3])
{
  return shares.red * rgb[0] + shares.green * rgb[1] + shares.blue * rgb[2];
}

static gdouble
luminance (const gdouble rgb[3])
{
  return weigh (luma_shares (GST_VIDEO_COLOR_MATRIX_BT2020), rgb);
}

static gdouble
largest (const gdouble rgb[3])
{
  return fmax (rgb[0], fmax (rgb[1], rgb[2]));
}

static void
amplify (gdouble rgb[3], gdouble gain)
{
  for (gint i = 0; i < 3; i++)
    rgb[i] *= gain;
}

static void
signal_to_nits (Transfer transfer, gdouble rgb[3])
{
  for (gint i = 0; i < 3; i++) {
    gdouble v = CLAMP (rgb[i], 0, 1);

    if (transfer == TRANSFER_SDR)
      rgb[i] = SDR_WHITE * pow (v, SDR_GAMMA);
    else if (transfer == TRANSFER_PQ)
      rgb[i] = pq_to_nits (v);
    else
      rgb[i] = v <= 0.5 ? v * v / 3 : (exp ((v - HLG_C) / HLG_A) + HLG_B) / 12;
  }
  if (transfer == TRANSFER_HLG)
    amplify (rgb, HLG_PEAK * pow (luminance (rgb), HLG_GAMMA - 1));
}

static void
nits_to_signal (Transfer transfer, gdouble rgb[3])
{
  if (transfer == TRANSFER_HLG && luminance (rgb) > 0)
    amplify (
        rgb, pow (luminance (rgb) / HLG_PEAK, 1 / HLG_GAMMA) / luminance (rgb));
  for (gint i = 0; i < 3; i++) {
    gdouble v = rgb[i];

    if (transfer == TRANSFER_SDR)
      v = pow (v / SDR_WHITE, 1 / SDR_GAMMA);
    else if (transfer == TRANSFER_PQ)
      v = nits_to_pq (v);
    else
      v = v <= 1.0 / 12 ? sqrt (3 * v) : HLG_A * log (12 * v - HLG_B) + HLG_C;
    rgb[i] = fmin (v, 1);
  }
}

/* BT.2390's EETF, with black at 0. */
static gdouble
roll_off (gdouble nits, gdouble peak, gdouble limit)
{
  gdouble top = nits_to_pq (peak);
  gdouble level = nits_to_pq (fmin (nits, peak)) / top;
  gdouble most = nits_to_pq (limit) / top;
  gdouble knee = 1.5 * most - 0.5;
  gdouble t = (level - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;

  if (level <= knee)
    return nits;
  return pq_to_nits (top *
      ((2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) +
          (3 * t2 - 2 * t3) * most));
}

/* `errors` are shares of the largest linear component. */
static void
change_light (const Recolouring *self, gdouble rgb[3], const gdouble errors[3])
{
  gdouble nits[3];

  memcpy (nits, rgb, sizeof nits);
  signal_to_nits (self->in.transfer, nits);
  for (gint c = 0; c < 3; c++) {
    gdouble sum = errors[c] * largest (nits);

    for (gint i = 0; i < 3; i++)
      sum += self->gamut[i][c] * nits[i];
    rgb[c] = fmax (sum, 0);
  }
  if (self->peak > self->limit && largest (rgb) > 0)
    amplify (
        rgb, roll_off (largest (rgb), self->peak, self->limit) / largest (rgb));
  nits_to_signal (self->out.transfer, rgb);
}

static void
decode (const Coding *coding, const gdouble codes[3], gdouble rgb[3])
{
  Rgb k = coding->shares;

  for (gint c = 0; c < 3; c++)
    rgb[c] = (codes[c] - coding->offsets[c]) / coding->scales[c];
  if (coding->is_rgb)
    return;

  gdouble y = rgb[0], cb = rgb[1], cr = rgb[2];
  rgb[0] = y + 2 * (1 - k.red) * cr;
  rgb[2] = y + 2 * (1 - k.blue) * cb;
  rgb[1] = (y - k.red * rgb[0] - k.blue * rgb[2]) / k.green;
}

static gdouble
encode (const Coding *coding, const gdouble rgb[3], gint c)
{
  Rgb k = coding->shares;
  gdouble y = weigh (k, rgb);
  gdouble yuv[] = { y, (rgb[2] - y) / (2 * (1 - k.blue)),
    (rgb[0] - y) / (2 * (1 - k.red)) };

  return coding->offsets[c] +
      coding->scales[c] * (coding->is_rgb ? rgb : yuv)[c];
}

static gdouble
recolour_with_errors (const Recolouring *self, const gdouble codes[3], gint c,
    const gdouble errors[3])
{
  gdouble rgb[3];

  decode (&self->in, codes, rgb);
  if (self->changes_light)
    change_light (self, rgb, errors);
  return encode (&self->out, rgb, c);
}

gdouble
recolour (const Recolouring *self, const gdouble codes[3], gint c)
{
  return recolour_with_errors (self, codes, c, (gdouble[3]){ 0 });
}

gdouble
recolour_find_play (const Recolouring *self, const gdouble codes[3], gint c)
{
  gdouble value = recolour (self, codes, c), play = 0;

  for (gint signs = 0; signs < 8; signs++) {
    gdouble errors[3];

    for (gint i = 0; i < 3; i++)
      errors[i] = signs >> i & 1 ? 1e-5 : -1e-5;
    play = fmax (
        play, fabs (recolour_with_errors (self, codes, c, errors) - value));
  }
  return play;
}
