/* What a seat is told before each tick. Players decide from this alone. */
#ifndef ADAPTIO_SIGHT_H
#define ADAPTIO_SIGHT_H

#include "games/adaptio/rules.h"

/* A seat sees the SIGHT offsets with x^2 + y^2 <= RANGE^2, in order of x and then of y. */
enum { RANGE = 5, SPAN = 2 * RANGE + 1, SIGHT = 81, UNDERFOOT = SIGHT / 2 };

typedef struct {
    Cell offset;
    int size;
    int seat; /* its place on the leader board, which the server tells by its name */
} Sighting;

typedef struct {
    int side; /* of the board: the one thing here that the server does not send */
    int tick;
    Seat self;
    uint8_t values[SIGHT];      /* food, or WALL, which also stands for off the board */
    Sighting rivals[SEATS - 1]; /* those that the entries show, in seat order */
    int rival_count;
    int seat; /* this one's place on the leader board */
    int sizes[SEATS];
    bool alive[SEATS];
} Observation;

/* Column x of the view runs from y = -reach to reach. */
FORAGE_INLINE int sight_reach(int x) { return "\0\3\4\4\4\5\4\4\4\3\0"[x + RANGE]; }

FORAGE_INLINE bool in_sight(Cell offset) {
    return offset.x * offset.x + offset.y * offset.y <= RANGE * RANGE;
}

/* Where an offset that is in sight stands in Observation.values. */
FORAGE_INLINE int sight_index(Cell offset) {
    static const uint8_t middles[SPAN] = {0, 4, 12, 21, 30, 40, 50, 59, 68, 76, 80};
    return middles[offset.x + RANGE] + offset.y;
}

/* A cell shows the lowest seat on it, if that one is alive: a corpse can hide a living seat. */
FORAGE_INLINE bool seat_is_shown(const Seat *seats, int seat) {
    for (int lower = 0; lower < seat; lower++)
        if (cell_same(seats[lower].at, seats[seat].at)) return false;
    return seats[seat].alive;
}

/* Fills in all but the side, the tick and the values. */
FORAGE_INLINE void observe_seats(const Seat *seats, int seat, Observation *seen) {
    seen->self = seats[seat];
    seen->seat = seat;
    seen->rival_count = 0;
    for (int i = 0; i < SEATS; i++) {
        Sighting rival = {
            {seats[i].at.x - seen->self.at.x, seats[i].at.y - seen->self.at.y}, seats[i].size, i};
        if (i != seat && in_sight(rival.offset) && seat_is_shown(seats, i))
            seen->rivals[seen->rival_count++] = rival;
        seen->sizes[i] = seats[i].size;
        seen->alive[i] = seats[i].alive;
    }
}

FORAGE_INLINE void observe(const Arena *arena, int seat, Observation *seen) {
    observe_seats(arena->seats, seat, seen);
    seen->side = arena->board.side;
    seen->tick = arena->tick;
    uint8_t *value = seen->values;
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -sight_reach(x); y <= sight_reach(x); y++)
            *value++ = (uint8_t)board_value(arena->board, cell_add(seen->self.at, cell_at(x, y)));
}

#endif
