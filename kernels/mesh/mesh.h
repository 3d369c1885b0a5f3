/* The mesh: where each pixel of the output comes from, in a few numbers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Of a facet's polynomials, along each axis. */
#define GST_CL_FACET_TERMS 6

#define GST_CL_SITES_PER_PIXEL 2

/* Up to this shrinking, a picture is interpolated as if it kept its size. */
#define GST_CL_MILD_SHRINKING 1.125f
/* An interpolation gets no wider, which bounds the time for one pixel. */
#define GST_CL_MOST_WIDENING 32

typedef enum {
  /* It has two halves: the next facet, and @second_half. */
  GST_CL_FACET_SPLIT,
  GST_CL_FACET_BACKGROUND,
  GST_CL_FACET_SEEN,
  /* It is background wherever its margin is not above 0. */
  GST_CL_FACET_RIM,
} GstClFacetKind;

typedef enum {
  GST_CL_FACET_X,
  GST_CL_FACET_Y,
  GST_CL_FACET_MARGIN,
  GST_CL_FACET_VALUES,
} GstClFacetValue;

/* A rectangle of the output. Its edges count sites, which lie half a pixel
 * apart, so that every sample has one. The first facet is all of the output. */
typedef struct {
  int left, top, right, bottom;
  int kind, second_half;
  /* The most that x in the input changes for a site across and for a site
   * down, and then the same for y. */
  float slopes[4];
  /* For each value, the factors of v ^ row * u ^ column. From edge to edge of
   * the facet, u and v go from -1 to 1. */
  float terms[GST_CL_FACET_VALUES][GST_CL_FACET_TERMS][GST_CL_FACET_TERMS];
} GstClFacet;
