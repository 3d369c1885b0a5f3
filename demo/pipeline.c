/* The demo's pipeline: a source, six labelled tiles, and a window or a file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pipeline.h"

#define COLUMNS 3

#define TILE_SIZE \
  "width=" G_STRINGIFY (DEMO_TILE_WIDTH) ",height=" G_STRINGIFY ( \
      DEMO_TILE_HEIGHT) ",pixel-aspect-ratio=1/1"
#define LAYER(settings) \
  " videotestsrc num-buffers=300 " settings \
  " ! video/x-raw,format=AYUV,framerate=30/1," TILE_SIZE
#define CAPTION \
  " ! textoverlay text=OpenCL font-desc=\"Sans ExtraLight 44\"" \
  " valignment=bottom draw-shadow=false draw-outline=false"

/* Noise for cldenoise and clbilateral to remove, edges for them to keep and for
 * clmean to blur, and thin bright lines for cldilate to thicken. */
static const gchar *const scene_layers[] = {
  LAYER ("pattern=smpte75"),
  LAYER ("pattern=spokes background-color=0x50000000"),
  LAYER ("pattern=ball background-color=0") CAPTION,
  LAYER ("pattern=snow"),
};

static const struct {
  const gchar *label, *filters;
} tiles[] = {
  { "original", "identity" },
  { NULL, "cldenoise" },
  { NULL, "clbilateral sigma-spatial=3 sigma-range=30" },
  { "clrotate, animated", "clrotate name=turn degrees=17" },
  { NULL, "cldilate kernel-width=7" },
  { NULL, "clmean kernel-width=15" },
};

void
demo_describe_scene (GString *text)
{
  for (gsize i = 0; i < G_N_ELEMENTS (scene_layers); i++)
    g_string_append_printf (text, "%s ! scene.sink_%zu", scene_layers[i], i);
  g_string_append (text, " compositor name=scene sink_3::alpha=0.2");
}

static void
describe_tiles (GString *text)
{
  g_string_append (text,
      " ! videoconvert ! videoscale ! deinterlace"
      " ! video/x-raw,format=I420," TILE_SIZE " ! tee name=input");
  for (gsize i = 0; i < G_N_ELEMENTS (tiles); i++) {
    g_string_append_printf (text,
        " input. ! queue max-size-buffers=2 ! %s ! textoverlay text=\"%s\""
        " font-desc=\"Sans 18\" valignment=top halignment=left xpad=8 ypad=8"
        " shaded-background=true shading-value=160 ! grid.sink_%zu",
        tiles[i].filters, tiles[i].label ? tiles[i].label : tiles[i].filters,
        i);
  }

  g_string_append (text,
      " compositor name=grid background=black start-time-selection=first");
  for (gsize i = 0; i < G_N_ELEMENTS (tiles); i++) {
    g_string_append_printf (text, " sink_%zu::xpos=%zu sink_%zu::ypos=%zu", i,
        i % COLUMNS * DEMO_TILE_WIDTH, i, i / COLUMNS * DEMO_TILE_HEIGHT);
  }
}

/* Users' text is set as a property, so that it is never parsed. */
static void
set_text (GstElement *pipeline, const gchar *property, const gchar *text)
{
  if (text)
    gst_child_proxy_set (GST_CHILD_PROXY (pipeline), property, text, NULL);
}

GstElement *
demo_pipeline_new (const gchar *uri, const gchar *file, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (uri)
    g_string_append (text, "uridecodebin name=source");
  else
    demo_describe_scene (text);
  describe_tiles (text);
  g_string_append (text,
      file ? " ! queue ! vp8enc deadline=1 cpu-used=16 target-bitrate=20000000"
             " max-quantizer=16 ! webmmux ! filesink name=sink"
           : " ! queue ! videoconvert ! videoscale ! autovideosink name=sink");

  GstElement *pipeline = gst_parse_launch_full (
      text->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!pipeline)
    return NULL;

  set_text (pipeline, "source::uri", uri);
  set_text (pipeline, "sink::location", file);
  return gst_object_ref_sink (pipeline);
}
