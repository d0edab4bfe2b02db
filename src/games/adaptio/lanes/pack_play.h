/* Starting a pack's games, and its seats' decisions. */
#ifndef ADAPTIO_LANES_PACK_PLAY_H
#define ADAPTIO_LANES_PACK_PLAY_H

#include "games/adaptio/lanes/pack_board.h"
#include "games/adaptio/lanes/pack_bots.h"
#include "games/adaptio/lanes/pack_octet.h"

/* A lane that gets no game then holds nobody alive. */
VECTOR_INLINE void clear_pack(Pack *pack) {
    for (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        seat->at = seat->alive = seat->moved = seat->habit = splat(0);
        seat->size = splat(START_SIZE);
    }
    pack->food_underfoot = true;
}

/* Its seats are still to be located. */
VECTOR_INLINE void deal_lane(Pack *pack, int lane, uint64_t game, const Deal *deal) {
    const Terrain *terrain = &pack->terrain;
    const Stage *stage = stage_of_game(pack->world, game);
    int side = pack->world->maps[stage->map].side;
    pack->games[lane] = game;
    pack->stages[lane] = stage;
    pack->growth_rngs[lane] = deal->growth;
    LANE(pack->site_origins, lane) =
        (uint32_t)stage->map * terrain->side * terrain->side * SITE_WORDS;
    uint32_t *__restrict food = pack->food + LANE(pack->food_origins, lane);
    const uint32_t *__restrict start = terrain->food + stage->map * terrain->food_words;
    for (size_t i = 0, words = terrain->food_words; i < words; i++) food[i] = start[i];
    for (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        LANE(seat->at, lane) = place_of(start_cell(side, deal->corners[i]));
        LANE(seat->alive, lane) = 1;
        LANE(seat->luck_key, lane) = deal->luck_keys[i];
    }
}

VECTOR_INLINE void seat_octet(PackSeat *seat, int lane, const OctetWeights *octet) {
    for (int i = 0; i < OCTET_GENES; i++) LANE(seat->genes[i], lane) = octet->genes[i];
    for (int i = 0; i < RANGE; i++) LANE(seat->weights[i], lane) = octet->weights[i];
}

/* Decides for a seat of KIND_OTHER. */
typedef Words Asker(const Pack *pack, int seat);

VECTOR_INLINE Words choose_ways(Pack *pack, int seat, Asker *ask) {
    PackSeat *self = &pack->seats[seat];
    const AgentKind kind = self->kind;
    if (kind == KIND_DUMMY) self->alive = splat(0);
    if (!mask_bits(is_alive(self))) return splat(0);
    Words site[SITE_WORDS], way;
    View view;
    if (kind == KIND_OCTET) {
        gather_rows(pack->terrain.sites, &self->site_offsets, 1, site);
        look(pack, self, &view);
        way = octet_ways(pack, seat, &view, site);
    } else {
        site[SITE_FLAGS] = gather(pack->terrain.sites, &self->site_offsets);
        if (kind == KIND_RANDOM) way = random_ways(pack, self);
        else if (ask && kind == KIND_OTHER) way = ask(pack, seat);
        else {
            look(pack, self, &view);
            way = bot_ways(pack, seat, kind == KIND_HUNTER, &view);
        }
    }
    return only(is_alive(self), way & ~(site[SITE_FLAGS] >> NEXT_IS_WALL));
}

#endif
