/* AdaptIO with a whole table as the genome, and every seat's result as a measure. So one game
 * serves four players of any agents, and the evaluator spreads a tournament as it does a
 * generation. */
#ifndef ADAPTIO_TABLE_H
#define ADAPTIO_TABLE_H

#include "games/adaptio/agents.h"

/* It has AdaptIO's settings, and is never evolved. */
extern const forage_game table_game;

typedef struct {
    const Agent *agent;
    double *genes; /* unused for a bot */
} Entrant;

/* Writes a genome of table_game. Its games are numbered from `first_game`, beyond the batch's own.
 */
void table_write(double *table, uint64_t first_game, const Entrant *const seats[SEATS]);

/* Equal for tables that have the same agent in each seat, and so can share a vector. */
unsigned table_kind(const Entrant *const seats[SEATS]);

/* The games that take a table once through every map and growth. */
size_t table_turn(const forage_world *world);

/* A seat's measures. It is ahead of another if it ends larger. */
enum { SEAT_SIZE, SEAT_WINS, SEAT_SURVIVAL, SEAT_AHEAD_OF, SEAT_MEASURES = SEAT_AHEAD_OF + SEATS };

#endif
