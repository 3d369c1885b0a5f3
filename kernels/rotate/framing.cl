/* The program that only a scale or a fixed size needs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bars.cl"
#include "gather.cl"
#include "narrow.cl"
