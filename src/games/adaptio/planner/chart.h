/* The planner's record of the board. */
#ifndef ADAPTIO_PLANNER_CHART_H
#define ADAPTIO_PLANNER_CHART_H

#include "games/adaptio/planner/weights.h"
#include "games/adaptio/sight.h"

#include <string.h>

enum {
    WINDOW = 48,      /* the side of the part of the board that a plan covers */
    DEPTH = 6,        /* steps in a route */
    STRIP = 16,       /* cells of a column near the player that are handled at once */
    STRIP_MIDDLE = 7, /* the one level with the player */
    AGE_BITS = 10,
    MAX_AGE = (1 << AGE_BITS) - 1, /* an older sight counts as this old */
    MARGIN = DEPTH + 2             /* spare columns, so that no read near an edge needs a check */
};

/* Chart.first is 0 for a cell that is unseen, FIRST_WALL, or FIRST_OPEN plus the food. */
enum { FIRST_OPEN = 4, FIRST_WALL = 0x80 };

/* The board as it was seen, in layers. Cells off the board are walls that are yet to be seen. */
typedef struct {
    int side, pitch;
    uint8_t *latest;   /* food or WALL; 0 if unseen */
    uint8_t *first;    /* at first sight */
    uint8_t *flipped;  /* the same, upside down */
    uint16_t *seen_at; /* the tick's low bits */
    int tick;          /* of the last view */
    /* Over all cells seen again: the food that appeared, and the ticks that it had to do so. */
    int64_t grown, waited;
} Chart;

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int greater(int a, int b) { return a > b ? a : b; }
static inline uint8_t higher_byte(uint8_t a, uint8_t b) { return a > b ? a : b; }
static inline Cell cell_from(Cell origin, Cell cell) {
    return cell_at(cell.x - origin.x, cell.y - origin.y);
}
static inline int steps_in(Cell offset) {
    return greater(magnitude_of(offset.x), magnitude_of(offset.y));
}

/* The gap between columns takes every overhang of a strip, a window or its mirror image. */
static inline int chart_pitch(int side) { return greater(side + STRIP, WINDOW + STRIP); }
static inline size_t chart_cells(int side) {
    return (size_t)(side + 2 * MARGIN) * (size_t)chart_pitch(side);
}
static inline int chart_index(const Chart *chart, Cell cell) {
    return (cell.x + MARGIN) * chart->pitch + cell.y;
}

static inline uint16_t age_of(uint16_t seen_at, uint16_t tick) {
    uint16_t age = (uint16_t)(tick - seen_at);
    return age < MAX_AGE ? age : MAX_AGE;
}

/* Now and then, moves old sights forward to MAX_AGE ago, so that no age outgrows its 16 bits. */
static inline void advance_chart(Chart *chart, int tick) {
    enum { ERA = 1 << 15 };
    const int before = chart->tick;
    chart->tick = tick;
    if (tick >= before && tick / ERA == before / ERA) return;
    const int gap = tick >= before ? lesser(tick - before, MAX_AGE) : MAX_AGE;
    for (size_t i = 0; i < chart_cells(chart->side); i++) {
        int age = age_of(chart->seen_at[i], (uint16_t)before) + gap;
        chart->seen_at[i] = (uint16_t)(tick - lesser(age, MAX_AGE));
    }
}

/* `shown` is all ones for the cells of the strip that are in sight. Adds to `grown` the food that
 * has appeared in those that had room for it, and marks them in `watched`. */
static inline void chart_strip(uint8_t *restrict latest, uint8_t *restrict first,
                               const uint8_t *restrict values, const uint8_t *restrict shown,
                               uint8_t *restrict grown, uint8_t *restrict watched) {
#pragma GCC unroll 1 /* unrolled first, it would not be vectorised */
    for (int y = 0; y < STRIP; y++) {
        uint8_t was = latest[y], known = first[y], value = values[y], in_view = shown[y];
        uint8_t first_sight = value == WALL ? FIRST_WALL : value | FIRST_OPEN;
        watched[y] = (uint8_t)(-((known != 0) & (was < MAX_FOOD)) & in_view);
        grown[y] += (uint8_t)((higher_byte(value, was) - was) & watched[y]);
        first[y] = known | (uint8_t)(-(known == 0) & first_sight & in_view);
        latest[y] = was ^ ((was ^ value) & in_view);
    }
}

/* Adds the ages of the watched cells to `waits`. */
static inline void date_strip(uint16_t *restrict seen_at, const uint8_t *restrict shown,
                              const uint8_t *restrict watched, uint16_t tick,
                              uint16_t *restrict waits) {
#pragma GCC unroll 1
    for (int y = 0; y < STRIP; y++) {
        uint16_t then = seen_at[y];
        waits[y] += (uint16_t)(age_of(then, tick) & (int8_t)watched[y]);
        seen_at[y] = (uint16_t)(then ^ ((then ^ tick) & (int8_t)shown[y]));
    }
}

static inline void flip_strip(uint8_t *restrict to, const uint8_t *restrict from) {
    for (int y = 0; y < STRIP; y += 8) {
        uint64_t eight;
        memcpy(&eight, from + y, 8);
        eight = __builtin_bswap64(eight);
        memcpy(to + STRIP - 8 - y, &eight, 8);
    }
}

static inline void chart_view(Chart *chart, const Observation *seen) {
    enum { X = UINT8_MAX };
    static const uint8_t shown_by_reach[RANGE + 1][STRIP] = {
        [0] = {[7] = X},
        [3] = {[4] = X, X, X, X, X, X, X},
        [4] = {[3] = X, X, X, X, X, X, X, X, X},
        [5] = {[2] = X, X, X, X, X, X, X, X, X, X, X}};
    /* A strip overhangs the view, by bytes of the observation that are then masked out. */
    _Static_assert(offsetof(Observation, values) >= STRIP_MIDDLE &&
                       offsetof(Observation, values) + SIGHT + STRIP <= sizeof *seen,
                   "no strip leaves the observation");
    const uint8_t *values = (const uint8_t *)seen + offsetof(Observation, values) - STRIP_MIDDLE;
    advance_chart(chart, seen->tick);
    const Chart layers = *chart; /* a copy, which writes to the layers cannot alias */
    const int middle = chart_index(chart, seen->self.at) - STRIP_MIDDLE;
    const uint16_t tick = (uint16_t)seen->tick;
    const int flip = layers.side - 1 - 2 * seen->self.at.y + 2 * STRIP_MIDDLE - (STRIP - 1);
    uint8_t grown[STRIP] = {0};
    uint16_t waits[STRIP] = {0};
#pragma GCC unroll 11
    for (int x = -RANGE; x <= RANGE; x++) {
        const int start = middle + x * layers.pitch;
        const uint8_t *shown = shown_by_reach[sight_reach(x)];
        uint8_t watched[STRIP];
        chart_strip(layers.latest + start, layers.first + start,
                    values + sight_index(cell_at(x, 0)), shown, grown, watched);
        flip_strip(layers.flipped + start + flip, layers.first + start);
        date_strip(layers.seen_at + start, shown, watched, tick, waits);
    }
    uint16_t all_grown = 0;
    int all_waited = 0;
    for (int y = 0; y < STRIP; y++) all_grown += grown[y], all_waited += waits[y];
    chart->grown += all_grown;
    chart->waited += all_waited;
}

#endif
