/* What the reference's core and its models share.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "regions.h"

#include <math.h>

/* The right values of one sample: none if it is unspecified, several at a
 * tie between neighbours. */
typedef struct {
  gboolean exact;
  gint n_values;
  gdouble values[5];
  /* From 0 to 1. An error counts only as far as it shows. */
  gdouble transparency;
} Expected;

struct _Model {
  /* Every setting that the model reads, with its default. */
  const gchar *defaults;
  /* Optional: reads the settings and the new input into `state`. */
  void (*prepare) (Reference *reference);
  void (*free_state) (gpointer state);
  /* `row` arrives holding the input's samples, unless the model moves them. */
  void (*compute_row) (Reference *reference, gint c, gint y, Expected *row);
  gboolean moves_samples;
  /* Whether its regions follow clredact's rules. It then changes every
   * component, padding too. */
  gboolean hides;
  /* Whether downstream chooses the output's caps. `prepare` then runs again,
   * with those of the picture that is compared. */
  gboolean follows_caps;
  /* Optional: judges a sample of the row that was computed last, in place of
   * the usual accuracy. */
  gboolean (*is_right) (
      Reference *reference, gint x, const Expected *expected, gint actual);
  /* Optional: what reference_compare_messages() does. */
  gchar *(*compare_messages) (
      const Reference *reference, const GPtrArray *messages);
};

/* Those too large for their descriptor's file. */
extern const Model rotate_model, dilate_model, mean_model, convert_model,
    redact_model, warp_model;

/* The frames of clmean's time mode. */
typedef struct {
  gint window;
  GQueue newest_first;
  /* Of all frames so far: the sum of their weights, and weighted sums. */
  gdouble weight;
  gdouble *sums[GST_VIDEO_MAX_COMPONENTS];
  /* The same with alpha as a weight too, which differs for each sample. */
  gboolean by_alpha;
  gdouble *visible_weights[GST_VIDEO_MAX_COMPONENTS];
  gdouble *visible_sums[GST_VIDEO_MAX_COMPONENTS];
} History;

/* The size of the picture that a text of regions counts its pixels in. */
typedef struct {
  gchar *text;
  gint size[2];
} Meaning;

struct _Reference {
  const Model *model;
  GHashTable *settings;
  gboolean selected[COMPONENT_PADDING + 1];
  Picture *input;
  /* The input's Regions, grown and cut; NULL if the filter is not limited. */
  GArray *regions;
  gboolean invert, ignores_star;
  /* Of the rectangles, and of the polygons. */
  Meaning meanings[2];
  /* The Regions of metas, which the next frame may hold, and their picture. */
  GArray *marked;
  GstVideoInfo marked_in;
  GstVideoInfo output_info;
  gpointer state;
  History history;
};

/* Unlike a flush, this leaves the regions that are held. */
void reference_end_history (Reference *reference);

const gchar *setting_text (const Reference *reference, const gchar *name);
gdouble setting_number (const Reference *reference, const gchar *name);
/* The place of the setting's value among `nicks`, which spaces separate. */
gint setting_choice (
    const Reference *reference, const gchar *name, const gchar *nicks);
void setting_window (const Reference *reference, gint *width, gint *height);

/* The row `dy` rows from `y` in the same field, or -1 outside the picture. */
gint field_row (const Picture *picture, gint c, gint y, gint dy);
/* The same with the field's border replicated. */
const guint16 *field_row_clamped (
    const Picture *picture, gint c, gint y, gint dy);

static inline Expected
exactly (gdouble value)
{
  return (Expected){ TRUE, 1, { value } };
}

static inline Expected
roughly (gdouble value)
{
  return (Expected){ FALSE, 1, { value } };
}
