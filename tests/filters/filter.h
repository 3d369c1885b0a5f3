/* What the suites, checkers and benchmark know about each filter.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "draw.h"
#include "reference/model.h"

/* Settings are written as on a launch line: `name=value name=value`. A
 * description is an element's name followed by settings. It may end in
 * ` ! video/x-raw...`, the caps of the output. */

/* The setting that gives clkernel one of the kernels in docs/examples. */
#define EXAMPLE_KERNEL(name) "location=\"" EXAMPLES "/" name ".cl\""

/* What an example's settings are good for. */
typedef enum {
  /* An everyday use that changes a noisy picture and keeps its size and format.
   * Each filter has exactly one, and nearly every suite runs it. */
  TYPICAL = 1 << 0,
  /* Launches a kernel, or takes a path in one, that no other example does. */
  OWN_KERNEL = 1 << 1,
  /* Keeps something from frame to frame, or posts messages. */
  OWN_STATE = 1 << 2,
  /* Leaves a flat picture exactly as it is. */
  KEEPS_FLAT = 1 << 3,
  /* Leaves two flat fields as they are, though it mixes neighbouring rows. */
  KEEPS_FIELDS = 1 << 4,
  /* Its results have fractions, which it rounds to nearest. Needs a model. */
  ROUNDS = 1 << 5,
  /* As far as a property reaches. */
  EXTREME = 1 << 6,
  /* Can be set while playing, and then acts as if set from the start. */
  SET_LATE = 1 << 7,
  /* Has a number or a list that a locale could misread. */
  HAS_DECIMALS = 1 << 8,
  ANY_TRAIT = (1 << 9) - 1
} Traits;

typedef struct {
  const gchar *settings;
  Traits traits;
} Example;

/* The element passes frames through with `idle`, and not with `busy`. */
typedef struct {
  const gchar *settings, *idle, *busy;
} Switch;

/* A controller gives the property these values, one a frame. */
#define ANIMATION_FRAMES 5
typedef struct {
  const gchar *settings, *property;
  gint values[ANIMATION_FRAMES];
} Animation;

/* Another thread keeps changing between these. Each sets one property, and
 * each gives a different picture, whatever frames came before. */
#define RACE_CHOICES 3
typedef struct {
  const gchar *settings, *choices[RACE_CHOICES];
} Race;

/* After the first frame, none of these steps may compile anything. */
typedef struct {
  const gchar *settings, *steps[12];
} Tour;

/* A filter needs a name, `draw_settings` and a typical example. In the tables,
 * the first row without `settings` ends the table; "" means the defaults. */
typedef struct {
  const gchar *name;
  /* Without one, the element is compared with a plain run of itself. */
  const Model *model;
  gboolean progressive_only;
  /* Whether each frame sends numbers to the host, though in no message. */
  gboolean always_measures;
  /* Whether it keeps each frame's pixels, draws them into another buffer, and
   * uploads a mesh for that. By default it also adds latency. */
  gboolean holds_frames;
  /* Whether the same programs serve every format. */
  gboolean converts_samples;
  /* Whether a result depends on earlier frames. NULL means never. */
  gboolean (*keeps_history) (const gchar *settings);

  /* Appends a random value for every property. It keeps windows within
   * `max_taps` samples, so that no case takes long. */
  void (*draw_settings) (
      GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps);
  /* Optional: appends fields for the output's caps, each after a comma. */
  void (*draw_output) (GString *text, GRand *rand);
  /* Clears what could be bad text beside the next settings that are drawn. */
  const gchar *before_redrawing;

  Example examples[40];
  Switch switches[6];
  Animation animations[4];
  Race races[4];
  Tour tours[4];
} Filter;

/* In the order of meson.build; ends with NULL. */
extern const Filter *const all_filters[];

#define FOR_EACH_DESCRIPTOR(filter) \
  for (const Filter *const *each = all_filters, *filter; (filter = *each); \
       each++)

/* Each row of one table, in each filter. */
#define FOR_EACH_ROW(filter, row, table) \
  FOR_EACH_DESCRIPTOR (filter) \
    for (__typeof__ (&filter->table[0]) row = filter->table; \
         row < filter->table + G_N_ELEMENTS (filter->table) && row->settings; \
         row++)

/* Each text in a list that ends with NULL. */
#define FOR_EACH_FILTER(filter, list) \
  for (const gchar *const *next = (list), *filter; (filter = *next); next++)

/* The descriptions of the examples that have any of `traits`, ending with NULL,
 * and the same as one chain. Both last as long as the process. */
const gchar *const *filters_with (Traits traits);
const gchar *filters_chain (Traits traits);

/* These take a description, and give NULL or FALSE for a stock element. */
const Filter *filter_find (const gchar *description);
gboolean filter_keeps_history (const gchar *description);
/* Also for any in a chain. */
gboolean filter_holds_frames (const gchar *description);
/* Also NULL if the filter has no model. */
Reference *filter_new_reference (const gchar *description);

/* Gives what comes before the caps at the end, and sets `caps` to them or NULL.
 */
gchar *filter_split_caps (const gchar *description, const gchar **caps);

gchar *filter_draw_settings (
    const Filter *filter, GRand *rand, const GstVideoInfo *info);
