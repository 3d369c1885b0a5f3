/* The results, as a table and as JSON.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "report.h"

#include <gst/gst.h>

#define COLUMNS "%-30s %11s %11s  %-24s %6s %7s %6s  %s"

static const gchar *const verdict_names[VERDICT_COUNT] = { "running", "met",
  "missed", "no target", "no peer", "wrong pixels", "failed" };

static gchar *
get_cpu_name (void)
{
  g_autoptr (GRegex) regex = g_regex_new ("model name\\s*: (.*)", 0, 0, NULL);
  g_autofree gchar *text = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (g_file_get_contents ("/proc/cpuinfo", &text, NULL, NULL) &&
      g_regex_match (regex, text, 0, &match))
    return g_match_info_fetch (match, 1);
  return g_strdup ("unnamed CPU");
}

void
report_begin (Report *self, const gchar *device, gboolean for_gpu)
{
  g_autofree gchar *cpu = get_cpu_name ();

  report_set_text (self->device, "%s", device);
  report_set_text (self->cpu, "%s, %u cores", cpu, g_get_num_processors ());
  self->for_gpu = for_gpu;
  g_print ("Device: %s\nCPU: %s\n"
           "Medians of interleaved rounds. With >= the ratio is peer / ours, "
           "with <= ours / peer.\n\n",
      self->device, self->cpu);
  g_print (COLUMNS "\n", "case", "ours", "peer", "peer or limit", "ratio",
      "target", "spread", "verdict");
}

static gchar *
cell (const gchar *before, gint decimals, gdouble value, const gchar *after)
{
  return value > 0
      ? g_strdup_printf ("%s%.*f%s", before, decimals, value, after)
      : g_strdup ("-");
}

static gchar *
amount (gdouble value, const gchar *unit)
{
  g_autofree gchar *after = g_strconcat (unit[0] ? " " : "", unit, NULL);

  return cell ("", unit[0] && value < 1000 ? 1 : 0, value, after);
}

void
report_print_row (const Row *row)
{
  g_autofree gchar *ours = amount (row->ours, row->unit);
  g_autofree gchar *peer = amount (row->peer, row->unit);
  g_autofree gchar *ratio = cell ("", 2, row->ratio, "");
  g_autofree gchar *target =
      cell (row->at_most ? "<=" : ">=", 2, row->target, "");
  g_autofree gchar *spread = cell ("", 0, 100 * row->spread, "%");
  gboolean broken = row->verdict >= VERDICT_WRONG_PIXELS;

  g_print (COLUMNS "%s%s\n", row->name, ours, peer, row->peer_name, ratio,
      target, spread, verdict_names[row->verdict], broken ? ": " : "",
      broken ? row->note : "");
}

gboolean
report_end (const Report *self)
{
  g_autoptr (GHashTable) named = g_hash_table_new (g_str_hash, g_str_equal);
  guint counts[VERDICT_COUNT] = { 0 };

  g_print ("\n");
  for (guint i = 0; i < self->count; i++) {
    const Row *row = &self->rows[i];

    counts[row->verdict]++;
    if (row->verdict == VERDICT_NO_PEER &&
        g_hash_table_add (named, (gpointer) row->note))
      g_print ("%s\n", row->note);
  }
  g_print ("%u cases", self->count);
  for (guint i = 0; i < VERDICT_COUNT; i++)
    if (counts[i])
      g_print (", %u %s", counts[i], verdict_names[i]);
  g_print ("\n");
  return !counts[VERDICT_WRONG_PIXELS] && !counts[VERDICT_FAILED];
}

static void
append_text (GString *json, const gchar *key, const gchar *text)
{
  g_autofree gchar *valid = g_utf8_make_valid (text, -1);

  g_string_append_printf (json, "\"%s\": \"", key);
  for (const gchar *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\')
      g_string_append_c (json, '\\');
    g_string_append_c (json, g_ascii_iscntrl (*c) ? ' ' : *c);
  }
  g_string_append (json, "\", ");
}

static void
append_number (GString *json, const gchar *key, gdouble value)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (json, "\"%s\": %s, ", key,
      value > 0 ? g_ascii_formatd (digits, sizeof digits, "%.5g", value)
                : "null");
}

static void
append_row (GString *json, const Row *row)
{
  g_string_append (json, "\n  {");
  append_text (json, "case", row->name);
  append_text (json, "filter", row->filter);
  append_text (json, "frame", row->frame);
  append_text (json, "unit", row->unit);
  append_number (json, "ours", row->ours);
  append_number (json, "ours_best", row->ours_best);
  append_text (json, "peer_name", row->peer_name);
  append_number (json, "peer", row->peer);
  append_number (json, "peer_best", row->peer_best);
  append_number (json, "ratio", row->ratio);
  append_text (json, "bound", row->at_most ? "at most" : "at least");
  append_number (json, "target", row->target);
  append_number (json, "spread", row->spread);
  append_text (json, "note", row->note);
  g_string_append_printf (
      json, "\"verdict\": \"%s\"}", verdict_names[row->verdict]);
}

gboolean
report_write_json (const Report *self, const gchar *path, GError **error)
{
  g_autoptr (GString) json = g_string_new ("{");
  g_autofree gchar *gstreamer = gst_version_string ();

  append_text (json, "device", self->device);
  append_text (json, "cpu", self->cpu);
  append_text (json, "kind", self->for_gpu ? "gpu" : "cpu");
  append_text (json, "gstreamer", gstreamer);
  g_string_append (json, "\"rows\": [");
  for (guint i = 0; i < self->count; i++) {
    g_string_append (json, i ? "," : "");
    append_row (json, &self->rows[i]);
  }
  g_string_append (json, "\n]}\n");
  return g_file_set_contents (path, json->str, -1, error);
}
