/* Compiles programs for a device, each on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprogram.h"

#include "gstclcache.h"
#include "gstclhoststate.h"
#include "gstclpocl.h"

/* The device keeps this many, so that an element restarts at once. */
#define MAX_RECENT 64

struct _GstClProgram {
  GstClDevice *device;
  GstClRecipe recipe;

  /* The builder's until @built, and constant from then on. */
  cl_program handle;
  GError *error;
  gboolean built;
};

/* Guards every program's @built and every device's list of them. */
static GMutex lock;
static GCond build_ended;

static void
program_clear (gpointer data)
{
  GstClProgram *program = data;

  g_clear_pointer (&program->handle, clReleaseProgram);
  g_clear_error (&program->error);
  g_free (program->recipe.text);
  g_free (program->recipe.options);
}

void
gst_cl_program_unref (GstClProgram *program)
{
  g_atomic_rc_box_release_full (program, program_clear);
}

static gpointer
build (gpointer data)
{
  GstClProgram *program = data;
  GstClDevice *device = program->device;
  gboolean on_pocl = gst_cl_is_pocl (&device->info);
  gboolean hopeful = !on_pocl || device->compiles_here ||
      gst_cl_pocl_fill_cache (&program->recipe, &program->error);

  /* NVIDIA's driver builds one program at a time in a process, and launches
   * nothing while it makes machine code, unless its own cache has that. */
  if (device->info.nvidia_generation && !device->compiles_here) {
    gst_cl_cache_fill (
        &program->recipe, g_atomic_int_get (&device->streams_in_use) > 0);
  }

  gboolean in_time = gst_cl_hold_off_exit ();

  if (!in_time && hopeful) {
    g_set_error_literal (&program->error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "No kernel can be built, because the process is exiting. End the "
        "pipeline before that.");
  } else if (hopeful) {
    program->handle = on_pocl
        ? gst_cl_compile_on_pocl (&program->recipe, &program->error)
        : gst_cl_compile_with_cache (&program->recipe, &program->error);
  }

  /* Whoever waits finds these references gone, and so closes the device. */
  g_mutex_lock (&lock);
  program->built = TRUE;
  g_cond_broadcast (&build_ended);
  if (in_time) {
    gst_cl_program_unref (program);
    g_object_unref (device);
    gst_cl_allow_exit ();
  }
  g_mutex_unlock (&lock);
  return NULL;
}

GstClProgram *
gst_cl_program_get (GstClDevice *device, const gchar *text, gboolean by_user,
    const GstClSampleType *type, guint group_rows)
{
  /* Without -w, some drivers print to the application's stderr. */
  g_autofree gchar *options = g_strdup_printf (
      "-cl-std=CL1.2 -w -cl-kernel-arg-info -cl-denorms-are-zero "
      "-DSTEP=%d -DDEPTH=%d -DSHIFT=%d -DCPU_SHAPE=%d -DGROUP_ROWS=%u "
      "-DNVIDIA_GENERATION=%u",
      type->step, type->depth, type->shift, device->shape == GST_CL_SHAPE_CPU,
      group_rows, device->info.nvidia_generation);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GQueue *recent = &device->recent_programs;

  for (GList *link = recent->head; link; link = link->next) {
    GstClProgram *known = link->data;

    if (g_str_equal (known->recipe.options, options) &&
        g_str_equal (known->recipe.text, text) &&
        !(known->built && known->error)) {
      g_queue_unlink (recent, link);
      g_queue_push_head_link (recent, link);
      return g_atomic_rc_box_acquire (known);
    }
  }

  GstClProgram *program = g_atomic_rc_box_new (GstClProgram);
  *program = (GstClProgram){ g_object_ref (device),
    { &device->info, device->context, g_strdup (text),
        g_steal_pointer (&options), by_user } };

  g_queue_push_head (recent, g_atomic_rc_box_acquire (program));
  if (recent->length > MAX_RECENT)
    gst_cl_program_unref (g_queue_pop_tail (recent));
  g_clear_pointer (&locker, g_mutex_locker_free);

  GThread *builder =
      g_thread_new ("clbuild", build, g_atomic_rc_box_acquire (program));
  if (device->info.is_simulator)
    g_thread_join (builder);
  else
    g_thread_unref (builder);
  return program;
}

void
gst_cl_program_forget (GstClProgram *program)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  if (g_queue_remove (&program->device->recent_programs, program))
    gst_cl_program_unref (program);
}

gboolean
gst_cl_program_wait (GstClProgram *program, gint64 deadline)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  while (!program->built && g_cond_wait_until (&build_ended, &lock, deadline))
    continue;
  return program->built;
}

GArray *
gst_cl_program_new_kernels (GstClProgram *program, GError **error)
{
  if (!program->error)
    return gst_cl_create_kernels (&program->recipe, program->handle, error);
  g_propagate_error (error, g_error_copy (program->error));
  return NULL;
}
