/* Slow games, on the root: submit them, and collect their answers as they come. The queue gives
 * each to a slot that falls free, tries again what fails, and plays no call twice. */
#ifndef EVALUATE_QUEUE_QUEUE_H
#define EVALUATE_QUEUE_QUEUE_H

#include "evaluate/queue/job.h"
#include "parallel/team.h"

/* Collective, with staff_serve. If it fails, the first wait says so. */
Queue *queue_open(const Team *team, const forage_game *game, const forage_world *world,
                  int threads);
void queue_close(Queue *queue);

void queue_submit(Queue *queue, const Job *job);
/* Gives out what it can now, and says whether there was any. Waiting does so too. */
bool queue_dispatch(Queue *queue);

/* Takes one answer, if there is one. */
bool queue_take(Queue *queue, Line line, Answer *answer);

/* Waits for news, or for a moment at most. False once it has halted for good, by a stop or a
 * failure, and no more answers will come. A planned stop halts it at once, unless no game has
 * finished yet and one soon should. */
bool queue_wait(Queue *queue);

/* Drops the line's jobs, and ends those that are being played. One that finishes all the same, as a
 * C game may, is answered. */
void queue_cancel(Queue *queue, Line line);
/* Whether such an answer may still come. A game that seems to hang is not waited for. */
bool queue_awaits_cancelled(const Queue *queue);
/* Ends every game, and takes in those that have just finished. */
void queue_halt(Queue *queue);
/* False if it has halted through a failure or a lost rank. */
bool queue_check(const Queue *queue, forage_error *error);

/* Whether a slot is free, with no job for it. */
bool queue_is_hungry(const Queue *queue);
/* No more than that many slots play at once. */
void queue_limit(Queue *queue, size_t slots);
/* For the only queue of a job: it then stops the process once no more games fit the time limit. */
void queue_let_end_turn(Queue *queue);
/* Spare jobs are then like any other. */
void queue_hurry(Queue *queue);

Bookkeeping *queue_bookkeeping(Queue *queue);

/* Takes in an earlier turn's row, which is then not played again, unless it ran out of a shorter
 * timeout. Returns its tally, which lasts until the next call, or NULL if it has none. */
const double *queue_recall(Queue *queue, const Evaluation *row);
/* Forgets every result. */
void queue_forget(Queue *queue);

Usage queue_usage(const Queue *queue);
size_t queue_slots(const Queue *queue);
uint64_t queue_games_played(const Queue *queue);

#endif
