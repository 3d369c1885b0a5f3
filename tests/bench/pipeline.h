/* GStreamer pipelines as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

Subject *pipeline_open (const Setup *setup, GError **error);
