/* Copies a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "picture.cl"

SHAPED_KERNEL
copy (PICTURE_IN (in), PICTURE_OUT (out))
{
  FOR_EACH_PLANE (in, copy_plane, (PLANE (in), PLANE (out)));
}
