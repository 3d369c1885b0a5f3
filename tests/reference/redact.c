/* The reference for clredact.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"
#include "interpolation.h"
#include "model.h"

enum {
  BLUR,
  PIXELATE,
  FILL
};

/* A region's cells in one component. */
typedef struct {
  Region area;
  gint columns, rows;
  gdouble *means;
} Grid;

typedef struct {
  gint method, cells;
  gdouble colour[GST_VIDEO_MAX_COMPONENTS];
  /* The coarsest come first. */
  GArray *grids[GST_VIDEO_MAX_COMPONENTS];
} Redaction;

static gint
cells_along (const Region *region, gint64 side, gint cells)
{
  gdouble count =
      ceil ((gdouble) side * cells / (gdouble) region->extent - 0.5);

  return (gint) fmax (fmin (count, floor ((gdouble) side / 2)), 1);
}

static gdouble
cell_size (const Region *region, gint cells)
{
  return (gdouble) (region->width * region->height) /
      (cells_along (region, region->width, cells) *
          cells_along (region, region->height, cells));
}

static gint
compare_cell_sizes (gconstpointer a, gconstpointer b, gpointer redaction)
{
  gint cells = ((const Redaction *) redaction)->cells;

  return (cell_size (a, cells) < cell_size (b, cells)) -
      (cell_size (a, cells) > cell_size (b, cells));
}

static gint64
edge_of_cell (gint64 start, gint64 length, gint count, gint index)
{
  return start + index * length / count;
}

/* That of the cell which is nearest to (`x`, `y`). */
static gdouble
mean_near (const Grid *grid, gint64 x, gint64 y)
{
  gint column = grid->columns - 1, row = grid->rows - 1;

  while (column > 0 &&
      x < edge_of_cell (grid->area.x, grid->area.width, grid->columns, column))
    column--;
  while (row > 0 &&
      y < edge_of_cell (grid->area.y, grid->area.height, grid->rows, row))
    row--;
  return grid->means[row * grid->columns + column];
}

static const Grid *
first_to_touch (const GArray *grids, Region area)
{
  for (guint i = 0; i < grids->len; i++) {
    const Grid *grid = &g_array_index (grids, Grid, i);

    if (area.x < grid->area.x + grid->area.width &&
        area.y < grid->area.y + grid->area.height &&
        area.x + area.width > grid->area.x &&
        area.y + area.height > grid->area.y)
      return grid;
  }
  return NULL;
}

static gdouble
measure (const Picture *input, gint c, const GArray *coarser, Region cell)
{
  const Grid *cover = first_to_touch (coarser, cell);
  gdouble sum = 0;

  if (cover)
    return mean_near (cover, cell.x + cell.width / 2, cell.y + cell.height / 2);

  for (gint y = (gint) cell.y; y < cell.y + cell.height; y++) {
    for (gint64 x = cell.x; x < cell.x + cell.width; x++)
      sum += PICTURE_AT (input, c, x, y);
  }
  return floor (sum / (gdouble) (cell.width * cell.height) + 0.5);
}

static void
add_grid (const Reference *reference, const Region *region, gint c)
{
  const Redaction *self = reference->state;
  Region area = region_in_component (reference, region, c);
  Grid grid = { area,
    (gint) MIN (cells_along (region, region->width, self->cells), area.width),
    (gint) MIN (
        cells_along (region, region->height, self->cells), area.height) };

  grid.means = g_new (gdouble, (gsize) grid.columns * grid.rows);
  for (gint j = 0; j < grid.rows; j++) {
    for (gint i = 0; i < grid.columns; i++) {
      Region cell = { edge_of_cell (area.x, area.width, grid.columns, i),
        edge_of_cell (area.y, area.height, grid.rows, j) };

      cell.width =
          edge_of_cell (area.x, area.width, grid.columns, i + 1) - cell.x;
      cell.height =
          edge_of_cell (area.y, area.height, grid.rows, j + 1) - cell.y;
      grid.means[j * grid.columns + i] =
          measure (reference->input, c, self->grids[c], cell);
    }
  }
  g_array_append_val (self->grids[c], grid);
}

static void
clear_grid (gpointer grid)
{
  g_free (((Grid *) grid)->means);
}

static void
prepare (Reference *reference)
{
  const GstVideoInfo *info = &reference->input->info;
  Region whole = { 0, 0, info->width, info->height,
    .extent = MAX (info->width, info->height) };
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (Region));
  Redaction *self = reference->state = g_new0 (Redaction, 1);

  self->method = setting_choice (reference, "method", "blur pixelate fill");
  self->cells = (gint) setting_number (reference, "cells");
  colour_to_code_values (
      g_ascii_strtoull (setting_text (reference, "color"), NULL, 0),
      reference->input, self->colour);
  if (!GST_VIDEO_INFO_HAS_ALPHA (info))
    self->colour[GST_VIDEO_COMP_A] = reference->input->components[0].max;

  if (!reference->regions || reference->invert)
    g_array_append_val (regions, whole);
  for (guint i = 0;
       reference->regions && !reference->invert && i < reference->regions->len;
       i++) {
    Region steady =
        region_get_steady (&g_array_index (reference->regions, Region, i));

    g_array_append_val (regions, steady);
  }
  g_array_sort_with_data (regions, compare_cell_sizes, self);

  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    self->grids[c] = g_array_new (FALSE, FALSE, sizeof (Grid));
    g_array_set_clear_func (self->grids[c], clear_grid);
    for (guint i = 0; c < reference->input->n_components && i < regions->len;
         i++)
      add_grid (reference, &g_array_index (regions, Region, i), c);
  }
}

static void
free_state (gpointer state)
{
  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++)
    g_array_unref (((Redaction *) state)->grids[c]);
  g_free (state);
}

static gdouble
surface_at (const Grid *grid, gint x, gint y)
{
  gdouble u = ((gdouble) (x - grid->area.x) + 0.5) * grid->columns /
          (gdouble) grid->area.width -
      0.5;
  gdouble v = ((gdouble) (y - grid->area.y) + 0.5) * grid->rows /
          (gdouble) grid->area.height -
      0.5;
  gdouble sum = 0;

  for (gint j = (gint) floor (v) - 1; j <= floor (v) + 2; j++) {
    for (gint i = (gint) floor (u) - 1; i <= floor (u) + 2; i++) {
      sum += tap_weight (CATMULL_ROM, i - u) * tap_weight (CATMULL_ROM, j - v) *
          grid->means[CLAMP (j, 0, grid->rows - 1) * grid->columns +
              CLAMP (i, 0, grid->columns - 1)];
    }
  }
  return sum;
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Redaction *self = reference->state;

  for (gint x = 0; x < reference->input->components[c].width; x++) {
    const Grid *grid = first_to_touch (self->grids[c], (Region){ x, y, 1, 1 });

    if (!grid)
      continue;
    if (self->method == BLUR) {
      row[x] = roughly (surface_at (grid, x, y));
    } else if (self->method == PIXELATE) {
      row[x] = exactly (mean_near (grid, x, y));
    } else {
      row[x] = (Expected){ TRUE, 2,
        { self->colour[c] - 1e-6, self->colour[c] + 1e-6 } };
    }
  }
}

const Model redact_model = {
  .defaults = "method=blur cells=5 color=0xff000000 region-meta=* "
              "region-scale=1.3 region-hold=15",
  .prepare = prepare,
  .free_state = free_state,
  .compute_row = compute_row,
  .hides = TRUE,
};
