/* The octet agent of octet.h, for a whole pack, with the same arithmetic in the same order. */
#ifndef ADAPTIO_LANES_PACK_OCTET_H
#define ADAPTIO_LANES_PACK_OCTET_H

#include "games/adaptio/lanes/pack.h"

#include <math.h>

/* Counts are weighed where they lie in their words: scaling by a power of two is exact. */
VECTOR_INLINE Floats weigh_walls(const PackSeat *self, const Words *site, int octet) {
    int nibble = 4 * octet;
    Floats sum = to_floats(site[SITE_FLAGS] & 1U << NEXT_IS_WALL << nibble) * self->weights[0];
    UNROLLED_FOR (int ring = 1; ring < RANGE - 1; ring++)
        sum += to_floats(site[ring] & 7U << nibble) * self->weights[ring];
    if (octet % 2 == 0) /* the diagonal octets end sooner */
        sum += to_floats(site[SITE_FLAGS] >> LAST_RING_IS_WALL & 1U << nibble) *
               self->weights[RANGE - 1];
    return sum * (1 / (float)(1U << nibble));
}

/* The food of each octet and ring. A count stays below 16, so cells can be added a nibble at a time
 * and cut out of their words afterwards. */
VECTOR_INLINE void count_food(const View *view, Words food[DIRECTIONS][RANGE]) {
    UNROLLED_FOR (int top = -RANGE; top <= RANGE; top += 2) {
        Words rows[DIRECTIONS][RANGE] = {0};
        UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++)
            UNROLLED_FOR (int odd = 0; odd < 2; odd++) {
                Cell offset = {x, top + odd};
                if (in_sight(offset) && (offset.x || offset.y))
                    rows[octet_of(offset)][ring_of(offset)] +=
                        view->columns[x + RANGE] >> 2 * odd & 0x33333333;
            }
        UNROLLED_FOR (int octet = 0; octet < DIRECTIONS; octet++)
            UNROLLED_FOR (int ring = 0; ring < RANGE; ring++)
                food[octet][ring] += rows[octet][ring] >> view_bit(top);
    }
}

VECTOR_INLINE void weigh_view(const PackSeat *self, const View *view, const Words *site,
                              Floats *values) {
    Words food[DIRECTIONS][RANGE] = {0};
    count_food(view, food);
    UNROLLED_FOR (int octet = 0; octet < DIRECTIONS; octet++) {
        Floats sum = to_floats(food[octet][0] & 15) * self->weights[0];
        UNROLLED_FOR (int ring = 1; ring < RANGE; ring++)
            if (ring < RANGE - 1 || octet % 2 == 0)
                sum += to_floats(food[octet][ring] & 15) * self->weights[ring];
        values[octet] = sum + weigh_walls(self, site, octet) * self->genes[OCTET_WALL];
    }
}

VECTOR_INLINE void weigh_rival(const Pack *pack, const PackSeat *self, int seat, Floats *values) {
    Rival rival = find_rival(pack, self, seat);
    if (!mask_bits(rival.shown)) return;
    Offsets entry = {only(rival.shown, (rival.x + RANGE) * SPAN + rival.y + RANGE)};
    Words code = gather(pack->terrain.entries, &entry), ring = code >> 8;
    Floats weight = self->weights[0];
    UNROLLED_FOR (uint32_t i = 1; i < RANGE; i++)
        weight = pick_floats(equal(ring, splat(i)), self->weights[i], weight);
    Words lead = self->size - pack->seats[seat].size;
    Floats gene =
        pick_floats(greater(lead, splat(0)), self->genes[OCTET_CHASE], -self->genes[OCTET_FLEE]);
    Words worth = only(rival.shown, bits_of(to_floats(lead) * gene * weight));
    UNROLLED_FOR (uint32_t octet = 0; octet < DIRECTIONS; octet++)
        values[octet] += from_bits(only(equal(code & 0xff, splat(octet)), worth));
}

/* One of a set of ways, each as likely. Multiplying by ALL_WAYS counts them nibble by nibble. */
VECTOR_INLINE Words draw_way(const Pack *pack, const PackSeat *self, Words ways) {
    Words counts = ways * ALL_WAYS, skipped = draw_below(pack, self, counts >> 28);
    Words reached = ~((skipped + 8) * ALL_WAYS - counts) >> 3 & ALL_WAYS;
    return reached & -reached;
}

VECTOR_INLINE Words octet_ways(Pack *pack, int seat, const View *view, const Words *site) {
    PackSeat *self = &pack->seats[seat];
    Floats values[DIRECTIONS];
    weigh_view(self, view, site, values);
    UNROLLED_FOR (int i = 0; i < SEATS; i++)
        if (i != seat) weigh_rival(pack, self, i, values);

    Words back = self->moved << 16 | self->moved >> 16;
    Words free_ways = ALL_WAYS & ~(site[SITE_FLAGS] >> NEXT_IS_WALL | back), best = {0};
    Words centre = site[SITE_FLAGS] >> TOWARD_CENTRE & ALL_WAYS;
    Floats scores[DIRECTIONS], barred = (Floats){0} - INFINITY;
    UNROLLED_FOR (int d = 0; d < DIRECTIONS; d++) {
        Words way = splat(1U << 4 * d);
        Floats score = OCTET_SCORE(values, d, self->genes[OCTET_NEAR], self->genes[OCTET_FAR]) +
                       from_bits(only(equal(centre, way), bits_of(self->genes[OCTET_CENTRE])));
        scores[d] = pick_floats(disjoint(free_ways, way), barred, score);
    }
    Floats top = larger(larger(larger(scores[0], scores[1]), larger(scores[2], scores[3])),
                        larger(larger(scores[4], scores[5]), larger(scores[6], scores[7])));
    UNROLLED_FOR (int d = DIRECTIONS - 1; d >= 0; d--)
        best = pick(exceeds(top, scores[d]), best, splat(1U << 4 * d));

    Floats underfoot = to_floats(view->columns[RANGE] >> view_bit(0) & 3) * self->genes[OCTET_STAY];
    Mask stays =
        either(is_zero(free_ways), both(exceeds(underfoot, (Floats){0}), exceeds(underfoot, top)));
    Mask keen = exceeds(top, self->genes[OCTET_STUCK]);
    Mask homes = unless(is_zero(self->habit), disjoint(centre, free_ways));
    Words held =
        pick(disjoint(self->habit, free_ways), draw_way(pack, self, free_ways), self->habit);
    self->habit = pick(stays, self->habit, pick(either(keen, homes), splat(0), held));
    return pick(stays, splat(0), pick(keen, best, pick(homes, centre, held)));
}

#endif
