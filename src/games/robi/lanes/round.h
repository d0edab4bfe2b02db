/* One round of a vector of games.
 *
 * A round is a turn: an optional pick, then a move. So every lane changes colour every round, and
 * only one colour's planes are touched. A random move into a wall keeps its slot, which under the
 * other colour names a cell beside Robi's; the lane rests there for a round and so comes back. */
#ifndef ROBI_LANES_ROUND_H
#define ROBI_LANES_ROUND_H

#include "games/robi/lanes/policy.h"

/* What changes from round to round, but for the board. */
typedef struct {
    Bytes slot, page, x, y; /* a board without pages needs only the slot */
    Bytes window;           /* the litter around the last cell, Robi's own included */
    Bytes taken;            /* the last cell's bit if it was picked, and is still to be cleared */
    Bytes turn;             /* the last one taken, with its way decided */
    Bytes steps;            /* those left for this spell, before taking off the picks */
    Bytes picks, bumps;     /* in this spell */
    Mask resting;
} Robots;

/* The genomes of a vector's lanes: a first, and others that each take over from some lane on. */
typedef struct {
    const Policy *policies;
    size_t others;
    Mask takes_over[LANES - 1];
} Players;

/* The bits of one plane of a page that are the robots' neighbours. */
INLINE Bytes neighbours_in(const RobiLayout *layout, Bytes slot, const Bytes pair_bit[2],
                           int plane) {
    if (LANES == 64) return lookup64(layout->in_plane[plane], slot); /* cheap only at this width */
    return lookup16(layout->in_parity[plane % 2], slot) & (plane & 2 ? pair_bit[0] : ~pair_bit[0]) &
           (plane & 4 ? pair_bit[1] : ~pair_bit[1]);
}

/* Clears the neighbours that are `taken`, and returns the others. */
INLINE Bytes visit_page(Bytes *planes, int count, const Bytes *neighbours, Bytes taken) {
    Bytes seen[2] = {0}; /* two short chains of dependent operations, not one long one */
    UNROLLED_FOR (int i = 0; i < PAGE_PLANES; i++) {
        if (i >= count) break;
        Bytes plane = planes[i];
        seen[i % 2] = i < 2 ? plane & neighbours[i] : with_both(seen[i % 2], plane, neighbours[i]);
        planes[i] = without_both(plane, neighbours[i], taken);
    }
    return either_but(seen[0], seen[1], taken);
}

INLINE Bytes visit_pages(const RobiLayout *layout, const Robots *robots, Bytes *planes,
                         const Bytes *neighbours) {
    Bytes in_page[3], window = splat(0), distance = robots->page;
    UNROLLED_FOR (int i = 0; i < 3; i++) in_page[i] = lookup64(layout->in_page[i], robots->slot);
    Mask before = (Mask){0}, here = equal(ALL_LANES, distance, splat(0));
    for (int left = layout->planes; left > 0; left -= PAGE_PLANES, planes += PAGE_PLANES) {
        distance -= 1;
        Mask after = equal(ALL_LANES, distance, splat(0));
        if (any(before | here | after)) {
            Bytes near =
                only(after, in_page[0]) | only(here, in_page[1]) | only(before, in_page[2]);
            window =
                with_both(window, near, visit_page(planes, left, neighbours, robots->taken & near));
        }
        before = here;
        here = after;
    }
    return window;
}

/* The litter around each robot. `planes` are those of the colour that it does not stand on. */
INLINE Bytes look(const RobiLayout *layout, bool paged, const Robots *robots, Bytes *planes) {
    Bytes slot = robots->slot, neighbours[PAGE_PLANES];
    Bytes pair_bit[2] = {lookup64(layout->pair_bit[0], slot), lookup64(layout->pair_bit[1], slot)};
    UNROLLED_FOR (int i = 0; i < PAGE_PLANES; i++)
        neighbours[i] = neighbours_in(layout, slot, pair_bit, i);
    return paged ? visit_pages(layout, robots, planes, neighbours)
                 : visit_page(planes, PAGE_PLANES - 1, neighbours, robots->taken);
}

/* Looks around, and returns each robot's place in its policy. */
INLINE Bytes observe(const RobiLayout *layout, bool paged, int colour, Robots *robots,
                     Bytes *planes) {
    Bytes slot = robots->slot;
    Bytes view =
        paged ? lookup64(layout->column_view, robots->x) + lookup64(layout->row_view, robots->y)
              : lookup64(layout->walls_view[colour], slot);
    Bytes own_bit = lookup16(layout->own_bit[colour], slot);
    view = add_in(overlap(ALL_LANES, robots->window, own_bit), view, splat(VIEWS));
    robots->window = look(layout, paged, robots, planes);
    robots->taken = own_bit; /* act keeps it for those that pick */
    return view +
           lookup64(layout->litter_view, mix(splat(FOLDED_BITS), fold(robots->window), slot));
}

INLINE Bytes decide(const Players *players, Bytes view) {
    const Policy *policies = players->policies;
    Bytes turn = lookup128(policies[0].turns, view);
    for (size_t i = 0; i < players->others; i++)
        turn = choose(players->takes_over[i], lookup128(policies[i + 1].turns, view), turn);
    return turn;
}

INLINE Mask playing(const Robots *robots, Mask within) {
    return above(apart(within, robots->turn, splat(TURN_STUCK)), robots->steps, robots->picks);
}

INLINE void move(const RobiLayout *layout, bool paged, int colour, Robots *robots, Mask active,
                 Bytes way) {
    robots->slot += only(active, lookup16(layout->slot_step[colour], way));
    if (!paged) return;
    static const uint8_t carry[16] = {0, 1, 0, UINT8_MAX}; /* by the slot's top two bits */
    robots->page += lookup16(carry, shift_down(robots->slot, 6) & 3);
    robots->slot &= SLOTS - 1;
    robots->x += only(active, lookup16(layout->x_step, way));
    robots->y += only(active, lookup16(layout->y_step, way));
}

/* A last step that picks is charged for its move too; the final score puts that right. */
INLINE void act(const RobiLayout *layout, bool paged, int colour, Robots *robots, Bytes turn,
                Bytes draw) {
    Mask active = playing(robots, ~robots->resting);
    Mask picks = overlap(active, turn, splat(TURN_PICKS));
    turn &= larger(turn, draw); /* a random turn keeps the drawn way, if it is open */
    robots->turn = choose(active, turn, robots->turn);
    robots->resting = apart(active, turn, splat(TURN_WAYS));
    robots->taken = only(picks, robots->taken);
    robots->steps = choose(active, robots->steps - 1, robots->steps);
    robots->picks = count_in(picks, robots->picks);
    robots->bumps = count_in(robots->resting, robots->bumps);
    move(layout, paged, colour, robots, active, turn);
}

#endif
