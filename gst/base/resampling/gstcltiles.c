/* How much of the input the tiles of a resampling take.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltiles.h"

#include <math.h>

/* A GPU's work-item has one column, so a narrower tile leaves too many idle. */
#define WIDEST 128
#define NARROWEST 32
#define WIDTH_STEP 8
/* The samples that a group resamples down at once, if they are bytes. */
#define ROUND_SAMPLES (4 * WIDEST / GPU_TILE_ROWS)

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

/* Gives each plane its columns in a tile. Returns the rounds in which a group
 * makes such a tile, which are infinite if it does not fit. */
static gdouble
place_planes (GstClLattice *lattice, const GArray *table,
    const GstClPicture *in, gint wide)
{
  gint start = 0, end = 0, rounds = 1;
  guint placed = G_MAXUINT;

  for (guint i = 0; i <= ALPHA_CHANNEL; i++) {
    if (!(lattice->channels >> i & 1))
      continue;

    /* The columns are those of whole words. */
    if (gst_cl_picture_plane_of (in, i) != placed) {
      start = end;
      end += GST_ROUND_UP_4 (count_samples (lattice, table, in, i, wide) + 3);
      rounds += gst_cl_div_up (end - start, ROUND_SAMPLES);
    }
    placed = gst_cl_picture_plane_of (in, i);
    lattice->starts[i] = start;
  }
  for (gint i = 0; i < 4; i++) {
    if (lattice->taps[i / 2][i % 2].count > CHUNK_TAPS)
      return INFINITY;
  }
  return end <= GPU_TILE_SAMPLES ? rounds : INFINITY;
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

gint
gst_cl_tiles_fit (GstClPlan *plan, GArray *table, const GstClPicture *in)
{
  gdouble least = INFINITY;
  gint best = 0;

  /* A last round with few samples takes as long as a full one. */
  for (gint wide = WIDEST; wide >= NARROWEST; wide -= WIDTH_STEP) {
    gdouble cost = (place_planes (&plan->lattices[0], table, in, wide) +
                       place_planes (&plan->lattices[1], table, in, wide) / 4) /
        wide;

    best = cost < least ? wide : best;
    least = MIN (cost, least);
  }
  if (best == 0 || plan->colour.weighs_by_alpha)
    return 0;

  for (gint i = 0; i < plan->n_lattices; i++) {
    const GstClTaps *across = plan->lattices[i].taps[0];

    place_planes (&plan->lattices[i], table, in, best);
    transpose_weights (table, across[0], plan->lattices[i].width);
    if (across[1].weights != across[0].weights)
      transpose_weights (table, across[1], plan->lattices[i].width);
  }
  return best;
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
