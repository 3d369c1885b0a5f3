/* cldilate: grows or shrinks bright areas.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"
#include "gstclmorphology.h"

typedef enum {
  OPERATION_DILATE,
  OPERATION_ERODE,
  OPERATION_OPEN,
  OPERATION_CLOSE,
  OPERATION_GRADIENT,
} Operation;

typedef enum {
  SHAPE_RECTANGLE,
  SHAPE_CROSS,
  SHAPE_ELLIPSE,
} Shape;

static const GEnumValue operations[] = {
  { OPERATION_DILATE, "Largest value under the mask", "dilate" },
  { OPERATION_ERODE, "Smallest value under the mask", "erode" },
  { OPERATION_OPEN, "Erode, then dilate: removes specks", "open" },
  { OPERATION_CLOSE, "Dilate, then erode: fills holes", "close" },
  { OPERATION_GRADIENT, "Dilate minus erode: outlines", "gradient" },
  { 0 },
};

static const GEnumValue shapes[] = {
  { SHAPE_RECTANGLE, "The whole window", "rectangle" },
  { SHAPE_CROSS, "The anchor's row and column", "cross" },
  { SHAPE_ELLIPSE, "The ellipse inscribed in the window", "ellipse" },
  { 0 },
};

typedef struct {
  GstClSettings common;
  Operation operation;
  Shape shape;
  GstClWindow window;
  gint iterations;
  gint border_value;
} Settings;

G_DECLARE_FINAL_TYPE (GstClDilate, gst_cl_dilate, GST, CL_DILATE, GstClFilter)

struct _GstClDilate {
  GstClFilter parent;
};

G_DEFINE_TYPE (GstClDilate, gst_cl_dilate, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cldilate, "cldilate", GST_RANK_NONE, gst_cl_dilate_get_type ())

/* Returns the runs of the shape, or NULL if @extent is enough to say it. */
static GBytes *
describe_shape (const Settings *settings, GstClExtent *extent)
{
  GstClWindow size = gst_cl_window_resolve (settings->window);
  g_autoptr (GBytes) mask = NULL;

  *extent = (GstClExtent){ -(size.width / 2), (size.width - 1) / 2,
    -(size.height / 2), (size.height - 1) / 2 };

  if (settings->common.parsed_text)
    mask = g_bytes_ref (settings->common.parsed_text);
  else if (settings->shape == SHAPE_ELLIPSE)
    mask = gst_cl_mask_new_ellipse (size.width, size.height);

  return mask && !gst_cl_mask_is_rectangle (mask, extent)
      ? g_steal_pointer (&mask)
      : NULL;
}

static GstClEffect
gst_cl_dilate_plan (GstClFilter *filter, const GstClSource **unused)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  GstClExtent extent;
  g_autoptr (GBytes) mask = describe_shape (settings, &extent);
  gboolean anchor_alone =
      !mask && extent.left == extent.right && extent.top == extent.bottom;

  return anchor_alone && settings->operation != OPERATION_GRADIENT
      ? GST_CL_EFFECT_NONE
      : GST_CL_EFFECT_DRAW;
}

static void
gst_cl_dilate_filter_plane (GstClFilter *filter, GstClJob *job,
    const GstClPlane *in, const GstClPlane *out)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  Operation operation = settings->operation;
  GstClExtent extent;
  g_autoptr (GBytes) mask = describe_shape (settings, &extent);
  GstClMorphology morphology = { .mask = mask,
    .cross = settings->shape == SHAPE_CROSS && !settings->common.parsed_text,
    .extent = extent,
    .iterations = settings->iterations,
    .border = settings->border_value < 0
        ? -1
        : (settings->border_value * gst_cl_plane_max_value (in) + 127) / 255 };
  GstClMorphologyStep first =
      operation == OPERATION_ERODE || operation == OPERATION_OPEN
      ? GST_CL_STEP_ERODE
      : GST_CL_STEP_DILATE;

  if (operation == OPERATION_GRADIENT) {
    gst_cl_morphology_gradient (&morphology, job, in, out);
  } else if (operation == OPERATION_OPEN || operation == OPERATION_CLOSE) {
    GstClPlane between = gst_cl_job_new_plane (job, in);

    gst_cl_morphology_apply (&morphology, first, job, in, in, &between);
    gst_cl_morphology_apply (&morphology,
        (first ^ GST_CL_STEP_ERODE) | GST_CL_STEP_REFLECTED, job, in, &between,
        out);
  } else {
    gst_cl_morphology_apply (&morphology, first, job, in, in, out);
  }
}

static void
gst_cl_dilate_class_init (GstClDilateClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL morphology", "Filter/Effect/Video",
      "Dilates, erodes, opens, closes or outlines", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, operation),
      g_param_spec_enum ("operation", "Operation", "What to do with the mask",
          gst_cl_register_enum ("GstClDilateOperation", operations),
          OPERATION_DILATE, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_window (
      filter_class, G_STRUCT_OFFSET (Settings, window));
  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, shape),
      g_param_spec_enum ("shape", "Shape",
          "Which cells of the window take part",
          gst_cl_register_enum ("GstClDilateShape", shapes), SHAPE_RECTANGLE,
          GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_text (filter_class, "mask", "Mask",
      "Rows of 0 and 1, such as 010/111/010, up to 31x31; overrides the shape "
      "and the kernel size",
      gst_cl_mask_parse);
  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, iterations),
      g_param_spec_int ("iterations", "Iterations",
          "How many times each dilation or erosion is applied", 1, 64, 1,
          GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, border_value),
      g_param_spec_int ("border-value", "Border value",
          "Value of samples outside the picture, in 8-bit code values (-1 = "
          "they take no part)",
          -1, 255, -1, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_components (filter_class, GST_CL_COMPONENTS_LUMA);

  filter_class->source = &gst_cl_morphology_source;
  filter_class->plan = gst_cl_dilate_plan;
  filter_class->filter_plane = gst_cl_dilate_filter_plane;
}

static void
gst_cl_dilate_init (GstClDilate *self)
{
}
