#include "run/turn.h"

#include "base/json.h"
#include "base/stop.h"
#include "carryover/continuity.h"
#include "evolution/evolution_state.h"
#include "evolution/reuse.h"
#include "run/live.h"
#include "run/recorder.h"
#include "setup/folder.h"

#include <forage/toolkit.h>
#include <math.h>

static const double LIVE_SECONDS = 1;

struct Turn {
    Handover handover;
    const char *folder;
    Evolution *evolution;
    const Carryover *carryover;
    void *carried;
    Recorder *recorder;
    Progress progress;
    Live live;
    double next_live;
    const char *stage; /* what the games in hand are for */
    double step_began; /* on the clock, allowing for earlier turns; NaN unless evolving */
    int64_t budget;    /* as settings.json has it */
    bool check_is_pending, is_refused;
    bool has_failed; /* while games were being played */
    forage_error error;
};

static bool save(Turn *turn, forage_error *error) {
    double seconds = isnan(turn->step_began) ? turn->handover.earlier_seconds
                                             : clock_seconds() - turn->step_began;
    return recorder_seal(turn->recorder, error) &&
           turn->carryover->save(turn->carried, seconds, error);
}

static bool take_verdict(Turn *turn, RulesVerdict verdict, forage_error *error) {
    turn->check_is_pending = verdict == RULES_PENDING;
    recorder_hold(turn->recorder, turn->check_is_pending);
    if (verdict == RULES_UNREPEATABLE || verdict == RULES_CHANGED) progress_clear(&turn->progress);
    if (verdict == RULES_UNREPEATABLE)
        notice("%s: the game scores differently each time under one seed, so this run cannot be "
               "repeated, and a change to its rules would not be noticed",
               turn->folder);
    if (verdict == RULES_UNKNOWN) return true;
    if (verdict != RULES_CHANGED)
        return !turn->carryover->note_check ||
               turn->carryover->note_check(turn->carried, turn->check_is_pending, error);
    turn->is_refused = !context_has(turn->handover.context, "allow-algorithm-change");
    return turn->is_refused ? refuse_changed_rules(turn->folder, error)
                            : turn->carryover->accept_change(turn->carried, error);
}

static bool follow_check(Turn *turn, forage_error *error) {
    if (!turn->check_is_pending) return true;
    RulesVerdict verdict = turn->carryover->follow_check(turn->carried, false);
    return verdict == RULES_PENDING || take_verdict(turn, verdict, error);
}

static bool review(const Turn *turn, const json_t *champion, forage_error *error) {
    return !turn->carryover->review || turn->carryover->review(turn->carried, champion, error);
}

static void show_pace(Turn *turn) {
    json_auto_t *pace = evolution_pace(turn->evolution);
    turn->progress.busy = json_measure_at(pace, "busy");
    turn->progress.seconds_left = json_measure_at(pace, "seconds_left");
}

static bool keep_safe(Turn *turn, forage_error *error) {
    Record *record = turn->evolution->record;
    return follow_check(turn, error) && (!record || record_check(record, error)) &&
           (!recorder_seal_is_due(turn->recorder) || save(turn, error));
}

static void pulse(void *context, size_t games_done, size_t games) {
    Turn *turn = context;
    if (!isnan(turn->step_began))
        turn->evolution->seconds_in_hand = clock_seconds() - turn->step_began;
    show_pace(turn);
    progress_show_games(&turn->progress, turn->stage,
                        turn->evolution->reached.generation + !isnan(turn->step_began), games_done,
                        games);
    live_write(&turn->live, turn->evolution, games_done, games);
    if (turn->has_failed || keep_safe(turn, &turn->error)) return;
    turn->has_failed = true;
    stop_request(STOP_TIME_UP);
}

Turn *turn_open(Handover handover, const Lease *lease, forage_error *error) {
    Evolution *evolution = handover.evolution;
    Turn *turn = allocate(1, sizeof *turn);
    *turn = (Turn){handover, handover.archive->folder, evolution, carryover_of(evolution->setup)};
    turn->carried = turn->carryover->open(&turn->handover, error);
    if (!turn->carried) {
        free(turn);
        return NULL;
    }
    turn->progress = progress_start("generation", evolution->reached.generation,
                                    evolution->length.last, context_has(handover.context, "quiet"));
    if (evolution->length.seconds > 0)
        turn->progress.seconds = evolution->length.seconds - evolution->reached.seconds;
    turn->live = live_new(turn->folder);
    turn->next_live = clock_seconds() + LIVE_SECONDS;
    turn->step_began = NAN;
    turn->budget = evolution->length.budget;
    turn->recorder =
        recorder_new(handover.context, handover.archive, lease, evolution, &turn->progress);
    evaluator_on_pulse(evolution->evaluator, pulse, turn);
    return turn;
}

void turn_close(Turn *turn, bool undo) {
    if (!turn) return;
    evaluator_on_pulse(turn->evolution->evaluator, NULL, NULL);
    progress_clear(&turn->progress);
    recorder_free(turn->recorder);
    turn->carryover->close(turn->carried, undo);
    live_free(&turn->live);
    free(turn);
}

/* Saves the work after evolving or crowning. If the game has failed, that is the finished
 * generations, and for slow games also the single ones since. */
static bool end_stage(Turn *turn, forage_error *error) {
    progress_clear(&turn->progress);
    if (turn->has_failed) *error = turn->error;
    if (turn->has_failed) return false;
    if (evaluator_check(turn->evolution->evaluator, error)) return save(turn, error);
    forage_error unsaved;
    if (!(turn->carryover->outlasts_failure ? save(turn, &unsaved)
                                            : recorder_seal(turn->recorder, &unsaved)))
        notice("%s", unsaved.message);
    return false;
}

bool turn_check_rules(Turn *turn, bool is_edited, RulesVerdict *verdict, forage_error *error) {
    bool may_defer =
        turn->handover.has_work && !context_has(turn->handover.context, "allow-algorithm-change");
    turn->stage = "checking the rules of generation";
    *verdict = is_edited ? RULES_CHANGED : turn->carryover->check_rules(turn->carried, may_defer);
    progress_clear(&turn->progress);
    return take_verdict(turn, *verdict, error) &&
           (*verdict != RULES_UNKNOWN || end_stage(turn, error));
}

static void show(Turn *turn, double now, bool *warned) {
    const Evolution *evolution = turn->evolution;
    if (now >= turn->next_live) {
        show_pace(turn);
        live_write(&turn->live, evolution, 0, 0);
        turn->next_live = clock_seconds() + LIVE_SECONDS;
    }
    progress_show(&turn->progress, evolution->reached.generation, evolution->statistics.best);
    if (*warned || !evolution->invalid_genomes) return;
    *warned = true;
    progress_clear(&turn->progress);
    notice("%s: some games failed, or their scores are not finite; those genomes rank last",
           turn->folder);
}

/* Reports and stores a default length that has grown to suit the workers (see width.h). */
static bool follow_length(Turn *turn, forage_error *error) {
    const Evolution *evolution = turn->evolution;
    if (evolution->length.budget == turn->budget) return true;
    turn->budget = evolution->length.budget;
    turn->progress.last = evolution->length.last;
    progress_clear(&turn->progress);
    if (!turn->progress.quiet)
        notice(
            "the run now has %lld games, to suit this many workers; --budget sets another number",
            (long long)turn->budget);
    return json_write(turn->folder, SETTINGS_FILE, evolution->setup->settings, REPLACE_EXISTING,
                      error);
}

/* Even after a planned stop, a turn plays one game, or a series of short turns might never advance.
 */
static bool may_step(const Turn *turn) {
    return !stop_reason() ||
           (!stop_exit_status() && !evaluator_games_played(turn->evolution->evaluator));
}

/* Games that are still out may have just finished. */
static void halt_games(const Turn *turn) {
    Queue *queue = evaluator_queue(turn->evolution->evaluator);
    if (queue && !evolution_is_over(turn->evolution)) queue_halt(queue);
}

bool turn_evolve(Turn *turn, forage_error *error) {
    Evolution *evolution = turn->evolution;
    bool warned = false;
    turn->stage = "checking reused results for generation";
    turn->is_refused = !reuse_begin(evolution, error);
    if (turn->is_refused) return false;
    turn->stage = "generation";
    turn->step_began = clock_seconds() - turn->handover.earlier_seconds;
    while (!evolution_is_over(evolution) && may_step(turn)) {
        SideTasks side_tasks = recorder_side_tasks(turn->recorder);
        if (!evolution_step(evolution, &side_tasks)) break;
        double now = clock_seconds();
        evolution->reached.seconds += now - turn->step_began;
        evolution->seconds_in_hand = 0;
        turn->step_began = now;
        if (turn->has_failed) break;
        /* The review may play games and seal meanwhile, so the generation is added first. */
        if (!follow_check(turn, error) || !follow_length(turn, error) ||
            !recorder_add(turn->recorder, error) || !review(turn, NULL, error))
            return false;
        show(turn, now, &warned);
    }
    halt_games(turn);
    /* While the check of the rules is undecided, the last generation stays unsealed. turn_crown
     * waits for the verdict. */
    return (turn->check_is_pending && evolution_is_over(evolution) && !turn->has_failed) ||
           end_stage(turn, error);
}

/* Waits for the check of the rules, and drops the champion unless that passes. The flag is cleared
 * first, so that the periodic callback does not follow the same check. */
static bool await_check(Turn *turn, json_t **champion, forage_error *error) {
    if (!turn->check_is_pending || !*champion) return true;
    turn->check_is_pending = false;
    RulesVerdict verdict = turn->carryover->follow_check(turn->carried, true);
    bool accepted = take_verdict(turn, verdict, error);
    if (accepted && verdict != RULES_UNKNOWN) return true;
    json_decref(*champion);
    *champion = NULL;
    return accepted;
}

bool turn_crown(Turn *turn, json_t **champion, forage_error *error) {
    turn->stage = "finals of generation";
    turn->step_began = NAN;
    *champion = evolution_crown(turn->evolution);
    if (!await_check(turn, champion, error) || (*champion && !review(turn, *champion, error)))
        return false;
    if (*champion) evaluator_forget(turn->evolution->evaluator);
    return end_stage(turn, error) && (!*champion || recorder_finish(turn->recorder, error));
}

bool turn_has_progressed(const Turn *turn) {
    return recorder_sealed(turn->recorder) > turn->handover.archive->newest.last_generation ||
           (!turn->is_refused && turn->carryover->has_saved_games(turn->carried));
}
