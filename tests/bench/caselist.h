/* What the files that list cases share.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "cases.h"
#include "filters/filter.h"

#define GRAY8 GST_VIDEO_FORMAT_GRAY8
#define NV12 GST_VIDEO_FORMAT_NV12
#define I420 GST_VIDEO_FORMAT_I420
#define BGRX GST_VIDEO_FORMAT_BGRx

#define ROTATE "clrotate degrees=17"
/* The README's. */
#define CHAIN "clbilateral ! " ROTATE " ! cldilate ! clmean"
#define REDACT "clredact"
#define TO_BGRX "clconvert ! video/x-raw,format=BGRx"

/* For a peer that has another method, or places its pixels otherwise. */
#define ROUGHLY \
  { \
    3, 16 \
  }

/* clang-format lays out a macro of this name as a loop. */
#define foreach(item, array) \
  for (__typeof__ (&(array)[0]) (item) = (array); \
       (item) < (array) + G_N_ELEMENTS (array); (item)++)

typedef struct {
  GArray *cases;
  gboolean for_gpu;
  gint shrink;
} List;

/* The result is never freed. */
const gchar *text (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
const gchar *name_of (const gchar *filter);
void add (List *list, Case item);

Setup ours (const List *list, const gchar *filter, GstVideoFormat format,
    gint height, Feed feed);
Setup kernels_of (const List *list, const gchar *filter, GstVideoFormat format);
Setup host_to_host (const List *list, const gchar *filter, gint height);
/* The same frames, in and out, for another subject. */
Setup instead (Setup setup, Subject *(*open) (const Setup *, GError **),
    const gchar *filter);

void add_gpu_comparisons (List *list);
void add_cpu_comparisons (List *list);
void add_conversions (List *list);
/* The plugin beside itself: other sizes, formats and settings. */
void add_own_comparisons (List *list);
