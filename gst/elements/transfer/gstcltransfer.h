/* What clupload and cldownload share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclstreaming.h"
#include "gstclbridge.h"

typedef struct {
  GstClFilter parent;

  /* Under the sink pad's stream lock. */
  gboolean has_cuda_caps;
  /* The base's, from the first caps until the stop. */
  GstClLauncher *launcher;
  GstClBridge *bridge;
  /* Why the latest frame went through the host, if it did. */
  const gchar *obstacle;
} GstClTransfer;

/* On plain caps it is a filter that does nothing. */
typedef struct {
  GstClFilterClass parent_class;

  /* The pad that can have CUDA memory. */
  GstPadDirection cuda_side;
  /* For the frames of CUDA caps. */
  GstClMoveFunc move;
} GstClTransferClass;

#define GST_TYPE_CL_TRANSFER (gst_cl_transfer_get_type ())
#define GST_CL_TRANSFER(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CL_TRANSFER, GstClTransfer)
GType gst_cl_transfer_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClTransfer, gst_object_unref)

/* Sets @cuda_side, and adds the pads. @formats are those of CUDA memory, as
 * caps list them; NULL allows all of ours. */
void gst_cl_transfer_class_add_pads (
    GstClTransferClass *klass, GstPadDirection cuda_side, const gchar *formats);

/* Whether structure @index of @caps names CUDA memory, and not just any. */
gboolean gst_cl_caps_name_cuda (const GstCaps *caps, guint index);

/* Whether the bridge takes @buffer. The log says so whenever that changes. */
gboolean gst_cl_transfer_stays_on_card (GstClTransfer *self, GstBuffer *buffer);
