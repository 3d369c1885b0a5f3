/* A filter's properties, kept in a structure that is latched for each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfilter.h"

G_BEGIN_DECLS

/* A filter's structure starts with a GstClSettings and fits in this. Property
 * ids above it are free for a filter's own set_property. */
#define GST_CL_MAX_SETTINGS_SIZE 128

#define GST_CL_SETTING_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS | \
      GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE)

/* Installs a double, 64-bit or 32-bit property that lives at @offset. */
void gst_cl_filter_class_install_setting (
    GstClFilterClass *klass, gsize offset, GParamSpec *pspec);

/* The type of an enum property. Call it once, from class_init. */
GType gst_cl_register_enum (const gchar *name, const GEnumValue *values);

void gst_cl_filter_class_install_components (
    GstClFilterClass *klass, GstClComponents initial);

/* Installs "kernel-width" and "kernel-height" for a GstClWindow at @offset. */
typedef struct {
  gint width, height;
} GstClWindow;

void gst_cl_filter_class_install_window (GstClFilterClass *klass, gsize offset);

/* Resolves a height of 0. */
static inline GstClWindow
gst_cl_window_resolve (GstClWindow window)
{
  return (GstClWindow){ window.width,
    window.height ? window.height : window.width };
}

/* Installs the filter's one text property. */
void gst_cl_filter_class_install_text (GstClFilterClass *klass,
    const gchar *name, const gchar *nick, const gchar *blurb,
    GstClParseFunc parse);

/* For a filter with a set_property or get_property of its own to chain to. */
void gst_cl_filter_set_setting (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void gst_cl_filter_get_setting (
    GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* The settings of the current frame. Only the streaming thread changes them,
 * under the object lock, which other threads must hold to read them. */
gconstpointer gst_cl_filter_get_settings (GstClFilter *filter);

/* What the properties hold now. Use it under the object lock. */
gpointer gst_cl_filter_get_pending_settings (GstClFilter *filter);

G_END_DECLS
