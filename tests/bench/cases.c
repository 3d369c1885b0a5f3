/* The cases: what is compared with what, and the target.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cases.h"

#include "cuda/cameras.h"
#include "decoders.h"
#include "filters/filter.h"
#include "limit.h"
#include "peers.h"
#include "pipeline.h"

#define GRAY8 GST_VIDEO_FORMAT_GRAY8
#define NV12 GST_VIDEO_FORMAT_NV12
#define I420 GST_VIDEO_FORMAT_I420
#define BGRX GST_VIDEO_FORMAT_BGRx

#define ROTATE "clrotate degrees=17"
#define DENOISE "cldenoise"
#define MEDIAN "clkernel " EXAMPLE_KERNEL ("median")
#define SHARPEN "clkernel " EXAMPLE_KERNEL ("sharpen")
/* The same sum as sharpen.cl, on every plane. */
#define GEQ_SHARPEN \
  "geq=i=nearest:lum='clip((17*p(X,Y)-p(X-1,Y-1)-p(X,Y-1)-p(X+1,Y-1)" \
  "-p(X-1,Y)-p(X+1,Y)-p(X-1,Y+1)-p(X,Y+1)-p(X+1,Y+1))/9+0.5,0,255)'"
/* The README's. */
#define CHAIN "clbilateral ! " ROTATE " ! cldilate ! clmean"
#define MEASURE "clmean mode=frame draw=false message=true"

/* Costs within this factor count as the same. */
#define FLAT 1.25
/* A setting that costs more than this beside its neighbour is a cliff. */
#define CLIFF 3.0

/* clang-format lays out a macro of this name as a loop. */
#define foreach(item, array) \
  for (__typeof__ (&(array)[0]) (item) = (array); \
       (item) < (array) + G_N_ELEMENTS (array); (item)++)

typedef struct {
  GArray *cases;
  gboolean for_gpu;
  gint shrink;
} List;

static const gint main_heights[] = { 1080, 2160 };

static G_GNUC_PRINTF (1, 2) const gchar *text (const gchar *format, ...)
{
  g_autofree gchar *made = NULL;
  va_list args;

  va_start (args, format);
  made = g_strdup_vprintf (format, args);
  va_end (args);
  return g_intern_string (made);
}

static const gchar *
name_of (const gchar *filter)
{
  return strchr (filter, '!') ? "chain" : filter_find (filter)->name;
}

static void
add (List *list, Case item)
{
  g_array_append_val (list->cases, item);
}

static Setup
ours (const List *list, const gchar *filter, GstVideoFormat format, gint height,
    Feed feed)
{
  return (Setup){ pipeline_open, filter, format,
    GST_ROUND_UP_2 (height * 16 / 9 / list->shrink),
    GST_ROUND_UP_2 (height / list->shrink), feed };
}

/* On a GPU the bus would hide the kernels, and at 1080p so would the launch. */
static Setup
kernels_of (const List *list, const gchar *filter, GstVideoFormat format)
{
  return list->for_gpu ? ours (list, filter, format, 2160, FEED_RESIDENT)
                       : ours (list, filter, format, 1080, FEED_KEPT);
}

static Setup
host_to_host (const List *list, const gchar *filter, gint height)
{
  return ours (
      list, filter, NV12, height, list->for_gpu ? FEED_POOL : FEED_KEPT);
}

static Setup
instead (Setup setup, Subject *(*open) (const Setup *, GError **),
    const gchar *filter)
{
  setup.open = open;
  setup.filter = filter;
  return setup;
}

static void
add_bus_case (List *list, const gchar *filter, gint height, gdouble target)
{
  Setup pooled = host_to_host (list, filter, height);

  add (list,
      (Case){ text ("host/%s-%dp", name_of (filter), height), METHOD_SPEED,
          target, pooled, "bus limit",
          instead (pooled, limit_open_overlapped, NULL), .stretch = 2 });
}

static void
add_decoder_case (
    List *list, const gchar *filter, gint height, guint streams, gdouble target)
{
  Setup setup =
      instead (host_to_host (list, filter, height), decoders_open, filter);

  setup.extra_streams = streams - 1;
  add (list,
      (Case){ text ("decoders/%s-%ux%dp", name_of (filter), streams, height),
          METHOD_SPEED, target, setup, "the decoders alone",
          instead (setup, decoders_open, NULL), .stretch = 4 });
}

/* An H100 has seven. */
static void
add_decoders (List *list)
{
  if (!cameras_are_possible ())
    return;

  foreach (height, main_heights) {
    for (guint streams = 7; streams <= 14; streams += 7) {
      add_decoder_case (list, CHAIN, *height, streams, 0.75);
      add_decoder_case (list, ROTATE, *height, streams, 0.9);
    }
  }
}

/* Its kernels take longer than the bus does. */
static void
add_denoise_case (List *list, gint height)
{
  gint rate = height == 1080 ? 3000 : 800;

  add (list,
      (Case){ text ("host/" DENOISE "-%dp", height), METHOD_SPEED, 1,
          host_to_host (list, DENOISE, height), text ("%d a second", rate),
          .rate = rate });
}

static void
add_latency_case (List *list, const gchar *filter, gint height)
{
  Setup lone = ours (list, filter, NV12, height, FEED_LONE);

  add (list,
      (Case){ text ("latency/%s-%dp", name_of (filter), height), METHOD_COST,
          1.3, lone, "pinned + kernels",
          instead (lone, pipeline_open_lone_limit, lone.filter) });
}

static void
add_host_to_host (List *list)
{
  foreach (height, main_heights) {
    FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
      if (g_str_equal (filter, DENOISE))
        add_denoise_case (list, *height);
      else if (filter_find (filter) == filter_find (MEDIAN))
        add_bus_case (list, MEDIAN, *height, 0.9);
      else
        add_bus_case (list, filter, *height, 0.8);
    }
    add_bus_case (list, CHAIN, *height, 0.7);
  }
  foreach (height, main_heights) {
    FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
      Setup foreign = ours (list, filter, NV12, *height, FEED_FOREIGN);

      add (list,
          (Case){ text ("foreign/%s-%dp", name_of (filter), *height),
              METHOD_SPEED, 2, foreign, "pageable, in turn",
              instead (foreign, limit_open_pageable, NULL) });
    }
  }
  foreach (height, main_heights) {
    FOR_EACH_FILTER (filter, filters_with (TYPICAL))
      add_latency_case (list, filter, *height);
    add_latency_case (list, CHAIN, *height);
  }
  add (list,
      (Case){ "live/chain-1080p60", METHOD_LIVE_LOAD, 0.1,
          ours (list, CHAIN, NV12, 1080, FEED_LIVE), "one core" });
}

static const struct {
  const gchar *name, *filter, *at_peer;
  gdouble over_npp, over_opencv;
} operations[] = {
  { "bilateral-r3", "clbilateral", "bilateral 3", 2.5, 2 },
  { "bilateral-r7", "clbilateral sigma-spatial=5", "bilateral 7", 2.5, 2 },
  { "rotate-bilinear", ROTATE, "bilinear 17", 1.3, 1.2 },
  { "rotate-bicubic", ROTATE " interpolation=bicubic", "bicubic 17", 1.3, 1.2 },
  { "dilate-3", "cldilate", "dilate 3", 1, 1 },
  { "dilate-31", "cldilate kernel-width=31", "dilate 31", 15, 1 },
  { "box-5", "clmean kernel-width=5", "box 5", 1.3, 1 },
  { "box-31", "clmean kernel-width=31", "box 31", 60, 1 },
  { "frame-mean", MEASURE, "mean 0", 1, 0.7 },
};

static void
add_npp (List *list)
{
  foreach (height, main_heights) {
    foreach (operation, operations) {
      Setup setup =
          ours (list, operation->filter, GRAY8, *height, FEED_RESIDENT);

      add (list,
          (Case){ text ("npp/%s-%dp", operation->name, *height), METHOD_SPEED,
              *height == 2160 ? operation->over_npp : 0, setup, "NPP",
              instead (setup, peer_open_npp, operation->at_peer) });
    }
  }
}

static void
add_opencv (List *list, GstVideoFormat format)
{
  foreach (operation, operations) {
    Setup setup = kernels_of (list, operation->filter, format);

    add (list,
        (Case){ text ("opencv/%s-%s", operation->name,
                    gst_video_format_to_string (format)),
            METHOD_SPEED, operation->over_opencv, setup, "OpenCV",
            instead (setup, peer_open_opencv, operation->at_peer) });
  }
}

static void
add_other_filters (List *list)
{
  static const struct {
    const gchar *name, *filter, *at_peer;
    gdouble target;
  } ffmpeg[] = {
    { "rotate", ROTATE, "rotate=17*PI/180", 3 },
    { "dilation", "cldilate components=luma+chroma", "dilation", 3 },
    { "avgblur", "clmean kernel-width=5", "avgblur=2", 3 },
    { "tmix", "clmean mode=time frames=8", "tmix=8", 3 },
    { "nlmeans", DENOISE, "nlmeans=p=5:r=9", 12 },
    { "geq", SHARPEN, GEQ_SHARPEN, 20 },
  }, stock[] = {
    { "rotate", ROTATE " interpolation=nearest", "rotate angle=0.296706", 1 },
    { "cvdilate", "cldilate", "cvdilate", 1 },
  };

  foreach (item, ffmpeg) {
    Setup setup = kernels_of (list, item->filter, I420);

    add (list,
        (Case){ text ("ffmpeg/%s", item->name), METHOD_SPEED, item->target,
            setup, "FFmpeg",
            instead (setup, peer_open_ffmpeg, item->at_peer) });
  }
  foreach (item, stock) {
    Setup setup = kernels_of (list, item->filter, GRAY8);

    add (list,
        (Case){ text ("gstreamer/%s", item->name), METHOD_SPEED, item->target,
            setup, "GStreamer",
            instead (setup, pipeline_open_stock, item->at_peer) });
  }
}

/* The peer turns the whole picture, and then scales it. */
static void
add_shrinking_turn (List *list)
{
  Setup small = host_to_host (list, NULL, 720);
  Setup setup = host_to_host (list,
      text ("clrotate degrees=5 output-width=%d output-height=%d", small.width,
          small.height),
      2160);

  add (list,
      (Case){ "gstreamer/shrinking-turn", METHOD_SPEED, 2, setup,
          "clrotate ! videoscale",
          instead (setup, pipeline_open_stock,
              text ("clrotate degrees=5 ! videoscale ! capsfilter "
                    "caps=video/x-raw,width=%d,height=%d",
                  small.width, small.height)) });
}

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
  add (list,
      (Case){ "growth/sixteen-streams", METHOD_SPEED, 0.9, sixteen,
          "one stream", chain, .stretch = list->for_gpu ? 20 : 6 });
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

GArray *
cases_new (gboolean for_gpu, gint shrink)
{
  List list = { g_array_new (FALSE, FALSE, sizeof (Case)), for_gpu, shrink };

  if (for_gpu) {
    add_host_to_host (&list);
    add_decoders (&list);
    add_npp (&list);
  } else {
    add_opencv (&list, GRAY8);
    add_opencv (&list, BGRX);
    add_other_filters (&list);
    add_shrinking_turn (&list);
  }
  add_growth (&list);
  add_region (&list);
  add_formats (&list);
  add_settings (&list);
  add (&list,
      (Case){ "start/chain-warm", METHOD_FIRST_FRAME, 0,
          host_to_host (&list, CHAIN, 1080), "empty program cache" });
  add (&list,
      (Case){ "neighbour/heavy", METHOD_HEAVY_NEIGHBOUR, 0.9,
          host_to_host (&list, "clbilateral sigma-spatial=16", 1080),
          "in another process" });
  add (&list,
      (Case){ "neighbour/compiling", METHOD_COMPILING_NEIGHBOUR, 2,
          host_to_host (&list, "clbilateral ! " ROTATE, 360),
          "in another process" });
  return list.cases;
}
