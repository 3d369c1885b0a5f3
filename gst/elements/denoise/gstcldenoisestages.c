/* The launches that denoise a frame or a field, and the history that they keep.
 * Each stage is described in its file in kernels/denoise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldenoisestages.h"

#include <math.h>

/* Counting starts again short of overflow, past the first frames. */
#define LAST_FRAME (1 << 24)

static const GstClPicture any_sheet = { { { .step = 1, .depth = 16 } }, 1 };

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
  static const gchar *const programs[] = { "denoise/filter", "denoise/motion",
    "denoise/predict", "denoise/noise", "denoise/convert" };
  cl_float lanczos[PHASES][TAPS];

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    gst_cl_launcher_load (launcher, programs[i], &any_sheet);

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
  for (guint i = 0; i < sheet->n_planes; i++) {
    const GstClPlane *from = &in->planes[gst_cl_picture_plane_of (in, i)];
    gint stride = sheet_stride (from->width);

    sheet->planes[i] = (GstClPlane){
      (gint) (stages->sheet_bytes + (MARGIN_ROWS * stride + 2 * LEFT_MARGIN)),
      stride, from->width, from->height, .step = 1, .depth = 16,
      .sub_x = from->sub_x, .sub_y = from->sub_y
    };
    stages->sheet_bytes += (guint64) stride * (from->height + 2 * MARGIN_ROWS);
  }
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

  keep (&history->mean, new_scratch (stages, stages->sheet_bytes));
  keep (&history->smooth, new_scratch (stages, stages->sheet_bytes));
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
mirror_margins (Stages *stages, GstClBlock *block)
{
  GstClPicture sheet = sheet_in (stages, block);

  gst_cl_launch_flat (stages->launcher, "mirror_margins",
      MARGIN_RUNS * RUN_LENGTH,
      MAX (stages->height + 2 * MARGIN_ROWS,
          gst_cl_div_up (stages->width, RUN_LENGTH) * MARGIN_BATCHES),
      GST_CL_OUT (&sheet));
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

  gst_cl_launch_flat (stages->launcher, "make_thumbnails", size.s[0],
      2 * size.s[1], GST_CL_IN (&stages->current),
      GST_CL_BLOCK_IN (stages->history->smooth), GST_CL_BLOCK_OUT (thumbnails),
      GST_CL_VALUE (size));
  gst_cl_launch_flat (stages->launcher, "search_areas",
      team_columns (width, AREA), gst_cl_div_up (height, AREA),
      GST_CL_IN (&stages->current), GST_CL_BLOCK_IN (thumbnails),
      GST_CL_VALUE (size), GST_CL_BLOCK_OUT (guesses));
  gst_cl_launch_flat (stages->launcher, "refine_tiles",
      team_columns (width, TILE), gst_cl_div_up (height, TILE),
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
      team_columns (stages->width + TILE, TILE),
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
  keep (&history->variances, variances);
  return residues;
}

void
gst_cl_denoise_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, const GstClDenoiseSettings *settings,
    GstClDenoiseHistory *history, GstClBlock *measured, gsize offset)
{
  Stages stages = { launcher, history, in->planes[0].width,
    in->planes[0].height };
  gint columns = team_columns (stages.width, RUN_LENGTH);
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

  keep (&history->input, stages.current.block);
  history->frames = history->frames + 1 < LAST_FRAME ? history->frames + 1 : 2;
}
