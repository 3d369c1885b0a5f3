/* Compiles one program into PoCL's cache; see gstclpocl.c. The options are the
 * argument, and the text is in the environment.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpocl.h"

#include <stdlib.h>
#include <unistd.h>

static gchar *
gather_text (void)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0;; i++) {
    g_autofree gchar *name = g_strdup_printf (GST_CL_POCL_PIECE, i);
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
  GstClRecipe recipe = { &device, NULL, text, argv[1] };
  g_autoptr (GError) error = NULL;
  cl_int code;

  if (argc != 2 || !*text) {
    g_printerr ("This program is for GStreamer's opencl plugin to run.\n");
    return EXIT_FAILURE;
  }

  /* Ctrl-C is for the application, which may still want this program. */
  setpgid (0, 0);

  if (gst_cl_find_device (GST_CL_POCL_PLATFORM, &device, &error)) {
    recipe.context = clCreateContext (NULL, 1, &device.id, NULL, NULL, &code);
    if (gst_cl_check (code, "clCreateContext", &error))
      gst_cl_compile (&recipe, &error);
  }
  if (error)
    g_printerr ("%s\n", error->message);

  /* Tearing down the compiler would only take time. */
  _Exit (error ? EXIT_FAILURE : EXIT_SUCCESS);
}
