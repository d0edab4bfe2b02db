/* The root's side of a request: deals a ledger's tiles to the ranks, itself among them, and takes
 * in their results. A short request goes out as one share for each crew of ranks, sized by its
 * speed. A long one goes out on demand, to threads or whole crews as those fall free. */
#ifndef EVALUATE_TILES_SCHEDULER_H
#define EVALUATE_TILES_SCHEDULER_H

#include "evaluate/tiles/workers.h"
#include "parallel/team.h"

typedef struct Scheduler Scheduler;

typedef struct {
    const forage_batch *batch;
    const Supply *supply;
    const Ledger *ledger;
    const SideTasks *side_tasks;
    double seconds;     /* that one thread should need for it; infinite if nobody knows */
    size_t least_group; /* above 0: tiles are single genomes, to be played in groups of that many */
    bool on_demand;
    bool splits_games; /* within a crew */
    bool is_blank;     /* the ledger is */
    Sparing spared;    /* from a planned stop */
} Assignment;

/* Collective, with tiler_serve. */
Scheduler *scheduler_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads);
void scheduler_close(Scheduler *scheduler);

/* The threads of all ranks that can play just now. */
size_t scheduler_workers(const Scheduler *scheduler);

/* The most ranks in a crew. */
size_t scheduler_crew_size(const Scheduler *scheduler);

/* Whether even quick games, that take one thread so long in all, are better given out on demand:
 * among many ranks some are always late, if only the root can answer them all. */
bool scheduler_can_even_out(const Scheduler *scheduler, double seconds);
/* The same for crews that split their games, of which there are far fewer to answer. */
bool scheduler_can_even_out_crews(const Scheduler *scheduler, double seconds);

/* Returns with the genomes made and the side tasks done. */
void scheduler_begin(Scheduler *scheduler, const Assignment *plan);
/* Call this over and over: it sleeps for a moment at most. True when nothing is being played any
 * more. */
bool scheduler_wait(Scheduler *scheduler);
/* Brings the ledger up to date with what is known of the shares being played. */
void scheduler_update_ledger(Scheduler *scheduler);
/* Ends the games for good, within half a second, with the ledger up to date. */
void scheduler_halt(Scheduler *scheduler);

/* When the wait is over: whether every tile was played, and the threads' seconds that it took. */
bool scheduler_is_done(const Scheduler *scheduler, double *thread_seconds);
/* NULL unless a game has failed on some rank. */
const Control *scheduler_failure(const Scheduler *scheduler);
double scheduler_communication_seconds(const Scheduler *scheduler);

#endif
