/* The policies of a crowd: a vector with so many genomes that a lookup for each costs too much.
 *
 * Without memory or inner walls a turn has a code of four bits, so a byte holds the turns for a
 * view from an empty cell and from litter. A vector for each view has that byte of each lane's
 * policy, and a tree of choices by the bits of the view picks one. */
#ifndef ROBI_LANES_CROWD_H
#define ROBI_LANES_CROWD_H

#include "games/robi/lanes/bytes.h"
#include "games/robi/lanes/layout.h"

enum { CODE_PICKS = TURN_PICKS / 2 };

/* A random move has code 0. */
INLINE Bytes codes_of(Bytes turns) {
    static const uint8_t by_way[16] = {[1 << UP] = 1,      [1 << DOWN] = 2,     [1 << LEFT] = 3,
                                       [1 << RIGHT] = 4,   [STUCK_BUMPING] = 5, [STUCK_STAYING] = 6,
                                       [STUCK_MISSING] = 7};
    return only(holds(turns, TURN_CERTAIN), lookup16(by_way, turns & TURN_WAYS)) |
           (shift_down(turns, 1) & CODE_PICKS);
}

INLINE Bytes turns_of(Bytes codes, Bytes open_ways) {
    enum {
        GO = TURN_CERTAIN,
        P = TURN_PICKS,
        U = GO | 1 << UP,
        D = GO | 1 << DOWN,
        L = GO | 1 << LEFT,
        R = GO | 1 << RIGHT
    };
    enum {
        BUMP = STUCK_TURN(STUCK_BUMPING),
        STAY = STUCK_TURN(STUCK_STAYING),
        MISS = STUCK_TURN(STUCK_MISSING)
    };
    static const uint8_t turns[16] = {0, U,     D,     L,     R,     BUMP,     STAY,     MISS,
                                      P, P | U, P | D, P | L, P | R, P | BUMP, P | STAY, P | MISS};
    return add_in(apart(ALL_LANES, codes, splat(CODE_PICKS - 1)), lookup16(turns, codes),
                  open_ways);
}

/* From each lane's policy. */
static void gather_crowd(const uint8_t *const policies[LANES], Bytes by_view[VIEWS]) {
    for (size_t lane = 0; lane < LANES; lane += 16)
        for (size_t view = 0; view < VIEWS; view += LANES) {
            Bytes rows[16];
            UNROLLED_FOR (size_t i = 0; i < 16; i++)
                rows[i] = codes_of(load(policies[lane + i] + view)) |
                          shift_up(codes_of(load(policies[lane + i] + VIEWS + view)), 4);
            scatter_rows(rows, (uint8_t *)&by_view[view] + lane, LANES);
        }
}

INLINE Bytes one_of_eight(const Bytes *eight, const Mask bits[3]) {
    Bytes halves[2];
    UNROLLED_FOR (int i = 0; i < 2; i++, eight += 4)
        halves[i] = choose(bits[1], choose(bits[0], eight[3], eight[2]),
                           choose(bits[0], eight[1], eight[0]));
    return choose(bits[2], halves[1], halves[0]);
}

INLINE Bytes turns_in_crowd(const RobiLayout *layout, const Bytes by_view[VIEWS], Bytes view) {
    Mask bits[7];
    UNROLLED_FOR (int i = 0; i < 7; i++) bits[i] = holds(view, (uint8_t)(1 << i));
    Bytes eight[8];
    UNROLLED_FOR (int i = 0; i < 8; i++) eight[i] = one_of_eight(by_view + 8 * i, bits);
    const Bytes both = one_of_eight(eight, bits + 3);
    return turns_of(choose(bits[6], shift_down(both, 4), both) & 15,
                    lookup64(layout->open_ways, view & (VIEWS - 1)));
}

#endif
