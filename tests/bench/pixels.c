/* Compares a stream's output with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pixels.h"

#include "content.h"
#include "filters/filter.h"

#include <math.h>
#include <string.h>

#define CHECKED_ROWS 5
#define DEFAULT_HISTORY 4
#define MOST_NOISE_LEFT 0.1

guint
pixels_get_history (const gchar *filter)
{
  const gchar *frames = strstr (filter, "frames=");

  if (!filter_keeps_history (filter))
    return 0;
  return frames
      ? (guint) g_ascii_strtoull (frames + strlen ("frames="), NULL, 10)
      : DEFAULT_HISTORY;
}

static GstBuffer *
make_input (const GstVideoInfo *info, guint index)
{
  guint8 *data = g_malloc (info->size);

  content_fill (info, index, data, info->size);
  return gst_buffer_new_wrapped (data, info->size);
}

/* Unpacking is slow, and case after case has the same input. */
static Picture *
get_input (const Setup *setup, guint index)
{
  static Picture *pictures[BENCH_RING];
  GstVideoInfo info = setup_get_info (setup);

  if (!pictures[index] ||
      !gst_video_info_is_equal (&pictures[index]->info, &info)) {
    g_autoptr (GstBuffer) buffer = make_input (&info, index);

    g_clear_pointer (&pictures[index], picture_unref);
    pictures[index] = picture_new_from_buffer (&info, buffer);
  }
  g_clear_pointer (&pictures[index]->regions, g_array_unref);
  for (guint i = 0; i < setup->faces; i++) {
    picture_add_region (
        pictures[index], content_get_face (&info, index, i, setup->faces));
  }
  return pictures[index];
}

static Picture *
unpack (GstSample *sample, GError **error)
{
  GstVideoInfo info;
  Picture *picture = NULL;

  if (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)))
    picture = picture_new_from_buffer (&info, gst_sample_get_buffer (sample));
  if (!picture)
    bench_fail (error, PIXELS, "the output does not fit its caps");
  return picture;
}

/* Takes @mismatch. */
static gboolean
agrees (gchar *mismatch, const gchar *filter, GError **error)
{
  if (!mismatch)
    return TRUE;
  bench_fail (error, PIXELS, "%s: %s", filter, mismatch);
  g_free (mismatch);
  return FALSE;
}

static gchar *
compare_message (const Reference *reference, const GstStructure *message)
{
  const GValue *means =
      message ? gst_structure_get_value (message, "mean") : NULL;
  guint count =
      GST_VIDEO_INFO_N_COMPONENTS (reference_get_output_info (reference));

  if (!means || gst_value_array_get_size (means) != count)
    return g_strdup ("no message has the means");
  for (guint c = 0; c < count; c++) {
    gdouble mean = g_value_get_double (gst_value_array_get_value (means, c));
    gdouble expected = reference_get_mean (reference, (gint) c);

    if (!(fabs (mean - expected) <= 1))
      return g_strdup_printf ("mean %u is %.2f, not %.2f", c, mean, expected);
  }
  return NULL;
}

/* Ends a stream of one element, whose input @reference has had too, if
 * there is one. */
static GstSample *
finish_checked (Stream *stream, Reference *reference, GError **error)
{
  const gchar *filter = stream_get_setup (stream)->filter;
  const GstStructure *message;
  g_autoptr (GstSample) sample = stream_finish (stream, &message, error);
  g_autoptr (Picture) output = sample ? unpack (sample, error) : NULL;

  if (!output)
    return NULL;
  if (!reference)
    return g_steal_pointer (&sample);
  if (!agrees (reference_compare (
                   reference, output, output->info.height / CHECKED_ROWS | 1),
          filter, error))
    return NULL;
  if (strstr (filter, "message=true") &&
      !agrees (compare_message (reference, message), filter, error))
    return NULL;
  return g_steal_pointer (&sample);
}

static gdouble
squared_error (const Picture *picture, const Picture *clean)
{
  const Component *luma = &picture->components[0];
  gdouble sum = 0;

  for (gint i = 0; i < luma->width * luma->height; i++) {
    gdouble error = luma->samples[i] - clean->components[0].samples[i];

    sum += error * error;
  }
  return sum;
}

/* A denoiser has no reference, but must come close to the bare ramps. */
static gboolean
check_denoised (
    GstSample *sample, guint index, const Setup *setup, GError **error)
{
  GstVideoInfo info = setup_get_info (setup);
  guint8 *data = g_malloc (info.size);

  content_fill_clean (&info, index, data, info.size);

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, info.size);
  g_autoptr (Picture) clean = picture_new_from_buffer (&info, buffer);
  g_autoptr (Picture) output = unpack (sample, error);
  gdouble left = squared_error (output, clean) /
      squared_error (get_input (setup, index), clean);

  return left < MOST_NOISE_LEFT ||
      agrees (g_strdup_printf ("%.0f%% of the noise is left", 100 * left),
          setup->filter, error);
}

/* Ends a stream of one element after @frames, and gives the last output. */
static GstSample *
run_element (Stream *stream, guint frames, GError **error)
{
  const Setup *setup = stream_get_setup (stream);
  guint first =
      pixels_get_history (setup->filter) || setup->faces ? 0 : frames - 1;
  g_autoptr (Reference) reference = filter_new_reference (setup->filter);
  g_autoptr (GstSample) sample = NULL;

  /* A face's cells depend on where it was before. */
  if (setup->faces)
    stream_flush (stream);
  if (!stream_push_fresh (stream, frames, error))
    return NULL;
  for (guint i = first; reference && i < frames; i++)
    reference_push (reference, get_input (setup, i % BENCH_RING));
  sample = finish_checked (stream, reference, error);
  if (sample && g_str_equal (setup->filter, "cldenoise") &&
      !check_denoised (sample, (frames - 1) % BENCH_RING, setup, error))
    return NULL;
  return g_steal_pointer (&sample);
}

static gboolean
check_element (Stream *stream, GError **error)
{
  guint history = pixels_get_history (stream_get_setup (stream)->filter);
  g_autoptr (GstSample) sample =
      run_element (stream, BENCH_RING + history, error);

  return sample != NULL;
}

static GstSample *
run_later_stage (Stream *stream, GstSample *input, GError **error)
{
  g_autoptr (Picture) picture = unpack (input, error);
  g_autoptr (Reference) reference =
      filter_new_reference (stream_get_setup (stream)->filter);

  if (!picture ||
      !stream_push_buffer (stream, gst_sample_get_buffer (input), error))
    return NULL;
  if (reference)
    reference_push (reference, picture);
  return finish_checked (stream, reference, error);
}

/* Rounding errors add up along a chain, so the reference checks each element
 * alone, and the chain must equal these steps. Only the first may remember
 * frames, and only the last may change the caps. */
static Picture *
run_in_stages (const Setup *chain, GError **error)
{
  g_auto (GStrv) filters = g_strsplit (chain->filter, " ! ", -1);
  g_autoptr (GstSample) sample = NULL;
  Setup stage = *chain;

  stage.feed = FEED_LONE;
  for (gchar **filter = filters; *filter; filter++) {
    g_autoptr (GstSample) input = g_steal_pointer (&sample);
    g_autoptr (Stream) stream = NULL;

    stage.filter = *filter;
    stage.output = filter[1] ? NULL : chain->output;
    stream = stream_new (&stage, error);
    if (stream)
      sample = input ? run_later_stage (stream, input, error)
                     : run_element (stream, BENCH_RING, error);
    if (!sample)
      return NULL;
  }
  return unpack (sample, error);
}

Picture *
pixels_draw (Stream *stream, guint frames, GError **error)
{
  const GstStructure *message;
  g_autoptr (GstSample) sample = NULL;

  if (pixels_get_history (stream_get_setup (stream)->filter))
    stream_flush (stream);
  if (stream_push_fresh (stream, frames, error))
    sample = stream_finish (stream, &message, error);
  return sample ? unpack (sample, error) : NULL;
}

static gboolean
check_chain (Stream *stream, GError **error)
{
  static Picture *expected;
  static Setup expected_for;
  const Setup *setup = stream_get_setup (stream);
  g_autoptr (Picture) output = NULL;

  if (!expected || expected_for.filter != setup->filter ||
      expected_for.output != setup->output ||
      expected_for.format != setup->format ||
      expected_for.width != setup->width ||
      expected_for.height != setup->height) {
    g_clear_pointer (&expected, picture_unref);
    expected = run_in_stages (setup, error);
    expected_for = *setup;
  }
  output = expected ? pixels_draw (stream, BENCH_RING, error) : NULL;
  return output &&
      agrees (picture_compare (output, expected, 0),
          "the chain beside its steps", error);
}

gboolean
pixels_check (Stream *stream, GError **error)
{
  return strchr (stream_get_setup (stream)->filter, '!')
      ? check_chain (stream, error)
      : check_element (stream, error);
}
