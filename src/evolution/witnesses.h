/* Witnesses are a few genomes of the newest generation, stored with their scores. A later turn
 * plays them again, to see whether the rules (whatever decides a game's score) have changed. */
#ifndef EVOLUTION_WITNESSES_H
#define EVOLUTION_WITNESSES_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

typedef struct {
    size_t count, genome_bytes, width;
    uint8_t *genomes;
    double *tallies; /* NaN where a value is not known */
} Witnesses;

Witnesses witnesses_new(const Setup *setup);
void witnesses_free(Witnesses *witnesses);
Arrays witnesses_arrays(const Witnesses *witnesses);

/* Replaces them by some of the players, who have these tallies. */
void witnesses_choose(Witnesses *witnesses, const Population *players, const double *tallies);

typedef enum {
    RULES_UNKNOWN, /* the games were cut short */
    RULES_PENDING, /* they are being played beside others */
    RULES_SAME,
    RULES_CHANGED,
    RULES_UNREPEATABLE /* the game gives other scores each time, so there is no telling */
} RulesVerdict;

/* It goes on from what the evaluator has restored of that `attempt`. */
RulesVerdict witnesses_question(const Witnesses *witnesses, Evaluator *evaluator,
                                const Setup *setup, int64_t generation, unsigned attempt);

/* The same for the unfinished games that the evaluator has restored. Those that cannot be checked
 * count as changed. */
RulesVerdict unfinished_question(Evaluator *evaluator, const Setup *setup, unsigned attempt);

#endif
