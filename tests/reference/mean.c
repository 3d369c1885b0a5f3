/* The reference for clmean.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

enum {
  BOX,
  ROW,
  COLUMN,
  FRAME,
  TIME,
  CHANNEL
};

typedef struct {
  gdouble sum, weight;
} Total;

/* One component's means along an axis: one a row, one a column, or one. */
typedef struct {
  Total whole;
  Total *lines;
  gdouble *profile;
} Measurement;

typedef struct {
  gint mode;
  gint width, height;
  gboolean draw;
  GArray *weights;
  Measurement measured[GST_VIDEO_MAX_COMPONENTS];
} Mean;

static void
add (Total *total, gdouble weight, gdouble value)
{
  total->sum += weight * value;
  total->weight += weight;
}

static gdouble
reported (Total total)
{
  return total.weight > 0 ? total.sum / total.weight : 0;
}

static void
draw (Expected *sample, Total total)
{
  if (total.weight > 0)
    *sample = roughly (total.sum / total.weight);
}

static GArray *
parse_weights (const gchar *text)
{
  GArray *weights = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_auto (GStrv) words = g_strsplit_set (text, " ,", -1);

  for (gchar **word = words; *word; word++) {
    gdouble weight = g_ascii_strtod (*word, NULL);

    if (**word)
      g_array_append_val (weights, weight);
  }
  return weights;
}

static gdouble
stretched_weight (const Mean *self, gint position, gint length)
{
  if (self->weights->len == 0)
    return 1;
  return g_array_index (
      self->weights, gdouble, (gint64) position * self->weights->len / length);
}

static gint
line_at (const Mean *self, gint x, gint y)
{
  if (self->mode == FRAME)
    return 0;
  return self->mode == ROW ? y : x;
}

static void
measure (Mean *self, const Picture *picture, gint c, gboolean by_alpha)
{
  const Component *input = &picture->components[c];
  Measurement *measured = &self->measured[c];
  gint n_lines = line_at (self, input->width - 1, input->height - 1) + 1;

  measured->lines = g_new0 (Total, n_lines);
  for (gint y = 0; y < input->height; y++)
    for (gint x = 0; x < input->width; x++) {
      gdouble weight =
          by_alpha ? PICTURE_AT (picture, GST_VIDEO_COMP_A, x, y) : 1;

      if (self->mode != COLUMN)
        weight *= stretched_weight (self, x, input->width);
      if (self->mode != ROW)
        weight *= stretched_weight (self, y, input->height);
      add (&measured->lines[line_at (self, x, y)], weight,
          PICTURE_AT (picture, c, x, y));
      add (&measured->whole, weight, PICTURE_AT (picture, c, x, y));
    }

  measured->profile = g_new (gdouble, n_lines);
  for (gint i = 0; i < n_lines; i++)
    measured->profile[i] = reported (measured->lines[i]);
}

static void
remember (Reference *reference, gint window)
{
  History *history = &reference->history;
  Picture *input = reference->input;

  if (window != history->window)
    reference_flush (reference);
  history->window = window;

  if (window > 0) {
    g_queue_push_head (&history->newest_first, picture_ref (input));
    if (history->newest_first.length > (guint) window)
      picture_unref (g_queue_pop_tail (&history->newest_first));
    return;
  }

  history->n_summed++;
  for (gint c = 0; c < input->n_components; c++) {
    gsize size =
        (gsize) input->components[c].width * input->components[c].height;

    if (!history->sums[c])
      history->sums[c] = g_new0 (gdouble, size);
    for (gsize i = 0; i < size; i++)
      history->sums[c][i] += input->components[c].samples[i];
  }
}

static void
prepare (Reference *reference)
{
  Mean *self = g_new0 (Mean, 1);
  const Picture *input = reference->input;
  gboolean by_alpha =
      setting_choice (reference, "weight-by-alpha", "false true") &&
      GST_VIDEO_INFO_HAS_ALPHA (&input->info);

  self->mode =
      setting_choice (reference, "mode", "box row column frame time channel");
  self->draw = setting_choice (reference, "draw", "false true");
  self->weights = parse_weights (setting_text (reference, "weights"));
  setting_window (reference, &self->width, &self->height);
  reference->state = self;

  if (self->mode == ROW || self->mode == COLUMN || self->mode == FRAME)
    for (gint c = 0; c < input->n_components; c++)
      measure (self, input, c, by_alpha);

  if (self->mode != TIME)
    reference_flush (reference);
  else if (self->weights->len > 0)
    remember (reference, (gint) self->weights->len);
  else
    remember (reference, (gint) setting_number (reference, "frames"));
}

static void
free_state (gpointer state)
{
  Mean *self = state;

  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    g_free (self->measured[c].lines);
    g_free (self->measured[c].profile);
  }
  g_array_unref (self->weights);
  g_free (self);
}

static gint
box_size (gint size, gint subsampling)
{
  if (subsampling == 1)
    return size;
  return 2 * (gint) ceil (floor (size / 2.0) / subsampling) + 1;
}

static void
box_row (
    const Mean *self, const Picture *picture, gint c, gint y, Expected *row)
{
  const Component *input = &picture->components[c];
  gint width = box_size (self->width, input->sub_x);
  gint height = box_size (self->height, input->sub_y);
  g_autofree gdouble *columns = g_new0 (gdouble, input->width);

  for (gint j = 0; j < height; j++) {
    const guint16 *taps = field_row_clamped (picture, c, y, j - height / 2);

    for (gint x = 0; x < input->width; x++)
      columns[x] += taps[x];
  }
  for (gint x = 0; x < input->width; x++) {
    gdouble sum = 0;

    for (gint i = 0; i < width; i++)
      sum += columns[CLAMP (x + i - width / 2, 0, input->width - 1)];
    row[x] = roughly (sum / (width * height));
  }
}

static Total
time_total (const Mean *self, const History *history, gint c, gsize index)
{
  Total total = { 0, 0 };
  gint place = history->window;

  if (history->window == 0)
    return (Total){ history->sums[c][index], (gdouble) history->n_summed };
  for (GList *link = history->newest_first.head; link; link = link->next) {
    const Picture *frame = link->data;

    add (&total, stretched_weight (self, --place, history->window),
        frame->components[c].samples[index]);
  }
  return total;
}

static void
channel_sample (const Mean *self, const Picture *picture, gint c, gint x,
    gint y, Expected *sample)
{
  const Component *input = &picture->components[c];

  if (input->kind == COMPONENT_CHROMA) {
    *sample = exactly ((input->max + 1) / 2.0);
  } else if (input->kind == COMPONENT_LUMA &&
      GST_VIDEO_INFO_IS_RGB (&picture->info)) {
    Total total = { 0, 0 };

    for (gint colour = 0; colour < 3; colour++)
      add (&total, stretched_weight (self, colour, 3),
          PICTURE_AT (picture, colour, x, y));
    draw (sample, total);
  }
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Mean *self = reference->state;
  gint width = reference->input->components[c].width;

  if (self->mode == BOX) {
    box_row (self, reference->input, c, y, row);
    return;
  }
  for (gint x = 0; x < width; x++) {
    if (self->mode == TIME)
      draw (&row[x],
          time_total (self, &reference->history, c, (gsize) y * width + x));
    else if (self->mode == CHANNEL)
      channel_sample (self, reference->input, c, x, y, &row[x]);
    else if (self->draw)
      draw (&row[x], self->measured[c].lines[line_at (self, x, y)]);
  }
}

gdouble
reference_get_mean (const Reference *reference, gint component)
{
  return reported (
      ((const Mean *) reference->state)->measured[component].whole);
}

const gdouble *
reference_get_profile (const Reference *reference, gint component)
{
  return ((const Mean *) reference->state)->measured[component].profile;
}

gdouble
reference_get_brightness (const Reference *reference)
{
  const GstVideoInfo *info = &reference->input->info;
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
  gdouble luma = reference_get_mean (reference, 0);

  if (GST_VIDEO_INFO_IS_RGB (info))
    luma = 0.2126 * luma + 0.7152 * reference_get_mean (reference, 1) +
        0.0722 * reference_get_mean (reference, 2);
  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, offset, scale);
  return CLAMP ((luma - offset[0]) / scale[0], 0, 1);
}

static gchar *
compare_message (const Reference *reference, const GstStructure *message)
{
  const Mean *self = reference->state;
  gboolean measures =
      self->mode == ROW || self->mode == COLUMN || self->mode == FRAME;

  return measures && setting_choice (reference, "message", "false true")
      ? reference_compare_means (reference, message)
      : NULL;
}

const Model mean_model = {
  .defaults = "mode=box kernel-width=3 kernel-height=0 frames=4 weights= "
              "weight-by-alpha=false draw=true message=false "
              "components=luma+chroma",
  .prepare = prepare,
  .free_state = free_state,
  .compute_row = compute_row,
  .compare_message = compare_message,
};
