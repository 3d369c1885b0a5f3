/* Takes failures from any thread, and passes on the first.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclreporter.h"

struct _GstClReporter {
  GstClReportFunc func;
  gpointer user_data;
  GDestroyNotify destroy;

  /* Atomic, and set once. */
  GError *error;
  /* Under the lock. */
  GThread *messenger;
  gboolean passed_on;
};

static GMutex lock;
static GCond call_ended;

typedef struct {
  GstClDeferredFunc func;
  gpointer data;
} Call;

static _Thread_local gboolean deferring, aside;
static _Thread_local GSList *deferred;

GstClReporter *
gst_cl_reporter_new (
    GstClReportFunc func, gpointer user_data, GDestroyNotify destroy)
{
  GstClReporter *reporter = g_atomic_rc_box_new (GstClReporter);

  *reporter = (GstClReporter){ func, user_data, destroy };
  return reporter;
}

GstClReporter *
gst_cl_reporter_ref (GstClReporter *reporter)
{
  return g_atomic_rc_box_acquire (reporter);
}

static void
reporter_clear (gpointer data)
{
  GstClReporter *reporter = data;

  reporter->destroy (reporter->user_data);
  g_clear_error (&reporter->error);
}

void
gst_cl_reporter_unref (GstClReporter *reporter)
{
  g_atomic_rc_box_release_full (reporter, reporter_clear);
}

static gpointer
deliver (gpointer data)
{
  g_autoptr (GstClReporter) reporter = data;

  reporter->func (reporter->error, reporter->user_data);
  g_mutex_lock (&lock);
  reporter->passed_on = TRUE;
  g_cond_broadcast (&call_ended);
  g_mutex_unlock (&lock);
  return NULL;
}

/* The first thread to get here sees to the call, and all wait for it. */
static void
pass_on (gpointer data)
{
  g_autoptr (GstClReporter) reporter = data;
  gint64 deadline = g_get_monotonic_time () + GST_CL_PATIENCE_US;

  g_mutex_lock (&lock);
  if (!reporter->messenger && aside) {
    reporter->messenger =
        g_thread_new ("clreport", deliver, gst_cl_reporter_ref (reporter));
    g_thread_unref (reporter->messenger);
  } else if (!reporter->messenger) {
    reporter->messenger = g_thread_self ();
    g_mutex_unlock (&lock);
    deliver (gst_cl_reporter_ref (reporter));
    g_mutex_lock (&lock);
  }
  while (!reporter->passed_on && reporter->messenger != g_thread_self ()) {
    if (!g_cond_wait_until (&call_ended, &lock, deadline))
      reporter->passed_on = TRUE;
  }
  g_mutex_unlock (&lock);
}

gboolean
gst_cl_reporter_has_failed (GstClReporter *reporter)
{
  if (!g_atomic_pointer_get (&reporter->error))
    return FALSE;

  for (const GSList *link = deferred; link; link = link->next) {
    if (((const Call *) link->data)->data == reporter)
      return TRUE;
  }
  gst_cl_defer (pass_on, gst_cl_reporter_ref (reporter));
  return TRUE;
}

void
gst_cl_reporter_report (GstClReporter *reporter, const GError *error)
{
  if (!error)
    return;

  GError *copy = g_error_copy (error);
  if (!g_atomic_pointer_compare_and_exchange (&reporter->error, NULL, copy))
    g_error_free (copy);
  gst_cl_reporter_has_failed (reporter);
}

void
gst_cl_defer (GstClDeferredFunc func, gpointer data)
{
  Call call = { func, data };

  if (deferring)
    deferred = g_slist_append (deferred, g_memdup2 (&call, sizeof call));
  else
    func (data);
}

GstClDeferral
gst_cl_deferral_begin (void)
{
  gboolean outermost = !deferring;

  deferring = TRUE;
  return outermost;
}

void
gst_cl_deferral_end (GstClDeferral unused)
{
  GSList *due = g_steal_pointer (&deferred);

  deferring = FALSE;
  for (const GSList *link = due; link; link = link->next) {
    const Call *call = link->data;

    call->func (call->data);
  }
  g_slist_free_full (due, g_free);
}

void
gst_cl_deferral_end_aside (GstClDeferral unused)
{
  aside = TRUE;
  gst_cl_deferral_end (TRUE);
  aside = FALSE;
}
