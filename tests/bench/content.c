/* The pictures that are timed: noise on diagonal ramps.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "content.h"

#include "subject.h"

#include <math.h>
#include <string.h>

/* On noise alone, a large dilate or box gives one value everywhere, and a
 * misplaced window would pass the pixel check. */
#define RAMP_TOP 159
#define RAMP_PERIOD 1272
#define NOISE_SPAN (256 - RAMP_TOP)
#define LONGEST_ROW (16384 * 4)

static guint8 ramp[LONGEST_ROW + RAMP_PERIOD];
static guint8 noise[2 * LONGEST_ROW], mean_noise[2 * LONGEST_ROW];

static gpointer
make_tables (gpointer unused)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gint i = 0; i < (gint) sizeof ramp; i++)
    ramp[i] =
        ABS (i % RAMP_PERIOD - RAMP_PERIOD / 2) * 2 * RAMP_TOP / RAMP_PERIOD;
  for (gsize i = 0; i < sizeof noise; i++)
    noise[i] = g_rand_int_range (rand, 0, NOISE_SPAN);
  memset (mean_noise, NOISE_SPAN / 2, sizeof mean_noise);
  return NULL;
}

static void
add_rows (guint8 *restrict sum, const guint8 *a, const guint8 *b, gsize length)
{
  for (gsize x = 0; x < length; x++)
    sum[x] = a[x] + b[x];
}

static void
clear_unused_bits (const GstVideoFormatInfo *format, guint8 *data, gsize size)
{
  guint used = ((1U << format->depth[0]) - 1) << format->shift[0];

  for (gsize i = 0; i + 1 < size; i += 2)
    GST_WRITE_UINT16_LE (data + i, GST_READ_UINT16_LE (data + i) & used);
}

/* Tone mappers agree only on colours that a camera could see. For P010. */
static void
tame_chroma (const GstVideoInfo *info, guint8 *data, gsize size)
{
  for (gsize i = info->offset[1]; i + 1 < size; i += 2)
    GST_WRITE_UINT16_LE (data + i, 0x7000 + GST_READ_UINT16_LE (data + i) / 8);
}

static void
fill (const GstVideoInfo *info, guint index, const guint8 *added, guint8 *data,
    gsize size)
{
  static GOnce once = G_ONCE_INIT;
  gsize stride = GST_VIDEO_INFO_PLANE_STRIDE (info, 0);

  g_once (&once, make_tables, NULL);
  for (gsize start = 0, y = 0; start < size; start += stride, y++) {
    guint32 scatter = (guint32) (y + (gsize) index * 16411) * 2654435761U;

    add_rows (data + start, ramp + (y + (gsize) index * 211) % RAMP_PERIOD,
        added + (scatter >> 16), MIN (stride, size - start));
  }
  if (info->colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    tame_chroma (info, data, size);
  if (GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8)
    clear_unused_bits (info->finfo, data, size);
}

void
content_fill (const GstVideoInfo *info, guint index, guint8 *data, gsize size)
{
  fill (info, index, noise, data, size);
}

GBytes *
content_new_ring (const GstVideoInfo *info)
{
  guint8 *data = g_malloc_n (BENCH_RING, info->size);

  for (guint i = 0; i < BENCH_RING; i++)
    content_fill (info, i, data + i * info->size, info->size);
  return g_bytes_new_take (data, BENCH_RING * info->size);
}

void
content_fill_clean (
    const GstVideoInfo *info, guint index, guint8 *data, gsize size)
{
  fill (info, index, mean_noise, data, size);
}

Region
content_get_face (
    const GstVideoInfo *info, guint index, guint face, guint count)
{
  gdouble room = sqrt ((gdouble) info->width * info->height / count);
  gint side = (gint) ceil (room / sqrt (5));
  gint columns = (gint) ceil (info->width / room);
  gint rows = ((gint) count + columns - 1) / columns;
  gint shift = side / 4 + side * (gint) index / (8 * BENCH_RING);

  return (Region){ (gint) face % columns * info->width / columns + shift,
    (gint) face / columns * info->height / rows + shift, side, side, "face" };
}
