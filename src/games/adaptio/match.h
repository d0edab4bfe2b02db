/* One game, a tick at a time: the scalar back end, and what a viewer records.
 *
 *     Match *match = match_open(world->data, bot, genome);
 *     for (match_start(match, stream, game); !match_is_over(match); match_tick(match))
 *         show(&match->arena, match->steps);
 *     show(&match->arena, NULL);
 *     match_close(match);
 */
#ifndef ADAPTIO_MATCH_H
#define ADAPTIO_MATCH_H

#include "games/adaptio/player.h"
#include "games/adaptio/world.h"

#include <string.h>

typedef struct {
    Arena arena;
    Cell steps[SEATS]; /* what each seat will do in the next tick; (0, 0) for the dead */
    Cell came_from;    /* where seat 0 stood a tick ago */
    Player players[SEATS];
    const Stage *stage;

    const World *world;
    Player own_player;
    void *memories[SEATS];
    Deal deal;
    uint32_t *crop;
} Match;

/* Seat 0 is the world's agent with these genes or, as in forage_batch, a bot. */
Match *match_open(const World *world, int bot, const double *genes);
void match_close(Match *match);

void match_start(Match *match, forage_stream stream, uint64_t game);

/* The scores behind a seat's next step, by direction_step; false unless a living octet agent. */
bool match_direction_scores(const Match *match, int seat, float scores[DIRECTIONS]);

/* The rest is inline so that it also compiles for a GPU. */

FORAGE_INLINE void match_choose_steps(Match *match) {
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

/* match_start, given the game's generator. */
FORAGE_INLINE void match_deal(Match *match, uint64_t game, forage_rng rng) {
    match->stage = stage_of_game(match->world, game);
    match->deal = deal_game(rng);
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
    match_choose_steps(match);
}

FORAGE_INLINE bool match_is_over(const Match *match) {
    return arena_is_over(&match->arena, &match->world->schedule);
}

FORAGE_INLINE void match_tick(Match *match) {
    match->came_from = match->arena.seats[0].at;
    arena_move(&match->arena, match->steps);
    if (growth_is_due(&match->world->schedule, match->arena.tick++)) {
        draw_crop(&match->stage->growth, &match->deal.growth, match->crop);
        board_grow(match->arena.board, match->crop);
    }
    match_choose_steps(match);
}

#endif
