/* `observe` of sight.h, for a whole pack. The observations are put together a word at a time across
 * the lanes, and then dealt out. */
#ifndef ADAPTIO_LANES_PACK_OBSERVE_H
#define ADAPTIO_LANES_PACK_OBSERVE_H

#include "games/adaptio/lanes/pack.h"

enum { OBSERVATION_WORDS = (sizeof(Observation) + 15) / 16 * 4 };
#define WORD_OF(field) (offsetof(Observation, field) / 4)
_Static_assert(offsetof(Observation, values) % 4 == 0 && offsetof(Observation, alive) % 4 == 0 &&
                   sizeof(bool) * SEATS == 4,
               "each field starts a word, and `alive` is one");

typedef union {
    Observation seen;
    uint32_t words[OBSERVATION_WORDS];
} LaneObservation;

/* Four values to a word. */
VECTOR_INLINE void observe_values(const Pack *pack, const PackSeat *self, Words *values) {
    View view;
    Words walls[SITE_WORDS], food[(SIGHT + 3) / 4] = {0};
    look(pack, self, &view);
    gather_rows(pack->terrain.walls, &self->site_offsets, 1, walls);
    UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++) {
        int middle = sight_index(cell_at(x, 0)), reach = sight_reach(x);
        UNROLLED_FOR (int word = (middle - reach) / 4; word <= (middle + reach) / 4; word++) {
            int bit = view_bit(4 * word - middle);
            food[word] |=
                bit < 0 ? view.columns[x + RANGE] << -bit : view.columns[x + RANGE] >> bit;
        }
    }
#pragma GCC unroll 21
    for (int word = 0; word < (SIGHT + 3) / 4; word++) {
        Words cells = food[word] & 0xff, closed = walls[word / 8] >> word % 8 & 0x01010101;
        cells |= cells << 12;
        values[word] = ((cells | cells << 6) & 0x03030303) | closed * WALL;
    }
}

/* From the last seat to the first, each rival that is shown goes to the head of the list. */
VECTOR_INLINE void observe_rivals(const Pack *pack, int seat, Words *words) {
    enum { SIGHTING = sizeof(Sighting) / 4 };
    Words *list = words + WORD_OF(rivals);
    UNROLLED_FOR (int i = 0; i < (SEATS - 1) * SIGHTING; i++) list[i] = splat(0);
    words[WORD_OF(rival_count)] = splat(0);
    UNROLLED_FOR (int i = SEATS - 1; i >= 0; i--) {
        if (i == seat) continue;
        Rival rival = find_rival(pack, &pack->seats[seat], i);
        const Words sighting[SIGHTING] = {rival.x, rival.y, pack->seats[i].size,
                                          splat((uint32_t)i)};
        UNROLLED_FOR (int k = (SEATS - 1) * SIGHTING - 1; k >= 0; k--)
            list[k] = pick(rival.shown, k < SIGHTING ? sighting[k] : list[k - SIGHTING], list[k]);
        words[WORD_OF(rival_count)] += only(rival.shown, splat(1));
    }
}

/* Only the observations of the lanes where that seat is alive mean anything. */
VECTOR_INLINE void observe_pack(const Pack *pack, int seat, LaneObservation *lanes) {
    const PackSeat *self = &pack->seats[seat];
    Words words[OBSERVATION_WORDS];
    words[WORD_OF(side)] = pack->sides;
    words[WORD_OF(tick)] = splat((uint32_t)pack->tick);
    words[WORD_OF(self.at.x)] = self->at >> 16;
    words[WORD_OF(self.at.y)] = self->at & 0xffff;
    words[WORD_OF(self.size)] = self->size;
    words[WORD_OF(self.alive)] = self->alive;
    observe_values(pack, self, words + WORD_OF(values));
    observe_rivals(pack, seat, words);
    words[WORD_OF(seat)] = splat((uint32_t)seat);
    for (size_t i = WORD_OF(alive); i < OBSERVATION_WORDS; i++) words[i] = splat(0);
    UNROLLED_FOR (size_t i = 0; i < SEATS; i++) {
        words[WORD_OF(sizes) + i] = pack->seats[i].size;
        words[WORD_OF(alive)] |= pack->seats[i].alive << 8 * i;
    }
    UNROLLED_FOR (int i = 0; i < OBSERVATION_WORDS; i += 4) {
        transpose_quads(words + i);
        UNROLLED_FOR (int lane = 0; lane < LANES; lane++)
            store_quad(lanes[lane].words + i, words[i + lane % 4], lane / 4);
    }
}

#endif
