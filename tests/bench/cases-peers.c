/* The cases against limits and other people's filters, and their targets.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caselist.h"
#include "decoders.h"
#include "ffmpeg.h"
#include "limit.h"
#include "peers.h"
#include "pipeline.h"

#define DENOISE "cldenoise"
#define STABILIZE "clstabilize"
#define MEDIAN "clkernel " EXAMPLE_KERNEL ("median")
#define SHARPEN "clkernel " EXAMPLE_KERNEL ("sharpen")
/* The same sum as sharpen.cl, on every plane. */
#define GEQ_SHARPEN \
  "geq=i=nearest:lum='clip((17*p(X,Y)-p(X-1,Y-1)-p(X,Y-1)-p(X+1,Y-1)" \
  "-p(X-1,Y)-p(X+1,Y)-p(X-1,Y+1)-p(X,Y+1)-p(X+1,Y+1))/9+0.5,0,255)'"
#define GAUSSIAN "clmean mode=gaussian sigma="
#define LENS "clwarp distortion=-0.2"
#define MEASURE "clmean mode=frame draw=false message=true"

static const gint main_heights[] = { 1080, 2160 };

static void
add_bus_case (List *list, const gchar *filter, gint height, gdouble target)
{
  Setup pooled = host_to_host (list, filter, height);

  pooled.faces = g_str_equal (filter, REDACT) ? 16 : 0;
  add (list,
      (Case){ text ("host/%s-%dp", name_of (filter), height), METHOD_SPEED,
          target, pooled, "bus limit",
          instead (pooled, limit_open_overlapped, NULL), .stretch = 2,
          .extra_peers = LIMIT_VARIANTS - 1 });
}

static void
add_sixteen_streams (List *list)
{
  Setup one = host_to_host (list, CHAIN, 1080), sixteen = one;

  sixteen.extra_streams = 15;
  add (list,
      (Case){ "host/sixteen-chains-1080p", METHOD_SPEED, 0.9, sixteen,
          "bus limit", instead (one, limit_open_overlapped, NULL),
          .stretch = 10, .extra_peers = LIMIT_VARIANTS - 1 });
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
  foreach (height, main_heights) {
    for (guint streams = 7; streams <= 14; streams += 7) {
      add_decoder_case (list, CHAIN, *height, streams, 0.9);
      add_decoder_case (list, ROTATE, *height, streams, 0.9);
    }
  }
}

/* For a filter whose kernels take longer than the bus does. */
static void
add_rate_case (List *list, const gchar *filter, gint height, gint rate)
{
  add (list,
      (Case){ text ("host/%s-%dp", filter, height), METHOD_SPEED, 1,
          host_to_host (list, filter, height), text ("%d a second", rate),
          /* Each round starts with an empty look-ahead, and ends it. */
          .stretch = filter_holds_frames (filter) ? 10 : 1, .rate = rate });
}

static void
add_foreign_case (List *list, const gchar *filter, gint height)
{
  Setup foreign = ours (list, filter, NV12, height, FEED_FOREIGN);

  add (list,
      (Case){ text ("foreign/%s-%dp", name_of (filter), height), METHOD_SPEED,
          2, foreign, "pageable, in turn",
          instead (foreign, limit_open_pageable, NULL) });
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
        add_rate_case (list, DENOISE, *height, *height == 1080 ? 3000 : 800);
      else if (filter_holds_frames (filter))
        add_rate_case (list, STABILIZE, *height, *height == 1080 ? 4000 : 1200);
      else if (filter_find (filter) == filter_find (MEDIAN))
        add_bus_case (list, MEDIAN, *height, 0.9);
      else if (filter_find (filter) == filter_find (TO_BGRX))
        add_bus_case (list, TO_BGRX, *height, 0.9);
      else if (filter_find (filter) == filter_find (REDACT))
        add_bus_case (list, REDACT, *height, 0.9);
      else if (filter_find (filter) == filter_find (LENS))
        add_bus_case (list, LENS, *height, 0.9);
      else
        add_bus_case (list, filter, *height, 0.95);
    }
    add_bus_case (list, CHAIN, *height, 0.95);
  }
  add_sixteen_streams (list);
  foreach (height, main_heights) {
    FOR_EACH_FILTER (filter, filters_with (TYPICAL))
      add_foreign_case (list, filter, *height);
    add_foreign_case (list, CHAIN, *height);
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

typedef struct {
  const gchar *name, *filter, *at_peer;
  /* At each of the main heights. With no target at either, it is left out. */
  gdouble over_npp[2];
  /* On GRAY8, on BGRx, and on GRAY8 from foreign memory unless that is 0. */
  gdouble over_opencv[3];
  Likeness likeness;
} Operation;

/* OpenCV's bilateral window is a disc, and each library has its own cubic. Of
 * our two, which cost the same, catmull-rom is the nearer to NPP's. */
static const Operation operations[] = {
  { "bilateral-r3", "clbilateral", "bilateral 3", { 0, 3.3 }, { 2.1, 2, 2 },
      { 4.5 } },
  { "bilateral-r7", "clbilateral sigma-spatial=5", "bilateral 7", { 0, 3.3 },
      { 2.1, 2 }, { 4.5 } },
  { "rotate-bilinear", ROTATE, "bilinear 17", { 1, 1.3 }, { 1.9, 1.3 } },
  { "rotate-bicubic", ROTATE " interpolation=catmull-rom", "bicubic 17",
      { 1, 1.3 }, { 1.2, 1.2 }, { 4.5 } },
  { "lens", LENS, "lens 20", { 1.5, 1.5 }, { 1.5, 1.5 } },
  { "dilate-3", "cldilate", "dilate 3", { 1, 1 }, { 1.2, 1, 0.8 } },
  { "dilate-31", "cldilate kernel-width=31", "dilate 31", { 0, 15 },
      { 2.5, 1 } },
  { "box-5", "clmean kernel-width=5", "box 5", { 1, 1.3 }, { 4, 1 } },
  { "box-31", "clmean kernel-width=31", "box 31", { 0, 60 }, { 2.9, 1 } },
  { "gaussian-3", GAUSSIAN "3", "gaussian 3", { 1.5, 1.5 }, { 1.5 }, { 1.5 } },
  { "gaussian-20", GAUSSIAN "20", "gaussian 20", { 0 }, { 3 }, { 1.5 } },
  { "frame-mean", MEASURE, "mean 0", { 1, 1 }, { 0.7, 0.7 } },
};

static void
add_npp (List *list)
{
  foreach (height, main_heights) {
    foreach (operation, operations) {
      Setup setup =
          ours (list, operation->filter, GRAY8, *height, FEED_RESIDENT);

      if (operation->over_npp[0] == 0 && operation->over_npp[1] == 0)
        continue;
      add (list,
          (Case){ text ("npp/%s-%dp", operation->name, *height), METHOD_SPEED,
              operation->over_npp[height - main_heights], setup, "NPP",
              instead (setup, peer_open_npp, operation->at_peer),
              .likeness = operation->likeness });
    }
  }
}

static void
add_device_copy (List *list)
{
  Setup setup = kernels_of (list, "cldilate kernel-width=31", GRAY8);

  add (list,
      (Case){ "copy/dilate-31-2160p", METHOD_COST, 4, setup, "a device copy",
          instead (setup, limit_open_device_copy, NULL) });
}

static void
add_opencv (List *list)
{
  static const struct {
    const gchar *name;
    GstVideoFormat format;
    Feed feed;
  } inputs[] = {
    { "GRAY8", GRAY8, FEED_KEPT },
    { "BGRx", BGRX, FEED_KEPT },
    { "GRAY8-foreign", GRAY8, FEED_FOREIGN },
  };

  foreach (input, inputs) {
    foreach (operation, operations) {
      gdouble target = operation->over_opencv[input - inputs];
      Setup setup =
          ours (list, operation->filter, input->format, 1080, input->feed);

      if (target == 0)
        continue;
      add (list,
          (Case){ text ("opencv/%s-%s", operation->name, input->name),
              METHOD_SPEED, target, setup, "OpenCV",
              instead (setup, peer_open_opencv, operation->at_peer),
              .extra_peers = PEER_PYTHONS - 1,
              .likeness = operation->likeness });
    }
  }
}

static void
add_other_filters (List *list)
{
  static const struct {
    const gchar *name, *filter, *at_peer;
    gdouble target;
    Likeness likeness;
  } ffmpeg[] = {
    { "rotate", ROTATE, "rotate=-17*PI/180", 3, ROUGHLY },
    { "dilation", "cldilate components=luma+chroma", "dilation", 3 },
    { "avgblur", "clmean kernel-width=5 components=luma", "avgblur=2:planes=1", 3 },
    { "tmix", "clmean mode=time frames=8", "tmix=8", 3 },
    { "nlmeans", DENOISE, "nlmeans=p=5:r=9", 12, ROUGHLY },
    { "geq", SHARPEN, GEQ_SHARPEN, 20 },
  }, stock[] = {
    { "rotate", ROTATE " interpolation=nearest", "rotate angle=0.296706", 1, ROUGHLY },
    { "cvdilate", "cldilate", "cvdilate", 1 },
  };

  foreach (item, ffmpeg) {
    Setup setup = kernels_of (list, item->filter, I420);

    add (list,
        (Case){ text ("ffmpeg/%s", item->name), METHOD_SPEED, item->target,
            setup, "FFmpeg", instead (setup, ffmpeg_open, item->at_peer),
            .likeness = item->likeness });
  }
  foreach (item, stock) {
    Setup setup = kernels_of (list, item->filter, GRAY8);

    add (list,
        (Case){ text ("gstreamer/%s", item->name), METHOD_SPEED, item->target,
            setup, "GStreamer",
            instead (setup, pipeline_open_stock, item->at_peer),
            .likeness = item->likeness });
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
              text ("clrotate degrees=5 ! videoscale n-threads=%d ! capsfilter "
                    "caps=video/x-raw,width=%d,height=%d",
                  BENCH_PEER_THREADS, small.width, small.height)),
          .likeness = ROUGHLY });
}

void
add_gpu_comparisons (List *list)
{
  add_host_to_host (list);
  add_decoders (list);
  add_npp (list);
  add_device_copy (list);
}

void
add_cpu_comparisons (List *list)
{
  add_rate_case (list, STABILIZE, 1080, 60);
  add_opencv (list);
  add_other_filters (list);
  add_shrinking_turn (list);
}
