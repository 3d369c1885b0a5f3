/* An element's way to the device: its programs, its tables and its launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/compiling/gstclkernels.h"
#include "gstclresults.h"

/* Belongs to one thread, and serves one frame after another. After a failure
 * every call does nothing and blocks come back NULL, so callers need no checks.
 */
typedef struct _GstClLauncher GstClLauncher;

typedef struct {
  GstClBlock *block;
  GstClAccess access;
  const GstClPicture *picture;
  gconstpointer value;
  gsize size;
  gboolean is_each;
} GstClArg;

/* What a launch covers. A GRID_KERNEL gets at least @columns by @rows
 * work-items for each plane; a BAND_KERNEL gets the device's number of bands,
 * or @rows if that is less. */
typedef struct {
  gint columns, rows;
  /* Unless 0, about how many samples the kernel weighs in all. It is then
   * launched in parts, so that a watchdog or another stream is served in
   * between. Its last parameter is a Part; see kernels/common/part.cl. */
  guint64 taps;
  /* Not repeated for each plane: the kernel sees to all, woven ones too. */
  gboolean is_flat;
  /* The picture for which its program was loaded, if not the first argument. */
  const GstClPicture *loaded_for;
} GstClGrid;

/* clang-format off */
/* For the kernel's PICTURE_IN () and PICTURE_OUT (). */
#define GST_CL_IN(p) { (p)->block, GST_CL_READ, (p) }
#define GST_CL_OUT(p) { (p)->block, GST_CL_WRITE, (p) }
/* A block is one pointer; CONTENTS () steps over its guard. */
#define GST_CL_BLOCK_IN(b) { (b), GST_CL_READ }
#define GST_CL_BLOCK_OUT(b) { (b), GST_CL_WRITE }
/* A variable of one of OpenCL's types, such as cl_int2. */
#define GST_CL_VALUE(v) { .value = &(v), .size = sizeof (v) }
/* An array of GST_CL_MAX_PLANES such values, one for each plane. */
#define GST_CL_EACH(v) { .value = (v), .size = sizeof (v), .is_each = TRUE }
/* A scalar or vector: GST_CL_VALUES (cl_int, x, y) is an int2. */
#define GST_CL_VALUES(type, ...) \
  { .value = (const type[]) { __VA_ARGS__ }, \
    .size = sizeof ((const type[]) { __VA_ARGS__ }) }
#define GST_CL_INT(...) GST_CL_VALUES (cl_int, __VA_ARGS__)
#define GST_CL_FLOAT(...) GST_CL_VALUES (cl_float, __VA_ARGS__)

#define GST_CL_ARGS(...) (const GstClArg[]) { __VA_ARGS__ }, \
  G_N_ELEMENTS (((const GstClArg[]) { __VA_ARGS__ }))

/* Launches the kernel @name for all planes of the picture that is its first
 * argument. Woven planes take a launch each, and skipped ones none. */
#define gst_cl_launch(launcher, name, columns, rows, ...) \
  gst_cl_launch_grid (launcher, name, (GstClGrid) { columns, rows }, \
      GST_CL_ARGS (__VA_ARGS__))
#define gst_cl_launch_in_parts(launcher, name, columns, rows, taps, ...) \
  gst_cl_launch_grid (launcher, name, \
      (GstClGrid) { columns, rows, (taps) + 1 }, GST_CL_ARGS (__VA_ARGS__))
#define gst_cl_launch_flat(launcher, name, columns, rows, ...) \
  gst_cl_launch_grid (launcher, name, (GstClGrid) { columns, rows, 0, TRUE }, \
      GST_CL_ARGS (__VA_ARGS__))
/* clang-format on */

void gst_cl_launch_grid (GstClLauncher *launcher, const gchar *name,
    GstClGrid grid, const GstClArg *args, gsize n_args);

GstClDevice *gst_cl_launcher_get_device (GstClLauncher *launcher);
gboolean gst_cl_launcher_has_cpu_shape (GstClLauncher *launcher);
/* Height of the work-groups of every GRID_KERNEL. */
gint gst_cl_launcher_get_group_rows (GstClLauncher *launcher);

/* For configuring. Makes the kernels of kernels/@program, a static string,
 * ready for pictures like @picture by the next frame. */
void gst_cl_launcher_load (
    GstClLauncher *launcher, const gchar *program, const GstClPicture *picture);
/* The same if it is @needed. Else other settings would need it, and a live
 * stream builds it in the background, so that a later change does not stall. */
void gst_cl_launcher_offer (GstClLauncher *launcher, const gchar *program,
    const GstClPicture *picture, gboolean needed);
/* For configuring. The table lasts until the filter is configured again. */
GstClBlock *gst_cl_launcher_new_table (
    GstClLauncher *launcher, gconstpointer data, gsize size);

/* New blocks last until the frame is submitted, or longer with a reference. */
GstClBlock *gst_cl_launcher_new_block (
    GstClLauncher *launcher, GstClBlockKind kind, guint64 size);
/* A block that holds a copy of @data. */
GstClBlock *gst_cl_launcher_new_data (
    GstClLauncher *launcher, gconstpointer data, gsize size);
/* Makes *@kept such a block, or NULL on failure. */
void gst_cl_launcher_keep_table (
    GstClLauncher *launcher, GstClBlock **kept, gconstpointer data, gsize size);

/* Scratch of the size and type of @model, with no room for a skipped plane. */
GstClPicture gst_cl_launcher_new_picture (
    GstClLauncher *launcher, const GstClPicture *model);
/* Scratch of @size bytes for each band. The GPU's shape has none: NULL. */
GstClBlock *gst_cl_launcher_new_band_scratch (
    GstClLauncher *launcher, guint64 size);

/* Room for @size bytes at *@offset in the returned block. Another thread calls
 * @func with them, @n_calls times, once this frame's kernels have run: in
 * order, and before EOS. At most once a frame. Takes @user_data, for g_free ().
 */
GstClBlock *gst_cl_launcher_new_result (GstClLauncher *launcher, gsize size,
    gsize *offset, guint n_calls, GstClResultFunc func, gpointer user_data);

/* Has the download of @block start as this frame is submitted, so that a later
 * map need not wait for later frames. For one new block, in a frame that is
 * only measured. */
void gst_cl_launcher_read_later (GstClLauncher *launcher, GstClBlock *block);

/* For a filter whose programs are its user's. */
GstClKernels *gst_cl_launcher_get_kernels (GstClLauncher *launcher);

/* Ends the stream with an error, whose text names the cause and the cure. */
void gst_cl_launcher_fail (GstClLauncher *launcher, GstClError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* The rest is for the base class. */

/* @owner is kept alive while a result is handed over. */
GstClLauncher *gst_cl_launcher_new (
    GstClDevice *device, GstClReporter *reporter, GObject *owner);
void gst_cl_launcher_free (GstClLauncher *launcher);

/* That of the calling thread, or NULL on failure. */
GstClStream *gst_cl_launcher_get_stream (GstClLauncher *launcher);
GstClReporter *gst_cl_launcher_get_reporter (GstClLauncher *launcher);
GstClResults *gst_cl_launcher_get_results (GstClLauncher *launcher);

/* Lets go of the tables and programs of the last configuration. */
void gst_cl_launcher_begin_configure (GstClLauncher *launcher);

/* Returns FALSE if the CPU is using @block and the device therefore cannot. */
gboolean gst_cl_launcher_claim (GstClLauncher *launcher, GstClBlock *block);

/* As gst_cl_block_map (); @block may be NULL after a failure. */
guint8 *gst_cl_launcher_map (
    GstClLauncher *launcher, GstClBlock *block, GstClAccess access);

/* Ends the frame and starts the download of @download, unless that is NULL.
 * Waits only if too many frames are unfinished. Returns FALSE on failure. */
gboolean gst_cl_launcher_submit (GstClLauncher *launcher, GstClBlock *download);

/* Waits for all frames, but not for their results. Returns FALSE on failure. */
gboolean gst_cl_launcher_drain (GstClLauncher *launcher);
