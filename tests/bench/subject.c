/* The frames that a subject takes and gives.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "subject.h"

#include "filters/filter.h"

void
setup_set_filter (Setup *setup, const gchar *line)
{
  g_autofree gchar *elements = filter_split_caps (line, &setup->output);

  setup->filter = g_intern_string (g_strchomp (elements));
}

GstVideoInfo
setup_get_info (const Setup *setup)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, setup->format, setup->width, setup->height);
  if (setup->colorimetry)
    gst_video_colorimetry_from_string (&info.colorimetry, setup->colorimetry);
  return info;
}

GstVideoInfo
setup_get_output_info (const Setup *setup)
{
  g_autoptr (GstStructure) fields = gst_structure_new_from_string (
      setup->output ? setup->output : "video/x-raw");
  const gchar *format = gst_structure_get_string (fields, "format");
  Setup result = *setup;

  if (format)
    result.format = gst_video_format_from_string (format);
  gst_structure_get_int (fields, "width", &result.width);
  gst_structure_get_int (fields, "height", &result.height);
  return setup_get_info (&result);
}
