/* clmean's message on the bus.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanmessage.h"

#include <string.h>

/* All that the messages need to know of their frame. */
typedef struct {
  GstElement *element;
  GstClockTime timestamp, stream_time, running_time, duration;
  const GstVideoFormatInfo *format;
  GstVideoColorRange range;
  /* Only for its lanes: its block may be gone. */
  GstClPicture picture;
  gboolean has_profile;

  GstClMeanResult results[];
} Report;

/* One component's results, @step floats apart. */
typedef struct {
  const cl_float *means, *weights;
  gint count, step;
} Component;

static GstClockTime
time_of (GstVideoFilter *filter, GstBuffer *buffer,
    guint64 (*convert) (const GstSegment *, GstFormat, guint64))
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (filter)->segment;

  return segment->format == GST_FORMAT_TIME
      ? convert (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;
}

gboolean
gst_cl_mean_message_is_due (GstVideoFilter *filter, GstBuffer *buffer,
    GstClockTime interval, GstClockTime *last)
{
  GstClockTime now = time_of (filter, buffer, gst_segment_to_running_time);

  if (!GST_CLOCK_TIME_IS_VALID (now))
    now = gst_util_get_timestamp ();
  if (GST_CLOCK_TIME_IS_VALID (*last) && now >= *last && now - *last < interval)
    return FALSE;

  *last = now;
  return TRUE;
}

static Component
find_component (const GstClPicture *picture, const GstClMeanResult *result,
    const cl_float *floats, guint component)
{
  guint index = gst_cl_picture_plane_of (picture, component);
  const GstClMeanLines *lines = &result->planes[index];

  floats += picture->lane_of[component];
  return (Component){ floats + lines->means, floats + lines->weights,
    lines->count, picture->planes[index].step };
}

static gdouble
mean_of (Component component)
{
  gdouble pivot = component.means[0], sum = 0, weight = 0;

  for (gint i = 0; i < component.count * component.step; i += component.step) {
    sum += component.weights[i] * (component.means[i] - pivot);
    weight += component.weights[i];
  }
  return weight > 0 ? pivot + sum / weight : 0;
}

/* Rounding can take a mean just out of range. */
static void
append_mean (GValue *array, gdouble mean, guint depth)
{
  GValue value = G_VALUE_INIT;

  g_value_init (&value, G_TYPE_DOUBLE);
  g_value_set_double (&value, CLAMP (mean, 0, (1 << depth) - 1));
  gst_value_array_append_and_take_value (array, &value);
}

static void
append_profile (GValue *profiles, Component component, guint depth)
{
  GValue profile = G_VALUE_INIT;

  gst_value_array_init (&profile, component.count);
  for (gint i = 0; i < component.count * component.step; i += component.step)
    append_mean (
        &profile, component.weights[i] > 0 ? component.means[i] : 0, depth);
  gst_value_array_append_and_take_value (profiles, &profile);
}

static gdouble
brightness_of (const Report *report, const gdouble *means)
{
  gint offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  gdouble luma = means[0], kr, kb;

  if (GST_VIDEO_FORMAT_INFO_IS_RGB (report->format)) {
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &kr, &kb);
    luma = means[1] + kr * (means[0] - means[1]) + kb * (means[2] - means[1]);
  }
  gst_video_color_range_offsets (
      report->range, report->format, offsets, scales);
  return CLAMP ((luma - offsets[0]) / scales[0], 0, 1);
}

static void
describe_region (GstStructure *structure, const GstClRegion *region)
{
  gst_structure_set (structure, "x", G_TYPE_INT, region->x, "y", G_TYPE_INT,
      region->y, "width", G_TYPE_INT, region->width, "height", G_TYPE_INT,
      region->height, NULL);
  if (region->label) {
    /* A structure takes nothing but UTF-8. */
    g_autofree gchar *label =
        g_utf8_make_valid (g_quark_to_string (region->label), -1);

    gst_structure_set (structure, "label", G_TYPE_STRING, label, NULL);
  }
}

static void
post_result (gconstpointer floats, guint index, gpointer user_data)
{
  const Report *report = user_data;
  const GstClMeanResult *result = &report->results[index];
  const GstVideoFormatInfo *format = report->format;
  gboolean has_profile = report->has_profile;
  gdouble means[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  GValue mean = G_VALUE_INIT, profiles = G_VALUE_INIT;

  gst_value_array_init (&mean, format->n_components);
  if (has_profile)
    gst_value_array_init (&profiles, format->n_components);

  for (guint i = 0; i < format->n_components; i++) {
    Component component = find_component (&report->picture, result, floats, i);

    means[i] = mean_of (component);
    append_mean (&mean, means[i], format->depth[i]);
    if (has_profile)
      append_profile (&profiles, component, format->depth[i]);
  }

  /* clang-format off */
  GstStructure *structure = gst_structure_new ("clmean",
      "timestamp", G_TYPE_UINT64, report->timestamp,
      "stream-time", G_TYPE_UINT64, report->stream_time,
      "running-time", G_TYPE_UINT64, report->running_time,
      "duration", G_TYPE_UINT64, report->duration,
      "brightness", G_TYPE_DOUBLE, brightness_of (report, means), NULL);
  /* clang-format on */
  gst_structure_take_value (structure, "mean", &mean);
  if (has_profile)
    gst_structure_take_value (structure, "profile", &profiles);
  if (result->region.width > 0)
    describe_region (structure, &result->region);

  gst_element_post_message (report->element,
      gst_message_new_element (GST_OBJECT (report->element), structure));
}

GstClBlock *
gst_cl_mean_message_prepare (GstVideoFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *picture, const GstClMeanZones *zones,
    gsize *offset)
{
  gsize size = zones->results->len * sizeof (GstClMeanResult);
  Report *report = g_malloc (sizeof (Report) + size);

  *report = (Report){
    .element = GST_ELEMENT (filter),
    .timestamp = GST_BUFFER_PTS (buffer),
    .stream_time = time_of (filter, buffer, gst_segment_to_stream_time),
    .running_time = time_of (filter, buffer, gst_segment_to_running_time),
    .duration = GST_BUFFER_DURATION (buffer),
    .format = filter->in_info.finfo,
    .range = filter->in_info.colorimetry.range,
    .picture = *picture,
    .has_profile = zones->axes != GST_CL_MEAN_BOTH,
  };
  memcpy (report->results, zones->results->data, size);
  return gst_cl_launcher_new_result (launcher, zones->results_size, offset,
      zones->results->len, post_result, report);
}
