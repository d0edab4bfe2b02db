/* A list's games are dealt to lanes in order, so lanes stay full whether there are many genomes
 * or many games. */
#include "games/adaptio/kernel.h"
#include "games/adaptio/lanes/pack_observe.h"
#include "games/adaptio/lanes/pack_play.h"
#include "games/adaptio/planner/planner.h"

#include <forage/backend.h>
#include <stdlib.h>

static void *open_pack(const World *world) {
    Pack *pack = allocate(1, sizeof *pack);
    const Terrain *terrain = &world->terrain;
    pack->world = world;
    pack->terrain = *terrain;
    pack->food = allocate((size_t)LANES * (terrain->pitch + terrain->food_words) + terrain->pitch,
                          sizeof(uint32_t));
    pack->crop = allocate((size_t)crop_words(world->largest_side), sizeof(uint32_t));
    pack->crop_strips = allocate(terrain->food_words, sizeof(uint32_t));
    for (uint32_t lane = 0; lane < LANES; lane++) {
        pack->food_origins[lane] = lane * (terrain->pitch + terrain->food_words) + terrain->pitch;
        for (int i = 0; i < SEATS; i++)
            pack->seats[i].memories[lane] = seat_memory(world, world->agent, i);
    }
    return pack;
}

static void close_pack(void *state) {
    Pack *pack = state;
    for (int lane = 0; lane < LANES; lane++)
        for (int i = 0; i < SEATS; i++) free(pack->seats[i].memories[lane]);
    free(pack->food);
    free(pack->crop);
    free(pack->crop_strips);
    free(pack);
}

static void start_lane(Pack *pack, int lane, const Seating *seating, const Deal *deal) {
    deal_lane(pack, lane, seating->game, deal);
    pack->tallies[lane] = seating->tally;
    int side = pack->world->maps[pack->stages[lane]->map].side;
    pack->sides[lane] = (uint32_t)side;
    for (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        const Player *player = seating->players[i];
        seat->agent = player->agent;
        seat->kind = player->agent->kind;
        seat->prepared[lane] = player->prepared;
        if (seat->kind == KIND_OCTET) seat_octet(seat, lane, player->prepared);
        if (seat->kind == KIND_OTHER) seat->agent->reset(seat->memories[lane], side);
    }
}

static bool has_same_agents(const Pack *pack, const Seating *seating) {
    bool same = true;
    for (int i = 0; i < SEATS; i++) same &= seating->players[i]->agent == pack->seats[i].agent;
    return same;
}

/* Takes games from `first` on while they fit. */
static void start_pack(Pack *pack, const GameList *list, size_t first) {
    clear_pack(pack);
    pack->lanes_used = 0;
    Deal deal;
    for (int lane = 0; lane < (int)min_size(LANES, list_size(list) - first); lane++) {
        Seating seating = list->seating(list, first + (size_t)lane);
        if (lane && !has_same_agents(pack, &seating)) break;
        if (!lane || seating.game != pack->games[lane - 1])
            deal = deal_game(forage_rng_open(list->batch->stream, seating.game));
        start_lane(pack, lane, &seating, &deal);
        pack->lanes_used++;
    }
    for (int i = 0; i < SEATS; i++) locate(pack, &pack->seats[i]);
}

/* For an agent that has no vector form. */
static Words ask_each_lane(const Pack *pack, int seat) {
    const PackSeat *self = &pack->seats[seat];
    _Alignas(64) LaneObservation observations[LANES];
    observe_pack(pack, seat, observations);
    const uint32_t living = mask_bits(is_alive(self));
    Words luck, x = {0}, y = {0};
    LUCK_FROM(luck, self->luck_key, pack->tick);
    PlannerMove turns[LANES], *end = turns, *turn = turns;
    for (uint32_t lanes = living; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        *end++ = (PlannerMove){self->prepared[lane], self->memories[lane], &observations[lane].seen,
                               luck[lane]};
    }
    if (self->agent == &planner_agent) FOR_THIS_ISA(planner_decide)(turns, (int)(end - turns));
    else
        for (PlannerMove *each = turns; each < end; each++)
            each->step = self->agent->decide(each->prepared, each->memory, each->seen, each->luck);
    for (uint32_t lanes = living; lanes; lanes &= lanes - 1, turn++) {
        x[__builtin_ctz(lanes)] = (uint32_t)turn->step.x;
        y[__builtin_ctz(lanes)] = (uint32_t)turn->step.y;
    }
    return ways_along(x, WEST, EAST) & ways_along(y, NORTH, SOUTH);
}

VECTOR_INLINE void eat(Pack *pack) {
    uint32_t offsets[SEATS * LANES], meals[SEATS * LANES];
    uint64_t eaters = 0;
    UNROLLED_FOR (int i = 0; i < SEATS; i++) {
        Words meal = take_meal(pack, &pack->seats[i]);
        memcpy(offsets + i * LANES, &pack->seats[i].food_offsets.words, sizeof(Words));
        memcpy(meals + i * LANES, &meal, sizeof(Words));
        eaters |= (uint64_t)mask_bits(greater(meal, splat(0))) << i * LANES;
    }
    for (; eaters; eaters &= eaters - 1)
        clear_food(pack, offsets[__builtin_ctzll(eaters)], meals[__builtin_ctzll(eaters)]);
}

/* Lanes that play the same game are next to each other, and share one draw. */
static void grow_food(Pack *pack) {
    for (int lane = 0, count = 0; lane < pack->lanes_used; lane++) {
        if (!lane || pack->games[lane] != pack->games[lane - 1]) {
            const Stage *stage = pack->stages[lane];
            draw_crop(&stage->growth, &pack->growth_rngs[lane], pack->crop);
            count = cut_crop(pack, pack->world->maps[stage->map].side);
        }
        add_crop(pack, pack->food_origins[lane], count);
    }
}

/* The last seat alive plays on, and once all are dead nothing changes, so no game ends early.
 * Returns false if the batch is stopped. */
static bool play_pack(Pack *pack, const forage_batch *batch) {
    const Schedule *schedule = &pack->world->schedule;
    for (pack->tick = 0; pack->tick < schedule->ticks; pack->tick++) {
        if (is_stopped_at(batch, pack->tick)) return false;
        Words ways[SEATS];
        for (int seat = 0; seat < SEATS; seat++)
            ways[seat] = choose_ways(pack, seat, ask_each_lane);
        move_seats(pack, ways);
        eat(pack);
        pack->food_underfoot = growth_is_due(schedule, pack->tick);
        if (pack->food_underfoot) grow_food(pack);
    }
    return true;
}

static void play_batch(void *state, const GameList *list) {
    Pack *pack = state;
    for (size_t first = 0; first < list_size(list); first += (size_t)pack->lanes_used) {
        start_pack(pack, list, first);
        if (!play_pack(pack, list->batch)) return;
        for (int lane = 0; lane < pack->lanes_used; lane++) {
            Seat seats[SEATS];
            read_lane(pack, lane, seats);
            list->tally(seats, pack->tallies[lane]);
        }
    }
}

const Kernel FOR_THIS_ISA(adaptio_kernel) = {LANES, open_pack, close_pack, play_batch};
