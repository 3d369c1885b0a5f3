/* Has PoCL compile in another process.
 *
 * While PoCL compiles, it starts no kernel and no other build, and it aborts if
 * it cannot write its cache. So gst-cl-compile fills that cache first, and the
 * build here only reads it. A mark in the same folder says that this was done.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpocl.h"

#include "gstclhelper.h"

#include <glib/gstdio.h>
#include <signal.h>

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

static gchar *
find_mark (const GstClRecipe *recipe)
{
  g_autofree gchar *folder = find_cache_folder ();
  g_autofree gchar *key = gst_cl_recipe_get_key (recipe);

  return g_build_filename (folder, "gst-opencl", key, NULL);
}

static void
blame_cache (GError **error)
{
  g_autofree gchar *folder = find_cache_folder ();
  g_autofree gchar *name = g_filename_display_name (folder);
  g_autoptr (GError) cause = g_steal_pointer (error);

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
      "PoCL could not build a kernel in its cache folder, %s. See that the "
      "folder is writable and has room, or set POCL_CACHE_DIR to another. "
      "PoCL also needs \"ld\" on PATH.\n%s",
      name, cause ? cause->message : "PoCL aborted.");
}

static void
make_folder_of (const gchar *path)
{
  g_autofree gchar *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
}

static gboolean
keeps_cache (void)
{
  return g_strcmp0 (g_getenv ("POCL_KERNEL_CACHE"), "0") != 0;
}

gboolean
gst_cl_pocl_fill_cache (const GstClRecipe *recipe, GError **error)
{
  g_autofree gchar *mark = find_mark (recipe);

  if (!keeps_cache () || g_file_test (mark, G_FILE_TEST_EXISTS))
    return TRUE;

  /* That also brings back PoCL's own folder, if it has been deleted. */
  make_folder_of (mark);

  /* What ended the helper would end the application. */
  gint ending = gst_cl_helper_run (recipe, POCL_PLATFORM);
  gboolean crashed = ending == SIGSEGV || ending == SIGBUS ||
      ending == SIGILL || ending == SIGABRT ||
      ending == GST_CL_HELPER_UNKNOWN_END;
  if (crashed && recipe->by_user) {
    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "PoCL crashed while it compiled the kernel. See that no function calls "
        "itself, which OpenCL forbids.");
    return FALSE;
  }
  if (ending == SIGABRT) {
    blame_cache (error);
    return FALSE;
  }
  return TRUE;
}

cl_program
gst_cl_compile_on_pocl (const GstClRecipe *recipe, GError **error)
{
  g_autofree gchar *mark = find_mark (recipe);
  cl_program program = gst_cl_compile (recipe, error);

  if (!program && (*error)->code == GST_CL_ERROR_BUILD)
    blame_cache (error);
  if (program && keeps_cache () && !g_file_test (mark, G_FILE_TEST_EXISTS)) {
    make_folder_of (mark);
    g_file_set_contents (mark, "", 0, NULL);
  }
  return program;
}
