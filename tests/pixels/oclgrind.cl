/* Comes before every program on oclgrind 21.10, to avoid its own faults.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* It lacks the LLVM intrinsic that inlining can make. */
#define always_inline noinline

/* It takes a scalar bound of an integer vector for a vector. */
#define WIDEN(bound, model) ((__typeof__ (model)) (bound))
#define clamp(x, low, high) \
  clamp (x, WIDEN (low, clamp (x, low, high)), WIDEN (high, clamp (x, low, high)))
