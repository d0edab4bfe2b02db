/* The nearest point at which some linear functions are within their limits. */
#ifndef SEARCH_SURROGATE_PROJECTION_H
#define SEARCH_SURROGATE_PROJECTION_H

#include "base/matrix.h"
#include "search/surrogate/results.h"

/* Moves `point` until each row times it is within its limits, or as near as they all allow. The
 * move is minus the sum of the rows times `multipliers`, which it writes: above 0 where a high
 * limit binds, and below 0 where a low one does. */
void project(const Matrix *rows, const Interval *limits, double *point, double *multipliers);

#endif
