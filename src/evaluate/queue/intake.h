/* What becomes of the slots' news. */
#ifndef EVALUATE_QUEUE_INTAKE_H
#define EVALUATE_QUEUE_INTAKE_H

#include "evaluate/queue/inside.h"

/* A NewsReader, whose context is the queue. */
void take_in(void *context, const News *news);

/* Learns from a game that succeeded, in this turn or an earlier one. */
void note_duration(Queue *queue, double seconds);
void consider_example(Queue *queue, const Call *call, const Result *result);

/* Frees a ticket that will get no answer. */
void drop_ticket(Queue *queue, Ticket *ticket);

/* Halts the queue with the last failure that the log remembers. */
void give_up(Queue *queue, forage_status status, const char *verdict);

#endif
