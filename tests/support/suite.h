/* What every suite needs around its tests.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "rig.h"

/* The exit status that Meson reads as a skip. */
#define EXIT_SKIP 77

/* Adds a test case with time enough for cold kernel compiles. */
TCase *suite_add_case (Suite *suite, const gchar *name);

/* The same, but the device and its compiled programs stay open through each
 * test, so its counters do not restart with each element. */
TCase *suite_add_case_with_device (Suite *suite, const gchar *name);
