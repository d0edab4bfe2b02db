/* The planner's record of the board. */
#ifndef ADAPTIO_PLANNER_CHART_H
#define ADAPTIO_PLANNER_CHART_H

#include "games/adaptio/planner/strips.h"
#include "games/adaptio/planner/weights.h"
#include "games/adaptio/sight.h"

enum {
    WINDOW = 32,     /* the side of the part of the board that a plan covers */
    STRIP_MIDDLE = 7 /* the cell of a strip that is level with the player */
};

/* The bits of a charted cell. One that is unseen is neither open nor closed. */
enum {
    LATEST_FOOD = 3,
    FIRST_SHIFT = 2,
    FIRST_FOOD = 3 << FIRST_SHIFT, /* at first sight */
    OPEN = 1 << 4,
    CLOSED = 1 << 5,
    DATE_ONE = 1 << 6 /* the rest is the date of the last sight, which wraps round */
};

/* A date stands for DATE_TICKS ticks. A sight older than MAX_AGE dates counts as that old. */
enum { DATE_TICKS = 2, MAX_AGE = INT16_MAX / DATE_ONE };

typedef struct {
    int side, pitch;
    uint16_t *cells; /* those off the board are closed */
    int tick;        /* of the last view */
    /* Over all cells seen again: the food that appeared, and the ticks that it had to do so. */
    int64_t grown, waited;
} Chart;

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int greater(int a, int b) { return a > b ? a : b; }
static inline Cell cell_from(Cell origin, Cell cell) {
    return cell_at(cell.x - origin.x, cell.y - origin.y);
}
static inline int steps_in(Cell offset) {
    return greater(magnitude_of(offset.x), magnitude_of(offset.y));
}

/* The gaps between columns, and WINDOW spare columns on each side, take every overhang of a strip,
 * a window or its image. So no read near an edge needs a check. */
static inline int chart_pitch(int side) { return greater(side + STRIP / 2, WINDOW); }
static inline size_t chart_cells(int side) {
    return (size_t)((side + 2 * WINDOW) * chart_pitch(side) + WINDOW - 1) / WINDOW * WINDOW;
}
static inline uint16_t *charted(const Chart *chart, Cell cell) {
    return chart->cells + (cell.x + WINDOW) * chart->pitch + cell.y;
}

/* The first cell of the strips that hold the view from there. */
static inline uint16_t *view_corner(const Chart *chart, Cell at) {
    return charted(chart, cell_at(at.x - RANGE, at.y - STRIP_MIDDLE));
}

static inline uint16_t date_of(int tick) {
    return (uint16_t)((unsigned)tick / DATE_TICKS * DATE_ONE);
}

/* In parts of DATE_ONE. */
SHORTS_INLINE Shorts ages_of(Shorts cells, uint16_t date) {
    return lower_of(date - (cells & (uint16_t)-DATE_ONE), shorts_of(MAX_AGE * DATE_ONE));
}

/* Now and then, moves old sights forward to MAX_AGE ago, so that no age wraps round. */
static inline void advance_chart(Chart *chart, int tick) {
    const unsigned now = (unsigned)tick / DATE_TICKS, then = (unsigned)chart->tick / DATE_TICKS;
    const uint16_t before = date_of(chart->tick);
    chart->tick = tick;
    if (now >= then && now / (MAX_AGE + 1) == then / (MAX_AGE + 1)) return;
    const uint16_t gap = (uint16_t)((now - then < MAX_AGE ? now - then : MAX_AGE) * DATE_ONE);
    for (size_t i = 0; i < chart_cells(chart->side); i += SHORTS) {
        Shorts cells = load_shorts(chart->cells + i);
        Shorts ages = lower_of(ages_of(cells, before) + gap, shorts_of(MAX_AGE * DATE_ONE));
        store_shorts(chart->cells + i, (cells & (DATE_ONE - 1)) | (date_of(tick) - ages));
    }
}

/* All ones for those in sight, of the cells from i on in the strips that hold a view. */
SHORTS_INLINE Shorts shown_cells(int i) {
    Shorts cells = lane_numbers() + (uint16_t)i;
    Shorts x = cells / STRIP - RANGE, y = cells % STRIP - STRIP_MIDDLE;
    return (Shorts)(x * x + y * y <= RANGE * RANGE);
}

static inline void chart_view(Chart *chart, const Observation *seen) {
    /* A strip overhangs the view, by bytes of the observation that are then masked out. */
    _Static_assert(offsetof(Observation, values) >= STRIP_MIDDLE &&
                       offsetof(Observation, values) + SIGHT + STRIP <= sizeof *seen,
                   "no strip leaves the observation");
    const uint8_t *view = (const uint8_t *)seen + offsetof(Observation, values) - STRIP_MIDDLE;
    advance_chart(chart, seen->tick);
    uint16_t *corner = view_corner(chart, seen->self.at);
    const ptrdiff_t pitch = chart->pitch;
    const uint16_t date = date_of(seen->tick);
    const Shorts none = {0};
    Shorts grown = {0}, waited = {0};
    UNROLLED_FOR (int i = 0; i < SPAN * STRIP; i += SHORTS) {
        const int x = i / STRIP - RANGE, start = sight_index(cell_at(x, 0));
        const int next = x < RANGE ? sight_index(cell_at(x + 1, 0)) - start : 0;
        Shorts values = widen_strips(view + start + i % STRIP, next);
        Shorts cells = load_strips(corner + strip_cell(i, pitch), pitch);
        Shorts shown = shown_cells(i), had = cells & LATEST_FOOD;
        /* Those that were open, and had room to grow. */
        Shorts watched =
            where_equal(had, shorts_of(MAX_FOOD), none, where_set(cells, OPEN, shown, none));
        grown += (values - lower_of(values, had)) & watched;
        waited += ages_of(cells, date) / DATE_ONE & watched;
        Shorts first = where_set(cells, OPEN, cells & FIRST_FOOD, values << FIRST_SHIFT);
        Shorts sight = where_equal(values, shorts_of(WALL), shorts_of(CLOSED),
                                   first | values | (uint16_t)(date | OPEN));
        store_strips(corner + strip_cell(i, pitch), pitch, chosen(shown, sight, cells));
    }
    chart->grown += sum_of(grown);
    chart->waited += sum_of(waited) * DATE_TICKS;
}

#endif
