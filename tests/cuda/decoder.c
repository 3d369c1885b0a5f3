/* On an NVIDIA card, decoded H.264 goes through the filters and back to CUDA
 * memory without crossing the bus. DECODER_FRAMES makes it a soak.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cameras.h"
#include "robustness/usage.h"
#include "support/suite.h"

#define CHAIN "clbilateral ! clrotate degrees=17 ! cldilate ! clmean"
#define STREAMS 7
#define STAGES 10
#define DEFAULT_FRAMES 3500
/* Caches settle, and samples are queued. A leak of 30 bytes a frame shows in a
 * run of 100,000. */
#define HEAP_SLACK (2 << 20)

static void
assert_no_error (const GError *error)
{
  fail_if (error, "%s", error ? error->message : "");
}

static Cameras *
start (GPtrArray *clip, guint count, const gchar *filter)
{
  g_autoptr (GError) error = NULL;
  Cameras *cameras = cameras_new (clip, count, filter, &error);

  assert_no_error (error);
  return cameras;
}

static void
record (GPtrArray *clip, gint width, gint height, guint frames)
{
  g_autoptr (GError) error = NULL;

  clip_record (clip, width, height, frames, &error);
  assert_no_error (error);
}

static void
check (Cameras *cameras)
{
  g_autoptr (GError) error = NULL;

  cameras_check (cameras, &error);
  assert_no_error (error);
}

/* GStreamer 1.22's decoder gives other pixels when it returns to a size, so
 * both ways are compared from their first frame. */
GST_START_TEST (sizes_change_in_the_stream_and_in_the_chain)
{
  g_autoptr (GPtrArray) clip = clip_new ();

  record (clip, 322, 242, 12);
  record (clip, 1920, 1080, 12);
  record (clip, 322, 242, 12);

  g_autoptr (Cameras) cameras =
      start (clip, 2, CHAIN " ! clrotate video-direction=90r");
  check (cameras);
}
GST_END_TEST;

/* In MiB, or 0 if it is not known. It counts other programs too. */
static guint64
measure_card_memory (void)
{
  g_autofree gchar *output = NULL;

  g_spawn_command_line_sync (
      "nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits",
      &output, NULL, NULL, NULL);
  return output ? g_ascii_strtoull (output, NULL, 10) : 0;
}

GST_START_TEST (many_streams_stay_right_and_level)
{
  const gchar *wanted = g_getenv ("DECODER_FRAMES");
  guint64 frames =
      wanted ? g_ascii_strtoull (wanted, NULL, 10) : DEFAULT_FRAMES;
  guint each = (guint) MAX (frames / STREAMS / STAGES + 1, 20), played = 0;
  g_autoptr (GPtrArray) clip = clip_new ();
  g_autofree gchar *device = NULL;
  Usage early, late;

  record (clip, 1920, 1080, 30);
  g_autoptr (Cameras) cameras = start (clip, STREAMS, CHAIN);
  for (guint stage = 0; stage <= STAGES; stage++) {
    g_autoptr (GError) error = NULL;

    played += cameras_play (cameras, each, &error);
    assert_no_error (error);
    late = usage_measure ();
    if (stage <= 1)
      early = late;
    g_print ("%6u frames: heap %" G_GINT64_FORMAT " KiB, %d descriptors, "
             "card %" G_GUINT64_FORMAT " MiB\n",
        played, late.heap_bytes >> 10, late.descriptors,
        measure_card_memory ());
  }

  g_object_get (cameras_get_upload (cameras), "device-name", &device, NULL);
  g_autofree gchar *version = gst_version_string ();
  g_print ("%s, %s\n", device, version);
  fail_if (late.descriptors > early.descriptors, "descriptors leak");
  fail_if (late.heap_bytes > early.heap_bytes + HEAP_SLACK, "memory leaks");
  check (cameras);
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  gst_check_init (&argc, &argv);
  if (!cameras_are_possible ()) {
    g_print ("This needs nvh264dec, on an NVIDIA card, and x264enc\n");
    return EXIT_SKIP;
  }

  /* A scan for plugins may have started CUDA, which does not survive a fork. */
  g_setenv ("CK_FORK", "no", TRUE);

  Suite *suite = suite_create ("decoder");
  TCase *tcase = suite_add_case (suite, "decoder");
  tcase_add_test (tcase, sizes_change_in_the_stream_and_in_the_chain);
  tcase_add_test (tcase, many_streams_stay_right_and_level);
  return gst_check_run_suite (suite, "decoder", __FILE__);
}
