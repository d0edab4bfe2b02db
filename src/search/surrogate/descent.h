/* Finds the model's best genome near a given one. */
#ifndef SEARCH_SURROGATE_DESCENT_H
#define SEARCH_SURROGATE_DESCENT_H

#include "search/surrogate/model.h"

/* Moves the point to one that a genome has, within `radius` in z, and writes the goal's curvature
 * there. Returns the most that a unit of any constraint's violation would gain. */
double descend(const Model *model, double radius, double *point, const Matrix *curvature);

#endif
