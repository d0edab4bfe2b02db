/* What the planner keeps during a game. */
#ifndef ADAPTIO_PLANNER_MEMORY_H
#define ADAPTIO_PLANNER_MEMORY_H

#include "games/adaptio/planner/planner.h"

#include <string.h>

enum {
    WINDOW = 48, /* the side of the part of the board that a plan covers */
    DEPTH = 6,   /* steps in a route */
    /* A column of the player's surroundings is STRIP cells long, with the player at STRIP_MIDDLE.
     */
    STRIP = 16,
    STRIP_MIDDLE = 7,
    MARGIN = DEPTH + 2 /* spare columns, so that no read near an edge needs a check */
};

/* The board as it was seen, in layers. Cells off the board are walls that are yet to be seen. */
typedef struct {
    int side, pitch;
    uint8_t *latest;   /* food or WALL; 0 if unseen */
    uint8_t *first;    /* one more than the value at first sight; 0 if unseen */
    uint8_t *fertile;  /* 1 once food has been seen to grow */
    uint16_t *seen_at; /* the tick's low bits */
} Chart;

/* Where a rival was last seen. */
typedef struct {
    Cell at;
    int tick;
    bool known;
} Track;

/* What each cell of a window promises to a player who travels on from it. */
typedef struct {
    _Alignas(64) int16_t promise[(WINDOW + 2 * MARGIN) * WINDOW];
    Cell corner;  /* the window's first cell */
    Cell made_at; /* where the player stood */
    int tick;
} Plan;

typedef struct {
    Plan plan;
    Chart chart;
    Track tracks[SEATS];
    Cell aimed_at; /* by the last step */
    int direction;
    _Alignas(64) uint16_t layers[]; /* the chart's */
} PlannerMemory;

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int greater(int a, int b) { return a > b ? a : b; }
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

/* Where the entry in Observation.values of each cell of a column would be, and whether it is. */
static inline void chart_column(const Chart *chart, int start, const uint8_t *restrict values,
                                const uint8_t *restrict shown, uint16_t tick) {
    uint8_t *restrict latest = chart->latest + start, *restrict first = chart->first + start;
    uint8_t *restrict fertile = chart->fertile + start;
    uint16_t *restrict seen_at = chart->seen_at + start;
    for (int y = 0; y < STRIP; y++) {
        uint8_t was = latest[y], known = first[y], value = values[y];
        uint16_t then = seen_at[y];
        uint8_t now = (uint8_t)((value & shown[y]) | (was & ~shown[y]));
        fertile[y] |= (uint8_t)((known != 0) & (now > was));
        first[y] = known ? known : (uint8_t)((value + 1) & shown[y]);
        latest[y] = now;
        seen_at[y] = shown[y] ? tick : then;
    }
}

static inline void chart_view(const Chart *chart, const Observation *seen) {
    enum { X = UINT8_MAX };
    static const uint8_t shown[RANGE + 1][STRIP] = {[0] = {[7] = X},
                                                    [3] = {[4] = X, X, X, X, X, X, X},
                                                    [4] = {[3] = X, X, X, X, X, X, X, X, X},
                                                    [5] = {[2] = X, X, X, X, X, X, X, X, X, X, X}};
    uint8_t values[STRIP_MIDDLE + SIGHT + STRIP] = {0};
    memcpy(values + STRIP_MIDDLE, seen->values, SIGHT);
    const Chart layers = *chart; /* a copy, which writes to the layers cannot alias */
    int start = chart_index(&layers, seen->self.at) - STRIP_MIDDLE;
    for (int x = -RANGE; x <= RANGE; x++)
        chart_column(&layers, start + x * layers.pitch, values + sight_index(cell_at(x, 0)),
                     shown[sight_reach(x)], (uint16_t)seen->tick);
}

#endif
