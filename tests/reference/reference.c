/* The reference's settings, and its comparison with real output.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

#include <string.h>

Reference *
reference_new (const Model *model, const gchar *settings)
{
  Reference *reference = g_new0 (Reference, 1);

  reference->model = model;
  reference->settings =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  reference_set (reference,
      "region-margin=0 region-invert=false region-scale=1 region-hold=0");
  reference_set (reference, reference->model->defaults);
  reference_set (reference, settings);
  return reference;
}

static void
drop_frame (Reference *reference)
{
  g_clear_pointer (&reference->state, reference->model->free_state);
  g_clear_pointer (&reference->input, picture_unref);
  g_clear_pointer (&reference->regions, g_array_unref);
}

void
reference_end_history (Reference *reference)
{
  History *history = &reference->history;

  g_queue_clear_full (&history->newest_first, (GDestroyNotify) picture_unref);
  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    g_clear_pointer (&history->sums[c], g_free);
    g_clear_pointer (&history->visible_weights[c], g_free);
    g_clear_pointer (&history->visible_sums[c], g_free);
  }
  history->weight = 0;
}

void
reference_flush (Reference *reference)
{
  reference_end_history (reference);
  g_clear_pointer (&reference->marked, g_array_unref);
}

void
reference_free (Reference *reference)
{
  drop_frame (reference);
  reference_flush (reference);
  g_free (reference->meanings[0].text);
  g_free (reference->meanings[1].text);
  g_hash_table_unref (reference->settings);
  g_free (reference);
}

void
reference_set (Reference *reference, const gchar *assignments)
{
  g_auto (GStrv) words = NULL;

  if (assignments[strspn (assignments, " ")] == '\0')
    return;
  if (!g_shell_parse_argv (assignments, NULL, &words, NULL))
    g_error ("Cannot read the settings '%s'", assignments);

  for (gchar **word = words; *word; word++) {
    g_auto (GStrv) pair = g_strsplit (*word, "=", 2);

    if (!pair[1])
      g_error ("'%s' is not name=value", *word);
    if (g_str_equal (pair[0], "degrees")) {
      gchar radians[G_ASCII_DTOSTR_BUF_SIZE];

      g_ascii_dtostr (
          radians, sizeof radians, g_ascii_strtod (pair[1], NULL) * G_PI / 180);
      g_hash_table_insert (
          reference->settings, g_strdup ("angle"), g_strdup (radians));
    } else {
      g_hash_table_insert (
          reference->settings, g_strdup (pair[0]), g_strdup (pair[1]));
    }
  }
}

const gchar *
setting_text (const Reference *reference, const gchar *name)
{
  return g_hash_table_lookup (reference->settings, name);
}

gdouble
setting_number (const Reference *reference, const gchar *name)
{
  return g_ascii_strtod (setting_text (reference, name), NULL);
}

gint
setting_choice (
    const Reference *reference, const gchar *name, const gchar *nicks)
{
  g_auto (GStrv) choices = g_strsplit (nicks, " ", -1);

  for (gint i = 0; choices[i]; i++)
    if (g_str_equal (choices[i], setting_text (reference, name)))
      return i;
  g_error ("%s=%s is none of: %s", name, setting_text (reference, name), nicks);
}

void
setting_window (const Reference *reference, gint *width, gint *height)
{
  *width = (gint) setting_number (reference, "kernel-width");
  *height = (gint) setting_number (reference, "kernel-height");
  if (*height == 0)
    *height = *width;
}

gint
field_row (const Picture *picture, gint c, gint y, gint dy)
{
  gint row = y + (picture->interlaced ? 2 * dy : dy);

  return row >= 0 && row < picture->components[c].height ? row : -1;
}

const guint16 *
field_row_clamped (const Picture *picture, gint c, gint y, gint dy)
{
  gint step = picture->interlaced ? 2 : 1;
  gint above = y / step;
  gint below = (picture->components[c].height - 1 - y) / step;

  return component_row (
      &picture->components[c], y + step * CLAMP (dy, -above, below));
}

void
reference_push (Reference *reference, Picture *input)
{
  const gchar *components = setting_text (reference, "components");
  const Picture *previous = reference->input;

  if (previous &&
      (previous->info.finfo != input->info.finfo ||
          previous->info.width != input->info.width ||
          previous->info.height != input->info.height))
    reference_end_history (reference);

  picture_ref (input);
  drop_frame (reference);
  reference->input = input;
  reference->output_info = input->info;
  if (components) {
    reference->selected[COMPONENT_LUMA] = strstr (components, "luma") != NULL;
    reference->selected[COMPONENT_CHROMA] =
        strstr (components, "chroma") != NULL;
    reference->selected[COMPONENT_ALPHA] = strstr (components, "alpha") != NULL;
  }
  reference_find_regions (reference);
  if (reference->model->prepare)
    reference->model->prepare (reference);
}

const GstVideoInfo *
reference_get_output_info (const Reference *reference)
{
  return &reference->output_info;
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Component *input = &reference->input->components[c];

  if (reference->model->moves_samples) {
    reference->model->compute_row (reference, c, y, row);
    return;
  }

  g_autofree gboolean *filtered = g_new (gboolean, input->width);

  for (gint x = 0; x < input->width; x++)
    row[x] = exactly (component_row (input, y)[x]);
  if (!(reference->selected[input->kind] || reference->model->hides) ||
      !reference_select_row (reference, c, y, filtered))
    return;

  reference->model->compute_row (reference, c, y, row);
  for (gint x = 0; x < input->width; x++) {
    if (!filtered[x])
      row[x] = exactly (component_row (input, y)[x]);
  }
}

static gint
to_code_value (gdouble value, const Component *component)
{
  return (gint) floor (CLAMP (value, 0, component->max) + 0.5);
}

static gboolean
is_right (gint actual, const Expected *expected, const Component *component)
{
  /* 1 up to 10 bits, 4 at 12 and 64 at 16. */
  gint inexact = MAX ((component->max + 1) / 1024, 1);

  for (gint i = 0; i < expected->n_values; i++)
    if (ABS (actual - to_code_value (expected->values[i], component)) *
            (1 - expected->transparency) <=
        (expected->exact ? 0 : inexact))
      return TRUE;
  return expected->n_values == 0;
}

static gchar *
compare_component (
    Reference *reference, const Picture *actual, gint c, gint row_step)
{
  const Component *component = &actual->components[c];
  g_autofree Expected *row = g_new (Expected, component->width);
  g_autofree gchar *first = NULL;
  gint n_wrong = 0, n_seen = 0;

  for (gint y = 0; y < component->height; y++) {
    if (y % row_step != 0 && y != component->height - 1)
      continue;
    compute_row (reference, c, y, row);
    for (gint x = 0; x < component->width; x++, n_seen++) {
      gint got = PICTURE_AT (actual, c, x, y);
      gboolean right = reference->model->is_right
          ? reference->model->is_right (reference, x, &row[x], got)
          : is_right (got, &row[x], component);

      if (!right && n_wrong++ == 0)
        first = g_strdup_printf ("component %d at (%d, %d) is %d, not %s %.2f",
            c, x, y, got, row[x].exact ? "exactly" : "about", row[x].values[0]);
    }
  }
  return first
      ? g_strdup_printf ("%s (%d of %d are wrong)", first, n_wrong, n_seen)
      : NULL;
}

gchar *
reference_compare (Reference *reference, const Picture *actual, gint row_step)
{
  const GstVideoInfo *a = &actual->info, *e = &reference->output_info;
  gchar *mismatch = NULL;

  if (reference->model->follows_caps) {
    g_clear_pointer (&reference->state, reference->model->free_state);
    reference->output_info = *a;
    reference->model->prepare (reference);
  }
  if (a->finfo != e->finfo || a->width != e->width || a->height != e->height ||
      gst_util_fraction_compare (a->par_n, a->par_d, e->par_n, e->par_d) != 0)
    return g_strdup_printf (
        "the output is %s %dx%d at %d/%d, not %s %dx%d at %d/%d",
        a->finfo->name, a->width, a->height, a->par_n, a->par_d, e->finfo->name,
        e->width, e->height, e->par_n, e->par_d);

  for (gint c = 0; c < actual->n_components && !mismatch; c++)
    mismatch = compare_component (reference, actual, c, row_step);
  return mismatch;
}

gchar *
reference_compare_messages (
    const Reference *reference, const GPtrArray *messages)
{
  const Model *model = reference->model;

  return model->compare_messages ? model->compare_messages (reference, messages)
                                 : NULL;
}

Picture *
reference_render (Reference *reference)
{
  Picture *output = picture_new_for_info (&reference->output_info);
  g_autofree Expected *row = g_new (Expected, output->info.width);

  output->interlaced = reference->input->interlaced;
  for (gint c = 0; c < output->n_components; c++) {
    const Component *component = &output->components[c];

    for (gint y = 0; y < component->height; y++) {
      compute_row (reference, c, y, row);
      for (gint x = 0; x < component->width; x++)
        PICTURE_AT (output, c, x, y) =
            to_code_value (row[x].values[0], component);
    }
  }
  return output;
}
