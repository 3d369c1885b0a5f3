/* The launches that make one frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclprogram.h"
#include "gstclresults.h"

G_BEGIN_DECLS

/* Belongs to one thread, and serves one frame after another. After a failure
 * every call does nothing and blocks come back NULL, so callers need no checks.
 */
typedef struct _GstClJob GstClJob;

typedef struct {
  GstClBlock *block;
  GstClAccess access;
  const GstClPlane *plane;
  gconstpointer value;
  gsize size;
} GstClArg;

/* clang-format off */
/* A plane is two kernel parameters, which INPUT () and OUTPUT () declare. */
#define GST_CL_IN(p) { (p)->block, GST_CL_READ, (p) }
#define GST_CL_OUT(p) { (p)->block, GST_CL_WRITE, (p) }
/* A block is one pointer; CONTENTS () steps over its guard. */
#define GST_CL_BLOCK_IN(b) { (b), GST_CL_READ }
#define GST_CL_BLOCK_OUT(b) { (b), GST_CL_WRITE }
/* A scalar or vector: GST_CL_VALUES (cl_int, x, y) is an int2. */
#define GST_CL_VALUES(type, ...) \
  { .value = (const type[]) { __VA_ARGS__ }, \
    .size = sizeof ((const type[]) { __VA_ARGS__ }) }
#define GST_CL_INT(...) GST_CL_VALUES (cl_int, __VA_ARGS__)
#define GST_CL_FLOAT(...) GST_CL_VALUES (cl_float, __VA_ARGS__)

/* Launches the kernel @name, as compiled for the first plane among its
 * arguments. A GRID_KERNEL gets at least @columns by @rows work-items; a
 * BAND_KERNEL gets the device's number of bands, or @rows if that is less. */
#define gst_cl_job_run(job, name, columns, rows, ...) \
  gst_cl_job_launch (job, name, columns, rows, \
      (const GstClArg[]) { __VA_ARGS__ }, \
      G_N_ELEMENTS (((const GstClArg[]) { __VA_ARGS__ })))
/* clang-format on */

void gst_cl_job_launch (GstClJob *job, const gchar *name, gint columns,
    gint rows, const GstClArg *args, gsize n_args);

GstClDevice *gst_cl_job_get_device (GstClJob *job);

/* New blocks last until the frame is submitted, or longer with a reference. */
GstClBlock *gst_cl_job_new_block (
    GstClJob *job, GstClBlockKind kind, guint64 size);
GstClBlock *gst_cl_job_new_table (
    GstClJob *job, gconstpointer data, gsize size);
/* Scratch of the size and type of @model. */
GstClPlane gst_cl_job_new_plane (GstClJob *job, const GstClPlane *model);

void gst_cl_job_copy_plane (
    GstClJob *job, const GstClPlane *in, const GstClPlane *out);

/* Room for @size bytes at *@offset in the returned block. Another thread calls
 * @func with them once this frame's kernels have run: in order, and before a
 * drain ends. At most once a frame. Takes @user_data, for g_free (). */
GstClBlock *gst_cl_job_new_result (GstClJob *job, gsize size, gsize *offset,
    GstClResultFunc func, gpointer user_data);

/* Ends the stream with an error, whose text names the cause and the cure. */
void gst_cl_job_fail (GstClJob *job, GstClError code, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);

/* The rest is for the base class. */

GstClJob *gst_cl_job_new (GstClDevice *device, GstClReporter *reporter);
void gst_cl_job_free (GstClJob *job);

/* Makes @source the program for planes of @type, building it if need be. */
gboolean gst_cl_job_load (
    GstClJob *job, const GstClSource *source, const GstClSampleType *type);

/* Returns FALSE if the CPU is using @block and the device therefore cannot. */
gboolean gst_cl_job_claim (GstClJob *job, GstClBlock *block);

/* As gst_cl_block_map (); @block may be NULL after a failure. */
guint8 *gst_cl_job_map (GstClJob *job, GstClBlock *block, GstClAccess access);

/* Keeps @block out of recycling until this frame has finished. */
void gst_cl_job_hold (GstClJob *job, GstClBlock *block);

/* Ends the frame and starts the download of @download, unless that is NULL.
 * Waits only if too many frames are unfinished. Returns FALSE on failure. */
gboolean gst_cl_job_submit (GstClJob *job, GstClBlock *download);

/* Waits for all frames. Returns FALSE on failure. */
gboolean gst_cl_job_drain (GstClJob *job);

G_END_DECLS
