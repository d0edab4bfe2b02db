/* The root reads the command line and decides everything; the other ranks wait for its orders. So
 * an error is met and printed once, and no rank is left waiting for one that gave up. */
#ifndef EVOLUTION_ORDERS_H
#define EVOLUTION_ORDERS_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

/* On the root: has every rank open the same world. evaluator_close ends their part. */
Evaluator *order_play(const Context *context, const Setup *setup, forage_error *error);

/* On the root: sends an order of another kind. It takes over `details`. */
void send_order(const Context *context, const char *kind, json_t *details);

/* On the others: plays whatever order_play asks, until an order of another kind comes. Returns
 * that, with its "kind", "details" and the root's "options". */
json_t *await_order(Games games, const Team *team);

#endif
