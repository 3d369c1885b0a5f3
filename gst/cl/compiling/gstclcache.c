/* Keeps built programs in the user's cache folder, since some drivers do not.
 *
 * A file is named by its recipe's key. It holds a checksum of that key and the
 * binary, and then the binary. Drivers do not check what they are given.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcache.h"

#include "gstclhelper.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#define MAX_BYTES (128 << 20)
#define CHECKSUM_BYTES 64

typedef struct {
  gchar *path;
  gint64 size, last_use;
} Entry;

static gchar *
checksum_of (const gchar *key, gconstpointer binary, gsize size)
{
  return g_compute_hmac_for_data (
      G_CHECKSUM_SHA256, (const guchar *) key, strlen (key), binary, size);
}

static cl_program
load (const GstClRecipe *recipe, const gchar *path, const gchar *key)
{
  g_autofree gchar *contents = NULL;
  GStatBuf file;
  gsize size;
  cl_int code;

  if (g_stat (path, &file) != 0 || !S_ISREG (file.st_mode) ||
      file.st_size > MAX_BYTES ||
      !g_file_get_contents (path, &contents, &size, NULL) ||
      size <= CHECKSUM_BYTES)
    return NULL;

  const guchar *binary = (const guchar *) contents + CHECKSUM_BYTES;
  size -= CHECKSUM_BYTES;
  g_autofree gchar *checksum = checksum_of (key, binary, size);
  if (memcmp (contents, checksum, CHECKSUM_BYTES) != 0)
    return NULL;

  cl_program program = clCreateProgramWithBinary (
      recipe->context, 1, &recipe->device->id, &size, &binary, NULL, &code);
  if (code == CL_SUCCESS)
    code = clBuildProgram (
        program, 1, &recipe->device->id, recipe->options, NULL, NULL);

  if (code == CL_SUCCESS)
    g_utime (path, NULL);
  else
    g_clear_pointer (&program, clReleaseProgram);
  return program;
}

static gint
latest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Entry *) a)->last_use,
         second = ((const Entry *) b)->last_use;

  return (first < second) - (first > second);
}

static void
trim (const gchar *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  gint64 total = 0;

  for (const gchar *name; listing && (name = g_dir_read_name (listing));) {
    gchar *path = g_build_filename (folder, name, NULL);
    GStatBuf file = { 0 };

    g_lstat (path, &file);
    g_array_append_vals (
        entries, &(Entry){ path, file.st_size, file.st_mtime }, 1);
  }

  g_array_sort (entries, latest_first);
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index (entries, Entry, i);

    if (total + entry->size > MAX_BYTES)
      g_unlink (entry->path);
    else
      total += entry->size;
    g_free (entry->path);
  }
}

static gboolean
can_store (const gchar *path)
{
  g_autofree gchar *folder = g_path_get_dirname (path);

  return g_mkdir_with_parents (folder, 0700) == 0 &&
      g_access (folder, W_OK) == 0;
}

static void
store (cl_program program, const gchar *path, const gchar *key)
{
  g_autofree gchar *folder = g_path_get_dirname (path);
  gsize size = 0;

  if (!can_store (path) ||
      clGetProgramInfo (program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
          NULL) != CL_SUCCESS ||
      size == 0)
    return;

  g_autofree gchar *contents = g_malloc (CHECKSUM_BYTES + size);
  gchar *binary = contents + CHECKSUM_BYTES;
  if (clGetProgramInfo (program, CL_PROGRAM_BINARIES, sizeof binary, &binary,
          NULL) != CL_SUCCESS)
    return;

  g_autofree gchar *checksum = checksum_of (key, binary, size);
  memcpy (contents, checksum, CHECKSUM_BYTES);
  g_file_set_contents_full (path, contents, (gssize) (CHECKSUM_BYTES + size),
      G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
  trim (folder);
}

/* Returns NULL if the cache is turned off. */
static gchar *
find_path (const gchar *key)
{
  return g_strcmp0 (g_getenv ("GST_CL_CACHE"), "0") == 0
      ? NULL
      : g_build_filename (g_get_user_cache_dir (), "gst-opencl", key, NULL);
}

cl_program
gst_cl_compile_with_cache (const GstClRecipe *recipe, GError **error)
{
  g_autofree gchar *key = gst_cl_recipe_get_key (recipe);
  g_autofree gchar *path = find_path (key);
  cl_program program = path ? load (recipe, path, key) : NULL;

  if (!program && (program = gst_cl_compile (recipe, error)) && path)
    store (program, path, key);
  return program;
}

gboolean
gst_cl_cache_fill (const GstClRecipe *recipe, gboolean even_if_read_only,
    const gint *is_unwanted, GError **error)
{
  g_autofree gchar *key = gst_cl_recipe_get_key (recipe);
  g_autofree gchar *path = find_path (key);
  g_autofree gchar *device = g_strdup_printf ("%u", recipe->device->index);
  g_autoptr (GError) verdict = NULL;

  if (path && g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  if (recipe->by_user || (path && (even_if_read_only || can_store (path))))
    gst_cl_helper_build (recipe, device, is_unwanted, &verdict);

  /* A card may be set to serve only one process. */
  if (!verdict || verdict->code == GST_CL_ERROR_NO_DEVICE)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&verdict));
  return FALSE;
}
