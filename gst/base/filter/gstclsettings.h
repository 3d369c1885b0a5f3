/* A filter's properties, and how they reach its streaming thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfilter.h"

#define GST_CL_PARAM_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING | \
      GST_PARAM_CONTROLLABLE)

/* As g_object_class_install_property (), for any type. The base stores the
 * value, and calls configure before the next frame. It never splits one
 * g_object_set (). */
void gst_cl_filter_class_install_property (
    GstClFilterClass *klass, GParamSpec *pspec);

/* As g_object_get (), for the streaming thread: the values that hold for the
 * frame in hand. They are not copies, and last until the next configure. */
void gst_cl_filter_get (
    GstClFilter *filter, const gchar *first_name, ...) G_GNUC_NULL_TERMINATED;

/* Says whether @text is good, or else gives the cause and the cure. It is asked
 * with no @settings when the text is set, and later with all properties. */
typedef gboolean (*GstClCheckFunc) (
    const gchar *text, const GstStructure *settings, GError **error);

/* Installs a string, which is NULL if empty. Bad text is an error at start;
 * while playing it is a warning, and the last good text stays. */
void gst_cl_filter_class_install_text (GstClFilterClass *klass,
    const gchar *name, const gchar *nick, const gchar *blurb,
    const gchar *initial, GstClCheckFunc check);

/* For a filter with a set_property or get_property of its own to chain to. */
void gst_cl_filter_set_setting (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void gst_cl_filter_get_setting (
    GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* For the streaming thread: has the filter configured again before the next
 * frame, for a change that no property has made. */
void gst_cl_filter_reconfigure (GstClFilter *filter);
