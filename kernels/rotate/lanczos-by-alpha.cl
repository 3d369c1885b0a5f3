/* Rotation with Lanczos that weighs colour by alpha.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define BY_ALPHA 1

#include "lanczos.cl"
