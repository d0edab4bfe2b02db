/* Plays a few games of the record again, to see that the rules are still the same. Unless they are
 * quick, that happens beside the turn's own games, on a slot that would have been idle. */
#ifndef CARRYOVER_RECHECK_H
#define CARRYOVER_RECHECK_H

#include "evolution/witnesses.h"

enum { OF_BEST, OF_FIRST, OF_LAST, RECHECKED };

typedef struct {
    Call call;
    double seconds;
    double recorded[TALLY_MEASURES + FORAGE_MAX_MEASURES];
    double replayed[TALLY_MEASURES + FORAGE_MAX_MEASURES];
    int replays;
} RecheckedGame;

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    Noise noise;
    size_t count, out; /* rows that were considered; games that are with the queue */
    Population played; /* by game: its genome, and how good it was */
    RecheckedGame games[RECHECKED];
    size_t begun;
    /* The games that gave the recorded result, another one twice, or two different ones. */
    size_t same, changed, unsteady;
} Recheck;

Recheck recheck_new(const Setup *setup, Evaluator *evaluator, Noise noise);
void recheck_free(Recheck *recheck);

/* Offer it every row, with its tally. */
void recheck_consider(Recheck *recheck, const Evaluation *row, const double *tally);

/* As check_rules and follow_check of a Carryover. */
RulesVerdict recheck_begin(Recheck *recheck, bool may_defer);
RulesVerdict recheck_follow(Recheck *recheck, bool wait);

#endif
