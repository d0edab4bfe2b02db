/* Rising curves that make a term's values easier to model, such as the logarithm for a cost that
 * spans many powers of ten. */
#ifndef SEARCH_SURROGATE_WARP_H
#define SEARCH_SURROGATE_WARP_H

#include <stddef.h>

typedef enum { WARP_NONE, WARP_LOG, WARP_ROOT, WARP_SQUARE, WARP_MIRRORED_LOG, WARPS } WarpKind;

/* A value that lies more units away counts as this many: it may be a penalty of 1e300. */
static const double WIDEST_RATIO = 1e6;

/* The curve takes (value - origin) / unit, and `mean` is taken from what it gives. */
typedef struct {
    WarpKind kind;
    double origin, unit, mean;
} Warp;

typedef struct {
    double least, median, most;
} ValueSpread;

Warp warp_new(WarpKind kind, ValueSpread range);

double warped(const Warp *warp, double value);
double unwarped(const Warp *warp, double value);

/* Warps them in place and sets the mean. Returns the sum of the logarithms of the curve's slopes
 * there, which makes the likelihoods of different warps comparable. */
double warp_all(Warp *warp, double *values, size_t count);

#endif
