/* The OpenCL buffers behind a block, and the commands that use them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstclcommand.h"

/* The host side starts at a multiple of this. */
#define GST_CL_PAGE 4096
/* Contents, and the rows of scratch planes, start at a multiple of this. */
#define GST_CL_ALIGNMENT 128

/* Its user locks it. */
typedef struct {
  cl_mem buffer;
  gsize capacity;
  /* Where memory is not shared: page-locked memory, mapped for good. */
  cl_mem pinned;
  gpointer pinned_mapping;
  /* Within that mapping, or the mapping of @buffer while the CPU has it. */
  guint8 *host;

  /* The latest command on each queue that touches it, even from an earlier
   * life: storage is recycled without waiting. */
  GPtrArray *uses;
  /* The latest that changed the device's side. */
  GstClCommand *writer;
  /* That of the writer. */
  GstClStream *stream;

  /* In the device's statistics. Such storage is recycled apart, or the number
   * of results under way would change the count. */
  gboolean counted;

  /* While it is idle. */
  GList link;
  gint64 idle_since;
} GstClStorage;

typedef enum {
  /* Its transfers count in the device's statistics. */
  GST_CL_BLOCK_FRAME,
  /* The same, for the CPU to fill. */
  GST_CL_BLOCK_NEW_FRAME,
  /* A table for a kernel, or a result from one. */
  GST_CL_BLOCK_DATA,
  /* Never seen by the CPU. */
  GST_CL_BLOCK_SCRATCH,
} GstClBlockKind;

typedef enum {
  GST_CL_READ,
  /* May also read: bytes that are not written keep their value. */
  GST_CL_WRITE,
} GstClAccess;

/* @capacity is a multiple of GST_CL_PAGE. */
GstClStorage *gst_cl_storage_new (
    GstClDevice *device, gsize capacity, gboolean pinned, GError **error);
/* Waits for its uses. */
void gst_cl_storage_free (GstClStorage *storage);

/* Adds what a command with this @access to the device's side must wait for. */
void gst_cl_storage_add_waits (
    GstClStorage *storage, GstClAccess access, GstClWaitList *waits);
/* Notes that command, once it is enqueued. */
void gst_cl_storage_record (
    GstClStorage *storage, GstClAccess access, GstClCommand *command);

/* Whether a command that uses it is not known to have ended. */
gboolean gst_cl_storage_is_busy (GstClStorage *storage);
/* Whether the calling thread can use it without waiting for another stream. */
gboolean gst_cl_storage_is_free_for_caller (GstClStorage *storage);
/* For such storage. Moves its next transfer to queues where that holds up no
 * other stream, and waits for none. */
void gst_cl_storage_adopt (GstClStorage *storage);
