/* clconvert against the reference, between streams that are drawn from a seed.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#define FORMAT(name) GST_VIDEO_FORMAT_##name
#define CHOOSE(rand, list) \
  ((list)[draw_int ((rand), 0, G_N_ELEMENTS (list) - 1)])

typedef struct {
  GstVideoFormat in, out;
} Pair;

typedef struct {
  GRand *rand;
  GstVideoInfo in, out;
  GString *settings;
  guint peak;
} Case;

static void
case_clear (Case *self)
{
  g_rand_free (self->rand);
  g_string_free (self->settings, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Case, case_clear)

static const gchar *const interpolations[] = { "nearest", "lower", "bilinear",
  "cosine", "bicubic", "catmull-rom", "lanczos" };

/* Between them: planar, semi-planar and packed, grey, alpha and 16 bits. */
static const Pair varied_pairs[] = { { FORMAT (NV12), FORMAT (RGB) },
  { FORMAT (BGRx), FORMAT (NV12) }, { FORMAT (YUY2), FORMAT (I420) },
  { FORMAT (P010_10LE), FORMAT (NV12) }, { FORMAT (A420), FORMAT (RGBA) },
  { FORMAT (RGBA), FORMAT (A420) }, { FORMAT (I420), FORMAT (GRAY16_LE) },
  { FORMAT (Y444_16LE), FORMAT (P010_10LE) } };

static void
set_size (GstVideoInfo *info, gint width, gint height)
{
  info->width = width;
  info->height = height;
}

static void
draw_side (GRand *rand, GstVideoFormat format, GstVideoInfo *info)
{
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED,
    GST_VIDEO_CHROMA_SITE_V_COSITED };
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020,
    GST_VIDEO_COLOR_MATRIX_SMPTE240M, GST_VIDEO_COLOR_MATRIX_FCC };
  /* Within each of these two lists, all count as one. */
  static const GstVideoTransferFunction transfers[] = {
    GST_VIDEO_TRANSFER_BT709, GST_VIDEO_TRANSFER_SRGB,
    GST_VIDEO_TRANSFER_GAMMA22, GST_VIDEO_TRANSFER_BT2020_10
  };
  static const GstVideoColorPrimaries primaries[] = {
    GST_VIDEO_COLOR_PRIMARIES_BT709, GST_VIDEO_COLOR_PRIMARIES_SMPTE170M,
    GST_VIDEO_COLOR_PRIMARIES_BT470BG, GST_VIDEO_COLOR_PRIMARIES_BT470M
  };

  gst_video_info_set_format (info, format, 1, 1);
  info->width = draw_skewed (rand, 1, 40, 150);
  info->height = draw_skewed (rand, 1, 20, 70);
  info->fps_n = 25;
  info->colorimetry.transfer = CHOOSE (rand, transfers);
  info->colorimetry.primaries = CHOOSE (rand, primaries);
  if (draw_one_in (rand, 3))
    info->colorimetry.range = GST_VIDEO_INFO_IS_YUV (info)
        ? GST_VIDEO_COLOR_RANGE_0_255
        : GST_VIDEO_COLOR_RANGE_16_235;
  if (!GST_VIDEO_INFO_IS_RGB (info))
    info->colorimetry.matrix = CHOOSE (rand, matrices);
  if (GST_VIDEO_INFO_IS_YUV (info))
    info->chroma_site = CHOOSE (rand, sites);
}

/* Progressive SDR of any two sizes, stretched to fill the output. */
static Case
draw_plain_case (Pair pair, guint32 seed)
{
  guint32 seeds[] = { pair.in, pair.out, seed };
  Case self = { g_rand_new_with_seed_array (seeds, G_N_ELEMENTS (seeds)),
    .settings = g_string_new ("add-borders=false") };

  draw_side (self.rand, pair.in, &self.in);
  draw_side (self.rand, pair.out, &self.out);
  g_string_append_printf (
      self.settings, " interpolation=%s", CHOOSE (self.rand, interpolations));
  draw_choice (self.settings, self.rand, "dither", "true false");
  return self;
}

static void
keep_size (Case *self)
{
  set_size (&self->out, self->in.width, self->in.height);
}

static void
add_fields (Case *self)
{
  self->in.interlace_mode = self->out.interlace_mode =
      draw_one_in (self->rand, 3) ? GST_VIDEO_INTERLACE_MODE_MIXED
                                  : GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
}

/* It may reach past the picture. */
static void
add_crop (Case *self)
{
  gint x = draw_int (self->rand, 0, self->in.width - 1);
  gint y = draw_int (self->rand, 0, self->in.height - 1);
  gint width = draw_int (self->rand, 1, self->in.width);
  gint height = draw_int (self->rand, 1, self->in.height);

  g_string_append_printf (
      self->settings, " crop=%d,%d,%d,%d", x, y, width, height);
  if (draw_one_in (self->rand, 3))
    set_size (&self->out, MIN (width, self->in.width - x),
        MIN (height, self->in.height - y));
}

static void
add_borders (Case *self)
{
  g_string_append_printf (self->settings,
      " add-borders=true background-color=0x%08x", g_rand_int (self->rand));
  if (draw_one_in (self->rand, 3)) {
    self->in.par_n = draw_int (self->rand, 1, 3);
    self->out.par_d = draw_int (self->rand, 1, 3);
  }
}

static void
draw_light (GRand *rand, GstVideoInfo *info)
{
  static const GstVideoTransferFunction transfers[] = {
    GST_VIDEO_TRANSFER_BT709, GST_VIDEO_TRANSFER_SMPTE2084,
    GST_VIDEO_TRANSFER_ARIB_STD_B67
  };
  static const GstVideoColorPrimaries primaries[] = {
    GST_VIDEO_COLOR_PRIMARIES_BT709, GST_VIDEO_COLOR_PRIMARIES_BT709,
    GST_VIDEO_COLOR_PRIMARIES_BT2020, GST_VIDEO_COLOR_PRIMARIES_BT2020,
    GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432, GST_VIDEO_COLOR_PRIMARIES_SMPTERP431,
    GST_VIDEO_COLOR_PRIMARIES_ADOBERGB
  };

  info->colorimetry.transfer = CHOOSE (rand, transfers);
  info->colorimetry.primaries = CHOOSE (rand, primaries);
}

static void
add_light (Case *self)
{
  static const guint peaks[] = { 0, 0, 150, 400, 1000, 4000, 10000 };

  draw_light (self->rand, &self->in);
  draw_light (self->rand, &self->out);
  self->peak = CHOOSE (self->rand, peaks);
  draw_choice (self->settings, self->rand, "tone-map", "true true true false");
}

static void
add_any (Case *self)
{
  static void (*const additions[]) (
      Case *) = { keep_size, add_fields, add_crop, add_borders, add_light };

  for (gsize i = 0; i < G_N_ELEMENTS (additions); i++)
    if (draw_one_in (self->rand, 4))
      additions[i](self);
}

static Rig *
start_case (const Case *self)
{
  g_autoptr (GstCaps) in = gst_video_info_to_caps (&self->in);
  g_autoptr (GstCaps) out = gst_video_info_to_caps (&self->out);
  g_autofree gchar *from = gst_caps_to_string (in);
  g_autofree gchar *to = gst_caps_to_string (out);
  Rig *rig = rig_new ("clconvert %s ! %s", self->settings->str, to);
  g_autofree gchar *launch = rig->label;

  rig->label = g_strdup_printf ("%s ! %s (peak %u)", from, launch, self->peak);
  return rig;
}

static Picture *
draw_input (const Case *self)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&self->in);
  GstVideoInfo info;

  /* The reference must see what the element reads from the caps. */
  fail_unless (gst_video_info_from_caps (&info, caps));

  Picture *input = picture_new_for_info (&info);
  Content content = draw_one_in (self->rand, 2)
      ? CONTENT_NOISE
      : draw_int (self->rand, 0, N_CONTENTS - 1);
  picture_fill (input, content, g_rand_int (self->rand));
  if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    input->interlaced = draw_one_in (self->rand, 2);
  input->peak = self->peak;
  return input;
}

/* Two frames: one from foreign memory with any strides, one from the pool. */
static void
check_case (const Case *self)
{
  g_autoptr (Rig) rig = start_case (self);
  Layout layout;

  for (gint plane = 0; plane < GST_VIDEO_MAX_PLANES; plane++) {
    layout.row_padding[plane] = draw_skewed (self->rand, 0, 3, 70);
    layout.gap[plane] = draw_skewed (self->rand, 0, 3, 300);
  }
  rig->layout = &layout;
  if (draw_one_in (self->rand, 2))
    gst_harness_add_propose_allocation_meta (
        rig->harness, GST_VIDEO_META_API_TYPE, NULL);

  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Picture) input = draw_input (self);

    rig->pooled = frame == 1;
    rig_check (rig, input);
  }
}

static void
check_pair (Pair pair, guint32 n_cases, void (*add) (Case *))
{
  for (guint32 seed = 0; seed < n_cases; seed++) {
    g_auto (Case) with = draw_plain_case (pair, seed);

    add (&with);
    check_case (&with);
  }
}

static gboolean
tests_all_formats (void)
{
  return g_strcmp0 (g_getenv ("TEST_FORMATS"), "all") == 0;
}

/* In the sample, each format is read once and written once. */
GST_START_TEST (pairs_of_formats_match_the_reference)
{
  for (gint i = 0; i < PICTURE_N_FORMATS; i++) {
    Pair pair = { picture_formats[__i__], picture_formats[i] };
    gboolean is_in_sample = i == (17 * __i__ + 5) % PICTURE_N_FORMATS;

    if (tests_all_formats () || is_in_sample)
      check_pair (pair, 4, add_any);
  }
}
GST_END_TEST;

/* No crop, no bars and the default interpolation, as the tuned paths ask. */
static void
add_common_size (Case *self)
{
  static const gint halves[] = { 2, 2, 2, 1, 3, 4, 6 };
  gint width = 2 * draw_int (self->rand, 1, 50);
  gint height = 2 * draw_int (self->rand, 1, 12);
  gint factor = CHOOSE (self->rand, halves);

  set_size (&self->in, width * factor / 2, height * factor / 2);
  set_size (&self->out, width, height);
  g_string_append (self->settings, " interpolation=catmull-rom");
}

GST_START_TEST (common_pairs_match_the_reference)
{
  static const GstVideoFormat sources[] = { FORMAT (NV12), FORMAT (I420),
    FORMAT (YUY2), FORMAT (P010_10LE) };
  static const GstVideoFormat targets[] = { FORMAT (RGB), FORMAT (BGRx),
    FORMAT (NV12) };

  for (gsize i = 0; i < G_N_ELEMENTS (sources) * G_N_ELEMENTS (targets); i++) {
    GstVideoFormat a = sources[i / G_N_ELEMENTS (targets)];
    GstVideoFormat b = targets[i % G_N_ELEMENTS (targets)];

    for (gint back = 0; back < 2; back++) {
      Pair pair = { back ? b : a, back ? a : b };

      check_pair (pair, 6, add_common_size);
      check_pair (pair, 4, keep_size);
    }
  }
}
GST_END_TEST;

GST_START_TEST (every_interpolation_shrinks_and_enlarges)
{
  static const gint sizes[][4] = { { 1, 1, 1, 1 }, { 1, 1, 7, 5 },
    { 7, 5, 1, 1 }, { 2, 3, 3, 2 }, { 64, 32, 32, 16 }, { 32, 16, 64, 32 },
    { 101, 9, 13, 31 }, { 9, 101, 31, 13 }, { 67, 35, 66, 36 },
    { 700, 6, 9, 6 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (interpolations); j++) {
      g_auto (Case) with = draw_plain_case (
          varied_pairs[(i + j) % G_N_ELEMENTS (varied_pairs)], i);

      set_size (&with.in, sizes[i][0], sizes[i][1]);
      set_size (&with.out, sizes[i][2], sizes[i][3]);
      g_string_append_printf (
          with.settings, " interpolation=%s", interpolations[j]);
      check_case (&with);
    }
  }
}
GST_END_TEST;

GST_START_TEST (the_largest_factors_match_the_reference)
{
  static const struct {
    Pair pair;
    gint sizes[4];
  } cases[] = {
    { { FORMAT (NV12), FORMAT (RGB) }, { 16384, 1, 1, 16384 } },
    { { FORMAT (NV12), FORMAT (RGB) }, { 1, 16384, 16384, 1 } },
    { { FORMAT (GRAY16_LE), FORMAT (GRAY16_LE) }, { 16384, 2, 16383, 3 } },
    { { FORMAT (GRAY16_LE), FORMAT (GRAY16_LE) }, { 2, 16383, 3, 16384 } },
    { { FORMAT (GRAY16_LE), FORMAT (GRAY16_LE) }, { 4096, 4096, 1, 1 } },
    { { FORMAT (BGRx), FORMAT (NV12) }, { 2, 2, 1500, 1500 } },
  };
  const gint *sizes = cases[__i__].sizes;
  g_auto (Case) with = draw_plain_case (cases[__i__].pair, 0);

  set_size (&with.in, sizes[0], sizes[1]);
  set_size (&with.out, sizes[2], sizes[3]);
  g_string_append (with.settings, " interpolation=lanczos");

  g_autoptr (Rig) rig = start_case (&with);
  g_autoptr (Picture) input = draw_input (&with);
  g_autoptr (Picture) output = rig_filter (rig, input);

  reference_push (rig->reference, input);
  g_autofree gchar *mismatch =
      reference_compare (rig->reference, output, 1 + sizes[3] / 64);
  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}
GST_END_TEST;

/* Wide enough for several tiles, at factors on both sides of those that fit. */
static void
add_width (Case *self)
{
  self->in.width = draw_int (self->rand, 130, 1500);
  self->out.width = MAX (self->in.width / draw_int (self->rand, 1, 30), 20) +
      draw_skewed (self->rand, 0, 40, 900);
  self->in.height = MIN (self->in.height, 11);
  self->out.height = MIN (self->out.height, 9);
  add_any (self);
}

GST_START_TEST (wide_pictures_match_the_reference)
{
  check_pair (varied_pairs[__i__], 12, add_width);
}
GST_END_TEST;

GST_START_TEST (crops_match_the_reference)
{
  check_pair (varied_pairs[__i__], 10, add_crop);
}
GST_END_TEST;

GST_START_TEST (borders_match_the_reference)
{
  check_pair (varied_pairs[__i__], 10, add_borders);
}
GST_END_TEST;

static void
add_framed_fields (Case *self)
{
  add_fields (self);
  if (draw_one_in (self->rand, 3))
    keep_size (self);
  /* A field can lack a row of chroma, or a row of chroma its second of alpha.
   */
  if (draw_one_in (self->rand, 3))
    self->in.height = draw_int (self->rand, 1, 6);
  if (draw_one_in (self->rand, 3))
    add_crop (self);
  if (draw_one_in (self->rand, 3))
    add_borders (self);
}

GST_START_TEST (fields_match_the_reference)
{
  check_pair (varied_pairs[__i__], 40, add_framed_fields);
}
GST_END_TEST;

static void
add_light_at_any_size (Case *self)
{
  add_light (self);
  if (draw_one_in (self->rand, 2))
    keep_size (self);
}

GST_START_TEST (wide_primaries_and_hdr_match_the_reference)
{
  check_pair (varied_pairs[__i__], 20, add_light_at_any_size);
}
GST_END_TEST;

/* Whether the two hold the same samples, but for alpha and padding. */
static gboolean
is_a_repacking (Pair pair)
{
  const GstVideoFormatInfo *a = gst_video_format_get_info (pair.in);
  const GstVideoFormatInfo *b = gst_video_format_get_info (pair.out);
  const guint kinds = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB;

  return a != b && (a->flags & kinds) == (b->flags & kinds) &&
      a->depth[0] == b->depth[0] && a->w_sub[1] == b->w_sub[1] &&
      a->h_sub[1] == b->h_sub[1];
}

static void
check_repacking (Pair pair)
{
  g_auto (Case) with = draw_plain_case (pair, 0);

  keep_size (&with);
  with.out.colorimetry = with.in.colorimetry;
  with.out.chroma_site = with.in.chroma_site;
  if (draw_one_in (with.rand, 3))
    add_fields (&with);

  g_autoptr (Rig) rig = start_case (&with);
  g_autoptr (Picture) input = draw_input (&with);
  gboolean keeps_alpha = GST_VIDEO_INFO_HAS_ALPHA (&with.in) &&
      GST_VIDEO_INFO_HAS_ALPHA (&with.out);

  if (keeps_alpha)
    scene_add_block (input, 3, (GstVideoRectangle){ 1, 0, 9, 9 }, 0);

  g_autoptr (Picture) output = rig_filter (rig, input);
  for (gint c = 0; c < output->n_components; c++) {
    const Component *to = &output->components[c];

    for (gint i = 0; i < to->width * to->height; i++) {
      gint wanted =
          c < 3 || keeps_alpha ? input->components[c].samples[i] : to->max;

      if (to->samples[i] != wanted)
        rig_fail (rig, "sample %d of component %d is %d, not %d", i, c,
            to->samples[i], wanted);
    }
  }
}

/* In the sample, each format goes to the next one that it can. */
GST_START_TEST (a_repacking_is_exact)
{
  for (gint from = 0; from < PICTURE_N_FORMATS; from++) {
    for (gint i = 1; i < PICTURE_N_FORMATS; i++) {
      Pair pair = { picture_formats[from],
        picture_formats[(from + i) % PICTURE_N_FORMATS] };

      if (!is_a_repacking (pair))
        continue;
      check_repacking (pair);
      if (!tests_all_formats ())
        break;
    }
  }
}
GST_END_TEST;

static Suite *
convert_suite (void)
{
  Suite *suite = suite_create ("convert");
  TCase *tcase = suite_add_case_with_device (suite, "convert");
  const gint n_varied = G_N_ELEMENTS (varied_pairs);

  tcase_add_loop_test (
      tcase, pairs_of_formats_match_the_reference, 0, PICTURE_N_FORMATS);
  tcase_add_test (tcase, common_pairs_match_the_reference);
  tcase_add_test (tcase, every_interpolation_shrinks_and_enlarges);
  tcase_add_loop_test (tcase, the_largest_factors_match_the_reference, 0, 6);
  tcase_add_loop_test (tcase, wide_pictures_match_the_reference, 0, n_varied);
  tcase_add_loop_test (tcase, crops_match_the_reference, 0, n_varied);
  tcase_add_loop_test (tcase, borders_match_the_reference, 0, n_varied);
  tcase_add_loop_test (tcase, fields_match_the_reference, 0, n_varied);
  tcase_add_loop_test (
      tcase, wide_primaries_and_hdr_match_the_reference, 0, n_varied);
  tcase_add_test (tcase, a_repacking_is_exact);
  return suite;
}

GST_CHECK_MAIN (convert);
