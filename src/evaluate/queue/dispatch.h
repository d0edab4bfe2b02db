/* What each free slot plays next. */
#ifndef EVALUATE_QUEUE_DISPATCH_H
#define EVALUATE_QUEUE_DISPATCH_H

#include "evaluate/queue/inside.h"

void dispatch(Queue *queue, double now);

/* Whether any slot could take an ordinary job. */
bool has_free_slot(const Queue *queue);

/* Whether even the shortest game would be cut off by the time limit. */
bool is_too_late(const Queue *queue);

#endif
