/* Large boards. Each lane has one of its own in memory, so a step costs the same on any size.
 *
 * A strip is six columns and one more on each side, a byte for each row. So one load of four bytes
 * has all that Robi sees, and a cell is in at most two strips. A board is a spare strip, those of
 * the litter and, with inner walls, those of the open cells. */
#ifndef ROBI_LANES_STRIPS_H
#define ROBI_LANES_STRIPS_H

#include "games/robi/lanes/round.h"

/* Rewrites a vector of games' patches, which lie `pitch` apart, as eight successive cells a byte.
 */
static void join_colours(const RobiLayout *layout, const uint8_t *patches, size_t pitch,
                         Bytes *cells) {
    static const uint8_t spread[2][16] = {
        {0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85},
        {0, 2, 8, 10, 32, 34, 40, 42, 128, 130, 136, 138, 160, 162, 168, 170}};
    for (int left = layout->planes; left; left--, patches += 2 * pitch) {
        const Bytes even = load(patches), odd = load(patches + pitch);
        UNROLLED_FOR (int shift = 0; shift < 8; shift += 4)
            *cells++ = lookup16(spread[0], shift_down(even, shift) & 15) |
                       lookup16(spread[1], shift_down(odd, shift) & 15);
    }
}

/* The eight cells from `first` on, and the same in each row below. Rows eight apart shift alike. */
INLINE void cut_rows(const RobiLayout *layout, const Bytes *cells, int first, uint8_t on_board,
                     Bytes *rows) {
    const int height = layout->height, stride = layout->stride;
    for (int top = 0; top < 8; top++, first += stride) {
        const int bit = first & 7;
        const Bytes low = splat((uint8_t)(0xff >> bit) & on_board), high = ~low & on_board;
        for (ptrdiff_t y = top, i = first >> 3; y < height; y += 8, i += stride)
            rows[y] =
                toggled(shift_down(cells[i], bit) & low, shift_up(cells[i + 1], 8 - bit), high);
    }
}

/* Recuts a layer of a vector of games, whose boards lie one after another. It may spill over by 16
 * bytes. A strip's first row is the wall at the top. */
static void cut_strips(const RobiLayout *layout, const uint8_t *patches, size_t pitch,
                       uint8_t *boards) {
    enum { BEFORE = 8 }; /* cells, so that the first has one to its left */
    Bytes cells[MAX_PATCHES + 2], rows[16 + ROBI_MAX_SIDE + 2];
    cells[0] = cells[1 + 2 * layout->planes] = splat(0);
    join_colours(layout, patches, pitch, cells + 1);
    const size_t board_bytes = layout->board_bytes;
    const int width = layout->width, height = layout->height;
    int count = 0;
    for (int left = -1; left < width - 1; left += STRIP_COLUMNS) {
        const uint8_t on_board = (uint8_t)(width - left < 8 ? (1 << (width - left)) - 1 : 0xff);
        rows[count] = rows[count + height + 1] = splat(0);
        cut_rows(layout, cells, BEFORE + left, on_board, rows + count + 1);
        count += height + 2;
        int done = 0;
        for (; done + 16 <= count; done += 16, boards += 16)
            scatter_rows(rows + done, boards, board_bytes);
        count -= done;
        for (int i = 0; i < count; i++) rows[i] = rows[done + i];
    }
    while (count < 16) rows[count++] = splat(0);
    scatter_rows(rows, boards, board_bytes);
}

/* The row above each robot, its own and the one below. `places` are offsets of the first. */
typedef struct {
    _Alignas(64) uint8_t rows[3][GROUP_LANES];
} Surroundings;

INLINE void fetch_surroundings(const uint8_t *boards, const int32_t *places,
                               Surroundings *restrict out) {
    _Alignas(64) uint64_t words[GROUP_LANES / 2];
    UNROLLED_FOR (int pair = 0; pair < GROUP_LANES / 2; pair++) {
        uint32_t first, second;
        memcpy(&first, boards + places[2 * pair], sizeof first);
        memcpy(&second, boards + places[2 * pair + 1], sizeof second);
        uint64_t both = first | (uint64_t)second << 32; /* stores are scarcer than loads */
        __asm__("" : "+r"(both));                       /* a compiler's gather would be slower */
        words[pair] = both;
    }
    uint8_t(*bytes)[4] = (uint8_t(*)[4])words;
    for (int lane = 0; lane < GROUP_LANES; lane++)
        for (int i = 0; i < 3; i++) out->rows[i][lane] = bytes[lane][i];
}

INLINE Bytes own_bit_in_strip(Bytes column) {
    static const uint8_t bits[16] = {2, 4, 8, 16, 32, 64};
    return lookup16(bits, column);
}

/* Adds the weight of each neighbour that is set in this layer, for walls that of each that is not.
 */
INLINE Bytes add_neighbours(const RobiLayout *layout, RobiCell cell, const Surroundings *around,
                            int first, Bytes bit, Bytes view) {
    const Bytes bits[WAYS] = {bit, bit, shift_down(bit, 1), bit + bit};
    UNROLLED_FOR (int way = 0; way < WAYS; way++) {
        Bytes row = load(around->rows[way == UP ? 0 : way == DOWN ? 2 : 1] + first);
        Mask set = overlap(ALL_LANES, row, bits[way]);
        view = add_in(cell == ROBI_WALL ? ~set : set, view, splat(layout->weight[way][cell]));
    }
    return view;
}

INLINE Bytes observe_strips(const RobiLayout *layout, Form form, const Robots *robots,
                            const Surroundings around[2], int first) {
    const Bytes bit = own_bit_in_strip(robots->column);
    Bytes view = form.walls ? add_neighbours(layout, ROBI_WALL, &around[1], first, bit, splat(0))
                            : only(equal(ALL_LANES, robots->x, splat(0)),
                                   splat(layout->weight[LEFT][ROBI_WALL]));
    if (!form.walls) {
        view = add_in(equal(ALL_LANES, robots->x, splat((uint8_t)(layout->width - 1))), view,
                      splat(layout->weight[RIGHT][ROBI_WALL]));
        view = add_in(equal(ALL_LANES, robots->y, splat(0)), view,
                      splat(layout->weight[UP][ROBI_WALL]));
        view = add_in(equal(ALL_LANES, robots->y, splat((uint8_t)(layout->height - 1))), view,
                      splat(layout->weight[DOWN][ROBI_WALL]));
    }
    view =
        add_in(overlap(ALL_LANES, load(around->rows[1] + first), bit), view, splat(layout->views));
    return add_neighbours(layout, ROBI_LITTER, around, first, bit, view);
}

/* Returns how far each robot's place moves. */
INLINE Bytes move_in_strips(const RobiLayout *layout, Robots *robots, Bytes way) {
    static const uint8_t x_step[16] = {[1 << LEFT] = UINT8_MAX, [1 << RIGHT] = 1};
    static const uint8_t y_step[16] = {[1 << UP] = UINT8_MAX, [1 << DOWN] = 1};
    static const uint8_t wrapped[16] = {STRIP_COLUMNS - 1, 0, 1, 2, 3, 4, 5, 0};
    const Bytes across = lookup16(x_step, way), down = lookup16(y_step, way),
                next = robots->column + across + 1;
    robots->x += across;
    robots->y += down;
    robots->column = lookup16(wrapped, next);
    return down + lookup16(layout->strip_step, next);
}

/* The picks of a round. A twin is a cell's copy in a second strip. */
typedef struct {
    _Alignas(64) uint8_t rows[GROUP_LANES]; /* each robot's own, after its pick */
    uint8_t columns[GROUP_LANES];
    uint64_t lanes[GROUP_LANES / 64], twins[GROUP_LANES / 64];
} Picks;

INLINE void note_picks(Picks *picks, const Surroundings *litter, int first, Bytes column,
                       Mask picked) {
    const Bytes taken = only(picked, own_bit_in_strip(column));
    store(picks->rows + first, load(litter->rows[1] + first) ^ taken);
    store(picks->columns + first, column);
    store_bits((uint8_t *)picks->lanes + first / 8, picked);
    store_bits((uint8_t *)picks->twins + first / 8,
               overlap(ALL_LANES, taken, splat(2 | 1 << STRIP_COLUMNS)));
}

INLINE void pick_in_strips(const RobiLayout *layout, uint8_t *boards, const int32_t *places,
                           const Picks *picks) {
    enum {
        LAST = STRIP_COLUMNS - 1,
        MANY = 20
    }; /* of 64: storing all is quicker than finding them */
    static const uint8_t kept[STRIP_COLUMNS] = {0x7f, [LAST] = 0xfe};
    const ptrdiff_t twins[STRIP_COLUMNS] = {-layout->strip_bytes, [LAST] = layout->strip_bytes};
    uint8_t *own_rows = boards + 1;
    UNROLLED_FOR (size_t first = 0; first < GROUP_LANES; first += 64) {
        const uint64_t lanes = picks->lanes[first / 64];
        if (__builtin_popcountll(lanes) >= MANY)
            UNROLLED_FOR (size_t lane = first; lane < first + 64; lane++)
                own_rows[places[lane]] = picks->rows[lane];
        else
            for (uint64_t left = lanes; left; left &= left - 1) {
                const size_t lane = first + (size_t)__builtin_ctzll(left);
                own_rows[places[lane]] = picks->rows[lane];
            }
        for (uint64_t left = picks->twins[first / 64]; left; left &= left - 1) {
            const size_t lane = first + (size_t)__builtin_ctzll(left),
                         column = picks->columns[lane];
            own_rows[places[lane] + twins[column]] &= kept[column];
        }
    }
}

#endif
