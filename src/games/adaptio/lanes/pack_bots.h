/* The bots of bots.h, for a whole pack. */
#ifndef ADAPTIO_LANES_PACK_BOTS_H
#define ADAPTIO_LANES_PACK_BOTS_H

#include "games/adaptio/lanes/pack.h"

enum { LOW_BITS = 0x55555555 }; /* of each cell of food */

VECTOR_INLINE Words random_ways(const Pack *pack, const PackSeat *seat) {
    Words half_shift = 2 * draw_below(pack, seat, splat(DIRECTIONS + 1));
    return splat(1) << half_shift << half_shift; /* STAY falls off the end */
}

/* The ways whose step along one axis has the sign of `offset`. */
VECTOR_INLINE Words ways_along(Words offset, uint32_t down, uint32_t up) {
    return pick(greater(offset, splat(0)), splat(up),
                pick(is_zero(offset), splat(ALL_WAYS ^ down ^ up), splat(down)));
}

typedef struct {
    Mask none;
    Words way;
} BotAim;

/* At the first of the cells with the most food. */
VECTOR_INLINE BotAim aim_at_food(const View *view) {
    Words any = {0}, threes = {0};
    UNROLLED_FOR (int i = 0; i < SPAN; i++) {
        any |= view->columns[i];
        threes |= view->columns[i] & view->columns[i] << 1;
    }
    /* A cell has the most when its bits in `wanted` are set, as is its high bit if there are 3s. */
    Words high_bits = splat((uint32_t)LOW_BITS << 1);
    Words wanted = pick(disjoint(any, high_bits), splat(LOW_BITS), high_bits);
    Words shift = pick(disjoint(threes, high_bits), splat(0), splat(1));
    Words first = {0}, across = splat(EAST);
    UNROLLED_FOR (int x = RANGE; x >= -RANGE; x--) {
        Words best = view->columns[x + RANGE] & view->columns[x + RANGE] << shift & wanted;
        first = pick(is_zero(best), first, best);
        if (x <= 0) across = pick(is_zero(best), across, splat(x ? WEST : ALL_WAYS ^ WEST ^ EAST));
    }
    Words down = pick(disjoint(first, splat(3U << view_bit(0))), splat(SOUTH),
                      splat(ALL_WAYS ^ NORTH ^ SOUTH));
    down = pick(disjoint(first, splat((1U << view_bit(0)) - 1)), down, splat(NORTH));
    return (BotAim){is_zero(any), across & down};
}

VECTOR_INLINE void hide_food_under(Rival rival, View *view) {
    Words cell = only(rival.shown, splat(3) << (2 * (rival.y + RANGE) & 31));
    UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++)
        view->columns[x + RANGE] &= ~only(equal(rival.x, splat((uint32_t)x)), cell);
}

/* Any prey is worth more than any food, since sizes start above MAX_FOOD. */
VECTOR_INLINE BotAim aim_at_prey_or_food(const Pack *pack, int seat, View *view) {
    const PackSeat *self = &pack->seats[seat];
    Words best = {0}, x = {0}, y = {0};
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        if (i == seat) continue;
        Rival rival = find_rival(pack, self, i);
        if (!mask_bits(rival.shown)) continue;
        if (pack->food_underfoot) hide_food_under(rival, view);
        /* Larger first, then earlier in the view. */
        Words size = pack->seats[i].size, rank = size * 128 + 64 - (rival.x * SPAN + rival.y);
        Mask better = both(both(rival.shown, greater(rank, best)),
                           greater(PREY_MARGIN(size, self->size), splat(0)));
        best = pick(better, rank, best);
        x = pick(better, rival.x, x);
        y = pick(better, rival.y, y);
    }
    BotAim aim = aim_at_food(view);
    aim.none = both(aim.none, is_zero(best));
    aim.way = pick(is_zero(best), aim.way, ways_along(x, WEST, EAST) & ways_along(y, NORTH, SOUTH));
    return aim;
}

VECTOR_INLINE Words bot_ways(Pack *pack, int seat, bool hunts, View *view) {
    PackSeat *self = &pack->seats[seat];
    Words idle =
        pick(is_zero(self->moved), self->habit + (pack->tick > 0), hunts ? splat(0) : self->habit);
    BotAim aim = hunts ? aim_at_prey_or_food(pack, seat, view) : aim_at_food(view);
    Mask keen = unless(greater(splat(BOT_PATIENCE), idle), aim.none);
    self->habit = only(keen, idle);
    return pick(keen, aim.way, random_ways(pack, self));
}

#endif
