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

/* Times the weight of what is transparent, it is still a normal float. */
#define LEAST_SHARE 0x1p-45

static void
forget_plane (GstClMeanPlaneHistory *plane)
{
  g_clear_pointer (&plane->strips, g_ptr_array_unref);
  *plane = (GstClMeanPlaneHistory){ 0 };
}

void
gst_cl_mean_history_forget (GstClMeanHistory *history)
{
  for (gsize i = 0; i < G_N_ELEMENTS (history->planes); i++)
    forget_plane (&history->planes[i]);
}

/* See kernels/mean/history.cl. */
static guint64
bytes_per_sample (const GstClMeanHistory *history, const GstClPlane *plane)
{
  guint64 sample = gst_cl_plane_sample_bytes (plane);
  gint window = history->window;

  if (window == FADING && !history->by_alpha)
    return sizeof (cl_int);
  if (window <= 0)
    return sizeof (cl_ulong);
  /* A sum is as large as two samples, and a sum of products as four. */
  if (!history->by_alpha)
    return (window + 2) * sample;
  if (plane->step > 1)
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

static gboolean
check_room (GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClPicture *picture)
{
  const GstClDeviceInfo *device = &gst_cl_launcher_get_device (launcher)->info;
  guint64 room = gst_cl_device_info_get_room (device);
  guint64 needed = 0;

  GST_CL_FOR_EACH_PLANE (plane, picture) {
    if (plane->lanes)
      needed += row_bytes (history, launcher, plane) * plane->height;
  }
  if (needed <= room)
    return TRUE;

  g_autofree gchar *window_text = history->window == FADING
      ? g_strdup ("a \"half-life\"")
      : g_strdup_printf ("%s %d",
            history->shares ? "\"weights\" of length" : "\"frames\" at",
            history->window);
  g_autofree gchar *needed_text = g_format_size (needed);
  g_autofree gchar *room_text = g_format_size (room);
  gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
      "With %s, the history of %dx%d video needs %s, but %s has room for %s. "
      "Average a few frames only, or use a smaller size or another device.",
      window_text, history->width, history->height, needed_text, device->name,
      room_text);
  return FALSE;
}

/* A history can exceed the largest buffer, so each plane is cut into as many
 * strips of rows as the first, which is the largest, needs. */
static gint
count_strips (const GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClPlane *first)
{
  guint64 largest = gst_cl_launcher_get_device (launcher)->info.max_allocation;
  guint64 rows = MIN (largest, G_MAXINT32) / 16 * 15 /
      row_bytes (history, launcher, first);

  return gst_cl_div_up (first->height, (gint) MAX (rows, 1));
}

/* Returns NULL on failure. */
static GPtrArray *
allocate_strips (const GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClPlane *plane, gint count)
{
  g_autoptr (GPtrArray) strips =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);

  for (gint i = 0; i < count; i++) {
    GstClBlock *block =
        gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH,
            row_bytes (history, launcher, plane) *
                gst_cl_div_up (plane->height, count));

    if (!block)
      return NULL;
    g_ptr_array_add (strips, gst_cl_block_ref (block));
  }
  return g_steal_pointer (&strips);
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

void
gst_cl_mean_history_configure (GstClMeanHistory *history,
    GstClLauncher *launcher, const GstVideoInfo *info,
    const GstClPicture *picture, gint window, GBytes *weights,
    gdouble half_life, gboolean by_alpha)
{
  GstClPicture merged = gst_cl_picture_merge_planes (picture);

  if (half_life > 0) {
    window = FADING;
    weights = NULL;
  }
  history->decay = half_life > 0 ? exp2 (-1 / half_life) : 1;

  if (history->format != GST_VIDEO_INFO_FORMAT (info) ||
      history->width != info->width || history->height != info->height ||
      history->window != window || history->by_alpha != by_alpha)
    gst_cl_mean_history_forget (history);
  for (guint i = 0; i < merged.n_planes; i++) {
    if (!merged.planes[i].lanes)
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

static GstClMeanMethod
choose_method (const GstClMeanHistory *history)
{
  if (history->window > 0)
    return history->shares ? GST_CL_MEAN_WEIGHTED : GST_CL_MEAN_OF_LATEST;
  /* With alpha, the mean of all frames is one whose weights fade by nothing. */
  return history->window == 0 && !history->by_alpha ? GST_CL_MEAN_OF_ALL
                                                    : GST_CL_MEAN_FADING;
}

/* Counts a new frame, and gives its HISTORY; see kernels/mean/time.cl. */
static void
advance (const GstClMeanHistory *history, GstClMeanPlaneHistory *plane,
    cl_int4 *state, cl_float4 *factors)
{
  gint length = MAX (history->window, 1);
  gint seen = (gint) MIN (plane->seen, (guint64) length);
  gdouble before = history->window > 0 ? MIN (seen, length - 1)
                                       : plane->weight * history->decay;
  gdouble share = 1 / (before + 1);

  *state = (cl_int4){ { length, (gint) (plane->seen % length), seen,
      MIN (seen, length - 1) * length } };
  *factors = (cl_float4){ { (cl_float) share, (cl_float) (before * share),
      (cl_float) ((guint32) plane->seen * GOLDEN_SECTION >> 8) * 0x1p-24f } };
  plane->weight = before + 1;
  plane->seen++;
}

void
gst_cl_mean_history_push (GstClMeanHistory *history, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture from = gst_cl_picture_merge_planes (in);
  GstClPicture to = gst_cl_picture_merge_planes (out);
  gint n_strips = count_strips (history, launcher, from.planes);
  GstClGrid grid = gst_cl_mean_grid_of (launcher, &from);
  GstClMeanPlaneHistory *planes = history->planes;
  cl_int4 states[GST_CL_MAX_PLANES] = { 0 };
  cl_float4 factors[GST_CL_MAX_PLANES] = { 0 };

  history->has_room =
      history->has_room || check_room (history, launcher, &from);
  for (guint i = 0; i < from.n_planes; i++) {
    if (!from.planes[i].lanes)
      continue;
    if (!planes[i].strips)
      planes[i].strips =
          allocate_strips (history, launcher, &from.planes[i], n_strips);
    advance (history, &planes[i], &states[i], &factors[i]);
  }

  for (gint i = 0; i < n_strips; i++) {
    GstClBlock *strips[GST_CL_MAX_PLANES];

    for (guint j = 0; j < GST_CL_MAX_PLANES; j++)
      strips[j] = planes[j].strips ? planes[j].strips->pdata[i] : NULL;
    gst_cl_launch (launcher, "mean_over_time", grid.columns,
        gst_cl_div_up (grid.rows, n_strips), GST_CL_IN (&from),
        GST_CL_OUT (&to), GST_CL_BLOCK_OUT (strips[0]),
        GST_CL_BLOCK_OUT (strips[1]), GST_CL_BLOCK_OUT (strips[2]),
        GST_CL_BLOCK_OUT (strips[3]), GST_CL_INT (i, n_strips),
        GST_CL_EACH (states), GST_CL_EACH (factors),
        GST_CL_BLOCK_IN (history->shares),
        GST_CL_INT (choose_method (history)));
    /* The first has copied the other planes. */
    from = gst_cl_picture_skip_unfiltered (&from);
  }
}
