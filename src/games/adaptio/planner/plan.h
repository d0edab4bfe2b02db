/* The long view: the food that the chart leads one to expect, and the way to it round the walls.
 * The loops are flat and 16 bits wide, for the compiler to vectorise. */
#ifndef ADAPTIO_PLANNER_PLAN_H
#define ADAPTIO_PLANNER_PLAN_H

#include "games/adaptio/planner/rivals.h"

enum {
    PLAN_TICKS = 5, /* how long a plan serves */
    BLURS = 3,
    SWEEPS = 18,
    WINDOW_CELLS = WINDOW * WINDOW,
    SYMMETRIES = 3,    /* the two mirrors and the half turn */
    PROOF = 20,        /* pairs of cells that must match before a symmetry is believed */
    EDGE = 2 * WINDOW, /* zeros before and after a window's cells */
    MOST_PROMISE = 15 * ONE_FOOD
};

/* What each cell of a window promises to a player who travels on from it. */
typedef struct {
    _Alignas(64) int16_t promise[(WINDOW + 2 * MARGIN) * WINDOW];
    Cell corner;  /* the window's first cell */
    Cell made_at; /* where the player stood */
    int tick;
} Plan;

/* Scratch for one plan. */
typedef struct {
    _Alignas(64) uint16_t food[EDGE + WINDOW_CELLS + EDGE];
    _Alignas(64) uint16_t open[WINDOW_CELLS]; /* all ones, or 0 for a wall */
    _Alignas(64) uint8_t images[SYMMETRIES][WINDOW_CELLS];
    _Alignas(64) uint8_t first[WINDOW_CELLS], latest[WINDOW_CELLS];
    _Alignas(64) uint16_t seen_at[WINDOW_CELLS];
    int cells;
} Window;

static inline uint16_t scaled(uint16_t amount, uint16_t share) {
    return (uint16_t)((uint32_t)amount * share >> GENE_BITS);
}
static inline int16_t higher(int16_t a, int16_t b) { return a > b ? a : b; }

static inline int plan_index(const Plan *plan, Cell cell) {
    return (cell.x - plan->corner.x + MARGIN) * WINDOW + cell.y - plan->corner.y;
}

static inline void copy_reversed(uint8_t *restrict to, const uint8_t *restrict last) {
    for (int y = 0; y < WINDOW; y += 8) {
        uint64_t eight;
        memcpy(&eight, last - y - 7, 8);
        eight = __builtin_bswap64(eight);
        memcpy(to + y, &eight, 8);
    }
}

/* Copies the chart's cells around the player, and returns the first one's place. Each column's
 * first cell counts as a wall, which keeps it apart from the last cell of the column before. */
static inline Cell cut_window(const Chart *chart, Cell at, Window *window) {
    int side = chart->side, columns = lesser(side + side % 2, WINDOW);
    Cell corner = {greater(lesser(at.x - WINDOW / 2, side - columns), 0),
                   greater(lesser(at.y - WINDOW / 2, side - WINDOW), -1)};
    window->cells = columns * WINDOW;
    for (int x = 0; x < columns; x++) {
        int from = chart_index(chart, cell_at(corner.x + x, corner.y)), to = x * WINDOW;
        int across = chart_index(chart, cell_at(side - 1 - corner.x - x, corner.y));
        int flip = side - 1 - 2 * corner.y;
        memcpy(window->first + to, chart->first + from, WINDOW);
        memcpy(window->latest + to, chart->latest + from, WINDOW);
        memcpy(window->seen_at + to, chart->seen_at + from, WINDOW * sizeof *chart->seen_at);
        memcpy(window->images[0] + to, chart->first + across, WINDOW);
        copy_reversed(window->images[1] + to, chart->first + from + flip);
        copy_reversed(window->images[2] + to, chart->first + across + flip);
        window->latest[to] = WALL;
    }
    return corner;
}

/* All ones if enough cells have been seen along with their images, and all their walls match. */
static inline uint8_t symmetry_holds(const Window *window, const uint8_t *image) {
    int pairs = 0, clashes = 0;
    for (int i = 0; i < window->cells; i++) {
        uint8_t own = window->first[i], other = image[i];
        uint8_t both = (own != 0) & (other != 0), own_wall = own > WALL;
        pairs += both & !own_wall;
        clashes += both & (own_wall ^ (other > WALL));
    }
    return pairs >= PROOF && !clashes ? UINT8_MAX : 0;
}

/* The food that a cell should gain, as a share of an age scaled up to 16 bits. The rate is the one
 * seen so far, with a first guess that soon stops counting. */
static inline uint16_t regrowth_share(const PlannerWeights *weights, const Chart *chart) {
    const int64_t guessed_grown = 4, guessed_waited = 4000;
    int64_t share = weighted(weights, PLANNER_REGROWTH, ONE_FOOD << AGE_BITS) *
                    (chart->grown + guessed_grown) / (chart->waited + guessed_waited);
    return share < INT16_MAX ? (uint16_t)share : INT16_MAX;
}

/* Fills in the window's food and its open cells, which come separately so that they are known not
 * to overlap the rest. */
static inline void expect_food(const PlannerWeights *weights, const Chart *chart, uint16_t tick,
                               const Window *window, uint16_t *restrict foods,
                               uint16_t *restrict opens) {
    uint8_t holds[SYMMETRIES];
    for (int i = 0; i < SYMMETRIES; i++) holds[i] = symmetry_holds(window, window->images[i]);
    const uint16_t unseen = (uint16_t)weighted(weights, PLANNER_UNSEEN, ONE_FOOD);
    const uint16_t trust = (uint16_t)weighted(weights, PLANNER_SYMMETRY, ONE_FOOD);
    const uint16_t doubt = (uint16_t)(unseen - weighted(weights, PLANNER_SYMMETRY, unseen));
    const uint16_t regrowth = regrowth_share(weights, chart);
    for (int i = 0, cells = window->cells; i < cells; i++) {
        uint8_t image = higher_byte(
            higher_byte(window->images[0][i] & holds[0], window->images[1][i] & holds[1]),
            window->images[2][i] & holds[2]);
        uint16_t mirrored = image, latest = window->latest[i], known = window->first[i];
        uint16_t guess = mirrored ? (uint16_t)(doubt + (mirrored - 1) * trust) : unseen;
        uint16_t food = known ? (uint16_t)(latest * ONE_FOOD) : guess;
        uint16_t age = age_of(window->seen_at[i], tick);
        food += scaled((uint16_t)(age << (GENE_BITS - AGE_BITS)), regrowth);
        uint16_t open = ((latest == WALL) | (mirrored > WALL)) ? 0 : UINT16_MAX;
        opens[i] = open;
        foods[i] = (food < MAX_FOOD * ONE_FOOD ? food : MAX_FOOD * ONE_FOOD) & open;
    }
}

/* A loop over neighbours gets them through separate pointers, in a function of its own. Otherwise
 * Clang carries each load on to the next cell, and then cannot vectorise. */
#define NEIGHBOUR_LOOP static __attribute__((noinline)) void

NEIGHBOUR_LOOP sum_three(uint16_t *restrict sums, const uint16_t *before, const uint16_t *own,
                         const uint16_t *after, int cells) {
    for (int i = 0; i < cells; i++) sums[i] = (uint16_t)(before[i] + own[i] + after[i]);
}

NEIGHBOUR_LOOP highest_of_three(int16_t *restrict best, const int16_t *before, const int16_t *own,
                                const int16_t *after, int cells) {
    for (int i = 0; i < cells; i++) best[i] = higher(higher(before[i], own[i]), after[i]);
}

NEIGHBOUR_LOOP raise_promise(int16_t *restrict promise, const int16_t *best, const int16_t *gains,
                             uint16_t kept, int cells) {
    for (int i = 0; i < cells; i++) {
        int16_t around = higher(higher(best[i - WINDOW], best[i]), best[i + WINDOW]);
        promise[i] = higher(promise[i], (int16_t)(scaled((uint16_t)around, kept) + gains[i]));
    }
}

/* Averages food over nearby cells, but not through walls, so that a patch outweighs a crumb. */
static inline void blur_food(Window *window) {
    _Alignas(64) uint16_t threes[EDGE + WINDOW_CELLS + EDGE];
    uint16_t *food = window->food + EDGE, *sums = threes + EDGE;
    const int cells = window->cells;
    memset(food - WINDOW, 0, WINDOW * sizeof *food);
    memset(food + cells, 0, WINDOW * sizeof *food);
    memset(sums - WINDOW, 0, WINDOW * sizeof *sums);
    memset(sums + cells, 0, WINDOW * sizeof *sums);
    for (int pass = 0; pass < BLURS; pass++) {
        sum_three(sums, food - 1, food, food + 1, cells);
        for (int i = 0; i < cells; i++)
            food[i] = scaled((uint16_t)(sums[i - WINDOW] + sums[i] + sums[i + WINDOW]),
                             window->open[i] & GENE_ONE / 9);
    }
}

/* A rival that the player can eat counts as food where it was last seen. */
static inline void add_prey(const PlannerWeights *weights, const Track *tracks, Cell corner,
                            const Observation *seen, Window *window) {
    for (int seat = 0; seat < SEATS; seat++) {
        const Track *track = &tracks[seat];
        Cell at = cell_from(corner, track->at);
        int i = at.x * WINDOW + at.y;
        if (!track->known || !size_eats(seen->self.size, seen->sizes[seat])) continue;
        if (at.y < 0 || at.y >= WINDOW || i < 0 || i >= window->cells) continue;
        int64_t age = (int64_t)seen->tick - track->tick;
        int64_t worth = prey_score(weights, PLANNER_CHASE, seen->sizes[seat]) /
                        (GENE_ONE + age * weights->genes[PLANNER_FORGET]);
        worth += window->food[EDGE + i];
        window->food[EDGE + i] =
            (worth < MOST_PROMISE ? (uint16_t)worth : MOST_PROMISE) & window->open[i];
    }
}

/* A cell promises its own food, or else its best neighbour's promise, of which the share `travel`
 * is traded for its own food. Each sweep carries promise one step further. */
static inline void spread_promise(const PlannerWeights *weights, const Window *window, Plan *plan) {
    _Alignas(64) int16_t threes[EDGE + WINDOW_CELLS + EDGE], gains[WINDOW_CELLS];
    int16_t *promise = plan->promise + MARGIN * WINDOW, *best = threes + EDGE;
    const uint16_t travel = (uint16_t)weights->genes[PLANNER_TRAVEL];
    const uint16_t kept = (uint16_t)(UINT16_MAX - travel);
    const int cells = window->cells;
    memset(best - WINDOW, 0, WINDOW * sizeof *best);
    memset(best + cells, 0, WINDOW * sizeof *best);
    for (int i = 0; i < cells; i++) {
        uint16_t food = window->food[EDGE + i];
        int16_t gain = (int16_t)scaled(food, travel);
        promise[i] = (int16_t)food;
        gains[i] = window->open[i] ? gain : INT16_MIN;
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        highest_of_three(best, promise - 1, promise, promise + 1, cells);
        raise_promise(promise, best, gains, kept, cells);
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
    Window window;
    plan->corner = cut_window(chart, seen->self.at, &window);
    plan->made_at = seen->self.at;
    plan->tick = seen->tick;
    expect_food(weights, chart, (uint16_t)seen->tick, &window, window.food + EDGE, window.open);
    blur_food(&window);
    add_prey(weights, tracks, plan->corner, seen, &window);
    spread_promise(weights, &window, plan);
}

#endif
