/* The short view: after each possible step, a greedy route. */
#ifndef ADAPTIO_PLANNER_ROUTES_H
#define ADAPTIO_PLANNER_ROUTES_H

#include "games/adaptio/planner/plan.h"

enum {
    PATCH_CELLS = (2 * DEPTH + 1) * STRIP,
    PATCH_MIDDLE = DEPTH * STRIP + STRIP_MIDDLE,
    ROUTE_VECTORS = DIRECTIONS / GROUPS /* a route has a group, a lane for each neighbour */
};

/* Lower than any score. A step into a wall is lower still. */
#define BARRED (-(INT64_C(1) << 56))

typedef struct {
    /* Of the cells that a route can reach, as strips. A wall's is negative. The low bits are those
     * of the cell's food, so an appeal tells what is left of it once the food is eaten. */
    _Alignas(64) uint16_t appeals[STRIP * STRIP];
    /* Each route's places after its first, in all its lanes. */
    Shorts trails[DEPTH - 1][ROUTE_VECTORS];
    Pairs scores[ROUTE_VECTORS]; /* of its steps after the first */
} Routes;

static inline int place_after(int direction) {
    Cell step = direction_step(direction);
    return PATCH_MIDDLE + step.x * STRIP + step.y;
}

SHORTS_INLINE void cut_patch(const PlannerWeights *weights, const Chart *chart, const Plan *plan,
                             Cell at, Routes *restrict routes) {
    const Cell corner = {at.x - DEPTH, at.y - STRIP_MIDDLE};
    const uint16_t *cells = charted(chart, corner);
    const uint16_t *promise = plan->promise + plan_index(plan, corner);
    UNROLLED_FOR (int i = 0; i < PATCH_CELLS; i += SHORTS) {
        Shorts own = load_strips(cells + strip_cell(i, chart->pitch), chart->pitch);
        Shorts promised = load_strips(promise + strip_cell(i, WINDOW), WINDOW);
        Shorts pulls = scaled_by(higher_of(promised, shorts_of(0)), shorts_of(weights->pull_share));
        Shorts appeals =
            (pulls & (uint16_t)~LATEST_FOOD) + (own & LATEST_FOOD) * weights->food_appeal;
        store_shorts(routes->appeals + i, where_set(own, CLOSED, shorts_of(UINT16_MAX), appeals));
    }
}

/* The places of some routes after a number of steps. */
SHORTS_INLINE Shorts places_after(const Routes *routes, int steps, int vector) {
    if (steps > 1) return routes->trails[steps - 2][vector];
    Shorts places = {0};
    UNROLLED_FOR (int lane = 0; lane < SHORTS; lane++)
        places[lane] = (uint16_t)place_after(vector * GROUPS + lane / GROUP);
    return places;
}

/* Every route has taken `steps`, and now goes on to its most appealing neighbour. It has eaten the
 * food of the places where it has been. */
SHORTS_INLINE void extend_routes(const PlannerWeights *weights, int steps,
                                 Routes *restrict routes) {
    UNROLLED_FOR (int i = 0; i < ROUTE_VECTORS; i++) {
        Shorts places = places_after(routes, steps, i) + neighbour_offsets();
        Shorts appeals = cells_at(routes->appeals, places, DEPTH - steps - 1, DEPTH + steps + 1);
        Shorts eaten = appeals - (appeals & LATEST_FOOD) * weights->food_appeal;
        UNROLLED_FOR (int earlier = 1; earlier < steps; earlier++)
            appeals = where_equal(places, places_after(routes, earlier, i), eaten, appeals);
        Pairs best = best_pairs(appeals, places);
        routes->trails[steps - 1][i] = low_shorts(best);
        routes->scores[i] = (steps > 1 ? routes->scores[i] : (Pairs){0}) +
                            weighed_highs(best, weights->step_weights[steps]);
    }
}

static inline int64_t route_score(const Routes *routes, int direction) {
    int64_t first = (int16_t)routes->appeals[place_after(direction)];
    int64_t rest = routes->scores[direction / GROUPS][direction % GROUPS * GROUP / 2];
    return first * GENE_ONE + rest * (GENE_ONE / STEP_ONE) + (first & 2 * BARRED); /* if a wall */
}

/* The step that scores most, after adding its route's score to that of its `fights`. Staying counts
 * as just less than the poorest route, plus the food underfoot. */
SHORTS_INLINE int best_step(const PlannerWeights *weights, const Routes *routes,
                            const int64_t *fights, uint32_t luck) {
    enum { TIE = 16 }; /* a rank is a score above its direction, scrambled to settle a tie */
    const int64_t underfoot = routes->appeals[PATCH_MIDDLE] & LATEST_FOOD;
    uint64_t poorest = (uint64_t)DEPTH * INT16_MAX * GENE_ONE; /* unsigned, to pass over walls */
    int64_t best = INT64_MIN;
    UNROLLED_FOR (int step = 0; step < STEPS; step++) {
        int64_t score = step < STAY
                            ? route_score(routes, step)
                            : (int64_t)poorest - 1 + underfoot * weights->food_appeal * GENE_ONE;
        poorest = (uint64_t)score < poorest ? (uint64_t)score : poorest;
        int64_t rank = (score + fights[step]) * TIE + ((unsigned)step ^ luck) % TIE;
        best = rank > best ? rank : best;
    }
    return (int)(((uint32_t)best ^ luck) % TIE);
}

#endif
