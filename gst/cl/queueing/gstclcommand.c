/* An enqueued transfer or kernel, and the commands its result depends on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcommand.h"

#include "gstclfence.h"

/* NVIDIA's own wait spins a core for as long as it lasts. We spin only while
 * a sleep would be a large part of the wait. */
#define SPIN_US 500
#define NAP_US 100
/* More streams than this keep the device busy while one of them sleeps. */
#define MAX_SPINNING_STREAMS 3
/* Unlike polling, the driver's wait also flushes a queue that is stuck. */
#define POLL_US G_USEC_PER_SEC

struct _GstClCommand {
  /* One or the other. */
  cl_event event;
  GstClFence *fence;
  GstClStream *stream;
  GstClQueue way;
  const gchar *call;
  GstClReporter *reporter;
  /* Atomic. From then on, @culprit is the reporter of the first command on the
   * way here that failed, if any did. */
  gint ended;
  GstClReporter *culprit;

  /* Guards the inputs, and makes a second waiter sleep. */
  GMutex lock;
  guint n_inputs;
  GstClCommand *inputs[GST_CL_MAX_DEPENDENCIES];
};

GstClCommand *
gst_cl_command_new (GstClStream *stream, GstClQueue way, cl_event event,
    const gchar *call, GstClReporter *reporter)
{
  GstClCommand *command = g_atomic_rc_box_new0 (GstClCommand);

  command->event = event;
  command->fence = event ? NULL : gst_cl_fence_join (stream);
  command->stream = stream;
  command->way = way;
  command->call = call;
  command->reporter = gst_cl_reporter_ref (reporter);
  g_mutex_init (&command->lock);
  return command;
}

GstClCommand *
gst_cl_command_ref (GstClCommand *command)
{
  return g_atomic_rc_box_acquire (command);
}

static void
drop_inputs (GstClCommand *command)
{
  while (command->n_inputs > 0)
    gst_cl_command_unref (command->inputs[--command->n_inputs]);
}

static void
command_clear (gpointer data)
{
  GstClCommand *command = data;

  drop_inputs (command);
  g_clear_pointer (&command->event, clReleaseEvent);
  g_clear_pointer (&command->fence, gst_cl_fence_unref);
  gst_cl_reporter_unref (command->reporter);
  g_clear_pointer (&command->culprit, gst_cl_reporter_unref);
  g_mutex_clear (&command->lock);
}

void
gst_cl_command_unref (GstClCommand *command)
{
  g_atomic_rc_box_release_full (command, command_clear);
}

void
gst_cl_command_replace (GstClCommand **held, GstClCommand *command)
{
  GstClCommand *old = *held;

  *held = command ? gst_cl_command_ref (command) : NULL;
  g_clear_pointer (&old, gst_cl_command_unref);
}

GstClQueue
gst_cl_command_get_way (GstClCommand *command)
{
  return command->way;
}

GstClStream *
gst_cl_command_get_stream (GstClCommand *command)
{
  return command->stream;
}

cl_command_queue
gst_cl_command_get_queue (GstClCommand *command)
{
  return command->stream->queues[command->way];
}

gboolean
gst_cl_command_has_ended (GstClCommand *command)
{
  return g_atomic_int_get (&command->ended);
}

void
gst_cl_command_add_input (GstClCommand *command, GstClCommand *input)
{
  if (!input || (gst_cl_command_has_ended (input) && !input->culprit))
    return;

  g_assert (command->n_inputs < GST_CL_MAX_DEPENDENCIES);
  command->inputs[command->n_inputs++] = gst_cl_command_ref (input);
}

/* Returns NULL on failure. */
static cl_event
get_event (GstClCommand *command)
{
  g_autoptr (GError) error = NULL;
  cl_event event = command->fence ? gst_cl_fence_close (command->fence, &error)
                                  : command->event;

  gst_cl_reporter_report (command->reporter, error);
  return event;
}

void
gst_cl_command_close_fence (GstClCommand *command)
{
  if (command)
    get_event (command);
}

static gboolean
query_status (cl_event event, cl_int *status, GError **error)
{
  return gst_cl_check (clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                           sizeof *status, status, NULL),
      "clGetEventInfo", error);
}

gboolean
gst_cl_wait_for_event (
    GstClDevice *device, cl_event event, const gchar *call, GError **error)
{
  gboolean driver_spins = device->info.nvidia_generation != 0;
  gint64 start = g_get_monotonic_time ();
  cl_int status;

  while (query_status (event, &status, error)) {
    if (status <= CL_COMPLETE)
      return gst_cl_check (status, call, error);

    gint64 waited = g_get_monotonic_time () - start;
    if (!driver_spins || waited > POLL_US) {
      cl_int code = clWaitForEvents (1, &event);

      /* In that case the status says more. */
      if (code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
          !gst_cl_check (code, "clWaitForEvents", error))
        break;
    } else if (waited < SPIN_US &&
        g_atomic_int_get (&device->streams_in_use) <= MAX_SPINNING_STREAMS) {
      /* Each poll takes the driver's lock from the threads that enqueue. */
      do
        g_thread_yield ();
      while (g_get_monotonic_time () - start < waited + waited / 16);
    } else {
      g_usleep (NAP_US);
    }
  }

  /* The command may still be using memory that its owner is about to free. */
  clWaitForEvents (1, &event);
  return FALSE;
}

static gboolean
wait_for_end (GstClCommand *command, GError **error)
{
  GstClDevice *device = command->stream->device;

  if (!command->fence)
    return gst_cl_wait_for_event (device, command->event, command->call, error);
  if (gst_cl_fence_is_passed (command->fence))
    return TRUE;

  cl_event marker = gst_cl_fence_close (command->fence, error);
  if (!marker)
    return *error == NULL;
  if (!gst_cl_wait_for_event (device, marker, command->call, error))
    return FALSE;

  gst_cl_fence_set_passed (command->fence);
  return TRUE;
}

void
gst_cl_command_wait_for_end (GstClCommand *command)
{
  g_autoptr (GError) error = NULL;

  if (!gst_cl_command_has_ended (command))
    wait_for_end (command, &error);
}

static void
find_outcome (GstClCommand *command)
{
  GST_CL_DEFER_REPORTS;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&command->lock);
  g_autoptr (GError) error = NULL;

  if (gst_cl_command_has_ended (command))
    return;

  /* The latest first: then the inputs have ended, and cost no wake-up. */
  gboolean ran = wait_for_end (command, &error);
  for (guint i = 0; i < command->n_inputs; i++) {
    if (!gst_cl_command_wait (command->inputs[i]) && !command->culprit)
      command->culprit = gst_cl_reporter_ref (command->inputs[i]->culprit);
  }
  drop_inputs (command);

  if (!ran && !command->culprit) {
    command->culprit = gst_cl_reporter_ref (command->reporter);
    gst_cl_reporter_report (command->reporter, error);
  }
  g_atomic_int_set (&command->ended, TRUE);
}

gboolean
gst_cl_command_wait (GstClCommand *command)
{
  if (!command)
    return TRUE;
  if (!gst_cl_command_has_ended (command))
    find_outcome (command);
  return !command->culprit || !gst_cl_reporter_has_failed (command->culprit);
}

void
gst_cl_wait_list_add (GstClWaitList *list, GstClCommand *command)
{
  if (!command || gst_cl_command_has_ended (command) ||
      gst_cl_command_get_queue (command) == list->queue)
    return;

  /* A frame that very many streams have read. */
  if (list->length == GST_CL_MAX_DEPENDENCIES) {
    gst_cl_command_wait (command);
    return;
  }

  /* A fence that fails has finished its kernels. */
  cl_event event = get_event (command);
  if (!event)
    return;

  list->commands[list->length] = gst_cl_command_ref (command);
  list->events[list->length++] = event;
}

void
gst_cl_wait_list_clear (GstClWaitList *list)
{
  while (list->length > 0)
    gst_cl_command_unref (list->commands[--list->length]);
}
