/* Where a filter's messages leave it.
 *
 * A bus handler may stop the element, which frees nearly all that it has. So
 * each way into it defers what is posted, until the thread is on its way out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

static void
post (gpointer message)
{
  GstElementClass *stock = g_type_class_peek (GST_TYPE_ELEMENT);
  g_autoptr (GstObject) element = gst_object_ref (GST_MESSAGE_SRC (message));

  stock->post_message (GST_ELEMENT (element), message);
}

gboolean
gst_cl_filter_post_message (GstElement *element, GstMessage *message)
{
  GstElementClass *stock = g_type_class_peek (GST_TYPE_ELEMENT);

  /* Whoever asks for a context needs the answer at once. */
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_NEED_CONTEXT ||
      GST_MESSAGE_SRC (message) != GST_OBJECT (element))
    return stock->post_message (element, message);

  gst_cl_defer (post, message);
  return TRUE;
}

void
gst_cl_filter_post_error (GstClFilter *filter, const GError *error)
{
  static const GstResourceError codes[] = {
    [GST_CL_ERROR_NO_DEVICE] = GST_RESOURCE_ERROR_NOT_FOUND,
    [GST_CL_ERROR_NO_MEMORY] = GST_RESOURCE_ERROR_NO_SPACE_LEFT,
    [GST_CL_ERROR_DRIVER] = GST_RESOURCE_ERROR_FAILED,
    [GST_CL_ERROR_BUILD] = GST_RESOURCE_ERROR_FAILED,
    [GST_CL_ERROR_SETTINGS] = GST_RESOURCE_ERROR_SETTINGS,
    [GST_CL_ERROR_FRAME] = GST_RESOURCE_ERROR_READ,
  };
  g_auto (GStrv) parts = g_strsplit (error->message, "\n", 2);

  gst_element_message_full (GST_ELEMENT (filter), GST_MESSAGE_ERROR,
      GST_RESOURCE_ERROR,
      (gint) codes[error->domain == GST_CL_ERROR ? error->code
                                                 : GST_CL_ERROR_SETTINGS],
      g_strdup (parts[0]), g_strdup (parts[1]), __FILE__, GST_FUNCTION,
      __LINE__);
}

/* Weak, because frames and their commands can outlive both. */
typedef struct {
  GWeakRef filter, device;
} ErrorRoute;

static void
route_error (const GError *error, gpointer data)
{
  ErrorRoute *route = data;
  g_autoptr (GstClDevice) device = g_weak_ref_get (&route->device);
  g_autoptr (GstClFilter) filter = g_weak_ref_get (&route->filter);

  if (device && error->code == GST_CL_ERROR_DRIVER)
    g_atomic_int_set (&device->faulty, TRUE);
  if (filter)
    gst_cl_filter_post_error (filter, error);
}

static void
route_free (gpointer data)
{
  ErrorRoute *route = data;

  g_weak_ref_clear (&route->filter);
  g_weak_ref_clear (&route->device);
  g_free (route);
}

GstClReporter *
gst_cl_filter_new_reporter (GstClFilter *filter, GstClDevice *device)
{
  ErrorRoute *route = g_new (ErrorRoute, 1);

  g_weak_ref_init (&route->filter, filter);
  g_weak_ref_init (&route->device, device);
  return gst_cl_reporter_new (route_error, route, route_free);
}
