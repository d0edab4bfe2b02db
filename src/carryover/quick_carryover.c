#include "carryover/quick_carryover.h"

#include "base/json.h"
#include "base/stop.h"
#include "evolution/evolution_state.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "store/unfinished.h"

#include <forage/toolkit.h>
#include <math.h>

/* A check counts as long after this, which is less than a planned stop waits for one. */
static const double LONG_CHECK_SECONDS = 15;

typedef struct {
    const Handover *handover;
    Tiler *tiler;
    unsigned attempt;   /* at checking the rules */
    double check_began; /* on the clock; NaN unless one is unfinished */
    bool has_saved_games;
} QuickCarryover;

/* Differs for any other run, version or generation. */
static uint64_t step_of(const Evolution *evolution) {
    json_auto_t *step =
        json_pack("[ooI]", run_identity(evolution->setup->settings), versions_of(evolution->setup),
                  (json_int_t)evolution->reached.generation);
    return json_hash(step);
}

static void *open_sums(Handover *handover, forage_error *error) {
    Tiler *tiler = evaluator_tiler(handover->evolution->evaluator);
    Unfinished work;
    if (!unfinished_read(handover->archive->folder, step_of(handover->evolution), &work, error))
        return NULL;
    if (work.games) tiler_restore(tiler, work.games, work.size);
    free(work.games);
    handover->earlier_seconds = work.seconds;
    QuickCarryover *sums = allocate(1, sizeof *sums);
    *sums = (QuickCarryover){handover, tiler, (unsigned)work.attempt, NAN};
    return sums;
}

static void close_sums(void *self, bool undo) {
    (void)undo;
    free(self);
}

/* Checks the witnesses. If there are none yet, or a change is allowed, they say nothing about the
 * unfinished games, so some of those are played again too. */
static RulesVerdict question_all(const QuickCarryover *sums) {
    const Evolution *evolution = sums->handover->evolution;
    bool change_is_allowed = context_has(sums->handover->context, "allow-algorithm-change");
    RulesVerdict verdict =
        witnesses_question(&evolution->witnesses, evolution->evaluator, evolution->setup,
                           evolution->reached.generation, sums->attempt);
    bool vouched = evolution->reached.generation >= 0 && !change_is_allowed;
    if (vouched || verdict == RULES_UNKNOWN || evolution->setup->world.version) return verdict;
    RulesVerdict unfinished =
        unfinished_question(evolution->evaluator, evolution->setup, sums->attempt);
    if (unfinished == RULES_CHANGED) tiler_forget(sums->tiler);
    return unfinished == RULES_UNKNOWN ? unfinished : verdict;
}

static RulesVerdict check_rules(void *self, bool may_defer) {
    (void)may_defer;
    QuickCarryover *sums = self;
    sums->check_began = clock_seconds();
    RulesVerdict verdict = question_all(sums);
    if (verdict == RULES_UNKNOWN) return verdict;
    sums->check_began = NAN;
    tiler_count_afresh(sums->tiler);
    return verdict;
}

static bool accept_change(void *self, forage_error *error) {
    (void)error;
    study_forget_best(&((QuickCarryover *)self)->handover->evolution->study);
    return true;
}

/* The game may be edited before the next turn, which therefore starts its check afresh. Only a long
 * check is saved and continued, or short turns would never get past it. */
static bool save(void *self, double seconds, forage_error *error) {
    QuickCarryover *sums = self;
    const char *folder = sums->handover->archive->folder;
    uint64_t played = tiler_games_played(sums->tiler);
    bool hands_on_check = clock_seconds() - sums->check_began >= LONG_CHECK_SECONDS;
    Unfinished work = {step_of(sums->handover->evolution), seconds,
                       sums->attempt + !hands_on_check};
    AUTO_FREE void *games = work.games = tiler_save(sums->tiler, &work.size);
    if (!games) remove_from_folder(folder, UNFINISHED_FILE);
    else if (!unfinished_write(folder, &work, error)) return false;
    sums->has_saved_games |= games && played && (hands_on_check || isnan(sums->check_began));
    return true;
}

static bool has_saved_games(const void *self) {
    return ((const QuickCarryover *)self)->has_saved_games;
}

const Carryover quick_carryover = {.open = open_sums,
                                   .close = close_sums,
                                   .check_rules = check_rules,
                                   .accept_change = accept_change,
                                   .save = save,
                                   .has_saved_games = has_saved_games};
