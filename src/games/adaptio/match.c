#include "games/adaptio/match.h"

#include "games/adaptio/kernel.h"

#include <forage/toolkit.h>
#include <stdlib.h>

Match *match_open(const World *world, int bot, const double *genes) {
    Match *match = allocate(1, sizeof *match);
    int side = world->largest_side;
    match->world = world;
    match->own_player = player_open(world_agent(world, bot), genes);
    match->arena.board.cells = allocate((size_t)side, (size_t)side);
    match->crop = allocate((size_t)crop_words(side), sizeof *match->crop);
    for (int i = 0; i < SEATS; i++) {
        match->players[i] = i ? world->opponents[i - 1] : match->own_player;
        match->memories[i] = seat_memory(world, match->own_player.agent, i);
    }
    return match;
}

void match_close(Match *match) {
    player_close(&match->own_player);
    for (int i = 0; i < SEATS; i++) free(match->memories[i]);
    free(match->crop);
    free(match->arena.board.cells);
    free(match);
}

void match_start(Match *match, forage_stream stream, uint64_t game) {
    match_deal(match, game, forage_rng_open(stream, game));
}

bool match_direction_scores(const Match *match, int seat, float scores[DIRECTIONS]) {
    const Player *player = &match->players[seat];
    if (player->agent->kind != KIND_OCTET || !match->arena.seats[seat].alive) return false;
    Observation seen;
    observe(&match->arena, seat, &seen);
    octet_scores(player->prepared, &seen, scores);
    return true;
}

static void *open_scalar(const World *world) { return match_open(world, 0, NULL); }
static void close_scalar(void *match) { match_close(match); }

static void play_scalar(void *state, const GameList *list) {
    Match *match = state;
    for (size_t pair = 0; pair < list_size(list); pair++) {
        Seating seating = list->seating(list, pair);
        for (int i = 0; i < SEATS; i++) match->players[i] = *seating.players[i];
        match_start(match, list->batch->stream, seating.game);
        for (; !match_is_over(match); match_tick(match))
            if (is_stopped_at(list->batch, match->arena.tick)) return;
        list->tally(match->arena.seats, seating.tally);
    }
}

const Kernel adaptio_kernel_scalar = {1, open_scalar, close_scalar, play_scalar};
