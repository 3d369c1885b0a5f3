/* The bytes of a frame that hold no sample: after rows, and between planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
/* Each case runs twice, and the runs differ only in what must not matter. */
#include "scenes.h"

#include <malloc.h>

#define HEIGHT 11
/* More than a filter takes for one frame. */
#define N_STAINED 6

/* At these widths, rows end in each byte of a word. */
static const struct {
  GstVideoFormat format;
  gint width;
} streams[] = {
  { GST_VIDEO_FORMAT_A420, 35 },
  { GST_VIDEO_FORMAT_NV12, 37 },
  { GST_VIDEO_FORMAT_YUY2, 37 },
  { GST_VIDEO_FORMAT_RGB, 37 },
  { GST_VIDEO_FORMAT_RGBA, 37 },
  { GST_VIDEO_FORMAT_P010_10LE, 37 },
  { GST_VIDEO_FORMAT_Y210, 37 },
};

typedef struct {
  const gchar *name;
  /* Kernels read the element's own memory where it is. Any other is copied. */
  gboolean in_own_memory;
  /* Bytes added to each default stride, and before each plane. */
  gint slack;
} Source;

static const Source sources[] = {
  { "own memory", TRUE, 0 },
  { "own memory with large strides", TRUE, 260 },
  { "foreign memory", FALSE, 0 },
  { "foreign memory with large strides", FALSE, 259 },
};

typedef struct {
  const gchar *filter;
  const Source *source;
  GstVideoInfo info;
} Case;

static GstVideoInfo
lay_out (const Case *with)
{
  GstVideoInfo info = with->info;
  gsize slack = with->source->slack;

  info.size = 0;
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&info); i++) {
    gsize end = i + 1 < GST_VIDEO_INFO_N_PLANES (&info)
        ? with->info.offset[i + 1]
        : with->info.size;
    gsize rows = (end - with->info.offset[i]) / with->info.stride[i];

    info.stride[i] += (gint) slack;
    info.offset[i] = info.size + slack;
    info.size = info.offset[i] + rows * info.stride[i];
  }
  return info;
}

static GstAllocator *
find_allocator (Rig *rig)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (rig->caps, FALSE);
  GstAllocator *allocator = NULL;

  if (gst_pad_peer_query (rig->harness->srcpad, query) &&
      gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  if (!allocator)
    rig_fail (rig, "no allocator is offered");
  return allocator;
}

/* As rig_pack (), but from the case's source, and with @padding in each byte
 * that holds no sample. */
static GstBuffer *
pack (Rig *rig, const Case *with, const Picture *picture, guint8 padding)
{
  g_autoptr (GstBuffer) plain = rig_pack (rig, picture);
  g_autoptr (GstAllocator) allocator =
      with->source->in_own_memory ? find_allocator (rig) : NULL;
  GstVideoInfo info = lay_out (with);
  GstBuffer *buffer = gst_buffer_new_allocate (allocator, info.size, NULL);

  gst_buffer_copy_into (buffer, plain, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_memset (buffer, 0, padding, info.size);
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (&info), info.width, info.height,
      GST_VIDEO_INFO_N_PLANES (&info), info.offset, info.stride);
  fail_unless (picture_write (picture, buffer));
  return buffer;
}

/* Plays another stream, whose frames have @size bytes of @value. Storage is
 * recycled newest first, so the next stream gets what this one leaves. */
static void
stain_storage (gsize size, guint8 value)
{
  g_autoptr (Picture) flat = scene_grey (64, (gint) size / 64 + 1, value);
  g_autoptr (Rig) rig = rig_new ("cldilate");
  g_autoptr (GstBufferList) frames = gst_buffer_list_new ();

  for (gint i = 0; i < N_STAINED; i++) {
    GstBuffer *output = rig_process (rig, rig_pack (rig, flat));

    gst_buffer_list_add (frames, output);
    if (i % 2)
      picture_unref (rig_unpack (rig, output));
  }
}

typedef struct {
  Picture *picture;
  /* With the strides and offsets of @bytes. */
  GstVideoInfo info;
  GBytes *bytes;
} Output;

static void
output_clear (Output *output)
{
  picture_unref (output->picture);
  g_bytes_unref (output->bytes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Output, output_clear)

static Output
read_output (Rig *rig, GstBuffer *buffer)
{
  Output output = { rig_unpack (rig, buffer) };
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (
      &frame, &output.picture->info, buffer, GST_MAP_READ));
  output.info = frame.info;
  output.bytes = g_bytes_new (frame.map[0].data, frame.map[0].size);
  gst_video_frame_unmap (&frame);
  return output;
}

/* Gives the last frame of a stream that has @padding in its buffers, and that
 * follows a stream of @stain. */
static Output
play (const Case *with, guint8 padding, guint8 stain)
{
  g_autoptr (Rig) rig = rig_new ("%s", with->filter);
  g_autoptr (GstBuffer) output = NULL;

  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  stain_storage (with->info.size, stain);
  if (with->source->in_own_memory && with->source->slack)
    stain_storage (lay_out (with).size, stain);

  for (gint i = filter_keeps_history (with->filter) ? 3 : 1; i > 0; i--) {
    g_autoptr (Picture) input = picture_new_for_info (&with->info);

    picture_fill (input, CONTENT_NOISE, i);
    gst_clear_buffer (&output);
    output = rig_process (rig, pack (rig, with, input, padding));
  }
  return read_output (rig, output);
}

/* Whether byte @at is in a row, which owns all of its last word. */
static gboolean
is_in_a_row (const GstVideoInfo *info, gsize at)
{
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    gsize start = info->offset[GST_VIDEO_INFO_COMP_PLANE (info, c)];
    gsize stride = GST_VIDEO_INFO_COMP_STRIDE (info, c);
    gsize rows = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    gsize row_bytes = GST_ROUND_UP_4 (GST_VIDEO_INFO_COMP_WIDTH (info, c) *
        GST_VIDEO_INFO_COMP_PSTRIDE (info, c));

    if (at >= start && at < start + rows * stride &&
        (at - start) % stride < row_bytes)
      return TRUE;
  }
  return FALSE;
}

static void
for_each_case (gint stream, void (*check) (const Case *with))
{
  Case with;

  gst_video_info_set_format (
      &with.info, streams[stream].format, streams[stream].width, HEIGHT);
  FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_KERNEL | OWN_STATE)) {
    for (gsize i = 0; i < G_N_ELEMENTS (sources); i++) {
      with.filter = filter;
      with.source = &sources[i];
      check (&with);
    }
  }
}

static void
compare_bytes (const Case *with, const Output *dark, const Output *bright)
{
  gsize size = g_bytes_get_size (dark->bytes);
  const guint8 *a = g_bytes_get_data (dark->bytes, NULL);
  const guint8 *b = g_bytes_get_data (bright->bytes, NULL);

  assert_equals_uint64 (g_bytes_get_size (bright->bytes), size);
  for (gsize at = 0; at < size; at++) {
    if (a[at] != b[at]) {
      ck_abort_msg ("%s, %s from %s: byte %zu, %s a row, is %#x after one "
                    "stream, and %#x after another",
          with->filter, with->info.finfo->name, with->source->name, at,
          is_in_a_row (&dark->info, at) ? "in" : "outside", a[at], b[at]);
    }
  }
}

static void
compare_outputs (const Case *with)
{
  g_auto (Output) dark = play (with, 0, 0);
  g_auto (Output) stained = play (with, 0, 255);
  g_auto (Output) padded = play (with, 255, 255);
  g_autofree gchar *change = picture_compare (padded.picture, dark.picture, 0);

  compare_bytes (with, &dark, &stained);
  fail_if (change, "%s, from %s: %s", with->filter, with->source->name, change);
}

GST_START_TEST (no_byte_depends_on_stale_storage_and_no_sample_on_padding)
{
  for_each_case (__i__, compare_outputs);
}
GST_END_TEST;

/* A card's memory comes as another program left it. M_PERTURB does that to
 * PoCL's. No other test has frames this large, so their storage is new. */
GST_START_TEST (no_gap_has_what_the_drivers_memory_held)
{
  static const Source wide = { "own memory", TRUE, 4096 };
  Case with = { "cldilate", &wide };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 37, HEIGHT, 1);
  g_autoptr (Rig) rig = rig_new ("%s", with.filter);

  with.info = input->info;
  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  mallopt (M_PERTURB, 0x5a);
  g_autoptr (GstBuffer) buffer = rig_process (rig, pack (rig, &with, input, 0));
  mallopt (M_PERTURB, 0);

  g_auto (Output) output = read_output (rig, buffer);
  gsize size;
  const guint8 *bytes = g_bytes_get_data (output.bytes, &size);

  fail_unless (output.info.stride[0] > wide.slack);
  for (gsize at = 0; at < size; at++) {
    if (bytes[at] != 0 && !is_in_a_row (&output.info, at))
      rig_fail (rig, "byte %zu is %#x", at, bytes[at]);
  }
}
GST_END_TEST;

static Suite *
padding_suite (void)
{
  Suite *suite = suite_create ("padding");
  TCase *tcase = suite_add_case_with_device (suite, "padding");
  gint n_streams = G_N_ELEMENTS (streams);

  tcase_add_test (tcase, no_gap_has_what_the_drivers_memory_held);
  tcase_add_loop_test (tcase,
      no_byte_depends_on_stale_storage_and_no_sample_on_padding, 0, n_streams);
  return suite;
}

GST_CHECK_MAIN (padding);
