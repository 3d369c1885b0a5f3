/* Two pipelines that are mapped, sought, flushed, ended, stopped and changed at
 * random: from a bus handler, from pad probes and from other threads.
 *
 * STRESS_SECONDS and STRESS_SEED steer it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define N_PIPELINES 2
#define N_THREADS 2
#define WIDTH 64
#define HEIGHT 24

/* A flat frame stays flat through all of it, whatever is changed. */
#define PIPELINE \
  "videotestsrc name=source ! video/x-raw, format=GRAY8, width=64, height=24 " \
  "! " \
  "clbilateral name=first ! tee name=t ! fakesink name=sink async=false " \
  "t. ! clmean name=meter mode=frame draw=false message=true ! queue " \
  "max-size-buffers=3 ! " \
  "clstabilize name=delay lookahead=2 ! cldilate name=last ! fakesink " \
  "async=false"

static const struct {
  const gchar *element, *settings;
} changes[] = {
  { "first", "sigma-spatial=0" },
  { "first", "sigma-spatial=1" },
  { "first", "region=3,3,20,9" },
  { "first", "region=\"\"" },
  { "meter", "draw=true" },
  { "meter", "draw=false" },
  { "meter", "mode=row" },
  { "meter", "mode=frame" },
  { "delay", "lookahead=0" },
  { "delay", "lookahead=4 mode=tripod" },
  { "delay", "crop=0" },
  { "delay", "crop=0.2 mode=follow" },
  { "last", "shape=ellipse kernel-width=7" },
  { "last", "shape=rectangle kernel-width=1" },
  { "last", "operation=close kernel-width=3" },
};

typedef enum {
  MAP,
  CHANGE,
  SLEEP,
  /* These steer. */
  SEEK,
  SEEK_SEGMENT,
  END,
  /* No element allows these from its own streaming thread. */
  FLUSH,
  PAUSE,
  STOP,
  N_ACTIONS
} Action;

typedef struct {
  App *app;
  gint64 deadline;

  GMutex dice_lock;
  GRand *dice;
  /* With stock elements too, two who steer at once can wait for each other. */
  GMutex wheel;

  /* Atomic. */
  gint frames, messages, actions[N_ACTIONS];
} Stress;

static gint
roll (Stress *self, gint sides)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->dice_lock);

  return g_rand_int_range (self->dice, 0, sides);
}

static guint8
level_of (GstBuffer *buffer)
{
  return GST_BUFFER_OFFSET (buffer) * 7 % 251;
}

static void
check_buffer (GstBuffer *buffer)
{
  guint8 expected[WIDTH * HEIGHT];

  memset (expected, level_of (buffer), sizeof expected);
  if (gst_buffer_memcmp (buffer, 0, expected, sizeof expected) != 0)
    ck_abort_msg ("a frame is wrong");
}

static void
check_last_sample (Stress *self)
{
  g_autoptr (GstSample) sample = NULL;

  g_object_get (app_get (self->app, "sink"), "last-sample", &sample, NULL);
  if (sample)
    check_buffer (gst_sample_get_buffer (sample));
}

static void
seek (Stress *self, GstSeekFlags flags)
{
  gint64 start = roll (self, 1000) * GST_SECOND;

  gst_element_seek (self->app->pipeline, 1, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | flags, GST_SEEK_TYPE_SET, start, GST_SEEK_TYPE_SET,
      start + (1 + roll (self, 20)) * GST_SECOND);
}

static void
steer (Stress *self, Action action)
{
  GstElement *pipeline = self->app->pipeline;

  if (action == END) {
    gst_element_send_event (pipeline, gst_event_new_eos ());
  } else if (action == PAUSE || action == STOP) {
    gst_element_set_state (pipeline,
        action == PAUSE      ? GST_STATE_PAUSED
            : roll (self, 2) ? GST_STATE_READY
                             : GST_STATE_NULL);
    g_usleep (roll (self, 2000));
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
  } else {
    if (action == FLUSH) {
      gst_element_send_event (
          app_get (self->app, "source"), gst_event_new_flush_start ());
      g_usleep (roll (self, 2000));
    }
    seek (self, action == SEEK_SEGMENT ? GST_SEEK_FLAG_SEGMENT : 0);
  }
}

/* Takes one of the actions before @limit, and returns whether that steered. */
static gboolean
act (Stress *self, Action limit)
{
  Action action = roll (self, (gint) limit);
  gint change = roll (self, G_N_ELEMENTS (changes));

  if (action == MAP) {
    check_last_sample (self);
  } else if (action == CHANGE) {
    element_set (
        app_get (self->app, changes[change].element), changes[change].settings);
  } else if (action == SLEEP) {
    g_usleep (roll (self, 10000));
  } else if (g_mutex_trylock (&self->wheel)) {
    steer (self, action);
    g_mutex_unlock (&self->wheel);
  } else {
    return FALSE;
  }
  g_atomic_int_inc (&self->actions[action]);
  return action >= SEEK;
}

static GstBusSyncReply
handle_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Stress *self = data;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR &&
      g_str_has_prefix (G_OBJECT_TYPE_NAME (message->src), "GstCl"))
    ck_abort_msg ("%.500s",
        gst_structure_to_string (gst_message_get_structure (message)));
  if (gst_message_has_name (message, "clmean")) {
    g_atomic_int_inc (&self->messages);
    if (roll (self, 10) == 0)
      act (self, roll (self, 5) == 0 ? N_ACTIONS : SEEK);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstPadProbeReturn
paint (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);

  gst_buffer_memset (buffer, 0, level_of (buffer), -1);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
steer_from_probe (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  return roll (data, 100) == 0 && act (data, FLUSH) ? GST_PAD_PROBE_DROP
                                                    : GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
check_from_probe (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stress *self = data;

  if (roll (self, 2))
    check_buffer (GST_PAD_PROBE_INFO_BUFFER (info));
  if (roll (self, 30) == 0)
    act (self, SEEK);
  g_atomic_int_inc (&self->frames);
  return GST_PAD_PROBE_OK;
}

static gpointer
act_from_thread (gpointer data)
{
  Stress *self = data;

  while (g_get_monotonic_time () < self->deadline) {
    act (self, roll (self, 3) == 0 ? N_ACTIONS : SEEK);
    g_usleep (roll (self, 10000));
  }
  return NULL;
}

static void
add_probe (Stress *self, const gchar *name, GstPadProbeCallback probe)
{
  gst_pad_add_probe (app_get (self->app, name)->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, probe, self, NULL);
}

static void
start (Stress *self, guint32 seed, gint64 deadline)
{
  *self = (Stress){ app_new (PIPELINE), deadline,
    .dice = g_rand_new_with_seed (seed) };
  gst_bus_set_sync_handler (self->app->bus, NULL, NULL, NULL);
  gst_bus_set_sync_handler (self->app->bus, handle_message, self, NULL);
  add_probe (self, "source", paint);
  add_probe (self, "first", steer_from_probe);
  add_probe (self, "last", check_from_probe);

  g_mutex_lock (&self->wheel);
  gst_element_set_state (self->app->pipeline, GST_STATE_PLAYING);
  g_mutex_unlock (&self->wheel);
}

/* The pipeline must still work. */
static void
finish (Stress *self)
{
  g_mutex_lock (&self->wheel);
  gint frames = g_atomic_int_get (&self->frames);
  gst_element_set_state (self->app->pipeline, GST_STATE_READY);
  gst_element_set_state (self->app->pipeline, GST_STATE_PLAYING);
  fail_unless (EVENTUALLY (g_atomic_int_get (&self->frames) > frames + 20));
  gst_element_set_state (self->app->pipeline, GST_STATE_NULL);
  g_mutex_unlock (&self->wheel);

  g_print ("%d frames, %d messages; actions:", self->frames, self->messages);
  for (Action action = 0; action < N_ACTIONS; action++)
    g_print (" %d", g_atomic_int_get (&self->actions[action]));
  g_print ("\n");
  fail_unless (self->messages > 0);
}

static guint64
read_variable (const gchar *name, guint64 fallback)
{
  return g_getenv (name) ? g_ascii_strtoull (g_getenv (name), NULL, 10)
                         : fallback;
}

GST_START_TEST (nothing_hangs_and_no_frame_is_wrong)
{
  /* Handlers that were overtaken may still be using them. */
  static Stress pipelines[N_PIPELINES];
  GThread *threads[N_PIPELINES * N_THREADS];

  /* The time is not for the compiler. */
  g_autoptr (Picture) input = scene_grey (WIDTH, HEIGHT, 0);
  g_autoptr (Rig) holder =
      rig_new ("clbilateral region=0,0,9,9 ! clmean mode=frame ! cldilate");
  picture_unref (rig_filter (holder, input));

  gint64 deadline = g_get_monotonic_time () +
      (gint64) read_variable ("STRESS_SECONDS", 4) * G_USEC_PER_SEC;
  for (guint i = 0; i < N_PIPELINES; i++)
    start (&pipelines[i], read_variable ("STRESS_SEED", 1) * N_PIPELINES + i,
        deadline);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] =
        g_thread_new (NULL, act_from_thread, &pipelines[i % N_PIPELINES]);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  for (guint i = 0; i < N_PIPELINES; i++)
    finish (&pipelines[i]);
}
GST_END_TEST;

static Suite *
stress_suite (void)
{
  Suite *suite = suite_create ("stress");
  TCase *tcase = suite_add_case (suite, "stress");

  tcase_set_timeout (
      tcase, 300 + (gdouble) read_variable ("STRESS_SECONDS", 0));
  tcase_add_test (tcase, nothing_hangs_and_no_frame_is_wrong);
  return suite;
}

GST_CHECK_MAIN (stress);
