/* The long view: the way to the expected food, round the walls. */
#ifndef ADAPTIO_PLANNER_PLAN_H
#define ADAPTIO_PLANNER_PLAN_H

#include "games/adaptio/planner/rivals.h"
#include "games/adaptio/planner/window.h"

enum {
    PLAN_TICKS = 5, /* how long a plan serves */
    BLURS = 3,
    SWEEPS = 8,
    MARGIN = DEPTH + 2,     /* spare columns, for a route near an edge */
    PARTS = WINDOW / SHORTS /* vectors to a column */
};

/* What each cell of a window promises to a player who travels on from it. A wall's promise is
 * negative, and the margins stay 0. */
typedef struct {
    _Alignas(64) uint16_t promise[(WINDOW + 2 * MARGIN) * WINDOW];
    Cell corner;  /* the window's first cell */
    Cell made_at; /* where the player stood */
    int tick;
    Belief beliefs[SYMMETRIES];
} Plan;

static inline int plan_index(const Plan *plan, Cell cell) {
    return (cell.x - plan->corner.x + MARGIN) * WINDOW + cell.y - plan->corner.y;
}

/* What the passes over a window do with the nine cells around each. */
typedef enum { SUM, HIGHEST } Merge;

SHORTS_INLINE Shorts merged(Merge merge, Shorts a, Shorts b) {
    return merge == SUM ? a + b : higher_of(a, b);
}

/* For a part of a column, given the whole of it merged with the two beside it. */
SHORTS_INLINE Shorts merged_around(Merge merge, const Shorts *abreast, int part) {
    const Shorts none = {0}, own = abreast[part];
    Shorts above = one_back(part > 0 ? abreast[part - 1] : none, own);
    Shorts below = one_on(own, part < PARTS - 1 ? abreast[part + 1] : none);
    return merged(merge, merged(merge, own, above), below);
}

/* Averages food over nearby cells, but not through walls, so that a patch outweighs a crumb. */
static inline void blur_food(const Window *window, uint16_t *food) {
    Shorts before[PARTS] = {0}, abreast[PARTS];
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < WINDOW_CELLS; i += WINDOW) {
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS) {
            Shorts own = load_shorts(food + i + y);
            abreast[y / SHORTS] = before[y / SHORTS] + own + load_shorts(food + i + y + WINDOW);
            before[y / SHORTS] = own;
        }
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS)
            store_shorts(food + i + y, scaled_by(merged_around(SUM, abreast, y / SHORTS),
                                                 load_shorts(window->open + i + y)));
    }
}

/* A rival that the player can eat counts as food where it was last seen. */
static inline void add_prey(const PlannerWeights *weights, const Track *tracks,
                            const Observation *seen, const Window *window, uint16_t *food) {
    for (int seat = 0; seat < SEATS; seat++) {
        const Track *track = &tracks[seat];
        Cell at = cell_from(window->corner, track->at);
        int i = at.x * WINDOW + at.y;
        if (!track->known || !size_eats(seen->self.size, seen->sizes[seat])) continue;
        if (at.y < 0 || at.y >= WINDOW || i < 0 || i >= WINDOW_CELLS || !window->open[i]) continue;
        int64_t age = (int64_t)seen->tick - track->tick;
        int64_t worth = (int64_t)weights->genes[PLANNER_CHASE] * ONE_FOOD *
                        prey_size(seen->sizes[seat]) /
                        (GENE_ONE + age * weights->genes[PLANNER_FORGET]);
        worth += food[i];
        food[i] = worth < MOST_PROMISE ? (uint16_t)worth : MOST_PROMISE;
    }
}

/* Carries promise one step, into every other column. */
SHORTS_INLINE void sweep_half(uint16_t *promise, const uint16_t *gains, Shorts kept) {
    Shorts left[PARTS], abreast[PARTS];
    UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS)
        left[y / SHORTS] = load_shorts(promise + y - WINDOW);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < WINDOW_CELLS; i += 2 * WINDOW) {
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS) {
            Shorts own = load_shorts(promise + i + y);
            Shorts right = load_shorts(promise + i + y + WINDOW);
            abreast[y / SHORTS] = higher_of(higher_of(left[y / SHORTS], own), right);
            left[y / SHORTS] = right;
        }
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS) {
            Shorts onward = scaled_by(merged_around(HIGHEST, abreast, y / SHORTS), kept);
            store_shorts(promise + i + y, bounded_sum(onward, load_shorts(gains + i + y)));
        }
    }
}

/* A cell promises the most that it or a neighbour does, of which the share `travel` is traded for
 * its own food. The even and the odd columns take turns, so one sweep of both carries promise two
 * steps. `promise` arrives holding the food. */
static inline void spread_promise(const PlannerWeights *weights, const Window *window,
                                  uint16_t *promise) {
    _Alignas(64) uint16_t gains[WINDOW_CELLS];
    const Shorts travel = shorts_of((uint16_t)weights->genes[PLANNER_TRAVEL]);
    const Shorts lowest = shorts_of((uint16_t)INT16_MIN); /* which keeps a wall below 0 */
    for (ptrdiff_t i = 0; i < WINDOW_CELLS; i += SHORTS)
        store_shorts(gains + i, where_set(load_shorts(window->open + i), NINTH,
                                          scaled_by(load_shorts(promise + i), travel), lowest));
    for (int half = 0; half < 2 * SWEEPS; half++)
        sweep_half(promise + half % 2 * WINDOW, gains + half % 2 * WINDOW, ~travel);
}

/* A plan is spent once it is old or its prey is eaten. The distance is checked too, since a server
 * may report any position. */
static inline bool plan_is_spent(const Plan *plan, const Observation *seen, int meal) {
    return seen->tick - plan->tick >= PLAN_TICKS || meal > MAX_FOOD ||
           steps_in(cell_from(plan->made_at, seen->self.at)) >= PLAN_TICKS;
}

static inline void make_plan(const PlannerWeights *weights, const Chart *chart, const Track *tracks,
                             const Observation *seen, Plan *plan) {
    Window window;
    place_window(chart, seen->self.at, &window);
    plan->corner = window.corner;
    plan->made_at = seen->self.at;
    plan->tick = seen->tick;
    uint16_t *promise = plan->promise + MARGIN * WINDOW;
    expect_food(weights, chart, plan->beliefs, &window, promise);
    for (int pass = 0; pass < BLURS; pass++) blur_food(&window, promise);
    add_prey(weights, tracks, seen, &window, promise);
    spread_promise(weights, &window, promise);
}

#endif
