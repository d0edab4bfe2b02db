/* The generation loop's state and its one step. It knows no folder. */
#ifndef RUN_EVOLUTION_H
#define RUN_EVOLUTION_H

#include "parallel/evaluator.h"
#include "run/setup.h"

/* Raise this with any change that alters a genome or a fitness under the same settings. */
enum { ALGORITHM_VERSION = 1 };

typedef enum { TIME_PLAYING, TIME_BREEDING, TIME_COMMUNICATION, TIME_STORE, TIME_USES } TimeUse;

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    int threads;
    int64_t generation; /* the newest complete one; -1 before the first */
    Population population, players;
    void *search;          /* what the setup's search opened */
    Statistics statistics; /* set by each step */

    int64_t training_games, invalid_genomes;
    double record_best, record_mean;
    int64_t record_generation;
    bool target_confirmed;
    double seconds[TIME_USES];
    double spread_seconds; /* of those, the time in loops that threads share */
} Evolution;

/* Set `evaluator` before the first step. */
Evolution evolution_new(const Setup *setup, int threads);
void evolution_free(Evolution *evolution);

/* Makes and plays the next generation. If a stop cuts that short, it returns false and the newest
 * generation is unchanged. */
bool evolution_step(Evolution *evolution, const Errands *errands);

bool evolution_is_over(const Evolution *evolution);

/* The counters and the training leader. With the population, this is all that resuming needs. */
json_t *evolution_progress(const Evolution *evolution);

/* Takes over `population`. */
void evolution_restore(Evolution *evolution, int64_t generation, Population population,
                       const json_t *progress);

#endif
