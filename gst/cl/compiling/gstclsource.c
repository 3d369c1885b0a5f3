/* Puts together the text of a program from the files of kernels/.
 *
 * A driver cannot open embedded files, so this does the work of #include. Each
 * file goes in once, and the other shape's are left out. That is all that
 * an #if around an #include may decide.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsource.h"

#include <stdio.h>

/* These rely on how kernels/ is laid out: functions, stages, tables, types and
 * enumerators. The compiler finds one that they miss twice, and says so. */
#define KERNEL "^[A-Z]+_KERNEL$.*?^}$"
#define MACRO "^#define (\\w+)"
#define DECLARATION \
  "^(?|([a-z]\\w*) \\(|[A-Z]+_STAGE \\((\\w+)|constant \\w+ (\\w+)|" \
  "(?:typedef|}).*? (\\w+)(?:\\[.*\\])?;$|  ([A-Z_]+)(?: = .*)?,$)"

/* These, like all headers, are the same for every step. */
static const gchar *const stepless[] = { "common/pick.cl",
  "common/portability.cl", NULL };

static const gchar *const endings[GST_CL_N_SHAPES] = {
  [GST_CL_SHAPE_GPU] = "-gpu.cl",
  [GST_CL_SHAPE_CPU] = "-cpu.cl",
};

typedef struct {
  GstClShape shape;
  GHashTable *seen;
  /* The files that are the same for every step, and the others. */
  GString *common, *own;
} Source;

/* Returns FALSE if there is no file at @path, as seen from @folder. */
static gboolean
append_file (Source *source, const gchar *folder, const gchar *path)
{
  g_autofree gchar *rooted = g_canonicalize_filename (path, folder);
  const GstClKernelFile *file = gst_cl_kernel_files;

  while (file->path && !g_str_equal (file->path, rooted + 1))
    file++;
  if (!file->path || g_str_has_suffix (path, endings[!source->shape]) ||
      !g_hash_table_add (source->seen, (gpointer) file))
    return file->path != NULL;

  g_autofree gchar *own_folder = g_path_get_dirname (rooted);
  g_auto (GStrv) lines = g_strsplit (file->text, "\n", -1);
  GString *text =
      g_str_has_suffix (path, ".h") || g_strv_contains (stepless, file->path)
      ? source->common
      : source->own;
  gchar included[128];

  g_string_append_printf (text, "#line 1 \"%s\"\n", file->path);
  for (guint i = 0; lines[i]; i++) {
    gboolean replaced = sscanf (lines[i], "#include \"%127[^\"]", included) == 1
        ? append_file (source, own_folder, included)
        : g_str_equal (lines[i], "#pragma once");

    if (replaced)
      g_string_append_printf (text, "#line %u \"%s\"\n", i + 2, file->path);
    else
      g_string_append_c (g_string_append (text, lines[i]), '\n');
  }
  return TRUE;
}

/* Appends @line for each match of @pattern in @own, with \1 as its name. */
static void
append_for_each (
    GString *text, const gchar *own, const gchar *pattern, const gchar *line)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, own, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *named =
        g_match_info_expand_references (match, line, NULL);

    g_string_append (text, named);
  }
}

/* OpenCL C has no templates, so the functions for step 1 are a copy of @own
 * without its kernels, in which all that it declares has another name. */
static void
append_copy_for_step_1 (GString *text, const gchar *own)
{
  g_autoptr (GRegex) kernel =
      g_regex_new (KERNEL, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
  g_autofree gchar *copy =
      g_regex_replace_literal (kernel, own, -1, 0, "", 0, NULL);

  g_string_append (text, "#undef STEP\n#define STEP 1\n");
  append_for_each (text, copy, DECLARATION, "#define \\1 \\1_1\n");
  g_string_append (text, copy);
  append_for_each (text, copy, DECLARATION, "#undef \\1\n");
  append_for_each (text, copy, MACRO, "#undef \\1\n");
  g_string_append (text, "#undef STEP\n#define STEP 2\n");
}

static gchar *
expand (const gchar *name, GstClShape shape, gboolean is_paired)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autofree gchar *shaped = g_strconcat (name, endings[shape], NULL);
  g_autofree gchar *plain = g_strconcat (name, ".cl", NULL);
  g_autoptr (GString) own = g_string_new (NULL);
  GString *text = g_string_new (is_paired ? "#define PAIRED 1\n" : NULL);
  Source source = { shape, seen, text, own };

  if (!append_file (&source, "/", shaped) && !append_file (&source, "/", plain))
    g_string_printf (text, "#error kernels/meson.build lacks %s\n", plain);
  if (is_paired)
    append_copy_for_step_1 (text, own->str);
  return g_string_free (g_string_append (text, own->str), FALSE);
}

/* Texts are kept, since making one takes longer than the rest of a restart. */
const gchar *
gst_cl_source_get (const gchar *name, GstClShape shape, gint step)
{
  static GMutex lock;
  static GData *texts;
  g_autofree gchar *key = g_strdup_printf ("%s %d %d", name, shape, step == 2);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  if (!g_datalist_get_data (&texts, key))
    g_datalist_set_data (&texts, key, expand (name, shape, step == 2));
  return g_datalist_get_data (&texts, key);
}
