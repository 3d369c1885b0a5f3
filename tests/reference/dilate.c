/* The reference for cldilate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

#include <string.h>

enum {
  DILATE,
  ERODE,
  OPEN,
  CLOSE,
  GRADIENT,
  TOPHAT,
  BLACKHAT
};
enum {
  RECTANGLE,
  CROSS,
  ELLIPSE
};

typedef struct {
  gint dx, dy;
} Offset;

/* One dilation or erosion of the step before it, or of the input. */
typedef struct _Step Step;
struct _Step {
  Step *source;
  gboolean erodes;
  gint reflection;
  /* Each is computed when first needed. */
  GPtrArray *rows[GST_VIDEO_MAX_COMPONENTS];
};

typedef struct {
  const Picture *input;
  GArray *offsets;
  gint border;
  /* For either, NULL stands for the input. */
  Step *result, *subtracted;
  gboolean subtracts;
} Morphology;

static void
add_cell (GArray *offsets, gint i, gint j, gint width, gint height)
{
  Offset offset = { i - width / 2, j - height / 2 };

  g_array_append_val (offsets, offset);
}

static void
add_mask (GArray *offsets, const gchar *text)
{
  g_auto (GStrv) rows = g_strsplit_set (text, "/;\n", -1);
  g_autoptr (GString) cells = g_string_new (NULL);
  gint height = 0;

  for (gchar **row = rows; *row; row++) {
    height += strpbrk (*row, "01") != NULL;
    for (const gchar *cell = *row; *cell; cell++)
      if (*cell == '0' || *cell == '1')
        g_string_append_c (cells, *cell);
  }
  g_assert (height > 0);

  gint width = (gint) cells->len / height;
  for (gint n = 0; n < width * height; n++)
    if (cells->str[n] == '1')
      add_cell (offsets, n % width, n / width, width, height);
}

static void
add_shape (GArray *offsets, gint shape, gint width, gint height)
{
  for (gint j = 0; j < height; j++)
    for (gint i = 0; i < width; i++) {
      gint64 across = (gint64) (2 * i + 1 - width) * height;
      gint64 down = (gint64) (2 * j + 1 - height) * width;
      gint64 area = (gint64) width * height;

      if (shape == RECTANGLE ||
          (shape == CROSS && (i == width / 2 || j == height / 2)) ||
          (shape == ELLIPSE && across * across + down * down <= area * area))
        add_cell (offsets, i, j, width, height);
    }
}

static Step *
add_steps (Step *source, const Picture *input, gint count, gboolean erodes)
{
  gint reflection = source ? -1 : 1;

  for (gint i = 0; i < count; i++) {
    Step *step = g_new0 (Step, 1);

    *step = (Step){ source, erodes, reflection };
    for (gint c = 0; c < input->n_components; c++) {
      step->rows[c] = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_set_size (step->rows[c], input->components[c].height);
    }
    source = step;
  }
  return source;
}

static void
free_steps (Step *step)
{
  while (step) {
    Step *source = step->source;

    for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++)
      g_clear_pointer (&step->rows[c], g_ptr_array_unref);
    g_free (step);
    step = source;
  }
}

static void
prepare (Reference *reference)
{
  Morphology *self = g_new0 (Morphology, 1);
  const Picture *input = reference->input;
  gint operation = setting_choice (reference, "operation",
      "dilate erode open close gradient tophat blackhat");
  gint count = (gint) setting_number (reference, "iterations");
  gdouble border = setting_number (reference, "border-value");
  gint width, height;

  self->input = input;
  self->border =
      border < 0 ? -1 : (gint) round (border * input->components[0].max / 255);
  self->offsets = g_array_new (FALSE, FALSE, sizeof (Offset));
  setting_window (reference, &width, &height);
  if (*setting_text (reference, "mask"))
    add_mask (self->offsets, setting_text (reference, "mask"));
  else
    add_shape (self->offsets,
        setting_choice (reference, "shape", "rectangle cross ellipse"), width,
        height);

  gboolean opens = operation == OPEN || operation == TOPHAT;
  gboolean closes = operation == CLOSE || operation == BLACKHAT;

  self->subtracts = operation >= GRADIENT;
  self->result = add_steps (NULL, input, count, operation == ERODE || opens);
  if (opens || closes)
    self->result = add_steps (self->result, input, count, closes);
  if (operation == TOPHAT)
    self->subtracted = g_steal_pointer (&self->result);
  if (operation == GRADIENT)
    self->subtracted = add_steps (NULL, input, count, TRUE);
  reference->state = self;
}

static void
free_state (gpointer state)
{
  Morphology *self = state;

  free_steps (self->result);
  free_steps (self->subtracted);
  g_array_unref (self->offsets);
  g_free (self);
}

static inline guint16
pick (gboolean erodes, guint16 a, guint16 b)
{
  return erodes ? MIN (a, b) : MAX (a, b);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as there are steps, 128 at most. */
static const guint16 *
step_row (const Morphology *self, Step *step, gint c, gint y)
{
  const Component *input = &self->input->components[c];

  if (!step)
    return component_row (input, y);
  if (step->rows[c]->pdata[y])
    return step->rows[c]->pdata[y];

  gint width = input->width;
  gboolean erodes = step->erodes;
  guint16 *row = g_new (guint16, width);

  for (gint x = 0; x < width; x++)
    row[x] = erodes ? input->max : 0;

  for (guint i = 0; i < self->offsets->len; i++) {
    const Offset *offset = &g_array_index (self->offsets, Offset, i);
    gint dx = offset->dx * step->reflection;
    gint tap_y = field_row (self->input, c, y, offset->dy * step->reflection);
    /* Columns from `first` up to `end` have their tap inside the picture. */
    gint first = tap_y < 0 ? width : CLAMP (-dx, 0, width);
    gint end = CLAMP (width - dx, first, width);

    if (first < end) {
      const guint16 *taps = step_row (self, step->source, c, tap_y);

      for (gint x = first; x < end; x++)
        row[x] = pick (erodes, row[x], taps[x + dx]);
    }
    if (self->border < 0)
      continue;
    for (gint x = 0; x < first; x++)
      row[x] = pick (erodes, row[x], self->border);
    for (gint x = end; x < width; x++)
      row[x] = pick (erodes, row[x], self->border);
  }
  step->rows[c]->pdata[y] = row;
  return row;
}
/* NOLINTEND(misc-no-recursion) */

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Morphology *self = reference->state;
  const guint16 *result = step_row (self, self->result, c, y);
  const guint16 *subtracted =
      self->subtracts ? step_row (self, self->subtracted, c, y) : NULL;

  for (gint x = 0; x < self->input->components[c].width; x++)
    row[x] =
        exactly (subtracted ? MAX (0, result[x] - subtracted[x]) : result[x]);
}

const Model dilate_model = {
  .defaults = "operation=dilate kernel-width=3 kernel-height=0 shape=rectangle "
              "mask= iterations=1 border-value=-1 components=luma",
  .prepare = prepare,
  .free_state = free_state,
  .compute_row = compute_row,
};
