/* Differential evolution's inner loop: "current-to-pbest/1" with binomial crossover. */
#ifndef SEARCH_DE_TRIAL_H
#define SEARCH_DE_TRIAL_H

#include "base/lanes.h"

typedef struct {
    const double *parent, *guide, *plus, *minus;
    double weight;
    int64_t crossing; /* a gene changes if its random byte is below this */
    size_t forced;    /* this gene changes in any case */
} Recipe;

/* Gene i takes byte i % 8 of draw i / 8. */
typedef void TrialKernel(const Recipe *recipe, const double *low, const double *high, size_t length,
                         forage_rng rng, double *trial);
TrialKernel make_trial_scalar, make_trial_avx2, make_trial_avx512;

/* The recipe for one gene or a vector of them. */
#define MOVED(weight, parent, guide, plus, minus)                                                  \
    ((parent) + (weight) * (((guide) - (parent)) + ((plus) - (minus))))

/* A step over a bound goes half the way to it. */
static inline double within(double moved, double parent, double low, double high) {
    if (moved >= low && moved <= high) return moved;
    return parent + ((moved >= low ? high : low) - parent) / 2;
}

#endif
