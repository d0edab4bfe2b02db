/* Choosing parents. */
#ifndef GA_SELECTION_H
#define GA_SELECTION_H

#include "search/ga/selector.h"

Selector selector_new(const Selection *rule, const Population *parents);
void selector_free(Selector *selector);

/* A couple for each generator. */
void select_parents(const Selector *selector, forage_rng *rngs, size_t count, size_t (*parents)[2]);

#endif
