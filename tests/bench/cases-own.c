/* The cases in which the plugin is its own peer, and their targets.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caselist.h"

/* Costs within this factor count as the same. */
#define FLAT 1.25
/* A setting that costs more than this beside its neighbour is a cliff. */
#define CLIFF 3.0

#define FISHEYE "clwarp lens=fisheye mount=ceiling"

/* A sixteenth of the frame, on no boundary that would suit the kernels. */
static void
add_region (List *list)
{
  Setup whole = kernels_of (list, "clbilateral", NV12), part = whole;

  part.filter = text ("clbilateral region=%d,%d,%d,%d", whole.width / 3 | 1,
      whole.height / 3 | 1, whole.width / 4, whole.height / 4);
  add (list,
      (Case){ "growth/bilateral-region", METHOD_SPEED, list->for_gpu ? 0 : 6,
          part, "the whole frame", whole });
}

/* The two cover the same area. */
static void
add_faces (List *list)
{
  Setup few = host_to_host (list, REDACT, 1080), many = few;

  few.faces = 16;
  many.faces = 1000;
  add (list,
      (Case){
          "growth/thousand-faces", METHOD_COST, CLIFF, many, "16 faces", few });
}

static void
add_panning (List *list)
{
  static const struct {
    const gchar *name, *filter;
  } views[] = {
    { "flat", FISHEYE " pan=30" },
    { "panorama", FISHEYE " pan=30 view=panorama" },
    { "calibrated",
        "clwarp pan=5 camera-matrix=536,536,320,180 calibration-width=640 "
        "distortion=-0.27,-0.04,0.002,0,0.24" },
  };

  foreach (view, views) {
    Setup fixed = host_to_host (list, view->filter, 1080), panning = fixed;

    panning.animated = "pan";
    add (list,
        (Case){ text ("growth/panning-%s", view->name), METHOD_COST, 2, panning,
            "a fixed pan", fixed });
  }
}

/* Compares two sizes or formats of one filter, byte for byte. */
static void
add_per_byte (List *list, const gchar *name, gdouble target, Setup setup,
    const gchar *base_name, Setup base)
{
  add (list,
      (Case){ name, METHOD_COST, target, setup, base_name, base,
          (gdouble) setup_get_info (&setup).size /
              (gdouble) setup_get_info (&base).size });
}

static void
add_growth (List *list)
{
  static const gint heights[] = { 720, 2160, 4320 };
  Setup chain = host_to_host (list, CHAIN, 1080), sixteen = chain;

  foreach (height, heights) {
    FOR_EACH_FILTER (filter, filters_with (TYPICAL))
      add_per_byte (list, text ("growth/%s-%dp", name_of (filter), *height),
          FLAT, host_to_host (list, filter, *height), "1080p, per pixel",
          host_to_host (list, filter, 1080));
  }
  add (list,
      (Case){ "growth/dilate-255", METHOD_COST, 3,
          kernels_of (list, "cldilate kernel-width=255", GRAY8), "15x15",
          kernels_of (list, "cldilate kernel-width=15", GRAY8) });
  add (list,
      (Case){ "growth/box-255", METHOD_COST, 3,
          kernels_of (list, "clmean kernel-width=255", GRAY8), "15x15",
          kernels_of (list, "clmean kernel-width=15", GRAY8) });
  add (list,
      (Case){ "growth/time-128", METHOD_COST, FLAT,
          kernels_of (list, "clmean mode=time frames=128", GRAY8), "4 frames",
          kernels_of (list, "clmean mode=time frames=4", GRAY8) });

  sixteen.extra_streams = 15;
  /* On a GPU they are compared with the bus. */
  if (!list->for_gpu) {
    add (list,
        (Case){ "growth/sixteen-streams", METHOD_SPEED, 0.9, sixteen,
            "one stream", chain, .stretch = 6 });
  }
  chain.feed = FEED_POOL;
  add (list,
      (Case){ "growth/resident-set", METHOD_RESIDENT_SET, 1.01, chain,
          "after warm-up" });
  add (list,
      (Case){ "growth/allocations", METHOD_ALLOCATIONS, 1, chain,
          "after warm-up" });
}

static void
add_formats (List *list)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_YUY2, I420, BGRX,
    GST_VIDEO_FORMAT_P010_10LE };

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    foreach (format, formats)
      add_per_byte (list,
          text ("formats/%s-%s", name_of (filter),
              gst_video_format_to_string (*format)),
          CLIFF, kernels_of (list, filter, *format), "NV12, per byte",
          kernels_of (list, filter, NV12));
  }
}

/* Where a setting asks for more than its neighbour, `work` says how much. */
static const struct {
  const gchar *name, *element, *setting, *neighbour;
  gdouble work;
  GstVideoFormat format;
} settings[] = {
  { "bilateral-r1", "clbilateral", "sigma-spatial=1", "sigma-spatial=1.5",
      9 / 25.0 },
  { "bilateral-r2", "clbilateral", "sigma-spatial=1.5", "sigma-spatial=2",
      25 / 49.0 },
  { "bilateral-r4", "clbilateral", "sigma-spatial=3", "sigma-spatial=2",
      81 / 49.0 },
  { "bilateral-r8", "clbilateral", "sigma-spatial=5.5", "sigma-spatial=5",
      289 / 225.0 },
  { "bilateral-r12", "clbilateral", "sigma-spatial=8", "sigma-spatial=5",
      625 / 225.0 },
  { "bilateral-narrow", "clbilateral", "sigma-range=2", "sigma-range=25" },
  { "rotate-nearest", ROTATE, "interpolation=nearest",
      "interpolation=bilinear" },
  { "rotate-cosine", ROTATE, "interpolation=cosine", "interpolation=bilinear" },
  { "rotate-catmull-rom", ROTATE, "interpolation=catmull-rom",
      "interpolation=bicubic" },
  { "rotate-89", "clrotate", "degrees=89", "degrees=17" },
  { "rotate-90", "clrotate", "video-direction=90r", "degrees=17" },
  { "rotate-180", "clrotate", "degrees=180", "degrees=17" },
  { "rotate-expand", ROTATE, "size-mode=expand", "size-mode=keep", 1.6 },
  { "rotate-zoom", ROTATE, "size-mode=zoom", "size-mode=keep" },
  { "rotate-clamp", ROTATE, "off-edge-pixels=clamp", "off-edge-pixels=ignore" },
  { "rotate-wrap", ROTATE, "off-edge-pixels=wrap", "off-edge-pixels=ignore" },
  { "rotate-scale", ROTATE, "scale=2", "scale=1" },
  { "rotate-by-alpha", ROTATE, "weight-by-alpha=true", "weight-by-alpha=false",
      1, GST_VIDEO_FORMAT_BGRA },
  { "warp-nearest", FISHEYE, "interpolation=nearest",
      "interpolation=bilinear" },
  { "warp-cubic", FISHEYE, "interpolation=bicubic", "interpolation=bilinear" },
  { "warp-lanczos", FISHEYE, "interpolation=lanczos", "interpolation=bicubic",
      36 / 16.0 },
  { "warp-shrinking", "clwarp", "fov=110", "fov=90 roll=1" },
  { "dilate-4", "cldilate", "kernel-width=4", "kernel-width=3" },
  { "dilate-5", "cldilate", "kernel-width=5", "kernel-width=3" },
  { "dilate-9", "cldilate", "kernel-width=9", "kernel-width=5" },
  { "dilate-15", "cldilate", "kernel-width=15", "kernel-width=9" },
  { "dilate-cross", "cldilate kernel-width=15", "shape=cross",
      "shape=rectangle" },
  { "dilate-ellipse", "cldilate kernel-width=15", "shape=ellipse",
      "shape=rectangle" },
  { "dilate-mask", "cldilate", "mask=010/111/010", "kernel-width=3" },
  { "dilate-erode", "cldilate", "operation=erode", "operation=dilate" },
  { "dilate-open", "cldilate", "operation=open", "operation=dilate", 2 },
  { "dilate-gradient", "cldilate", "operation=gradient", "operation=dilate",
      2 },
  { "dilate-iterations", "cldilate", "iterations=7", "kernel-width=15" },
  { "dilate-border", "cldilate", "border-value=200", "border-value=-1" },
  { "box-5", "clmean", "kernel-width=5", "kernel-width=3" },
  { "box-9", "clmean", "kernel-width=9", "kernel-width=5" },
  { "box-15", "clmean", "kernel-width=15", "kernel-width=9" },
  { "mean-row", "clmean", "mode=row", "mode=box" },
  { "mean-column", "clmean", "mode=column", "mode=row" },
  { "mean-frame", "clmean", "mode=frame", "mode=row" },
  { "mean-weighted", "clmean mode=frame", "weights=\"1 2 1\"", "draw=true" },
  { "mean-by-alpha", "clmean mode=frame", "weight-by-alpha=true",
      "weight-by-alpha=false", 1, GST_VIDEO_FORMAT_BGRA },
  { "mean-channel", "clmean", "mode=channel", "mode=box", 1, BGRX },
  { "mean-time", "clmean", "mode=time", "mode=box", 2 },
  { "mean-time-weighted", "clmean mode=time", "weights=\"1 2 3 4\"",
      "frames=4" },
};

static void
add_settings (List *list)
{
  foreach (item, settings) {
    GstVideoFormat format = item->format ? item->format : GRAY8;
    gboolean scaled = item->work != 0 && item->work != 1;

    add (list,
        (Case){ text ("settings/%s", item->name), METHOD_COST, CLIFF,
            kernels_of (
                list, text ("%s %s", item->element, item->setting), format),
            scaled ? text ("%s x %.2g", item->neighbour, item->work)
                   : item->neighbour,
            kernels_of (
                list, text ("%s %s", item->element, item->neighbour), format),
            item->work });
  }
}

void
add_own_comparisons (List *list)
{
  add_growth (list);
  add_region (list);
  add_faces (list);
  add_panning (list);
  add_formats (list);
  add_settings (list);
}
