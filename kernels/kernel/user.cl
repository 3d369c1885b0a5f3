/* Comes just before a user's text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A kernel of the user's would be launched, with zeros, to warm it up. */
#define kernel
#define __kernel

/* The compiler would let these pass, and make any picture at all of them. */
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Warray-bounds"
#pragma clang diagnostic error "-Wuninitialized"
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"

/* PoCL leaves large functions as calls, and a loop with a call is not
 * vectorised. The host puts these around the text. */
#if __clang_major__ >= 9 && (defined(__x86_64__) || defined(__aarch64__))
#define GST_CL_PRAGMA(text) _Pragma (#text)
#define GST_CL_BEGIN \
  GST_CL_PRAGMA (clang attribute push ( \
      __attribute__ ((always_inline)), apply_to = function))
#define GST_CL_END _Pragma ("clang attribute pop")
#else
#define GST_CL_BEGIN
#define GST_CL_END
#endif
