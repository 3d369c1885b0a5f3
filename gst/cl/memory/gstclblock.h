/* Bytes that the CPU and the device both use, moved only when they must be.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstorage.h"

/* Thread-safe for any number of readers; a writer must be alone. Failures go
 * to the reporter passed in, or to that of the command that failed. */
typedef struct _GstClBlock GstClBlock;

/* The contents are undefined. Returns NULL on failure. */
GstClBlock *gst_cl_block_new (GstClDevice *device, GstClBlockKind kind,
    guint64 size, GstClReporter *reporter);
GstClBlock *gst_cl_block_ref (GstClBlock *block);
void gst_cl_block_unref (GstClBlock *block);

GstClDevice *gst_cl_block_get_device (GstClBlock *block);
gsize gst_cl_block_get_size (GstClBlock *block);

/* Forgets the contents, so that they are never transferred. */
void gst_cl_block_discard (GstClBlock *block);

/* The CPU's side. Mapping waits, downloads if it must, and returns NULL if
 * anything that led to the contents has failed. */
guint8 *gst_cl_block_map (
    GstClBlock *block, GstClAccess access, GstClReporter *reporter);
void gst_cl_block_unmap (GstClBlock *block, GstClAccess access);
gboolean gst_cl_block_is_mapped (GstClBlock *block);

/* Sets *@mapped, an atomic integer in an atomic rc box, to whether the CPU maps
 * the present contents, as soon as that is known. */
void gst_cl_block_watch (GstClBlock *block, gint *mapped);

/* Starts the download that a map would need. Returns the command after which
 * the CPU can read, or NULL. */
GstClCommand *gst_cl_block_prefetch (
    GstClBlock *block, GstClReporter *reporter);

/* Fills a new block's device side from @data, and waits for that. Returns FALSE
 * if it did not, as where memory is shared and a plain copy is the way. */
gboolean gst_cl_block_upload_from (
    GstClBlock *block, gconstpointer data, GstClReporter *reporter);

/* The device's side, for launchers. A claim holds off maps, and so lasts only
 * while commands are enqueued. It fails if memory is shared and the CPU has it.
 * Defer reports for as long as it lasts. */
gboolean gst_cl_block_claim (GstClBlock *block);
void gst_cl_block_unclaim (GstClBlock *block);

/* Brings a claimed block to the device. The next kernel of @stream must wait
 * for @waits, and its result depends on *@source. */
gboolean gst_cl_block_prepare (GstClBlock *block, GstClAccess access,
    GstClStream *stream, GstClWaitList *waits, GstClCommand **source,
    GstClReporter *reporter);
/* The contents start GST_CL_GUARD bytes into the buffer. */
cl_mem gst_cl_block_get_buffer (GstClBlock *block);
/* Notes that the kernel @command uses a prepared block. */
void gst_cl_block_record (
    GstClBlock *block, GstClAccess access, GstClCommand *command);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBlock, gst_cl_block_unref)

/* Makes *@kept a reference to @block. Either can be NULL. */
static inline void
gst_cl_block_replace (GstClBlock **kept, GstClBlock *block)
{
  GstClBlock *old = *kept;

  *kept = block ? gst_cl_block_ref (block) : NULL;
  g_clear_pointer (&old, gst_cl_block_unref);
}
