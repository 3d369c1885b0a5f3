/* An element in a GstHarness, with the reference beside it.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "filters/filter.h"
#include "layout.h"

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

#define RIG_FRAME_DURATION (40 * GST_MSECOND)

/* Whatever goes wrong in a rig fails the test, with the label, the latest
 * input's format and any error from the bus. */
typedef struct _Rig Rig;
struct _Rig {
  GstHarness *harness;
  GstElement *element;
  GstBus *bus;
  /* What a single filter is compared with: its reference, or if it has no
   * model, a second element that gets the same frames in plain buffers. */
  Reference *reference;
  Rig *twin;
  gchar *label;

  /* Set freely: how rig_pack() makes buffers. `pooled` takes them from the
   * pool that the element offers, unless it is in passthrough. */
  gboolean pooled;
  const Layout *layout;

  GstCaps *caps;
  GstBufferPool *pool;
  guint64 n_packed;
};

/* Plays an element or a chain, written as on a launch line. Caps at its end are
 * all that the harness accepts. */
Rig *rig_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Sets `name=value name=value` on the element and on the reference. */
void rig_set (Rig *rig, const gchar *assignments);
/* The same on the reference alone, when something else sets the element. */
void rig_assume (Rig *rig, const gchar *assignments);

/* Sends caps if they have changed, and gives a buffer with the next time. */
GstBuffer *rig_pack (Rig *rig, const Picture *picture);
/* Pushes `buffer`, which it takes, and gives the one that comes out at once. */
GstBuffer *rig_process (Rig *rig, GstBuffer *buffer);
/* Reads a buffer by the current output caps. */
Picture *rig_unpack (Rig *rig, GstBuffer *buffer);
/* The three above in one. */
Picture *rig_filter (Rig *rig, const Picture *input);

/* Gives `input` to the reference and compares `output` with its result. */
void rig_verify (Rig *rig, Picture *input, GstBuffer *output);
/* Filters `input` and verifies what comes out. */
void rig_check (Rig *rig, Picture *input);
/* Filters `input` and compares what comes out with `expected`. */
void rig_expect (
    Rig *rig, const Picture *input, const Picture *expected, gint tolerance);

/* Flushes the element, as a seek does, and the reference. */
void rig_flush (Rig *rig);
/* Starts another stream with the same caps, which the reference takes alike. */
void rig_start_new_stream (Rig *rig);

/* A field of the element's `stats`. */
guint64 rig_stat (Rig *rig, const gchar *field);
gboolean rig_is_on_pocl (Rig *rig);

void rig_fail (Rig *rig, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3) G_GNUC_NORETURN;

/* The same text as rig_set() takes, on any element. */
void element_set (GstElement *element, const gchar *assignments);
