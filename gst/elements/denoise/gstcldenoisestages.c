/* The launches that denoise a frame or a field, and the history that they keep.
 * Each stage is described in its file in kernels/denoise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldenoisestages.h"

#include "base/motion/gstclmotion.h"

#include <math.h>

/* Counting starts again short of overflow, past the first frames. */
#define LAST_FRAME (1 << 24)

typedef struct {
  GstClLauncher *launcher;
  GstClDenoiseHistory *history;
  gint width, height;
  /* The frame as a sheet, and the bytes of any. */
  GstClPicture current;
  guint64 sheet_bytes;
} Stages;

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

GstClBlock *
gst_cl_denoise_prepare (GstClLauncher *launcher)
{
  static const gchar *const programs[] = { "denoise/filter",
    GST_CL_MOTION_PROGRAM, "denoise/predict", "denoise/noise",
    "denoise/convert" };
  cl_float lanczos[PHASES][TAPS];

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    gst_cl_launcher_load (launcher, programs[i], &gst_cl_any_sheet);

  for (gint phase = 0; phase < PHASES; phase++) {
    gdouble weights[TAPS], sum = 0;

    for (gint i = 0; i < TAPS; i++) {
      gdouble distance = i + 1 - TAPS / 2.0 - (gdouble) phase / PHASES;

      weights[i] = sinc (distance) * sinc (distance * 2 / TAPS);
      sum += weights[i];
    }
    for (gint i = 0; i < TAPS; i++)
      lanczos[phase][i] = (cl_float) (weights[i] / sum);
  }
  return gst_cl_launcher_new_table (launcher, lanczos, sizeof lanczos);
}

void
gst_cl_denoise_history_clear (GstClDenoiseHistory *history)
{
  g_clear_pointer (&history->input, gst_cl_block_unref);
  g_clear_pointer (&history->mean, gst_cl_block_unref);
  g_clear_pointer (&history->smooth, gst_cl_block_unref);
  g_clear_pointer (&history->vectors, gst_cl_block_unref);
  g_clear_pointer (&history->variances, gst_cl_block_unref);
  g_clear_pointer (&history->records, gst_cl_block_unref);
  history->frames = 0;
}

static GstClBlock *
new_scratch (Stages *stages, guint64 size)
{
  return gst_cl_launcher_new_block (
      stages->launcher, GST_CL_BLOCK_SCRATCH, size);
}

guint
gst_cl_denoise_count_channels (const GstClPicture *picture)
{
  if (gst_cl_picture_filters (picture, 3))
    return 4;
  /* Luma is always needed, for the motion. */
  return gst_cl_picture_filters (picture, 1) ? 3 : 1;
}

static void
lay_out_sheet (Stages *stages, const GstClPicture *in)
{
  GstClPicture *sheet = &stages->current;

  sheet->n_planes = gst_cl_denoise_count_channels (in);
  for (guint i = 0; i < sheet->n_planes; i++)
    sheet->planes[i] = gst_cl_sheet_add_channel (
        &in->planes[gst_cl_picture_plane_of (in, i)], &stages->sheet_bytes);
}

static GstClPicture
sheet_in (const Stages *stages, GstClBlock *block)
{
  GstClPicture sheet = stages->current;

  sheet.block = block;
  return sheet;
}

static guint64
count_cells (gint width, gint height, gint side, gint more)
{
  return (guint64) (gst_cl_div_up (width, side) + more) *
      (gst_cl_div_up (height, side) + more);
}

static GstClBlock *
new_map (Stages *stages)
{
  guint64 blocks = 0;

  GST_CL_FOR_EACH_PLANE (plane, &stages->current)
    blocks += count_cells (plane->width, plane->height, BLOCK_STEP, 1);
  return new_scratch (stages, sizeof (cl_float) * blocks);
}

static void
start_history (Stages *stages)
{
  GstClDenoiseHistory *history = stages->history;

  gst_cl_block_replace (
      &history->mean, new_scratch (stages, stages->sheet_bytes));
  gst_cl_block_replace (
      &history->smooth, new_scratch (stages, stages->sheet_bytes));
  gst_cl_block_replace (&history->vectors,
      new_scratch (stages,
          sizeof (cl_float2) *
              count_cells (stages->width, stages->height, TILE, 0)));
  gst_cl_block_replace (&history->variances, new_map (stages));
  gst_cl_block_replace (&history->records,
      new_scratch (stages, (guint64) RECORD_BYTES * MAX_CHANNELS));
}

static void
mirror_margins (Stages *stages, GstClBlock *block)
{
  GstClPicture sheet = sheet_in (stages, block);

  gst_cl_sheet_mirror (stages->launcher, &sheet);
}

static void
find_motion (Stages *stages)
{
  gint width = stages->width, height = stages->height;
  GstClBlock *guesses = gst_cl_motion_search (
      stages->launcher, &stages->current, stages->history->smooth);

  gst_cl_launch_flat (stages->launcher, "refine_tiles",
      gst_cl_team_columns (width, TILE), gst_cl_div_up (height, TILE),
      GST_CL_IN (&stages->current), GST_CL_BLOCK_IN (stages->history->smooth),
      GST_CL_BLOCK_IN (guesses), GST_CL_BLOCK_OUT (stages->history->vectors),
      GST_CL_INT (stages->history->frames > 1));
}

static void
predict (Stages *stages, GstClBlock *predicted, GstClBlock *interpolation)
{
  GstClPicture mean = sheet_in (stages, stages->history->mean);

  mirror_margins (stages, mean.block);
  gst_cl_launch_flat (stages->launcher, "predict",
      gst_cl_team_columns (stages->width + TILE, TILE),
      gst_cl_div_up (stages->height + TILE / 2, PREDICTED_ROWS),
      GST_CL_IN (&mean), GST_CL_BLOCK_OUT (predicted),
      GST_CL_BLOCK_IN (stages->history->vectors),
      GST_CL_BLOCK_IN (interpolation));
  mirror_margins (stages, predicted);
}

/* Returns the table of the noise's precisions. */
static GstClBlock *
measure_noise (Stages *stages, GstClBlock *predicted,
    const GstClDenoiseSettings *settings, GstClBlock *measured, gsize offset)
{
  const GstClDenoiseHistory *history = stages->history;
  gint columns = GST_CL_GROUP_COLUMNS * (gint) stages->current.n_planes;
  GstClBlock *last = history->input ? history->input : stages->current.block;
  guint64 patches = count_cells (stages->width, stages->height, PATCH, 0);
  GstClBlock *readings = new_scratch (
      stages, (guint64) READING_BYTES * MAX_PATCHES * MAX_CHANNELS);
  GstClBlock *precisions = new_scratch (
      stages, sizeof (cl_float4) * BRIGHTNESS_STEPS * MAX_CHANNELS);

  gst_cl_launch_flat (stages->launcher, "read_patches", columns,
      (gint) MIN (patches, MAX_PATCHES), GST_CL_IN (&stages->current),
      GST_CL_BLOCK_IN (predicted), GST_CL_BLOCK_IN (last),
      GST_CL_VALUE (history->frames), GST_CL_BLOCK_IN (history->vectors),
      GST_CL_BLOCK_IN (history->variances), GST_CL_BLOCK_OUT (readings));
  gst_cl_launch_flat (stages->launcher, "estimate_noise", columns, 1,
      GST_CL_IN (&stages->current), GST_CL_INT (history->frames > 0),
      GST_CL_BLOCK_IN (readings), GST_CL_BLOCK_OUT (history->records),
      GST_CL_VALUE (settings->variances), GST_CL_VALUE (settings->gain),
      GST_CL_BLOCK_OUT (precisions), GST_CL_BLOCK_OUT (measured),
      GST_CL_INT ((cl_int) (offset / sizeof (cl_float))));
  return precisions;
}

/* Returns the map of the noise that is left. */
static GstClBlock *
filter (Stages *stages, GstClBlock *predicted, GstClBlock *precisions)
{
  GstClDenoiseHistory *history = stages->history;
  gint group_rows = gst_cl_launcher_get_group_rows (stages->launcher);
  gint strip = (GST_CL_GROUP_COLUMNS * group_rows / 8 - 1) * BLOCK_STEP;
  gint segments = 0;
  GstClBlock *variances = new_map (stages), *residues = new_map (stages);

  GST_CL_FOR_EACH_PLANE (plane, &stages->current)
    segments += gst_cl_div_up (plane->height, SEGMENT_ROWS);
  gst_cl_launch_flat (stages->launcher, "filter",
      gst_cl_div_up (stages->width, strip) * GST_CL_GROUP_COLUMNS,
      segments * group_rows, GST_CL_IN (&stages->current),
      GST_CL_BLOCK_IN (predicted), GST_CL_BLOCK_OUT (history->mean),
      GST_CL_BLOCK_OUT (history->smooth), GST_CL_INT (history->frames > 0),
      GST_CL_BLOCK_IN (history->vectors), GST_CL_BLOCK_IN (history->variances),
      GST_CL_BLOCK_IN (precisions), GST_CL_BLOCK_OUT (variances),
      GST_CL_BLOCK_OUT (residues));
  gst_cl_block_replace (&history->variances, variances);
  return residues;
}

void
gst_cl_denoise_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, const GstClDenoiseSettings *settings,
    GstClDenoiseHistory *history, GstClBlock *measured, gsize offset)
{
  Stages stages = { launcher, history, in->planes[0].width,
    in->planes[0].height };
  gint columns = gst_cl_team_columns (stages.width, RUN_LENGTH);
  gint rows = gst_cl_div_up (stages.height, CELL_ROWS);

  lay_out_sheet (&stages, in);
  if (stages.sheet_bytes > G_MAXINT32) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
        "A picture of %dx%d is too large to denoise with its alpha. "
        "Use a smaller size, or take alpha out of \"components\".",
        stages.width, stages.height);
    return;
  }

  if (history->frames == 0)
    start_history (&stages);
  stages.current.block = new_scratch (&stages, stages.sheet_bytes);
  GstClBlock *predicted = new_scratch (&stages, stages.sheet_bytes);

  gst_cl_launch_flat (launcher, "unpack", columns, rows,
      GST_CL_OUT (&stages.current), GST_CL_IN (in));
  mirror_margins (&stages, stages.current.block);

  if (history->frames > 0) {
    find_motion (&stages);
    predict (&stages, predicted, settings->interpolation);
  } else {
    /* The frame stands in for the history, and has no weight as such. */
    predicted = stages.current.block;
  }

  GstClBlock *precisions =
      measure_noise (&stages, predicted, settings, measured, offset);
  GstClBlock *residues = filter (&stages, predicted, precisions);

  mirror_margins (&stages, history->smooth);
  gst_cl_launch_flat (launcher, "polish_and_pack", columns, rows,
      GST_CL_IN (&stages.current), GST_CL_BLOCK_IN (history->mean),
      GST_CL_BLOCK_IN (history->smooth), GST_CL_BLOCK_IN (history->variances),
      GST_CL_BLOCK_IN (residues), GST_CL_IN (in), GST_CL_OUT (out));

  gst_cl_block_replace (&history->input, stages.current.block);
  history->frames = history->frames + 1 < LAST_FRAME ? history->frames + 1 : 2;
}
