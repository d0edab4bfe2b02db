/* The root's side of a request: deals a ledger's tiles to the ranks, itself among them, and takes
 * in their results. Among a few ranks, each gets one share, sized by its speed. Among many, some
 * are always late, so crews of them get shares on demand. Slow tiles go on demand to single
 * threads. */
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
    bool by_thread;     /* each thread gets shares of its own */
    bool splits_games;  /* within a crew */
    bool is_blank;      /* the ledger is */
    Sparing spared;     /* from a planned stop */
} Assignment;

/* Collective, with tiler_serve. */
Scheduler *scheduler_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads);
void scheduler_close(Scheduler *scheduler);

/* The threads of all ranks that can play just now. */
size_t scheduler_workers(const Scheduler *scheduler);
/* The most members of a crew; 0 without crews. */
size_t scheduler_crew_size(const Scheduler *scheduler);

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
