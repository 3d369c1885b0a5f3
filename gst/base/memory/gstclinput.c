/* Brings an incoming buffer, from any memory, within the device's reach.
 *
 * Kernels read our own memory where it is, if its layout suits them. Anything
 * else is copied once, which also gives a camera its buffer back at once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclinput.h"

#include "gstclmemory.h"

#include <string.h>

/* One core copies at a fraction of the bus's speed, but waking another only
 * pays for this many bytes. */
#define MIN_SLICE_BYTES (700 << 10)
#define MAX_SLICES 6

typedef struct {
  const GstVideoInfo *info;
  const GstVideoCropMeta *crop;
  const guint8 *from[GST_VIDEO_MAX_PLANES];
  gssize from_stride[GST_VIDEO_MAX_PLANES];
  guint8 *to;
  gint n_slices;
} Copy;

typedef struct {
  const Copy *copy;
  gint index;
  gpointer task;
} Slice;

gboolean
gst_cl_buffer_is_cropped (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  return meta && gst_buffer_get_video_crop_meta (buffer) &&
      (meta->width != (guint) info->width ||
          meta->height != (guint) info->height);
}

gboolean
gst_cl_buffer_is_plain (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  for (guint i = 0; meta && i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    if (meta->offset[i] != info->offset[i] ||
        meta->stride[i] != info->stride[i])
      return FALSE;
  }
  return !gst_cl_buffer_is_cropped (buffer, info);
}

GstClPlaneBytes
gst_cl_find_plane_bytes (
    const GstVideoInfo *info, const GstVideoMeta *meta, guint index)
{
  GstClPlaneBytes rows = { .offset =
                               meta ? meta->offset[index] : info->offset[index],
    .stride = meta ? meta->stride[index] : info->stride[index] };

  gst_cl_measure_video_plane (info, index, &rows.bytes, &rows.count);
  return rows;
}

/* Bytes from the start of the first row to that of the last. */
static gint64
rows_span (const GstClPlaneBytes *rows)
{
  return (gint64) rows->stride * (rows->count - 1);
}

static gboolean
rows_fit (const GstClPlaneBytes *rows, gsize size)
{
  if (rows->offset > size)
    return FALSE;

  gint64 first = (gint64) rows->offset, last = first + rows_span (rows);
  return last >= 0 && (guint64) MAX (first, last) + rows->bytes <= size;
}

static gboolean
meta_agrees (const GstVideoMeta *meta, const GstVideoCropMeta *crop,
    const GstVideoInfo *info)
{
  return meta->format == GST_VIDEO_INFO_FORMAT (info) &&
      meta->n_planes == GST_VIDEO_INFO_N_PLANES (info) &&
      meta->width >= (guint64) info->width + (crop ? crop->x : 0) &&
      meta->height >= (guint64) info->height + (crop ? crop->y : 0);
}

gboolean
gst_cl_buffer_holds_frame (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gsize size = gst_buffer_get_size (buffer);

  if (!meta)
    return size >= info->size;
  if (!meta_agrees (meta, NULL, info) ||
      gst_cl_buffer_is_cropped (buffer, info))
    return FALSE;

  for (guint i = 0; i < meta->n_planes; i++) {
    GstClPlaneBytes rows = gst_cl_find_plane_bytes (info, meta, i);

    if (rows.stride < (gint) rows.bytes || !rows_fit (&rows, size))
      return FALSE;
  }
  return TRUE;
}

static gboolean
use_in_place (GstClInput *input, GstClLauncher *launcher, GstBuffer *buffer)
{
  if (gst_buffer_n_memory (buffer) != 1)
    return FALSE;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstClBlock *block = gst_cl_memory_get_block (memory);
  if (!block ||
      gst_cl_block_get_device (block) != gst_cl_launcher_get_device (launcher))
    return FALSE;

  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstVideoInfo info = input->info;
  gsize end = 0;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&info); i++) {
    GstClPlaneBytes rows = gst_cl_find_plane_bytes (&input->info, meta, i);

    info.offset[i] = gst_cl_memory_get_offset (memory) + rows.offset;
    info.stride[i] = rows.stride;
    rows.bytes = GST_ROUND_UP_4 (rows.bytes);
    if (info.offset[i] % 4 != 0 || rows.stride % 4 != 0 ||
        rows.stride < (gint) rows.bytes || rows.stride > (1 << 20) ||
        rows.offset < end || !rows_fit (&rows, memory->size))
      return FALSE;

    end = rows.offset + rows_span (&rows) + rows.bytes;
  }

  if (!gst_cl_launcher_claim (launcher, block))
    return FALSE;

  *input = (GstClInput){ block, info, memory };
  return TRUE;
}

static void
copy_slice (gpointer data)
{
  const Slice *slice = data;
  const Copy *copy = slice->copy;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (copy->info); i++) {
    GstClPlaneBytes rows = gst_cl_find_plane_bytes (copy->info, NULL, i);
    gssize stride = rows.stride, from_stride = copy->from_stride[i];
    gint first = rows.count * slice->index / copy->n_slices;
    gint end = rows.count * (slice->index + 1) / copy->n_slices;
    guint8 *to = copy->to + rows.offset;

    if (from_stride == stride && end > first) {
      rows.bytes += (end - first - 1) * stride;
      end = first + 1;
    }
    for (gint y = first; y < end; y++)
      memcpy (to + y * stride, copy->from[i] + y * from_stride, rows.bytes);
  }
}

/* One pool serves the process. Its threads end when they are idle. */
static gpointer
create_workers (gpointer unused)
{
  GstTaskPool *pool = gst_shared_task_pool_new ();

  GST_OBJECT_FLAG_SET (pool, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_shared_task_pool_set_max_threads (
      GST_SHARED_TASK_POOL (pool), g_get_num_processors ());
  gst_task_pool_prepare (pool, NULL);
  return pool;
}

static void
copy_planes (const Copy *copy)
{
  static GOnce once = G_ONCE_INIT;
  GstTaskPool *workers = g_once (&once, create_workers, NULL);
  Slice slices[MAX_SLICES];

  for (gint i = copy->n_slices - 1; i >= 0; i--) {
    slices[i] = (Slice){ copy, i };
    if (i > 0)
      slices[i].task =
          gst_task_pool_push (workers, copy_slice, &slices[i], NULL);
    if (!slices[i].task)
      copy_slice (&slices[i]);
  }
  for (gint i = 1; i < copy->n_slices; i++)
    gst_task_pool_join (workers, slices[i].task);
}

/* Bytes from the start of plane @index to the corner of the crop. */
static gint64
crop_offset (const Copy *copy, guint index, gint64 stride)
{
  const GstVideoFormatInfo *format = copy->info->finfo;
  gint components[GST_VIDEO_MAX_COMPONENTS];
  gint last = 0;

  if (!copy->crop)
    return 0;

  /* The last is chroma in YUY2, whose pixel pairs cannot be split. */
  gst_video_format_info_component (format, index, components);
  for (gint i = 0; i < GST_VIDEO_MAX_COMPONENTS && components[i] >= 0; i++)
    last = components[i];
  return (copy->crop->y >> format->h_sub[last]) * stride +
      (gint64) (copy->crop->x >> format->w_sub[last]) *
      format->pixel_stride[last];
}

/* Moves @rows to the crop. Returns whether they lie within @size bytes. */
static gboolean
crop_rows (const Copy *copy, guint index, GstClPlaneBytes *rows, gsize size)
{
  if (rows->offset > size)
    return FALSE;

  rows->offset += crop_offset (copy, index, rows->stride);
  return rows_fit (rows, size);
}

static gboolean
locate_mapped_frame (Copy *copy, const GstVideoFrame *frame)
{
  for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES (frame); i++) {
    GstClPlaneBytes rows = gst_cl_find_plane_bytes (copy->info, NULL, i);
    const GstMapInfo *map = &frame->map[i];
    const guint8 *data = frame->data[i];

    /* A meta with a map function of its own need not tell the bounds. */
    rows.offset = map->data ? data - map->data : 0;
    rows.stride = frame->info.stride[i];
    if (map->data && !crop_rows (copy, i, &rows, map->size))
      return FALSE;

    copy->from[i] = data + crop_offset (copy, i, rows.stride);
    copy->from_stride[i] = rows.stride;
  }
  return TRUE;
}

/* Maps only the memories that plane @index lies in, because GStreamer copies
 * all that are mapped together. */
static gboolean
map_plane (Copy *copy, guint index, GstBuffer *buffer, GstMapInfo *map)
{
  GstClPlaneBytes rows = gst_cl_find_plane_bytes (
      copy->info, gst_buffer_get_video_meta (buffer), index);
  gsize span = ABS (rows_span (&rows)), before = rows.stride < 0 ? span : 0;
  guint first, count;
  gsize skip;

  if (!crop_rows (copy, index, &rows, gst_buffer_get_size (buffer)) ||
      !gst_buffer_find_memory (buffer, rows.offset - before, span + rows.bytes,
          &first, &count, &skip) ||
      !gst_buffer_map_range (buffer, first, (gint) count, map, GST_MAP_READ))
    return FALSE;

  copy->from[index] = map->data + skip + before;
  copy->from_stride[index] = rows.stride;
  return TRUE;
}

static gboolean
copy_memories (Copy *copy, GstBuffer *buffer)
{
  guint n_planes = GST_VIDEO_INFO_N_PLANES (copy->info), mapped = 0;
  GstMapInfo maps[GST_VIDEO_MAX_PLANES];

  while (mapped < n_planes && map_plane (copy, mapped, buffer, &maps[mapped]))
    mapped++;
  if (mapped == n_planes)
    copy_planes (copy);
  for (guint i = 0; i < mapped; i++)
    gst_buffer_unmap (buffer, &maps[i]);
  return mapped == n_planes;
}

/* Returns FALSE if the frame does not lie within @buffer. */
static gboolean
copy_buffer (Copy *copy, GstBuffer *buffer)
{
  gboolean located = FALSE;
  GstVideoFrame frame = { 0 };

  if (gst_buffer_get_video_meta (buffer) &&
      gst_video_frame_map (&frame, copy->info, buffer, GST_MAP_READ)) {
    located = locate_mapped_frame (copy, &frame);
    if (located)
      copy_planes (copy);
    gst_video_frame_unmap (&frame);
  }

  /* A meta's map ends with the memory in which a plane starts. */
  return located || copy_memories (copy, buffer);
}

/* Whether a failed device is why @buffer cannot be read. That is reported. */
static gboolean
is_spoilt (GstClLauncher *launcher, GstBuffer *buffer)
{
  GstClBlock *block = gst_buffer_n_memory (buffer) > 0
      ? gst_cl_memory_get_block (gst_buffer_peek_memory (buffer, 0))
      : NULL;

  if (!block)
    return FALSE;
  if (!gst_cl_launcher_map (launcher, block, GST_CL_READ))
    return TRUE;

  gst_cl_block_unmap (block, GST_CL_READ);
  return FALSE;
}

gboolean
gst_cl_input_open (GstClInput *input, GstClLauncher *launcher,
    GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_cl_buffer_is_cropped (buffer, info)
      ? gst_buffer_get_video_crop_meta (buffer)
      : NULL;
  GstClDevice *device = gst_cl_launcher_get_device (launcher);
  Copy copy = { .info = info, .crop = crop };

  *input = (GstClInput){ .info = *info };
  if (meta && !meta_agrees (meta, crop, info)) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_FRAME,
        "A buffer's video meta (%s, %ux%u) contradicts the caps (%s, %dx%d). "
        "Correct the element or application that makes the buffers.",
        gst_video_format_to_string (meta->format), meta->width, meta->height,
        GST_VIDEO_INFO_NAME (info), info->width, info->height);
    return FALSE;
  }

  if (!crop && use_in_place (input, launcher, buffer))
    return TRUE;

  input->block =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_NEW_FRAME, info->size);
  copy.to = gst_cl_launcher_map (launcher, input->block, GST_CL_WRITE);
  if (!copy.to)
    return FALSE;

  /* On a CPU device the other cores are busy with the frame before. */
  gint max_slices = device->shape == GST_CL_SHAPE_CPU
      ? 1
      : CLAMP ((gint) g_get_num_processors () / 2, 2, MAX_SLICES);
  copy.n_slices = CLAMP ((gint) (info->size / MIN_SLICE_BYTES), 1, max_slices);
  gboolean copied = copy_buffer (&copy, buffer);
  gst_cl_block_unmap (input->block, GST_CL_WRITE);

  if (!copied && !is_spoilt (launcher, buffer)) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_FRAME,
        "A buffer of %" G_GSIZE_FORMAT " bytes cannot be read as the %s %dx%d "
        "frame that its caps or video meta describe. Correct the element or "
        "application that makes the buffers.",
        gst_buffer_get_size (buffer), GST_VIDEO_INFO_NAME (info), info->width,
        info->height);
  }
  return copied;
}
