/* Follows a stream's image-orientation tags.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatetags.h"

void
gst_cl_orientation_clear (GstClOrientation *orientation)
{
  g_free (orientation->stream_id);
  *orientation = (GstClOrientation){ .consumed = orientation->consumed };
}

GstVideoOrientationMethod
gst_cl_orientation_get (const GstClOrientation *orientation)
{
  return orientation->stream_is_tagged ? orientation->stream
                                       : orientation->global;
}

static gboolean
read_tag (GstEvent *event, GstVideoOrientationMethod *direction)
{
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  *direction = GST_VIDEO_ORIENTATION_IDENTITY;
  return gst_video_orientation_from_tag (tags, direction);
}

/* Takes @event. */
static GstEvent *
mark_upright (GstEvent *event)
{
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  tags = gst_tag_list_copy (tags);
  gst_tag_list_add (
      tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);

  GstEvent *upright = gst_event_new_tag (tags);
  gst_event_set_seqnum (upright, gst_event_get_seqnum (event));
  gst_event_unref (event);
  return upright;
}

static GstEvent *
filter_tag (GstClOrientation *orientation, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  gboolean tagged = read_tag (event, &direction);
  GstTagList *tags;

  /* A list replaces the earlier one of its scope. */
  gst_event_parse_tag (event, &tags);
  if (gst_tag_list_get_scope (tags) == GST_TAG_SCOPE_GLOBAL) {
    orientation->global = direction;
  } else {
    orientation->stream = direction;
    orientation->stream_is_tagged = tagged;
  }
  return tagged && orientation->consumed ? mark_upright (event) : event;
}

GstEvent *
gst_cl_orientation_filter_event (GstClOrientation *orientation, GstEvent *event)
{
  const gchar *stream_id;

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    return filter_tag (orientation, event);

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    gst_event_parse_stream_start (event, &stream_id);
    if (g_strcmp0 (stream_id, orientation->stream_id) != 0) {
      gst_cl_orientation_clear (orientation);
      orientation->stream_id = g_strdup (stream_id);
    }
  }
  return event;
}

void
gst_cl_orientation_set_consumed (
    GstClOrientation *orientation, GstBaseTransform *trans, gboolean consumed)
{
  GstVideoOrientationMethod direction;
  GstEvent *event;

  if (consumed == orientation->consumed)
    return;

  orientation->consumed = consumed;
  for (guint i = 0;
       (event = gst_pad_get_sticky_event (trans->sinkpad, GST_EVENT_TAG, i));
       i++) {
    if (read_tag (event, &direction))
      gst_pad_push_event (
          trans->srcpad, consumed ? mark_upright (event) : event);
    else
      gst_event_unref (event);
  }
}
