/* clwarp: straightens a lens, looks around in a fisheye, and squares up a
 * board. SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clwarp
 * @title: clwarp
 *
 * Straightens a lens, looks around in a fisheye's picture, and squares up a
 * board or a page, in one resampling.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! clwarp lens=fisheye mount=ceiling view=panorama ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclsettings.h"
#include "base/resampling/gstclgather.h"
#include "gstclwarpproperties.h"
#include "gstclwarpview.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_warp_debug);
#define GST_CAT_DEFAULT gst_cl_warp_debug

G_DECLARE_FINAL_TYPE (GstClWarp, gst_cl_warp, GST, CL_WARP, GstClFilter)

struct _GstClWarp {
  GstClFilter parent;

  GstClGather gather;
};

#define parent_class gst_cl_warp_parent_class
G_DEFINE_TYPE (GstClWarp, gst_cl_warp, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clwarp, "clwarp", GST_RANK_NONE, gst_cl_warp_get_type ())

#define REQUEST_PROPERTIES(request) \
  "lens", &(request).lens, "camera-matrix", &(request).matrix, "lens-fov", \
      &(request).lens_fov, "calibration-width", &(request).calibration_width, \
      "distortion", &(request).distortion, "mount", &(request).mount, "view", \
      &(request).view, "pan", &(request).pan, "tilt", &(request).tilt, "roll", \
      &(request).roll, "fov", &(request).fov, "corners", &(request).corners, \
      "output-width", &(request).width, "output-height", &(request).height

/* One that owns its texts. */
typedef GstClViewRequest PendingRequest;

static void
clear_request (PendingRequest *request)
{
  g_free (request->matrix);
  g_free (request->distortion);
  g_free (request->corners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PendingRequest, clear_request)

/* Queries are answered from what the properties hold now. */
static PendingRequest
pending_request (GstBaseTransform *trans)
{
  PendingRequest request;

  g_object_get (trans, REQUEST_PROPERTIES (request), NULL);
  return request;
}

static GstClViewRequest
latched_request (GstClFilter *filter)
{
  GstClViewRequest request;

  gst_cl_filter_get (filter, REQUEST_PROPERTIES (request), NULL);
  return request;
}

/* A GstClCapsFunc. */
static GstCaps *
transform_size (gconstpointer data, GstPadDirection direction, GstCaps *caps)
{
  const GstClViewRequest *request = data;
  gboolean is_input = direction == GST_PAD_SINK;
  GstCaps *other = gst_caps_copy (caps);
  GstVideoInfo in;

  if (!gst_cl_view_resizes (request))
    return other;

  if (!is_input || !gst_cl_caps_read_fixed (caps, &in)) {
    gst_cl_caps_set_size (
        other, is_input ? request->width : 0, is_input ? request->height : 0);
    return other;
  }

  g_autofree GstClBend *view = gst_cl_view_new (request, &in, NULL, NULL);

  /* Without a view any size will do, for the first frame to say why. */
  gst_cl_caps_set_size (other, view ? view->width : 0, view ? view->height : 0);
  if (view)
    gst_cl_caps_keep_implied_colours (other, &in);
  return other;
}

static GstCaps *
gst_cl_warp_transform_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  g_auto (PendingRequest) request = pending_request (trans);

  return gst_cl_caps_transform (
      transform_size, &request, direction, caps, filter);
}

static gboolean
gst_cl_warp_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return GST_BASE_TRANSFORM_CLASS (parent_class)
        ->query (trans, direction, query);

  g_auto (PendingRequest) request = pending_request (trans);
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (trans->sinkpad);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) here = gst_caps_intersect_full (
      filter ? filter : all, all, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) result =
      gst_cl_caps_query_peer (transform_size, &request, trans, direction, here);

  gst_query_set_caps_result (query, result);
  return TRUE;
}

/* The caps that are set must suit the frame in hand, even if another thread has
 * changed a property since. */
static GstCaps *
gst_cl_warp_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *othercaps)
{
  GstClViewRequest request = latched_request (GST_CL_FILTER (trans));

  gst_caps_unref (othercaps);
  return gst_caps_fixate (transform_size (&request, GST_PAD_SINK, caps));
}

static gboolean
gst_cl_warp_check (GstClFilter *filter, GError **error)
{
  const GstVideoFilter *video = GST_VIDEO_FILTER (filter);
  GstClViewRequest request = latched_request (filter);

  if (!video->negotiated || !gst_cl_view_resizes (&request))
    return gst_cl_view_check (&request, error);

  g_autofree GstClBend *view =
      gst_cl_view_new (&request, &video->in_info, NULL, error);
  return view != NULL;
}

static GstClEffect
gst_cl_warp_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClWarp *self = GST_CL_WARP (filter);
  const GstVideoFilter *video = GST_VIDEO_FILTER (filter);
  GstClViewRequest request = latched_request (filter);
  g_autoptr (GError) error = NULL;
  GstClInterpolation interpolation;
  gboolean is_identity;
  guint background;

  GstClBend *view =
      gst_cl_view_new (&request, &video->in_info, &is_identity, &error);
  if (!view) {
    gst_cl_launcher_fail (launcher, error->code, "%s", error->message);
    return GST_CL_EFFECT_DRAW;
  }

  GST_DEBUG_OBJECT (self, "a view of %dx%d", view->width, view->height);
  gst_cl_filter_set_mapping (filter, (GstClMapping){ .bend = view });
  gst_cl_filter_get (filter, "interpolation", &interpolation,
      "background-color", &background, NULL);

  /* GstBaseTransform renegotiates before it hands over this frame. */
  if (view->width != video->out_info.width ||
      view->height != video->out_info.height)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (filter));

  if (!gst_cl_gather_set (&self->gather, launcher, view, &video->in_info,
          interpolation, background)) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "This view bends too sharply to be drawn. Check \"camera-matrix\" and "
        "\"distortion\", or lower \"fov\" or \"lens-fov\".");
  }
  return is_identity ? GST_CL_EFFECT_NONE : GST_CL_EFFECT_DRAW;
}

static void
gst_cl_warp_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  gst_cl_gather_launch (&GST_CL_WARP (filter)->gather, launcher, in, out);
}

static gboolean
gst_cl_warp_stop (GstBaseTransform *trans)
{
  gboolean stopped = GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);

  gst_cl_gather_clear (&GST_CL_WARP (trans)->gather);
  return stopped;
}

static void
gst_cl_warp_class_init (GstClWarpClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL lens correction", "Filter/Effect/Video",
      "Straightens a lens, unwraps a fisheye, and corrects perspective",
      GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);
  gst_cl_warp_install_properties (filter_class);

  trans_class->transform_caps = gst_cl_warp_transform_caps;
  trans_class->query = gst_cl_warp_query;
  trans_class->fixate_caps = gst_cl_warp_fixate_caps;
  trans_class->stop = gst_cl_warp_stop;

  filter_class->program = GST_CL_GATHER_PROGRAM;
  filter_class->check = gst_cl_warp_check;
  filter_class->configure = gst_cl_warp_configure;
  filter_class->process = gst_cl_warp_process;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_warp_debug, "clwarp", 0, "OpenCL lens correction");
}

static void
gst_cl_warp_init (GstClWarp *self)
{
}
