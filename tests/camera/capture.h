/* Runs filters on the kernel's vivid test camera and records what passes.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "support/suite.h"

#define CAPTURE_RATE 25

typedef struct {
  gchar *label;
  /* Holds `camera` and `sink`. */
  GstElement *pipeline;
  GstVideoInfo info;

  /* The rest is complete after capture_finish(). */

  /* A Picture of each frame as it left the camera. */
  GPtrArray *inputs;
  /* Every buffer that reached the sink, held as a slow consumer would. */
  GPtrArray *outputs;
  /* The set of memories that the camera has sent. */
  GHashTable *camera_memories;
  /* The QoS messages of the OpenCL elements. */
  guint n_qos_drops;
} Capture;

/* The vivid capture device, or NULL. Opens no device. */
gchar *capture_find_device (void);

/* `camera` has settings for v4l2src, and `filters` is a launch line. */
Capture *capture_new (
    const gchar *camera, const gchar *format, const gchar *filters);
void capture_free (Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Capture, capture_free)

GstElement *capture_get_element (Capture *capture, const gchar *name);
GstPad *capture_get_pad (
    Capture *capture, const gchar *element, const gchar *pad);
/* Calls `callback` for each buffer that passes that pad. */
void capture_watch (Capture *capture, const gchar *element, const gchar *pad,
    GstPadProbeCallback callback, gpointer data);

/* Plays to the end. Any error, or a warning from the filters, fails the test.
 */
void capture_finish (Capture *capture);
