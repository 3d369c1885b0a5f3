/* Comes just before a user's text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A kernel of the user's would be launched, with zeros, to warm it up. */
#define kernel
#define __kernel
