/* One launch: its claims, its arguments and its parts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllauncher-private.h"

#include <string.h>

/* Taps in one part, for each compute unit: a few milliseconds of a CPU's core,
 * and a tenth of a second of the slowest GPUs. */
#define PART_TAPS (1 << 25)
/* A CPU has no watchdog, but serves no other stream during a part. */
#define LONE_CPU_PART_TAPS (1 << 28)
#define SHARED_CPU_PART_TAPS (1 << 23)
/* Waiting for a frame recurses through its launches. */
#define MAX_PARTS 1024

static Claim *
claim_block (GstClLauncher *launcher, GstClBlock *block)
{
  for (guint i = 0; i < launcher->claims->len; i++) {
    if (g_array_index (launcher->claims, Claim, i).block == block)
      return &g_array_index (launcher->claims, Claim, i);
  }

  if (!gst_cl_block_claim (block))
    return NULL;

  Claim claim = { block };
  g_ptr_array_add (launcher->held_blocks, gst_cl_block_ref (block));
  g_array_append_val (launcher->claims, claim);
  return &g_array_index (launcher->claims, Claim, launcher->claims->len - 1);
}

gboolean
gst_cl_launcher_claim (GstClLauncher *launcher, GstClBlock *block)
{
  return claim_block (launcher, block) != NULL;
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
set_picture (GstClBuiltKernel *kernel, cl_uint index, GstClPicture picture)
{
  for (guint i = picture.n_planes; i < GST_CL_MAX_PLANES; i++)
    picture.planes[i] = picture.planes[i - 1];
  return gst_cl_kernel_set_value (
      kernel, index, GST_CL_PICTURE_BYTES, &picture);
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
    if (arg->picture && !code)
      code = set_picture (kernel, index++, *arg->picture);
  }
  return code;
}

GstClStream *
gst_cl_launcher_get_stream (GstClLauncher *launcher)
{
  g_autoptr (GError) error = NULL;

  if (!launcher->stream || !gst_cl_stream_is_callers (launcher->stream))
    gst_cl_stream_join (launcher->device, &launcher->stream, &error);
  gst_cl_reporter_report (launcher->reporter, error);
  return error ? NULL : launcher->stream;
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

  gst_cl_launcher_set_driver_lock (launcher, TRUE);
  if (!prepare_blocks (launcher, args, n_args, &waits, &sources))
    return;

  if (!gst_cl_check (
          set_arguments (kernel, args, n_args), "clSetKernelArg", &error) ||
      !gst_cl_check (clEnqueueNDRangeKernel (queue, kernel->handle, 3, NULL,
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
  GstClPicture filtered = gst_cl_picture_skip_unfiltered (args[0].picture);
  gint count = count_parts (launcher->device, taps);
  g_autoptr (GError) error = NULL;

  if (kernel->group[0] > 1) {
    gint groups = (gint) (size[1] / kernel->group[1]);
    gint each = gst_cl_div_up (groups, count);

    count = gst_cl_div_up (groups, each);
    size[1] = each * kernel->group[1];
  }

  memcpy (all, args, n_args * sizeof *args);
  for (gint i = 0; i < count && !gst_cl_launcher_has_failed (launcher); i++) {
    /* Else a driver may give the device all parts as one job. */
    if (i > 0 &&
        !gst_cl_check (clFlush (launcher->stream->queues[GST_CL_COMPUTE]),
            "clFlush", &error)) {
      gst_cl_reporter_report (launcher->reporter, error);
      return;
    }
    all[n_args] = (GstClArg) GST_CL_INT (i, count);
    launch_once (launcher, kernel, size, all, n_args + 1);
    /* The first part has copied the other planes. */
    all[0].picture = &filtered;
  }
}

static void
launch (GstClLauncher *launcher, const gchar *name, GstClGrid grid,
    const GstClArg *args, gsize n_args)
{
  const GstClPicture *picture =
      grid.loaded_for ? grid.loaded_for : args[0].picture;
  guint depth = picture->n_planes;
  GstClSampleType type =
      gst_cl_plane_get_sample_type (&picture->planes[depth - 1]);

  while (depth > 0 && picture->planes[depth - 1].is_skipped)
    depth--;
  if (depth == 0 || gst_cl_launcher_has_failed (launcher) ||
      !gst_cl_launcher_get_stream (launcher))
    return;

  GstClBuiltKernel *kernel =
      gst_cl_kernels_find (launcher->kernels, name, &type);
  if (!kernel) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "There is no kernel \"%s\". This is a bug; please report it.", name);
    return;
  }

  /* A pass that filters nothing may still have planes to copy. */
  grid.columns = MAX (grid.columns, 1);
  grid.rows = MAX (grid.rows, 1);

  const gsize *group = kernel->group;
  gsize size[3] = { MIN (launcher->device->bands, (guint) grid.rows), 1, 1 };
  if (group[0] > 1) {
    size[0] = gst_cl_div_up (grid.columns, (gint) group[0]) * group[0];
    size[1] = gst_cl_div_up (grid.rows, (gint) group[1]) * group[1];
    size[2] = grid.is_flat ? 1 : depth;
  }

  if (grid.taps > 0)
    launch_parts (launcher, kernel, size, grid.taps, args, n_args);
  else
    launch_once (launcher, kernel, size, args, n_args);
}

/* Launches for plane @index alone, as the first of each picture. */
static void
launch_woven (GstClLauncher *launcher, const gchar *name, GstClGrid grid,
    guint index, const GstClArg *args, gsize n_args)
{
  GstClArg own[GST_CL_KNOWN_ARGS];
  union {
    guint8 each[GST_CL_MAX_VALUE_BYTES];
    GstClPicture picture;
  } room[GST_CL_KNOWN_ARGS] = { 0 };

  g_assert (n_args <= G_N_ELEMENTS (own));
  memcpy (own, args, n_args * sizeof *args);
  for (gsize i = 0; i < n_args; i++) {
    gsize size = args[i].size / GST_CL_MAX_PLANES;

    if (args[i].picture) {
      room[i].picture = *args[i].picture;
      room[i].picture.planes[0] = args[i].picture->planes[index];
      room[i].picture.n_planes = 1;
      own[i].picture = &room[i].picture;
    } else if (args[i].is_each) {
      own[i].value = memcpy (
          room[i].each, (const guint8 *) args[i].value + index * size, size);
    }
  }
  launch (launcher, name, grid, own, n_args);
}

void
gst_cl_launch_grid (GstClLauncher *launcher, const gchar *name, GstClGrid grid,
    const GstClArg *args, gsize n_args)
{
  if (grid.is_flat || !gst_cl_picture_is_woven (args[0].picture)) {
    launch (launcher, name, grid, args, n_args);
  } else {
    launch_woven (launcher, name, grid, 0, args, n_args);
    launch_woven (launcher, name, grid, 1, args, n_args);
  }
}
