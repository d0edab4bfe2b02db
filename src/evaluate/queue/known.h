/* No call is played twice: what the queue knows from this turn and from earlier ones. */
#ifndef EVALUATE_QUEUE_KNOWN_H
#define EVALUATE_QUEUE_KNOWN_H

#include "evaluate/queue/inside.h"

/* True if the ticket has its answer from the cache, or will get it from an equal one. */
bool answer_if_known(Queue *queue, Ticket *ticket);

/* See queue_recall. */
const double *learn_from_row(Queue *queue, const Evaluation *row);

#endif
