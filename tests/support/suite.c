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

  /* A checked fixture runs after the fork; OpenCL does not survive one. */
  tcase_add_checked_fixture (tcase, hold_device, release_device);
  return tcase;
}
