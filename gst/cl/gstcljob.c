/* The launches that make one frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljob.h"

#include <string.h>

/* One frame each for upload, compute and download. */
#define MAX_UNFINISHED 3

typedef struct {
  GstClBlock *block;
  gboolean prepared[2];
} Claim;

typedef struct {
  GstClCommand *last_kernel, *download;
  GstClBlock *held;
} Frame;

struct _GstClJob {
  GstClDevice *device;
  GstClReporter *reporter;
  GstClResults *results;
  /* By step. */
  GstClProgram *programs[GST_CL_MAX_STEP + 1];
  GstClProgram *copy_program;
  /* Also set by a failure that another element has reported. */
  gboolean failed;

  /* The frame being described. */
  Frame current;
  GArray *claims;
  GPtrArray *new_blocks;

  /* A ring. */
  Frame unfinished[MAX_UNFINISHED];
  guint oldest;
};

static const GstClSource copy_source = { { "copy" } };
static const GstClSampleType copy_type = { .step = 4, .depth = 8 };

static gboolean
has_failed (GstClJob *job)
{
  return job->failed || gst_cl_reporter_has_failed (job->reporter);
}

static gboolean
report (GstClJob *job, const GError *error)
{
  if (error)
    gst_cl_reporter_report (job->reporter, error);
  return !error;
}

void
gst_cl_job_fail (GstClJob *job, GstClError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (GError) error =
      g_error_new_valist (GST_CL_ERROR, (gint) code, format, args);
  va_end (args);
  report (job, error);
}

static void
claim_clear (gpointer data)
{
  Claim *claim = data;

  gst_cl_block_unclaim (claim->block);
  gst_cl_block_unref (claim->block);
}

GstClJob *
gst_cl_job_new (GstClDevice *device, GstClReporter *reporter)
{
  GstClJob *job = g_new0 (GstClJob, 1);

  job->device = g_object_ref (device);
  job->reporter = gst_cl_reporter_ref (reporter);
  job->results = gst_cl_results_new (device, reporter);
  job->claims = g_array_new (FALSE, FALSE, sizeof (Claim));
  g_array_set_clear_func (job->claims, claim_clear);
  job->new_blocks =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);
  return job;
}

void
gst_cl_job_free (GstClJob *job)
{
  gst_cl_job_drain (job);
  gst_cl_results_free (job->results);
  g_array_unref (job->claims);
  g_ptr_array_unref (job->new_blocks);
  gst_cl_reporter_unref (job->reporter);
  g_object_unref (job->device);
  g_free (job);
}

GstClDevice *
gst_cl_job_get_device (GstClJob *job)
{
  return job->device;
}

gboolean
gst_cl_job_load (
    GstClJob *job, const GstClSource *source, const GstClSampleType *type)
{
  g_autoptr (GError) error = NULL;

  if (has_failed (job))
    return FALSE;

  job->copy_program =
      gst_cl_program_get (job->device, &copy_source, &copy_type, &error);
  if (job->copy_program) {
    job->programs[type->step] =
        gst_cl_program_get (job->device, source, type, &error);
  }
  return report (job, error);
}

GstClBlock *
gst_cl_job_new_block (GstClJob *job, GstClBlockKind kind, guint64 size)
{
  if (has_failed (job))
    return NULL;

  GstClBlock *block = gst_cl_block_new (job->device, kind, size, job->reporter);
  if (block)
    g_ptr_array_add (job->new_blocks, block);
  return block;
}

guint8 *
gst_cl_job_map (GstClJob *job, GstClBlock *block, GstClAccess access)
{
  guint8 *contents =
      has_failed (job) ? NULL : gst_cl_block_map (block, access, job->reporter);

  job->failed |= !contents;
  return contents;
}

GstClBlock *
gst_cl_job_new_table (GstClJob *job, gconstpointer data, gsize size)
{
  GstClBlock *block = gst_cl_job_new_block (job, GST_CL_BLOCK_DATA, size);
  guint8 *contents = gst_cl_job_map (job, block, GST_CL_WRITE);

  if (!contents)
    return NULL;

  memcpy (contents, data, size);
  gst_cl_block_unmap (block, GST_CL_WRITE);
  return block;
}

GstClPlane
gst_cl_job_new_plane (GstClJob *job, const GstClPlane *model)
{
  GstClPlane plane = *model;

  plane.layout.offset = 0;
  plane.layout.stride = GST_CL_ALIGNMENT *
      gst_cl_div_up (4 * gst_cl_plane_row_words (model), GST_CL_ALIGNMENT);
  plane.block = gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH,
      (guint64) plane.layout.stride * plane.layout.height);
  return plane;
}

static Claim *
claim_block (GstClJob *job, GstClBlock *block)
{
  for (guint i = 0; i < job->claims->len; i++) {
    if (g_array_index (job->claims, Claim, i).block == block)
      return &g_array_index (job->claims, Claim, i);
  }

  if (!gst_cl_block_claim (block))
    return NULL;

  Claim claim = { gst_cl_block_ref (block) };
  g_array_append_val (job->claims, claim);
  return &g_array_index (job->claims, Claim, job->claims->len - 1);
}

gboolean
gst_cl_job_claim (GstClJob *job, GstClBlock *block)
{
  return claim_block (job, block) != NULL;
}

void
gst_cl_job_hold (GstClJob *job, GstClBlock *block)
{
  g_assert (job->current.held == NULL);
  job->current.held = gst_cl_block_ref (block);
}

/* The compute queue runs in order, so only a block's first use has to wait. */
static gboolean
prepare_blocks (GstClJob *job, const GstClArg *args, gsize n_args,
    GstClWaitList *waits, GstClWaitList *sources)
{
  for (gsize i = 0; i < n_args; i++) {
    g_autoptr (GstClCommand) source = NULL;

    if (!args[i].block)
      continue;

    Claim *claim = claim_block (job, args[i].block);
    g_assert (claim != NULL);
    if (claim->prepared[args[i].access] || claim->prepared[GST_CL_WRITE])
      continue;

    claim->prepared[args[i].access] = TRUE;
    if (!gst_cl_block_prepare (
            args[i].block, args[i].access, waits, &source, job->reporter))
      return FALSE;
    if (source)
      sources->commands[sources->length++] = g_steal_pointer (&source);
  }
  return TRUE;
}

static cl_int
set_arguments (cl_kernel kernel, const GstClArg *args, gsize n_args)
{
  cl_int code = CL_SUCCESS;
  cl_uint index = 0;

  for (const GstClArg *arg = args; arg < args + n_args && !code; arg++) {
    if (arg->value) {
      code = clSetKernelArg (kernel, index++, arg->size, arg->value);
      continue;
    }

    cl_mem buffer = arg->block ? gst_cl_block_get_buffer (arg->block) : NULL;
    code = clSetKernelArg (kernel, index++, sizeof (cl_mem), &buffer);
    if (arg->plane && !code) {
      code = clSetKernelArg (
          kernel, index++, sizeof arg->plane->layout, &arg->plane->layout);
    }
  }
  return code;
}

static void
launch (GstClJob *job, const GstClKernel *kernel, gint columns, gint rows,
    const GstClArg *args, gsize n_args)
{
  GstClDevice *device = job->device;
  g_autoptr (GError) error = NULL;
  g_auto (GstClWaitList) waits = { 0 };
  g_auto (GstClWaitList) sources = { 0 };
  const gsize *group = kernel->group;
  gsize size[2] = { MIN (device->bands, (guint) rows), 1 };
  cl_event event = NULL;

  if (group[0] > 1) {
    size[0] = gst_cl_div_up (columns, (gint) group[0]) * group[0];
    size[1] = gst_cl_div_up (rows, (gint) group[1]) * group[1];
  }

  if (!prepare_blocks (job, args, n_args, &waits, &sources))
    return;

  g_mutex_lock (&device->launch_lock);
  if (gst_cl_check (set_arguments (kernel->handle, args, n_args),
          "clSetKernelArg", &error) &&
      gst_cl_check (
          clEnqueueNDRangeKernel (device->queues[GST_CL_COMPUTE],
              kernel->handle, 2, NULL, size, group, GST_CL_WAIT_LIST (&waits),
              device->uses_fences ? NULL : &event),
          "clEnqueueNDRangeKernel", &error)) {
    g_autoptr (GstClCommand) command = gst_cl_command_new (
        device, event, "clEnqueueNDRangeKernel", job->reporter);

    for (guint i = 0; i < sources.length; i++)
      gst_cl_command_add_input (command, sources.commands[i]);
    gst_cl_command_add_input (command, job->current.last_kernel);
    gst_cl_command_replace (&job->current.last_kernel, command);

    for (gsize i = 0; i < n_args; i++) {
      if (args[i].block)
        gst_cl_block_record (args[i].block, args[i].access, command);
    }
  }
  g_mutex_unlock (&device->launch_lock);
  report (job, error);
}

void
gst_cl_job_launch (GstClJob *job, const gchar *name, gint columns, gint rows,
    const GstClArg *args, gsize n_args)
{
  const GstClArg *first = args;

  if (has_failed (job))
    return;

  while (!first->plane) {
    first++;
    g_assert (first < args + n_args);
  }

  const GstClKernel *kernel =
      gst_cl_program_find (job->programs[first->plane->type.step], name);
  if (kernel)
    launch (job, kernel, columns, rows, args, n_args);
  else
    gst_cl_job_fail (job, GST_CL_ERROR_SETTINGS,
        "There is no kernel \"%s\". This is a bug; please report it.", name);
}

void
gst_cl_job_copy_plane (
    GstClJob *job, const GstClPlane *in, const GstClPlane *out)
{
  gint words = gst_cl_plane_row_words (in);
  const GstClArg args[] = { GST_CL_IN (in), GST_CL_OUT (out),
    GST_CL_INT (words) };

  if (!has_failed (job)) {
    launch (job, gst_cl_program_find (job->copy_program, "copy"),
        gst_cl_div_up (words, 4), in->layout.height, args, G_N_ELEMENTS (args));
  }
}

GstClBlock *
gst_cl_job_new_result (GstClJob *job, gsize size, gsize *offset,
    GstClResultFunc func, gpointer user_data)
{
  return gst_cl_results_begin (job->results, size, offset, func, user_data);
}

/* Frees a place in the ring for the current frame. */
static void
advance_ring (GstClJob *job)
{
  Frame *oldest = &job->unfinished[job->oldest];

  job->failed |= !gst_cl_command_wait (oldest->download);
  job->failed |= !gst_cl_command_wait (oldest->last_kernel);
  g_clear_pointer (&oldest->download, gst_cl_command_unref);
  g_clear_pointer (&oldest->last_kernel, gst_cl_command_unref);
  g_clear_pointer (&oldest->held, gst_cl_block_unref);

  *oldest = job->current;
  job->current = (Frame){ 0 };
  job->oldest = (job->oldest + 1) % MAX_UNFINISHED;
}

gboolean
gst_cl_job_submit (GstClJob *job, GstClBlock *download)
{
  g_autoptr (GError) error = NULL;

  if (job->device->uses_fences) {
    /* Mostly a download has closed it. Else the wait for that frame would, and
     * then take as long as all frames after it. */
    guint previous = (job->oldest + MAX_UNFINISHED - 1) % MAX_UNFINISHED;

    gst_cl_command_close_fence (job->unfinished[previous].last_kernel);
  } else {
    /* Before the claims end: other queues may then wait for our kernels. */
    gst_cl_check (
        clFlush (job->device->queues[GST_CL_COMPUTE]), "clFlush", &error);
  }
  g_array_set_size (job->claims, 0);
  report (job, error);

  gst_cl_results_end (job->results, !has_failed (job));
  if (download && !has_failed (job))
    job->current.download = gst_cl_block_prefetch (download, job->reporter);

  g_ptr_array_set_size (job->new_blocks, 0);
  advance_ring (job);
  return !has_failed (job);
}

gboolean
gst_cl_job_drain (GstClJob *job)
{
  for (guint i = 0; i < MAX_UNFINISHED; i++)
    advance_ring (job);
  gst_cl_results_drain (job->results);
  return !has_failed (job);
}
