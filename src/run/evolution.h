/* The generation loop's state and its one step. It knows no search by name, and writes no file. */
#ifndef RUN_EVOLUTION_H
#define RUN_EVOLUTION_H

#include "run/rivals.h"
#include "run/target.h"
#include "run/witnesses.h"
#include "setup/length.h"
#include "store/record.h"

/* Raise this with any change outside the games and searches, which have versions of their own, that
 * alters a genome or a fitness under the same settings. */
enum { ALGORITHM_VERSION = 1 };

typedef enum { TIME_PLAYING, TIME_BREEDING, TIME_COMMUNICATION, TIME_STORE, TIME_USES } TimeUse;

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    Record *record; /* NULL for quick games */
    int threads;
    Length length;
    Reached reached; /* its seconds are for the caller to keep */
    Population population, players;
    void *search;                        /* what the setup's search opened */
    Statistics statistics;               /* set by each step */
    Witnesses witnesses, next_witnesses; /* the second are of the generation in hand */
    Rivals rivals;

    bool has_target;
    TargetRecord target;
    int64_t invalid_genomes;
    double record_best, record_mean; /* turned so that higher is better */
    double seconds[TIME_USES];
    double spread_seconds; /* of those, the time in loops that threads share */
} Evolution;

/* Set `evaluator` before the first step. */
Evolution evolution_new(const Setup *setup, int threads);
void evolution_free(Evolution *evolution);

/* What the search is told of the next generation. */
Round evolution_round(const Evolution *evolution);

/* The next generation's genomes, to time games with. This changes no result; they last until the
 * next step. */
const Population *evolution_preview(Evolution *evolution);

/* Makes and plays the next generation. If a stop or the game's failure cuts that short, it returns
 * false and the newest generation is unchanged. */
bool evolution_step(Evolution *evolution, const SideTasks *side_tasks);

bool evolution_is_over(const Evolution *evolution);

/* Views of what the search and the rivals carry from one generation to the next. */
Arrays evolution_state(const Evolution *evolution);

/* The counters and the training leader. With the population and that state, this is all that
 * resuming needs. */
json_t *evolution_progress(const Evolution *evolution);

/* Takes up the last generation up to that one from which the stored run can go on. */
bool evolution_restore(Evolution *evolution, const Archive *archive, int64_t generation,
                       forage_error *error);

/* What decides the results besides the settings, as {"..._version": N}. */
json_t *versions_of(const Setup *setup);

#endif
