/* A tournament's results, and what they prove. Games of one round hang together, since they share
 * their deals and their players' neighbours, so every error is taken over whole rounds. */
#ifndef TOURNAMENT_STANDINGS_H
#define TOURNAMENT_STANDINGS_H

#include "games/adaptio/table.h"

enum { FIGURES = SEAT_AHEAD_OF }; /* a seat's size, wins and survival */

typedef struct Duel Duel;

typedef struct {
    size_t players, rounds, table_games;
    double *figures; /* by figure, player and round: the sum over that round's games */
    Duel *duels;
    double least_t; /* that proves a difference, over all the rounds */
} Standings;

double standings_bytes(size_t players, size_t rounds);
Standings standings_new(size_t players, size_t rounds, size_t table_games);
void standings_free(Standings *standings);

/* That each player takes part in; one that has two seats at a table counts both. */
static inline size_t standings_games(const Standings *standings) {
    return standings->rounds * SEATS * standings->table_games;
}

/* Adds one table's measures. The rounds must come in order. */
void standings_add(Standings *standings, size_t round, const size_t seats[SEATS],
                   const double *measures);

/* A mean over games, its standard error, and half the width of its 95% interval. */
typedef struct {
    double mean, error, margin;
} Figure;

Figure standings_figure(const Standings *standings, size_t player, int figure);

/* Both verdicts are at the 5% level, for all pairs at once. */
typedef struct {
    double ahead; /* the share of their common games that it ended larger in, a draw counting half;
                     NaN if they never met */
    bool beats;   /* that share is proven to be above a half */
    bool tied;    /* their mean sizes are not proven to differ */
} Comparison;

Comparison standings_compare(const Standings *standings, size_t player, size_t other);

#endif
