/* The demo's pipeline: a source, labelled tiles, and a window or a file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pipeline.h"

#include "progress.h"

#define COLUMNS 4
/* The camera's own tile waits for clstabilize's look-ahead. */
#define HELD_FRAMES 16

#define TILE_CAPS \
  "video/x-raw,format=I420,pixel-aspect-ratio=1/1,width=" G_STRINGIFY ( \
      DEMO_TILE_WIDTH) ",height=" G_STRINGIFY (DEMO_TILE_HEIGHT)
#define KERNEL(path) "clkernel location=\"" SOURCE_ROOT "/" path "\""
#define SCENE KERNEL ("demo/scene.cl")

/* What makes the scene's camera good, and any other. */
#define MEND_SCENE \
  "cldenoise ! clwarp distortion=-0.08 ! clstabilize mode=tripod"
#define MEND_ANY "cldenoise ! clstabilize"

/* The tee "clean" has the frames after those. */
static const struct {
  const gchar *job, *elements, *tee, *filters;
} tiles[] = {
  { "The camera's picture", "no filter", "input" },
  { "Denoise, straighten, steady", NULL, "clean" },
  { "Level the horizon", "clrotate", "clean",
      "clrotate name=turn degrees=6 size-mode=zoom" },
  { "Hide a region", "clredact", "clean", "clredact region=288,176,92,92" },
  { "Find what moves", "clmean mode=time ! cldilate", "clean",
      "clmean mode=time half-life=100 output=difference threshold=30"
      " ! cldilate operation=close kernel-width=7" },
  { "Smooth, and keep edges", "clbilateral", "clean",
      "clbilateral sigma-spatial=3 sigma-range=20" },
  { "Remove thin lines", "cldilate", "clean",
      "cldilate operation=close kernel-width=5" },
  { "Run your own kernel", "clkernel", "clean",
      KERNEL ("docs/examples/sobel.cl") },
};

void
demo_describe_scene (GString *text)
{
  g_string_append (text,
      "videotestsrc num-buffers=300 pattern=black ! " TILE_CAPS
      ",framerate=30/1 ! " SCENE);
}

static void
describe_tiles (GString *text, const gchar *mend, const gchar *label)
{
  g_string_append_printf (text,
      " ! videoconvert ! videoflip video-direction=auto ! videoscale ! "
      "deinterlace"
      " ! " TILE_CAPS " ! tee name=input"
      " input. ! queue max-size-buffers=2 ! %s ! tee name=clean",
      mend);
  for (gsize i = 0; i < G_N_ELEMENTS (tiles); i++) {
    g_string_append_printf (text,
        " %s. ! queue max-size-buffers=%d ! %s"
        " ! textoverlay text=\"<b>%s</b>\n%s\" font-desc=\"Sans 20\""
        " valignment=top halignment=left line-alignment=left xpad=8 ypad=8"
        " shaded-background=true shading-value=160 ! grid.sink_%zu",
        tiles[i].tee, i == 0 ? HELD_FRAMES : 2,
        tiles[i].filters ? tiles[i].filters : "identity", tiles[i].job,
        tiles[i].elements ? tiles[i].elements : label, i);
  }

  g_string_append (text,
      " compositor name=grid background=black start-time-selection=first");
  for (gsize i = 0; i < G_N_ELEMENTS (tiles); i++) {
    g_string_append_printf (text, " sink_%zu::xpos=%zu sink_%zu::ypos=%zu", i,
        i % COLUMNS * DEMO_TILE_WIDTH, i, i / COLUMNS * DEMO_TILE_HEIGHT);
  }
}

GPtrArray *
demo_pipeline_compile (gboolean with_scene)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  g_strv_builder_add (list, "cldenoise");
  g_strv_builder_add (list, "clstabilize lookahead=0");
  g_strv_builder_add (list, "clconvert ! video/x-raw,format=BGRx");
  if (with_scene)
    g_strv_builder_add (list, SCENE);
  for (gsize i = 0; i < G_N_ELEMENTS (tiles); i++) {
    if (tiles[i].filters)
      g_strv_builder_add (list, tiles[i].filters);
  }

  g_auto (GStrv) filters = g_strv_builder_end (list);
  return demo_compile (TILE_CAPS, (const gchar *const *) filters);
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

  if (uri) {
    g_string_append (text, "uridecodebin name=source");
    describe_tiles (text, MEND_ANY, MEND_ANY);
  } else {
    demo_describe_scene (text);
    g_string_append (text, " p0=1");
    describe_tiles (text, MEND_SCENE, "cldenoise ! clwarp ! clstabilize");
  }
  g_string_append (text,
      file ? " ! queue ! vp8enc deadline=1 cpu-used=16 target-bitrate=20000000"
             " max-quantizer=16 ! webmmux ! filesink name=sink"
           : " ! queue ! clconvert ! queue ! autovideosink name=sink");

  GstElement *pipeline = gst_parse_launch_full (
      text->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!pipeline)
    return NULL;

  set_text (pipeline, "source::uri", uri);
  set_text (pipeline, "sink::location", file);
  return gst_object_ref_sink (pipeline);
}
