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

/* Makes each launch take this much longer. */
void layer_slow_launches (gulong microseconds);

typedef struct {
  const gchar *name;
  /* Each of these is the real device's if 0. Limits are enforced. */
  cl_device_type type;
  gsize max_group_size;
  cl_ulong local_memory, max_allocation;
  gboolean discrete;
  /* Only reported. */
  cl_ulong memory;
} LayerDevice;

/* From now on these are the only devices, and the first real one does their
 * work. The array must last. */
void layer_imitate (const LayerDevice *devices, guint count);

/* From now on the driver makes a context and builds a program only once, which
 * makes a restart take milliseconds. */
void layer_reuse_builds (void);
