/* How a game's litter and random moves follow from its stream and number. */
#ifndef ROBI_CHANCE_H
#define ROBI_CHANCE_H

#include <forage/random.h>

#define ROBI_CERTAIN (UINT64_C(1) << 32)

typedef forage_rng RobiChance;

static inline RobiChance robi_chance(forage_stream stream, uint64_t number) {
    return forage_rng_open(stream, number);
}

FORAGE_INLINE uint64_t robi_litter_row(RobiChance chance, uint64_t litter, int y) {
    if (litter == ROBI_CERTAIN) return UINT64_MAX;
    uint64_t row = 0;
    for (uint64_t bit = 0; bit < 32; bit++) {
        if (!(litter << (63 - bit))) continue;
        uint64_t coins = forage_rng_peek(chance, 32 * (uint64_t)y + bit);
        row = litter >> bit & 1 ? row | coins : row & coins;
    }
    return row;
}

/* A direction, 0 to 3. */
FORAGE_INLINE int robi_draw(RobiChance chance, uint32_t round) {
    return (int)(forage_rng_peek(chance, 2048 + round / 32) >> round % 32 * 2 & 3);
}

#endif
