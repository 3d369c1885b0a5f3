/* The launches that measure the camera's steps, and the sheets that they keep.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstabilizetracker.h"

#include "base/motion/gstclmotion.h"

#include <math.h>

/* The search runs on about so many pixels: 480x272. */
#define SHEET_PIXELS 130560.0
/* In those pixels. Without it, fine detail would pull vectors to whole ones. */
#define BLUR 0.7

void
gst_cl_tracker_reset (GstClTracker *self)
{
  gst_cl_block_replace (&self->last, NULL);
  gst_cl_block_replace (&self->key, NULL);
  while (self->n_pending > 0)
    gst_cl_block_replace (&self->pending[--self->n_pending].tracks, NULL);
}

void
gst_cl_tracker_clear (GstClTracker *self)
{
  gst_cl_tracker_reset (self);
  gst_cl_watch_clear (&self->watch);
  g_clear_pointer (&self->shrinker, g_free);
}

static gint
count_tiles (gdouble pixels)
{
  return (gint) CLAMP (round (pixels / TILE), 1, 1024);
}

void
gst_cl_tracker_configure (
    GstClTracker *self, GstClLauncher *launcher, const GstVideoInfo *info)
{
  gdouble aspect = CLAMP ((gdouble) info->par_n / info->par_d, 0.1, 10);
  gdouble factor = MAX (sqrt (info->width * (info->height / SHEET_PIXELS)), 1);
  gdouble across = aspect / factor, down = 1 / factor;
  GstClWatch watch = { count_tiles (info->width / factor),
    count_tiles (info->height / factor) };
  GstVideoInfo small;

  gst_video_info_set_format (&small, GST_VIDEO_FORMAT_GRAY16_LE,
      watch.columns * TILE, watch.rows * TILE);
  small.colorimetry.transfer = info->colorimetry.transfer;
  small.colorimetry.primaries = info->colorimetry.primaries;
  watch.across = across * info->width / small.width;
  watch.down = down * info->height / small.height;

  if (!self->watch.with_last.trust || watch.across != self->watch.across ||
      watch.down != self->watch.down || watch.columns != self->watch.columns ||
      watch.rows != self->watch.rows) {
    gst_cl_tracker_clear (self);
    self->watch = watch;
    gst_cl_watch_start (&self->watch);
  }
  self->across = across;
  self->down = down;

  gst_cl_picture_init (&self->sheet, &small, GST_CL_COMPONENTS_ALL);
  self->sheet_bytes = 0;
  self->sheet.planes[0] =
      gst_cl_sheet_add_channel (self->sheet.planes, &self->sheet_bytes);
  self->sheet.planes[0].lanes = 1;

  /* Fields move together, and are measured as one picture. */
  GstVideoInfo whole = *info;
  whole.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  g_free (self->shrinker);
  self->shrinker = gst_cl_resampler_new (launcher,
      &(GstClResampling){ &whole, &small, { 0, 0, info->width, info->height },
          { 0, 0, small.width, small.height }, GST_CL_INTERPOLATION_BILINEAR,
          .ignores_alpha = TRUE, .sigma = BLUR * factor });
  gst_cl_launcher_load (launcher, GST_CL_MOTION_PROGRAM, &gst_cl_any_sheet);
}

/* Fills the @index-th set of the @tracks. */
static void
launch_comparison (const GstClTracker *self, GstClLauncher *launcher,
    const GstClPicture *sheet, GstClBlock *earlier, GstClMove expected,
    GstClBlock *tracks, gint index)
{
  const GstClWatch *watch = &self->watch;
  const GstClPlane *luma = sheet->planes;
  GstClPlace gain = expected.turn - 1;
  GstClPlace corner = expected.shift -
      gain *
          GST_CL_PLACE (
              luma->width * watch->across, luma->height * watch->down) /
          2;
  GstClBlock *guesses = gst_cl_motion_search (launcher, sheet, earlier);

  gst_cl_launch_flat (launcher, "track_tiles",
      gst_cl_team_columns (luma->width, TILE), watch->rows, GST_CL_IN (sheet),
      GST_CL_BLOCK_IN (earlier), GST_CL_BLOCK_IN (guesses),
      GST_CL_FLOAT ((gfloat) (creal (corner) / watch->across),
          (gfloat) (cimag (corner) / watch->down), (gfloat) creal (gain),
          (gfloat) cimag (gain)),
      GST_CL_BLOCK_OUT (tracks), GST_CL_INT (index));
}

void
gst_cl_tracker_launch (GstClTracker *self, GstClLauncher *launcher,
    const GstClPicture *in, gboolean is_tripod)
{
  const GstClWatch *watch = &self->watch;
  GstClPicture whole = *in, sheet = self->sheet;
  GstClBlock *tracks = NULL;

  whole.is_interlaced = FALSE;
  sheet.block = gst_cl_launcher_new_block (
      launcher, GST_CL_BLOCK_SCRATCH, self->sheet_bytes);
  gst_cl_resampler_launch (self->shrinker, launcher, &whole, &sheet);
  gst_cl_sheet_mirror (launcher, &sheet);

  if (!is_tripod)
    gst_cl_block_replace (&self->key, NULL);
  if (self->last) {
    tracks = gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_DATA,
        sizeof (GstClTrack) * watch->columns * watch->rows *
            (self->key ? 2 : 1));
    launch_comparison (
        self, launcher, &sheet, self->last, watch->drift, tracks, 0);
    gst_cl_launcher_read_later (launcher, tracks);
  } else {
    gst_cl_watch_start (&self->watch);
  }

  g_assert (self->n_pending < G_N_ELEMENTS (self->pending));
  self->pending[self->n_pending++] =
      (GstClMeasurement){ tracks ? gst_cl_block_ref (tracks) : NULL,
        self->key != NULL };

  if (self->key) {
    launch_comparison (
        self, launcher, &sheet, self->key, watch->with_key.move, tracks, 1);
  } else if (is_tripod) {
    gst_cl_block_replace (&self->key, sheet.block);
    gst_cl_watch_take_key (&self->watch);
  }
  gst_cl_block_replace (&self->last, sheet.block);
}

GstClStep
gst_cl_tracker_read (
    GstClTracker *self, GstClLauncher *launcher, guint patience)
{
  GstClWatch *watch = &self->watch;
  GstClMeasurement oldest = self->pending[0];
  g_autoptr (GstClBlock) block = oldest.tracks;
  const GstClTrack *tracks = block
      ? (gconstpointer) gst_cl_launcher_map (launcher, block, GST_CL_READ)
      : NULL;

  self->pending[0] = self->pending[--self->n_pending];
  if (!tracks)
    return (GstClStep){ GST_CL_STEP_CUT, GST_CL_NO_MOVE };

  GstClStep step = gst_cl_watch_follow (watch, tracks);

  if (oldest.has_key_tracks &&
      gst_cl_watch_anchor (watch, tracks + (gsize) watch->columns * watch->rows,
          patience, &step)) {
    gst_cl_block_replace (&self->key, self->last);
    gst_cl_watch_take_key (watch);
  }
  gst_cl_block_unmap (block, GST_CL_READ);
  return step;
}
