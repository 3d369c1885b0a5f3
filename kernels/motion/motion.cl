/* The program of the motion search.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "margins.cl"
#include "refine.cl"
#include "search.cl"
#include "track.cl"
