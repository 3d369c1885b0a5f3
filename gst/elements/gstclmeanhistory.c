/* clmean's mean over time, and the frames that it keeps on the device. They
 * are copies, so that no buffer is kept from its owner.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanhistory.h"
#include "gstclmeanruns.h"
#include "gstclweights.h"

const GstClSource gst_cl_mean_history_source = GST_CL_MEAN_SOURCE ("mean-time");

typedef struct {
  /* Blocks; NULL while the plane is not filtered. */
  GPtrArray *strips;
  gint strip_rows;
  guint64 seen;

  /* The table for the @n_shares newest of @weights. */
  GstClBlock *shares;
  GBytes *weights;
  gint n_shares;
} PlaneHistory;

struct _GstClMeanHistory {
  GstVideoFormat format;
  gint width, height, window;
  PlaneHistory planes[GST_VIDEO_MAX_COMPONENTS];

  /* Of the current frame. */
  GBytes *weights;
};

GstClMeanHistory *
gst_cl_mean_history_new (const GstVideoInfo *info, gint window)
{
  GstClMeanHistory *history = g_new (GstClMeanHistory, 1);

  *history = (GstClMeanHistory){ GST_VIDEO_INFO_FORMAT (info), info->width,
    info->height, window };
  return history;
}

static void
forget_shares (PlaneHistory *plane)
{
  g_clear_pointer (&plane->shares, gst_cl_block_unref);
  g_clear_pointer (&plane->weights, g_bytes_unref);
}

static void
forget_plane (PlaneHistory *plane)
{
  g_clear_pointer (&plane->strips, g_ptr_array_unref);
  forget_shares (plane);
  plane->seen = 0;
}

void
gst_cl_mean_history_free (GstClMeanHistory *history)
{
  for (gsize i = 0; i < G_N_ELEMENTS (history->planes); i++)
    forget_plane (&history->planes[i]);
  g_free (history);
}

gboolean
gst_cl_mean_history_suits (
    const GstClMeanHistory *history, const GstVideoInfo *info, gint window)
{
  return history->format == GST_VIDEO_INFO_FORMAT (info) &&
      history->width == info->width && history->height == info->height &&
      history->window == window;
}

/* See kernels/mean-time.cl: a sum is as large as two samples. */
static guint64
row_bytes (GstClJob *job, const GstClPlane *plane, gint window)
{
  GstClMeanRuns runs = gst_cl_mean_runs_of (job, plane);
  guint64 element_bytes = window == 0
      ? sizeof (cl_ulong)
      : (guint64) (window + 2) * gst_cl_div_up (plane->type.depth, 8);

  return element_bytes * runs.width * runs.per_row;
}

static gboolean
check_room (GstClMeanHistory *history, GstClJob *job, const GstClFrame *frame)
{
  const GstClDeviceInfo *device = &gst_cl_job_get_device (job)->info;
  /* The frames in flight need memory too, and so does a host that shares it. */
  guint64 room = device->memory_size / 4 * (device->unified_memory ? 2 : 3);
  guint64 needed = 0;

  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];

    if (plane->layout.lanes)
      needed += row_bytes (job, plane, history->window) * plane->layout.height;
  }
  if (needed <= room)
    return TRUE;

  g_autofree gchar *needed_text = g_format_size (needed);
  g_autofree gchar *room_text = g_format_size (room);
  gst_cl_job_fail (job, GST_CL_ERROR_NO_MEMORY,
      "With %s%d, the history of %dx%d video needs %s, but %s has room for %s. "
      "Average a few frames only, or use a smaller size or another device.",
      history->weights ? "\"weights\" of length " : "\"frames\" at ",
      history->window, history->width, history->height, needed_text,
      device->name, room_text);
  return FALSE;
}

/* A history can exceed the largest buffer, so it is cut into strips of rows. */
static gboolean
allocate_strips (
    PlaneHistory *plane, GstClJob *job, const GstClPlane *in, gint window)
{
  guint64 bytes = row_bytes (job, in, window);
  guint64 limit =
      MIN (gst_cl_job_get_device (job)->info.max_allocation, G_MAXINT32) / 16 *
      15;
  g_autoptr (GPtrArray) strips =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);

  plane->strip_rows = (gint) MAX (limit / bytes, 1);
  for (gint y = 0; y < in->layout.height; y += plane->strip_rows) {
    GstClBlock *block = gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH,
        bytes * MIN (plane->strip_rows, in->layout.height - y));

    if (!block)
      return FALSE;
    g_ptr_array_add (strips, gst_cl_block_ref (block));
  }
  plane->strips = g_steal_pointer (&strips);
  return TRUE;
}

/* Where the frames so far have no weight, all shares are 0, and the kernel
 * then gives the newest frame. */
static void
update_shares (PlaneHistory *plane, GstClJob *job, GBytes *weights, gint count)
{
  gint window = gst_cl_weights_count (weights);
  gdouble by_age[GST_CL_MEAN_MAX_FRAMES];
  cl_float shares[GST_CL_MEAN_MAX_FRAMES];

  if (plane->weights == weights && plane->n_shares == count)
    return;

  for (gint age = 0; age < count; age++)
    by_age[age] = gst_cl_weights_at (weights, window - 1 - age, window);
  gst_cl_weights_normalize (by_age, count);
  for (gint age = 0; age < count; age++)
    shares[age] = (cl_float) by_age[age];

  GstClBlock *table =
      gst_cl_job_new_table (job, shares, count * sizeof *shares);
  forget_shares (plane);
  if (table) {
    plane->shares = gst_cl_block_ref (table);
    plane->weights = g_bytes_ref (weights);
    plane->n_shares = count;
  }
}

static void
push_strip (GstClMeanHistory *history, PlaneHistory *plane, GstClJob *job,
    const GstClPlane *in, const GstClPlane *out, GstClBlock *strip)
{
  gint columns = gst_cl_mean_grid_columns (job, in), rows = in->layout.height;
  gint window = history->window;

  if (window == 0) {
    gst_cl_job_run (job, "mean_of_all", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0),
        GST_CL_FLOAT ((cl_float) (1 / (plane->seen + 1.0))));
    return;
  }

  gint place = (gint) (plane->seen % window);
  gint seen = (gint) MIN (plane->seen, (guint64) window);
  gint count = MIN (seen + 1, window);

  if (history->weights) {
    update_shares (plane, job, history->weights, count);
    gst_cl_job_run (job, "weighted_mean_of_latest", columns, rows,
        GST_CL_IN (in), GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (window, place, seen, 0), GST_CL_BLOCK_IN (plane->shares));
  } else {
    gst_cl_job_run (job, "mean_of_latest", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (window, place, seen, 0), GST_CL_FLOAT (1.0f / count));
  }
}

static GstClPlane
strip_of (const GstClPlane *plane, gint top, gint rows)
{
  GstClPlane strip = *plane;

  strip.layout.offset += top * plane->layout.stride;
  strip.layout.height = MIN (rows, plane->layout.height - top);
  return strip;
}

static void
push_plane (GstClJob *job, const GstClPlane *in, const GstClPlane *out,
    guint index, gpointer user_data)
{
  GstClMeanHistory *history = user_data;
  PlaneHistory *plane = &history->planes[index];

  if (!plane->strips && !allocate_strips (plane, job, in, history->window))
    return;

  for (guint i = 0; i < plane->strips->len; i++) {
    gint top = (gint) i * plane->strip_rows;
    GstClPlane from = strip_of (in, top, plane->strip_rows);
    GstClPlane to = strip_of (out, top, plane->strip_rows);

    push_strip (history, plane, job, &from, &to, plane->strips->pdata[i]);
  }
  plane->seen++;
}

/* Time treats all samples alike, so YUY2's chroma can take its luma along. */
static GstClFrame
without_overlap (const GstClFrame *frame)
{
  const GstClPlane *luma = &frame->planes[0], *chroma = &frame->planes[1];

  if (!gst_cl_frame_planes_overlap (frame))
    return *frame;

  GstClFrame merged = { 1, { *chroma } };
  merged.planes[0].layout.lanes |=
      luma->layout.lanes | luma->layout.lanes << luma->type.step;
  return merged;
}

void
gst_cl_mean_history_push (GstClMeanHistory *history, GstClJob *job,
    const GstClFrame *in, const GstClFrame *out, GBytes *weights)
{
  GstClFrame from = without_overlap (in), to = without_overlap (out);

  for (guint i = 0; i < from.n_planes; i++) {
    if (!from.planes[i].layout.lanes)
      forget_plane (&history->planes[i]);
  }

  history->weights = weights;
  if (check_room (history, job, &from))
    gst_cl_frame_filter (job, &from, &to, FALSE, push_plane, history);
}
