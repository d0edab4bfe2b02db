/* A seat on a course server. */
#ifndef LIVE_CLIENT_H
#define LIVE_CLIENT_H

#include "games/adaptio/agents.h"

#include <stdio.h>

typedef struct {
    const char *host, *name; /* the name is UTF-8 */
    int port, side;
    int ticks;            /* the server's limit, or 0 if it is not known */
    int64_t games;        /* to play before leaving, or 0 to stay until the server closes */
    bool restart;         /* ask for each further game, as the master */
    forage_stream stream; /* in game g, the player has seat 0's luck of this stream's game g */
} LiveOptions;

/* Plays, and prints each game's leader board on `out`. A server that closes is no error. */
bool play_live(const LiveOptions *options, const Player *player, FILE *out, forage_error *error);

#endif
