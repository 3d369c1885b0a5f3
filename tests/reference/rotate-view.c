/* How the reference for clrotate sees its input: by component or by field, and
 * after video-direction.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "rotate-view.h"

View
view_component (const Picture *picture, gint c)
{
  const Component *component = &picture->components[c];
  GstVideoChromaSite site = picture->info.chroma_site;
  View view = { component->samples,
    { component->width, 1, picture->info.width, 0, component->sub_x },
    { component->height, component->width, picture->info.height, 0,
        component->sub_y } };

  if (!(site & GST_VIDEO_CHROMA_SITE_H_COSITED))
    view.x.first = (component->sub_x - 1) / 2.0;
  if (!(site & GST_VIDEO_CHROMA_SITE_V_COSITED))
    view.y.first = (component->sub_y - 1) / 2.0;
  return view;
}

View
view_field (const Picture *picture, gint c, gint parity)
{
  View view = view_component (picture, c);

  if (parity == 1 && view.y.count > 1) {
    view.corner += view.y.step;
    view.y.first += view.y.spacing;
    view.y.count--;
  }
  view.y.count = (view.y.count + 1) / 2;
  view.y.step *= 2;
  view.y.spacing *= 2;
  return view;
}

static void
mirror (View *view, Axis *axis)
{
  gdouble last = axis->first + (axis->count - 1) * axis->spacing;

  view->corner += (axis->count - 1) * axis->step;
  axis->step = -axis->step;
  axis->first = axis->luma_count - 1 - last;
}

const gchar *
read_moves (const Reference *reference)
{
  static const gchar *const moves[] = { "", "th", "hv", "tv", "h", "v", "t",
    "thv", "", "" };

  return moves[setting_choice (reference, "video-direction",
      "identity 90r 180 90l horiz vert ul-lr ur-ll auto custom")];
}

View
rearrange (View view, const gchar *moves)
{
  for (; *moves; moves++) {
    if (*moves == 't')
      view = (View){ view.corner, view.y, view.x };
    else
      mirror (&view, *moves == 'h' ? &view.x : &view.y);
  }
  return view;
}

gint
find_luma_row (gint y, gint sub_y, gboolean has_fields, gint nth)
{
  return has_fields ? y % 2 + 2 * (y / 2 * sub_y + nth) : y * sub_y + nth;
}

gdouble
axis_rescale (gdouble at, const Axis *from, const Axis *to)
{
  gdouble share = (from->first + at * from->spacing + 0.5) / from->luma_count;

  return (share * to->luma_count - 0.5 - to->first) / to->spacing;
}

gdouble *
copy_as_doubles (const Component *component)
{
  gsize count = (gsize) component->width * component->height;
  gdouble *values = g_new (gdouble, count);

  for (gsize i = 0; i < count; i++)
    values[i] = component->samples[i];
  return values;
}

gdouble *
average_alphas (
    const Picture *picture, const Component *colour, const gdouble *alphas)
{
  gdouble *means = g_new (gdouble, (gsize) colour->width * colour->height);

  for (gint i = 0; i < colour->width * colour->height; i++) {
    gdouble sum = 0, count = 0;

    for (gint j = 0; j < colour->sub_x * colour->sub_y; j++) {
      gint x = i % colour->width * colour->sub_x + j % colour->sub_x;
      gint y = find_luma_row (i / colour->width, colour->sub_y,
          picture->interlaced, j / colour->sub_x);

      if (x < picture->info.width && y < picture->info.height) {
        sum += alphas[y * picture->info.width + x];
        count++;
      }
    }
    means[i] = sum / count;
  }
  return means;
}

gdouble *
find_mean_alphas (const Picture *picture, const Component *colour)
{
  g_autofree gdouble *alphas =
      copy_as_doubles (&picture->components[GST_VIDEO_COMP_A]);

  return average_alphas (picture, colour, alphas);
}
