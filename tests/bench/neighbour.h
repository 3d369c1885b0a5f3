/* A small live stream, beside a neighbour that is heavy or is compiling.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "subject.h"

/* The kinds of neighbour, as --beside takes them. */
#define NEIGHBOUR_KINDS "heavy|compiling[-apart]"

/* Prints the seconds between two frames of a camera at 30 a second: the mean
 * beside a heavy neighbour, and the longest beside one that compiles. @setup is
 * the neighbour's. One that is apart has a process of its own, so call this
 * before anything has used OpenCL. */
gboolean neighbour_print (
    const Setup *setup, const gchar *kind, GError **error);
