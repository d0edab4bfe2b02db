/* The food that the chart leads one to expect around the player. */
#ifndef ADAPTIO_PLANNER_WINDOW_H
#define ADAPTIO_PLANNER_WINDOW_H

#include "games/adaptio/planner/chart.h"

enum {
    WINDOW_CELLS = WINDOW * WINDOW,
    NINTH = GENE_ONE / 9, /* the share of its nine cells that a blur gives a cell */
    PROOF = 20            /* pairs of cells that must match before a symmetry is believed */
};

/* A symmetry is one of the mirrors, or both: the half turn. */
enum { ACROSS = 1, UPSIDE_DOWN = 2, SYMMETRIES = 3 };
typedef enum { UNPROVEN, BELIEVED, REFUTED } Belief;

/* Scratch for one plan. */
typedef struct {
    _Alignas(64) uint16_t open[WINDOW_CELLS]; /* NINTH, or 0 for a wall */
    Cell corner;                              /* its first cell */
} Window;

static inline void place_window(const Chart *chart, Cell at, Window *window) {
    int side = chart->side;
    window->corner = cell_at(greater(lesser(at.x - WINDOW / 2, side - WINDOW), 0),
                             greater(lesser(at.y - WINDOW / 2, side - WINDOW), 0));
}

/* A walk through the columns of a window's image, or with no symmetry through its own. */
typedef struct {
    const uint16_t *top;
    ptrdiff_t step;
    bool upside_down;
} Walk;

SHORTS_INLINE Walk walk_image(const Chart *chart, Cell corner, int symmetry) {
    if (symmetry & ACROSS) corner.x = chart->side - 1 - corner.x;
    if (symmetry & UPSIDE_DOWN) corner.y = chart->side - SHORTS - corner.y;
    return (Walk){charted(chart, corner), symmetry & ACROSS ? -chart->pitch : chart->pitch,
                  symmetry & UPSIDE_DOWN};
}

SHORTS_INLINE Shorts walked_cells(const Walk *walk, int y) {
    return walk->upside_down ? reversed(load_shorts(walk->top - y)) : load_shorts(walk->top + y);
}

/* A symmetry is believed once enough cells have been seen along with their images, and until a
 * wall is the image of an open cell. */
SHORTS_INLINE Belief checked(const Chart *chart, const Window *window, int symmetry,
                             Belief belief) {
    if (belief == REFUTED) return REFUTED;
    Walk own = walk_image(chart, window->corner, 0);
    Walk image = walk_image(chart, window->corner, symmetry);
    Shorts pairs = {0}, blend = {0};
    for (int i = 0; i < WINDOW_CELLS; i += WINDOW, own.top += own.step, image.top += image.step)
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS) {
            Shorts cells = walked_cells(&own, y), images = walked_cells(&image, y);
            pairs += cells & images & OPEN;
            blend = higher_of(blend, (cells | images) & (OPEN | CLOSED));
        }
    if (highest_in(blend) == (OPEN | CLOSED)) return REFUTED;
    return sum_of(pairs) >= PROOF * OPEN ? BELIEVED : belief;
}

/* What the believed symmetries tell of each cell: a wall prevails, and then the most food. */
SHORTS_INLINE void find_images(const Chart *chart, const Window *window, Belief *beliefs,
                               uint16_t *restrict images) {
    UNROLLED_FOR (int i = 0; i < WINDOW_CELLS; i += SHORTS) store_shorts(images + i, shorts_of(0));
    UNROLLED_FOR (int symmetry = 1; symmetry <= SYMMETRIES; symmetry++) {
        beliefs[symmetry - 1] = checked(chart, window, symmetry, beliefs[symmetry - 1]);
        if (beliefs[symmetry - 1] != BELIEVED) continue;
        Walk walk = walk_image(chart, window->corner, symmetry);
        for (int i = 0; i < WINDOW_CELLS; i += WINDOW, walk.top += walk.step)
            UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS) {
                Shorts image = walked_cells(&walk, y) & (CLOSED | OPEN | FIRST_FOOD);
                store_shorts(images + i + y, higher_of(load_shorts(images + i + y), image));
            }
    }
}

/* The food that a cell should gain, as a share of its age. The rate is the one seen so far, with a
 * first guess that soon stops counting. */
static inline uint16_t regrowth_share(const PlannerWeights *weights, const Chart *chart) {
    const int64_t guessed_grown = 4, guessed_waited = 4000;
    const int64_t one_a_tick = (int64_t)ONE_FOOD * GENE_ONE * DATE_TICKS / DATE_ONE;
    int64_t share = weighted(weights, PLANNER_REGROWTH, one_a_tick) *
                    (chart->grown + guessed_grown) / (chart->waited + guessed_waited);
    return share < UINT16_MAX ? (uint16_t)share : UINT16_MAX;
}

/* Fills in `food` and the open cells, for a window that has been placed. */
static inline void expect_food(const PlannerWeights *weights, const Chart *chart, Belief *beliefs,
                               Window *restrict window, uint16_t *restrict food) {
    const uint16_t unseen = (uint16_t)weighted(weights, PLANNER_UNSEEN, ONE_FOOD);
    const uint16_t trust = (uint16_t)weighted(weights, PLANNER_SYMMETRY, ONE_FOOD >> FIRST_SHIFT);
    const uint16_t doubt = (uint16_t)(unseen - weighted(weights, PLANNER_SYMMETRY, unseen));
    const Shorts regrowth = shorts_of(regrowth_share(weights, chart));
    const uint16_t date = date_of(chart->tick);
    _Alignas(64) uint16_t images[WINDOW_CELLS];
    find_images(chart, window, beliefs, images);
    Walk walk = walk_image(chart, window->corner, 0);
    for (int i = 0; i < WINDOW_CELLS; walk.top += walk.step)
        UNROLLED_FOR (int y = 0; y < WINDOW; y += SHORTS, i += SHORTS) {
            Shorts cells = walked_cells(&walk, y), image = load_shorts(images + i);
            Shorts guess =
                where_set(image, OPEN, (image & FIRST_FOOD) * trust + doubt, shorts_of(unseen));
            Shorts amount = where_set(cells, OPEN, (cells & LATEST_FOOD) * ONE_FOOD, guess) +
                            scaled_by(ages_of(cells, date), regrowth);
            amount = lower_of(amount, shorts_of(MAX_FOOD * ONE_FOOD));
            store_shorts(window->open + i,
                         where_set(cells | image, CLOSED, shorts_of(0), shorts_of(NINTH)));
            store_shorts(food + i, where_set(cells | image, CLOSED, shorts_of(0), amount));
        }
}

#endif
