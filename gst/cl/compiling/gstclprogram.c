/* Compiles programs for a device, each on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprogram.h"

#include "cl/device/gstcldivision.h"
#include "cl/device/gstclexit.h"
#include "gstclcache.h"
#include "gstclpocl.h"

/* The device keeps this many, so that an element restarts at once. */
#define MAX_RECENT 64

struct _GstClProgram {
  GstClDevice *device;
  GstClRecipe recipe;

  /* Those who have got it, and not let go. */
  guint users;
  /* Atomic. */
  gint is_unwanted;

  /* The builder's until @built, and constant from then on. */
  cl_program handle;
  GError *error;
  gboolean built;
};

/* Guards every program's @users and @built, and every device's list of them. */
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

/* Returns FALSE if a build here would fail too, or worse. */
static gboolean
build_elsewhere (GstClProgram *program)
{
  GstClDevice *device = program->device;

  if (device->compiles_here || device->info.is_simulator)
    return TRUE;
  if (gst_cl_is_pocl (&device->info)) {
    return gst_cl_pocl_fill_cache (
        &program->recipe, &program->is_unwanted, &program->error);
  }

  /* NVIDIA's driver builds one program at a time in a process, and launches
   * nothing while it makes machine code, unless its own cache has that. A
   * user's text can crash any compiler, or keep it busy for ever. */
  return !(device->info.nvidia_generation || program->recipe.by_user) ||
      gst_cl_cache_fill (&program->recipe,
          g_atomic_int_get (&device->streams_in_use) > 0, &program->is_unwanted,
          &program->error);
}

static gpointer
build (gpointer data)
{
  GstClProgram *program = data;
  GstClDevice *device = program->device;
  gboolean hopeful = build_elsewhere (program);
  gboolean in_time = gst_cl_hold_off_exit ();

  if (!in_time && hopeful) {
    g_set_error_literal (&program->error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "No kernel can be built, because the process is exiting. End the "
        "pipeline before that.");
  } else if (hopeful) {
    program->handle = gst_cl_is_pocl (&device->info)
        ? gst_cl_compile_on_pocl (&program->recipe, &program->error)
        : gst_cl_compile_with_cache (&program->recipe, &program->error);
  }

  /* Whoever waits finds these references gone, and so closes the device. */
  g_mutex_lock (&lock);
  program->built = TRUE;
  g_cond_broadcast (&build_ended);
  gst_cl_program_unref (program);
  if (in_time) {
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
  /* Without -w, some drivers print to the application's stderr. With it, no
   * warning can be made an error, so a user's program has pragmas instead. */
  g_autofree gchar *options = g_strdup_printf (
      "-cl-std=CL1.2 %s-cl-kernel-arg-info -cl-denorms-are-zero "
      "-DSTEP=%d -DSAMPLE_BYTES=%d -DCPU_SHAPE=%d -DGROUP_ROWS=%u "
      "-DNVIDIA_GENERATION=%u",
      by_user ? "" : "-w ", type->step, type->bytes,
      device->shape == GST_CL_SHAPE_CPU, group_rows,
      device->info.nvidia_generation);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GQueue *recent = &device->recent_programs;

  for (GList *link = recent->head; link; link = link->next) {
    GstClProgram *known = link->data;

    if (g_str_equal (known->recipe.options, options) &&
        g_str_equal (known->recipe.text, text) &&
        !(known->built && known->error)) {
      g_queue_unlink (recent, link);
      g_queue_push_head_link (recent, link);
      known->users++;
      return g_atomic_rc_box_acquire (known);
    }
  }

  GstClProgram *program = g_atomic_rc_box_new (GstClProgram);
  *program = (GstClProgram){ g_object_ref (device),
    { &device->info, device->context, g_strdup (text),
        g_steal_pointer (&options), by_user },
    .users = 1 };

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

static void
drop_from_recent (GstClProgram *program)
{
  if (g_queue_remove (&program->device->recent_programs, program))
    gst_cl_program_unref (program);
}

void
gst_cl_program_forget (GstClProgram *program)
{
  g_mutex_lock (&lock);
  drop_from_recent (program);
  g_mutex_unlock (&lock);
}

void
gst_cl_program_let_go (GstClProgram *program)
{
  g_mutex_lock (&lock);
  /* Our own builds end, and a restart will want them. */
  if (--program->users == 0 && !program->built && program->recipe.by_user) {
    g_atomic_int_set (&program->is_unwanted, TRUE);
    drop_from_recent (program);
  }
  g_mutex_unlock (&lock);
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
  if (program->recipe.by_user)
    gst_cl_forgive_divisions ();
  if (!program->error)
    return gst_cl_create_kernels (&program->recipe, program->handle, error);
  g_propagate_error (error, g_error_copy (program->error));
  return NULL;
}
