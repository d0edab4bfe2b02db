/* The long view: the way to the expected food, round the walls. */
#ifndef ADAPTIO_PLANNER_PLAN_H
#define ADAPTIO_PLANNER_PLAN_H

#include "games/adaptio/planner/rivals.h"
#include "games/adaptio/planner/shorts.h"
#include "games/adaptio/planner/window.h"

enum {
    PLAN_TICKS = 5,                      /* how long a plan serves */
    PLAN_REACH = PLAN_TICKS - 1 + DEPTH, /* and how far from its start a route can then lead */
    BLURS = 3,
    SWEEPS = 18,
    MOST_PROMISE = 15 * ONE_FOOD
};

/* What each cell of a window promises to a player who travels on from it. It is worked out in full
 * only for the columns within PLAN_REACH. */
typedef struct {
    _Alignas(64) uint16_t promise[(WINDOW + 2 * MARGIN) * WINDOW];
    Cell corner;  /* the window's first cell */
    Cell made_at; /* where the player stood */
    int tick;
} Plan;

static inline int plan_index(const Plan *plan, Cell cell) {
    return (cell.x - plan->corner.x + MARGIN) * WINDOW + cell.y - plan->corner.y;
}

/* Walks along a window's cells, and gives the sum or the highest of the nine around each. */
typedef struct {
    const uint16_t *cells;
    bool sums;
    Shorts before, own; /* of three cells side by side */
    Shorts behind[3];   /* where three vectors are two columns: the last loads from the right */
} Stencil;

SHORTS_INLINE Shorts combined(const Stencil *stencil, Shorts a, Shorts b, Shorts c) {
    return stencil->sums ? a + b + c : higher_of(higher_of(a, b), c);
}

SHORTS_INLINE Shorts abreast(Stencil *stencil, ptrdiff_t i) {
    const uint16_t *cell = stencil->cells + i;
    const bool reuses = 3 * SHORTS == 2 * WINDOW; /* such a load straddles two cache lines */
    Shorts left = reuses ? stencil->behind[0] : load_shorts(cell - WINDOW);
    Shorts right = load_shorts(cell + WINDOW);
    if (reuses) {
        stencil->behind[0] = stencil->behind[1];
        stencil->behind[1] = stencil->behind[2];
        stencil->behind[2] = right;
    }
    return combined(stencil, left, load_shorts(cell), right);
}

SHORTS_INLINE Stencil stencil_at(const uint16_t *cells, bool sums, ptrdiff_t i) {
    Stencil stencil = {cells, sums};
    for (int k = 0; k < 3; k++)
        stencil.behind[k] = load_shorts(cells + i + (k - 1) * SHORTS - WINDOW);
    stencil.before = abreast(&stencil, i - SHORTS);
    stencil.own = abreast(&stencil, i);
    return stencil;
}

/* For the cells from i on; then it moves on to those from i + SHORTS. */
SHORTS_INLINE Shorts around(Stencil *stencil, ptrdiff_t i) {
    Shorts before = stencil->before, own = stencil->own, after = abreast(stencil, i + SHORTS);
    stencil->before = own;
    stencil->own = after;
    return combined(stencil, one_back(before, own), own, one_on(own, after));
}

static inline uint16_t *with_edges(uint16_t *room, int cells) {
    memset(room, 0, EDGE * sizeof *room);
    memset(room + EDGE + cells, 0, EDGE * sizeof *room);
    return room + EDGE;
}

/* Averages food over nearby cells, but not through walls, so that a patch outweighs a crumb. */
static inline void blur_food(const Window *window, const uint16_t *food, uint16_t *blurred) {
    Stencil stencil = stencil_at(food, true, 0);
    for (ptrdiff_t i = 0, cells = window->cells; i < cells; i += SHORTS)
        store_shorts(blurred + i,
                     scaled_by(around(&stencil, i), load_shorts(window->open + i) & GENE_ONE / 9));
}

/* A rival that the player can eat counts as food where it was last seen. */
static inline void add_prey(const PlannerWeights *weights, const Track *tracks,
                            const Observation *seen, const Window *window, uint16_t *food) {
    for (int seat = 0; seat < SEATS; seat++) {
        const Track *track = &tracks[seat];
        Cell at = cell_from(window->corner, track->at);
        int i = at.x * WINDOW + at.y;
        if (!track->known || !size_eats(seen->self.size, seen->sizes[seat])) continue;
        if (at.y < 0 || at.y >= WINDOW || i < 0 || i >= window->cells) continue;
        int64_t age = (int64_t)seen->tick - track->tick;
        int64_t worth = prey_score(weights, PLANNER_CHASE, seen->sizes[seat]) /
                        (GENE_ONE + age * weights->genes[PLANNER_FORGET]);
        worth += food[i];
        food[i] = (worth < MOST_PROMISE ? (uint16_t)worth : MOST_PROMISE) & window->open[i];
    }
}

/* A cell promises its own food, or else its best neighbour's promise, of which the share `travel`
 * is traded for its own food. Each sweep carries promise one step further, so it leaves out the
 * columns that the sweeps still to come cannot carry within reach. They go to and fro between
 * `promise`, which arrives holding the food, and `spare`. */
static inline void spread_promise(const PlannerWeights *weights, const Window *window, int column,
                                  uint16_t *promise, uint16_t *spare) {
    _Static_assert(SWEEPS % 2 == 0, "the last sweep must write to `promise`");
    _Alignas(64) uint16_t gains[WINDOW_CELLS];
    const Shorts travel = (Shorts){0} + (uint16_t)weights->genes[PLANNER_TRAVEL], kept = ~travel;
    const int cells = window->cells;
    for (int i = 0; i < cells; i += SHORTS) /* a wall's gain is so low that it stays at 0 */
        store_shorts(gains + i, scaled_by(load_shorts(promise + i), travel) |
                                    (~load_shorts(window->open + i) & 0x8000));
    for (int reach = PLAN_REACH + SWEEPS - 1; reach >= PLAN_REACH; reach--) {
        const ptrdiff_t first = greater(column - reach, 0) * WINDOW / SHORTS * SHORTS;
        const ptrdiff_t end = lesser((column + reach + 1) * WINDOW, cells);
        Stencil stencil = stencil_at(promise, false, first);
#pragma GCC unroll 3
        for (ptrdiff_t i = first; i < end; i += SHORTS) {
            Shorts onward = scaled_by(around(&stencil, i), kept) + load_shorts(gains + i);
            store_shorts(spare + i, higher_of(load_shorts(promise + i), onward));
        }
        uint16_t *swept = spare;
        spare = promise;
        promise = swept;
    }
}

/* A plan is spent once it is old or its prey is eaten. The distance is checked too, since a server
 * may report any position. */
static inline bool plan_is_spent(const Plan *plan, const Observation *seen, int meal) {
    return seen->tick - plan->tick >= PLAN_TICKS || meal > MAX_FOOD ||
           steps_in(cell_from(plan->made_at, seen->self.at)) >= PLAN_TICKS;
}

static inline void make_plan(const PlannerWeights *weights, const Chart *chart, const Track *tracks,
                             const Observation *seen, Plan *plan) {
    _Static_assert(BLURS % 2 == 1, "the last blur must write to the plan");
    Window window;
    place_window(chart, seen->self.at, &window);
    plan->corner = window.corner;
    plan->made_at = seen->self.at;
    plan->tick = seen->tick;
    uint16_t *food = with_edges(window.food, window.cells),
             *promise = plan->promise + MARGIN * WINDOW;
    expect_food(weights, chart, (uint16_t)seen->tick, &window);
    for (int pass = 0; pass < BLURS; pass++)
        blur_food(&window, pass % 2 ? promise : food, pass % 2 ? food : promise);
    add_prey(weights, tracks, seen, &window, promise);
    spread_promise(weights, &window, seen->self.at.x - window.corner.x, promise, food);
}

#endif
