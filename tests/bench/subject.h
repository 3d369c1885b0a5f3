/* What the benchmark times: a pipeline, a limit or a peer.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "reference/picture.h"

/* Every subject reads this many different frames in turn. */
#define BENCH_RING 6
#define BENCH_FPS 60
/* opencv_peer.py has the same number. */
#define BENCH_PEER_THREADS 2

#define BENCH_ERROR g_quark_from_static_string ("gst-cl-bench")
enum {
  BENCH_ERROR_FAILED,
  BENCH_ERROR_ABSENT,
  BENCH_ERROR_PIXELS,
};

typedef enum {
  /* Takes each buffer from the offered pool and maps it for writing. */
  FEED_POOL,
  /* Pool buffers mapped for writing, but kept, so never overwritten. */
  FEED_KEPT,
  /* Pageable memory that the elements did not allocate. */
  FEED_FOREIGN,
  /* Inputs and outputs stay on the device. */
  FEED_RESIDENT,
  /* As FEED_POOL, but each frame is read before the next is made. */
  FEED_LONE,
  /* As FEED_POOL at 60 frames a second; the cost is the host's CPU time. */
  FEED_LIVE,
} Feed;

typedef struct _Subject Subject;
typedef struct _Setup Setup;

struct _Setup {
  Subject *(*open) (const Setup *setup, GError **error);
  /* A launch line, or what stands for one at a peer. */
  const gchar *filter;
  GstVideoFormat format;
  gint width, height;
  Feed feed;
  guint extra_streams; /* more of the same pipeline, each in its own thread */
  guint variant; /* of a peer that has several */
  const gchar *colorimetry; /* of the input; NULL for its size's default */
  const gchar *output; /* caps with what the filter must change, or NULL */
  const gchar *animated; /* a double that is set before each frame, or NULL */
  guint faces; /* metas on each frame; see content_get_face () */
};

struct _Subject {
  /* Gives seconds a frame, or a negative number with the error set. */
  gdouble (*run) (Subject *self, guint frames, GError **error);
  /* Checks the pixels and ends the subject's work; NULL for others' code. */
  gboolean (*check) (Subject *self, GError **error);
  void (*free) (Subject *self);
  guint least_frames;
  /* For a filter. Ends its work with the output for the last of @frames, of
   * which number i is content_fill ()'s i % BENCH_RING. */
  Picture *(*draw) (Subject *self, guint frames, GError **error);
  const gchar *version; /* if it matters and is known */
};

#define bench_fail(error, code, ...) \
  g_set_error (error, BENCH_ERROR, BENCH_ERROR_##code, __VA_ARGS__)

static inline void
subject_free (Subject *subject)
{
  subject->free (subject);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Subject, subject_free)

static inline gdouble
bench_now (void)
{
  return (gdouble) gst_util_get_timestamp () / GST_SECOND;
}

/* Takes a launch line, which may end in the caps of the output. */
void setup_set_filter (Setup *setup, const gchar *line);

GstVideoInfo setup_get_info (const Setup *setup);
/* Only the format and the size are the output's. */
GstVideoInfo setup_get_output_info (const Setup *setup);
