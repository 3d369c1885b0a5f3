/* A pipeline as an application runs it, and what should come out of one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "layer/layer.h"
#include "pixels/scenes.h"

#include <gst/app/app.h>

/* Colourful frames that all differ, and depend only on their number. */
#define SOURCE \
  "videotestsrc pattern=zone-plate kx2=20 ky2=20 kt=7 " \
  "foreground-color=0xffffc000 background-color=0xff0020c0"
/* Left to choose its colorimetry, the source would leave clconvert no work. */
#define SMALL(format) \
  "video/x-raw, format=" format ", width=50, height=38, framerate=25/1, " \
  "colorimetry=1:4:0:0"
#define SINK "appsink name=sink sync=false"

/* Whether @condition comes true within two minutes. */
#define EVENTUALLY(condition) \
  ({ \
    gint64 deadline_ = g_get_monotonic_time () + 2 * G_TIME_SPAN_MINUTE; \
    while (!(condition) && g_get_monotonic_time () < deadline_) \
      g_usleep (1000); \
    (condition); \
  })

/* Each element, each way of keeping state, and the chain; ends with NULL. */
const gchar *const *app_filters (void);

typedef struct {
  GstElement *pipeline;
  GstBus *bus;
  gchar *label;
} App;

App *app_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
void app_free (App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (App, app_free)

/* The pipeline keeps the reference. */
GstElement *app_get (App *app, const gchar *name);

/* These fail the test if an error or a warning is posted. */
void app_set_state (App *app, GstState state);
/* The next sample from the appsink called @name; NULL at the end. */
GstSample *app_pull (App *app, const gchar *name);
/* Plays, and gives the Pictures from there to the end. */
GPtrArray *app_collect (App *app, const gchar *name);

/* Plays, and waits for the end. */
void app_play_to_end (App *app);

/* A sync handler that sets @state from inside the first message that has
 * @words in its text or as its name. Empty words stand for any error. */
typedef struct {
  const gchar *words;
  GstState state;
  GstElement *element;
  /* Atomic. */
  gint has_begun, has_ended;
} Stopper;

void stopper_watch (Stopper *self, GstElement *element, GstBus *bus);
/* Checks that the message came, and that the element has stopped. */
void stopper_check (Stopper *self);

/* Makes @devices the only ones; see layer_imitate (). */
void imitate (const LayerDevice *devices, guint count);
/* Checks that @filter fails to start, with an error that has both words. */
void assert_no_start (
    const gchar *filter, const gchar *word, const gchar *another);

/* The Pictures that the launch line @head makes. */
GPtrArray *pictures_from (const gchar *head);
/* What @filter makes of them in plain buffers, which the pixel tests check. */
GPtrArray *pictures_filter (GPtrArray *inputs, const gchar *filter);
GPtrArray *pictures_new (void);

/* NULL if it cannot be mapped. */
Picture *picture_from_sample (GstSample *sample);

void assert_same_picture (
    const gchar *label, const Picture *actual, const Picture *expected);
void assert_same_pictures (
    const gchar *label, GPtrArray *actual, GPtrArray *expected);

guint64 element_stat (GstElement *element, const gchar *field);
