#include "search/surrogate/warp.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* How far a curve's origin lies from the nearest value, in units. */
static const double LOG_GAP = 0.03;
static const double OTHER_GAP = 0.25;

Warp warp_new(WarpKind kind, ValueSpread range) {
    bool is_mirrored = kind == WARP_MIRRORED_LOG;
    double nearest = is_mirrored ? range.most : range.least, width = range.most - range.least;
    double unit = fabs(range.median - nearest);
    if (!(unit > 0)) unit = width > 0 ? width : 1;
    double gap = kind == WARP_LOG ? LOG_GAP : is_mirrored ? -OTHER_GAP : OTHER_GAP;
    return (Warp){kind, nearest - gap * unit, unit};
}

/* It goes on as a straight line where the curve would end. */
static double logarithm(double x) {
    const double bend = 0.01;
    return x > bend ? forage_log(x) : forage_log(bend) + x / bend - 1;
}

static double in_units(const Warp *warp, double value) {
    return clamp((value - warp->origin) / warp->unit, -WIDEST_RATIO, WIDEST_RATIO);
}

double warped(const Warp *warp, double value) {
    double x = in_units(warp, value);
    switch (warp->kind) {
    case WARP_LOG: return logarithm(x) - warp->mean;
    case WARP_ROOT: return copysign(2 * sqrt(fabs(x)), x) - warp->mean;
    case WARP_SQUARE: return x * fabs(x) / 2 - warp->mean;
    case WARP_MIRRORED_LOG: return -logarithm(-x) - warp->mean;
    default: return x - warp->mean;
    }
}

double unwarped(const Warp *warp, double value) {
    double x = value + warp->mean;
    switch (warp->kind) {
    case WARP_LOG: x = forage_exp(x); break;
    case WARP_ROOT: x = x * fabs(x) / 4; break;
    case WARP_SQUARE: x = copysign(sqrt(fabs(2 * x)), x); break;
    case WARP_MIRRORED_LOG: x = -forage_exp(-x); break;
    default: break;
    }
    return warp->origin + warp->unit * x;
}

double warp_all(Warp *warp, double *values, size_t count) {
    static const double powers[WARPS] = {0, -1, -0.5, 1, -1}; /* of x, in the slope */
    double sum = 0, logs = 0;
    warp->mean = 0;
    for (size_t i = 0; i < count; i++) {
        if (warp->kind) logs += logarithm(fabs(in_units(warp, values[i])));
        sum += values[i] = warped(warp, values[i]);
    }
    warp->mean = sum / (double)count;
    for (size_t i = 0; i < count; i++) values[i] -= warp->mean;
    return powers[warp->kind] * logs - (double)count * forage_log(warp->unit);
}
