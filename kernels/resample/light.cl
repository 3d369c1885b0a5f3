/* From one transfer and its primaries to another, through linear light in nits.
 * The formulas are those of ITU-R BT.2100 and BT.2390.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "values.cl"

/* A driver's own functions would not be vectors on a CPU, or not precise enough
 * for PQ. A @rough result is good to 1e-4. That is enough for an output's
 * values, and for what scales all three colours alike. */
#define PRECISE false
#define ROUGH true

/* For @x above 0. */
INLINE Floats
binary_log (Floats x, const bool rough)
{
  Ints exponent = (AS_INTS (x) - as_int (M_SQRT1_2_F)) >> 23;
  Floats m = AS_FLOATS (AS_INTS (x) - exponent * (1 << 23));
  Floats d = m - 1, s = d / (m + 1), q = s * s;

  if (rough) {
    return TO_FLOATS (exponent) +
        d * (1.4417606f +
            d * (d * (0.51750915f - d * 0.32962751f) - 0.7249044f));
  }
  return TO_FLOATS (exponent) +
      s * (2.88539008f + q * (0.96179669f + q * (0.57707802f + q * 0.4215f)));
}

/* For @x between -125 and 127. */
INLINE Floats
binary_exp (Floats x, const bool rough)
{
  /* This leaves the nearest whole number in the lowest bits. */
  Floats rounded = x + 0x1.8p23f, f = x - (rounded - 0x1.8p23f);
  Floats high = 0.055507338f + f * (0.0096715129f + f * 0.0013264724f);
  Floats slope = rough ? 0.69328293f + f * (0.24221097f + f * 0.055008903f)
                       : 0.69314698f + f * (0.24022242f + f * high);

  return AS_FLOATS (AS_INTS (1 + f * slope) + (AS_INTS (rounded) << 23));
}

/* Below 2^-60 or so, bases and results are all but 0. */
INLINE Floats
raise (Floats base, const float exponent, const bool rough)
{
  Floats x = exponent * binary_log (AT_LEAST (base, 0x1p-60f), rough);

  return binary_exp (exponent > 1 ? AT_LEAST (x, -60.0f) : x, rough);
}

/* The signal's root lies so near 1 that a float would lose five bits of what
 * counts. So a series gives how far below 1 it lies. */
INLINE Floats
pq_to_nits (Floats signal)
{
  Floats x =
      binary_log (AT_LEAST (signal, 0x1p-24f), PRECISE) * (-M_LN2_F / PQ_M2);
  Floats gap = x *
      (1 - x * (0.5f - x * (1.0f / 6 - x * (1.0f / 24 - x * (1.0f / 120)))));

  return PQ_NITS *
      raise ((1 - PQ_C1 - gap) / (PQ_C2 - PQ_C3 + PQ_C3 * gap),
          1 / PQ_M1, PRECISE);
}

INLINE Floats
nits_to_pq (Floats nits)
{
  Floats root = raise (nits * (1 / PQ_NITS), PQ_M1, PRECISE);

  return raise ((PQ_C1 + PQ_C2 * root) / (1 + PQ_C3 * root), PQ_M2, PRECISE);
}

#define HLG_A 0.17883277f
#define HLG_B 0.28466892f
#define HLG_C 0.55991073f
#define HLG_GAMMA 1.2f
#define SDR_GAMMA 2.4f

INLINE Floats
hlg_to_scene (Floats signal)
{
  Floats high =
      binary_exp ((signal - HLG_C) * (M_LOG2E_F / HLG_A), PRECISE) + HLG_B;

  return signal <= 0.5f ? signal * signal * (1.0f / 3) : high * (1.0f / 12);
}

INLINE Floats
scene_to_hlg (Floats scene)
{
  Floats high = binary_log (AT_LEAST (12 * scene - HLG_B, 0.5f), ROUGH);

  return scene <= 1.0f / 12 ? raise (3 * scene, 0.5f, ROUGH)
                            : HLG_A * M_LN2_F * high + HLG_C;
}

INLINE Floats
luminance_of (const Floats *rgb)
{
  return 0.2627f * rgb[0] + 0.6780f * rgb[1] + 0.0593f * rgb[2];
}

INLINE void
to_nits (Floats *rgb, int transfer)
{
  if (transfer == GST_CL_TRANSFER_SDR) {
    FOR_EACH_COLOUR (i) rgb[i] = SDR_WHITE * raise (rgb[i], SDR_GAMMA, PRECISE);
  } else if (transfer == GST_CL_TRANSFER_PQ) {
    FOR_EACH_COLOUR (i) rgb[i] = pq_to_nits (rgb[i]);
  } else {
    FOR_EACH_COLOUR (i) rgb[i] = hlg_to_scene (rgb[i]);

    Floats gain = HLG_PEAK * raise (luminance_of (rgb), HLG_GAMMA - 1, ROUGH);
    FOR_EACH_COLOUR (i) rgb[i] *= gain;
  }
}

INLINE void
from_nits (Floats *rgb, int transfer)
{
  if (transfer == GST_CL_TRANSFER_SDR) {
    FOR_EACH_COLOUR (i)
    rgb[i] = raise (rgb[i] * (1 / SDR_WHITE), 1 / SDR_GAMMA, ROUGH);
  } else if (transfer == GST_CL_TRANSFER_PQ) {
    FOR_EACH_COLOUR (i) rgb[i] = nits_to_pq (rgb[i]);
  } else {
    Floats gain = 1 / HLG_PEAK *
        raise (luminance_of (rgb) * (1 / HLG_PEAK), 1 / HLG_GAMMA - 1, ROUGH);

    FOR_EACH_COLOUR (i) rgb[i] = scene_to_hlg (rgb[i] * gain);
  }
}

/* Scales all three alike, which keeps the hue. */
INLINE void
roll_off (Floats *rgb, global const GstClColourPlan *plan)
{
  Floats largest = AT_LEAST (AT_LEAST (rgb[0], rgb[1]), rgb[2]);
  Floats t =
      AT_MOST (binary_log (largest, ROUGH) * plan->slope + plan->offset, 1.0f);
  Floats rolled = plan->curve[0];

#pragma unroll
  for (int i = 1; i < CURVE_TERMS; i++)
    rolled = rolled * t + plan->curve[i];

  Floats gain = largest > plan->knee ? rolled / largest : (Floats) 1;
  FOR_EACH_COLOUR (i) rgb[i] *= gain;
}

/* These steps make the input's code values in @colours the output's R'G'B'. */
#define LIGHT_STEPS 3

INLINE void
convert_light (
    Floats *colours, global const GstClColourPlan *plan, const int step)
{
  Floats given[3] = { colours[0], colours[1], colours[2] };

  if (step == 0) {
    FOR_EACH_COLOUR (i)
    colours[i] = SATURATE (mix_colours (given, plan->decode[i]), 1.0f);
    to_nits (colours, plan->from);
  } else if (step == 1) {
    FOR_EACH_COLOUR (i)
    colours[i] = AT_LEAST (mix_colours (given, plan->primaries[i]), 0.0f);
    if (plan->knee > 0)
      roll_off (colours, plan);
  } else {
    from_nits (colours, plan->to);
    FOR_EACH_COLOUR (i) colours[i] = AT_MOST (colours[i], 1.0f);
  }
}
