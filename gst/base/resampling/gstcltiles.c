/* How much of the input the tiles of a resampling take.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltiles.h"

/* A GPU's work-item has one column, so a narrower tile leaves too many idle. */
#define WIDEST 128
#define NARROWEST 32

/* The most samples of @component's plane in a row of a tile that is so @wide.
 */
static gint
count_samples (const GstClLattice *lattice, const GArray *table,
    const GstClPicture *in, guint component, gint wide)
{
  GstClTaps taps = lattice->taps[0][component == 1 || component == 2];
  const cl_int *firsts = &g_array_index (table, cl_int, taps.firsts);
  gint most = 0;

  for (gint x = 0; taps.count > 0 && x < lattice->width; x += wide) {
    gint last = MIN (x + wide, lattice->width) - 1;

    most = MAX (most, firsts[last] + taps.count - firsts[x]);
  }
  return most * in->planes[gst_cl_picture_plane_of (in, component)].step;
}

gint
gst_cl_tiles_measure (
    const GstClPlan *plan, const GArray *table, const GstClPicture *in)
{
  gint most = 0;

  for (gint i = 0; i < plan->n_lattices; i++) {
    for (guint component = 0; component < 2; component++) {
      gint samples = count_samples (
          &plan->lattices[i], table, in, component, TILE_COLUMNS);

      most = MAX (most, samples);
    }
  }
  return most;
}

/* Gives each plane its columns in a tile, and returns whether they fit. */
static gboolean
place_planes (GstClLattice *lattice, const GArray *table,
    const GstClPicture *in, gint wide)
{
  gint start = 0, end = 0;
  guint placed = G_MAXUINT;

  for (guint i = 0; i <= ALPHA_CHANNEL; i++) {
    if (!(lattice->channels >> i & 1))
      continue;

    /* The columns are those of whole words. */
    if (gst_cl_picture_plane_of (in, i) != placed) {
      start = end;
      end += GST_ROUND_UP_4 (count_samples (lattice, table, in, i, wide) + 3);
    }
    placed = gst_cl_picture_plane_of (in, i);
    lattice->starts[i] = start;
  }
  for (gint i = 0; i < 4; i++) {
    if (lattice->taps[i / 2][i % 2].count > CHUNK_TAPS)
      return FALSE;
  }
  return end <= GPU_TILE_SAMPLES;
}

/* Puts the same tap of all samples side by side, where a GPU loads it at once.
 */
static void
transpose_weights (GArray *table, GstClTaps taps, gint width)
{
  cl_float *weights = &g_array_index (table, cl_float, taps.weights);
  g_autofree cl_float *by_sample =
      g_memdup2 (weights, sizeof *weights * width * taps.count);

  for (gint i = 0; i < width * taps.count; i++)
    weights[i] = by_sample[i % width * taps.count + i / width];
}

/* Makes the @taps of so many @rows those of their tiles, in a plane of this
 * @height. A tile's tap has a weight for each of its rows, which may be 0. */
static GstClTaps
merge_rows (GArray *table, GstClTaps taps, gint rows, gint height)
{
#define FIRST(taps, index) \
  g_array_index (table, cl_int, (taps).firsts + (index))
#define WEIGHT(taps, index) \
  g_array_index (table, cl_float, (taps).weights + (index))

  gint tiles = gst_cl_div_up (rows, GPU_TILE_ROWS);
  GstClTaps merged = { 0, 1, (gint) table->len,
    GST_ROUND_UP_4 ((gint) table->len + tiles) };

  g_array_set_size (table, merged.weights);
  for (gint tile = 0; tile < tiles; tile++) {
    gint top = height, bottom = 0;

    for (gint y = tile * GPU_TILE_ROWS; y < rows && y / GPU_TILE_ROWS == tile;
         y++) {
      top = MIN (top, FIRST (taps, y));
      bottom = MAX (bottom, FIRST (taps, y) + taps.count * taps.spacing);
    }
    FIRST (merged, tile) = top;
    merged.count = MAX (merged.count, MIN (bottom, height) - top);
  }

  g_array_set_size (
      table, merged.weights + tiles * merged.count * GPU_TILE_ROWS);
  for (gint i = 0; i < rows * taps.count; i++) {
    gint y = i / taps.count, tile = y / GPU_TILE_ROWS;
    gint row = FIRST (taps, y) + i % taps.count * taps.spacing;
    gint top = FIRST (merged, tile) =
        MIN (FIRST (merged, tile), height - merged.count);

    /* The shorter of two fields can lack the last tap. */
    if (row < height) {
      WEIGHT (merged,
          (tile * merged.count + row - top) * GPU_TILE_ROWS +
              y % GPU_TILE_ROWS) = WEIGHT (taps, i);
    }
  }
  return merged;
}

gint
gst_cl_tiles_fit (GstClPlan *plan, GArray *table, const GstClPicture *in)
{
  gint wide = WIDEST;

  while (wide >= NARROWEST &&
      !(place_planes (&plan->lattices[0], table, in, wide) &&
          place_planes (&plan->lattices[1], table, in, wide)))
    wide /= 2;
  if (wide < NARROWEST || plan->colour.weighs_by_alpha)
    return 0;

  for (gint i = 0; i < plan->n_lattices; i++) {
    GstClLattice *lattice = &plan->lattices[i];
    GstClTaps *across = lattice->taps[0], *down = lattice->taps[1];

    transpose_weights (table, across[0], lattice->width);
    if (across[1].weights != across[0].weights)
      transpose_weights (table, across[1], lattice->width);
    for (guint j = 0; j < 2; j++) {
      if (down[j].count > 0) {
        down[j] = merge_rows (table, down[j], lattice->height,
            in->planes[gst_cl_picture_plane_of (in, j)].height);
      }
    }
  }
  return wide;
}

void
gst_cl_tiles_find_phases (
    GstClPlan *plan, const GArray *table, const GstClPicture *in)
{
  const GstClLattice *lattice = plan->lattices;

  for (gint axis = 0; axis < in->planes[1].sub_y; axis++) {
    GstClTaps taps = lattice->taps[axis][1];
    /* There the edges have no say. */
    gint middle = (axis ? lattice->height : lattice->width) / 4 * 2;

    for (gint i = middle; i < middle + 2; i++) {
      gint first = g_array_index (table, cl_int, taps.firsts + i);

      for (gint tap = 0; tap < taps.count; tap++) {
        gint place = first + tap - middle / 2 + PHASE_TAPS / 2;

        if (place < PHASE_TAPS)
          plan->phases[axis][i % 2][place] = g_array_index (
              table, cl_float, taps.weights + i * taps.count + tap);
      }
    }
  }
}
