/* An element's way to the device: its programs, its tables and its launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllauncher.h"

#include <string.h>

/* One frame each for upload, compute and download. */
#define MAX_UNFINISHED 3

/* Taps in one part, for each compute unit: a few milliseconds of a CPU's core,
 * and a tenth of a second of the slowest GPUs. */
#define PART_TAPS (1 << 25)
/* A CPU has no watchdog, but serves no other stream during a part. */
#define LONE_CPU_PART_TAPS (1 << 28)
#define SHARED_CPU_PART_TAPS (1 << 23)
/* Waiting for a frame recurses through its launches. */
#define MAX_PARTS 1024

typedef struct {
  GstClBlock *block;
  gboolean prepared[2];
} Claim;

typedef struct {
  GstClCommand *last_kernel, *download;
  GstClBlock *held;
} Frame;

struct _GstClLauncher {
  GstClDevice *device;
  GstClReporter *reporter;
  GstClResults *results;
  GstClKernels *kernels;
  GstClStream *stream;

  GPtrArray *tables;
  /* Also set by a failure that another element has reported. */
  gboolean failed;

  /* The frame being described. */
  Frame current;
  gboolean has_turn;
  GArray *claims;
  GPtrArray *new_blocks;

  /* A ring. */
  Frame unfinished[MAX_UNFINISHED];
  guint oldest;
};

static const GstClSampleType copy_type = { .step = 4, .depth = 8 };

static gboolean
has_failed (GstClLauncher *launcher)
{
  return gst_cl_reporter_has_failed (launcher->reporter) || launcher->failed;
}

void
gst_cl_launcher_fail (
    GstClLauncher *launcher, GstClError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (GError) error =
      g_error_new_valist (GST_CL_ERROR, (gint) code, format, args);
  va_end (args);
  gst_cl_reporter_report (launcher->reporter, error);
}

static void
claim_clear (gpointer data)
{
  Claim *claim = data;

  gst_cl_block_unclaim (claim->block);
  gst_cl_block_unref (claim->block);
}

GstClLauncher *
gst_cl_launcher_new (
    GstClDevice *device, GstClReporter *reporter, GObject *owner)
{
  GstClLauncher *launcher = g_new0 (GstClLauncher, 1);

  launcher->device = g_object_ref (device);
  launcher->reporter = gst_cl_reporter_ref (reporter);
  launcher->results = gst_cl_results_new (device, reporter, owner);
  launcher->kernels = gst_cl_kernels_new (device);
  launcher->tables =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);
  launcher->claims = g_array_new (FALSE, FALSE, sizeof (Claim));
  g_array_set_clear_func (launcher->claims, claim_clear);
  launcher->new_blocks =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_block_unref);
  return launcher;
}

void
gst_cl_launcher_free (GstClLauncher *launcher)
{
  gst_cl_launcher_drain (launcher);
  gst_cl_results_free (launcher->results);
  gst_cl_kernels_free (launcher->kernels);
  g_clear_pointer (&launcher->stream, gst_cl_stream_leave);
  g_ptr_array_unref (launcher->tables);
  g_array_unref (launcher->claims);
  g_ptr_array_unref (launcher->new_blocks);
  gst_cl_reporter_unref (launcher->reporter);
  g_object_unref (launcher->device);
  g_free (launcher);
}

GstClDevice *
gst_cl_launcher_get_device (GstClLauncher *launcher)
{
  return launcher->device;
}

GstClKernels *
gst_cl_launcher_get_kernels (GstClLauncher *launcher)
{
  return launcher->kernels;
}

GstClResults *
gst_cl_launcher_get_results (GstClLauncher *launcher)
{
  return launcher->results;
}

gint
gst_cl_launcher_get_group_rows (GstClLauncher *launcher)
{
  return (gint) gst_cl_kernels_get_group_rows (launcher->kernels);
}

void
gst_cl_launcher_load (
    GstClLauncher *launcher, const gchar *program, const GstClSampleType *type)
{
  gst_cl_kernels_add (launcher->kernels, program, type, TRUE);
}

void
gst_cl_launcher_preload (
    GstClLauncher *launcher, const gchar *program, const GstClSampleType *type)
{
  gst_cl_kernels_add (launcher->kernels, program, type, FALSE);
}

void
gst_cl_launcher_begin_configure (GstClLauncher *launcher)
{
  g_ptr_array_set_size (launcher->tables, 0);
  g_ptr_array_set_size (launcher->new_blocks, 0);
  gst_cl_kernels_need_none (launcher->kernels);
  gst_cl_launcher_load (launcher, "common/copy", &copy_type);
}

GstClBlock *
gst_cl_launcher_new_block (
    GstClLauncher *launcher, GstClBlockKind kind, guint64 size)
{
  if (has_failed (launcher))
    return NULL;

  GstClBlock *block =
      gst_cl_block_new (launcher->device, kind, size, launcher->reporter);
  if (block)
    g_ptr_array_add (launcher->new_blocks, block);
  return block;
}

guint8 *
gst_cl_launcher_map (
    GstClLauncher *launcher, GstClBlock *block, GstClAccess access)
{
  guint8 *contents = has_failed (launcher)
      ? NULL
      : gst_cl_block_map (block, access, launcher->reporter);

  launcher->failed |= !contents;
  return contents;
}

GstClBlock *
gst_cl_launcher_new_table (
    GstClLauncher *launcher, gconstpointer data, gsize size)
{
  GstClBlock *block =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_DATA, size);
  guint8 *contents = gst_cl_launcher_map (launcher, block, GST_CL_WRITE);

  if (!contents)
    return NULL;

  memcpy (contents, data, size);
  gst_cl_block_unmap (block, GST_CL_WRITE);
  g_ptr_array_add (launcher->tables,
      g_ptr_array_steal_index (
          launcher->new_blocks, launcher->new_blocks->len - 1));
  return block;
}

GstClPlane
gst_cl_launcher_new_plane (GstClLauncher *launcher, const GstClPlane *model)
{
  GstClPlane plane = *model;

  plane.layout.offset = 0;
  plane.layout.stride = GST_CL_ALIGNMENT *
      gst_cl_div_up (4 * gst_cl_plane_row_words (model), GST_CL_ALIGNMENT);
  plane.block = gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH,
      (guint64) plane.layout.stride * plane.layout.height);
  return plane;
}

GstClBlock *
gst_cl_launcher_new_band_scratch (GstClLauncher *launcher, guint64 size)
{
  return launcher->device->shape == GST_CL_SHAPE_CPU
      ? gst_cl_launcher_new_block (
            launcher, GST_CL_BLOCK_SCRATCH, size * launcher->device->bands)
      : NULL;
}

/* The turn comes before any claim, so its holder never waits for one. */
static void
set_turn (GstClLauncher *launcher, gboolean wanted)
{
  if (!launcher->device->uses_fences || launcher->has_turn == wanted)
    return;

  launcher->has_turn = wanted;
  if (wanted)
    g_mutex_lock (&launcher->device->turn);
  else
    g_mutex_unlock (&launcher->device->turn);
}

static Claim *
claim_block (GstClLauncher *launcher, GstClBlock *block)
{
  for (guint i = 0; i < launcher->claims->len; i++) {
    if (g_array_index (launcher->claims, Claim, i).block == block)
      return &g_array_index (launcher->claims, Claim, i);
  }

  set_turn (launcher, TRUE);
  if (!gst_cl_block_claim (block)) {
    set_turn (launcher, launcher->claims->len > 0);
    return NULL;
  }

  Claim claim = { gst_cl_block_ref (block) };
  g_array_append_val (launcher->claims, claim);
  return &g_array_index (launcher->claims, Claim, launcher->claims->len - 1);
}

gboolean
gst_cl_launcher_claim (GstClLauncher *launcher, GstClBlock *block)
{
  return claim_block (launcher, block) != NULL;
}

void
gst_cl_launcher_hold (GstClLauncher *launcher, GstClBlock *block)
{
  g_assert (launcher->current.held == NULL);
  launcher->current.held = gst_cl_block_ref (block);
}

/* The compute queue runs in order, so only a block's first use has to wait. */
static gboolean
prepare_blocks (GstClLauncher *launcher, const GstClArg *args, gsize n_args,
    GstClWaitList *waits, GstClWaitList *sources)
{
  for (gsize i = 0; i < n_args; i++) {
    g_autoptr (GstClCommand) source = NULL;

    if (!args[i].block)
      continue;

    Claim *claim = claim_block (launcher, args[i].block);
    g_assert (claim != NULL);
    if (claim->prepared[args[i].access] || claim->prepared[GST_CL_WRITE])
      continue;

    claim->prepared[args[i].access] = TRUE;
    if (!gst_cl_block_prepare (args[i].block, args[i].access, launcher->stream,
            waits, &source, launcher->reporter))
      return FALSE;
    if (source)
      sources->commands[sources->length++] = g_steal_pointer (&source);
  }
  return TRUE;
}

static cl_int
set_arguments (GstClBuiltKernel *kernel, const GstClArg *args, gsize n_args)
{
  cl_int code = CL_SUCCESS;
  cl_uint index = 0;

  for (const GstClArg *arg = args; arg < args + n_args && !code; arg++) {
    if (arg->value) {
      code = gst_cl_kernel_set_value (kernel, index++, arg->size, arg->value);
      continue;
    }

    cl_mem buffer = arg->block ? gst_cl_block_get_buffer (arg->block) : NULL;
    code = clSetKernelArg (kernel->handle, index++, sizeof (cl_mem), &buffer);
    if (arg->plane && !code) {
      code = gst_cl_kernel_set_value (
          kernel, index++, sizeof arg->plane->layout, &arg->plane->layout);
    }
  }
  return code;
}

/* Returns FALSE on failure. */
static gboolean
join_stream (GstClLauncher *launcher)
{
  g_autoptr (GError) error = NULL;

  if (!launcher->stream || !gst_cl_stream_is_callers (launcher->stream))
    gst_cl_stream_join (launcher->device, &launcher->stream, &error);
  gst_cl_reporter_report (launcher->reporter, error);
  return !error;
}

static void
launch_once (GstClLauncher *launcher, GstClBuiltKernel *kernel,
    const gsize *size, const GstClArg *args, gsize n_args)
{
  cl_command_queue queue = launcher->stream->queues[GST_CL_COMPUTE];
  g_autoptr (GError) error = NULL;
  g_auto (GstClWaitList) waits = { queue };
  g_auto (GstClWaitList) sources = { 0 };
  cl_event event = NULL;

  if (!prepare_blocks (launcher, args, n_args, &waits, &sources))
    return;

  if (!gst_cl_check (
          set_arguments (kernel, args, n_args), "clSetKernelArg", &error) ||
      !gst_cl_check (clEnqueueNDRangeKernel (queue, kernel->handle, 2, NULL,
                         size, kernel->group, GST_CL_WAIT_LIST (&waits),
                         launcher->device->uses_fences ? NULL : &event),
          "clEnqueueNDRangeKernel", &error)) {
    gst_cl_reporter_report (launcher->reporter, error);
    return;
  }

  g_autoptr (GstClCommand) command = gst_cl_command_new (launcher->stream,
      GST_CL_COMPUTE, event, "clEnqueueNDRangeKernel", launcher->reporter);
  for (guint i = 0; i < sources.length; i++)
    gst_cl_command_add_input (command, sources.commands[i]);
  gst_cl_command_add_input (command, launcher->current.last_kernel);
  gst_cl_command_replace (&launcher->current.last_kernel, command);

  for (gsize i = 0; i < n_args; i++) {
    if (args[i].block)
      gst_cl_block_record (args[i].block, args[i].access, command);
  }
}

static gint
count_parts (GstClDevice *device, guint64 taps)
{
  guint64 each = PART_TAPS;

  if (device->shape == GST_CL_SHAPE_CPU) {
    each = g_atomic_int_get (&device->streams_in_use) > 1 ? SHARED_CPU_PART_TAPS
                                                          : LONE_CPU_PART_TAPS;
  }
  return (gint) MIN (
      taps / each / MAX (device->info.compute_units, 1) + 1, MAX_PARTS);
}

static void
launch_parts (GstClLauncher *launcher, GstClBuiltKernel *kernel, gsize *size,
    guint64 taps, const GstClArg *args, gsize n_args)
{
  GstClArg *all = g_newa (GstClArg, n_args + 1);
  gint count = count_parts (launcher->device, taps);
  g_autoptr (GError) error = NULL;

  if (kernel->group[0] > 1) {
    gint groups = (gint) (size[1] / kernel->group[1]);
    gint each = gst_cl_div_up (groups, count);

    count = gst_cl_div_up (groups, each);
    size[1] = each * kernel->group[1];
  }

  memcpy (all, args, n_args * sizeof *args);
  for (gint i = 0; i < count && !has_failed (launcher); i++) {
    /* Else a driver may give the device all parts as one job. */
    if (i > 0 &&
        !gst_cl_check (clFlush (launcher->stream->queues[GST_CL_COMPUTE]),
            "clFlush", &error)) {
      gst_cl_reporter_report (launcher->reporter, error);
      return;
    }
    all[n_args] = (GstClArg) GST_CL_INT (i, count);
    launch_once (launcher, kernel, size, all, n_args + 1);
  }
}

static void
launch (GstClLauncher *launcher, const gchar *name, const GstClSampleType *type,
    gint columns, gint rows, guint64 taps, const GstClArg *args, gsize n_args)
{
  if (has_failed (launcher) || !join_stream (launcher))
    return;

  GstClBuiltKernel *kernel =
      gst_cl_kernels_find (launcher->kernels, name, type);
  if (!kernel) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "There is no kernel \"%s\". This is a bug; please report it.", name);
    return;
  }

  const gsize *group = kernel->group;
  gsize size[2] = { MIN (launcher->device->bands, (guint) rows), 1 };
  if (group[0] > 1) {
    size[0] = gst_cl_div_up (columns, (gint) group[0]) * group[0];
    size[1] = gst_cl_div_up (rows, (gint) group[1]) * group[1];
  }

  if (taps > 0)
    launch_parts (launcher, kernel, size, taps, args, n_args);
  else
    launch_once (launcher, kernel, size, args, n_args);
}

void
gst_cl_launch_with_args (GstClLauncher *launcher, const gchar *name,
    gint columns, gint rows, guint64 taps, const GstClArg *args, gsize n_args)
{
  const GstClArg *first = args;

  while (!first->plane) {
    first++;
    g_assert (first < args + n_args);
  }
  launch (
      launcher, name, &first->plane->type, columns, rows, taps, args, n_args);
}

void
gst_cl_launcher_copy_plane (
    GstClLauncher *launcher, const GstClPlane *in, const GstClPlane *out)
{
  gint words = gst_cl_plane_row_words (in);
  const GstClArg args[] = { GST_CL_IN (in), GST_CL_OUT (out),
    GST_CL_INT (words) };

  launch (launcher, "copy", &copy_type, gst_cl_div_up (words, 4),
      in->layout.height, 0, args, G_N_ELEMENTS (args));
}

GstClBlock *
gst_cl_launcher_new_result (GstClLauncher *launcher, gsize size, gsize *offset,
    guint n_calls, GstClResultFunc func, gpointer user_data)
{
  return gst_cl_results_begin (
      launcher->results, size, offset, n_calls, func, user_data);
}

/* Frees a place in the ring for the current frame. */
static void
advance_ring (GstClLauncher *launcher)
{
  Frame *oldest = &launcher->unfinished[launcher->oldest];

  launcher->failed |= !gst_cl_command_wait (oldest->download);
  launcher->failed |= !gst_cl_command_wait (oldest->last_kernel);
  g_clear_pointer (&oldest->download, gst_cl_command_unref);
  g_clear_pointer (&oldest->last_kernel, gst_cl_command_unref);
  g_clear_pointer (&oldest->held, gst_cl_block_unref);

  *oldest = launcher->current;
  launcher->current = (Frame){ 0 };
  launcher->oldest = (launcher->oldest + 1) % MAX_UNFINISHED;
}

gboolean
gst_cl_launcher_submit (GstClLauncher *launcher, GstClBlock *download)
{
  g_autoptr (GError) error = NULL;

  if (launcher->device->uses_fences) {
    /* Mostly a download has closed it. Else the wait for that frame would, and
     * then take as long as all frames after it. */
    guint previous = (launcher->oldest + MAX_UNFINISHED - 1) % MAX_UNFINISHED;

    gst_cl_command_close_fence (launcher->unfinished[previous].last_kernel);
  } else if (launcher->current.last_kernel) {
    /* Before the claims end: other queues may then wait for our kernels. */
    gst_cl_check (
        clFlush (launcher->stream->queues[GST_CL_COMPUTE]), "clFlush", &error);
  }
  g_array_set_size (launcher->claims, 0);
  gst_cl_reporter_report (launcher->reporter, error);

  gst_cl_results_end (launcher->results, !has_failed (launcher));
  if (download && !has_failed (launcher))
    launcher->current.download =
        gst_cl_block_prefetch (download, launcher->reporter);

  set_turn (launcher, FALSE);
  g_ptr_array_set_size (launcher->new_blocks, 0);
  advance_ring (launcher);
  return !has_failed (launcher);
}

gboolean
gst_cl_launcher_drain (GstClLauncher *launcher)
{
  for (guint i = 0; i < MAX_UNFINISHED; i++)
    advance_ring (launcher);
  return !has_failed (launcher);
}
