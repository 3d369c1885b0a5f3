/* The reference for clmean.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mean.h"

enum {
  BOX,
  ROW,
  COLUMN,
  FRAME,
  TIME,
  CHANNEL,
  GAUSSIAN
};

/* No weight further out shows, at any depth. */
#define TRUE_SIGMAS 5.5

/* The window of a history whose weights fade. */
#define FADING (-1)
/* In such a history, the manual counts an alpha of 0 as this. */
#define FADING_TRANSPARENT 0x1p-64

typedef struct {
  gint mode;
  gint width, height;
  gboolean draw, by_alpha, difference;
  gdouble threshold, sigma;
  GArray *weights, *zones;
} Mean;

static void
add (Total *total, gdouble weight, gdouble value)
{
  total->sum += weight * value;
  total->weight += weight;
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

/* The mean alpha of a sample's pixels, which lie in its own field. */
static gdouble
alpha_at (const Picture *picture, gint c, gint x, gint y)
{
  const Component *input = &picture->components[c];
  const Component *alpha = &picture->components[GST_VIDEO_COMP_A];
  gint row_step = picture->interlaced && input->height > 1 ? 2 : 1;
  gint top = (y - y % row_step) * input->sub_y + y % row_step;
  Total total = { 0, 0 };

  for (gint j = 0; j < input->sub_y; j++)
    for (gint i = 0; i < input->sub_x; i++) {
      gint column = x * input->sub_x + i, row = top + j * row_step;

      if (column < alpha->width && row < alpha->height)
        add (&total, 1, component_row (alpha, row)[column]);
    }
  return total.sum / total.weight;
}

static Measurement
measure (
    const Reference *reference, const Region *region, gint c, gboolean by_alpha)
{
  const Mean *self = reference->state;
  const Picture *picture = reference->input;
  Region all = { 0, 0, picture->info.width, picture->info.height };
  Region area = region_in_component (reference, region ? region : &all, c);
  gint width = (gint) area.width, height = (gint) area.height;
  Measurement measured = { area };

  measured.n_lines = line_at (self, width - 1, height - 1) + 1;
  measured.lines = g_new0 (Total, measured.n_lines);
  for (gint j = 0; j < height; j++)
    for (gint i = 0; i < width; i++) {
      gint x = (gint) area.x + i, y = (gint) area.y + j;
      gdouble weight = by_alpha ? alpha_at (picture, c, x, y) : 1;

      weight *= region_has_sample (reference, region, c, x, y);
      if (self->mode != COLUMN)
        weight *= stretched_weight (self, i, width);
      if (self->mode != ROW)
        weight *= stretched_weight (self, j, height);
      add (&measured.lines[line_at (self, i, j)], weight,
          PICTURE_AT (picture, c, x, y));
      add (&measured.whole, weight, PICTURE_AT (picture, c, x, y));
    }
  return measured;
}

/* The plain mean stands for alpha itself, and where all is transparent. */
static Measurement
measure_visible (const Reference *reference, const Region *region, gint c)
{
  const Mean *self = reference->state;
  Measurement means = measure (reference, region, c, FALSE);

  if (!self->by_alpha ||
      reference->input->components[c].kind == COMPONENT_ALPHA)
    return means;

  Measurement visible = measure (reference, region, c, TRUE);
  if (visible.whole.weight > 0)
    means.whole = visible.whole;
  for (gint i = 0; i < means.n_lines; i++) {
    if (visible.lines[i].weight > 0)
      means.lines[i] = visible.lines[i];
  }
  g_free (visible.lines);
  return means;
}

static void
add_zone (Mean *self, const Reference *reference, const Region *region)
{
  Zone zone = { region };

  for (gint c = 0; c < reference->input->n_components; c++)
    zone.components[c] = measure_visible (reference, region, c);
  g_array_append_val (self->zones, zone);
}

static void
clear_zone (gpointer zone)
{
  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++)
    g_free (((Zone *) zone)->components[c].lines);
}

static void
measure_zones (Mean *self, const Reference *reference)
{
  const GArray *regions = reference->invert ? NULL : reference->regions;

  if (!regions)
    add_zone (self, reference, NULL);
  for (guint i = 0; regions && i < regions->len; i++)
    add_zone (self, reference, &g_array_index (regions, Region, i));
}

static void
remember_visible (History *history, const Picture *input, gint c, gdouble decay)
{
  gint width = input->components[c].width, height = input->components[c].height;
  gdouble least = history->window == FADING ? FADING_TRANSPARENT : 0;

  if (!history->visible_sums[c]) {
    history->visible_sums[c] = g_new0 (gdouble, (gsize) width * height);
    history->visible_weights[c] = g_new0 (gdouble, (gsize) width * height);
  }

  gdouble *sum = history->visible_sums[c],
          *weight = history->visible_weights[c];
  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++, sum++, weight++) {
      gdouble alpha = fmax (alpha_at (input, c, x, y), least);

      *sum = decay * *sum + alpha * PICTURE_AT (input, c, x, y);
      *weight = decay * *weight + alpha;
    }
}

/* Without a `window` above 0, earlier frames keep `decay` of their weight. */
static void
remember (Reference *reference, gint window, gdouble decay)
{
  const Mean *self = reference->state;
  History *history = &reference->history;
  Picture *input = reference->input;

  if (window != history->window || self->by_alpha != history->by_alpha)
    reference_end_history (reference);
  history->window = window;
  history->by_alpha = self->by_alpha;

  if (window > 0) {
    g_queue_push_head (&history->newest_first, picture_ref (input));
    if (history->newest_first.length > (guint) window)
      picture_unref (g_queue_pop_tail (&history->newest_first));
    return;
  }

  history->weight = decay * history->weight + 1;
  for (gint c = 0; c < input->n_components; c++) {
    gsize size =
        (gsize) input->components[c].width * input->components[c].height;

    if (!history->sums[c])
      history->sums[c] = g_new0 (gdouble, size);
    for (gsize i = 0; i < size; i++)
      history->sums[c][i] =
          decay * history->sums[c][i] + input->components[c].samples[i];
    if (self->by_alpha)
      remember_visible (history, input, c, decay);
  }
}

static void
prepare (Reference *reference)
{
  Mean *self = g_new0 (Mean, 1);
  gdouble half_life = setting_number (reference, "half-life");

  self->mode = setting_choice (
      reference, "mode", "box row column frame time channel gaussian");
  self->by_alpha =
      setting_choice (reference, "weight-by-alpha", "false true") &&
      GST_VIDEO_INFO_HAS_ALPHA (&reference->input->info);
  self->draw = setting_choice (reference, "draw", "false true");
  self->difference = setting_choice (reference, "output", "mean difference");
  self->threshold = setting_number (reference, "threshold");
  self->sigma = setting_number (reference, "sigma");
  self->weights = parse_weights (setting_text (reference, "weights"));
  self->zones = g_array_new (FALSE, FALSE, sizeof (Zone));
  g_array_set_clear_func (self->zones, clear_zone);
  setting_window (reference, &self->width, &self->height);
  reference->state = self;

  if (self->mode == ROW || self->mode == COLUMN || self->mode == FRAME)
    measure_zones (self, reference);

  if (self->mode != TIME)
    reference_end_history (reference);
  else if (half_life > 0)
    remember (reference, FADING, pow (0.5, 1 / half_life));
  else if (self->weights->len > 0)
    remember (reference, (gint) self->weights->len, 1);
  else
    remember (reference, (gint) setting_number (reference, "frames"), 1);
}

static void
free_state (gpointer state)
{
  Mean *self = state;

  g_array_unref (self->zones);
  g_array_unref (self->weights);
  g_free (self);
}

/* The weights of a box or a Gaussian along one axis. The sample that they make
 * has the one at half of their number. */
static GArray *
window_weights (const Mean *self, gint size, gint subsampling)
{
  GArray *weights = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gdouble sigma = self->sigma / subsampling;

  if (self->mode == GAUSSIAN)
    size = 2 * (gint) ceil (TRUE_SIGMAS * sigma) + 1;
  else if (subsampling > 1)
    size = 2 * (gint) ceil (floor (size / 2.0) / subsampling) + 1;
  for (gint i = -(size / 2); i < size - size / 2; i++) {
    gdouble weight =
        self->mode == GAUSSIAN && i != 0 ? exp (-pow (i / sigma, 2) / 2) : 1;

    g_array_append_val (weights, weight);
  }
  return weights;
}

/* Leaves a sample of `row` alone where its window has no weight. */
static void
window_row (const Mean *self, const Picture *picture, gint c, gint y,
    gboolean by_alpha, Expected *row)
{
  const Component *input = &picture->components[c];
  g_autoptr (GArray) across = window_weights (self, self->width, input->sub_x);
  g_autoptr (GArray) down = window_weights (self, self->height, input->sub_y);
  gint width = (gint) across->len, height = (gint) down->len;
  g_autofree Total *columns = g_new0 (Total, input->width);
  gdouble down_weight = 0;

  for (gint j = 0; j < height; j++) {
    const guint16 *taps = field_row_clamped (picture, c, y, j - height / 2);
    gint tap_y = (gint) ((taps - input->samples) / input->width);
    gdouble weight = g_array_index (down, gdouble, j);

    down_weight += weight;
    for (gint x = 0; x < input->width; x++) {
      add (&columns[x],
          weight * (by_alpha ? alpha_at (picture, c, x, tap_y) : 1), taps[x]);
    }
  }
  for (gint x = 0; x < input->width; x++) {
    Total total = { 0, 0 };
    gdouble opaque = 0;

    for (gint i = 0; i < width; i++) {
      Total column = columns[CLAMP (x + i - width / 2, 0, input->width - 1)];
      gdouble weight = g_array_index (across, gdouble, i);

      total.sum += weight * column.sum;
      total.weight += weight * column.weight;
      opaque += weight * down_weight * input->max;
    }
    draw (&row[x], total);
    if (by_alpha && self->mode == GAUSSIAN && total.weight > 0)
      row[x].transparency = 1 - total.weight / opaque;
  }
}

static Total
time_total (
    const Reference *reference, gint c, gint x, gint y, gboolean by_alpha)
{
  const Mean *self = reference->state;
  const History *history = &reference->history;
  gsize index = (gsize) y * reference->input->components[c].width + x;
  Total total = { 0, 0 };
  gint place = history->window;

  if (history->window <= 0 && by_alpha)
    return (Total){ history->visible_sums[c][index],
      history->visible_weights[c][index] };
  if (history->window <= 0)
    return (Total){ history->sums[c][index], history->weight };
  for (GList *link = history->newest_first.head; link; link = link->next) {
    const Picture *frame = link->data;
    gdouble alpha = by_alpha ? alpha_at (frame, c, x, y) : 1;

    add (&total, alpha * stretched_weight (self, --place, history->window),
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
zones_row (const Reference *reference, gint c, gint y, Expected *row)
{
  const Mean *self = reference->state;

  for (guint i = 0; i < self->zones->len; i++) {
    const Zone *zone = &g_array_index (self->zones, Zone, i);
    const Measurement *measured = &zone->components[c];
    gint left = (gint) measured->area.x, j = y - (gint) measured->area.y;

    if (j < 0 || j >= measured->area.height)
      continue;
    for (gint x = left; x < left + measured->area.width; x++) {
      if (!region_has_sample (reference, zone->region, c, x, y))
        continue;
      row[x] = exactly (PICTURE_AT (reference->input, c, x, y));
      draw (&row[x], measured->lines[line_at (self, x - left, j)]);
    }
  }
}

static Expected
difference_of (
    const Mean *self, const Component *input, gint value, Expected mean)
{
  gdouble difference = fabs (value - mean.values[0]);
  gdouble excess = difference - self->threshold * input->max / 255;

  if (input->kind == COMPONENT_CHROMA)
    return exactly ((input->max + 1) / 2.0);
  if (self->threshold == 0)
    return mean.exact ? exactly (difference) : roughly (difference);
  /* The element compares with the mean as it would have drawn it. */
  if (!mean.exact && fabs (excess) < 1)
    return (Expected){ TRUE, 2, { 0, input->max } };
  return exactly (excess > 0 ? input->max : 0);
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Mean *self = reference->state;
  const Picture *picture = reference->input;
  const Component *input = &picture->components[c];

  if (self->mode == BOX || self->mode == GAUSSIAN) {
    window_row (self, picture, c, y, FALSE, row);
    if (self->by_alpha && input->kind != COMPONENT_ALPHA)
      window_row (self, picture, c, y, TRUE, row);
  } else if (self->mode == TIME) {
    for (gint x = 0; x < input->width; x++) {
      draw (&row[x], time_total (reference, c, x, y, FALSE));
      if (self->by_alpha && input->kind != COMPONENT_ALPHA)
        draw (&row[x], time_total (reference, c, x, y, TRUE));
    }
  } else if (self->mode == CHANNEL) {
    if (input->kind == COMPONENT_ALPHA)
      return;
    for (gint x = 0; x < input->width; x++)
      channel_sample (self, picture, c, x, y, &row[x]);
  } else {
    if (!self->draw)
      return;
    zones_row (reference, c, y, row);
  }

  for (gint x = 0; self->difference && x < input->width; x++)
    row[x] = difference_of (self, input, PICTURE_AT (picture, c, x, y), row[x]);
}

const GArray *
mean_get_zones (const Reference *reference)
{
  return ((const Mean *) reference->state)->zones;
}

const Model mean_model = {
  .defaults =
      "mode=box kernel-width=3 kernel-height=0 sigma=2 frames=4 "
      "half-life=0 weights= weight-by-alpha=true output=mean threshold=0 "
      "draw=true message=false components=luma+chroma",
  .prepare = prepare,
  .free_state = free_state,
  .compute_row = compute_row,
  .compare_messages = mean_compare_messages,
};
