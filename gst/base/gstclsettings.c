/* A filter's properties, kept in a structure that is latched for each frame.
 * A property's id is its offset in that structure, plus one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

#include <string.h>

#define GST_CAT_DEFAULT gst_cl_filter_debug

#define MAX_TEXT_BYTES 262144
#define MAX_WINDOW 255

#define ID_OF(offset) ((offset) + 1)
#define TEXT_ID ID_OF (G_STRUCT_OFFSET (GstClSettings, parsed_text))

static GType
gst_cl_components_get_type (void)
{
  static const GFlagsValue values[] = {
    { GST_CL_COMPONENTS_LUMA, "Y, grey, or all of R, G and B", "luma" },
    { GST_CL_COMPONENTS_CHROMA, "U and V", "chroma" },
    { GST_CL_COMPONENTS_ALPHA, "Alpha", "alpha" },
    { 0 },
  };
  static gsize type;

  if (g_once_init_enter (&type)) {
    g_once_init_leave (
        &type, g_flags_register_static ("GstClComponents", values));
    gst_type_mark_as_plugin_api (type, 0);
  }
  return type;
}

GType
gst_cl_register_enum (const gchar *name, const GEnumValue *values)
{
  GType type = g_enum_register_static (name, values);

  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

void
gst_cl_filter_class_install_setting (
    GstClFilterClass *klass, gsize offset, GParamSpec *pspec)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  g_assert (offset + sizeof (guint64) <= GST_CL_MAX_SETTINGS_SIZE);
  if (!object_class->set_property)
    object_class->set_property = gst_cl_filter_set_setting;
  if (!object_class->get_property)
    object_class->get_property = gst_cl_filter_get_setting;
  g_object_class_install_property (object_class, ID_OF (offset), pspec);
}

void
gst_cl_filter_class_install_components (
    GstClFilterClass *klass, GstClComponents initial)
{
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (GstClSettings, components),
      g_param_spec_flags ("components", "Components",
          "Components to filter; the others pass unchanged",
          gst_cl_components_get_type (), initial, GST_CL_SETTING_FLAGS));
}

void
gst_cl_filter_class_install_window (GstClFilterClass *klass, gsize offset)
{
  gst_cl_filter_class_install_setting (klass,
      offset + G_STRUCT_OFFSET (GstClWindow, width),
      g_param_spec_int ("kernel-width", "Kernel width",
          "Width of the window, in pixels", 1, MAX_WINDOW, 3,
          GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (klass,
      offset + G_STRUCT_OFFSET (GstClWindow, height),
      g_param_spec_int ("kernel-height", "Kernel height",
          "Height of the window, in pixels (0 = the same as the width)", 0,
          MAX_WINDOW, 0, GST_CL_SETTING_FLAGS));
}

void
gst_cl_filter_class_install_text (GstClFilterClass *klass, const gchar *name,
    const gchar *nick, const gchar *blurb, GstClParseFunc parse)
{
  klass->text_name = name;
  klass->parse_text = parse;
  gst_cl_filter_class_install_setting (klass,
      G_STRUCT_OFFSET (GstClSettings, parsed_text),
      g_param_spec_string (name, nick, blurb, NULL,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_PLAYING));
}

static void
clear_text (GstClSettingsSet *set)
{
  g_clear_pointer (&set->text, g_ref_string_release);
  g_clear_pointer (&set->common.parsed_text, g_bytes_unref);
}

static void
copy_text (GstClSettingsSet *to, const GstClSettingsSet *from)
{
  clear_text (to);
  if (from->text) {
    to->text = g_ref_string_acquire (from->text);
    to->common.parsed_text = g_bytes_ref (from->common.parsed_text);
  }
}

static void
warn_of_text (GstClFilter *filter, const GError *error)
{
  GST_ELEMENT_WARNING (filter, RESOURCE, SETTINGS,
      ("Ignoring a bad \"%s\": %s", GST_CL_FILTER_GET_CLASS (filter)->text_name,
          error->message),
      (NULL));
}

static void
set_text (GstClFilter *filter, const gchar *text)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  g_autoptr (GError) error = NULL;
  GBytes *parsed = NULL;

  if (text && strlen (text) > MAX_TEXT_BYTES) {
    g_set_error (&error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "the text is too long; the limit is %d bytes.", MAX_TEXT_BYTES);
  } else if (text && *text) {
    parsed = GST_CL_FILTER_GET_CLASS (filter)->parse_text (text, &error);
  }

  GST_OBJECT_LOCK (filter);
  g_clear_error (&priv->text_error);
  if (!error) {
    clear_text (&priv->pending);
    priv->pending.text = parsed ? g_ref_string_new (text) : NULL;
    priv->pending.common.parsed_text = parsed;
  } else if (!priv->device) {
    priv->text_error = g_steal_pointer (&error);
  }
  GST_OBJECT_UNLOCK (filter);

  if (error)
    warn_of_text (filter, error);
}

/* A GValue keeps each of these types at the start of its data. */
static gsize
size_of_value (const GValue *value)
{
  return G_VALUE_HOLDS_DOUBLE (value) || G_VALUE_HOLDS_UINT64 (value)
      ? sizeof (guint64)
      : sizeof (guint32);
}

void
gst_cl_filter_set_setting (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClFilter *filter = GST_CL_FILTER (object);
  guint8 *field = gst_cl_filter_get_private (filter)->pending.bytes + id - 1;

  if (id == TEXT_ID) {
    set_text (filter, g_value_get_string (value));
    return;
  }

  GST_OBJECT_LOCK (filter);
  if (G_VALUE_HOLDS_ENUM (value))
    *(gint *) field = g_value_get_enum (value);
  else if (G_VALUE_HOLDS_FLAGS (value))
    *(guint *) field = g_value_get_flags (value);
  else
    memcpy (field, value->data, size_of_value (value));
  GST_OBJECT_UNLOCK (filter);
}

void
gst_cl_filter_get_setting (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (object));
  const guint8 *field = priv->pending.bytes + id - 1;

  GST_OBJECT_LOCK (object);
  if (id == TEXT_ID)
    g_value_set_string (value, priv->pending.text);
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, *(const gint *) field);
  else if (G_VALUE_HOLDS_FLAGS (value))
    g_value_set_flags (value, *(const guint *) field);
  else
    memcpy (value->data, field, size_of_value (value));
  GST_OBJECT_UNLOCK (object);
}

gconstpointer
gst_cl_filter_get_settings (GstClFilter *filter)
{
  return gst_cl_filter_get_private (filter)->latched.bytes;
}

gpointer
gst_cl_filter_get_pending_settings (GstClFilter *filter)
{
  return gst_cl_filter_get_private (filter)->pending.bytes;
}

static gboolean
pending_text_suits (GstClFilter *filter, GError **error)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  return !klass->check_text || !priv->pending.text ||
      klass->check_text (priv->pending.bytes, error);
}

gboolean
gst_cl_filter_start_settings (GstClFilter *filter, GError **error)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  GST_OBJECT_LOCK (filter);
  if (priv->text_error)
    g_propagate_error (error, g_error_copy (priv->text_error));
  gboolean good = !priv->text_error && pending_text_suits (filter, error);
  GST_OBJECT_UNLOCK (filter);

  if (good)
    gst_cl_filter_latch_settings (filter);
  else
    g_prefix_error (
        error, "Bad \"%s\": ", GST_CL_FILTER_GET_CLASS (filter)->text_name);
  return good;
}

void
gst_cl_filter_latch_settings (GstClFilter *filter)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (filter);
  /* Checked only now, so that two properties can be set in either order. */
  if (!pending_text_suits (filter, &error)) {
    copy_text (&priv->pending, &priv->latched);
    if (!pending_text_suits (filter, NULL))
      clear_text (&priv->pending);
  }
  copy_text (&priv->latched, &priv->pending);
  priv->latched = priv->pending;
  GST_OBJECT_UNLOCK (filter);

  if (error)
    warn_of_text (filter, error);
}

void
gst_cl_filter_clear_settings (GstClFilter *filter)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  clear_text (&priv->pending);
  clear_text (&priv->latched);
  g_clear_error (&priv->text_error);
}
