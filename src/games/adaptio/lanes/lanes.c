/* A list's games are dealt to lanes in order, so lanes stay full whether there are many genomes
 * or many games. */
#include "games/adaptio/kernel.h"
#include "games/adaptio/lanes/pack_board.h"
#include "games/adaptio/lanes/pack_bots.h"
#include "games/adaptio/lanes/pack_octet.h"
#include "games/adaptio/planner/planner.h"

#include <forage/backend.h>
#include <stdlib.h>

static void *open_pack(const World *world) {
    Pack *pack = allocate(1, sizeof *pack);
    const Terrain *terrain = &world->terrain;
    pack->world = world;
    pack->terrain = *terrain;
    pack->food = allocate((size_t)LANES * terrain->food_words, sizeof(uint32_t));
    pack->crop = allocate((size_t)crop_words(world->largest_side), sizeof(uint32_t));
    pack->crop_strips = allocate(terrain->food_words, sizeof(uint32_t));
    for (uint32_t lane = 0; lane < LANES; lane++) {
        pack->food_origins[lane] = lane * terrain->food_words + terrain->pitch;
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

static void seat_player(PackSeat *seat, int lane, const Player *player, int side) {
    seat->agent = player->agent;
    seat->prepared[lane] = player->prepared;
    if (player->agent->kind == KIND_OTHER) player->agent->reset(seat->memories[lane], side);
    if (player->agent->kind != KIND_OCTET) return;
    const OctetWeights *octet = player->prepared;
    for (int i = 0; i < OCTET_GENES; i++) seat->genes[i][lane] = octet->genes[i];
    for (int i = 0; i < RANGE; i++) seat->weights[i][lane] = octet->weights[i];
}

static void start_lane(Pack *pack, int lane, const Seating *seating, const Deal *deal) {
    const Terrain *terrain = &pack->terrain;
    const Stage *stage = stage_of_game(pack->world, seating->game);
    int side = pack->world->maps[stage->map].side;
    pack->games[lane] = seating->game;
    pack->tallies[lane] = seating->tally;
    pack->stages[lane] = stage;
    pack->growth_rngs[lane] = deal->growth;
    pack->site_origins[lane] = (uint32_t)stage->map * terrain->side * terrain->side * SITE_WORDS;
    memcpy(pack->food + (size_t)lane * terrain->food_words,
           terrain->food + stage->map * terrain->food_words,
           terrain->food_words * sizeof(uint32_t));
    for (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        seat->at[lane] = place_of(start_cell(side, deal->corners[i]));
        seat->alive[lane] = 1;
        seat->luck_key[lane] = deal->luck_keys[i];
        seat_player(seat, lane, seating->players[i], side);
    }
}

static bool has_same_agents(const Pack *pack, const Seating *seating) {
    bool same = true;
    for (int i = 0; i < SEATS; i++) same &= seating->players[i]->agent == pack->seats[i].agent;
    return same;
}

/* Takes games from `first` on while they fit. The lanes that are left hold nobody alive. */
static void start_pack(Pack *pack, const GameList *list, size_t first) {
    for (int i = 0; i < SEATS; i++) {
        PackSeat *seat = &pack->seats[i];
        seat->at = seat->alive = seat->moved = seat->habit = splat(0);
        seat->size = splat(START_SIZE);
    }
    pack->lanes_used = 0;
    pack->food_underfoot = true;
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

/* A view's food, a byte a cell: each column from its top, four cells to a word. */
enum { QUADS = (SPAN + 3) / 4 };
typedef struct {
    Words quads[SPAN][QUADS];
} SpreadView;

static void spread_view(const View *view, SpreadView *spread) {
    UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++)
        UNROLLED_FOR (int y = 0; y <= 2 * sight_reach(x); y += 4) {
            Words cells = view->columns[x + RANGE] >> view_bit(y - sight_reach(x)) & 0xff;
            cells |= cells << 12;
            spread->quads[x + RANGE][y / 4] = (cells | cells << 6) & 0x03030303;
        }
}

static void observe_lane(const Pack *pack, int seat, int lane, const SpreadView *food,
                         Observation *seen) {
    size_t map = pack->stages[lane]->map, pitch = wall_pitch(&pack->terrain);
    Seat seats[SEATS];
    read_lane(pack, lane, seats);
    observe_seats(seats, seat, seen);
    seen->side = pack->world->maps[map].side;
    seen->tick = pack->tick;
    const uint8_t *walls =
        wall_at(&pack->terrain, map, cell_add(seats[seat].at, cell_at(-RANGE, 0)));
    UNROLLED_FOR (int x = -RANGE; x <= RANGE; x++, walls += pitch)
        UNROLLED_FOR (int y = -sight_reach(x); y <= sight_reach(x); y += 4) {
            /* What spills past the end of a column is overwritten by the next. */
            int index = sight_index(cell_at(x, y));
            size_t bytes = min_size(4, (size_t)(SIGHT - index));
            uint32_t cells = 0;
            memcpy(&cells, walls + y, bytes);
            cells |= food->quads[x + RANGE][(y + sight_reach(x)) / 4][lane];
            memcpy(seen->values + index, &cells, bytes);
        }
}

/* For an agent that has no vector form. All observe first, as a wide load waits for narrow stores.
 */
static Words ask_each_lane(const Pack *pack, int seat) {
    const PackSeat *self = &pack->seats[seat];
    View view;
    SpreadView food;
    look(pack, self, &view);
    spread_view(&view, &food);
    Observation seen[LANES];
    for (uint32_t lanes = mask_bits(is_alive(self)); lanes; lanes &= lanes - 1)
        observe_lane(pack, seat, __builtin_ctz(lanes), &food, &seen[__builtin_ctz(lanes)]);
    Words x = {0}, y = {0};
    Decide *decide =
        self->agent == &planner_agent ? FOR_THIS_ISA(planner_decide) : self->agent->decide;
    for (uint32_t lanes = mask_bits(is_alive(self)); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        Cell step = decide(self->prepared[lane], self->memories[lane], &seen[lane],
                           luck_at(self->luck_key[lane], pack->tick));
        x[lane] = (uint32_t)step.x;
        y[lane] = (uint32_t)step.y;
    }
    return ways_along(x, WEST, EAST) & ways_along(y, NORTH, SOUTH);
}

static Words choose_ways(Pack *pack, int seat) {
    PackSeat *self = &pack->seats[seat];
    AgentKind kind = self->agent->kind;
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
        else if (kind == KIND_OTHER) way = ask_each_lane(pack, seat);
        else {
            look(pack, self, &view);
            way = bot_ways(pack, seat, kind == KIND_HUNTER, &view);
        }
    }
    return only(is_alive(self), way & ~(site[SITE_FLAGS] >> NEXT_IS_WALL));
}

/* The last seat alive plays on, and once all are dead nothing changes, so no game ends early.
 * Returns false if the batch is stopped. */
static bool play_pack(Pack *pack, const forage_batch *batch) {
    const Schedule *schedule = &pack->world->schedule;
    for (pack->tick = 0; pack->tick < schedule->ticks; pack->tick++) {
        if (is_stopped_at(batch, pack->tick)) return false;
        Words ways[SEATS];
        for (int seat = 0; seat < SEATS; seat++) ways[seat] = choose_ways(pack, seat);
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
