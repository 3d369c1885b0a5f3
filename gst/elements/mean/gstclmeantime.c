/* clmean's mean over time, and the frames that it keeps on the device. They
 * are copies, so that no buffer is kept from its owner.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeantime.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

#include <math.h>

/* The window of a mean whose weights fade. */
#define FADING (-1)

/* Its multiples, modulo 2^32, are spread evenly over any stretch of frames. */
#define GOLDEN_SECTION 0x9e3779b9U

typedef struct {
  /* Blocks; NULL while the plane is not filtered. */
  GPtrArray *strips;
  gint strip_rows;
  guint64 seen;
  /* The sum of the faded weights of those frames. */
  gdouble weight;
} PlaneHistory;

struct _GstClMeanHistory {
  GstVideoFormat format;
  gint width, height, window;
  PlaneHistory planes[GST_VIDEO_MAX_COMPONENTS];

  /* NULL without weights. */
  GstClBlock *shares;
  /* What is left of a fading weight after one frame. */
  gdouble decay;
  gboolean has_room;
};

GstClMeanHistory *
gst_cl_mean_history_new (void)
{
  return g_new0 (GstClMeanHistory, 1);
}

static void
forget_plane (PlaneHistory *plane)
{
  g_clear_pointer (&plane->strips, g_ptr_array_unref);
  plane->seen = 0;
  plane->weight = 0;
}

void
gst_cl_mean_history_forget (GstClMeanHistory *history)
{
  for (gsize i = 0; i < G_N_ELEMENTS (history->planes); i++)
    forget_plane (&history->planes[i]);
}

void
gst_cl_mean_history_free (GstClMeanHistory *history)
{
  gst_cl_mean_history_forget (history);
  g_free (history);
}

/* See time.cl and decay.cl in kernels/mean. */
static guint64
bytes_per_sample (const GstClPlane *plane, gint window)
{
  if (window == FADING)
    return sizeof (cl_int);
  if (window == 0)
    return sizeof (cl_ulong);
  /* A sum is as large as two samples. */
  return (guint64) (window + 2) * gst_cl_div_up (plane->type.depth, 8);
}

static guint64
row_bytes (GstClLauncher *launcher, const GstClPlane *plane, gint window)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);

  return bytes_per_sample (plane, window) * packs.width * packs.per_row;
}

static gchar *
describe_window (const GstClMeanHistory *history)
{
  if (history->window == FADING)
    return g_strdup ("a \"half-life\"");
  return g_strdup_printf ("%s %d",
      history->shares ? "\"weights\" of length" : "\"frames\" at",
      history->window);
}

static gboolean
check_room (
    GstClMeanHistory *history, GstClLauncher *launcher, const GstClFrame *frame)
{
  const GstClDeviceInfo *device = &gst_cl_launcher_get_device (launcher)->info;
  /* The frames in flight need memory too, and so does a host that shares it. */
  guint64 room = device->memory_size / 4 * (device->unified_memory ? 2 : 3);
  guint64 needed = 0;

  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];

    if (plane->layout.lanes)
      needed +=
          row_bytes (launcher, plane, history->window) * plane->layout.height;
  }
  if (needed <= room)
    return TRUE;

  g_autofree gchar *window_text = describe_window (history);
  g_autofree gchar *needed_text = g_format_size (needed);
  g_autofree gchar *room_text = g_format_size (room);
  gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
      "With %s, the history of %dx%d video needs %s, but %s has room for %s. "
      "Average a few frames only, or use a smaller size or another device.",
      window_text, history->width, history->height, needed_text, device->name,
      room_text);
  return FALSE;
}

/* A history can exceed the largest buffer, so it is cut into strips of rows. */
static gboolean
allocate_strips (PlaneHistory *plane, GstClLauncher *launcher,
    const GstClPlane *in, gint window)
{
  guint64 bytes = row_bytes (launcher, in, window);
  guint64 limit =
      MIN (gst_cl_launcher_get_device (launcher)->info.max_allocation,
          G_MAXINT32) /
      16 * 15;
  g_autoptr (GPtrArray) strips =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);

  plane->strip_rows = (gint) MAX (limit / bytes, 1);
  for (gint y = 0; y < in->layout.height; y += plane->strip_rows) {
    GstClBlock *block =
        gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH,
            bytes * MIN (plane->strip_rows, in->layout.height - y));

    if (!block)
      return FALSE;
    g_ptr_array_add (strips, gst_cl_block_ref (block));
  }
  plane->strips = g_steal_pointer (&strips);
  return TRUE;
}

/* A row of shares for each number of frames so far. Where those have no weight,
 * all shares are 0, and the kernel then gives the newest frame. */
static GstClBlock *
create_shares (GstClLauncher *launcher, GBytes *weights, gint window)
{
  g_autofree cl_float *shares = g_new0 (cl_float, window * window);
  gdouble by_age[GST_CL_MEAN_MAX_FRAMES];

  for (gint count = 1; count <= window; count++) {
    for (gint age = 0; age < count; age++)
      by_age[age] = gst_cl_weights_at (weights, window - 1 - age, window);
    gst_cl_weights_normalize (by_age, count);
    for (gint age = 0; age < count; age++)
      shares[(count - 1) * window + age] = (cl_float) by_age[age];
  }
  return gst_cl_launcher_new_table (
      launcher, shares, window * window * sizeof *shares);
}

void
gst_cl_mean_history_configure (GstClMeanHistory *history,
    GstClLauncher *launcher, const GstVideoInfo *info, const GstClFrame *frame,
    gint window, GBytes *weights, gdouble half_life)
{
  GstClFrame merged = gst_cl_frame_merge_planes (frame);

  if (half_life > 0) {
    window = FADING;
    weights = NULL;
    history->decay = exp2 (-1 / half_life);
  }
  gst_cl_frame_load (
      &merged, launcher, window == FADING ? "mean/decay" : "mean/time");

  if (history->format != GST_VIDEO_INFO_FORMAT (info) ||
      history->width != info->width || history->height != info->height ||
      history->window != window)
    gst_cl_mean_history_forget (history);
  for (guint i = 0; i < merged.n_planes; i++) {
    if (!merged.planes[i].layout.lanes)
      forget_plane (&history->planes[i]);
  }

  history->format = GST_VIDEO_INFO_FORMAT (info);
  history->width = info->width;
  history->height = info->height;
  history->window = window;
  history->shares = weights ? create_shares (launcher, weights, window) : NULL;
  history->has_room = FALSE;
}

static void
push_strip (GstClMeanHistory *history, PlaneHistory *plane,
    GstClLauncher *launcher, const GstClPlane *in, const GstClPlane *out,
    GstClBlock *strip)
{
  gint columns = gst_cl_mean_grid_columns (launcher, in),
       rows = in->layout.height;
  gint window = history->window;

  if (window == FADING) {
    guint32 dither = (guint32) plane->seen * GOLDEN_SECTION;

    gst_cl_launch (launcher, "fading_mean", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0),
        GST_CL_FLOAT ((cl_float) (1 / plane->weight)),
        GST_CL_FLOAT ((cl_float) (dither >> 8) * 0x1p-24f));
    return;
  }

  if (window == 0) {
    gst_cl_launch (launcher, "mean_of_all", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0),
        GST_CL_FLOAT ((cl_float) (1 / (plane->seen + 1.0))));
    return;
  }

  gint place = (gint) (plane->seen % window);
  gint seen = (gint) MIN (plane->seen, (guint64) window);
  gint count = MIN (seen + 1, window);

  if (history->shares) {
    gst_cl_launch (launcher, "weighted_mean_of_latest", columns, rows,
        GST_CL_IN (in), GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (window, place, seen, (count - 1) * window),
        GST_CL_BLOCK_IN (history->shares));
  } else {
    gst_cl_launch (launcher, "mean_of_latest", columns, rows, GST_CL_IN (in),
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
push_plane (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer user_data)
{
  GstClMeanHistory *history = user_data;
  PlaneHistory *plane = &history->planes[in->index];

  if (!plane->strips && !allocate_strips (plane, launcher, in, history->window))
    return;

  plane->weight = plane->weight * history->decay + 1;
  for (guint i = 0; i < plane->strips->len; i++) {
    gint top = (gint) i * plane->strip_rows;
    GstClPlane from = strip_of (in, top, plane->strip_rows);
    GstClPlane to = strip_of (out, top, plane->strip_rows);

    push_strip (history, plane, launcher, &from, &to, plane->strips->pdata[i]);
  }
  plane->seen++;
}

void
gst_cl_mean_history_push (GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out)
{
  GstClFrame from = gst_cl_frame_merge_planes (in),
             to = gst_cl_frame_merge_planes (out);

  history->has_room =
      history->has_room || check_room (history, launcher, &from);
  if (history->has_room)
    gst_cl_frame_filter (launcher, &from, &to, FALSE, push_plane, history);
}
