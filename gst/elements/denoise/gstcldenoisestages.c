/* The launches that denoise a frame or a field, and the history that they keep.
 * Each stage is described in its file in kernels/denoise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldenoisestages.h"

#include <math.h>

/* Counting starts again short of overflow, past the first frames. */
#define LAST_FRAME (1 << 24)

G_STATIC_ASSERT (sizeof (Channels) == sizeof (cl_int8));
G_STATIC_ASSERT (sizeof (Format) == sizeof (cl_int16));

static const GstClSampleType sheet_type = { .step = 1, .depth = 16 };

typedef struct {
  GstClLauncher *launcher;
  GstClDenoiseHistory *history;
  gint width, height;
  Channels channels;
  /* The frame, the history, that moved to the frame, and the filtered frame. */
  GstClPlane current, mean, predicted, smooth;
} Stages;

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

GstClBlock *
gst_cl_denoise_prepare (GstClLauncher *launcher)
{
  static const gchar *const programs[] = { "denoise/filter", "denoise/motion",
    "denoise/predict", "denoise/noise", "denoise/convert" };
  cl_float lanczos[PHASES][TAPS];

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    gst_cl_launcher_load (launcher, programs[i], &sheet_type);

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

static void
keep (GstClBlock **kept, GstClBlock *block)
{
  g_clear_pointer (kept, gst_cl_block_unref);
  *kept = block ? gst_cl_block_ref (block) : NULL;
}

/* An odd number of cache lines, so that a column does not fill one set. */
static gint
sheet_stride (gint width)
{
  return (gst_cl_div_up (LEFT_MARGIN + width + RIGHT_MARGIN, 32) | 1) * 64;
}

static guint64
sum_channels (const Stages *stages, guint64 luma, guint64 chroma)
{
  gint count = stages->channels.count;

  return (count == 4 ? 2 : 1) * luma + (count > 1 ? 2 : 0) * chroma;
}

static guint64
sheet_bytes (const Stages *stages)
{
  return sum_channels (stages,
      (guint64) sheet_stride (stages->width) *
          (stages->height + 2 * MARGIN_ROWS),
      (guint64) stages->channels.stride *
          (stages->channels.height + 2 * MARGIN_ROWS));
}

static GstClPlane
sheet_in (const Stages *stages, GstClBlock *block)
{
  return (GstClPlane){ block,
    { 0, sheet_stride (stages->width), stages->width, stages->height },
    sheet_type };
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
  return new_scratch (stages,
      sizeof (cl_float) *
          sum_channels (stages,
              count_cells (stages->width, stages->height, BLOCK_STEP, 1),
              count_cells (stages->channels.width, stages->channels.height,
                  BLOCK_STEP, 1)));
}

static void
start_history (Stages *stages)
{
  GstClDenoiseHistory *history = stages->history;

  keep (&history->mean, new_scratch (stages, sheet_bytes (stages)));
  keep (&history->smooth, new_scratch (stages, sheet_bytes (stages)));
  keep (&history->vectors,
      new_scratch (stages,
          sizeof (cl_float2) *
              count_cells (stages->width, stages->height, TILE, 0)));
  keep (&history->variances, new_map (stages));
  keep (&history->records,
      new_scratch (stages, (guint64) RECORD_BYTES * MAX_CHANNELS));
}

/* The grid's columns for a team in each cell of @side pixels. */
static gint
team_columns (gint width, gint side)
{
  return gst_cl_div_up (width, side) * RUN_LENGTH;
}

static void
mirror_margins (Stages *stages, const GstClPlane *sheet)
{
  gst_cl_launch (stages->launcher, "mirror_margins", MARGIN_RUNS * RUN_LENGTH,
      MAX (stages->height + 2 * MARGIN_ROWS,
          gst_cl_div_up (stages->width, RUN_LENGTH) * MARGIN_LAYERS),
      GST_CL_OUT (sheet), GST_CL_VALUE (stages->channels));
}

static gint
thumbnail_size (gint size)
{
  return MAX (size, AREA) / THUMBNAIL_SCALE + 2 * THUMBNAIL_MARGIN;
}

static void
find_motion (Stages *stages)
{
  gint width = stages->width, height = stages->height;
  cl_int2 size = { { team_columns (thumbnail_size (width), RUN_LENGTH),
      thumbnail_size (height) } };
  GstClBlock *thumbnails =
      new_scratch (stages, 2 * sizeof (cl_float) * size.s[0] * size.s[1]);
  GstClBlock *guesses = new_scratch (
      stages, sizeof (cl_float2) * count_cells (width, height, AREA, 0));

  gst_cl_launch (stages->launcher, "make_thumbnails", size.s[0], 2 * size.s[1],
      GST_CL_IN (&stages->current), GST_CL_IN (&stages->smooth),
      GST_CL_VALUE (stages->channels), GST_CL_BLOCK_OUT (thumbnails),
      GST_CL_VALUE (size));
  gst_cl_launch (stages->launcher, "search_areas", team_columns (width, AREA),
      gst_cl_div_up (height, AREA), GST_CL_IN (&stages->current),
      GST_CL_BLOCK_IN (thumbnails), GST_CL_VALUE (size),
      GST_CL_BLOCK_OUT (guesses));
  gst_cl_launch (stages->launcher, "refine_tiles", team_columns (width, TILE),
      gst_cl_div_up (height, TILE), GST_CL_IN (&stages->current),
      GST_CL_IN (&stages->smooth), GST_CL_VALUE (stages->channels),
      GST_CL_BLOCK_IN (guesses), GST_CL_BLOCK_OUT (stages->history->vectors),
      GST_CL_INT (stages->history->frames > 1));
}

static void
predict (Stages *stages, GstClBlock *interpolation)
{
  mirror_margins (stages, &stages->mean);
  gst_cl_launch (stages->launcher, "predict",
      team_columns (stages->width + TILE, TILE),
      gst_cl_div_up (stages->height + TILE / 2, PREDICTED_ROWS),
      GST_CL_IN (&stages->mean), GST_CL_OUT (&stages->predicted),
      GST_CL_VALUE (stages->channels),
      GST_CL_BLOCK_IN (stages->history->vectors),
      GST_CL_BLOCK_IN (interpolation));
  mirror_margins (stages, &stages->predicted);
}

/* Returns the table of the noise's precisions. */
static GstClBlock *
measure_noise (Stages *stages, const GstClPlane *predicted,
    const GstClDenoiseSettings *settings, GstClBlock *measured, gsize offset)
{
  const GstClDenoiseHistory *history = stages->history;
  gint columns = GST_CL_GROUP_COLUMNS * stages->channels.count;
  GstClPlane last =
      history->input ? sheet_in (stages, history->input) : stages->current;
  guint64 patches = count_cells (stages->width, stages->height, PATCH, 0);
  GstClBlock *readings = new_scratch (
      stages, (guint64) READING_BYTES * MAX_PATCHES * MAX_CHANNELS);
  GstClBlock *precisions = new_scratch (
      stages, sizeof (cl_float4) * BRIGHTNESS_STEPS * MAX_CHANNELS);

  gst_cl_launch (stages->launcher, "read_patches", columns,
      (gint) MIN (patches, MAX_PATCHES), GST_CL_IN (&stages->current),
      GST_CL_IN (predicted), GST_CL_IN (&last), GST_CL_VALUE (stages->channels),
      GST_CL_VALUE (history->frames), GST_CL_BLOCK_IN (history->vectors),
      GST_CL_BLOCK_IN (history->variances), GST_CL_BLOCK_OUT (readings));
  gst_cl_launch (stages->launcher, "estimate_noise", columns, 1,
      GST_CL_IN (&stages->current), GST_CL_VALUE (stages->channels),
      GST_CL_INT (history->frames > 0), GST_CL_BLOCK_IN (readings),
      GST_CL_BLOCK_OUT (history->records), GST_CL_VALUE (settings->variances),
      GST_CL_VALUE (settings->gain), GST_CL_BLOCK_OUT (precisions),
      GST_CL_BLOCK_OUT (measured),
      GST_CL_INT ((cl_int) (offset / sizeof (cl_float))));
  return precisions;
}

/* Returns the map of the noise that is left. */
static GstClBlock *
filter (Stages *stages, const GstClPlane *predicted, GstClBlock *precisions)
{
  GstClDenoiseHistory *history = stages->history;
  gint group_rows = gst_cl_launcher_get_group_rows (stages->launcher);
  gint strip = (GST_CL_GROUP_COLUMNS * group_rows / 8 - 1) * BLOCK_STEP;
  gint segments =
      (gint) sum_channels (stages, gst_cl_div_up (stages->height, SEGMENT_ROWS),
          gst_cl_div_up (stages->channels.height, SEGMENT_ROWS));
  GstClBlock *variances = new_map (stages), *residues = new_map (stages);

  gst_cl_launch (stages->launcher, "filter",
      gst_cl_div_up (stages->width, strip) * GST_CL_GROUP_COLUMNS,
      segments * group_rows, GST_CL_IN (&stages->current),
      GST_CL_IN (predicted), GST_CL_OUT (&stages->mean),
      GST_CL_OUT (&stages->smooth), GST_CL_VALUE (stages->channels),
      GST_CL_INT (history->frames > 0), GST_CL_BLOCK_IN (history->vectors),
      GST_CL_BLOCK_IN (history->variances), GST_CL_BLOCK_IN (precisions),
      GST_CL_BLOCK_OUT (variances), GST_CL_BLOCK_OUT (residues));
  keep (&history->variances, variances);
  return residues;
}

void
gst_cl_denoise_picture (GstClLauncher *launcher,
    const GstClDenoisePicture *picture, const GstClDenoiseSettings *settings,
    GstClDenoiseHistory *history, GstClBlock *measured, gsize offset)
{
  Stages stages = { launcher, history, picture->width, picture->height,
    picture->channels };
  gint columns = team_columns (picture->width, RUN_LENGTH);
  gint rows = gst_cl_div_up (picture->height, CELL_ROWS);

  stages.channels.stride = sheet_stride (stages.channels.width);
  if (sheet_bytes (&stages) > G_MAXINT32) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
        "A picture of %dx%d is too large to denoise with its alpha. "
        "Use a smaller size, or take alpha out of \"components\".",
        picture->width, picture->height);
    return;
  }

  if (history->frames == 0)
    start_history (&stages);
  stages.mean = sheet_in (&stages, history->mean);
  stages.smooth = sheet_in (&stages, history->smooth);
  stages.current =
      sheet_in (&stages, new_scratch (&stages, sheet_bytes (&stages)));
  stages.predicted =
      sheet_in (&stages, new_scratch (&stages, sheet_bytes (&stages)));

  gst_cl_launch (launcher, "unpack", columns, rows,
      GST_CL_OUT (&stages.current), GST_CL_VALUE (stages.channels),
      GST_CL_BLOCK_IN (picture->in), GST_CL_VALUE (picture->from));
  mirror_margins (&stages, &stages.current);

  /* With no history, the frame stands in for it, and has no weight as such. */
  const GstClPlane *predicted = &stages.current;
  if (history->frames > 0) {
    find_motion (&stages);
    predict (&stages, settings->interpolation);
    predicted = &stages.predicted;
  }

  GstClBlock *precisions =
      measure_noise (&stages, predicted, settings, measured, offset);
  GstClBlock *residues = filter (&stages, predicted, precisions);

  mirror_margins (&stages, &stages.smooth);
  gst_cl_launch (launcher, "polish_and_pack", columns, rows,
      GST_CL_IN (&stages.current), GST_CL_IN (&stages.mean),
      GST_CL_IN (&stages.smooth), GST_CL_VALUE (stages.channels),
      GST_CL_BLOCK_IN (history->variances), GST_CL_BLOCK_IN (residues),
      GST_CL_BLOCK_IN (picture->in), GST_CL_VALUE (picture->from),
      GST_CL_BLOCK_OUT (picture->out), GST_CL_VALUE (picture->to));

  keep (&history->input, stages.current.block);
  history->frames = history->frames + 1 < LAST_FRAME ? history->frames + 1 : 2;
}
