/* Builds programs into a cache; see gstclhelper.h. Its input is a socket, and
 * its stderr is the same. A job is the device, whether a user wrote the text,
 * the options and the text, each ended by a zero byte. The verdict stands
 * between two zero bytes: nothing, or an error's code as a digit and its text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcache.h"
#include "gstclpocl.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Those below this, of the application's, are not kept open. */
#define MAX_DESCRIPTORS 4096

/* Returns NULL at the end of the input. */
static gchar *
read_text (void)
{
  gchar *text = NULL;
  gsize size;

  if (getdelim (&text, &size, '\0', stdin) < 0 || feof (stdin))
    g_clear_pointer (&text, free);
  return text;
}

/* PoCL keeps its parsed library for as long as the context lives. */
static void
build (const gchar *wanted, GstClRecipe recipe, GError **error)
{
  static gchar *opened;
  static GstClDeviceInfo device;
  static cl_context context;
  cl_int code;

  if (!context || g_strcmp0 (wanted, opened) != 0) {
    g_free (opened);
    opened = g_strdup (wanted);
    g_clear_pointer (&context, clReleaseContext);
    if (gst_cl_find_device (wanted, &device, NULL))
      context = clCreateContext (NULL, 1, &device.id, NULL, NULL, &code);
  }
  if (!context) {
    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "The device cannot be opened a second time.");
    return;
  }

  recipe.device = &device;
  recipe.context = context;
  cl_program program = gst_cl_is_pocl (&device)
      ? gst_cl_pocl_compile_and_list (&recipe, error)
      : gst_cl_compile_with_cache (&recipe, error);
  g_clear_pointer (&program, clReleaseProgram);
}

static gboolean
serve_job (void)
{
  g_autofree gchar *device = read_text ();
  g_autofree gchar *author = read_text ();
  g_autofree gchar *options = read_text ();
  g_autofree gchar *text = read_text ();
  g_autoptr (GError) error = NULL;

  if (!text)
    return FALSE;
  build (device,
      (GstClRecipe){ .text = text, .options = options, .by_user = *author },
      &error);

  return (error ? dprintf (STDIN_FILENO, "%c%d%s%c", 0, error->code,
                      error->message, 0)
                : dprintf (STDIN_FILENO, "%c%c", 0, 0)) > 0;
}

/* The socket closes when the build is unwanted, or the application is gone. */
static gpointer
end_at_hangup (gpointer unused)
{
  while (poll (&(struct pollfd){ STDIN_FILENO }, 1, -1) < 0)
    continue;
  _Exit (EXIT_SUCCESS);
}

int
main (int argc, char **argv)
{
  if (argc > 1 || isatty (STDIN_FILENO)) {
    g_printerr ("This program is for GStreamer's opencl plugin to run.\n");
    return EXIT_FAILURE;
  }

  /* Ctrl-C is for the application, which may still want this program. */
  setpgid (0, 0);
  for (gint descriptor = STDERR_FILENO + 1; descriptor < MAX_DESCRIPTORS;
       descriptor++)
    close (descriptor);

  /* NVIDIA opens one context at a time, and each channel adds to that. */
  g_setenv ("CUDA_DEVICE_MAX_CONNECTIONS", "1", TRUE);
  g_thread_unref (g_thread_new ("hangup", end_at_hangup, NULL));
  while (serve_job ())
    continue;

  /* Tearing down the compiler would only take time. */
  _Exit (EXIT_SUCCESS);
}
