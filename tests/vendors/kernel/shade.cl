/* Stands for a user's function.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../../../docs/examples/median.cl"
