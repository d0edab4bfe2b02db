/* The rules of rules.h and growth.h, for a whole pack. */
#ifndef ADAPTIO_LANES_PACK_BOARD_H
#define ADAPTIO_LANES_PACK_BOARD_H

#include "games/adaptio/lanes/pack.h"

VECTOR_INLINE Words step_along(Words way, uint32_t down, uint32_t up, uint32_t unit) {
    return only(disjoint(way, splat(down)), splat(unit)) -
           only(disjoint(way, splat(up)), splat(unit));
}

/* Fights are rare, so the scalar rules settle them. */
static void settle_lane(Pack *pack, int lane, Words *targets) {
    Seat seats[SEATS];
    Cell cells[SEATS];
    read_lane(pack, lane, seats);
    for (int i = 0; i < SEATS; i++) cells[i] = cell_of(targets[i][lane]);
    settle_fights(seats, cells);
    for (int i = 0; i < SEATS; i++) {
        pack->seats[i].size[lane] = (uint32_t)seats[i].size;
        pack->seats[i].alive[lane] = seats[i].alive;
        targets[i][lane] = place_of(seats[i].alive ? cells[i] : seats[i].at);
    }
}

/* `ways` are 0 for the dead and toward walls. */
VECTOR_INLINE void move_seats(Pack *pack, const Words *ways) {
    Words targets[SEATS];
    Mask meet = {0};
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        const PackSeat *seat = &pack->seats[i];
        targets[i] = seat->at + step_along(ways[i], WEST, EAST, place_of(cell_at(1, 0))) +
                     step_along(ways[i], NORTH, SOUTH, place_of(cell_at(0, 1)));
        UNROLLED_FOR (int j = 0; j < i; j++)
            meet = either(meet, unless(equal(targets[i], targets[j]),
                                       disjoint(seat->alive, pack->seats[j].alive)));
    }
    for (uint32_t lanes = mask_bits(meet); lanes; lanes &= lanes - 1)
        settle_lane(pack, __builtin_ctz(lanes), targets);
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        seat->moved = pick(equal(targets[i], seat->at), splat(0), ways[i]);
        seat->at = targets[i];
        locate(pack, seat);
    }
}

VECTOR_INLINE void eat(Pack *pack) {
    uint32_t offsets[SEATS * LANES], cells[SEATS * LANES];
    uint64_t meals = 0;
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];

        Words shift = seat->food_shift + (uint32_t)view_bit(0);
        Words food =
            only(is_alive(seat), gather(pack->food + RANGE, &seat->food_offsets) >> shift & 3);
        Words cell = food << shift;
        seat->size += food;
        memcpy(offsets + i * LANES, &seat->food_offsets.words, sizeof(Words));
        memcpy(cells + i * LANES, &cell, sizeof(Words));
        meals |= (uint64_t)mask_bits(greater(food, splat(0))) << i * LANES;
    }
    uint32_t *middle = pack->food + RANGE, pitch = pack->terrain.pitch;
    for (; meals; meals &= meals - 1) {
        uint32_t *word = middle + offsets[__builtin_ctzll(meals)];
        uint32_t cell = cells[__builtin_ctzll(meals)];
        *word &= ~cell;
        *(word - pitch) &= ~(cell << 2 * STRIP_STEP);
        *(word + pitch) &= ~(cell >> 2 * STRIP_STEP);
    }
}

/* Recuts the crop's bands as strips, and returns how many vectors those fill. */
VECTOR_INLINE size_t cut_crop(Pack *pack, int side) {
    int width = crop_pitch(side) / LANES, bands = crop_words(side) / crop_pitch(side);
    size_t pitch = pack->terrain.pitch / LANES;
    const Words *crop = (const Words *)pack->crop;
    Words *strip = (Words *)pack->crop_strips;
    for (int i = 0; i < strip_count(side); i++, strip += pitch) {
        int top = i * STRIP_STEP - RANGE + CROP_CELLS;
        int band = top / CROP_CELLS, shift = top % CROP_CELLS * 2;
        /* The strip starts in the band before `band`; either may lie off the board. */
        const Words *first = crop + (band ? band - 1 : 0) * width;
        const Words *second = crop + (band < bands ? band : 0) * width;
        uint32_t from_first = band ? ~0U >> shift : 0,
                 from_second = band < bands ? ~(~0U >> shift) : 0;
        for (int x = 0; x < width; x++)
            strip[x] =
                (first[x] >> shift & from_first) | (second[x] << (-shift & 31) & from_second);
        if (width < (int)pitch) memset(strip + width, 0, (pitch - (size_t)width) * sizeof *strip);
    }
    return (size_t)strip_count(side) * pitch;
}

/* Lanes that play the same game are next to each other, and share one draw. */
static void grow_food(Pack *pack) {
    const Words *crop = (const Words *)pack->crop_strips;
    size_t count = 0;
    for (int lane = 0; lane < pack->lanes_used; lane++) {
        if (!lane || pack->games[lane] != pack->games[lane - 1]) {
            const Stage *stage = pack->stages[lane];
            draw_crop(&stage->growth, &pack->growth_rngs[lane], pack->crop);
            count = cut_crop(pack, pack->world->maps[stage->map].side);
        }
        Words *food = (Words *)(pack->food + pack->food_origins[lane]);
        UNROLLED_FOR (size_t i = 0; i < count; i++) food[i] += crop[i] & ~(food[i] & food[i] >> 1);
    }
}

#endif
