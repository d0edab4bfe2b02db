/* The queue's timing: how the slots' time is spent, games that are overdue, and how long a stop may
 * wait. */
#ifndef EVALUATE_QUEUE_TIMING_H
#define EVALUATE_QUEUE_TIMING_H

#include "evaluate/queue/inside.h"

/* How long the slot's present game has been running, without any wait for its process. */
double seconds_in_game(const Queue *queue, const Desk *desk, double now);

/* Adds the time up to now. For `waited` seconds of it, the root waited with `busy` slots playing.
 */
void count_time(Queue *queue, double now, double waited, size_t busy);

void name_overdue_games(Queue *queue, double now);

/* After a stop: whether to go on, so that even a turn that is too short gets somewhere. */
bool stop_can_wait(Queue *queue, double now);
/* Says so if the turn ends because its games take longer than it does. */
void explain_short_turn(const Queue *queue, double now);

#endif
