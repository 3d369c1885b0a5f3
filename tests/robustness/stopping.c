/* An application that stops its pipeline from inside each message. All of this
 * is at its best under AddressSanitizer. CUDA's messages are in tests/cuda.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define GREY(size) "video/x-raw, format=GRAY8, framerate=25/1, " size
#define USUAL_CAPS GREY ("width=50, height=38")
#define KERNEL(body) \
  "source=\"float shade (Frame in, int c, int x, int y) { " body " }\""
#define N_FRAMES 2
#define PATIENCE (2 * G_TIME_SPAN_MINUTE)

/* The test's own thread streams: GStreamer cannot stop a task from within. */
typedef struct {
  App *app;
  GstElement *filter;
  GstPad *pad;
} Stream;

typedef struct {
  const gchar *words, *filter;
  /* The rest is optional. @later is set after the first frame. */
  const gchar *later, *caps;
  void (*prepare) (Stream *stream, GstBuffer *buffer);
  gint prepared_frame;
} Case;

static void
cut_short (Stream *stream, GstBuffer *buffer)
{
  gst_buffer_set_size (buffer, 1);
}

static void
add_wrong_meta (Stream *stream, GstBuffer *buffer)
{
  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_GRAY8, 2, 2);
}

static void
add_tall_regions (Stream *stream, GstBuffer *buffer)
{
  for (gint i = 0; i < 17000; i++)
    gst_buffer_add_video_region_of_interest_meta (buffer, "", 0, 0, 1, 16384);
}

#ifndef HAVE_GST_ANALYTICS
static void
add_detections (Stream *stream, GstBuffer *buffer)
{
  gst_buffer_add_meta (buffer, scene_detections_stand_in (), NULL);
}
#endif

static GstPadProbeReturn
ask_for_alignment (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstAllocationParams params = { .align = 8191 };

  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  gst_query_add_allocation_param (info->data, NULL, &params);
  return GST_PAD_PROBE_HANDLED;
}

static void
want_alignment (Stream *stream, GstBuffer *buffer)
{
  gst_pad_add_probe (stream->filter->srcpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, ask_for_alignment, NULL, NULL);
}

static GstPadProbeReturn
post_from_sink (GstPad *pad, GstPadProbeInfo *info, gpointer sink)
{
  if (GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION)
    GST_ELEMENT_INFO (sink, CORE, FAILED, ("A neighbour speaks"), (NULL));
  return GST_PAD_PROBE_OK;
}

static void
have_neighbour_post (Stream *stream, GstBuffer *buffer)
{
  gst_pad_add_probe (stream->filter->srcpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, post_from_sink,
      app_get (stream->app, "sink"), NULL);
}

static void
make_late (Stream *stream, GstBuffer *buffer)
{
  gst_pad_send_event (stream->filter->srcpads->data,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 1, GST_SECOND, GST_SECOND));
}

static void
watch_properties (Stream *stream, GstBuffer *buffer)
{
  gst_element_add_property_notify_watch (stream->filter, "iterations", FALSE);
  g_object_set (stream->filter, "iterations", 2, NULL);
}

static void
use_up_memory (Stream *stream, GstBuffer *buffer)
{
  layer_limit_bytes (0);
}

/* clang-format off */
static const Case cases[] = {
  { "No OpenCL device matches", "cldilate device=none-such" },
  { "Bad \"mask\"", "cldilate mask=2" },
  { "Bad \"weights\"", "clmean mode=channel weights=1,2" },
  { "Ignoring a bad \"region\"", "cldilate", "region=1" },
  { "Ignoring a bad \"weights\"", "clmean mode=frame weights=1,2", "mode=channel" },
  { "aligned to", "cldilate", .prepare = want_alignment },
  { "aligned to", "cldilate", .prepare = want_alignment,
    .prepared_frame = 1 },
  { "cannot be read", "cldilate", .prepare = cut_short },
  { "contradicts the caps", "cldilate", .prepare = add_wrong_meta },
  { "Free some memory", "cldilate", .caps = GREY ("width=999, height=999"),
    .prepare = use_up_memory },
  { "Free some memory", "cldilate shape=ellipse kernel-width=255",
    .prepare = use_up_memory },
#ifndef HAVE_GST_ANALYTICS
  { "object detections", "cldilate region-meta=*", .prepare = add_detections },
#endif
  { "GstMessageQOS", "cldilate", .prepare = make_late },
  { "GstMessagePropertyNotify", "cldilate", .prepare = watch_properties },
  { "A neighbour speaks", "cldilate", .prepare = have_neighbour_post },
  { "A neighbour speaks", "cldilate", .prepare = have_neighbour_post,
    .prepared_frame = 1 },

  { "\"message\" does nothing", "clmean message=true" },
  { "\"message\" does nothing", "clmean", "message=true" },
  { "\"weights\" do nothing", "clmean mode=channel weights=1,2,3" },
  { "clmean", "clmean mode=frame message=true" },
  { "regions need", "clmean mode=row region-meta=*",
    .caps = GREY ("width=1, height=16384"), .prepare = add_tall_regions },

  { "Hiding the whole picture", "clredact", "region=1" },
  { "has no pixel in the picture", "clredact region=50,0,9,9" },

  { "To keep its shape", "clrotate output-width=16384",
    .caps = GREY ("width=2, height=38") },
  { "expand, the output", "clrotate size-mode=expand degrees=45",
    .caps = GREY ("width=16384, height=2, pixel-aspect-ratio=2/1") },
  { "cannot shrink", "clrotate degrees=9 scale=0.0625",
    .caps = GREY ("width=50, height=38, pixel-aspect-ratio=2147483647/1") },
  { "too extreme", "clrotate degrees=9",
    .caps = GREY ("width=50, height=38, pixel-aspect-ratio=2147483647/1") },
  { "not negotiated", "clrotate name=filter ! " USUAL_CAPS " ! identity",
    "video-direction=90r" },

  { "outside the picture", "clconvert crop=9000,0,8,8" },

  { "A flat view", "clwarp fov=180" },
  { "A pinhole cannot", "clwarp lens-fov=180" },
  { "A fisheye has only four", "clwarp lens=fisheye distortion=0,0,0,0,0.1" },
  { "To keep its shape", "clwarp view=panorama fov=0.1" },
  { "Ignoring the new settings", "clwarp pan=5", "fov=180" },

  { "latency", "clstabilize" },

  { "Cannot read the kernel", "clkernel location=/none-such.cl" },
  { "not a regular file", "clkernel " KERNEL ("return 0;"), "location=/" },
  { "does not compile", "clkernel " KERNEL ("return nothing;") },
  { "Ignoring a bad kernel", "clkernel " KERNEL ("return 0;"),
    KERNEL ("return nothing;") },
};

static const struct {
  LayerDevice device;
  Case with;
} cases_of_devices[] = {
  { { "embedded", .profile = "EMBEDDED_PROFILE", .extensions = "" },
    { "No OpenCL 1.2 device", "cldilate" } },
  { { "small", .max_allocation = 1 << 16 },
    { "is needed", "cldilate", .caps = GREY ("width=999, height=999") } },
  { { "small", .memory = 1 << 16 }, { "the history of", "clmean mode=time frames=99" } },
  { { "small", .memory = 1 << 16 }, { "A look-ahead of 60", "clstabilize lookahead=60" } },
  { { "cramped", CL_DEVICE_TYPE_GPU, .max_group_size = 32, .kernel_group_size = 16 },
    { "groups of 32", "cldilate" } },
  { { "fussy", .prelude = "#error no\n" }, { "", "cldilate" } },
};
/* clang-format on */

static void
stream_init (Stream *stream, const gchar *filter, Stopper *stopper)
{
  stream->app = app_new ("%s %s ! fakesink name=sink sync=false async=false "
                         "signal-handoffs=true",
      filter, strstr (filter, "name=filter") ? "" : "name=filter");
  stream->filter = app_get (stream->app, "filter");
  stream->pad = gst_object_ref_sink (gst_pad_new ("src", GST_PAD_SRC));
  gst_pad_set_active (stream->pad, TRUE);
  gst_pad_link_full (
      stream->pad, stream->filter->sinkpads->data, GST_PAD_LINK_CHECK_NOTHING);
  stopper_watch (stopper, stream->app->pipeline, stream->app->bus);
}

static void
stream_clear (Stream *stream)
{
  app_free (stream->app);
  gst_object_unref (stream->pad);
}

/* Plays N_FRAMES, and on until a stop if there are words to wait for. */
static void
stream_play (Stream *stream, const Case *with)
{
  g_autoptr (GstCaps) caps =
      gst_caps_from_string (with->caps ? with->caps : USUAL_CAPS);
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  GstSegment segment;
  GstVideoInfo info;

  if (gst_element_set_state (stream->app->pipeline, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    return;

  fail_unless (gst_video_info_from_caps (&info, caps));
  gst_segment_init (&segment, GST_FORMAT_TIME);

  for (gint i = 0;
       i < N_FRAMES || (*with->words && g_get_monotonic_time () < deadline);
       i++) {
    GstBuffer *buffer = gst_buffer_new_allocate (NULL, info.size, NULL);

    gst_buffer_memset (buffer, 0, 0, info.size);
    GST_BUFFER_PTS (buffer) = i * RIG_FRAME_DURATION;
    if (with->prepare && i == with->prepared_frame) {
      with->prepare (stream, buffer);
      gst_pad_mark_reconfigure (stream->filter->srcpads->data);
    }
    if (i == 0) {
      gst_pad_push_event (stream->pad, gst_event_new_stream_start ("stream"));
      gst_pad_push_event (stream->pad, gst_event_new_caps (caps));
      gst_pad_push_event (stream->pad, gst_event_new_segment (&segment));
    }
    if (i == 1 && with->later)
      element_set (stream->filter, with->later);
    if (gst_pad_push (stream->pad, buffer) != GST_FLOW_OK)
      return;
    if (i >= N_FRAMES)
      g_usleep (G_TIME_SPAN_MILLISECOND);
  }
  gst_pad_push_event (stream->pad, gst_event_new_eos ());
}

static void
stop_inside (const Case *with)
{
  for (GstState state = GST_STATE_NULL; state <= GST_STATE_READY; state++) {
    Stopper stopper = { with->words, state };
    Stream stream;

    stream_init (&stream, with->filter, &stopper);
    stream_play (&stream, with);
    stopper_check (&stopper);
    stream_clear (&stream);
    layer_limit_bytes (G_MAXINT64);
  }
}

GST_START_TEST (each_message_may_stop_the_pipeline)
{
  layer_install ();
  g_autoptr (Rig) holder = rig_new ("cldilate");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    stop_inside (&cases[i]);
}
GST_END_TEST;

GST_START_TEST (each_complaint_of_a_device_may_stop_the_pipeline)
{
  imitate (&cases_of_devices[__i__].device, 1);
  stop_inside (&cases_of_devices[__i__].with);
}
GST_END_TEST;

static void
spoil_cache (Stream *stream, GstBuffer *buffer)
{
  g_setenv ("POCL_CACHE_DIR", "/dev/null/none", TRUE);
}

GST_START_TEST (a_complaint_of_the_cache_may_stop_the_pipeline)
{
  g_autoptr (Rig) holder = rig_new ("cldilate");

  if (rig_is_on_pocl (holder))
    stop_inside (&(Case){ "cache folder", "clmean", .prepare = spoil_cache });
}
GST_END_TEST;

static void
read_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused)
{
  GstMapInfo map;

  if (GST_BUFFER_PTS (buffer) > 0 &&
      gst_buffer_map (buffer, &map, GST_MAP_READ))
    gst_buffer_unmap (buffer, &map);
}

static FaultKind fault_kind;
static guint nth_fault;

static void
arm_fault (Stream *stream, GstBuffer *buffer)
{
  layer_arm_fault (fault_kind, nth_fault);
}

/* It shows in either filter, in the sink's map, in the meter's thread or at
 * EOS. */
GST_START_TEST (each_fault_of_the_driver_may_stop_the_pipeline)
{
  static const LayerDevice gpu = { "GPU", CL_DEVICE_TYPE_GPU };
  static const Case chain = { "",
    "cldilate name=filter ! clmean mode=frame message=true",
    .prepare = arm_fault, .prepared_frame = 1 };
  guint stops = 0;

  imitate (&gpu, 1);
  layer_reuse_builds ();
  fault_kind = __i__ ? FAULT_IN_EVENT : FAULT_IN_CALL;
  for (nth_fault = 1; nth_fault == 1 || layer_get_failed_call (); nth_fault++) {
    Stopper stopper = { "", nth_fault % 2 ? GST_STATE_NULL : GST_STATE_READY };
    Stream stream;

    /* The last fault may have lost the context. */
    layer_arm_fault (fault_kind, 0);
    stream_init (&stream, chain.filter, &stopper);
    g_signal_connect (
        app_get (stream.app, "sink"), "handoff", G_CALLBACK (read_frame), NULL);
    stream_play (&stream, &chain);
    if (g_atomic_int_get (&stopper.has_begun)) {
      stopper_check (&stopper);
      stops++;
    }
    stream_clear (&stream);
    fail_unless (
        EVENTUALLY (layer_count_objects () == 0), "fault %u", nth_fault);
  }
  fail_unless (stops > (__i__ ? 2 : 20), "only %u stops", stops);
}
GST_END_TEST;

static Suite *
stopping_suite (void)
{
  Suite *suite = suite_create ("stopping");
  TCase *tcase = suite_add_case (suite, "stopping");

  tcase_add_test (tcase, each_message_may_stop_the_pipeline);
  tcase_add_loop_test (tcase, each_complaint_of_a_device_may_stop_the_pipeline,
      0, G_N_ELEMENTS (cases_of_devices));
  tcase_add_test (tcase, a_complaint_of_the_cache_may_stop_the_pipeline);
  tcase_add_loop_test (
      tcase, each_fault_of_the_driver_may_stop_the_pipeline, 0, 2);
  return suite;
}

GST_CHECK_MAIN (stopping);
