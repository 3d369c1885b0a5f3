/* Compares clmean's messages with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "support/rig.h"

/* The next `clmean` message that is on the bus now, or NULL. */
GstStructure *rig_pop_message (Rig *rig);

/* Sends EOS, by which time every message is due. */
void rig_end_stream (Rig *rig);

/* Compares `message` with the reference's values for `input`, the latest
 * frame that it was given. */
void rig_verify_message (Rig *rig, const Picture *input,
    const GstStructure *message, const gchar *mode);
