/* The filters in plain C and double precision.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "picture.h"

/* Stands beside one element: give it the same settings and the same frames.
 * Rows are computed only when they are asked for. Belongs to one thread. */
typedef struct _Reference Reference;

typedef struct _Model Model;

/* Takes settings as on a launch line, with enums and flags by their nicks:
 * `mode=row weights="1 2 1"`. Text must be good. */
Reference *reference_new (const Model *model, const gchar *settings);
void reference_free (Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reference, reference_free)

/* Takes `name=value name=value`, which hold from the next push. */
void reference_set (Reference *reference, const gchar *assignments);

/* The next input frame. It is referenced, and must not change afterwards. */
void reference_push (Reference *reference, Picture *input);

/* Ends the history, as a flush does. */
void reference_flush (Reference *reference);

/* The rest is about the latest frame pushed. */

const GstVideoInfo *reference_get_output_info (const Reference *reference);

/* NULL if `actual` is within the promised accuracy, else a text to free.
 * Looks at every `row_step`th row of each component, and at its last row. */
gchar *reference_compare (
    Reference *reference, const Picture *actual, gint row_step);

/* The same for the GstStructures that the element has posted for that frame. */
gchar *reference_compare_messages (
    const Reference *reference, const GPtrArray *messages);

/* The whole output, rounded to nearest. */
Picture *reference_render (Reference *reference);

/* For clmean's row, column and frame mode, of its first or only picture. */
gdouble reference_get_mean (const Reference *reference, gint component);
/* Compares every field with a message, which must not be missing. */
gchar *reference_compare_means (
    const Reference *reference, const GstStructure *message);
