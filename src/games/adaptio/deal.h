/* All the chance in a game. None of it depends on what the players do, so every genome meets the
 * same corners, the same growth and the same luck. */
#ifndef ADAPTIO_DEAL_H
#define ADAPTIO_DEAL_H

#include "games/adaptio/rules.h"

typedef struct {
    int corners[SEATS];
    uint32_t luck_keys[SEATS];
    forage_rng growth;
} Deal;

FORAGE_INLINE Deal deal_game(forage_rng rng) {
    Deal deal;
    for (int seat = 0; seat < SEATS; seat++) {
        int other = (int)forage_rng_below(&rng, (uint32_t)seat + 1);
        deal.corners[seat] = seat;
        deal.corners[seat] = deal.corners[other];
        deal.corners[other] = seat;
        deal.luck_keys[seat] = (uint32_t)forage_rng_bits(&rng);
    }
    deal.growth = rng;
    return deal;
}

/* A seat has LUCK_BITS random bits for each decision: MurmurHash3's finaliser on a counter. It is
 * 32 bits wide so that it is cheap in vectors, and a macro so that it serves them too. */
enum { LUCK_BITS = 24 };
#define LUCK_FROM(name, key, tick)                                                                 \
    (name) = (key) + (uint32_t)(tick)*0x9e3779b9U;                                                 \
    (name) = ((name) ^ (name) >> 16) * 0x85ebca6bU;                                                \
    (name) = ((name) ^ (name) >> 13) * 0xc2b2ae35U >> (32 - LUCK_BITS)

FORAGE_INLINE uint32_t luck_at(uint32_t key, int tick) {
    uint32_t luck;
    LUCK_FROM(luck, key, tick);
    return luck;
}

/* Uniform over 0 to count - 1, for a count up to 256. */
FORAGE_INLINE int luck_below(uint32_t luck, int count) {
    return (int)(luck * (uint32_t)count >> LUCK_BITS);
}

#endif
