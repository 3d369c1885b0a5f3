/* What every suite needs around its tests.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "suite.h"

#define TIMEOUT_SECONDS 600

static Rig *device_holder;

static void
hold_device (void)
{
  device_holder = rig_new ("%s", all_filters[0]->name);
}

static void
release_device (void)
{
  g_clear_pointer (&device_holder, rig_free);
}

TCase *
suite_add_case (Suite *suite, const gchar *name)
{
  TCase *tcase = tcase_create (name);

  tcase_set_timeout (tcase, TIMEOUT_SECONDS);
  suite_add_tcase (suite, tcase);
  return tcase;
}

TCase *
suite_add_case_with_device (Suite *suite, const gchar *name)
{
  TCase *tcase = suite_add_case (suite, name);

  /* OpenCL does not survive a fork, and a checked fixture runs after it. Tests
   * that share a process share the device, and so its programs. */
  if (g_strcmp0 (g_getenv ("CK_FORK"), "no") == 0)
    tcase_add_unchecked_fixture (tcase, hold_device, release_device);
  else
    tcase_add_checked_fixture (tcase, hold_device, release_device);
  return tcase;
}
