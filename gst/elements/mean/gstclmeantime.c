/* clmean's mean over time, and the frames that it keeps on the device. They
 * are copies, so that no buffer is kept from its owner.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeantime.h"
#include "gstclmeanalpha.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

#include <math.h>

/* The window of a mean whose weights fade. */
#define FADING (-1)

/* Its multiples, modulo 2^32, are spread evenly over any stretch of frames. */
#define GOLDEN_SECTION 0x9e3779b9U

/* Times the weight of what is transparent, it is still a normal float. */
#define LEAST_SHARE 0x1p-45

typedef struct {
  /* Blocks; NULL while the plane is not filtered. */
  GPtrArray *strips;
  gint strip_rows;
  guint64 seen;
  /* The sum of the faded weights of those frames, at the new frame. */
  gdouble weight;
} PlaneHistory;

struct _GstClMeanHistory {
  GstVideoFormat format;
  gint width, height, window;
  gboolean by_alpha;
  PlaneHistory planes[GST_VIDEO_MAX_COMPONENTS];

  /* NULL without weights. */
  GstClBlock *shares;
  /* What is left of a fading weight after one frame. */
  gdouble decay;
  gboolean has_room;
  /* Of the frame that is being added. */
  GstClMeanAlpha alpha;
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

/* See time.cl, decay.cl and time-alpha.cl in kernels/mean. */
static guint64
bytes_per_sample (const GstClMeanHistory *history, const GstClPlane *plane)
{
  guint64 sample = gst_cl_div_up (plane->type.depth, 8);
  gint window = history->window;

  if (window == FADING && !history->by_alpha)
    return sizeof (cl_int);
  if (window <= 0)
    return sizeof (cl_ulong);
  /* A sum is as large as two samples, and a sum of products as four. */
  if (!history->by_alpha)
    return (window + 2) * sample;
  if (plane->type.step > 1)
    return (window + 6) * sample + sizeof (cl_int);
  return (GST_ROUND_UP_2 (window) + 6) * sample + sizeof (cl_int) +
      window * sizeof (cl_ushort);
}

static guint64
row_bytes (const GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClPlane *plane)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);

  return bytes_per_sample (history, plane) * packs.width * packs.per_row;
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
      needed += row_bytes (history, launcher, plane) * plane->layout.height;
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
allocate_strips (const GstClMeanHistory *history, PlaneHistory *plane,
    GstClLauncher *launcher, const GstClPlane *in)
{
  guint64 bytes = row_bytes (history, launcher, in);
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
      shares[(count - 1) * window + age] =
          by_age[age] > 0 ? (cl_float) MAX (by_age[age], LEAST_SHARE) : 0;
  }
  return gst_cl_launcher_new_table (
      launcher, shares, window * window * sizeof *shares);
}

const gchar *
gst_cl_mean_history_program (gdouble half_life, gboolean by_alpha)
{
  if (by_alpha)
    return "mean/time-alpha";
  return half_life > 0 ? "mean/decay" : "mean/time";
}

void
gst_cl_mean_history_configure (GstClMeanHistory *history,
    GstClLauncher *launcher, const GstVideoInfo *info, const GstClFrame *frame,
    gint window, GBytes *weights, gdouble half_life, gboolean by_alpha)
{
  GstClFrame merged = gst_cl_frame_merge_planes (frame);

  if (half_life > 0) {
    window = FADING;
    weights = NULL;
  }
  history->decay = half_life > 0 ? exp2 (-1 / half_life) : 1;
  gst_cl_frame_load (
      &merged, launcher, gst_cl_mean_history_program (half_life, by_alpha));

  if (history->format != GST_VIDEO_INFO_FORMAT (info) ||
      history->width != info->width || history->height != info->height ||
      history->window != window || history->by_alpha != by_alpha)
    gst_cl_mean_history_forget (history);
  for (guint i = 0; i < merged.n_planes; i++) {
    if (!merged.planes[i].layout.lanes)
      forget_plane (&history->planes[i]);
  }

  history->format = GST_VIDEO_INFO_FORMAT (info);
  history->width = info->width;
  history->height = info->height;
  history->window = window;
  history->by_alpha = by_alpha;
  history->shares = weights ? create_shares (launcher, weights, window) : NULL;
  history->has_room = FALSE;
}

static GstClPlane
strip_of (const GstClPlane *plane, gint top, gint rows)
{
  GstClPlane strip = *plane;

  strip.layout.offset += top * plane->layout.stride;
  strip.layout.height = MIN (rows, plane->layout.height - top);
  return strip;
}

static cl_float
dither_of (const PlaneHistory *plane)
{
  return (cl_float) ((guint32) plane->seen * GOLDEN_SECTION >> 8) * 0x1p-24f;
}

/* The ring's length, the new frame's place, the number of frames before it,
 * and where their shares start. */
static cl_int4
ring_state (const PlaneHistory *plane, gint window)
{
  gint seen = (gint) MIN (plane->seen, (guint64) window);

  return (cl_int4){ { window, (gint) (plane->seen % window), seen,
      MIN (seen, window - 1) * window } };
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
    gst_cl_launch (launcher, "fading_mean", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0),
        GST_CL_FLOAT ((cl_float) (1 / (plane->weight + 1))),
        GST_CL_FLOAT (dither_of (plane)));
    return;
  }

  if (window == 0) {
    gst_cl_launch (launcher, "mean_of_all", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0),
        GST_CL_FLOAT ((cl_float) (1 / (plane->seen + 1.0))));
    return;
  }

  cl_int4 state = ring_state (plane, window);
  gint count = MIN (state.s[2] + 1, window);

  if (history->shares) {
    gst_cl_launch (launcher, "weighted_mean_of_latest", columns, rows,
        GST_CL_IN (in), GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip),
        GST_CL_VALUE (state), GST_CL_BLOCK_IN (history->shares));
  } else {
    gst_cl_launch (launcher, "mean_of_latest", columns, rows, GST_CL_IN (in),
        GST_CL_OUT (out), GST_CL_BLOCK_OUT (strip), GST_CL_VALUE (state),
        GST_CL_FLOAT (1.0f / count));
  }
}

/* Takes whole planes, since their height says how alpha maps to them. */
static void
push_strip_by_alpha (GstClMeanHistory *history, PlaneHistory *plane,
    GstClLauncher *launcher, const GstClPlane *in, const GstClPlane *out,
    GstClBlock *strip, gint top)
{
  GstClPlane from = strip_of (in, top, plane->strip_rows);
  GstClPlane to = strip_of (out, top, plane->strip_rows);
  gint columns = gst_cl_mean_grid_columns (launcher, in),
       rows = from.layout.height;
  GstClMeanAlpha alpha = gst_cl_mean_alpha_for (history->alpha, in);

  if (history->window <= 0) {
    gdouble share = 1 / (plane->weight + 1);

    gst_cl_launch (launcher, "fading_mean_by_alpha", columns, rows,
        GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_MEAN_ALPHA (&alpha, in),
        GST_CL_INT (top), GST_CL_BLOCK_OUT (strip),
        GST_CL_INT (plane->seen == 0), GST_CL_FLOAT ((cl_float) share),
        GST_CL_FLOAT ((cl_float) (plane->weight * share)),
        GST_CL_FLOAT (dither_of (plane)));
    return;
  }

  cl_int4 state = ring_state (plane, history->window);

  if (history->shares) {
    gst_cl_launch (launcher, "weighted_mean_of_latest_by_alpha", columns, rows,
        GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_MEAN_ALPHA (&alpha, in),
        GST_CL_INT (top), GST_CL_BLOCK_OUT (strip), GST_CL_VALUE (state),
        GST_CL_BLOCK_IN (history->shares));
  } else {
    gst_cl_launch (launcher, "mean_of_latest_by_alpha", columns, rows,
        GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_MEAN_ALPHA (&alpha, in),
        GST_CL_INT (top), GST_CL_BLOCK_OUT (strip), GST_CL_VALUE (state));
  }
}

static void
push_plane (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer user_data)
{
  GstClMeanHistory *history = user_data;
  PlaneHistory *plane = &history->planes[in->index];

  if (!plane->strips && !allocate_strips (history, plane, launcher, in))
    return;

  plane->weight *= history->decay;
  for (guint i = 0; i < plane->strips->len; i++) {
    gint top = (gint) i * plane->strip_rows;
    GstClPlane from = strip_of (in, top, plane->strip_rows);
    GstClPlane to = strip_of (out, top, plane->strip_rows);
    GstClBlock *strip = plane->strips->pdata[i];

    if (history->by_alpha)
      push_strip_by_alpha (history, plane, launcher, in, out, strip, top);
    else
      push_strip (history, plane, launcher, &from, &to, strip);
  }
  plane->weight++;
  plane->seen++;
}

void
gst_cl_mean_history_push (GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out, gboolean interlaced)
{
  GstClFrame from = gst_cl_frame_merge_planes (in),
             to = gst_cl_frame_merge_planes (out);

  history->alpha = gst_cl_mean_find_alpha (in, history->by_alpha);
  history->alpha.has_fields = interlaced;
  history->has_room =
      history->has_room || check_room (history, launcher, &from);
  if (history->has_room)
    gst_cl_frame_filter (launcher, &from, &to, FALSE, push_plane, history);
}
