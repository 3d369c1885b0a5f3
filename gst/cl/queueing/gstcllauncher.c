/* An element's way to the device: its programs, its tables and its frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllauncher-private.h"

#include <string.h>

void
gst_cl_launcher_fail (
    GstClLauncher *launcher, GstClError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (GError) error =
      g_error_new_valist (GST_CL_ERROR, (gint) code, format, args);
  va_end (args);
  gst_cl_reporter_report (launcher->reporter, error);
}

void
gst_cl_launcher_set_driver_lock (GstClLauncher *launcher, gboolean wanted)
{
  if (!launcher->device->uses_fences || launcher->has_driver_lock == wanted)
    return;

  launcher->has_driver_lock = wanted;
  if (wanted)
    gst_cl_driver_lock_take (&launcher->device->driver_lock);
  else
    gst_cl_driver_lock_give_up (&launcher->device->driver_lock);
}

static void
claim_clear (gpointer data)
{
  Claim *claim = data;

  gst_cl_block_unclaim (claim->block);
}

GstClLauncher *
gst_cl_launcher_new (
    GstClDevice *device, GstClReporter *reporter, GObject *owner)
{
  GstClLauncher *launcher = g_new0 (GstClLauncher, 1);

  launcher->device = g_object_ref (device);
  launcher->reporter = gst_cl_reporter_ref (reporter);
  launcher->results = gst_cl_results_new (device, reporter, owner);
  launcher->kernels = gst_cl_kernels_new (device);
  launcher->tables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);
  launcher->claims = g_array_new (FALSE, FALSE, sizeof (Claim));
  g_array_set_clear_func (launcher->claims, claim_clear);
  launcher->held_blocks =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);
  return launcher;
}

void
gst_cl_launcher_free (GstClLauncher *launcher)
{
  gst_cl_launcher_drain (launcher);
  gst_cl_results_free (launcher->results);
  gst_cl_kernels_free (launcher->kernels);
  g_clear_pointer (&launcher->stream, gst_cl_stream_leave);
  g_ptr_array_unref (launcher->tables);
  g_array_unref (launcher->claims);
  g_ptr_array_unref (launcher->held_blocks);
  gst_cl_reporter_unref (launcher->reporter);
  g_object_unref (launcher->device);
  g_free (launcher);
}

GstClDevice *
gst_cl_launcher_get_device (GstClLauncher *launcher)
{
  return launcher->device;
}

gboolean
gst_cl_launcher_has_cpu_shape (GstClLauncher *launcher)
{
  return launcher->device->shape == GST_CL_SHAPE_CPU;
}

GstClReporter *
gst_cl_launcher_get_reporter (GstClLauncher *launcher)
{
  return launcher->reporter;
}

GstClKernels *
gst_cl_launcher_get_kernels (GstClLauncher *launcher)
{
  return launcher->kernels;
}

GstClResults *
gst_cl_launcher_get_results (GstClLauncher *launcher)
{
  return launcher->results;
}

gint
gst_cl_launcher_get_group_rows (GstClLauncher *launcher)
{
  return (gint) gst_cl_kernels_get_group_rows (launcher->kernels);
}

void
gst_cl_launcher_offer (GstClLauncher *launcher, const gchar *program,
    const GstClPicture *picture, gboolean needed)
{
  /* The planes share the program of the last, unless they are woven. */
  guint first = gst_cl_picture_is_woven (picture) ? 0 : picture->n_planes - 1;

  for (guint i = first; i < picture->n_planes; i++) {
    GstClSampleType type = gst_cl_plane_get_sample_type (&picture->planes[i]);

    gst_cl_kernels_add (launcher->kernels, program, &type, needed);
  }
}

void
gst_cl_launcher_load (
    GstClLauncher *launcher, const gchar *program, const GstClPicture *picture)
{
  gst_cl_launcher_offer (launcher, program, picture, TRUE);
}

void
gst_cl_launcher_begin_configure (GstClLauncher *launcher)
{
  g_ptr_array_set_size (launcher->tables, 0);
  g_ptr_array_set_size (launcher->held_blocks, 0);
  gst_cl_kernels_need_none (launcher->kernels);
}

GstClBlock *
gst_cl_launcher_new_block (
    GstClLauncher *launcher, GstClBlockKind kind, guint64 size)
{
  if (gst_cl_launcher_has_failed (launcher))
    return NULL;

  gst_cl_launcher_set_driver_lock (launcher, FALSE);
  GstClBlock *block =
      gst_cl_block_new (launcher->device, kind, size, launcher->reporter);
  if (block)
    g_ptr_array_add (launcher->held_blocks, block);
  return block;
}

guint8 *
gst_cl_launcher_map (
    GstClLauncher *launcher, GstClBlock *block, GstClAccess access)
{
  gst_cl_launcher_set_driver_lock (launcher, FALSE);

  guint8 *contents = gst_cl_launcher_has_failed (launcher)
      ? NULL
      : gst_cl_block_map (block, access, launcher->reporter);

  launcher->failed |= !contents;
  return contents;
}

GstClBlock *
gst_cl_launcher_new_data (
    GstClLauncher *launcher, gconstpointer data, gsize size)
{
  GstClBlock *block =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_DATA, size);
  guint8 *contents = gst_cl_launcher_map (launcher, block, GST_CL_WRITE);

  if (!contents)
    return NULL;

  memcpy (contents, data, size);
  gst_cl_block_unmap (block, GST_CL_WRITE);
  return block;
}

GstClBlock *
gst_cl_launcher_new_table (
    GstClLauncher *launcher, gconstpointer data, gsize size)
{
  GstClBlock *block = gst_cl_launcher_new_data (launcher, data, size);

  if (block)
    g_ptr_array_add (launcher->tables, gst_cl_block_ref (block));
  return block;
}

void
gst_cl_launcher_keep_table (
    GstClLauncher *launcher, GstClBlock **kept, gconstpointer data, gsize size)
{
  gst_cl_block_replace (kept, gst_cl_launcher_new_data (launcher, data, size));
}

GstClPicture
gst_cl_launcher_new_picture (GstClLauncher *launcher, const GstClPicture *model)
{
  gboolean is_woven = gst_cl_picture_is_woven (model);
  gint widest = gst_cl_picture_get_size (model).row_words;
  GstClPicture picture = *model;
  guint64 size = 0;

  GST_CL_FOR_EACH_PLANE (plane, &picture) {
    gint words = is_woven ? widest : gst_cl_plane_row_words (plane);
    guint64 start = is_woven ? 0 : size;

    plane->offset = (gint) start;
    plane->stride =
        GST_CL_ALIGNMENT * gst_cl_div_up (4 * words, GST_CL_ALIGNMENT);
    if (!plane->is_skipped)
      size = start + (guint64) plane->stride * plane->height;
  }
  picture.block =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH, size);
  return picture;
}

GstClBlock *
gst_cl_launcher_new_band_scratch (GstClLauncher *launcher, guint64 size)
{
  return gst_cl_launcher_has_cpu_shape (launcher)
      ? gst_cl_launcher_new_block (
            launcher, GST_CL_BLOCK_SCRATCH, size * launcher->device->bands)
      : NULL;
}

GstClBlock *
gst_cl_launcher_new_result (GstClLauncher *launcher, gsize size, gsize *offset,
    guint n_calls, GstClResultFunc func, gpointer user_data)
{
  gst_cl_launcher_set_driver_lock (launcher, FALSE);
  return gst_cl_results_begin (
      launcher->results, size, offset, n_calls, func, user_data);
}

void
gst_cl_launcher_read_later (GstClLauncher *launcher, GstClBlock *block)
{
  /* Where memory is shared, some drivers would wait for the kernels at once. */
  if (!launcher->device->shares_memory)
    launcher->read_later = block;
}

/* Frees a place in the ring for the current frame. */
static void
advance_ring (GstClLauncher *launcher)
{
  Frame *oldest = &launcher->unfinished[launcher->oldest];

  launcher->failed |= !gst_cl_command_wait (oldest->download);
  launcher->failed |= !gst_cl_command_wait (oldest->last_kernel);
  g_clear_pointer (&oldest->download, gst_cl_command_unref);
  g_clear_pointer (&oldest->last_kernel, gst_cl_command_unref);

  *oldest = launcher->current;
  launcher->current = (Frame){ 0 };
  launcher->oldest = (launcher->oldest + 1) % MAX_UNFINISHED;
}

static gboolean
has_written (GstClLauncher *launcher, GstClBlock *block)
{
  for (guint i = 0; i < launcher->claims->len; i++) {
    const Claim *claim = &g_array_index (launcher->claims, Claim, i);

    if (claim->block == block)
      return claim->prepared[GST_CL_WRITE];
  }
  return FALSE;
}

gboolean
gst_cl_launcher_submit (GstClLauncher *launcher, GstClBlock *download)
{
  GstClBlock *read_later = g_steal_pointer (&launcher->read_later);
  g_autoptr (GError) error = NULL;

  download = download ? download : read_later;
  if (launcher->device->uses_fences) {
    /* Mostly a download has closed it. Else the wait for that frame would, and
     * then take as long as all frames after it. */
    guint previous = (launcher->oldest + MAX_UNFINISHED - 1) % MAX_UNFINISHED;

    gst_cl_command_close_fence (launcher->unfinished[previous].last_kernel);
  } else if (launcher->current.last_kernel) {
    /* Before the claims end: other queues may then wait for our kernels. */
    gst_cl_check (
        clFlush (launcher->stream->queues[GST_CL_COMPUTE]), "clFlush", &error);
  }

  /* The download waits for any other stream that has claimed that block. */
  if (!has_written (launcher, download))
    gst_cl_launcher_set_driver_lock (launcher, FALSE);
  g_array_set_size (launcher->claims, 0);
  gst_cl_reporter_report (launcher->reporter, error);

  gst_cl_results_end (
      launcher->results, !gst_cl_launcher_has_failed (launcher));
  if (download && !gst_cl_launcher_has_failed (launcher))
    launcher->current.download =
        gst_cl_block_prefetch (download, launcher->reporter);

  gst_cl_launcher_set_driver_lock (launcher, FALSE);
  g_ptr_array_set_size (launcher->held_blocks, 0);
  advance_ring (launcher);
  return !gst_cl_launcher_has_failed (launcher);
}

gboolean
gst_cl_launcher_drain (GstClLauncher *launcher)
{
  for (guint i = 0; i < MAX_UNFINISHED; i++)
    advance_ring (launcher);
  return !gst_cl_launcher_has_failed (launcher);
}
