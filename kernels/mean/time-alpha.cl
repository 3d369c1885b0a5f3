/* The mean over time, weighted by alpha.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define BY_ALPHA 1

#include "time.cl"
