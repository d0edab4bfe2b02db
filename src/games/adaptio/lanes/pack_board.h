/* The rules of rules.h and growth.h, for a whole pack. */
#ifndef ADAPTIO_LANES_PACK_BOARD_H
#define ADAPTIO_LANES_PACK_BOARD_H

#include "games/adaptio/lanes/pack.h"

VECTOR_INLINE Words step_along(Words way, uint32_t down, uint32_t up, uint32_t unit) {
    return only(disjoint(way, splat(down)), splat(unit)) -
           only(disjoint(way, splat(up)), splat(unit));
}

/* Fights are rare, so the scalar rules settle them. */
VECTOR_INLINE void settle_lane(Pack *pack, int lane, Words *targets) {
    Seat seats[SEATS];
    Cell cells[SEATS];
    read_lane(pack, lane, seats);
    for (int i = 0; i < SEATS; i++) cells[i] = cell_of(LANE(targets[i], lane));
    settle_fights(seats, cells);
    for (int i = 0; i < SEATS; i++) {
        LANE(pack->seats[i].size, lane) = (uint32_t)seats[i].size;
        LANE(pack->seats[i].alive, lane) = seats[i].alive;
        LANE(targets[i], lane) = place_of(seats[i].alive ? cells[i] : seats[i].at);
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
        settle_lane(pack, first_lane(lanes), targets);
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        seat->moved = pick(equal(targets[i], seat->at), splat(0), ways[i]);
        seat->at = targets[i];
        locate(pack, seat);
    }
}

/* Returns what it ate, in place in its word. That is still to be cleared. */
VECTOR_INLINE Words take_meal(const Pack *pack, PackSeat *seat) {
    Words shift = seat->food_shift + (uint32_t)view_bit(0);
    Words food = only(is_alive(seat), gather(pack->food + RANGE, &seat->food_offsets) >> shift & 3);
    seat->size += food;
    return food << shift;
}

VECTOR_INLINE void clear_food(const Pack *pack, uint32_t view_offset, uint32_t meal) {
    uint32_t *word = pack->food + RANGE + view_offset, pitch = pack->terrain.pitch;
    *word &= ~meal;
    *(word - pitch) &= ~(meal << 2 * STRIP_STEP);
    *(word + pitch) &= ~(meal >> 2 * STRIP_STEP);
}

/* Recuts the crop's bands as strips, and returns how many vectors those fill. */
VECTOR_INLINE int cut_crop(Pack *pack, int side) {
    int width = crop_pitch(side) / LANES, bands = crop_words(side) / crop_pitch(side);
    int pitch = (int)pack->terrain.pitch / LANES;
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
        FOR_BOARD_WORDS (x, pitch) {
            if (x >= width) strip[x] = splat(0);
            else
                strip[x] =
                    (first[x] >> shift & from_first) | (second[x] << (-shift & 31) & from_second);
        }
    }
    return strip_count(side) * pitch;
}

/* Adds that many vectors of the strips to the board at `origin`. */
VECTOR_INLINE void add_crop(const Pack *pack, uint32_t origin, int count) {
    const Words *__restrict crop = (const Words *)pack->crop_strips;
    Words *__restrict food = (Words *)(pack->food + origin);
    FOR_BOARD_WORDS (i, count) food[i] += crop[i] & ~(food[i] & food[i] >> 1);
}

#endif
