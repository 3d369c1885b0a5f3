/* cldilate: grows or shrinks bright areas.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-cldilate
 * @title: cldilate
 *
 * Grows or shrinks bright areas.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cldilate kernel-width=9 ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "base/regions/gstclregions.h"
#include "gstcldilatesteps.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_dilate_debug);
#define GST_CAT_DEFAULT gst_cl_dilate_debug

typedef enum {
  OPERATION_DILATE,
  OPERATION_ERODE,
  OPERATION_OPEN,
  OPERATION_CLOSE,
  OPERATION_GRADIENT,
  OPERATION_TOPHAT,
  OPERATION_BLACKHAT,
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
  { OPERATION_TOPHAT, "Input minus open: small bright details", "tophat" },
  { OPERATION_BLACKHAT, "Close minus input: small dark details", "blackhat" },
  { 0 },
};

static const GEnumValue shapes[] = {
  { SHAPE_RECTANGLE, "The whole window", "rectangle" },
  { SHAPE_CROSS, "The anchor's row and column", "cross" },
  { SHAPE_ELLIPSE, "The ellipse inscribed in the window", "ellipse" },
  { 0 },
};

G_DECLARE_FINAL_TYPE (GstClDilate, gst_cl_dilate, GST, CL_DILATE, GstClFilter)

struct _GstClDilate {
  GstClFilter parent;

  Operation operation;
  GstClMorphology morphology;
};

G_DEFINE_TYPE (GstClDilate, gst_cl_dilate, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cldilate, "cldilate", GST_RANK_NONE, gst_cl_dilate_get_type ())

static gboolean
check_mask (const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GBytes) mask = gst_cl_mask_parse (text, error);

  return mask != NULL;
}

static gboolean
has_two_steps (Operation operation)
{
  return operation == OPERATION_OPEN || operation == OPERATION_CLOSE ||
      operation == OPERATION_TOPHAT || operation == OPERATION_BLACKHAT;
}

static gboolean
is_difference (Operation operation)
{
  return operation == OPERATION_GRADIENT || operation == OPERATION_TOPHAT ||
      operation == OPERATION_BLACKHAT;
}

static void
state_reach (GstClDilate *self, const GstClPicture *picture, GBytes *mask)
{
  const GstClExtent *extent = &self->morphology.extent;
  gint passes =
      self->morphology.iterations * (has_two_steps (self->operation) ? 2 : 1);
  gsize size = 0;
  const GstClStroke *strokes = mask ? g_bytes_get_data (mask, &size) : NULL;
  gint x = mask ? 0 : -extent->left, y = mask ? 0 : -extent->top;

  for (gsize i = 0; i < size / sizeof *strokes; i++) {
    x = MAX (x, MAX (-strokes[i].left, strokes[i].right));
    y = MAX (y, ABS (strokes[i].y));
  }
  for (guint i = 0; i < picture->n_planes; i++) {
    gst_cl_filter_add_reach (
        GST_CL_FILTER (self), &picture->planes[i], passes * x, passes * y);
  }
}

static GstClEffect
gst_cl_dilate_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClDilate *self = GST_CL_DILATE (filter);
  GstClMorphology *morphology = &self->morphology;
  GstClExtent *extent = &morphology->extent;
  g_autoptr (GBytes) mask = NULL;
  const gchar *text;
  gint width, height;
  Shape shape;

  if (!gst_cl_launcher_has_cpu_shape (launcher))
    gst_cl_launcher_load (launcher, "dilate/window", picture);
  *morphology = (GstClMorphology){ 0 };
  gst_cl_filter_get_window (filter, &width, &height);
  gst_cl_filter_get (filter, "operation", &self->operation, "shape", &shape,
      "mask", &text, "iterations", &morphology->iterations, "border-value",
      &morphology->border, NULL);
  GST_DEBUG_OBJECT (self, "%s", text ? text : shapes[shape].value_nick);

  *extent = (GstClExtent){ -(width / 2), (width - 1) / 2, -(height / 2),
    (height - 1) / 2 };
  morphology->cross = shape == SHAPE_CROSS && !text;
  if (text)
    mask = gst_cl_mask_parse (text, NULL);
  else if (shape == SHAPE_ELLIPSE)
    mask = gst_cl_mask_new_ellipse (width, height);
  state_reach (self, picture, mask);

  if (mask && !gst_cl_mask_is_rectangle (mask, extent)) {
    morphology->tables[0] = gst_cl_mask_table_new (launcher, mask, FALSE);
    if (has_two_steps (self->operation))
      morphology->tables[1] = gst_cl_mask_table_new (launcher, mask, TRUE);
    return GST_CL_EFFECT_DRAW;
  }

  gboolean anchor_alone =
      extent->left == extent->right && extent->top == extent->bottom;
  return anchor_alone && !is_difference (self->operation) ? GST_CL_EFFECT_NONE
                                                          : GST_CL_EFFECT_DRAW;
}

static GstClPicture
new_scratch (GstClLauncher *launcher, const GstClPicture *in)
{
  GstClPicture filtered = gst_cl_picture_skip_unfiltered (in);

  return gst_cl_launcher_new_picture (launcher, &filtered);
}

/* An opening or a closing: @first, and then its reflected opposite. */
static void
apply_and_undo (const GstClMorphology *morphology, GstClMorphologyStep first,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture between = new_scratch (launcher, in);

  gst_cl_morphology_apply (morphology, first, launcher, in, in, &between);
  gst_cl_morphology_apply (morphology,
      (first ^ GST_CL_STEP_ERODE) | GST_CL_STEP_REFLECTED, launcher, in,
      &between, out);
}

static void
gst_cl_dilate_filter_picture (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  const GstClMorphology *morphology = &GST_CL_DILATE (filter)->morphology;
  Operation operation = GST_CL_DILATE (filter)->operation;
  GstClMorphologyStep first = operation == OPERATION_ERODE ||
          operation == OPERATION_OPEN || operation == OPERATION_TOPHAT
      ? GST_CL_STEP_ERODE
      : GST_CL_STEP_DILATE;

  if (has_two_steps (operation))
    apply_and_undo (morphology, first, launcher, in, out);
  else
    gst_cl_morphology_apply (morphology, first, launcher, in, in, out);

  if (operation == OPERATION_TOPHAT) {
    gst_cl_morphology_subtract (launcher, in, in, out, out);
  } else if (operation == OPERATION_BLACKHAT) {
    gst_cl_morphology_subtract (launcher, in, out, in, out);
  } else if (operation == OPERATION_GRADIENT) {
    GstClPicture eroded = new_scratch (launcher, in);

    gst_cl_morphology_apply (
        morphology, GST_CL_STEP_ERODE, launcher, in, in, &eroded);
    gst_cl_morphology_subtract (launcher, in, out, &eroded, out);
  }
}

static void
gst_cl_dilate_class_init (GstClDilateClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL morphology", "Filter/Effect/Video",
      "Dilates, erodes, opens, closes, outlines or picks out details",
      GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("operation", "Operation", "What to do with the mask",
          gst_cl_register_enum ("GstClDilateOperation", operations),
          OPERATION_DILATE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_window (filter_class);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("shape", "Shape",
          "Which cells of the window take part",
          gst_cl_register_enum ("GstClDilateShape", shapes), SHAPE_RECTANGLE,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_text (filter_class, "mask", "Mask",
      "Rows of 0 and 1, such as 010/111/010, up to 31x31; overrides the "
      "shape and the kernel size",
      NULL, check_mask);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("iterations", "Iterations",
          "How many times each dilation or erosion is applied", 1, 64, 1,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("border-value", "Border value",
          "Value of samples outside the picture, in 8-bit code values (-1 = "
          "they take no part)",
          -1, 255, -1, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_components (filter_class, GST_CL_COMPONENTS_LUMA);

  filter_class->program = "dilate/dilate";
  filter_class->configure = gst_cl_dilate_configure;
  filter_class->filter_picture = gst_cl_dilate_filter_picture;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_dilate_debug, "cldilate", 0, "OpenCL morphology");
}

static void
gst_cl_dilate_init (GstClDilate *self)
{
}
