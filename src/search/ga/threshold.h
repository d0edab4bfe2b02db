/* Threshold selection, the classic Robi algorithm's. Its definition is a loop: draw a genome and
 * a whole-number bar from low - tries / 100 to high, and accept the genome if its fitness exceeds
 * the bar, until there are two different parents. That can take tens of thousands of tries, so
 * this draws from the same distribution, a hundred tries at a time. */
#ifndef GA_THRESHOLD_H
#define GA_THRESHOLD_H

#include "search/ga/selector.h"

void threshold_prepare(Selector *selector);
void threshold_select(const Selector *selector, forage_rng *rng, size_t parents[2]);

#endif
