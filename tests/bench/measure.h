/* Turns a case into a row of the report.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "cases.h"
#include "report.h"
#include "rounds.h"

/* Fills in what is known beforehand. */
void measure_describe (const Case *item, Row *row);

void measure_case (
    const Case *item, const Effort *effort, gboolean with_peers, Row *row);
