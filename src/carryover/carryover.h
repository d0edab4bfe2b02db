/* What a turn inherits from the last and leaves to the next, besides the checkpoints: the games
 * played since those, and the means to check that the game still scores as it did. A run stores no
 * code, so that check plays some games again. */
#ifndef CARRYOVER_CARRYOVER_H
#define CARRYOVER_CARRYOVER_H

#include "evolution/evolution.h"

typedef struct {
    const Context *context;
    const Archive *archive;
    Evolution *evolution;
    bool has_work;          /* otherwise nothing may be written */
    double earlier_seconds; /* set by `open`: what earlier turns spent on the generation in hand */
} Handover;

typedef struct {
    /* NULL on an error. The handover outlives it. */
    void *(*open)(Handover *handover, forage_error *error);
    /* With `undo`, it takes back what it can of this turn's games. */
    void (*close)(void *self, bool undo);

    /* Begins the check of the rules. It gives RULES_PENDING only if `may_defer`. */
    RulesVerdict (*check_rules)(void *self, bool may_defer);
    /* For one that is pending: how it stands, or with `wait` how it ends. */
    RulesVerdict (*follow_check)(void *self, bool wait);
    /* Optional: for later turns, that this one plays before its check has ended, or that the check
     * has passed. */
    bool (*note_check)(void *self, bool is_pending, forage_error *error);
    /* For a change that was allowed: no earlier game is to be used again. */
    bool (*accept_change)(void *self, forage_error *error);

    /* Makes the games so far safe. `seconds` were spent on the generation in hand. */
    bool (*save)(void *self, double seconds, forage_error *error);
    bool (*has_saved_games)(const void *self);
    /* Whether the games of a turn that fails are kept. */
    bool outlasts_failure;
    /* Optional: may fail the run. It is called after each generation, and then with the champion's
     * record. */
    bool (*review)(void *self, const json_t *champion, forage_error *error);
} Carryover;

#endif
