/* An enqueued transfer or kernel, and the commands its result depends on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstream.h"

/* A kernel can fail and the commands after it succeed; only its own event
 * tells. So a command remembers where its data came from, and a wait checks
 * them all. Thread-safe, once its inputs are added. */
typedef struct _GstClCommand GstClCommand;

#define GST_CL_MAX_DEPENDENCIES 24

/* The events that a command on @queue must wait for. Start the rest zeroed. */
typedef struct {
  cl_command_queue queue;
  guint length;
  cl_event events[GST_CL_MAX_DEPENDENCIES];
  GstClCommand *commands[GST_CL_MAX_DEPENDENCIES];
} GstClWaitList;

/* The two arguments that every clEnqueue call takes. */
#define GST_CL_WAIT_LIST(list) \
  (list)->length, ((list)->length ? (list)->events : NULL)

/* Leaves out a @command that is NULL, has ended, or is on the same queue. */
void gst_cl_wait_list_add (GstClWaitList *list, GstClCommand *command);
void gst_cl_wait_list_clear (GstClWaitList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClWaitList, gst_cl_wait_list_clear)

/* For an event of @call that is no command's. Its queue must be flushed. */
gboolean gst_cl_wait_for_event (
    GstClDevice *device, cl_event event, const gchar *call, GError **error);

/* Takes @event; a kernel that has none joins the open fence. @call is a static
 * string. */
GstClCommand *gst_cl_command_new (GstClStream *stream, GstClQueue way,
    cl_event event, const gchar *call, GstClReporter *reporter);
GstClCommand *gst_cl_command_ref (GstClCommand *command);
void gst_cl_command_unref (GstClCommand *command);
/* Makes *@held a reference to @command; either may be NULL. */
void gst_cl_command_replace (GstClCommand **held, GstClCommand *command);

GstClStream *gst_cl_command_get_stream (GstClCommand *command);
GstClQueue gst_cl_command_get_way (GstClCommand *command);
cl_command_queue gst_cl_command_get_queue (GstClCommand *command);
/* Whether a wait has found @command ended. It does not ask the driver. */
gboolean gst_cl_command_has_ended (GstClCommand *command);

/* @input may be NULL. */
void gst_cl_command_add_input (GstClCommand *command, GstClCommand *input);

/* Makes sure that @command, which may be NULL, has an event. */
void gst_cl_command_close_fence (GstClCommand *command);

/* Returns whether @command, which may be NULL, and all its inputs succeeded.
 * The first that did not tells its reporter. */
gboolean gst_cl_command_wait (GstClCommand *command);
/* For those who only need its memory back. It reports nothing. */
void gst_cl_command_wait_for_end (GstClCommand *command);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCommand, gst_cl_command_unref)
