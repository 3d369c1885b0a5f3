/* Reads and checks a user's kernel, before any compiler sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelcode.h"

#include "cl/gstclerror.h"

#include <glib/gstdio.h>
#include <string.h>

#define MAX_BYTES (1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gchar *
refuse (GError **error, const gchar *name, const gchar *why)
{
  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
      "The kernel \"%s\" %s.", name, why);
  return NULL;
}

static gchar *
refuse_size (GError **error, const gchar *name)
{
  return refuse (error, name, "is too large; the limit is 1 MiB");
}

/* Compilers tell of a missing function only when they link, and obscurely. */
static gboolean
has_shade (const gchar *text)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("(?://[^\\r\\n]*|/\\*.*?\\*/)(*SKIP)(*FAIL)|\\bshade\\b",
          G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);

  return g_regex_match (regex, text, 0, NULL);
}

static gchar *
check (const gchar *name, const gchar *text, gsize size, GError **error)
{
  if (size > MAX_BYTES)
    return refuse_size (error, name);
  if (!g_utf8_validate_len (text, size, NULL))
    return refuse (error, name, "is not UTF-8 text. Save it as UTF-8");

  if (g_str_has_prefix (text, BYTE_ORDER_MARK))
    text += strlen (BYTE_ORDER_MARK);
  if (!text[strspn (text, " \t\r\n")])
    return refuse (error, name, "is empty");
  if (!has_shade (text)) {
    return refuse (error, name,
        "has no function \"shade\". Define float shade (Frame in, int c, int "
        "x, int y)");
  }

  /* These would end the string, or start an escape or a trigraph. */
  g_autofree gchar *safe = g_strdelimit (g_strdup (name), "\"\\?\r\n", '_');
  g_autofree gchar *code = g_strdup_printf ("#line 1 \"%s\"\n%s\n", safe, text);
  return g_ref_string_new (code);
}

gchar *
gst_cl_kernel_code_from_text (const gchar *text, GError **error)
{
  return check ("source", text, strlen (text), error);
}

gchar *
gst_cl_kernel_code_from_file (const gchar *path, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);
  g_autofree gchar *text = NULL;
  GStatBuf file;
  gsize size;

  /* A pipe or a device may never end. */
  if (g_stat (path, &file) == 0) {
    if (!S_ISREG (file.st_mode))
      return refuse (error, name, "is not a regular file");
    if (file.st_size > MAX_BYTES)
      return refuse_size (error, name);
  }

  if (!g_file_get_contents (path, &text, &size, error)) {
    g_prefix_error (error, "Cannot read the kernel. ");
    return NULL;
  }
  return check (name, text, size, error);
}
