/* One kernel model of the results nearest to a frame's centre. It predicts every term from one
 * factorisation. Its terms are warped, and the goal is worked out from them. */
#ifndef SEARCH_SURROGATE_MODEL_H
#define SEARCH_SURROGATE_MODEL_H

#include "search/surrogate/kernel.h"
#include "search/surrogate/results.h"
#include "search/surrogate/warp.h"

/* The variances of what is no quadratic and of what is chance, as powers of ten. */
typedef struct {
    int64_t roughness, chance, is_analytic;
} Levels;

typedef struct {
    const Results *results;
    Covariance kernel;
    /* The known points' results. The first `count` are fitted, and the first `valid` were valid. */
    int64_t *known;
    size_t count, valid, all;
    size_t objectives, constraints, terms;
    Warp *warps;
    Interval *limits; /* of the constraints, warped */
    Levels levels;
    double noise;    /* times a term's spread, its deviation from game to game; 0 without noise */
    Matrix root;     /* of the kernel's values between the known points */
    Matrix weights;  /* a row for each term */
    double *spreads; /* each term's deviation where the kernel's variance is 1 */

    /* Of the point that was predicted last: its features, the kernel's values, and its terms. */
    double *features, *values, *predicted;
    double *scratch;
} Model;

/* For fit.h: without points, and then with room for as many as have been counted. */
Model *model_new(const Results *results, const Frame *frame);
void model_make_room(Model *model);
void model_free(Model *model);

/* Moves both limits inward by the margin, at most to their middle. */
Interval narrowed(Interval limits, double margin);

/* Sets `predicted`. False if the nearest known point was invalid. */
bool model_predict(const Model *model, const double *point);
/* Of the point that was predicted last. Times a term's spread, it is the deviation of its error. */
double model_doubt(const Model *model);

/* Sets `predicted` to what a result gave. False if it was invalid. */
bool model_recall(const Model *model, int64_t result);

/* By how much the predicted constraints are outside `limits`. */
double model_violation(const Model *model, const Interval *limits);
/* The predicted first objective with any residuals, plus a penalty for each unit of that. */
double model_merit(const Model *model, const Interval *limits, double penalty);

#endif
