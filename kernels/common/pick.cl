/* PICK (values, index) is one of the four values of an array in the parameters.
 * For an index that is not constant, a GPU's compiler would copy the whole
 * parameter to slow memory. So all four are read, and one is selected.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.h"
#include "portability.cl"

#if HAS_WIDE_VECTORS || !defined(__clang__)
#define PICK(values, index) (values)[index]
#else
#define PICK(values, index) \
  pick (index, (values)[0], (values)[1], (values)[2], (values)[3])

#define DEFINE_PICK(type, value) \
  INLINE __attribute__ ((overloadable)) type pick ( \
      int index, type a, type b, type c, type d) \
  { \
    return value; \
  }
#define SELECTED index & 2 ? index & 1 ? d : c : index & 1 ? b : a
#define FIELD(name) pick (index, a.name, b.name, c.name, d.name)

DEFINE_PICK (uchar, SELECTED)
DEFINE_PICK (int, SELECTED)
DEFINE_PICK (ulong, SELECTED)
DEFINE_PICK (int2, SELECTED)
DEFINE_PICK (int4, SELECTED)
DEFINE_PICK (long8, SELECTED)
DEFINE_PICK (float, SELECTED)
DEFINE_PICK (float4, SELECTED)
DEFINE_PICK (GstClPlane,
    ((GstClPlane){ FIELD (offset), FIELD (stride), FIELD (width),
        FIELD (height), FIELD (step), a.depth, a.shift, FIELD (lanes),
        FIELD (sub_x), FIELD (sub_y), FIELD (video_plane),
        FIELD (is_skipped) }))

#undef FIELD
#undef SELECTED
#endif
