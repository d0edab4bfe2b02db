/* Where the best genome is thought to be. Samples beyond a bound are reflected, so the mean can
 * settle on the bound, midway between the best value and its mirror image. There the better samples
 * are a truer guide than the mean. */
#include "search/cma/strategy.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static bool is_near_bound(const Strategy *strategy, size_t i, double deviations) {
    const Axis *axis = &strategy->space.axes[i];
    double mean = axis_mirrored(axis, strategy->gaussian.mean[i]);
    double reach = deviations * strategy->gaussian.deviations[i];
    return !(mean - reach > axis->low && mean + reach < axis->high);
}

static double coordinate_at(const Axis *axis, const Population *players, Ranked ranked) {
    return axis_coordinate(axis, population_genome(players, ranked.index));
}

static double centre_of_best(const Axis *axis, const Population *players, const Ranked *ranking,
                             size_t count) {
    double sum = 0;
    for (size_t rank = 0; rank < count; rank++)
        sum += coordinate_at(axis, players, ranking[rank]) / (double)count;
    return sum;
}

/* If the better half keeps clear of the bound, the mean joins it, and no longer covers the image.
 */
static void leave_fold(const Strategy *strategy, size_t i, const Population *players,
                       const Ranked *ranking) {
    enum { FEWEST_WITNESSES = 4 };
    const Axis *axis = &strategy->space.axes[i];
    size_t half = players->size / 2;
    if (axis->whole || half < FEWEST_WITNESSES || !is_near_bound(strategy, i, 1)) return;
    double centre = centre_of_best(axis, players, ranking, half), variance = 0;
    for (size_t rank = 0; rank < half; rank++) {
        double apart = coordinate_at(axis, players, ranking[rank]) - centre;
        variance += apart * apart / (double)(half - 1);
    }
    double *mean = &strategy->gaussian.mean[i], *deviation = &strategy->gaussian.deviations[i];
    double spread = sqrt(variance), clearance = fmin(centre - axis->low, axis->high - centre);
    if (clearance <= 2 * spread || spread > *deviation) return;
    *mean = axis_beside(axis, centre, *mean);
    *deviation = fmax(spread, *deviation / 2);
}

/* It reaches back over about an eighth of the updates. */
static void extend_average(const Strategy *strategy, const Population *players,
                           const Ranked *ranking) {
    double share = 8 / (7 + (double)strategy->counts.updates);
    for (size_t i = 0; i < strategy->space.count; i++) {
        const Axis *axis = &strategy->space.axes[i];
        double guess = is_near_bound(strategy, i, 1.5)
                           ? centre_of_best(axis, players, ranking, divide_up(players->size, 3))
                           : axis_mirrored(axis, strategy->gaussian.mean[i]);
        strategy->average[i] += share * (guess - strategy->average[i]);
    }
}

void strategy_centre(const Strategy *strategy, const Population *players, const Ranked *ranking) {
    if (strategy->bests.counts.noisy) {
        extend_average(strategy, players, ranking);
        return;
    }
    for (size_t i = 0; strategy->problem->costly && i < strategy->space.count; i++)
        leave_fold(strategy, i, players, ranking);
    memcpy(strategy->average, strategy->gaussian.mean, strategy->space.count * sizeof(double));
}
