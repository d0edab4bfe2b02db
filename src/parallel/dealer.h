/* The root's side of a request: deals a ledger's tiles to the ranks, itself among them, and takes
 * in their results. Quick games go out as one share for each rank, sized by its speed. Slow ones go
 * to single threads as those fall free. */
#ifndef PARALLEL_DEALER_H
#define PARALLEL_DEALER_H

#include "parallel/players.h"
#include "parallel/team.h"

typedef struct Dealer Dealer;

typedef struct {
    const forage_batch *batch;
    const Ledger *ledger;
    const Errands *errands;
    double seconds;     /* that one thread should need for it; infinite if nobody knows */
    size_t least_group; /* above 0: tiles are single genomes, to be played in groups of that many */
    bool on_demand;
    bool spared; /* from a planned stop, until its first games have finished */
} Deal;

/* Collective, with evaluator_serve. */
Dealer *dealer_open(const Team *team, const forage_game *game, const forage_world *world,
                    int threads);
void dealer_close(Dealer *dealer);

/* The threads of all ranks that can play just now. */
size_t dealer_workers(const Dealer *dealer);

/* Returns with the errands done. */
void dealer_begin(Dealer *dealer, const Deal *deal);
/* Call this over and over: it sleeps for a moment at most. True when nothing is being played any
 * more. */
bool dealer_wait(Dealer *dealer);
/* Brings the ledger up to date with what is known of the shares being played. */
void dealer_update_ledger(Dealer *dealer);
/* Ends the games for good, within half a second, with the ledger up to date. */
void dealer_halt(Dealer *dealer);

/* When the wait is over: whether every tile was played, and the threads' seconds that it took. */
bool dealer_is_done(const Dealer *dealer, double *thread_seconds);
/* NULL unless a game has failed on some rank. */
const Control *dealer_failure(const Dealer *dealer);
double dealer_communication_seconds(const Dealer *dealer);

#endif
