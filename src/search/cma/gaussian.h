/* The normal distribution that CMA samples from, and how it learns from ranked samples. A sample is
 * mean + deviations * (z U), for a row z of standard normal draws; sep-cma has no U. */
#ifndef SEARCH_CMA_GAUSSIAN_H
#define SEARCH_CMA_GAUSSIAN_H

#include "search/cma/factor.h"
#include "search/cma/rates.h"

enum { STEP_PATH, SCALE_PATH, CORRELATION_PATH, PATHS };

typedef struct {
    size_t size, stride;
    double *mean, *deviations;
    /* Fading sums of the mean's steps, in terms of z. By chance alone, the variance of a path's
     * entries would be its fill, which grows from 0 to 1. */
    double *paths, fills[PATHS];
    Factor factor; /* of size 0 without correlations */

    /* What the samples of one update have shown so far. */
    double *step, *spreads, step_variance, weight_for_scales, weight_for_correlations;
    double *scratch;
} Gaussian;

/* The weights of the samples that came from one row of draws. */
typedef struct {
    double toward;        /* for the mean */
    double better, worse; /* for the shape; both are positive */
} DrawWeights;

Gaussian gaussian_new(size_t size, bool correlated);
void gaussian_free(Gaussian *gaussian);
/* Forgets the paths and the correlations. */
void gaussian_reset(Gaussian *gaussian);

/* An update is any number of lessons, and then gaussian_update. `weighted` is as large as `draws`,
 * and is scratch. `updates` counts them since the reset, this one included. `chance_variance` is
 * that of the step's entries if the ranks meant nothing. */
void gaussian_learn(Gaussian *gaussian, const Rates *rates, const double *draws,
                    const DrawWeights *verdicts, size_t rows, double *weighted, int threads);
void gaussian_update(Gaussian *gaussian, const Rates *rates, double chance_variance, size_t updates,
                     int threads);

/* Its two halves: the mean takes that share of a step, given in terms of z, and then all else
 * learns. */
void gaussian_move(const Gaussian *gaussian, const double *step, double share, int threads);
void gaussian_adapt(Gaussian *gaussian, const Rates *rates, double chance_variance, size_t updates,
                    int threads);

#endif
