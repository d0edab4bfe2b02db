/* Small arenas for tests to arrange. */
#ifndef TESTS_ADAPTIO_SCENE_H
#define TESTS_ADAPTIO_SCENE_H

#include "games/adaptio/sight.h"
#include "support.h"

#include <string.h>

enum { SCENE_SIDE = 21 };

/* A trained octet agent. */
#define GOOD_GENES -1.4755, 1.1689, -4.6518, 1, 2.2665, 4.6815, 0.0736, 0.0221, 0.0065, 0.0318
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)
#define GOOD_GENOME EXPANDED_TEXT_OF(GOOD_GENES)

#define assert_cell(cell, want_x, want_y)                                                          \
    do {                                                                                           \
        Cell got = (cell);                                                                         \
        assert_int_equal(got.x, want_x);                                                           \
        assert_int_equal(got.y, want_y);                                                           \
    } while (0)

/* An empty board without walls; seat 0 is on the middle, and the rest are out of its sight. There
 * is only one such board. */
static inline Arena empty_scene(void) {
    static uint8_t cells[SCENE_SIDE * SCENE_SIDE];
    Arena arena = {{SCENE_SIDE, memset(cells, 0, sizeof cells)}};
    for (int i = 0; i < SEATS; i++)
        arena.seats[i] = (Seat){start_cell(SCENE_SIDE, i), START_SIZE, true};
    arena.seats[0].at = cell_at(10, 10);
    return arena;
}

static inline void put(Arena *arena, int x, int y, int value) {
    *board_cell(arena->board, cell_at(x, y)) = (uint8_t)value;
}

#endif
