/* The rules of AdaptIO, as the course's engine plays them, oddities included. */
#ifndef ADAPTIO_RULES_H
#define ADAPTIO_RULES_H

#include <forage/random.h>
#include <stddef.h>

enum {
    SEATS = 4,
    START_SIZE = 5,
    MAX_FOOD = 3,
    WALL = 9,
    MIN_SIDE = 4, /* the four start cells differ */
    MAX_SIDE = 256,
    /* A seat eats at most MAX_FOOD a tick. Corpses can be eaten again, but every fight that is won
     * kills, so there are at most three, and sizes stay below 2^23. */
    MAX_TICKS = 100000,
    GROWTH_PERIOD = 10,
    DIRECTIONS = 8
};

/* A place, an offset or a step; x runs across and y down. */
typedef struct {
    int x, y;
} Cell;

typedef struct {
    Cell at;
    int size;
    bool alive;
} Seat;

typedef struct {
    int side;
    uint8_t *cells; /* [x * side + y]: food from 0 to MAX_FOOD, or WALL */
} Board;

typedef struct {
    int ticks;
    bool solo; /* the last seat alive plays on */
    int first_growth, growth_period;
} Schedule;

typedef struct {
    Board board;
    Seat seats[SEATS];
    int tick; /* how many have been played */
} Arena;

FORAGE_INLINE Cell cell_at(int x, int y) {
    Cell cell = {x, y};
    return cell;
}
FORAGE_INLINE Cell cell_add(Cell a, Cell b) { return cell_at(a.x + b.x, a.y + b.y); }
FORAGE_INLINE bool cell_same(Cell a, Cell b) { return a.x == b.x && a.y == b.y; }
FORAGE_INLINE int sign_of(int value) { return (value > 0) - (value < 0); }
FORAGE_INLINE int magnitude_of(int value) { return value < 0 ? -value : value; }

/* Directions 0 to 7 turn from (+1, 0) through (0, +1); number 8 stays. Each takes two bits of
 * these, which hold the step plus one. */
enum { STAY = DIRECTIONS, STEPS_X = 0x1901a, STEPS_Y = 0x101a9 };
FORAGE_INLINE Cell direction_step(int direction) {
    return cell_at((STEPS_X >> 2 * direction & 3) - 1, (STEPS_Y >> 2 * direction & 3) - 1);
}

FORAGE_INLINE uint8_t *board_cell(Board board, Cell cell) {
    return &board.cells[cell.x * board.side + cell.y];
}

/* WALL off the board. */
FORAGE_INLINE int board_value(Board board, Cell cell) {
    bool inside = cell.x >= 0 && cell.y >= 0 && cell.x < board.side && cell.y < board.side;
    return inside ? *board_cell(board, cell) : (int)WALL;
}

FORAGE_INLINE Cell start_cell(int side, int corner) {
    return cell_at(corner & 1 ? side - 2 : 1, corner & 2 ? side - 2 : 1);
}

/* In doubles, as on the server: 11 eats 10, but 55 does not eat 50. */
FORAGE_INLINE bool size_eats(int size, int other) { return size >= other * 1.1; }

/* The lowest living seat whose target another living seat shares; -1 if there is none. */
FORAGE_INLINE int first_fighter(const Seat *seats, const Cell *targets) {
    for (int i = 0; i < SEATS; i++)
        for (int j = i + 1; j < SEATS; j++)
            if (seats[i].alive && seats[j].alive && cell_same(targets[i], targets[j])) return i;
    return -1;
}

/* Every seat that aims at `cell` fights, the dead ones too. */
FORAGE_INLINE void fight_for(Cell cell, Seat *seats, Cell *targets) {
    int winner = 0, largest = 0, second = 0, total = 0;
    for (int i = 0; i < SEATS; i++) {
        int size = cell_same(targets[i], cell) ? seats[i].size : 0;
        total += size;
        if (size > largest) second = largest, largest = size, winner = i;
        else if (size > second) second = size;
    }
    bool won = size_eats(largest, second);
    for (int i = 0; i < SEATS; i++) {
        if (!cell_same(targets[i], cell)) continue;
        if (!won) targets[i] = seats[i].at;
        else if (i == winner) seats[i].size = total;
        else seats[i].alive = false;
    }
}

FORAGE_INLINE void settle_fights(Seat *seats, Cell *targets) {
    for (int seat; (seat = first_fighter(seats, targets)) >= 0;)
        fight_for(targets[seat], seats, targets);
}

/* The part of a tick that comes before growth: aim, fight, move and eat. */
FORAGE_INLINE void arena_move(Arena *arena, const Cell *steps) {
    Cell targets[SEATS];
    for (int i = 0; i < SEATS; i++) {
        const Seat *seat = &arena->seats[i];
        targets[i] = cell_add(seat->at, steps[i]);
        if (!seat->alive || board_value(arena->board, targets[i]) == WALL) targets[i] = seat->at;
    }
    settle_fights(arena->seats, targets);
    for (int i = 0; i < SEATS; i++) {
        Seat *seat = &arena->seats[i];
        if (!seat->alive) continue;
        seat->at = targets[i];
        seat->size += *board_cell(arena->board, seat->at);
        *board_cell(arena->board, seat->at) = 0;
    }
}

FORAGE_INLINE bool growth_is_due(const Schedule *schedule, int tick) {
    return tick >= schedule->first_growth &&
           (tick - schedule->first_growth) % schedule->growth_period == 0;
}

FORAGE_INLINE bool arena_is_over(const Arena *arena, const Schedule *schedule) {
    int living = 0;
    for (int i = 0; i < SEATS; i++) living += arena->seats[i].alive;
    return arena->tick >= schedule->ticks || living < (schedule->solo ? 1 : 2);
}

#endif
