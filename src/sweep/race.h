/* Which combinations of a race go on. That depends only on the scores of finished runs, taken
 * repeat by repeat, so every process comes to the same answer, whichever runs started first. */
#ifndef SWEEP_RACE_H
#define SWEEP_RACE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double cost;          /* of one repeat, in any unit */
    const double *scores; /* by repeat; higher is better, and NaN is no score at all */
    bool dropped;
} Candidate;

typedef struct {
    Candidate *candidates;
    size_t count, repeats;
    size_t round; /* the repeats that those not dropped are to finish next */
    bool differ;  /* it has been shown that the candidates are not all alike */
    double allowance;
} Race;

Race race_start(Candidate *candidates, size_t count, size_t repeats);

/* Once the round's scores are in: drops some candidates and starts the next round, if there is one.
 */
bool race_advance(Race *race);

#endif
