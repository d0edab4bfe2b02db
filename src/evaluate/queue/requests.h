/* A whole request of slow games: submits them all, and adds up their answers in the games' order.
 */
#ifndef EVALUATE_QUEUE_REQUESTS_H
#define EVALUATE_QUEUE_REQUESTS_H

#include "evaluate/queue/queue.h"
#include "evaluate/request.h"

/* As evaluate, into *rows, which it reallocates. */
bool play_request(Queue *queue, const Request *request, size_t genome_bytes, size_t width,
                  Pulse *pulse, double **rows);

#endif
