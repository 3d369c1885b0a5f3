/* While settings and caps stay the same, nothing but frames goes to the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "layer/layer.h"
#include "pixels/message.h"
#include "support/suite.h"

#define WARM_UP_FRAMES 4
#define COUNTED_FRAMES 8

/* Where memory is shared, an upload is an unmap. Using the memory of an output
 * again would be one too, so all outputs are kept. */
static void
stream (Rig *rig, const Picture *input, gint n_frames, GstBufferList *kept)
{
  for (gint i = 0; i < n_frames; i++)
    gst_buffer_list_add (kept, rig_process (rig, rig_pack (rig, input)));
}

static gint
count_messages (Rig *rig)
{
  gint count = 0;

  rig_end_stream (rig);
  for (GstStructure *message; (message = rig_pop_message (rig)); count++)
    gst_structure_free (message);
  return count;
}

static void
check_uploads (const gchar *filter, const Picture *input)
{
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  g_autoptr (GstBufferList) kept = gst_buffer_list_new ();

  stream (rig, input, WARM_UP_FRAMES, kept);
  gint writes = -layer_count_writes (), unmaps = -layer_count_unmaps ();
  stream (rig, input, COUNTED_FRAMES, kept);
  writes += layer_count_writes ();
  unmaps += layer_count_unmaps ();

  /* The memory that brought a frame's numbers is used again. */
  gint reuses = filter_find (filter)->always_measures ? COUNTED_FRAMES
                                                      : count_messages (rig);
  gint meshes = filter_holds_frames (filter) ? COUNTED_FRAMES : 0;

  if (writes + unmaps < COUNTED_FRAMES ||
      writes + MAX (0, unmaps - reuses) > COUNTED_FRAMES + meshes)
    rig_fail (rig, "%d frames took %d writes and %d unmaps", COUNTED_FRAMES,
        writes, unmaps);
}

GST_START_TEST (unchanged_settings_upload_only_frames)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 50, 38, 1);

  layer_install ();
  layer_reuse_builds ();
  FOR_EACH_FILTER (filter, filters_with (ANY_TRAIT))
    if (filter_find (filter) == all_filters[__i__])
      check_uploads (filter, input);
}
GST_END_TEST;

static Suite *
uploads_suite (void)
{
  Suite *suite = suite_create ("uploads");

  tcase_add_loop_test (suite_add_case (suite, "uploads"),
      unchanged_settings_upload_only_frames, 0,
      (gint) g_strv_length ((GStrv) filters_with (TYPICAL)));
  return suite;
}

GST_CHECK_MAIN (uploads);
