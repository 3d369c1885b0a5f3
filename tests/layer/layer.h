/* An OpenCL layer that stands between the plugin and any driver. Tests link
 * with it, and so steer the same copy that the ICD loader loads.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <CL/cl.h>
#include <glib.h>

/* Call this before the process first uses OpenCL. */
void layer_install (void);
/* Whether the ICD loader has taken the layer; some know nothing of layers. */
gboolean layer_is_loaded (void);

typedef enum {
  /* The call returns the code, and does nothing but release. */
  FAULT_IN_CALL,
  /* A kernel, read or write is accepted but never runs. Only its event has the
   * code, and commands that wait for it succeed. If it has no event, the
   * context is lost, as on NVIDIA: every later event has the code. */
  FAULT_IN_EVENT,
} FaultKind;

#define LAYER_FAULT_NAME "CL_OUT_OF_RESOURCES"

/* Fails the @nth chance from now, counting from 1; 0 fails none. From the
 * first use on, each event is pending at its first query and at no other, so
 * that the count of calls does not depend on the device's speed. */
void layer_arm_fault (FaultKind kind, guint nth);
/* The call that has failed since, or NULL. */
const gchar *layer_get_failed_call (void);
gboolean layer_context_is_lost (void);

/* Contexts, queues, buffers, programs, kernels and events not yet released. */
gint layer_count_objects (void);
gint layer_count_builds (void);

/* The two ways in which data reaches a device: a copy from the host, and the
 * end of a mapping. */
gint layer_count_writes (void);
gint layer_count_unmaps (void);

/* Maps and unmaps at which Rusticl, or Intel's driver from Meteor Lake on,
 * would copy the buffer: those of one that is not whole pages of the host's. */
gint layer_count_copying_maps (void);
/* From now on they are those at which Mali would: of any buffer that was not
 * made with CL_MEM_ALLOC_HOST_PTR. */
void layer_copy_as_mali (void);
gint layer_count_maps (void);
/* Those that ask for the buffer's contents. */
gint layer_count_reading_maps (void);
gint layer_count_reads (void);
gint layer_count_launches (void);
/* The most launches that have gone to the driver with no flush between. */
gint layer_count_longest_batch (void);

/* In all buffers that are not released. Beyond the limit, creating one fails.
 */
gint64 layer_count_bytes (void);
void layer_limit_bytes (gint64 limit);

/* Makes each launch or build take this much longer. */
void layer_slow_launches (gulong microseconds);
void layer_slow_builds (gulong microseconds);
/* Those that are in that delay now. */
gint layer_count_slowed_builds (void);

/* The kernels that the calling thread launches from now on do not run until
 * they are released. */
void layer_hold_kernels (void);
void layer_release_kernels (void);

/* From now on a map waits for its events inside the call, as Intel's does. */
void layer_block_maps (void);

typedef struct {
  const gchar *name;
  /* Each of these is the real device's if 0. Limits are enforced. */
  cl_device_type type;
  cl_uint compute_units;
  gsize max_group_size;
  /* Of every kernel, as CL_KERNEL_WORK_GROUP_SIZE. */
  gsize kernel_group_size;
  cl_ulong local_memory, max_allocation;
  gboolean discrete;
  /* Only reported. */
  cl_ulong memory;
  const gchar *profile, *extensions, *driver_version;
  cl_device_fp_config floats;
  /* Text for the compiler to read before each program. */
  const gchar *prelude;
  /* Its compiler ignores #line and calls the text <kernel>, as NVIDIA's does.
   */
  gboolean ignores_lines;
} LayerDevice;

/* From now on these are the only devices, and the first real one does their
 * work. The array must last. */
void layer_imitate (const LayerDevice *devices, guint count);

/* From now on every device imports memory, and has the 16 bytes of @uuid, which
 * must last. */
void layer_imitate_card (const guint8 *uuid);

/* From now on @func is called whenever devices are listed. */
void layer_call_at_listing (void (*func) (void));

/* From now on every platform has this name, which must last. */
void layer_name_platform (const gchar *name);

/* From now on a program's binary is a number that only this process knows, and
 * the process aborts if it is given any other, as a driver might. */
void layer_imitate_binaries (void);
gint layer_count_loaded_binaries (void);

/* From now on the driver makes a context and builds a program only once, which
 * makes a restart take milliseconds. */
void layer_reuse_builds (void);
