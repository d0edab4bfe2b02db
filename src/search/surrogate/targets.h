/* The values that a model is fitted to, under each warp that it may choose. */
#ifndef SEARCH_SURROGATE_TARGETS_H
#define SEARCH_SURROGATE_TARGETS_H

#include "search/surrogate/model.h"

typedef struct {
    Warp warp;
    double handicap; /* makes the misfits of all warps and terms comparable */
} Option;

typedef struct {
    Model *model;
    size_t first_free, end_free; /* the terms that have a choice of warps */
    Option *options;             /* WARPS for each of those */
    Matrix optional;             /* a row of values for each option */
    double residual_squares;
    /* For each point, how much of its value may be chance, relative to the others'. */
    double *looseness;
} Targets;

/* It puts the values of the other terms into the model's weights. */
Targets targets_new(Model *model, bool noisy);
void targets_free(Targets *targets);

/* Minus twice the log likelihood, for each point, under a kernel with that root. It is that of the
 * term which fits worst, so that a simple term cannot make the model too stiff for the others. */
double targets_unlikelihood(const Targets *targets, const Matrix *root);

/* Gives the model the likeliest warps under its root, and its weights. */
void targets_solve(const Targets *targets);

#endif
