/* Finds descriptors, and the examples in them.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#include <string.h>

/* Samples times taps in one component of one frame. */
#define MAX_TAPS 20000000

static GStrv
list_examples (Traits traits)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  FOR_EACH_ROW (filter, example, examples) {
    g_autofree gchar *description =
        g_strjoin (" ", filter->name, example->settings, NULL);

    if (example->traits & traits)
      g_strv_builder_add (list, g_strchomp (description));
  }
  return g_strv_builder_end (list);
}

const gchar *const *
filters_with (Traits traits)
{
  static GStrv lists[ANY_TRAIT + 1];

  if (g_once_init_enter (&lists[traits]))
    g_once_init_leave (&lists[traits], list_examples (traits));
  return (const gchar *const *) lists[traits];
}

const gchar *
filters_chain (Traits traits)
{
  g_autofree gchar *chain = g_strjoinv (" ! ", (GStrv) filters_with (traits));

  return g_intern_string (chain);
}

const Filter *
filter_find (const gchar *description)
{
  g_autofree gchar *name = g_strndup (description, strcspn (description, " "));

  FOR_EACH_DESCRIPTOR (filter)
    if (g_str_equal (filter->name, name))
      return filter;
  return NULL;
}

gboolean
filter_keeps_history (const gchar *description)
{
  const Filter *filter = filter_find (description);

  return filter && filter->keeps_history &&
      filter->keeps_history (description + strlen (filter->name));
}

gboolean
filter_holds_frames (const gchar *description)
{
  FOR_EACH_DESCRIPTOR (filter)
    if (filter->holds_frames && strstr (description, filter->name))
      return TRUE;
  return FALSE;
}

gchar *
filter_split_caps (const gchar *description, const gchar **caps)
{
  const gchar *link = strrchr (description, '!');

  *caps = link && g_str_has_prefix (link, "! video/") ? link + 2 : NULL;
  return g_strndup (
      description, *caps ? (gsize) (link - description) : strlen (description));
}

Reference *
filter_new_reference (const gchar *description)
{
  const Filter *filter = filter_find (description);
  const gchar *caps;
  g_autofree gchar *element = filter_split_caps (description, &caps);

  return filter && filter->model
      ? reference_new (filter->model, element + strlen (filter->name))
      : NULL;
}

gchar *
filter_draw_settings (
    const Filter *filter, GRand *rand, const GstVideoInfo *info)
{
  GString *text = g_string_new (NULL);

  filter->draw_settings (
      text, rand, info, MAX_TAPS / (info->width * info->height));
  /* The two come with one call. A descriptor may have chosen its regions. */
  if (strstr (text->str, "components=") && !strstr (text->str, "region="))
    draw_regions (text, rand, info, FALSE);
  return g_strchug (g_string_free (text, FALSE));
}
