/* Buffers as applications make them, good and bad.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <sys/mman.h>
#include <unistd.h>

#define WIDTH 52
#define HEIGHT 38
#define LUMA_BYTES ((gsize) WIDTH * HEIGHT)
#define FRAME_BYTES (LUMA_BYTES * 3 / 2)

static Picture *
new_input (void)
{
  return picture_new_noise (GST_VIDEO_FORMAT_NV12, WIDTH, HEIGHT, 1);
}

static void
unmap_pages (gpointer data)
{
  g_autofree GstMapInfo *pages = data;

  munmap (pages->data, pages->size);
}

/* A read-only copy of a part of @buffer, which ends where a forbidden page
 * starts, or with @at_start, starts where one ends. */
static GstMemory *
new_fenced_memory (
    GstBuffer *buffer, gsize offset, gsize size, gboolean at_start)
{
  gsize page = sysconf (_SC_PAGESIZE), room = GST_ROUND_UP_N (size, page);
  GstMapInfo *pages = g_new (GstMapInfo, 1);

  pages->size = room + 2 * page;
  pages->data =
      mmap (NULL, pages->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  guint8 *data = pages->data + page + (at_start ? 0 : room - size);

  mprotect (pages->data + page, room, PROT_WRITE);
  gst_buffer_extract (buffer, offset, data, size);
  mprotect (pages->data + page, room, PROT_READ);
  return gst_memory_new_wrapped (
      GST_MEMORY_FLAG_READONLY, data, size, 0, size, pages, unmap_pages);
}

/* Moves the bytes of @buffer into fenced memories, cut at @cuts, which end
 * with 0. */
static void
fence (GstBuffer *buffer, const gsize *cuts, gboolean at_start)
{
  g_autoptr (GstBuffer) bytes = gst_buffer_copy (buffer);
  gsize size = gst_buffer_get_size (buffer);

  gst_buffer_remove_all_memory (buffer);
  for (gsize start = 0, end; start < size; start = end, cuts++) {
    end = *cuts ? *cuts : size;
    gst_buffer_append_memory (
        buffer, new_fenced_memory (bytes, start, end - start, at_start));
  }
}

GST_START_TEST (wrapped_read_only_unaligned_and_split_memory_is_read)
{
  static const Layout odd = { .row_padding = { 3, 1 }, .gap = { 1, 2 } };
  static const gsize cuts[][4] = { { 0 }, { LUMA_BYTES }, { 1, 77, 2501 } };
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) expected = rig_filter (rig, input);

    for (gsize i = 0; i < 4 * G_N_ELEMENTS (cuts); i++) {
      rig_flush (rig);
      rig->layout = i & 1 ? &odd : NULL;
      GstBuffer *buffer = rig_pack (rig, input);

      fence (buffer, cuts[i / 4], (i & 2) != 0);
      g_autoptr (GstBuffer) output = rig_process (rig, buffer);
      g_autoptr (Picture) actual = rig_unpack (rig, output);
      assert_same_picture (filter, actual, expected);
    }
  }
}
GST_END_TEST;

/* Several threads copy such a frame, where there are cores for them. */
GST_START_TEST (a_large_foreign_frame_is_copied_whole)
{
  static const Layout padded = { .row_padding = { 5, 64 } };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 2559, 1439, 1);
  g_autoptr (Rig) rig = rig_new ("cldilate");

  rig->pooled = TRUE;
  g_autoptr (Picture) expected = rig_filter (rig, input);
  rig->pooled = FALSE;
  rig_expect (rig, input, expected, 0);
  rig->layout = &padded;
  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

typedef struct {
  gsize offset[GST_VIDEO_MAX_PLANES];
  gint stride[GST_VIDEO_MAX_PLANES];
} Planes;

/* A pool's buffer has a meta already, which then tells the new layout. */
static GstVideoMeta *
describe (GstBuffer *buffer, const Planes *planes)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  if (!meta)
    meta = gst_buffer_add_video_meta (buffer, GST_VIDEO_FRAME_FLAG_NONE,
        GST_VIDEO_FORMAT_NV12, WIDTH, HEIGHT);
  memcpy (meta->offset, planes->offset, sizeof meta->offset);
  memcpy (meta->stride, planes->stride, sizeof meta->stride);
  return meta;
}

static Picture *
read_by_hand (GstBuffer *buffer, const Planes *planes)
{
  Picture *picture = picture_new (GST_VIDEO_FORMAT_NV12, WIDTH, HEIGHT);
  guint8 bytes[FRAME_BYTES];

  gst_buffer_extract (buffer, 0, bytes, sizeof bytes);
  for (gint c = 0; c < 3; c++) {
    for (gint y = 0; y < picture->components[c].height; y++) {
      const guint8 *row =
          bytes + planes->offset[c > 0] + (gssize) y * planes->stride[c > 0];

      for (gint x = 0; x < picture->components[c].width; x++)
        PICTURE_AT (picture, c, x, y) = row[c ? 2 * x + c - 1 : x];
    }
  }
  return picture;
}

GST_START_TEST (negative_and_overlapping_strides_are_followed)
{
  static const Planes layouts[] = {
    { { LUMA_BYTES - WIDTH, FRAME_BYTES - WIDTH }, { -WIDTH, -WIDTH } },
    { { 0, LUMA_BYTES }, { 8, 4 } },
    { { 0, 0 }, { 0, 0 } },
    { { 0, 0 }, { WIDTH, WIDTH } },
    { { LUMA_BYTES / 2, 0 }, { WIDTH, WIDTH } },
  };
  g_autoptr (Picture) bytes = new_input ();

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    for (gsize i = 0; i < 2 * G_N_ELEMENTS (layouts); i++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);

      rig->pooled = i % 2;
      GstBuffer *buffer = rig_pack (rig, bytes);
      g_autoptr (Picture) input = read_by_hand (buffer, &layouts[i / 2]);
      if (!rig->pooled)
        fence (buffer, (gsize[]){ 0 }, TRUE);
      describe (buffer, &layouts[i / 2]);

      g_autoptr (GstBuffer) output = rig_process (rig, buffer);
      rig_verify (rig, input, output);
    }
  }
}
GST_END_TEST;

static void
assert_refused (Rig *rig, GstBuffer *buffer, const gchar *cause)
{
  if (gst_harness_push (rig->harness, buffer) != GST_FLOW_ERROR ||
      gst_harness_buffers_in_queue (rig->harness) > 0)
    rig_fail (rig, "a bad buffer has passed");
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, cause, "Correct", NULL);
}

GST_START_TEST (a_frame_that_leaves_its_buffer_is_refused)
{
  static const Planes tight = { { 0, LUMA_BYTES }, { WIDTH, WIDTH } };
  const struct {
    gsize size;
    const Planes *planes;
  } cases[] = {
    { FRAME_BYTES - 1, NULL },
    { 0, NULL },
    { FRAME_BYTES - 1, &tight },
    { LUMA_BYTES, &tight },
    { 0, &tight },
    { FRAME_BYTES, &(Planes){ { 0, LUMA_BYTES }, { WIDTH, WIDTH + 4 } } },
    { FRAME_BYTES, &(Planes){ { 0, LUMA_BYTES }, { -WIDTH, WIDTH } } },
    { FRAME_BYTES, &(Planes){ { 0, LUMA_BYTES }, { G_MAXINT - 3, WIDTH } } },
    { FRAME_BYTES, &(Planes){ { 0, LUMA_BYTES }, { G_MININT, WIDTH } } },
    { FRAME_BYTES, &(Planes){ { 0, G_MAXSIZE - 3 }, { WIDTH, WIDTH } } },
  };
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);

      rig->pooled = i % 2;
      GstBuffer *buffer = rig_pack (rig, input);
      gst_buffer_set_size (buffer, (gssize) cases[i / 2].size);
      if (!rig->pooled)
        fence (buffer, (gsize[]){ 0 }, FALSE);
      if (cases[i / 2].planes)
        describe (buffer, cases[i / 2].planes);
      assert_refused (rig, buffer, "cannot be read");
    }
  }
}
GST_END_TEST;

static void
add_crop (GstBuffer *buffer, GstVideoRectangle area)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  *crop = (GstVideoCropMeta){ crop->meta, area.x, area.y, area.w, area.h };
}

GST_START_TEST (a_meta_that_contradicts_the_caps_is_refused)
{
  static const Layout tight = { { 0 } };
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    for (gint i = 0; i < 4; i++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);

      rig->layout = &tight;
      GstBuffer *buffer = rig_pack (rig, input);
      GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
      meta->format = i == 0 ? GST_VIDEO_FORMAT_NV21 : meta->format;
      meta->n_planes -= i == 1;
      meta->height -= i == 2;
      if (i == 3) {
        meta->width += 2;
        add_crop (buffer, (GstVideoRectangle){ -2, 0, WIDTH, HEIGHT });
      }
      assert_refused (rig, buffer, "contradicts");
    }
  }
}
GST_END_TEST;

GST_START_TEST (sizes_past_the_limits_fail_at_negotiation)
{
  static const gint sizes[][2] = { { 16385, 2 }, { 2, 16385 }, { 0, 2 },
    { G_MAXINT, G_MAXINT } };

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);
      g_autoptr (GstCaps) caps = gst_caps_from_string (SMALL ("GRAY8"));
      GstSegment segment;

      gst_caps_set_simple (caps, "width", G_TYPE_INT, sizes[i][0], "height",
          G_TYPE_INT, sizes[i][1], NULL);
      gst_segment_init (&segment, GST_FORMAT_TIME);
      gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
      gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
      assert_equals_int (gst_harness_push (rig->harness, gst_buffer_new ()),
          GST_FLOW_NOT_NEGOTIATED);
    }
  }
}
GST_END_TEST;

static Picture *
cut_out (const Picture *whole, GstVideoRectangle area)
{
  Picture *part = picture_new (GST_VIDEO_FORMAT_NV12, area.w, area.h);

  for (gint c = 0; c < part->n_components; c++) {
    const Component *component = &part->components[c];

    for (gint y = 0; y < component->height; y++) {
      memcpy (component_row (component, y),
          &PICTURE_AT (whole, c, area.x / component->sub_x,
              area.y / component->sub_y + y),
          component->width * sizeof (guint16));
    }
  }
  return part;
}

/* The caps give the size of the part, and the video meta that of the whole. */
GST_START_TEST (a_cropped_frame_is_filtered_as_its_visible_part)
{
  static const Layout padded = { .row_padding = { 4, 4 } };
  static const GstVideoRectangle area = { 6, 4, 31, 21 };
  g_autoptr (Picture) whole = new_input ();
  g_autoptr (Picture) part = cut_out (whole, area);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) expected = rig_filter (rig, part);
    GstBuffer *buffer = layout_pack (&padded, whole);

    add_crop (buffer, area);
    rig_flush (rig);
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    g_autoptr (Picture) actual = rig_unpack (rig, output);
    fail_if (gst_buffer_get_video_crop_meta (output), "%s", filter);
    assert_same_picture (filter, actual, expected);
  }
}
GST_END_TEST;

static void
count_memories (gpointer count, GstMiniObject *buffer)
{
  *(guint *) count = gst_buffer_n_memory (GST_BUFFER (buffer));
}

/* That would copy the frame once more, and cost a camera's pool its buffer. */
GST_START_TEST (planes_in_memories_of_their_own_are_not_merged)
{
  g_autoptr (Rig) rig = rig_new ("cldilate");
  g_autoptr (Picture) input = new_input ();
  GstBuffer *buffer = rig_pack (rig, input);
  guint n_memories = 0;

  fail_if (gst_buffer_get_video_meta (buffer));
  fence (buffer, (const gsize[]){ LUMA_BYTES, 0 }, FALSE);
  gst_mini_object_weak_ref (
      GST_MINI_OBJECT (buffer), count_memories, &n_memories);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  rig_verify (rig, input, output);
  assert_equals_int (n_memories, 2);
}
GST_END_TEST;

static Suite *
buffers_suite (void)
{
  Suite *suite = suite_create ("buffers");
  TCase *tcase = suite_add_case_with_device (suite, "buffers");

  tcase_add_test (tcase, wrapped_read_only_unaligned_and_split_memory_is_read);
  tcase_add_test (tcase, planes_in_memories_of_their_own_are_not_merged);
  tcase_add_test (tcase, a_large_foreign_frame_is_copied_whole);
  tcase_add_test (tcase, negative_and_overlapping_strides_are_followed);
  tcase_add_test (tcase, a_frame_that_leaves_its_buffer_is_refused);
  tcase_add_test (tcase, a_meta_that_contradicts_the_caps_is_refused);
  tcase_add_test (tcase, sizes_past_the_limits_fail_at_negotiation);
  tcase_add_test (tcase, a_cropped_frame_is_filtered_as_its_visible_part);
  return suite;
}

GST_CHECK_MAIN (buffers);
