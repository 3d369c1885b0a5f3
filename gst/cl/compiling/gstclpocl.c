/* Has PoCL compile in another process.
 *
 * While PoCL compiles, it starts no kernel and no other build, and it ends the
 * process if its cache is full or damaged. So gst-cl-compile fills that cache
 * first, and the build here only reads it. The helper leaves a list of the
 * program's files, with a checksum of each, in the same folder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstclpocl.h"

#include "gstclhelper.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* Even for a program that it has, PoCL writes a megabyte or two. */
#define ROOM_BYTES (8 << 20)
#define LAST_LINE "end"
#define POCL_PLATFORM "Portable Computing Language"

gboolean
gst_cl_is_pocl (const GstClDeviceInfo *device)
{
  return (device->type & CL_DEVICE_TYPE_CPU) &&
      g_str_equal (device->platform_name, POCL_PLATFORM);
}

static gchar *
find_cache_folder (void)
{
  const gchar *chosen = g_getenv ("POCL_CACHE_DIR");

  return chosen
      ? g_strdup (chosen)
      : g_build_filename (g_get_user_cache_dir (), "pocl", "kcache", NULL);
}

/* Makes its folder, which also brings back PoCL's own if that was deleted. */
static gchar *
find_own_file (const gchar *name)
{
  g_autofree gchar *cache = find_cache_folder ();
  g_autofree gchar *folder = g_build_filename (cache, "gst-opencl", NULL);

  g_mkdir_with_parents (folder, 0700);
  return g_build_filename (folder, name, NULL);
}

static gchar *
find_list (const GstClRecipe *recipe)
{
  g_autofree gchar *key = gst_cl_recipe_get_key (recipe);

  return find_own_file (key);
}

static void
blame_cache (const gchar *details, GError **error)
{
  g_autofree gchar *folder = find_cache_folder ();
  g_autofree gchar *name = g_filename_display_name (folder);

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
      "PoCL could not build a kernel in its cache folder, %s. See that the "
      "folder is writable and has room, delete it if it may be damaged, or "
      "set POCL_CACHE_DIR to another. PoCL also needs \"ld\" on PATH.\n%s",
      name, details);
}

static void
explain (const GError *cause, GError **error)
{
  if (cause->code == GST_CL_ERROR_BUILD ||
      cause->code == GST_CL_ERROR_NO_DEVICE)
    blame_cache (cause->message, error);
  else
    g_propagate_error (error, g_error_copy (cause));
}

/* Unlike the free space, this heeds quotas and permissions too. */
static gboolean
check_room (GError **error)
{
  g_autofree gchar *path = find_own_file ("room-XXXXXX");
  gint file = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  gint code = errno;

  if (file >= 0) {
    do
      code = posix_fallocate (file, 0, ROOM_BYTES);
    while (code == EINTR);
    close (file);
    /* Only now, since a 9p share cannot grow a file that has no name. */
    g_unlink (path);
  }
  if (code != 0)
    blame_cache (g_strerror (code), error);
  return code == 0;
}

static gboolean
keeps_cache (void)
{
  return g_strcmp0 (g_getenv ("POCL_KERNEL_CACHE"), "0") != 0;
}

static gchar *
find_cached_file (const gchar *name)
{
  g_autofree gchar *cache = find_cache_folder ();

  return g_build_filename (cache, name, NULL);
}

/* Returns the line that the list has for the cache's file @name. */
static gchar *
describe_file (const gchar *name)
{
  g_autofree gchar *path = find_cached_file (name);
  g_autofree gchar *contents = NULL;
  gsize size = 0;

  g_file_get_contents (path, &contents, &size, NULL);
  g_autofree gchar *checksum = g_compute_checksum_for_data (
      G_CHECKSUM_MD5, (const guchar *) contents, size);
  return g_strjoin (" ", checksum, name, NULL);
}

/* Returns whether the cache has the whole program. PoCL makes a file again
 * only if it is missing, so a damaged one is deleted. */
static gboolean
check_files (const GstClRecipe *recipe)
{
  g_autofree gchar *list = find_list (recipe);
  g_autofree gchar *text = NULL;

  if (!g_file_get_contents (list, &text, NULL, NULL) ||
      !g_str_has_suffix (text, "\n" LAST_LINE))
    return FALSE;

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  gboolean is_whole = TRUE;
  for (GStrv line = lines; line[1]; line++) {
    const gchar *space = strchr (*line, ' ');

    if (!space || strstr (space, ".."))
      return FALSE;

    g_autofree gchar *found = describe_file (space + 1);
    if (!g_str_equal (found, *line)) {
      g_autofree gchar *path = find_cached_file (space + 1);

      g_unlink (path);
      is_whole = FALSE;
    }
  }
  return is_whole;
}

gboolean
gst_cl_pocl_fill_cache (
    const GstClRecipe *recipe, const gint *is_unwanted, GError **error)
{
  g_autoptr (GError) verdict = NULL;

  if ((keeps_cache () ? check_files (recipe) : !recipe->by_user) ||
      gst_cl_helper_build (recipe, POCL_PLATFORM, is_unwanted, &verdict))
    return TRUE;

  /* On a full disk PoCL can fail in any way, and even blame the text. */
  if (check_room (error))
    explain (verdict, error);
  return FALSE;
}

cl_program
gst_cl_compile_on_pocl (const GstClRecipe *recipe, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (!check_room (error))
    return NULL;

  cl_program program = gst_cl_compile (recipe, &cause);
  if (!program)
    explain (cause, error);
  return program;
}

static int
note_library (struct dl_phdr_info *library, size_t size, void *paths)
{
  g_hash_table_add (paths, g_strdup (library->dlpi_name));
  return 0;
}

static GHashTable *
list_libraries (void)
{
  GHashTable *paths =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  dl_iterate_phdr (note_library, paths);
  return paths;
}

static void
add_file (GString *text, const gchar *name)
{
  g_autofree gchar *line = describe_file (name);

  if (!strstr (text->str, line))
    g_string_append_printf (text, "%s\n", line);
}

/* PoCL does not tell where it keeps a program. But it loads each kernel as a
 * library, XX/HASH/KERNEL/GROUP/KERNEL.so, and the rest is XX/HASH/program.bc.
 */
cl_program
gst_cl_pocl_compile_and_list (const GstClRecipe *recipe, GError **error)
{
  g_autoptr (GHashTable) before = list_libraries ();
  cl_program program = gst_cl_compile (recipe, error);
  g_autoptr (GHashTable) after = list_libraries ();
  g_autofree gchar *cache = find_cache_folder ();
  g_autoptr (GString) text = g_string_new (NULL);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, after);
  for (gpointer path; g_hash_table_iter_next (&iter, &path, NULL);) {
    if (g_hash_table_contains (before, path) || !g_str_has_prefix (path, cache))
      continue;

    const gchar *name = (const gchar *) path + strlen (cache);
    g_autofree gchar *rooted = g_build_filename ("/", name, NULL);
    g_autofree gchar *rest =
        g_canonicalize_filename ("../../../program.bc", rooted);

    add_file (text, rooted);
    add_file (text, rest);
  }

  if (program && text->len > 0 && keeps_cache ()) {
    g_autofree gchar *list = find_list (recipe);

    g_file_set_contents (
        list, g_string_append (text, LAST_LINE)->str, -1, NULL);
  }
  return program;
}
