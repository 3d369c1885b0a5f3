/* The list of descriptors. meson.build defines FILTERS as FILTER (name)...
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#define FILTER(name) extern const Filter name##_filter;
FILTERS
#undef FILTER

#define FILTER(name) &name##_filter,
const Filter *const all_filters[] = { FILTERS NULL };
