#include "games/adaptio/match.h"

#include "games/adaptio/kernel.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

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

static void choose_steps(Match *match) {
    for (int i = 0; i < SEATS; i++) {
        const Player *player = &match->players[i];
        match->steps[i] = direction_step(STAY);
        /* Only now, so that the seats before it have seen it alive. */
        if (player->agent->kind == KIND_DUMMY) match->arena.seats[i].alive = false;
        if (!match->arena.seats[i].alive) continue;
        Observation seen;
        observe(&match->arena, i, &seen);
        match->steps[i] = player_decide(player, match->memories[i], &seen,
                                        luck_at(match->deal.luck_keys[i], seen.tick));
    }
}

void match_start(Match *match, forage_stream stream, uint64_t game) {
    match->stage = stage_of_game(match->world, game);
    match->deal = deal_game(forage_rng_open(stream, game));
    Board map = match->world->maps[match->stage->map];
    memcpy(match->arena.board.cells, map.cells, (size_t)map.side * (size_t)map.side);
    match->arena.board.side = map.side;
    match->arena.tick = 0;
    match->came_from = nowhere();
    for (int i = 0; i < SEATS; i++) {
        Seat seat = {start_cell(map.side, match->deal.corners[i]), START_SIZE, true};
        match->arena.seats[i] = seat;
        player_reset(&match->players[i], match->memories[i], map.side);
    }
    choose_steps(match);
}

bool match_is_over(const Match *match) {
    return arena_is_over(&match->arena, &match->world->schedule);
}

void match_tick(Match *match) {
    match->came_from = match->arena.seats[0].at;
    arena_move(&match->arena, match->steps);
    if (growth_is_due(&match->world->schedule, match->arena.tick++)) {
        draw_crop(&match->stage->growth, &match->deal.growth, match->crop);
        board_grow(match->arena.board, match->crop);
    }
    choose_steps(match);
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
