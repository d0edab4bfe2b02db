/* CMA's distribution over a chart's numbers, and how it learns from a model. */
#ifndef SEARCH_SURROGATE_LEARNING_H
#define SEARCH_SURROGATE_LEARNING_H

#include "search/cma/gaussian.h"
#include "search/surrogate/modeller.h"

/* Writes the numbers mean + deviations * (z U), mirrored into their bounds. */
void place_sample(const Gaussian *gaussian, const Embedding *chart, const double *z, double *point);

void stretch(const Gaussian *gaussian, double factor);

/* Keeps it wide enough to try an integer's neighbours, and no wider than the bounds. */
void limit_spread(const Gaussian *gaussian, const Embedding *chart);

/* One generation of CMA, whose first sample is given and lends the others its choices. Returns by
 * how much the best sample's merit beats the median's. */
double learn_from_samples(Gaussian *gaussian, const Rates *rates, const Modeller *modeller,
                          const double *first, forage_rng *rng);

/* Bends it by that share toward the shape of a bowl, whose curvature in z is used up. */
void learn_from_curvature(Gaussian *gaussian, const Matrix *curvature, double share);

#endif
