/* Plays a few games of the record again, to see that the rules are still the same. Unless they are
 * quick, that happens beside the turn's own games, on a slot that would have been idle. A turn may
 * so end before its check. Its games then vouch for nothing, and one of them is checked too. */
#ifndef CARRYOVER_RECHECK_H
#define CARRYOVER_RECHECK_H

#include "evolution/witnesses.h"

/* Three games of the turns that were checked, and then the best of each turn that was not. */
enum { OF_BEST, OF_FIRST, OF_LAST, OF_UNCHECKED };

typedef struct {
    Call call;
    double seconds;
    double recorded[TALLY_MEASURES + FORAGE_MAX_MEASURES];
    double replayed[TALLY_MEASURES + FORAGE_MAX_MEASURES];
    int replays;
    bool is_chosen;
} RecheckedGame;

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    Noise noise;
    json_t *unchecked;    /* an array: the id of each unchecked turn's first row */
    size_t out;           /* games that are with the queue */
    Population played;    /* by game: its genome, and how good it was */
    RecheckedGame *games; /* the last of both is the row being considered */
    size_t begun;         /* of the first three */
    /* Of the first three, those that gave the recorded result. Of all, those that gave another one
     * twice, or two different ones. */
    size_t same, changed, unsteady;
} Recheck;

Recheck recheck_new(const Setup *setup, Evaluator *evaluator, Noise noise, json_t *unchecked);
void recheck_free(Recheck *recheck);

/* Offer it every row, with its tally. */
void recheck_consider(Recheck *recheck, const Evaluation *row, const double *tally);

bool recheck_has_games(const Recheck *recheck);

/* As check_rules and follow_check of a Carryover. */
RulesVerdict recheck_begin(Recheck *recheck, bool may_defer);
RulesVerdict recheck_follow(Recheck *recheck, bool wait);

#endif
