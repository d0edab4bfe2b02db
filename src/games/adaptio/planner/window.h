/* The food that the chart leads one to expect around the player. The loops have fixed lengths or
 * are flat, for the compiler to vectorise. */
#ifndef ADAPTIO_PLANNER_WINDOW_H
#define ADAPTIO_PLANNER_WINDOW_H

#include "games/adaptio/planner/chart.h"

enum {
    WINDOW_CELLS = WINDOW * WINDOW,
    SYMMETRIES = 3,    /* the two mirrors and the half turn */
    PROOF = 20,        /* pairs of cells that must match before a symmetry is believed */
    EDGE = 2 * WINDOW, /* zeros before and after a window's cells */
    TALL = 64          /* cells of a column that are read at once; those past the window are idle */
};

/* What is known of a cell: the food last seen there, or one of these. */
enum { BY_IMAGE = FIRST_OPEN /* plus its image's first food */, UNKNOWN = 2 * BY_IMAGE, CLOSED };

/* Scratch for one plan. Each column's first cell counts as a wall, which keeps it apart from the
 * last cell of the column before. */
typedef struct {
    _Alignas(64) uint16_t food[EDGE + WINDOW_CELLS + EDGE];
    _Alignas(64) uint16_t open[WINDOW_CELLS]; /* all ones, or 0 for a wall */
    Cell corner;                              /* its first cell */
    int columns, cells;
} Window;

static inline uint16_t scaled(uint16_t amount, uint16_t share) {
    return (uint16_t)((uint32_t)amount * share >> GENE_BITS);
}

static inline void place_window(const Chart *chart, Cell at, Window *window) {
    int side = chart->side, columns = lesser(side + side % 2, WINDOW);
    window->corner = cell_at(greater(lesser(at.x - WINDOW / 2, side - columns), 0),
                             greater(lesser(at.y - WINDOW / 2, side - WINDOW), -1));
    window->columns = columns;
    window->cells = columns * WINDOW;
}

/* A column of the window at first sight, and its image under each symmetry. */
typedef struct {
    const uint8_t *own, *images[SYMMETRIES];
} Column;

static inline Column column_of(const Chart *chart, Cell corner, int x) {
    int own = chart_index(chart, cell_at(corner.x + x, corner.y));
    int across = chart_index(chart, cell_at(chart->side - 1 - corner.x - x, corner.y));
    return (Column){chart->first + own,
                    {chart->first + across, chart->flipped + own, chart->flipped + across}};
}

/* All ones where enough cells have been seen along with their images, and all their walls match. */
static inline void check_symmetries(const Chart *chart, const Window *window, uint8_t *holds) {
    _Alignas(64) uint8_t pairs[SYMMETRIES][TALL] = {{0}}, blends[SYMMETRIES][TALL] = {{0}};
    for (int x = 0; x < window->columns; x++) {
        const Column column = column_of(chart, window->corner, x);
        for (ptrdiff_t y = 0; y < TALL; y++)
            for (int i = 0; i < SYMMETRIES; i++) {
                uint8_t own = column.own[y], image = column.images[i][y];
                pairs[i][y] += own & image & FIRST_OPEN;
                blends[i][y] = higher_byte(blends[i][y], own | image);
            }
    }
    for (int i = 0; i < SYMMETRIES; i++) {
        uint16_t count = 0;
        uint8_t blend = 0; /* above FIRST_WALL once a wall has met an open cell */
        for (int y = 0; y < WINDOW; y++)
            count += pairs[i][y], blend = higher_byte(blend, blends[i][y]);
        holds[i] = count >= PROOF * FIRST_OPEN && blend <= FIRST_WALL ? UINT8_MAX : 0;
    }
}

static inline void cut_window(const Chart *chart, const Window *window, uint8_t *restrict known,
                              uint16_t *restrict seen_at) {
    uint8_t holds[SYMMETRIES];
    check_symmetries(chart, window, holds);
    const Chart layers = *chart; /* a copy, which the writes cannot alias */
    const Cell corner = window->corner;
    for (int x = 0, columns = window->columns; x < columns;
         x++, known += WINDOW, seen_at += WINDOW) {
        const Column column = column_of(&layers, corner, x);
        const ptrdiff_t start = column.own - layers.first;
        for (ptrdiff_t y = 0; y < TALL; y++) {
            uint8_t latest = layers.latest[start + y], image = 0;
            for (int i = 0; i < SYMMETRIES; i++)
                image = higher_byte(image, column.images[i][y] & holds[i]);
            uint8_t guess = image ? image : UNKNOWN;
            uint8_t value = column.own[y] ? latest : guess;
            known[y] = ((latest == WALL) | (image == FIRST_WALL)) ? CLOSED : value;
        }
        known[0] = CLOSED;
        memcpy(seen_at, layers.seen_at + start, WINDOW * sizeof *seen_at);
    }
}

/* The food that a cell should gain, as a share of an age scaled up to 16 bits. The rate is the one
 * seen so far, with a first guess that soon stops counting. */
static inline uint16_t regrowth_share(const PlannerWeights *weights, const Chart *chart) {
    const int64_t guessed_grown = 4, guessed_waited = 4000;
    int64_t share = weighted(weights, PLANNER_REGROWTH, ONE_FOOD << AGE_BITS) *
                    (chart->grown + guessed_grown) / (chart->waited + guessed_waited);
    return share < INT16_MAX ? (uint16_t)share : INT16_MAX;
}

/* Fills in the food and the open cells of a window that has been placed. */
static inline void expect_food(const PlannerWeights *weights, const Chart *chart, uint16_t tick,
                               Window *window) {
    _Alignas(64) uint8_t known[WINDOW_CELLS + TALL];
    _Alignas(64) uint16_t seen_at[WINDOW_CELLS];
    cut_window(chart, window, known, seen_at);
    const uint16_t unseen = (uint16_t)weighted(weights, PLANNER_UNSEEN, ONE_FOOD);
    const uint16_t trust = (uint16_t)weighted(weights, PLANNER_SYMMETRY, ONE_FOOD);
    const uint16_t doubt = (uint16_t)(unseen - weighted(weights, PLANNER_SYMMETRY, unseen));
    const uint16_t regrowth = regrowth_share(weights, chart);
    for (int i = 0, cells = window->cells; i < cells; i++) {
        uint16_t value = known[i], mirrored = (uint16_t)(doubt + (value - BY_IMAGE) * trust);
        uint16_t guess = value == UNKNOWN ? unseen : mirrored;
        uint16_t food = value < BY_IMAGE ? (uint16_t)(value * ONE_FOOD) : guess;
        food += scaled((uint16_t)(age_of(seen_at[i], tick) << (GENE_BITS - AGE_BITS)), regrowth);
        uint16_t open = value == CLOSED ? 0 : UINT16_MAX;
        window->open[i] = open;
        window->food[EDGE + i] = (food < MAX_FOOD * ONE_FOOD ? food : MAX_FOOD * ONE_FOOD) & open;
    }
}

#endif
