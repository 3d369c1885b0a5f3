/* The caps that clconvert settles on, beside those of videoconvertscale.
 *
 * Neither element is started, so thousands of cases need no kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "filters/draw.h"

#include <gst/base/gstbasetransform.h>
#include <math.h>

#define N_CASES 4000
#define SEED 1

#define PICK(rand, ...) \
  ((const gchar *[]){ __VA_ARGS__ })[g_rand_int_range ( \
      rand, 0, G_N_ELEMENTS (((const gchar *[]){ __VA_ARGS__ })))]

#define MASTERED \
  "mastering-display-info=(string)" \
  "35400:14600:8500:39850:6550:2300:15635:16450:40000000:1"
#define LIT "content-light-level=(string)600:200"
#define HDR10 "colorimetry=bt2100-pq, " MASTERED ", " LIT
#define HD "width=1280, height=720"
#define SQUARE "pixel-aspect-ratio=1/1"

static GstCaps *
parse_video (const gchar *fields)
{
  g_autofree gchar *text = g_strconcat ("video/x-raw, ", fields, NULL);
  GstCaps *caps = gst_caps_from_string (text);

  fail_unless (caps != NULL, "cannot read %s", text);
  return caps;
}

/* Takes GstBaseTransform's steps. The result is empty if they fail. */
static GstCaps *
settle (GstElement *element, GstCaps *input, GstCaps *downstream)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (element);
  GstBaseTransformClass *klass = GST_BASE_TRANSFORM_GET_CLASS (trans);
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (trans->srcpad);
  g_autoptr (GstCaps) filter =
      gst_caps_intersect_full (downstream, all, GST_CAPS_INTERSECT_FIRST);
  GstCaps *allowed = klass->transform_caps (trans, GST_PAD_SINK, input, filter);

  return gst_caps_is_empty (allowed)
      ? allowed
      : klass->fixate_caps (trans, GST_PAD_SINK, input, allowed);
}

static const GstVideoFormatInfo *
draw_format (GRand *rand)
{
  return gst_video_format_get_info (
      picture_formats[g_rand_int_range (rand, 0, PICTURE_N_FORMATS)]);
}

static gint
draw_side (GRand *rand)
{
  return draw_int (rand, 16, 2000);
}

static gchar *
draw_input (GRand *rand)
{
  const GstVideoFormatInfo *format = draw_format (rand);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "format=%s, framerate=25/1", format->name);
  g_string_append_printf (text, ", width=%d", draw_side (rand));
  g_string_append_printf (text, ", height=%d", draw_side (rand));
  g_string_append (text,
      PICK (rand, ", " SQUARE, ", " SQUARE, ", pixel-aspect-ratio=16/15",
          ", pixel-aspect-ratio=10/11"));
  g_string_append (text, PICK (rand, "", "", ", interlace-mode=interleaved"));
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (format)) {
    g_string_append (text,
        PICK (rand, "", ", colorimetry=bt601", ", colorimetry=bt709",
            ", colorimetry=bt2020", ", colorimetry=(string)1:4:7:1"));
    g_string_append (
        text, PICK (rand, "", ", chroma-site=jpeg", ", chroma-site=mpeg2"));
  } else if (GST_VIDEO_FORMAT_INFO_IS_RGB (format)) {
    g_string_append (text, PICK (rand, "", ", colorimetry=sRGB"));
  }
  return g_string_free (text, FALSE);
}

static void
draw_limits (GString *text, GRand *rand, const gchar *side)
{
  gint kind = draw_int (rand, 0, 2), least = draw_side (rand);

  if (kind == 0) {
    g_string_append_printf (text, ", %s=%d", side, least);
  } else {
    g_string_append_printf (text, ", %s=[%d, %d]", side, kind == 1 ? least : 1,
        kind == 1 ? least + draw_side (rand) : 16384);
  }
}

static gchar *
draw_downstream (GRand *rand, const GstVideoInfo *in)
{
  GString *text = g_string_new ("format={");

  for (gint n = draw_int (rand, 0, 4); n > 0; n--)
    g_string_append_printf (text, "%s, ", draw_format (rand)->name);
  g_string_append_printf (text, "%s}",
      (draw_int (rand, 0, 3) ? draw_format (rand) : in->finfo)->name);
  draw_limits (text, rand, "width");
  draw_limits (text, rand, "height");
  g_string_append (text,
      PICK (rand, "", "", ", " SQUARE, ", " SQUARE, ", pixel-aspect-ratio=4/3",
          ", pixel-aspect-ratio=[1/2, 2/1]"));
  g_string_append (text,
      PICK (rand, "", "", "", ", colorimetry=bt709",
          GST_VIDEO_INFO_IS_YUV (in) ? ", colorimetry={bt601, bt709}" : ""));
  g_string_append (text, PICK (rand, "", "", "", ", chroma-site=mpeg2"));
  return g_string_free (text, FALSE);
}

static gdouble
measure_distortion (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return fabs (log ((gdouble) in->width * in->par_n / in->height / in->par_d /
      out->width / out->par_n * out->height * out->par_d));
}

static guint
count_kept_bits (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return MIN (in->finfo->depth[0], out->finfo->depth[0]);
}

typedef enum {
  SAME,
  KEEPS_MORE,
  WORSE
} Verdict;

static Verdict
judge (gboolean is_same, gboolean keeps_more)
{
  return is_same ? SAME : keeps_more ? KEEPS_MORE : WORSE;
}

static Verdict
compare (
    const GstVideoInfo *in, const GstVideoInfo *ours, const GstVideoInfo *stock)
{
  Verdict size =
      judge (ours->width == stock->width && ours->height == stock->height &&
              ours->par_n == stock->par_n && ours->par_d == stock->par_d,
          measure_distortion (in, ours) < measure_distortion (in, stock));

  if (ours->interlace_mode != stock->interlace_mode)
    return WORSE;
  /* videoconvertscale counts 16 bits in P010, and any loss of depth as one. */
  if (ours->finfo != stock->finfo) {
    return MAX (size,
        judge (FALSE,
            in->finfo->depth[0] > 8 &&
                count_kept_bits (in, ours) >= count_kept_bits (in, stock)));
  }
  /* What caps imply depends on the height. */
  if (size != SAME)
    return size;

  Verdict colour = judge (
      gst_video_colorimetry_is_equal (&ours->colorimetry, &stock->colorimetry),
      ours->colorimetry.primaries == in->colorimetry.primaries ||
          ours->colorimetry.matrix == in->colorimetry.matrix);
  /* Siting means nothing without subsampling, and none means centred. */
  gint mask = ours->finfo->w_sub[1] ? GST_VIDEO_CHROMA_SITE_COSITED : 0;
  Verdict site = judge (!((ours->chroma_site ^ stock->chroma_site) & mask),
      !((ours->chroma_site ^ in->chroma_site) & mask));

  return MAX (colour, site);
}

GST_START_TEST (it_chooses_as_videoconvertscale_does_or_keeps_more)
{
  g_autoptr (GstElement) ours = gst_element_factory_make ("clconvert", NULL);
  g_autoptr (GstElement) stock =
      gst_element_factory_make ("videoconvertscale", NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (SEED);
  gint n_same = 0;

  for (gint i = 0; i < N_CASES; i++) {
    g_autofree gchar *given = draw_input (rand);
    g_autoptr (GstCaps) input = parse_video (given);
    GstVideoInfo in, our_info, stock_info;

    fail_unless (gst_video_info_from_caps (&in, input));

    g_autofree gchar *asked = draw_downstream (rand, &in);
    g_autoptr (GstCaps) downstream = parse_video (asked);
    g_autoptr (GstCaps) our_caps = settle (ours, input, downstream);
    g_autoptr (GstCaps) stock_caps = settle (stock, input, downstream);
    g_autofree gchar *our_text = gst_caps_to_string (our_caps);
    g_autofree gchar *stock_text = gst_caps_to_string (stock_caps);

    fail_unless (gst_caps_is_fixed (our_caps) &&
            gst_caps_is_subset (our_caps, downstream) &&
            gst_video_info_from_caps (&our_info, our_caps),
        "%s\nfor %s\ngives %s", given, asked, our_text);
    fail_unless (gst_video_info_from_caps (&stock_info, stock_caps));

    Verdict verdict = compare (&in, &our_info, &stock_info);
    fail_if (verdict == WORSE, "%s\nfor %s\ngives %s\nand not %s", given, asked,
        our_text, stock_text);
    n_same += verdict == SAME;
  }
  fail_unless (n_same > N_CASES * 3 / 4, "only %d are the same", n_same);
}
GST_END_TEST;

typedef struct {
  /* The fields of video/x-raw. No @output means that none will do. */
  const gchar *input, *downstream, *output;
} Case;

static void
check_cases (const Case *cases, gsize count)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("clconvert", NULL);

  for (const Case *one = cases; one < cases + count; one++) {
    g_autoptr (GstCaps) input = parse_video (one->input);
    g_autoptr (GstCaps) downstream = parse_video (one->downstream);
    g_autoptr (GstCaps) expected =
        one->output ? parse_video (one->output) : gst_caps_new_empty ();
    g_autoptr (GstCaps) actual = settle (element, input, downstream);

    for (guint i = 0; i < gst_caps_get_size (actual); i++)
      gst_structure_remove_field (
          gst_caps_get_structure (actual, i), "framerate");

    g_autofree gchar *text = gst_caps_to_string (actual);
    fail_unless (gst_caps_is_equal (actual, expected), "%s\nfor %s\ngives %s",
        one->input, one->downstream, text);
  }
}

GST_START_TEST (the_least_is_lost)
{
  static const Case cases[] = {
    { "format=NV12, " HD, "format={RGB, I420, NV12}", "format=NV12, " HD },
    { "format=NV12, " HD, "format=RGB; video/x-raw, format=I420",
        "format=I420, " HD },
    { "format=P010_10LE, " HD, "format={NV12, I420_10LE}",
        "format=I420_10LE, " HD },
    { "format=P016_LE, " HD, "format={NV12, P010_10LE}",
        "format=P010_10LE, " HD },
    /* A format of one structure never meets the size of another. */
    { "format=NV12, " HD,
        "format=RGB, width=640, height=360; video/x-raw, format=NV12, " HD,
        "format=RGB, width=640, height=360" },
    { "format=NV12, " HD, "format=NV12, width=640, " SQUARE,
        "format=NV12, width=640, height=360, " SQUARE
        ", colorimetry=bt709, chroma-site=mpeg2" },
    { "format=NV12, colorimetry=bt709, chroma-site=cosited, " HD,
        "format=I420, colorimetry={bt601, bt709}, chroma-site={jpeg, cosited}",
        "format=I420, colorimetry=bt709, chroma-site=cosited, " HD },
    { "format=RGB, " HD, "pixel-aspect-ratio=4/3",
        "format=RGB, width=960, height=720, pixel-aspect-ratio=4/3" },
    { "format=RGB, pixel-aspect-ratio=2147483647/1, " HD, SQUARE,
        "format=RGB, width=1280, height=1, " SQUARE },
  };

  check_cases (cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

GST_START_TEST (the_interlace_mode_is_kept)
{
  static const Case cases[] = {
    { "format=RGB, " HD, "interlace-mode={interleaved, progressive}",
        "format=RGB, interlace-mode=progressive, " HD },
    { "format=RGB, " HD, "interlace-mode=interleaved", NULL },
    { "format=RGB, interlace-mode=mixed, " HD, "interlace-mode=progressive",
        NULL },
  };

  check_cases (cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

GST_START_TEST (hdr_stays_where_the_output_can_hold_it)
{
  static const gchar pq[] = "format=P010_10LE, " HD ", " HDR10;
  static const gchar hlg[] = "format=P010_10LE, colorimetry=bt2100-hlg, " HD;
  static const Case cases[] = {
    { pq, "format={NV12, P010_10LE}", pq },
    { pq, "format=Y444_12LE", "format=Y444_12LE, " HD ", " HDR10 },
    { pq, "colorimetry={bt709, bt2100-pq}", pq },
    { pq, "format=GBR_10LE",
        "format=GBR_10LE, colorimetry=(string)1:1:14:7, " HD ", " MASTERED
        ", " LIT },
    { pq, "format=NV12", "format=NV12, colorimetry=bt709, " HD },
    { pq, "format=BGRx", "format=BGRx, colorimetry=sRGB, " HD },
    { pq, "colorimetry={bt601, bt709}",
        "format=P010_10LE, colorimetry=bt709, " HD },
    { pq, "colorimetry={bt709, bt2100-hlg}", hlg },
    { hlg, "format=I420", "format=I420, colorimetry=bt709, " HD },
    { hlg, "format=I420, colorimetry=bt2100-hlg",
        "format=I420, colorimetry=bt2100-hlg, " HD },
    { "format=GBR_10LE, colorimetry=(string)1:1:15:7, " HD, "format=P010_10LE",
        hlg },
  };

  check_cases (cases, G_N_ELEMENTS (cases));
}
GST_END_TEST;

static Suite *
fixating_suite (void)
{
  Suite *suite = suite_create ("fixating");
  TCase *tcase = suite_add_case (suite, "fixating");

  tcase_add_test (tcase, it_chooses_as_videoconvertscale_does_or_keeps_more);
  tcase_add_test (tcase, the_least_is_lost);
  tcase_add_test (tcase, the_interlace_mode_is_kept);
  tcase_add_test (tcase, hdr_stays_where_the_output_can_hold_it);
  return suite;
}

GST_CHECK_MAIN (fixating);
