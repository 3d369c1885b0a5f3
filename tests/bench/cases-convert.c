/* The cases that change the format, the size or the colour, and their targets.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caselist.h"
#include "ffmpeg.h"
#include "peers.h"
#include "pipeline.h"

#define JOB "cldenoise ! clrotate degrees=3 size-mode=zoom"
#define THREADS " n-threads=" G_STRINGIFY (BENCH_PEER_THREADS)

/* videoconvert is up to 4 code values too dark, and videoscale 3%. NPP may
 * repeat chroma, and then more of its noise is clipped. */
static const Likeness coarsely = { 6, 16 };

/* Of FFmpeg's curves, mobius is the nearest to ours: it too has a knee. */
#define ZSCALE_TO_SDR \
  "setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020" \
  ":color_trc=arib-std-b67,zscale=t=linear:npl=203" \
  ",format=gbrpf32le,zscale=p=709,tonemap=mobius:param=0.5:desat=0:peak=4.93" \
  ",zscale=t=709:m=709:r=tv,format=yuv420p"

static void
add_job (List *list)
{
  Setup whole = host_to_host (list, JOB " ! " TO_BGRX, 1080);

  add (list,
      (Case){ "job/as-BGRx", METHOD_SPEED, list->for_gpu ? 0.85 : 0, whole,
          "the job alone", host_to_host (list, JOB, 1080), .stretch = 2 });
  add (list,
      (Case){ "job/videoconvert", METHOD_SPEED, 0, whole,
          "the job ! videoconvert",
          instead (whole, pipeline_open_stock,
              JOB " ! queue ! videoconvert" THREADS),
          .stretch = 2, .likeness = coarsely });
}

static Setup
shrinking (
    const List *list, const gchar *filter, GstVideoFormat format, Feed feed)
{
  Setup small = ours (list, NULL, format, 720, feed);

  return ours (list,
      text ("%s ! video/x-raw,width=%d,height=%d", filter, small.width,
          small.height),
      format, 2160, feed);
}

static void
add_npp (List *list)
{
  Setup lanczos =
      shrinking (list, "clconvert interpolation=lanczos", GRAY8, FEED_RESIDENT);

  for (gint height = 1080; height <= 2160; height *= 2) {
    Setup rgb = ours (list, "clconvert ! video/x-raw,format=RGB", NV12, height,
        FEED_RESIDENT);

    rgb.colorimetry = "bt709";
    add (list,
        (Case){ text ("npp/to-RGB-%dp", height), METHOD_SPEED, 1, rgb, "NPP",
            instead (rgb, peer_open_npp, "rgb 0"), .likeness = coarsely });
  }
  add (list,
      (Case){ "npp/lanczos-to-720p", METHOD_SPEED, 1.5, lanczos, "NPP",
          instead (lanczos, peer_open_npp, "lanczos 0"), .likeness = ROUGHLY });
}

static void
add_other_converters (List *list)
{
  Setup bgrx = kernels_of (list, TO_BGRX, NV12);
  Setup shrink = shrinking (list, "clconvert", I420, FEED_KEPT);
  GstVideoInfo small = setup_get_output_info (&shrink);
  Setup hlg =
      kernels_of (list, "clconvert ! video/x-raw,format=I420,colorimetry=bt709",
          GST_VIDEO_FORMAT_P010_10LE);

  hlg.colorimetry = "bt2100-hlg";
  add (list,
      (Case){ "gstreamer/to-BGRx", METHOD_SPEED, 2, bgrx, "videoconvert",
          instead (bgrx, pipeline_open_stock, "videoconvert" THREADS),
          .likeness = coarsely });
  add (list,
      (Case){ "gstreamer/to-720p", METHOD_SPEED, 1.5, shrink, "videoscale",
          instead (
              shrink, pipeline_open_stock, "videoscale method=catrom" THREADS),
          .likeness = coarsely });
  add (list,
      (Case){ "ffmpeg/to-720p", METHOD_SPEED, 1.5, shrink, "FFmpeg",
          instead (shrink, ffmpeg_open,
              text ("scale=%d:%d:flags=bicubic", small.width, small.height)),
          .likeness = ROUGHLY });
  add (list,
      (Case){ "ffmpeg/hlg-to-sdr", METHOD_SPEED, 5, hlg, "FFmpeg",
          instead (hlg, ffmpeg_open, ZSCALE_TO_SDR), .likeness = ROUGHLY });
}

void
add_conversions (List *list)
{
  add_job (list);
  if (list->for_gpu)
    add_npp (list);
  else
    add_other_converters (list);
}
