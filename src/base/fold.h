/* How an array under the name of an objective or a constraint becomes its one value. */
#ifndef BASE_FOLD_H
#define BASE_FOLD_H

#include <float.h>
#include <math.h>

typedef enum {
    FOLD_NONE,     /* it may not be an array */
    FOLD_EXCESS,   /* the sum of those above 0; if there are none, the largest */
    FOLD_FARTHEST, /* the one that lies farthest from 0 */
    FOLD_SQUARES
} Fold;

static inline double fold_start(Fold fold) { return fold == FOLD_EXCESS ? -DBL_MAX : 0; }

static inline double fold_in(Fold fold, double so_far, double value) {
    if (!isfinite(so_far) || !isfinite(value)) return NAN;
    if (fold == FOLD_SQUARES) return so_far + value * value;
    if (fold == FOLD_FARTHEST) return fabs(value) > fabs(so_far) ? value : so_far;
    return so_far > 0 && value > 0 ? so_far + value : fmax(so_far, value);
}

#endif
