/* A video frame as plain arrays of samples, one per component.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "picture.h"

#include <string.h>

const GstVideoFormat picture_formats[PICTURE_N_FORMATS] = {
  GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_YV12,
  GST_VIDEO_FORMAT_Y42B, GST_VIDEO_FORMAT_Y444, GST_VIDEO_FORMAT_NV12,
  GST_VIDEO_FORMAT_NV21, GST_VIDEO_FORMAT_NV16, GST_VIDEO_FORMAT_YUY2,
  GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_AYUV, GST_VIDEO_FORMAT_RGB,
  GST_VIDEO_FORMAT_BGR, GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_BGRA,
  GST_VIDEO_FORMAT_ARGB, GST_VIDEO_FORMAT_ABGR, GST_VIDEO_FORMAT_RGBx,
  GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_xRGB, GST_VIDEO_FORMAT_xBGR,
  GST_VIDEO_FORMAT_GRAY16_LE, GST_VIDEO_FORMAT_P010_10LE,
  GST_VIDEO_FORMAT_I420_10LE, GST_VIDEO_FORMAT_YVYU, GST_VIDEO_FORMAT_VUYA,
  GST_VIDEO_FORMAT_NV24, GST_VIDEO_FORMAT_NV61, GST_VIDEO_FORMAT_A420,
  GST_VIDEO_FORMAT_GBR, GST_VIDEO_FORMAT_GBRA, GST_VIDEO_FORMAT_I422_10LE,
  GST_VIDEO_FORMAT_Y444_10LE, GST_VIDEO_FORMAT_A444_10LE,
  GST_VIDEO_FORMAT_GBR_10LE, GST_VIDEO_FORMAT_Y210, GST_VIDEO_FORMAT_I420_12LE,
  GST_VIDEO_FORMAT_I422_12LE, GST_VIDEO_FORMAT_Y444_12LE,
  GST_VIDEO_FORMAT_GBR_12LE, GST_VIDEO_FORMAT_P012_LE,
  GST_VIDEO_FORMAT_Y444_16LE, GST_VIDEO_FORMAT_P016_LE, GST_VIDEO_FORMAT_AYUV64,
  GST_VIDEO_FORMAT_ARGB64, GST_VIDEO_FORMAT_RGBA64_LE,
  GST_VIDEO_FORMAT_GRAY16_BE
};

/* These formats have sample types that no other has, and every sample type
 * costs seconds of compiling for each kernel. Their split gives both shapes
 * 12 bits, and pixels of four and of eight bytes. */
static const gchar *
shape_that_skips (GstVideoFormat format)
{
  switch (format) {
    case GST_VIDEO_FORMAT_Y210:
    case GST_VIDEO_FORMAT_I420_12LE:
    case GST_VIDEO_FORMAT_I422_12LE:
    case GST_VIDEO_FORMAT_Y444_12LE:
    case GST_VIDEO_FORMAT_GBR_12LE:
    case GST_VIDEO_FORMAT_P016_LE:
      return "gpu-kernels";
    case GST_VIDEO_FORMAT_P012_LE:
    case GST_VIDEO_FORMAT_AYUV64:
    case GST_VIDEO_FORMAT_ARGB64:
    case GST_VIDEO_FORMAT_RGBA64_LE:
      return "cpu-kernels";
    default:
      return NULL;
  }
}

gboolean
picture_format_is_tested (GstVideoFormat format)
{
  const gchar *force = g_getenv ("GST_CL_FORCE");
  const gchar *shape = shape_that_skips (format);

  return g_strcmp0 (g_getenv ("TEST_FORMATS"), "all") == 0 || !force ||
      !shape || !strstr (force, shape);
}

static ComponentKind
component_kind (const GstVideoInfo *info, gint c)
{
  if (c == GST_VIDEO_COMP_A)
    return GST_VIDEO_INFO_HAS_ALPHA (info) ? COMPONENT_ALPHA
                                           : COMPONENT_PADDING;
  return c > 0 && GST_VIDEO_INFO_IS_YUV (info) ? COMPONENT_CHROMA
                                               : COMPONENT_LUMA;
}

Picture *
picture_new_for_info (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  Picture *picture = g_atomic_rc_box_new0 (Picture);

  picture->info = *info;
  picture->interlaced =
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
  picture->n_components = format->pixel_stride[0] == 4 && format->bits == 8
      ? 4
      : (gint) format->n_components;
  for (gint c = 0; c < picture->n_components; c++) {
    Component *component = &picture->components[c];

    component->kind = component_kind (info, c);
    gint like = component->kind == COMPONENT_PADDING ? 0 : c;
    component->width = GST_VIDEO_INFO_COMP_WIDTH (info, like);
    component->height = GST_VIDEO_INFO_COMP_HEIGHT (info, like);
    component->sub_x = 1 << format->w_sub[like];
    component->sub_y = 1 << format->h_sub[like];
    component->max = (1 << format->depth[like]) - 1;
    component->samples =
        g_new0 (guint16, (gsize) component->width * component->height);
  }
  return picture;
}

Picture *
picture_new (GstVideoFormat format, gint width, gint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, width, height);
  info.fps_n = 25;
  /* What caps without it mean depends on GStreamer's version. */
  if (GST_VIDEO_INFO_IS_YUV (&info))
    info.chroma_site = GST_VIDEO_CHROMA_SITE_JPEG;
  return picture_new_for_info (&info);
}

Picture *
picture_new_noise (GstVideoFormat format, gint width, gint height, guint32 seed)
{
  Picture *picture = picture_new (format, width, height);

  picture_fill (picture, CONTENT_NOISE, seed);
  return picture;
}

Picture *
picture_ref (Picture *picture)
{
  return g_atomic_rc_box_acquire (picture);
}

static void
free_samples (gpointer data)
{
  Picture *picture = data;

  for (gint c = 0; c < picture->n_components; c++)
    g_free (picture->components[c].samples);
  g_clear_pointer (&picture->regions, g_array_unref);
}

void
picture_unref (Picture *picture)
{
  g_atomic_rc_box_release_full (picture, free_samples);
}

static gint
draw_sample (GRand *rand, Content content, gint max, gint x, gint y)
{
  gint noise = g_rand_int_range (rand, 0, max + 1);

  switch (content) {
    case CONTENT_EXTREMES:
      return noise % 2 * max;
    case CONTENT_DOTS:
      return g_rand_int_range (rand, 0, 200) == 0 ? noise : max / 2;
    case CONTENT_SLOPES:
      return (3 * x + 5 * y) % 224 * max / 255 + noise / 9;
    default:
      return noise;
  }
}

void
picture_fill (Picture *picture, Content content, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];

    for (gint y = 0; y < component->height; y++)
      for (gint x = 0; x < component->width; x++)
        PICTURE_AT (picture, c, x, y) =
            draw_sample (rand, content, component->max, x, y);
  }
}

void
picture_fill_component (Picture *picture, gint component, gint value)
{
  const Component *target = &picture->components[component];

  for (gsize i = 0; i < (gsize) target->width * target->height; i++)
    target->samples[i] = value;
}

static void
transfer_component (const Component *component, gint c, GstVideoFrame *frame,
    GstMapFlags access)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  gint like = component->kind == COMPONENT_PADDING ? 0 : c;
  gint step = format->pixel_stride[like];
  guint shift = format->shift[like];
  /* The padding byte is the one of 0 + 1 + 2 + 3 that no colour has. */
  guint offset = component->kind == COMPONENT_PADDING
      ? 6 - format->poffset[0] - format->poffset[1] - format->poffset[2]
      : format->poffset[c];

  /* GStreamer counts the offset of P010's V in words. */
  if (component->max > 255)
    offset = GST_ROUND_UP_2 (offset);
  /* Its table has neither the shift nor the offsets of Y210: Y, U, Y, V. */
  if (format->format == GST_VIDEO_FORMAT_Y210) {
    shift = 6;
    offset = (guint[]){ 0, 2, 6 }[c];
  }
  gint low = format->format == GST_VIDEO_FORMAT_GRAY16_BE, high = !low;

  for (gint y = 0; y < component->height; y++) {
    guint16 *row = component_row (component, y);
    guint8 *bytes = (guint8 *) frame->data[format->plane[like]] + offset +
        (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, like);

    for (gint x = 0; x < component->width; x++, bytes += step) {
      if (access == GST_MAP_READ) {
        row[x] = component->max > 255 ? (bytes[low] | bytes[high] << 8) >> shift
                                      : bytes[0];
      } else {
        bytes[low] = row[x] << shift;
        if (component->max > 255)
          bytes[high] = row[x] << shift >> 8;
      }
    }
  }
}

static gboolean
transfer (const Picture *picture, GstBuffer *buffer, GstMapFlags access)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, &picture->info, buffer,
          access | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return FALSE;
  for (gint c = 0; c < picture->n_components; c++)
    transfer_component (&picture->components[c], c, &frame, access);
  gst_video_frame_unmap (&frame);
  return TRUE;
}

gboolean
picture_write (const Picture *picture, GstBuffer *buffer)
{
  return transfer (picture, buffer, GST_MAP_WRITE);
}

Picture *
picture_new_from_buffer (const GstVideoInfo *info, GstBuffer *buffer)
{
  g_autoptr (Picture) picture = picture_new_for_info (info);

  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    picture->interlaced =
        GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return transfer (picture, buffer, GST_MAP_READ) ? g_steal_pointer (&picture)
                                                  : NULL;
}

gchar *
picture_compare (const Picture *actual, const Picture *expected, gint tolerance)
{
  const GstVideoInfo *a = &actual->info, *e = &expected->info;

  if (a->finfo != e->finfo || a->width != e->width || a->height != e->height)
    return g_strdup_printf ("the picture is %s %dx%d, not %s %dx%d",
        a->finfo->name, a->width, a->height, e->finfo->name, e->width,
        e->height);

  for (gint c = 0; c < actual->n_components; c++)
    for (gint y = 0; y < actual->components[c].height; y++)
      for (gint x = 0; x < actual->components[c].width; x++) {
        gint got = PICTURE_AT (actual, c, x, y);
        gint wanted = PICTURE_AT (expected, c, x, y);

        if (ABS (got - wanted) > tolerance)
          return g_strdup_printf (
              "%s %dx%d: component %d at (%d, %d) is %d, not %d within %d",
              a->finfo->name, a->width, a->height, c, x, y, got, wanted,
              tolerance);
      }
  return NULL;
}
