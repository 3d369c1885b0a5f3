/* Cuts a frame's regions into cells, and lays them out for the kernels.
 *
 * Two grids over one face would tell more of it than either. So boxes are added
 * from the coarsest on, and a cell that touches an earlier box is not measured,
 * but shows that box's nearest cell.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclredactcells.h"

#include <string.h>

/* Enough for the widest row, and few enough to share a large cell out. */
#define SLICE_PIXELS 16384
/* Along each side, in luma. A cell of one pixel would hide nothing. */
#define LEAST_CELL 2
#define MAX_CELLS (1 << 23)

#define AT(layout, array, type, index) \
  (&g_array_index ((layout)->array, GstClRedact##type, index))

/* It lies on a region's steady rectangle: each new place of the cells would
 * tell more of a face that keeps still. */
typedef struct {
  GstClRegion box;
  gint columns, rows;
} Grid;

/* That of one plane. */
typedef struct {
  GArray *slices, *cells, *boxes, *links, *tiles;
  /* For each place of a tile, 1 plus its index, or 0 if it has no box. */
  gint *tile_numbers;
  gint tiles_across;
} Layout;

#define FOR_EACH_TILE(left, top, area) \
  for (gint top = (area).y / TILE_HEIGHT * TILE_HEIGHT; \
       (top) < (area).y + (area).height; (top) += TILE_HEIGHT) \
    for (gint left = (area).x / TILE_WIDTH * TILE_WIDTH; \
         (left) < (area).x + (area).width; (left) += TILE_WIDTH)

/* A region that the picture's edge cuts keeps the size of its cells. */
static gint
count_cells (gint length, gint64 extent, gint cells)
{
  gint64 count = (2 * (gint64) length * cells + extent - 1) / (2 * extent);

  return (gint) CLAMP (count, 1, MAX (length / LEAST_CELL, 1));
}

static gint
compare_coarseness (gconstpointer first, gconstpointer second)
{
  const Grid *a = first, *b = second;
  gint64 difference =
      (gint64) b->box.width * b->box.height * a->columns * a->rows -
      (gint64) a->box.width * a->box.height * b->columns * b->rows;

  return (difference > 0) - (difference < 0);
}

static gint *
number_of_tile (const Layout *self, gint left, gint top)
{
  return &self->tile_numbers[top / TILE_HEIGHT * self->tiles_across +
      left / TILE_WIDTH];
}

static gboolean
touches (const GstClRedactBox *box, GstClRedactSlice area)
{
  return box->x < area.x + area.width && area.x < box->x + box->width &&
      box->y < area.y + area.height && area.y < box->y + box->height;
}

/* Returns the coarsest box so far that touches @area, or NULL. */
static const GstClRedactBox *
find_cover (const Layout *self, GstClRedactSlice area)
{
  gint best = G_MAXINT;

  FOR_EACH_TILE (left, top, area)
  {
    gint number = *number_of_tile (self, left, top);

    for (gint i = number ? AT (self, tiles, Tile, number - 1)->coarsest : -1;
         i >= 0 && AT (self, links, Link, i)->box < best;
         i = AT (self, links, Link, i)->finer) {
      if (touches (AT (self, boxes, Box, AT (self, links, Link, i)->box), area))
        best = AT (self, links, Link, i)->box;
    }
  }
  return best < G_MAXINT ? AT (self, boxes, Box, best) : NULL;
}

static gint
cell_at (gint pixel, gint length, gint cells)
{
  return ((CLAMP (pixel, 0, length - 1) + 1) * cells - 1) / length;
}

static GstClRedactCell
make_cell (Layout *self, GstClRedactSlice area, gboolean may_be_covered)
{
  const GstClRedactBox *cover = may_be_covered ? find_cover (self, area) : NULL;

  if (cover) {
    gint column = cell_at (
        area.x + area.width / 2 - cover->x, cover->width, cover->columns);
    gint row = cell_at (
        area.y + area.height / 2 - cover->y, cover->height, cover->rows);

    return *AT (
        self, cells, Cell, cover->first_cell + row * cover->columns + column);
  }

  gint rows = SLICE_PIXELS / area.width;
  GstClRedactCell cell = { (gint) self->slices->len,
    gst_cl_div_up (area.height, rows), area.width * area.height };

  for (gint y = 0; y < area.height; y += rows) {
    GstClRedactSlice slice = { area.x, area.y + y, area.width,
      MIN (rows, area.height - y) };

    g_array_append_val (self->slices, slice);
  }
  return cell;
}

static gboolean
contains (const GstClRedactBox *box, GstClRedactSlice area)
{
  return box->x <= area.x && area.x + area.width <= box->x + box->width &&
      box->y <= area.y && area.y + area.height <= box->y + box->height;
}

/* Makes the next box the finest of the tile at (@left, @top). */
static void
link_box (Layout *self, gint left, gint top)
{
  gint *number = number_of_tile (self, left, top);
  gint index = (gint) self->links->len;

  if (!*number) {
    g_array_append_vals (
        self->tiles, &(GstClRedactTile){ left, top, -1, index }, 1);
    *number = (gint) self->tiles->len;
  }

  GstClRedactTile *tile = AT (self, tiles, Tile, *number - 1);
  GstClRedactLink link = { (gint) self->boxes->len, -1, tile->finest };

  if (tile->finest >= 0) {
    GstClRedactLink *last = AT (self, links, Link, tile->finest);

    /* Nothing shows beneath a box that fills the tile. */
    if (contains (AT (self, boxes, Box, last->box),
            (GstClRedactSlice){ left, top, TILE_WIDTH, TILE_HEIGHT }))
      return;
    last->finer = index;
  }
  tile->finest = index;
  g_array_append_val (self->links, link);
}

static void
add_box (Layout *self, const Grid *grid, const GstClPlane *plane)
{
  GstVideoRectangle own = gst_cl_region_in_plane (&grid->box, plane);
  GstClRedactSlice area = { own.x, own.y, own.w, own.h };
  GstClRedactBox box = { own.x, own.y, own.w, own.h, MIN (grid->columns, own.w),
    MIN (grid->rows, own.h), (gint) self->cells->len };
  const GstClRedactBox *cover = find_cover (self, area);

  if (cover && contains (cover, area))
    return;

  for (gint row = 0; row < box.rows; row++) {
    for (gint column = 0; column < box.columns; column++) {
      gint left = column * own.w / box.columns, top = row * own.h / box.rows;
      GstClRedactCell cell = make_cell (self,
          (GstClRedactSlice){ own.x + left, own.y + top,
              (column + 1) * own.w / box.columns - left,
              (row + 1) * own.h / box.rows - top },
          cover != NULL);

      g_array_append_val (self->cells, cell);
    }
  }
  FOR_EACH_TILE (left, top, area)
  link_box (self, left, top);
  g_array_append_val (self->boxes, box);
}

/* Frees @array, and returns where it lies in @table, from the word @start. */
static gint
append_array (GArray *table, guint start, GArray *array)
{
  guint place = table->len - start;

  g_array_append_vals (table, array->data,
      array->len * (g_array_get_element_size (array) / sizeof (cl_int)));
  g_array_unref (array);
  return (gint) place;
}

static GstClRedactLayout
append_layout (GArray *table, const GArray *grids, const GstClPlane *plane)
{
#define NEW_ARRAY(type) g_array_new (FALSE, FALSE, sizeof (GstClRedact##type))

  gint across = gst_cl_div_up (plane->width, TILE_WIDTH);
  g_autofree gint *numbers = g_new0 (
      gint, (gsize) across * gst_cl_div_up (plane->height, TILE_HEIGHT));
  Layout self = { NEW_ARRAY (Slice), NEW_ARRAY (Cell), NEW_ARRAY (Box),
    NEW_ARRAY (Link), NEW_ARRAY (Tile), numbers, across };
  guint start = table->len;

  for (guint i = 0; i < grids->len && self.cells->len <= MAX_CELLS; i++)
    add_box (&self, &g_array_index (grids, Grid, i), plane);

  GstClRedactLayout layout = { (gint) self.slices->len, (gint) self.cells->len,
    (gint) self.tiles->len };

  g_array_set_size (table, start + sizeof layout / sizeof (cl_int));
  layout.slices = append_array (table, start, self.slices);
  layout.cells = append_array (table, start, self.cells);
  layout.boxes = append_array (table, start, self.boxes);
  layout.links = append_array (table, start, self.links);
  layout.tiles = append_array (table, start, self.tiles);
  memcpy (&g_array_index (table, cl_int, start), &layout, sizeof layout);
  return layout;
}

GBytes *
gst_cl_redact_find_grids (const GstClRegion *regions, guint count, gint cells)
{
  Grid *grids = g_new0 (Grid, count);

  for (guint i = 0; i < count; i++) {
    GstVideoRectangle box = regions[i].steady;

    grids[i] = (Grid){ { box.x, box.y, box.w, box.h,
                           .interlaced = regions[i].interlaced },
      count_cells (box.w, regions[i].extent, cells),
      count_cells (box.h, regions[i].extent, cells) };
  }
  return g_bytes_new_take (grids, count * sizeof *grids);
}

GArray *
gst_cl_redact_lay_out (
    GBytes *unsorted, const GstClPicture *picture, GstClRedactSizes *sizes)
{
  g_autoptr (GArray) table = g_array_new (FALSE, FALSE, sizeof (cl_int));
  g_autoptr (GArray) grids = g_array_new (FALSE, FALSE, sizeof (Grid));
  /* Planes are either subsampled alike, or not at all. */
  GstClRedactLayout layouts[2] = { 0 };
  gint starts[2] = { 0 };

  g_array_append_vals (grids, g_bytes_get_data (unsorted, NULL),
      g_bytes_get_size (unsorted) / sizeof (Grid));
  g_array_sort (grids, compare_coarseness);

  *sizes = (GstClRedactSizes){ 0 };
  for (guint i = 0; i < picture->n_planes; i++) {
    gint kind = picture->planes[i].sub_x > 1;
    GstClRedactLayout *layout = &layouts[kind];

    if (layout->n_cells == 0) {
      starts[kind] = (gint) table->len;
      *layout = append_layout (table, grids, &picture->planes[i]);
    }
    sizes->places[i] =
        (cl_int4){ { starts[kind], sizes->n_sums, sizes->n_means } };
    sizes->n_sums += layout->n_slices;
    sizes->n_means += layout->n_cells;
    sizes->slices = MAX (sizes->slices, layout->n_slices);
    sizes->cells = MAX (sizes->cells, layout->n_cells);
    sizes->tiles = MAX (sizes->tiles, layout->n_tiles);
  }
  return sizes->cells <= MAX_CELLS ? g_steal_pointer (&table) : NULL;
}
