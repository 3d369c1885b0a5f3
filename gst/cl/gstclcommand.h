/* An enqueued transfer or kernel, and the commands its result depends on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcldevice.h"

/* A kernel can fail and the commands after it succeed; only its own event
 * tells. So a command remembers where its data came from, and a wait checks
 * them all. Thread-safe, once its inputs are added. */
typedef struct _GstClCommand GstClCommand;

#define GST_CL_MAX_DEPENDENCIES 24

/* The events that a command must wait for. Start it zeroed. */
typedef struct {
  guint length;
  cl_event events[GST_CL_MAX_DEPENDENCIES];
  GstClCommand *commands[GST_CL_MAX_DEPENDENCIES];
} GstClWaitList;

/* The two arguments that every clEnqueue call takes. */
#define GST_CL_WAIT_LIST(list) \
  (list)->length, ((list)->length ? (list)->events : NULL)

/* Leaves out a @command that is NULL or has ended. */
void gst_cl_wait_list_add (GstClWaitList *list, GstClCommand *command);
void gst_cl_wait_list_clear (GstClWaitList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClWaitList, gst_cl_wait_list_clear)

/* Takes @event; a kernel that has none joins the open fence. @call is a static
 * string. */
GstClCommand *gst_cl_command_new (GstClDevice *device, cl_event event,
    const gchar *call, GstClReporter *reporter);
GstClCommand *gst_cl_command_ref (GstClCommand *command);
void gst_cl_command_unref (GstClCommand *command);
/* Makes *@slot a reference to @command; either may be NULL. */
void gst_cl_command_replace (GstClCommand **slot, GstClCommand *command);

/* @input may be NULL. */
void gst_cl_command_add_input (GstClCommand *command, GstClCommand *input);

/* Makes sure that @command, which may be NULL, has an event. */
void gst_cl_command_close_fence (GstClCommand *command);

/* Returns whether @command, which may be NULL, and all its inputs succeeded.
 * The first that did not tells its reporter. */
gboolean gst_cl_command_wait (GstClCommand *command);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCommand, gst_cl_command_unref)
