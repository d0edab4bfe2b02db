/* Newton's steps on a model, within a trust region. With constraints they are those of SQP, and
 * with residuals Gauss and Newton's. Only a point's numbers move. */
#ifndef SEARCH_SURROGATE_NEWTON_H
#define SEARCH_SURROGATE_NEWTON_H

#include "search/surrogate/model.h"

/* Its linear functions are the constraints, and then the places of the numbers. */
typedef struct {
    const Model *model;
    double radius;
    size_t size, functions;
    double *point, *moved; /* moved: from the start, in z */
    Interval *limits;      /* of the functions */
    double *values, *multipliers;
    double penalty;

    /* The expansion about the point. */
    Matrix gradients; /* of the functions */
    double *gradient;
    Matrix curvature, root;
} Newton;

/* It moves the caller's point, by no more than `radius` in z. */
Newton newton_new(const Model *model, double radius, double *point);
void newton_free(Newton *newton);

/* Lower is better, and it is infinite where nothing valid is expected. */
double newton_merit(const Newton *newton, const double *point);

/* Sets the cost's gradient, and the curvature of the cost plus the constraints times their
 * multipliers. */
void newton_expand(Newton *newton);

/* Stops sooner if a step gains little. */
void newton_take_steps(Newton *newton, int most);

#endif
