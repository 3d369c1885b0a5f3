/* Small pictures and assertions that several suites use.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <math.h>

Picture *
scene_flat (
    GstVideoFormat format, gint width, gint height, const gint values[4])
{
  Picture *picture = picture_new (format, width, height);

  for (gint c = 0; c < picture->n_components; c++)
    picture_fill_component (picture, c, values[c]);
  return picture;
}

Picture *
scene_grey (gint width, gint height, gint value)
{
  return scene_flat (GST_VIDEO_FORMAT_GRAY8, width, height, (gint[4]){ value });
}

Picture *
scene_from_bytes (gint width, gint height, const guint8 *bytes)
{
  Picture *picture = picture_new (GST_VIDEO_FORMAT_GRAY8, width, height);

  for (gint i = 0; i < width * height; i++)
    picture->components[0].samples[i] = bytes[i];
  return picture;
}

void
scene_add_block (Picture *picture, gint c, GstVideoRectangle block, gint value)
{
  const Component *component = &picture->components[c];

  for (gint y = MAX (0, block.y);
       y < MIN (component->height, block.y + block.h); y++)
    for (gint x = MAX (0, block.x);
         x < MIN (component->width, block.x + block.w); x++)
      PICTURE_AT (picture, c, x, y) = value;
}

Position
scene_find_centre (const Picture *picture, gint c, gint base)
{
  Position sum = { 0, 0 };
  gdouble mass = 0;

  for (gint y = 0; y < picture->components[c].height; y++)
    for (gint x = 0; x < picture->components[c].width; x++) {
      gdouble excess = MAX (0, PICTURE_AT (picture, c, x, y) - base);

      sum.x += excess * x;
      sum.y += excess * y;
      mass += excess;
    }
  fail_unless (mass > 0, "component %d has nothing above %d", c, base);
  return (Position){ sum.x / mass, sum.y / mass };
}

void
assert_near (Position actual, Position expected, gdouble tolerance)
{
  fail_unless (fabs (actual.x - expected.x) <= tolerance &&
          fabs (actual.y - expected.y) <= tolerance,
      "(%.2f, %.2f) is not within %.2f of (%.2f, %.2f)", actual.x, actual.y,
      tolerance, expected.x, expected.y);
}

void
assert_complaint (GstBus *bus, GstMessageType type, ...)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, type | GST_MESSAGE_ERROR);
  g_autoptr (GstMessage) another =
      gst_bus_pop_filtered (bus, type | GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;
  va_list words;

  fail_unless (message && GST_MESSAGE_TYPE (message) == type, "there is no %s",
      gst_message_type_get_name (type));
  if (type == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  else
    gst_message_parse_warning (message, &error, NULL);
  fail_if (another, "another message follows '%.500s'", error->message);

  va_start (words, type);
  for (const gchar *word; (word = va_arg (words, const gchar *));)
    fail_unless (strstr (error->message, word), "'%.500s' does not say '%s'",
        error->message, word);
  va_end (words);
}

static gboolean
init_meta (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  return TRUE;
}

static gboolean
transform_meta (
    GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_buffer_add_meta (to, meta->info, NULL) != NULL;
}

const GstMetaInfo *
scene_detections_stand_in (void)
{
  static const gchar *tags[] = { NULL };
  static const GstMetaInfo *info;

  if (!info) {
    info = gst_meta_register (
        gst_meta_api_type_register ("GstAnalyticsRelationMetaAPI", tags),
        "GstAnalyticsRelationMeta", sizeof (GstMeta), init_meta, NULL,
        transform_meta);
  }
  return info;
}

Position
scene_send_pointer (Rig *rig, Position at)
{
  Position upstream;

  gst_harness_push_upstream_event (rig->harness,
      gst_navigation_event_new_mouse_move (
          at.x, at.y, GST_NAVIGATION_MODIFIER_NONE));
  for (;;) {
    g_autoptr (GstEvent) event =
        gst_harness_try_pull_upstream_event (rig->harness);

    if (!event)
      rig_fail (rig, "the pointer event is lost");
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
        gst_navigation_event_get_coordinates (event, &upstream.x, &upstream.y))
      return upstream;
  }
}
