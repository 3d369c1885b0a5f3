/* The entry point that libFuzzer and the seeded tests both call.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Aborts unless all parsers keep their promises for these bytes. */
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
