/* An element's own kernel objects, and the builds that it waits for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernels.h"

#include "gstclsource.h"

#include <string.h>

typedef struct {
  const gchar *name;
  GstClSampleType type;
  gboolean needed;
  /* NULL until its build starts, and until it is needed and built. */
  GstClProgram *program;
  GArray *kernels;
  GError *error;
  /* A user's program has this GRefString, and no name. */
  gchar *text;
  gboolean abandoned;
} Entry;

struct _GstClKernels {
  GstClDevice *device;
  GPtrArray *entries;
  guint group_rows;
  /* The entries before this one are built. */
  guint next_spare;
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->kernels, g_array_unref);
  g_clear_pointer (&entry->program, gst_cl_program_let_go);
  g_clear_error (&entry->error);
  g_clear_pointer (&entry->text, g_ref_string_release);
  g_free (entry);
}

GstClKernels *
gst_cl_kernels_new (GstClDevice *device)
{
  GstClKernels *self = g_new (GstClKernels, 1);

  *self = (GstClKernels){ g_object_ref (device),
    g_ptr_array_new_with_free_func (entry_free), device->group_rows };
  return self;
}

void
gst_cl_kernels_free (GstClKernels *self)
{
  g_ptr_array_unref (self->entries);
  g_object_unref (self->device);
  g_free (self);
}

static void
start_build (GstClKernels *self, Entry *entry)
{
  if (entry->program)
    return;

  const gchar *own = entry->name
      ? gst_cl_source_get (entry->name, self->device->shape, entry->type.step)
      : NULL;
  entry->program = gst_cl_program_get (self->device, own ? own : entry->text,
      !own, &entry->type, self->group_rows);
}

static gboolean
is_for (const Entry *entry, const GstClSampleType *type)
{
  return memcmp (&entry->type, type, sizeof *type) == 0;
}

static Entry *
get_entry (GstClKernels *self, const gchar *name, gchar *text,
    const GstClSampleType *type)
{
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = self->entries->pdata[i];

    if (is_for (entry, type) && entry->text == text &&
        g_strcmp0 (entry->name, name) == 0)
      return entry;
  }

  Entry *entry = g_new (Entry, 1);
  *entry =
      (Entry){ name, *type, .text = text ? g_ref_string_acquire (text) : NULL };
  g_ptr_array_add (self->entries, entry);
  return entry;
}

void
gst_cl_kernels_add (GstClKernels *self, const gchar *program,
    const GstClSampleType *type, gboolean needed)
{
  Entry *entry = get_entry (self, program, NULL, type);

  entry->needed |= needed;
  if (needed)
    start_build (self, entry);
}

void
gst_cl_kernels_need_none (GstClKernels *self)
{
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = self->entries->pdata[i];

    entry->needed = FALSE;
    entry->abandoned = entry->text != NULL;
  }
}

void
gst_cl_kernels_add_text (GstClKernels *self, gchar *text,
    const GstClSampleType *type, gboolean needed)
{
  Entry *entry = get_entry (self, NULL, text, type);

  entry->needed |= needed;
  entry->abandoned = FALSE;
  start_build (self, entry);
}

GstClKernelsState
gst_cl_kernels_poll_text (GstClKernels *self, gchar *text,
    const GstClSampleType *type, GError **error)
{
  Entry *entry = get_entry (self, NULL, text, type);

  start_build (self, entry);
  if (!gst_cl_program_wait (entry->program, 0))
    return GST_CL_KERNELS_BUILDING;

  g_autoptr (GArray) trial = gst_cl_program_new_kernels (entry->program, error);
  return trial ? GST_CL_KERNELS_READY : GST_CL_KERNELS_FAILED;
}

void
gst_cl_kernels_drop_texts (GstClKernels *self)
{
  for (guint i = self->entries->len; i-- > 0;) {
    Entry *entry = self->entries->pdata[i];

    if (entry->abandoned) {
      gst_cl_program_forget (entry->program);
      g_ptr_array_remove_index (self->entries, i);
      self->next_spare -= i < self->next_spare;
    }
  }
}

/* Returns FALSE if it has dropped all entries, to build them in lower groups.
 */
static gboolean
create_kernels (GstClKernels *self, Entry *entry)
{
  entry->kernels = gst_cl_program_new_kernels (entry->program, &entry->error);

  for (guint i = 0; !entry->error && i < entry->kernels->len; i++) {
    const GstClBuiltKernel *kernel =
        &g_array_index (entry->kernels, GstClBuiltKernel, i);
    gsize rows = kernel->group_limit / GST_CL_GROUP_COLUMNS;

    if (gst_cl_kernel_fits (kernel))
      continue;

    if (rows > 0) {
      self->group_rows = 1U << (g_bit_storage (rows) - 1);
      self->next_spare = 0;
      g_ptr_array_set_size (self->entries, 0);
      return FALSE;
    }
    g_set_error (&entry->error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "%s cannot run the kernel \"%s\" in groups of %d. Choose another "
        "device with the \"device\" property.",
        self->device->info.name, kernel->name, GST_CL_GROUP_COLUMNS);
  }
  return TRUE;
}

GstClKernelsState
gst_cl_kernels_wait (GstClKernels *self, gint64 timeout, GError **error)
{
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = self->entries->pdata[i];

    if (entry->needed && !entry->kernels && !entry->error) {
      if (!gst_cl_program_wait (
              entry->program, g_get_monotonic_time () + timeout))
        return GST_CL_KERNELS_BUILDING;
      if (!create_kernels (self, entry))
        return GST_CL_KERNELS_REGROUPED;
    }
    if (entry->needed && entry->error) {
      g_propagate_error (error, g_error_copy (entry->error));
      return GST_CL_KERNELS_FAILED;
    }
  }
  return GST_CL_KERNELS_READY;
}

void
gst_cl_kernels_build_spares (GstClKernels *self)
{
  for (; self->next_spare < self->entries->len; self->next_spare++) {
    Entry *entry = self->entries->pdata[self->next_spare];

    start_build (self, entry);
    if (!gst_cl_program_wait (entry->program, 0))
      return;
  }
}

guint
gst_cl_kernels_get_group_rows (GstClKernels *self)
{
  return self->group_rows;
}

GstClBuiltKernel *
gst_cl_kernels_find (
    GstClKernels *self, const gchar *name, const GstClSampleType *type)
{
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = self->entries->pdata[i];

    for (guint j = 0;
         entry->needed && is_for (entry, type) && j < entry->kernels->len;
         j++) {
      GstClBuiltKernel *kernel =
          &g_array_index (entry->kernels, GstClBuiltKernel, j);

      if (g_str_equal (kernel->name, name))
        return kernel;
    }
  }
  return NULL;
}
