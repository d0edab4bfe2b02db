#include "carryover/quick_carryover.h"

#include "base/json.h"
#include "base/stop.h"
#include "evolution/evolution_state.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "store/unfinished.h"

#include <forage/toolkit.h>

static const double QUICK_CHECK_SECONDS = 2;

typedef struct {
    const Handover *handover;
    Tiler *tiler;
    unsigned attempt;        /* at checking the rules */
    uint64_t checking_games; /* that this turn played for that */
    bool is_checking, has_saved_games;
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
    *sums = (QuickCarryover){handover, tiler, (unsigned)work.attempt};
    return sums;
}

static void close_sums(void *self, bool undo) {
    (void)undo;
    free(self);
}

/* Where no checkpoint vouches for the unfinished games, some of them are played again. One
 * that is allowed to differ vouches for nothing: an earlier turn may have played its check. */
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
    double start = clock_seconds();
    sums->is_checking = true;
    RulesVerdict verdict = question_all(sums);
    sums->is_checking = false;
    /* A quick check is not worth remembering, at the risk of an edit before the next turn. */
    if (verdict != RULES_UNKNOWN && clock_seconds() - start < QUICK_CHECK_SECONDS) {
        sums->attempt++;
        tiler_count_afresh(sums->tiler);
    }
    sums->checking_games = tiler_games_played(sums->tiler);
    return verdict;
}

static bool accept_change(void *self, forage_error *error) {
    (void)error;
    study_forget_best(&((QuickCarryover *)self)->handover->evolution->study);
    return true;
}

/* The rules are checked anew after any turn that got further than checking them. So a change is
 * noticed, and yet turns too short for both do not spend themselves on checks alone. */
static bool save(void *self, double seconds, forage_error *error) {
    QuickCarryover *sums = self;
    const char *folder = sums->handover->archive->folder;
    uint64_t played = tiler_games_played(sums->tiler);
    Unfinished work = {step_of(sums->handover->evolution), seconds,
                       sums->attempt + (!sums->is_checking && played > sums->checking_games)};
    AUTO_FREE void *games = work.games = tiler_save(sums->tiler, &work.size);
    if (!games) remove_from_folder(folder, UNFINISHED_FILE);
    else if (!unfinished_write(folder, &work, error)) return false;
    sums->has_saved_games |= games && played;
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
