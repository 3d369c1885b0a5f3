/* Builds one program into a cache; see gstclhelper.h. The arguments are the
 * device and the options, and the text is in the environment.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcache.h"
#include "gstclhelper.h"
#include "gstclpocl.h"

#include <stdlib.h>
#include <unistd.h>

/* Those below this, of the application's, are not kept open. */
#define MAX_DESCRIPTORS 4096

static gchar *
gather_text (void)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0;; i++) {
    g_autofree gchar *name = g_strdup_printf (GST_CL_HELPER_PIECE, i);
    const gchar *piece = g_getenv (name);

    if (!piece || !*piece)
      return g_string_free (text, FALSE);
    g_string_append (text, piece);
  }
}

int
main (int argc, char **argv)
{
  GstClDeviceInfo device;
  g_autofree gchar *text = gather_text ();
  GstClRecipe recipe = { &device, NULL, text, argv[argc - 1] };
  g_autoptr (GError) error = NULL;
  cl_int code;

  if (argc != 3 || !*text) {
    g_printerr ("This program is for GStreamer's opencl plugin to run.\n");
    return EXIT_FAILURE;
  }

  /* Ctrl-C is for the application, which may still want this program. */
  setpgid (0, 0);
  for (gint descriptor = STDERR_FILENO + 1; descriptor < MAX_DESCRIPTORS;
       descriptor++)
    close (descriptor);

  if (gst_cl_find_device (argv[1], &device, &error)) {
    recipe.context = clCreateContext (NULL, 1, &device.id, NULL, NULL, &code);
    if (gst_cl_check (code, "clCreateContext", &error))
      (gst_cl_is_pocl (&device) ? gst_cl_compile : gst_cl_compile_with_cache) (
          &recipe, &error);
  }
  if (error)
    g_printerr ("%s\n", error->message);

  /* Tearing down the compiler would only take time. */
  _Exit (error ? EXIT_FAILURE : EXIT_SUCCESS);
}
