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
bool match_is_over(const Match *match);
void match_tick(Match *match);

/* The scores behind a seat's next step, by direction_step; false unless a living octet agent. */
bool match_direction_scores(const Match *match, int seat, float scores[DIRECTIONS]);

#endif
