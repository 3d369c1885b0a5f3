/* Prints each filter with its typical settings, one a line, for the scripts.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

int
main (void)
{
  FOR_EACH_FILTER (description, filters_with (TYPICAL))
    g_print ("%s\n", description);
  return 0;
}
