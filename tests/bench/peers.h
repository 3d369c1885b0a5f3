/* Other libraries as subjects. Each runs in a process of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* OpenCV's variants: each Python that may have one. */
#define PEER_PYTHONS 3

/* The filter is an operation and a number: "bilateral RADIUS",
 * "bilinear DEGREES", "bicubic DEGREES", "dilate SIZE", "box SIZE", "mean 0".
 */
Subject *peer_open_npp (const Setup *setup, GError **error);
Subject *peer_open_opencv (const Setup *setup, GError **error);
