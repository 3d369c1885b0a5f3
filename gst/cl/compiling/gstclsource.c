/* Puts together the text of a program from the files of kernels/.
 *
 * A driver cannot open embedded files, so this does the work of #include. Each
 * file goes in once, and the other shape's are left out. That is all that
 * an #if around an #include may decide.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsource.h"

#include <stdio.h>

static const gchar *const endings[GST_CL_N_SHAPES] = {
  [GST_CL_SHAPE_GPU] = "-gpu.cl",
  [GST_CL_SHAPE_CPU] = "-cpu.cl",
};

/* Returns FALSE if there is no file at @path, as seen from @folder. */
static gboolean
append_file (GString *text, GHashTable *seen, const gchar *folder,
    const gchar *path, GstClShape shape)
{
  g_autofree gchar *rooted = g_canonicalize_filename (path, folder);
  const GstClKernelFile *file = gst_cl_kernel_files;

  while (file->path && !g_str_equal (file->path, rooted + 1))
    file++;
  if (!file->path || g_str_has_suffix (path, endings[!shape]) ||
      !g_hash_table_add (seen, (gpointer) file))
    return file->path != NULL;

  g_autofree gchar *own_folder = g_path_get_dirname (rooted);
  g_auto (GStrv) lines = g_strsplit (file->text, "\n", -1);
  gchar included[128];

  g_string_append_printf (text, "#line 1 \"%s\"\n", file->path);
  for (guint i = 0; lines[i]; i++) {
    gboolean replaced = sscanf (lines[i], "#include \"%127[^\"]", included) == 1
        ? append_file (text, seen, own_folder, included, shape)
        : g_str_equal (lines[i], "#pragma once");

    if (replaced)
      g_string_append_printf (text, "#line %u \"%s\"\n", i + 2, file->path);
    else
      g_string_append_c (g_string_append (text, lines[i]), '\n');
  }
  return TRUE;
}

gchar *
gst_cl_source_expand (const gchar *name, GstClShape shape)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autofree gchar *shaped = g_strconcat (name, endings[shape], NULL);
  g_autofree gchar *plain = g_strconcat (name, ".cl", NULL);
  GString *text = g_string_new (NULL);

  if (!append_file (text, seen, "/", shaped, shape) &&
      !append_file (text, seen, "/", plain, shape))
    g_string_printf (text, "#error kernels/meson.build lacks %s\n", plain);
  return g_string_free (text, FALSE);
}
