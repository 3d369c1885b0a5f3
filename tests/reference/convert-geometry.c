/* Which samples of the input the reference for clconvert takes, and how much.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "convert-geometry.h"

/* Within this distance of a tie, either neighbour is right. */
#define TIE 1e-3

static Span
find_source (const Reference *reference, gint axis, gint size)
{
  g_auto (GStrv) numbers =
      g_strsplit (setting_text (reference, "crop"), ",", -1);

  if (!numbers[0])
    return (Span){ 0, size };

  gint start = (gint) g_ascii_strtoll (numbers[axis], NULL, 10);
  gint end = start + (gint) g_ascii_strtoll (numbers[axis + 2], NULL, 10);
  return (Span){ MAX (start, 0), MIN (end, size) - MAX (start, 0) };
}

/* Both edges of the centred picture go to the nearest multiple of `unit`, and
 * something of the picture is always left. */
static Span
find_window (gdouble length, gint room, gint unit)
{
  gdouble bar = fmax (room - length, 0) / 2;
  gint start = unit * (gint) round (bar / unit + 1e-9);
  gint end = unit * (gint) round ((room - bar) / unit + 1e-9);

  if (start == 0)
    return (Span){ 0, room };
  while (start >= room)
    start -= unit;
  return (Span){ start, MIN (MAX (end - start, unit), room - start) };
}

void
find_stretches (const Reference *reference, Stretch stretches[2])
{
  const GstVideoInfo *in = &reference->input->info;
  const GstVideoInfo *out = &reference->output_info;
  Stretch *x = &stretches[0], *y = &stretches[1];

  *x = (Stretch){ find_source (reference, 0, in->width), { 0, out->width } };
  *y = (Stretch){ find_source (reference, 1, in->height), { 0, out->height } };
  if (!setting_choice (reference, "add-borders", "false true"))
    return;

  /* Width over height, in the output's pixels. */
  gdouble shape = (gdouble) x->source.size / y->source.size * in->par_n /
      in->par_d * out->par_d / out->par_n;
  gint n_fields = GST_VIDEO_INFO_IS_INTERLACED (out) ? 2 : 1;

  x->window = find_window (
      out->height * shape, out->width, find_sites (out, 1, 0).spacing);
  y->window = find_window (out->width / shape, out->height,
      n_fields * find_sites (out, 1, 1).spacing);
}

Sites
find_sites (const GstVideoInfo *info, gint c, gint axis)
{
  gint spacing = 1 << (axis ? info->finfo->h_sub : info->finfo->w_sub)[c];
  gboolean cosited = info->chroma_site &
      (axis ? GST_VIDEO_CHROMA_SITE_V_COSITED
            : GST_VIDEO_CHROMA_SITE_H_COSITED);

  return (Sites){ spacing, cosited ? 0 : (spacing - 1) / 2.0 };
}

gboolean
path_is_in_window (const Path *path, gint index)
{
  gint at = index * path->out.spacing - path->stretch.window.start;

  return at >= 0 && at < path->stretch.window.size;
}

gboolean
path_copies (const Path *path)
{
  const Stretch *stretch = &path->stretch;
  gint period = path->in.spacing * (path->has_fields ? 2 : 1);

  return stretch->source.size == stretch->window.size &&
      path->in.spacing == path->out.spacing &&
      path->in.first == path->out.first &&
      (stretch->source.start - stretch->window.start) % period == 0;
}

/* The samples that may be read, and a position counted among them. */
typedef struct {
  gint first, step, count;
  gdouble at, width;
} Line;

static Line
find_line (const Path *path, gint index)
{
  Span source = path->stretch.source, window = path->stretch.window;
  gdouble factor = (gdouble) source.size / window.size;
  gdouble site = index * path->out.spacing + path->out.first;
  gdouble x = source.start + (site - window.start + 0.5) * factor - 0.5;
  gint first = source.start / path->in.spacing;
  gint last = (source.start + source.size - 1) / path->in.spacing;
  gint step = path->has_fields ? 2 : 1;

  if (path->has_fields && first < last && first % 2 != index % 2)
    first++;
  return (Line){ first, step, (last - first) / step + 1,
    ((x - path->in.first) / path->in.spacing - first) / step,
    fmax (1, factor * path->out.spacing / path->in.spacing) };
}

gint
path_pick (const Path *path, gint index, gint side)
{
  Line line = find_line (path, index);
  gint pick = (gint) floor (line.at + (path->interpolation == NEAREST) * 0.5 +
      (path_copies (path) ? TIE : side * TIE));

  return line.first + line.step * CLAMP (pick, 0, line.count - 1);
}

static Taps *
taps_new (gint first, gint step, gint count)
{
  Taps *taps = g_malloc0 (sizeof (Taps) + count * sizeof (gdouble));

  *taps = (Taps){ first, step, count };
  return taps;
}

Taps *
path_find_taps (const Path *path, gint index)
{
  if (path->interpolation <= LOWER) {
    Taps *taps = taps_new (path_pick (path, index, 1), 1, 1);

    taps->weights[0] = 1;
    return taps;
  }

  Line line = find_line (path, index);
  gdouble reach = tap_radius (path->interpolation) * line.width, total = 0;
  gint low = (gint) floor (line.at - reach);
  gint high = (gint) ceil (line.at + reach);
  gint first = CLAMP (low, 0, line.count - 1);
  gint last = CLAMP (high, 0, line.count - 1);
  Taps *taps =
      taps_new (line.first + first * line.step, line.step, last - first + 1);

  for (gint j = low; j <= high; j++) {
    gdouble weight =
        tap_weight (path->interpolation, fabs (j - line.at) / line.width);

    taps->weights[CLAMP (j, first, last) - first] += weight;
    total += weight;
  }
  for (gint i = 0; i < taps->count; i++)
    taps->weights[i] /= total;
  return taps;
}
