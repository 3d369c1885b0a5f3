/* The messages that an element posts.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "support/rig.h"

/* The next element message that is on the bus now, or NULL. */
GstStructure *rig_pop_message (Rig *rig);

/* Sends EOS, by which time every message is due. */
void rig_end_stream (Rig *rig);

/* Takes all messages, and compares those of the latest frame with the
 * reference. They must have been posted. */
void rig_verify_messages (Rig *rig);

/* Compares a message of clmean with the reference's latest frame. */
void rig_verify_means (Rig *rig, const GstStructure *message);
