/* Makes a picture of any format and size from another, in one resampling.
 * kernels/resample/resample.h describes its plan.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclresampler.h"

#include "gstclcolour.h"
#include "gstcltiles.h"

#include <string.h>

/* The most that lies between two passes. It mostly stays in a GPU's cache. */
#define STRIP_FLOATS (16 << 20)

/* The format is an argument, so one program serves all. */
static const GstClPicture any_format = { { { .step = 1, .depth = 8 } }, 1 };

typedef enum {
  METHOD_PASSES,
  METHOD_TILES,
  METHOD_ROWS,
  METHOD_PATCHES,
} Method;

static const gchar *const programs[] = {
  [METHOD_PASSES] = "resample/passes",
  [METHOD_TILES] = "resample/tiles",
  [METHOD_ROWS] = "resample/rows",
  [METHOD_PATCHES] = "resample/patches",
};

/* A plan on the device, and what its launches need to know. */
typedef struct {
  GstClBlock *table;
  Method method;
  /* For a CPU's tiles, the most samples of a row that one takes. For a GPU's,
   * their width. */
  gint tile_samples, tile_width;
  /* For two passes. */
  gint n_strips, floats;
} Job;

struct _GstClResampler {
  /* For whole frames, and for those with two fields. */
  Job jobs[2];
  /* For rows: the floats on either side of a line that repeat its ends. */
  gint margin;
  /* For two passes. */
  gboolean is_swapped;
};

/* @dimension is 0 across, and 1 down. */
static GstClAxis
axis_of (const GstVideoInfo *info, const GstVideoRectangle *part,
    gint dimension, gboolean of_chroma)
{
  const guint *shifts = dimension ? info->finfo->h_sub : info->finfo->w_sub;
  gint subsampling = 1 << shifts[of_chroma];
  gboolean is_cosited = info->chroma_site &
      (dimension ? GST_VIDEO_CHROMA_SITE_V_COSITED
                 : GST_VIDEO_CHROMA_SITE_H_COSITED);

  return (GstClAxis){ subsampling, is_cosited ? 0 : (subsampling - 1) / 2.0,
    dimension ? info->height : info->width, dimension ? part->y : part->x,
    dimension ? part->h : part->w };
}

static gboolean
is_subsampled (const GstVideoInfo *info)
{
  return info->finfo->w_sub[1] > 0;
}

/* Says which components lie on lattice @index, and which channels they need. */
static void
choose_channels (GstClPlan *plan, const GstClResampling *resampling, gint index)
{
  const GstVideoInfo *out = resampling->out;
  GstClLattice *lattice = &plan->lattices[index];
  /* The padding of RGBx is made as if it were alpha. */
  gboolean has_fourth = GST_VIDEO_INFO_HAS_ALPHA (out) ||
      (GST_VIDEO_INFO_IS_RGB (out) &&
          GST_VIDEO_INFO_COMP_PSTRIDE (out, 0) % 4 == 0);
  gint all = GST_VIDEO_INFO_IS_GRAY (out) ? 1 : has_fourth ? 0xf : 7;
  gint chroma = is_subsampled (out) ? 6 : 0;

  lattice->components = index ? chroma : all & ~chroma;
  for (gint i = 0; i < 3; i++) {
    if (lattice->components >> i & 1)
      lattice->channels |= gst_cl_colour_plan_get_sources (&plan->colour, i);
  }
  if (plan->colour.alpha_factor > 0)
    lattice->channels |= 1 << ALPHA_CHANNEL;
  if (plan->colour.weighs_by_alpha && is_subsampled (resampling->in) &&
      (lattice->channels & 6))
    lattice->channels |= 1 << CHROMA_ALPHA_CHANNEL;
}

static void
add_taps (GArray *table, GstClLattice *lattice,
    const GstClResampling *resampling, gboolean of_chroma, gboolean by_field)
{
  gboolean uses_luma = lattice->channels & (1 | 1 << ALPHA_CHANNEL);
  gboolean uses_chroma = lattice->channels & 6;
  GstClAxis to[2];

  for (gint i = 0; i < 2; i++) {
    to[i] = axis_of (resampling->out, &resampling->window, i, of_chroma);
    for (gint chroma = 0; chroma < 2; chroma++) {
      GstClAxis from = axis_of (resampling->in, &resampling->source, i, chroma);

      if (chroma && from.subsampling == 1 && uses_luma) {
        lattice->taps[i][1] = lattice->taps[i][0];
      } else if (chroma ? uses_chroma : uses_luma) {
        lattice->taps[i][chroma] = gst_cl_taps_append (
            table, &from, &to[i], resampling, by_field && i == 1);
      }
    }
  }
  lattice->width = gst_cl_div_up (to[0].size, to[0].subsampling);
  lattice->height = gst_cl_div_up (to[1].size, to[1].subsampling);
  lattice->left = gst_cl_axis_get_first (&to[0]);
  lattice->top = gst_cl_axis_get_first (&to[1]);
  lattice->right = gst_cl_axis_get_end (&to[0]);
  lattice->bottom = gst_cl_axis_get_end (&to[1]);
}

/* Gives each channel its place between two passes. Returns the floats of all.
 */
static guint64
place_channels (const GstClResampler *self, GstClPlan *plan,
    const GstClPicture *in, gint n_strips)
{
  guint64 floats = 0;

  for (gint i = 0; i < plan->n_lattices; i++) {
    GstClLattice *lattice = &plan->lattices[i];
    guint64 lines = gst_cl_div_up (
        self->is_swapped ? lattice->width : lattice->height, n_strips);

    for (guint channel = 0; channel < N_CHANNELS; channel++) {
      guint component = channel == CHROMA_ALPHA_CHANNEL ? 1 : channel;
      const GstClPlane *plane =
          &in->planes[gst_cl_picture_plane_of (in, component)];

      lattice->starts[channel] = (gint) floats;
      if (lattice->channels >> channel & 1)
        floats += lines * (self->is_swapped ? plane->height : plane->width);
    }
  }
  return floats;
}

static gboolean
is_whole (const GstVideoRectangle *part, const GstVideoInfo *info)
{
  return part->w == info->width && part->h == info->height;
}

gboolean
gst_cl_resampling_keeps_geometry (const GstClResampling *resampling)
{
  return is_whole (&resampling->source, resampling->in) &&
      is_whole (&resampling->source, resampling->out) &&
      is_whole (&resampling->window, resampling->out);
}

/* Rows take pixels of one, two or four bytes. They make those of up to four
 * bytes that have three colours or their own plane, and no alpha but opaque. */
static gboolean
suits_rows (const GstClResampling *resampling)
{
  const GstVideoInfo *in = resampling->in, *out = resampling->out;
  GstClColourPlan colour = gst_cl_colour_plan (resampling);
  GstClPicture from, to;

  gst_cl_picture_init (&from, in, GST_CL_COMPONENTS_ALL);
  gst_cl_picture_init (&to, out, GST_CL_COMPONENTS_ALL);
  gint bytes = gst_cl_plane_pixel_bytes (&from.planes[from.n_planes - 1]);

  return gst_cl_resampling_keeps_geometry (resampling) &&
      in->width >= LEAST_ROW_WIDTH + 2 * gst_cl_taps_get_reach (resampling) &&
      resampling->interpolation > GST_CL_INTERPOLATION_LOWER &&
      colour.alpha_factor == 0 && 4 % bytes == 0 &&
      gst_cl_plane_pixel_bytes (to.planes) <= 4 && to.n_planes < 4 &&
      !gst_cl_picture_is_woven (&to);
}

/* Patches make opaque RGB of three or four bytes from subsampled YUV. */
static gboolean
suits_patches (const GstClResampling *resampling, const GstClColourPlan *colour)
{
  const GstVideoInfo *in = resampling->in, *out = resampling->out;
  gint bytes = GST_VIDEO_INFO_COMP_PSTRIDE (out, 0);

  return gst_cl_resampling_keeps_geometry (resampling) && is_subsampled (in) &&
      MIN (in->width, in->height) >= 2 * PHASE_TAPS &&
      gst_cl_interpolation_get_curve (resampling->interpolation).taps <
      PHASE_TAPS &&
      (bytes == 3 || bytes == 4) && GST_VIDEO_INFO_IS_RGB (out) &&
      !colour->through_light && colour->alpha_factor == 0;
}

static Job
plan_job (const GstClResampler *self, GstClLauncher *launcher,
    const GstClResampling *resampling, gboolean by_field)
{
  g_autoptr (GArray) table = g_array_new (FALSE, TRUE, sizeof (cl_int));
  GstClPlan plan = { .n_lattices = is_subsampled (resampling->out) ? 2 : 1,
    .colour = gst_cl_colour_plan (resampling) };
  gboolean on_cpu = gst_cl_launcher_has_cpu_shape (launcher);
  Job job = { .method = METHOD_TILES };
  GstClPicture in;

  gst_cl_picture_init (&in, resampling->in, GST_CL_COMPONENTS_ALL);
  g_array_set_size (table, sizeof plan / sizeof (cl_int));
  for (gint i = 0; i < plan.n_lattices; i++) {
    choose_channels (&plan, resampling, i);
    add_taps (table, &plan.lattices[i], resampling, i, by_field);
  }

  if (on_cpu && suits_rows (resampling))
    job.method = METHOD_ROWS;
  else if (on_cpu && !self->is_swapped)
    job.tile_samples = gst_cl_tiles_measure (&plan, table, &in);
  else if (!on_cpu && !by_field && suits_patches (resampling, &plan.colour))
    job.method = METHOD_PATCHES;
  else if (!self->is_swapped)
    job.tile_width = gst_cl_tiles_fit (&plan, table, &in);

  if (job.method == METHOD_PATCHES)
    gst_cl_tiles_find_phases (&plan, table, &in);

  if (job.method == METHOD_TILES && !job.tile_samples && !job.tile_width) {
    job.method = METHOD_PASSES;
    job.n_strips =
        (gint) (place_channels (self, &plan, &in, 1) / STRIP_FLOATS) + 1;
    job.floats = (gint) place_channels (self, &plan, &in, job.n_strips);
  }

  memcpy (table->data, &plan, sizeof plan);
  job.table = gst_cl_launcher_new_table (
      launcher, table->data, table->len * sizeof (cl_int));
  gst_cl_launcher_load (launcher, programs[job.method], &any_format);
  return job;
}

void
gst_cl_resampler_offer (GstClLauncher *launcher, gboolean may_scale)
{
  gst_cl_launcher_offer (
      launcher, programs[METHOD_TILES], &any_format, may_scale);
  if (gst_cl_launcher_has_cpu_shape (launcher)) {
    gst_cl_launcher_offer (launcher, programs[METHOD_ROWS], &any_format, FALSE);
  } else {
    gst_cl_launcher_offer (
        launcher, programs[METHOD_PASSES], &any_format, may_scale);
  }
}

GstClResampler *
gst_cl_resampler_new (
    GstClLauncher *launcher, const GstClResampling *resampling)
{
  const GstVideoInfo *in = resampling->in, *out = resampling->out;
  GstClResampler *self = g_new0 (GstClResampler, 1);

  /* Going down first must not make far more samples than either side has. */
  self->is_swapped = in->width * out->height / 4 >
      in->width * in->height + out->width * out->height;
  self->margin = GST_ROUND_UP_16 (gst_cl_taps_get_reach (resampling));
  self->jobs[0] = plan_job (self, launcher, resampling, FALSE);
  if (GST_VIDEO_INFO_IS_INTERLACED (in))
    self->jobs[1] = plan_job (self, launcher, resampling, TRUE);
  gst_cl_resampler_offer (launcher, FALSE);
  if (!gst_cl_launcher_has_cpu_shape (launcher) && is_subsampled (in) &&
      GST_VIDEO_INFO_IS_RGB (out)) {
    gst_cl_launcher_offer (
        launcher, programs[METHOD_PATCHES], &any_format, FALSE);
  }
  return self;
}

static void
launch_passes (const GstClResampler *self, const Job *job,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  const GstClPlane *from = in->planes, *to = out->planes;
  gint lines =
      gst_cl_div_up (self->is_swapped ? to->width : to->height, job->n_strips);
  GstClBlock *between = gst_cl_launcher_new_block (
      launcher, GST_CL_BLOCK_SCRATCH, sizeof (cl_float) * job->floats);
  GstClGrid first = { self->is_swapped ? from->height : from->width, lines, 0,
    TRUE, &any_format };
  GstClGrid second = first;

  second.columns = self->is_swapped ? to->height : to->width;
  for (gint i = 0; i < job->n_strips; i++) {
    gst_cl_launch_grid (launcher, "resample_first", first,
        GST_CL_ARGS (GST_CL_IN (in), GST_CL_BLOCK_OUT (between),
            GST_CL_BLOCK_IN (job->table), GST_CL_INT (i, job->n_strips),
            GST_CL_INT (self->is_swapped)));
    gst_cl_launch_grid (launcher, "resample_second", second,
        GST_CL_ARGS (GST_CL_OUT (out), GST_CL_IN (in),
            GST_CL_BLOCK_IN (between), GST_CL_BLOCK_IN (job->table),
            GST_CL_INT (i, job->n_strips), GST_CL_INT (self->is_swapped)));
  }
}

static void
launch_groups (const Job *job, GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out)
{
  const GstClPlane *luma = out->planes;
  const GstClPlane *chroma = &out->planes[gst_cl_picture_plane_of (out, 1)];
  gint luma_rows = gst_cl_div_up (luma->height, GPU_TILE_ROWS);
  gint rows = luma_rows +
      (chroma->sub_x > 1 ? gst_cl_div_up (chroma->height, GPU_TILE_ROWS) : 0);
  GstClGrid grid = { gst_cl_div_up (luma->width, job->tile_width) *
        GST_CL_GROUP_COLUMNS,
    rows * gst_cl_launcher_get_group_rows (launcher), 0, TRUE, &any_format };

  gst_cl_launch_grid (launcher, "resample_tiles", grid,
      GST_CL_ARGS (GST_CL_IN (in), GST_CL_OUT (out),
          GST_CL_BLOCK_IN (job->table), GST_CL_INT (job->tile_width),
          GST_CL_INT (luma_rows)));
}

static void
launch_patches (const Job *job, GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out)
{
  GstClGrid grid = { gst_cl_div_up (out->planes[0].width, PATCH_SIDE),
    gst_cl_div_up (out->planes[0].height, PATCH_SIDE), 0, TRUE, &any_format };

  gst_cl_launch_grid (launcher, "resample_patches", grid,
      GST_CL_ARGS (
          GST_CL_IN (in), GST_CL_OUT (out), GST_CL_BLOCK_IN (job->table)));
}

static void
launch_bands (const GstClResampler *self, const Job *job,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  gboolean in_tiles = job->method == METHOD_TILES;
  gint length = in_tiles ? GST_ROUND_UP_16 (job->tile_samples)
                         : GST_ROUND_UP_16 (out->planes[0].width) +
          2 * self->margin + LINE_SPARE_FLOATS;
  GstClBlock *scratch = gst_cl_launcher_new_band_scratch (launcher,
      sizeof (cl_float) * length * (in_tiles ? TILE_ROWS : ROW_LINES));
  GstClGrid grid = { 1, gst_cl_div_up (out->planes[0].height, TILE_ROWS), 0,
    TRUE, &any_format };

  const GstClArg args[] = { GST_CL_IN (in), GST_CL_OUT (out),
    GST_CL_BLOCK_IN (job->table), GST_CL_BLOCK_OUT (scratch),
    GST_CL_INT (length), GST_CL_INT (self->margin) };

  gst_cl_launch_grid (launcher, in_tiles ? "resample_tiles" : "resample_rows",
      grid, args, G_N_ELEMENTS (args) - in_tiles);
}

void
gst_cl_resampler_launch (const GstClResampler *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  const Job *job = &self->jobs[in->is_interlaced];
  GstClPicture to = *out;

  /* The padding of RGBx is in the lane that the colours leave. */
  if (to.n_components == 3 && to.planes[0].step == 4)
    to.lane_of[3] = 6 - to.lane_of[0] - to.lane_of[1] - to.lane_of[2];

  if (job->method == METHOD_PASSES)
    launch_passes (self, job, launcher, in, &to);
  else if (job->method == METHOD_PATCHES)
    launch_patches (job, launcher, in, &to);
  else if (job->tile_width > 0)
    launch_groups (job, launcher, in, &to);
  else
    launch_bands (self, job, launcher, in, &to);
}
