/* Reads and checks a user's kernel, before any compiler sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelcode.h"

#include "cl/device/gstclerror.h"

#include <glib/gstdio.h>
#include <string.h>

#define MAX_BYTES (1 << 20)

G_DEFINE_BOXED_TYPE (GstClKernelCode, gst_cl_kernel_code,
    gst_cl_kernel_code_ref, gst_cl_kernel_code_unref)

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

/* No cache, ours or a driver's, would notice a change in an included file. So
 * such a text gets a comment that is never the same. */
static gchar *
make_stamp (const gchar *text)
{
  return g_regex_match_simple ("#[ \\t]*include", text, G_REGEX_RAW, 0)
      ? g_uuid_string_random ()
      : g_strdup ("");
}

/* Text from a web page or a word processor has spaces that no compiler takes,
 * and marks that no editor shows, such as the byte order mark. */
static gchar *
make_spaces_plain (const gchar *text)
{
  GString *plain = g_string_new (NULL);

  for (; *text; text = g_utf8_next_char (text)) {
    gunichar c = g_utf8_get_char (text);
    GUnicodeType type = g_unichar_type (c);

    if (type != G_UNICODE_FORMAT)
      g_string_append_unichar (
          plain, type == G_UNICODE_SPACE_SEPARATOR ? ' ' : c);
  }
  return g_string_free (plain, FALSE);
}

static gchar *
check (const gchar *name, const gchar *typed, gsize size, GError **error)
{
  if (size > MAX_BYTES)
    return refuse_size (error, name);
  if (!g_utf8_validate_len (typed, size, NULL))
    return refuse (error, name, "is not UTF-8 text. Save it as UTF-8");

  g_autofree gchar *text = make_spaces_plain (typed);
  if (!text[strspn (text, " \t\r\n")])
    return refuse (error, name, "is empty");

  /* These would end the string, or start an escape or a trigraph. */
  g_autofree gchar *safe = g_strdelimit (g_strdup (name), "\"\\?\r\n", '_');
  g_autofree gchar *stamp = make_stamp (text);
  g_autofree gchar *code =
      g_strdup_printf ("/* %s */\n#line 1 \"%s\"\n%s\n", stamp, safe, text);
  return g_ref_string_new (code);
}

static gchar *
read_file (const gchar *path, GError **error)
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

GstClKernelCode *
gst_cl_kernel_code_read (const gchar *origin, gboolean is_file)
{
  GstClKernelCode *code = g_atomic_rc_box_new0 (GstClKernelCode);

  code->is_file = is_file;
  if (origin && *origin) {
    code->origin = g_strdup (origin);
    code->text = is_file
        ? read_file (origin, &code->error)
        : check ("source", origin, strlen (origin), &code->error);
  }
  return code;
}

GstClKernelCode *
gst_cl_kernel_code_ref (GstClKernelCode *code)
{
  return g_atomic_rc_box_acquire (code);
}

static void
code_clear (gpointer data)
{
  GstClKernelCode *code = data;

  g_free (code->origin);
  g_clear_pointer (&code->text, g_ref_string_release);
  g_clear_error (&code->error);
}

void
gst_cl_kernel_code_unref (GstClKernelCode *code)
{
  g_atomic_rc_box_release_full (code, code_clear);
}
