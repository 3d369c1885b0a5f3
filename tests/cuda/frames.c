/* Frames in CUDA memory, from GStreamer's own library, for a rig.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frames.h"

#include "layer/layer.h"

#include <dlfcn.h>

#define CALL(library, type, name, parameters) \
  ((type (*) parameters) dlsym (library, #name))

static gpointer driver, library;

gboolean
cuda_is_possible (void)
{
  library = dlopen ("libgstcuda-1.0.so.0", RTLD_LAZY);
  return library &&
      (g_getenv (STAND_IN_VARIABLE) ||
          g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS));
}

void
cuda_start (void)
{
  static const guint8 first_card[16] = { 0 };

  /* Whoever asks for the driver by name then gets this one. */
  if (g_getenv (STAND_IN_VARIABLE)) {
    driver = dlopen (g_getenv (STAND_IN_VARIABLE), RTLD_NOW);
    fail_unless (driver, "%s", dlerror ());
    layer_install ();
    layer_reuse_builds ();
    layer_imitate_card (first_card);
  }
  fail_unless (CALL (library, gboolean, gst_cuda_load_library, (void) ) ());
  CALL (library, void, gst_cuda_memory_init_once, (void) ) ();
}

void
cuda_fail (const gchar *call)
{
  CALL (driver, void, stand_in_fail, (const gchar *) ) (call);
}

void
cuda_lack (gint attribute)
{
  CALL (driver, void, stand_in_lack, (gint)) (attribute);
}

gint
cuda_count_objects (void)
{
  return CALL (driver, gint, stand_in_count_objects, (void) ) ();
}

GstObject *
cuda_context_new (guint card)
{
  GstObject *context =
      CALL (library, GstObject *, gst_cuda_context_new, (guint)) (card);

  fail_unless (context, "there is no CUDA context");
  return context;
}

GstObject *
cuda_get_context (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);

  fail_unless (gst_memory_is_type (memory, "gst.cuda.memory"));
  /* The first field of GstCudaMemory's own. */
  return *(GstObject **) (memory + 1);
}

GstBufferPool *
cuda_pool_new (GstObject *context, gboolean with_stream)
{
  GstBufferPool *pool = CALL (
      library, GstBufferPool *, gst_cuda_buffer_pool_new, (gpointer)) (context);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  g_autoptr (GstCaps) any =
      gst_caps_from_string ("video/x-raw, format=NV12, width=2, height=2");

  if (with_stream && dlsym (library, "gst_cuda_stream_new")) {
    gpointer stream =
        CALL (library, gpointer, gst_cuda_stream_new, (gpointer)) (context);

    CALL (library, void, gst_buffer_pool_config_set_cuda_stream,
        (GstStructure *, gpointer))
    (config, stream);
    gst_mini_object_unref (stream);
  }
  gst_buffer_pool_config_set_params (config, any, 0, 0, 0);
  fail_unless (gst_buffer_pool_set_config (pool, config));
  return pool;
}

GstBuffer *
cuda_pack (
    Rig *rig, const Picture *picture, GstObject *context, gboolean with_stream)
{
  g_autoptr (GstBufferPool) pool = cuda_pool_new (context, with_stream);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstBuffer *buffer;

  gst_caps_set_features_simple (
      caps, gst_caps_features_from_string ("memory:CUDAMemory"));
  if (!rig->caps)
    gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));
  else if (!gst_caps_is_equal (caps, rig->caps))
    gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
  gst_caps_replace (&rig->caps, caps);

  gst_buffer_pool_config_set_params (config, caps, 0, 0, 0);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE) &&
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) == GST_FLOW_OK &&
      picture_write (picture, buffer));
  gst_buffer_pool_set_active (pool, FALSE);

  GST_BUFFER_PTS (buffer) = rig->n_packed++ * RIG_FRAME_DURATION;
  return buffer;
}
