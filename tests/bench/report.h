/* The results, as a table and as JSON.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

#define REPORT_MOST_ROWS 256

typedef enum {
  VERDICT_RUNNING,
  VERDICT_MET,
  VERDICT_MISSED,
  VERDICT_NO_TARGET,
  VERDICT_NO_PEER,
  VERDICT_WRONG_PIXELS,
  VERDICT_FAILED,
  VERDICT_COUNT,
} Verdict;

/* No pointers here: a report lies in memory that two processes share.
 * Numbers that are not known are 0. */
typedef struct {
  gchar name[48], filter[128], frame[32], peer_name[32], unit[8], note[256];
  gdouble ours, peer, ours_best, peer_best, ratio, target, spread;
  gboolean at_most;
  Verdict verdict;
} Row;

typedef struct {
  gchar device[256], cpu[128];
  gboolean for_gpu;
  guint count;
  Row rows[REPORT_MOST_ROWS];
} Report;

#define report_set_text(field, ...) \
  g_snprintf (field, sizeof (field), __VA_ARGS__)

void report_begin (Report *self, const gchar *device, gboolean for_gpu);
void report_print_row (const Row *row);

/* Prints the totals and the absent peers; tells whether all cases ran right. */
gboolean report_end (const Report *self);

gboolean report_write_json (
    const Report *self, const gchar *path, GError **error);
