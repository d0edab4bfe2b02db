/* How much each ranked sample counts and how fast each part of the distribution learns. The
 * formulas are Akimoto and Hansen's, from "Diagonal acceleration for covariance matrix adaptation
 * evolution strategies" (2020). Mirrored samples allow faster rates than theirs: c_mu is 1.5 times
 * as large, c_c twice, and d_sigma 0.7 times. */
#ifndef SEARCH_CMA_RATES_H
#define SEARCH_CMA_RATES_H

#include "base/population.h"

typedef struct {
    double path;                /* how fast its path forgets: c_c */
    double from_path, from_all; /* c_1 and c_mu */
    double against;             /* the sum of the worse half's weights */
} Learning;

typedef struct {
    size_t samples;
    bool grown, noisy;
    double *weights; /* by rank: the better half's add up to 1, and the worse half's to -1 */
    double parents;  /* as many of equal weight would average as well: mu_eff */
    double step_path, step_gain;
    Learning scales, correlations;
    size_t absorb_every; /* updates, so that the factor costs no more than the samples do */
    bool risky;          /* a change might not be positive definite */
} Rates;

/* For updates from that many samples, which have `grown` in number since the first start. `rates`
 * is zeroed, or was set before. */
void rates_set(Rates *rates, size_t dimensions, size_t samples, bool grown, bool noisy);
void rates_free(Rates *rates);

/* For that share of an update. The weights still belong to `rates`. */
Rates rates_in_part(const Rates *rates, size_t dimensions, double share);

/* Each sample's weight. Samples that tie share theirs, and fewer than an update has take those of
 * several ranks each. The caller frees the result. */
double *rates_weigh(const Rates *rates, const Population *samples);

/* Of each entry of the mean's step, had the same weights fallen on the samples by chance. A step
 * that is shorter because both samples of a pair did well thus counts as a sign to shrink. */
double chance_variance(const double *weights, size_t count);

#endif
