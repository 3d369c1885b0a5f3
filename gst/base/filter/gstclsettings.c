/* A filter's properties, and how they reach its streaming thread.
 *
 * A value is pending once it is set, committed when GObject announces it, which
 * is at the end of g_object_set (), and latched before the next frame. A start
 * latches all that is pending.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

#include <gobject/gvaluecollector.h>
#include <string.h>

#define GST_CAT_DEFAULT gst_cl_filter_debug

#define MAX_TEXT_BYTES 262144
/* Settings go by their names, so one id serves them all. */
#define SETTING_ID G_MAXINT
/* A field among the settings, so that it takes effect together with them. */
#define HAS_BAD_TEXT "has-bad-text"

/* For the GstClCheckFunc of a text's GParamSpec. */
static G_DEFINE_QUARK (gst_cl_check, check);

void
gst_cl_filter_class_install_property (
    GstClFilterClass *klass, GParamSpec *pspec)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  if (!object_class->set_property)
    object_class->set_property = gst_cl_filter_set_setting;
  if (!object_class->get_property)
    object_class->get_property = gst_cl_filter_get_setting;
  g_object_class_install_property (object_class, SETTING_ID, pspec);
}

void
gst_cl_filter_class_install_text (GstClFilterClass *klass, const gchar *name,
    const gchar *nick, const gchar *blurb, const gchar *initial,
    GstClCheckFunc check)
{
  GParamSpec *pspec = g_param_spec_string (
      name, nick, blurb, initial, GST_CL_PARAM_FLAGS & ~GST_PARAM_CONTROLLABLE);

  g_param_spec_set_qdata (pspec, check_quark (), check);
  gst_cl_filter_class_install_property (klass, pspec);
}

static GParamSpec *
find_property (GstClFilter *filter, const gchar *name)
{
  return g_object_class_find_property (G_OBJECT_GET_CLASS (filter), name);
}

/* A structure has only the properties that have been set. */
static const GValue *
value_of (const GstStructure *settings, GParamSpec *pspec)
{
  const GValue *value = gst_structure_get_value (settings, pspec->name);

  return value ? value : g_param_spec_get_default_value (pspec);
}

void
gst_cl_filter_get (GstClFilter *filter, const gchar *first_name, ...)
{
  const GstStructure *latched = gst_cl_filter_get_private (filter)->latched;
  gchar *error = NULL;
  va_list args;

  va_start (args, first_name);
  for (const gchar *name = first_name; name; name = va_arg (args, gchar *)) {
    G_VALUE_LCOPY (value_of (latched, find_property (filter, name)), args,
        G_VALUE_NOCOPY_CONTENTS, &error);
    g_assert (error == NULL);
  }
  va_end (args);
}

void
gst_cl_filter_get_setting (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (object));

  GST_OBJECT_LOCK (object);
  g_value_copy (value_of (priv->pending, pspec), value);
  GST_OBJECT_UNLOCK (object);
}

static void
warn_of_text (GstClFilter *filter, const gchar *name, const GError *error)
{
  GST_ELEMENT_WARNING (filter, RESOURCE, SETTINGS,
      ("%s a bad \"%s\": %s",
          GST_CL_FILTER_GET_CLASS (filter)->hides
              ? "Hiding the whole picture because of"
              : "Ignoring",
          name, error->message),
      (NULL));
}

gboolean
gst_cl_filter_has_bad_text (GstClFilter *filter)
{
  return gst_structure_has_field (
      gst_cl_filter_get_private (filter)->latched, HAS_BAD_TEXT);
}

static void
store_text (GstStructure *settings, const gchar *name, const gchar *text)
{
  /* A structure takes nothing but UTF-8. */
  g_autofree gchar *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  gst_structure_set (settings, name, G_TYPE_STRING, valid, NULL);
}

void
gst_cl_filter_set_setting (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (object));
  GstClCheckFunc check = g_param_spec_get_qdata (pspec, check_quark ());
  const gchar *text =
      G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;
  g_autoptr (GError) error = NULL;

  if (check && text && strlen (text) > MAX_TEXT_BYTES) {
    g_set_error (&error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "the text is too long; the limit is %d bytes.", MAX_TEXT_BYTES);
  } else if (check && (!text || !*text || !check (text, NULL, &error))) {
    text = NULL;
  }

  GST_OBJECT_LOCK (object);
  priv->n_set++;
  g_hash_table_remove (priv->bad_texts, pspec);
  if (!G_VALUE_HOLDS_STRING (value))
    gst_structure_set_value (priv->pending, pspec->name, value);
  else if (!error)
    store_text (priv->pending, pspec->name, text);
  else if (!priv->device)
    g_hash_table_insert (priv->bad_texts, pspec, g_steal_pointer (&error));
  else if (GST_CL_FILTER_GET_CLASS (object)->hides)
    g_hash_table_insert (priv->bad_texts, pspec, g_error_copy (error));
  if (g_hash_table_size (priv->bad_texts) > 0)
    gst_structure_set (priv->pending, HAS_BAD_TEXT, G_TYPE_BOOLEAN, TRUE, NULL);
  else
    gst_structure_remove_field (priv->pending, HAS_BAD_TEXT);
  GST_OBJECT_UNLOCK (object);

  if (error)
    warn_of_text (GST_CL_FILTER (object), pspec->name, error);
}

/* Another thread can be halfway through a call by now. To find out, this
 * notifies again: GObject echoes that at once, or else when that call ends. */
gboolean
gst_cl_filter_commit_settings (GstClFilter *filter, GParamSpec *changed)
{
  static _Thread_local gboolean awaits_echo;
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (awaits_echo) {
    awaits_echo = FALSE;
    return FALSE;
  }

  GST_OBJECT_LOCK (filter);
  guint n_set = priv->n_set;
  GST_OBJECT_UNLOCK (filter);

  awaits_echo = TRUE;
  g_object_notify_by_pspec (G_OBJECT (filter), changed);

  GST_OBJECT_LOCK (filter);
  if (!awaits_echo && priv->n_set == n_set) {
    gst_clear_structure (&priv->committed);
    priv->committed = gst_structure_copy (priv->pending);
  }
  GST_OBJECT_UNLOCK (filter);
  awaits_echo = FALSE;
  return TRUE;
}

void
gst_cl_filter_reconfigure (GstClFilter *filter)
{
  gst_cl_filter_get_private (filter)->configured = FALSE;
}

/* Returns the name of a text that does not suit the other @settings, if any.
 * That is asked late, so that two properties can be set in either order. */
static const gchar *
find_misfit (GstClFilter *filter, const GstStructure *settings, GError **error)
{
  for (gint i = 0; i < gst_structure_n_fields (settings); i++) {
    const gchar *name = gst_structure_nth_field_name (settings, i);
    GParamSpec *pspec = find_property (filter, name);
    GstClCheckFunc check =
        pspec ? g_param_spec_get_qdata (pspec, check_quark ()) : NULL;
    const gchar *text =
        check ? gst_structure_get_string (settings, name) : NULL;

    if (text && !check (text, settings, error))
      return pspec->name;
  }
  return NULL;
}

static gboolean
check_latched (GstClFilter *filter, GError **error)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);

  return !klass->check || klass->check (filter, error);
}

/* Takes @next. Bad settings stay pending, since the next one may mend them. */
static void
latch_if_good (GstClFilter *filter, GstStructure *next)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  g_autoptr (GstStructure) last = priv->latched;
  g_autoptr (GError) error = NULL;

  priv->latched = next;
  if (check_latched (filter, &error)) {
    priv->configured = priv->ignores_settings = FALSE;
    return;
  }

  gst_structure_free (next);
  priv->latched = g_steal_pointer (&last);
  if (!priv->ignores_settings) {
    GST_ELEMENT_WARNING (filter, RESOURCE, SETTINGS,
        ("Ignoring the new settings: %s", error->message), (NULL));
  }
  priv->ignores_settings = TRUE;
}

void
gst_cl_filter_latch_settings (GstClFilter *filter)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (filter);
  GstStructure *next = g_steal_pointer (&priv->committed);
  GST_OBJECT_UNLOCK (filter);
  if (!next)
    return;

  for (const gchar *name; (name = find_misfit (filter, next, &error));
       g_clear_error (&error)) {
    g_autofree gchar *bad = g_strdup (gst_structure_get_string (next, name));

    store_text (next, name, gst_structure_get_string (priv->latched, name));
    if (find_misfit (filter, next, NULL) == name)
      store_text (next, name, NULL);

    GST_OBJECT_LOCK (filter);
    if (g_strcmp0 (gst_structure_get_string (priv->pending, name), bad) == 0)
      store_text (priv->pending, name, gst_structure_get_string (next, name));
    GST_OBJECT_UNLOCK (filter);
    warn_of_text (filter, name, error);
  }
  latch_if_good (filter, next);
}

gboolean
gst_cl_filter_start_settings (GstClFilter *filter, GError **error)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  gpointer pspec = NULL, cause;
  GHashTableIter iter;

  GST_OBJECT_LOCK (filter);
  gst_clear_structure (&priv->committed);
  gst_structure_free (priv->latched);
  priv->latched = gst_structure_copy (priv->pending);
  g_hash_table_iter_init (&iter, priv->bad_texts);
  if (g_hash_table_iter_next (&iter, &pspec, &cause))
    g_propagate_error (error, g_error_copy (cause));
  GST_OBJECT_UNLOCK (filter);

  const gchar *name = pspec ? g_param_spec_get_name (pspec)
                            : find_misfit (filter, priv->latched, error);
  if (name)
    g_prefix_error (error, "Bad \"%s\": ", name);
  priv->ignores_settings = FALSE;
  return !name && check_latched (filter, error);
}
