/* A video frame as plain arrays of samples, one per component.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/video.h>

#define PICTURE_N_FORMATS 47
extern const GstVideoFormat picture_formats[PICTURE_N_FORMATS];

/* Whatever walks the formats skips those for which this is FALSE: a run that
 * forces one shape of kernels leaves a few to the other, unless TEST_FORMATS is
 * `all`. */
gboolean picture_format_is_tested (GstVideoFormat format);

typedef enum {
  COMPONENT_LUMA,
  COMPONENT_CHROMA,
  COMPONENT_ALPHA,
  COMPONENT_PADDING
} ComponentKind;

typedef struct {
  ComponentKind kind;
  gint width, height;
  gint sub_x, sub_y;
  gint max;
  guint16 *samples;
} Component;

/* Components are in GStreamer's order; the padding byte of RGBx and the like
 * is a fourth. */
typedef struct {
  GstVideoInfo info;
  /* Whether this frame holds two fields. Free to choose in mixed mode. */
  gboolean interlaced;
  /* The brightest light that its caps state, in nits, or 0. */
  guint peak;
  /* Its metas, or NULL: see regions.h. */
  GArray *regions;
  gint n_components;
  Component components[GST_VIDEO_MAX_COMPONENTS];
} Picture;

typedef enum {
  CONTENT_NOISE,
  /* Only 0 and the largest value. */
  CONTENT_EXTREMES,
  /* A few bright and dark dots on grey, which large windows do not saturate. */
  CONTENT_DOTS,
  /* Slopes with faint noise, where a range weight matters. */
  CONTENT_SLOPES,
  N_CONTENTS
} Content;

/* New pictures are all zero. */
Picture *picture_new (GstVideoFormat format, gint width, gint height);
Picture *picture_new_for_info (const GstVideoInfo *info);
Picture *picture_new_noise (
    GstVideoFormat format, gint width, gint height, guint32 seed);
/* Follows the buffer's video meta. NULL if the buffer cannot be mapped. */
Picture *picture_new_from_buffer (const GstVideoInfo *info, GstBuffer *buffer);
Picture *picture_ref (Picture *picture);
void picture_unref (Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_unref)

void picture_fill (Picture *picture, Content content, guint32 seed);
void picture_fill_component (Picture *picture, gint component, gint value);

/* Writes the samples alone, following the buffer's video meta. */
gboolean picture_write (const Picture *picture, GstBuffer *buffer);

/* NULL, or a text to free that says where the two differ. */
gchar *picture_compare (
    const Picture *actual, const Picture *expected, gint tolerance);

static inline guint16 *
component_row (const Component *component, gint y)
{
  return component->samples + (gsize) y * component->width;
}

#define PICTURE_AT(picture, c, x, y) \
  (component_row (&(picture)->components[c], (y))[x])
