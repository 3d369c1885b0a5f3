/* Prints the interface of the built plugin in the form of docs/interface.ini.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <gst/video/gstvideofilter.h>

static const struct {
  guint flag;
  const gchar *name;
} flag_names[] = {
  { G_PARAM_READABLE, "readable" },
  { G_PARAM_WRITABLE, "writable" },
  { GST_PARAM_CONTROLLABLE, "controllable" },
  { GST_PARAM_MUTABLE_READY, "mutable-ready" },
  { GST_PARAM_MUTABLE_PAUSED, "mutable-paused" },
  { GST_PARAM_MUTABLE_PLAYING, "mutable-playing" },
};

static void
print_range (GParamSpec *pspec)
{
  if (G_IS_PARAM_SPEC_INT (pspec)) {
    GParamSpecInt *spec = G_PARAM_SPEC_INT (pspec);
    g_print ("range = %d to %d\n", spec->minimum, spec->maximum);
  } else if (G_IS_PARAM_SPEC_UINT (pspec)) {
    GParamSpecUInt *spec = G_PARAM_SPEC_UINT (pspec);
    g_print ("range = %u to %u\n", spec->minimum, spec->maximum);
  } else if (G_IS_PARAM_SPEC_UINT64 (pspec)) {
    GParamSpecUInt64 *spec = G_PARAM_SPEC_UINT64 (pspec);
    g_print ("range = %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT "\n",
        spec->minimum, spec->maximum);
  } else if (G_IS_PARAM_SPEC_DOUBLE (pspec)) {
    GParamSpecDouble *spec = G_PARAM_SPEC_DOUBLE (pspec);
    g_print ("range = %g to %g\n", spec->minimum, spec->maximum);
  }
}

static void
print_values (GParamSpec *pspec)
{
  if (G_IS_PARAM_SPEC_ENUM (pspec)) {
    GEnumClass *klass = G_PARAM_SPEC_ENUM (pspec)->enum_class;

    g_print ("values =");
    for (GEnumValue *value = klass->values; value->value_nick; value++)
      g_print (" %d:%s", value->value, value->value_nick);
    g_print ("\n");
  } else if (G_IS_PARAM_SPEC_FLAGS (pspec)) {
    GFlagsClass *klass = G_PARAM_SPEC_FLAGS (pspec)->flags_class;

    g_print ("values =");
    for (GFlagsValue *value = klass->values; value->value_nick; value++)
      g_print (" %u:%s", value->value, value->value_nick);
    g_print ("\n");
  }
}

static gchar *
format_flags (GFlagsClass *klass, guint flags)
{
  GString *text = g_string_new (NULL);

  for (GFlagsValue *value = klass->values; value->value_nick; value++) {
    if (flags & value->value) {
      g_string_append_printf (
          text, "%s%s", text->len ? "+" : "", value->value_nick);
    }
  }
  return g_string_free (text, FALSE);
}

/* As a launch line has it. gst_value_serialize() varies between versions. */
static gchar *
format_value (GParamSpec *pspec, const GValue *value)
{
  if (G_IS_PARAM_SPEC_STRING (pspec))
    return g_strdup (g_value_get_string (value) ?: "unset");
  if (G_IS_PARAM_SPEC_ENUM (pspec)) {
    GEnumClass *klass = G_PARAM_SPEC_ENUM (pspec)->enum_class;
    return g_strdup (
        g_enum_get_value (klass, g_value_get_enum (value))->value_nick);
  }
  if (G_IS_PARAM_SPEC_FLAGS (pspec)) {
    return format_flags (
        G_PARAM_SPEC_FLAGS (pspec)->flags_class, g_value_get_flags (value));
  }
  if (G_IS_PARAM_SPEC_DOUBLE (pspec))
    return g_strdup_printf ("%g", g_value_get_double (value));
  return gst_value_serialize (value);
}

static void
print_default (GstElement *element, GParamSpec *pspec)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), pspec->name, &value);
  g_autofree gchar *actual = format_value (pspec, &value);
  g_autofree gchar *declared =
      format_value (pspec, g_param_spec_get_default_value (pspec));

  g_print ("default = %s\n", declared);
  if (!g_str_equal (actual, declared))
    g_print ("but-starts-as = %s\n", actual);
}

static void
print_property (GstElement *element, const gchar *name, GParamSpec *pspec)
{
  g_print ("\n[%s.%s]\ntype = %s\nflags =", name, pspec->name,
      g_type_name (pspec->value_type));
  for (gsize i = 0; i < G_N_ELEMENTS (flag_names); i++) {
    if (pspec->flags & flag_names[i].flag)
      g_print (" %s", flag_names[i].name);
  }
  g_print ("\n");
  print_range (pspec);
  print_values (pspec);
  if (pspec->flags & G_PARAM_WRITABLE)
    print_default (element, pspec);
}

static gint
compare_properties (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (((GParamSpec *) a)->name, ((GParamSpec *) b)->name);
}

static void
print_properties (GstElement *element, const gchar *name)
{
  GObjectClass *stock = g_type_class_peek (GST_TYPE_VIDEO_FILTER);
  g_autofree GParamSpec **all =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), NULL);
  g_autoptr (GList) own = NULL;

  for (GParamSpec **pspec = all; *pspec; pspec++) {
    if (!g_object_class_find_property (stock, (*pspec)->name))
      own = g_list_insert_sorted (own, *pspec, compare_properties);
  }
  for (GList *item = own; item; item = item->next)
    print_property (element, name, item->data);
}

static void
print_pad (GstElement *element, const gchar *name)
{
  g_autoptr (GstCaps) caps =
      gst_pad_template_get_caps (gst_element_get_pad_template (element, name));
  g_autofree gchar *text = gst_caps_to_string (caps);
  g_autoptr (GRegex) types = g_regex_new ("\\([a-z]+\\)", 0, 0, NULL);
  g_autofree gchar *plain =
      g_regex_replace_literal (types, text, -1, 0, "", 0, NULL);

  g_print ("%s = %s\n", name, plain);
}

static void
print_element (GstElementFactory *factory)
{
  const gchar *name = GST_OBJECT_NAME (factory);
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_create (factory, NULL));
  g_autofree GType *interfaces =
      g_type_interfaces (G_OBJECT_TYPE (element), NULL);

  g_print ("\n[%s]\nclass = %s\nrank = %u\nis-a =", name,
      gst_element_get_metadata (element, GST_ELEMENT_METADATA_KLASS),
      gst_plugin_feature_get_rank (GST_PLUGIN_FEATURE (factory)));
  for (GType type = G_OBJECT_TYPE (element); type != GST_TYPE_ELEMENT;
       type = g_type_parent (type))
    g_print (" %s", g_type_name (type));
  for (GType *type = interfaces; *type; type++)
    g_print (" %s", g_type_name (*type));
  g_print ("\n");

  print_pad (element, "sink");
  print_pad (element, "src");
  print_properties (element, name);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  GList *features = g_list_sort (
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "opencl"),
      gst_plugin_feature_rank_compare_func);

  g_print ("# The interface of the opencl plugin. See \"Compatibility\" in "
           "elements.md.\n"
           "# After a change: ninja -C build update-interface\n");
  for (GList *item = features; item; item = item->next)
    print_element (item->data);
  gst_plugin_feature_list_free (features);
  return 0;
}
