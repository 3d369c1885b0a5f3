/* How code values stand for colours, and the way from one kind to another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcolour.h"

#include <math.h>

/* A factor that moves no code value, and is only left of rounding. */
#define NEGLIGIBLE 1e-10

/* Each row has three factors and a constant. */
typedef struct {
  gdouble rows[3][4];
} Matrix;

static const Matrix identity = { { { 1 }, { 0, 1 }, { 0, 0, 1 } } };

/* Applies @first, and then @second. */
static Matrix
multiply (Matrix second, Matrix first)
{
  Matrix product = { 0 };

  for (gint i = 0; i < 3; i++) {
    product.rows[i][3] = second.rows[i][3];
    for (gint j = 0; j < 4; j++) {
      for (gint k = 0; k < 3; k++)
        product.rows[i][j] += second.rows[i][k] * first.rows[k][j];
    }
  }
  return product;
}

static Matrix
invert (Matrix matrix)
{
  gdouble (*m)[4] = matrix.rows, determinant = 0;
  Matrix inverse = { 0 };

  for (gint i = 0; i < 3; i++) {
    for (gint j = 0; j < 3; j++) {
      gint a = (j + 1) % 3, b = (j + 2) % 3, c = (i + 1) % 3, d = (i + 2) % 3;

      inverse.rows[i][j] = m[a][c] * m[b][d] - m[a][d] * m[b][c];
    }
    determinant += m[0][i] * inverse.rows[i][0];
  }
  for (gint i = 0; i < 3; i++) {
    for (gint j = 0; j < 3; j++) {
      inverse.rows[i][j] /= determinant;
      inverse.rows[i][3] -= inverse.rows[i][j] * m[j][3];
    }
  }
  return inverse;
}

/* From R'G'B' to @info's code values, with the luma of @model. Grey gets a
 * chroma that is 0 where it is neutral. */
static Matrix
find_encoding (const GstVideoInfo *info, const GstVideoInfo *model)
{
  gint offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  Matrix range = identity;
  gdouble kr, kb;

  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, offsets, scales);
  for (guint i = 0; i < MIN (GST_VIDEO_INFO_N_COMPONENTS (info), 3); i++) {
    range.rows[i][i] = scales[i];
    range.rows[i][3] = offsets[i];
  }
  if (GST_VIDEO_INFO_IS_RGB (info))
    return range;

  if (!gst_video_color_matrix_get_Kr_Kb (model->colorimetry.matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);

  gdouble kg = 1 - kr - kb, blue = 2 - 2 * kb, red = 2 - 2 * kr;
  return multiply (range,
      (Matrix){ { { kr, kg, kb }, { -kr / blue, -kg / blue, 0.5 },
          { 0.5, -kg / red, -kb / red } } });
}

static gint
largest_value (const GstVideoInfo *info)
{
  return (1 << GST_VIDEO_INFO_COMP_DEPTH (info, 0)) - 1;
}

void
gst_cl_colour_from_argb (guint argb, const GstVideoInfo *info, gint values[4])
{
  Matrix encoding = find_encoding (info, info);
  guint alpha = GST_VIDEO_INFO_HAS_ALPHA (info) ? argb >> 24 : 0xff;

  for (gint i = 0; i < 3; i++) {
    gdouble value = encoding.rows[i][3];

    for (gint j = 0; j < 3; j++)
      value += encoding.rows[i][j] * (argb >> (16 - 8 * j) & 0xff) / 255;
    values[i] = CLAMP ((gint) round (value), 0, largest_value (info));
  }
  values[3] = (gint) round (alpha / 255.0 * largest_value (info));
}

guint64
gst_cl_colour_pack (
    const GstClPicture *picture, guint index, const gint values[4])
{
  const GstClPlane *plane = &picture->planes[index];
  guint64 opaque = gst_cl_plane_max_value (plane);
  guint64 lanes[] = { opaque, opaque, opaque, opaque }, pixel = 0;

  for (guint i = 0; i < picture->n_components; i++) {
    if (gst_cl_picture_plane_of (picture, i) == index)
      lanes[picture->lane_of[i]] = values[i];
  }
  for (gint lane = 0; lane < plane->step; lane++) {
    pixel |= lanes[lane] << (lane * 8 * gst_cl_plane_sample_bytes (plane) +
                 plane->shift);
  }
  return pixel;
}

static GstClTransfer
transfer_of (const GstVideoInfo *info)
{
  if (info->colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return GST_CL_TRANSFER_PQ;
  return info->colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67
      ? GST_CL_TRANSFER_HLG
      : GST_CL_TRANSFER_SDR;
}

/* As in players, those of standard video all count as one. */
static GstVideoColorPrimaries
primaries_of (const GstVideoInfo *info)
{
  switch (info->colorimetry.primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEST428:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return info->colorimetry.primaries;
    default:
      return GST_VIDEO_COLOR_PRIMARIES_BT709;
  }
}

/* From linear RGB to XYZ, scaled so that white is (1, 1, 1). */
static Matrix
find_primaries (GstVideoColorPrimaries primaries)
{
  const GstVideoColorPrimariesInfo *p =
      gst_video_color_primaries_get_info (primaries);
  gdouble wz = 1 - p->Wx - p->Wy;
  Matrix xyz = { { { p->Rx / p->Wx, p->Gx / p->Wx, p->Bx / p->Wx },
      { p->Ry / p->Wy, p->Gy / p->Wy, p->By / p->Wy },
      { (1 - p->Rx - p->Ry) / wz, (1 - p->Gx - p->Gy) / wz,
          (1 - p->Bx - p->By) / wz } } };
  Matrix back = invert (xyz), strengths = { 0 };

  for (gint i = 0; i < 3; i++)
    strengths.rows[i][i] = back.rows[i][0] + back.rows[i][1] + back.rows[i][2];
  return multiply (xyz, strengths);
}

static gdouble
nits_to_pq (gdouble nits)
{
  gdouble root = pow (nits / PQ_NITS, PQ_M1);

  return pow ((PQ_C1 + PQ_C2 * root) / (1 + PQ_C3 * root), PQ_M2);
}

static gdouble
pq_to_nits (gdouble signal)
{
  gdouble root = pow (signal, 1.0 / PQ_M2);

  return PQ_NITS * pow ((root - PQ_C1) / (PQ_C2 - PQ_C3 * root), 1.0 / PQ_M1);
}

/* BT.2390's spline lies in PQ, to and from which a kernel would take six
 * powers. So it gets the polynomial that meets it at Chebyshev's nodes. */
static void
plan_roll_off (GstClColourPlan *plan, gdouble peak_nits, gdouble limit_nits)
{
  gdouble peak = nits_to_pq (peak_nits), limit = nits_to_pq (limit_nits);
  gdouble knee = 1.5 * limit - 0.5 * peak, room = peak - knee;
  gdouble low = log2 (pq_to_nits (knee)), half = (log2 (peak_nits) - low) / 2;
  gdouble nodes[CURVE_TERMS], terms[CURVE_TERMS];

  for (gint i = 0; i < CURVE_TERMS; i++) {
    nodes[i] = cos (G_PI * i / (CURVE_TERMS - 1));

    gdouble t = (nits_to_pq (exp2 (low + half * (nodes[i] + 1))) - knee) / room;
    terms[i] = pq_to_nits (knee +
        t * ((limit - knee) * t * (3 - 2 * t) + room * (1 - t) * (1 - t)));
  }
  /* Newton's divided differences, and then their powers. */
  for (gint order = 1; order < CURVE_TERMS; order++) {
    for (gint i = CURVE_TERMS - 1; i >= order; i--)
      terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  for (gint node = CURVE_TERMS - 2; node >= 0; node--) {
    for (gint i = node; i < CURVE_TERMS - 1; i++)
      terms[i] -= nodes[node] * terms[i + 1];
  }

  plan->knee = (cl_float) exp2 (low);
  plan->slope = (cl_float) (1 / half);
  plan->offset = (cl_float) (-low / half - 1);
  for (gint i = 0; i < CURVE_TERMS; i++)
    plan->curve[i] = (cl_float) terms[CURVE_TERMS - 1 - i];
}

static void
store_matrix (cl_float rows[][4], Matrix matrix)
{
  for (gint i = 0; i < 3; i++) {
    for (gint j = 0; j < 4; j++) {
      gdouble value = matrix.rows[i][j];

      rows[i][j] = fabs (value) > NEGLIGIBLE ? (cl_float) value : 0;
    }
  }
}

static void
plan_light (GstClColourPlan *plan, const GstClResampling *resampling)
{
  const GstVideoInfo *in = resampling->in, *out = resampling->out;
  gboolean keeps_primaries = primaries_of (in) == primaries_of (out) ||
      GST_VIDEO_INFO_IS_GRAY (in) || GST_VIDEO_INFO_IS_GRAY (out);
  gdouble peaks[] = { SDR_WHITE, MIN (resampling->peak, PQ_NITS), HLG_PEAK };

  plan->from = transfer_of (in);
  plan->to = transfer_of (out);
  plan->through_light = plan->from != plan->to || !keeps_primaries;
  store_matrix (plan->primaries,
      keeps_primaries ? identity
                      : multiply (invert (find_primaries (primaries_of (out))),
                            find_primaries (primaries_of (in))));
  if (plan->to != GST_CL_TRANSFER_PQ && peaks[plan->from] > peaks[plan->to])
    plan_roll_off (plan, peaks[plan->from], peaks[plan->to]);
}

GstClColourPlan
gst_cl_colour_plan (const GstClResampling *resampling)
{
  const GstVideoInfo *in = resampling->in, *out = resampling->out;
  /* Grey is the luma of YUV as it is. */
  gboolean takes_luma =
      GST_VIDEO_INFO_IS_GRAY (out) && GST_VIDEO_INFO_IS_YUV (in);
  Matrix decode = invert (find_encoding (in, in));
  Matrix encode = find_encoding (out, takes_luma ? in : out);
  GstClColourPlan plan = {
    .dithers = resampling->dither && largest_value (in) > largest_value (out),
  };

  for (gint i = 0; GST_VIDEO_INFO_IS_GRAY (in) && i < 3; i++)
    decode.rows[i][1] = decode.rows[i][2] = 0;
  if (resampling->stretches_values) {
    decode = encode = identity;
    for (gint i = 0; i < 3; i++)
      encode.rows[i][i] = (gdouble) largest_value (out) / largest_value (in);
  }
  plan_light (&plan, resampling);
  store_matrix (plan.decode, decode);
  store_matrix (
      plan.encode, plan.through_light ? encode : multiply (encode, decode));

  if (GST_VIDEO_INFO_HAS_ALPHA (in) && GST_VIDEO_INFO_HAS_ALPHA (out))
    plan.alpha_factor =
        (cl_float) largest_value (out) / (cl_float) largest_value (in);
  else
    plan.encode[3][3] = (cl_float) largest_value (out);
  plan.weighs_by_alpha = plan.alpha_factor > 0 && !resampling->ignores_alpha;
  gst_cl_colour_from_argb (resampling->background, out, plan.background);
  return plan;
}

gint
gst_cl_colour_plan_get_sources (const GstClColourPlan *plan, gint component)
{
  gint sources = 0;

  for (gint i = 0; i < 3; i++) {
    gboolean counts = plan->through_light ? plan->decode[0][i] != 0 ||
            plan->decode[1][i] != 0 || plan->decode[2][i] != 0
                                          : plan->encode[component][i] != 0;

    sources |= counts << i;
  }
  return sources;
}
