#include "run/turn.h"

#include "base/json.h"
#include "base/maths.h"
#include "base/stop.h"
#include "run/champion.h"
#include "run/continuity.h"
#include "run/live.h"
#include "run/recorder.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "store/unfinished.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const double LIVE_SECONDS = 1, QUICK_CHECK_SECONDS = 2;

struct Turn {
    const Context *context;
    const Archive *archive;
    Evolution *evolution;
    Recorder *recorder;
    Progress progress;
    Live live;
    double next_live;
    const char *stage;       /* what the games in hand are for */
    double step_began;       /* on the clock, allowing for earlier turns; NaN unless evolving */
    double earlier_seconds;  /* that those spent on this step */
    unsigned attempt;        /* at checking the rules */
    uint64_t checking_games; /* that this turn played for that */
    bool saved_games, pulse_failed;
    forage_error pulse_error;
};

/* Differs for any other run, version or generation. */
static uint64_t step_of(const Evolution *evolution) {
    json_auto_t *step =
        json_pack("[ooI]", run_identity(evolution->setup->settings), versions_of(evolution->setup),
                  (json_int_t)evolution->reached.generation);
    return json_hash(step);
}

/* The rules are checked anew after any turn that got further than checking them. So a change is
 * noticed, and yet turns too short for both do not spend themselves on checks alone. */
static bool save(Turn *turn, forage_error *error) {
    const Evaluator *evaluator = turn->evolution->evaluator;
    if (!recorder_seal(turn->recorder, error)) return false;
    uint64_t played = evaluator_games_played(evaluator);
    Unfinished work = {step_of(turn->evolution),
                       isnan(turn->step_began) ? turn->earlier_seconds
                                               : clock_seconds() - turn->step_began,
                       turn->attempt + (played > turn->checking_games)};
    AUTO_FREE void *games = work.games = evaluator_save(evaluator, &work.size);
    if (!games) remove_from_folder(turn->archive->folder, UNFINISHED_FILE);
    else if (!unfinished_write(turn->archive->folder, &work, error)) return false;
    turn->saved_games |= games && played;
    return true;
}

static void pulse(void *context, size_t games_done, size_t games) {
    Turn *turn = context;
    if (!turn->stage) turn->checking_games = evaluator_games_played(turn->evolution->evaluator);
    progress_show_games(
        &turn->progress, turn->stage ? turn->stage : "checking the rules of generation",
        turn->evolution->reached.generation + !isnan(turn->step_began), games_done, games);
    live_write(&turn->live, turn->evolution, games_done, games);
    if (turn->pulse_failed || !recorder_seal_is_due(turn->recorder)) return;
    turn->pulse_failed = !save(turn, &turn->pulse_error);
    if (turn->pulse_failed) stop_request(STOP_TIME_UP);
}

Turn *turn_open(const Context *context, const Archive *archive, const Lease *lease,
                Evolution *evolution, forage_error *error) {
    Unfinished work;
    if (!unfinished_read(archive->folder, step_of(evolution), &work, error)) return NULL;
    if (work.games) evaluator_restore(evolution->evaluator, work.games, work.size);
    free(work.games);
    Turn *turn = allocate(1, sizeof *turn);
    *turn =
        (Turn){.context = context,
               .archive = archive,
               .evolution = evolution,
               .progress = progress_start("generation", evolution->reached.generation,
                                          evolution->length.last, context_has(context, "quiet")),
               .live = live_new(archive->folder),
               .next_live = clock_seconds() + LIVE_SECONDS,
               .step_began = NAN,
               .earlier_seconds = work.seconds,
               .attempt = (unsigned)work.attempt};
    if (evolution->length.seconds > 0)
        turn->progress.seconds = evolution->length.seconds - evolution->reached.seconds;
    turn->recorder = recorder_new(context, archive, lease, evolution, &turn->progress);
    evaluator_on_pulse(evolution->evaluator, pulse, turn);
    return turn;
}

void turn_close(Turn *turn) {
    if (!turn) return;
    evaluator_on_pulse(turn->evolution->evaluator, NULL, NULL);
    progress_clear(&turn->progress);
    recorder_free(turn->recorder);
    live_free(&turn->live);
    free(turn);
}

/* A failure keeps the generations before it, but no games: the user is about to mend their game. */
static bool end_stage(Turn *turn, forage_error *error) {
    progress_clear(&turn->progress);
    if (turn->pulse_failed) *error = turn->pulse_error;
    if (turn->pulse_failed) return false;
    if (evaluator_check(turn->evolution->evaluator, error)) return save(turn, error);
    forage_error unsealed;
    if (!recorder_seal(turn->recorder, &unsealed)) notice("%s", unsealed.message);
    return false;
}

/* Where no checkpoint vouches for the unfinished games, some of them are played again. */
static Verdict question_all(Turn *turn, bool change_is_allowed) {
    const Evolution *evolution = turn->evolution;
    Evaluator *evaluator = evolution->evaluator;
    Verdict verdict = witnesses_question(&evolution->witnesses, evaluator, evolution->setup,
                                         evolution->reached.generation, turn->attempt);
    bool vouched =
        evolution->reached.generation >= 0 && !(change_is_allowed && verdict == RULES_CHANGED);
    if (vouched || evolution->setup->world.version) return verdict;
    Verdict unfinished = unfinished_question(evaluator, evolution->setup, turn->attempt);
    if (unfinished == RULES_CHANGED) evaluator_forget(evaluator);
    return unfinished == RULES_UNKNOWN ? unfinished : verdict;
}

bool turn_check_rules(Turn *turn, Verdict *verdict, forage_error *error) {
    const char *folder = turn->archive->folder;
    bool allowed = context_has(turn->context, "allow-algorithm-change");
    double start = clock_seconds();
    *verdict = question_all(turn, allowed);
    /* A quick check is not worth remembering, at the risk of an edit before the next turn. */
    if (*verdict != RULES_UNKNOWN && clock_seconds() - start < QUICK_CHECK_SECONDS) {
        turn->attempt++;
        evaluator_count_afresh(turn->evolution->evaluator);
    }
    turn->checking_games = evaluator_games_played(turn->evolution->evaluator);
    progress_clear(&turn->progress);
    if (*verdict == RULES_UNREPEATABLE)
        notice("%s: the game scores differently each time under one seed, so this run cannot be "
               "repeated, and a change to its rules would not be noticed",
               folder);
    if (*verdict == RULES_CHANGED && !allowed) return refuse_changed_rules(folder, error);
    return *verdict != RULES_UNKNOWN || end_stage(turn, error);
}

static void show(Turn *turn, double now, bool *warned) {
    const Evolution *evolution = turn->evolution;
    progress_show(&turn->progress, evolution->reached.generation, evolution->statistics.best);
    if (now >= turn->next_live) {
        live_write(&turn->live, evolution, 0, 0);
        turn->next_live = clock_seconds() + LIVE_SECONDS;
    }
    if (*warned || !evolution->invalid_genomes) return;
    *warned = true;
    progress_clear(&turn->progress);
    notice("%s: some scores are not finite; those genomes rank last", turn->archive->folder);
}

/* A planned stop that comes before the turn's first game is left to the evaluator, which plays one.
 */
static bool may_step(const Turn *turn) {
    return !stop_reason() ||
           (!stop_exit_status() && !evaluator_games_played(turn->evolution->evaluator));
}

bool turn_evolve(Turn *turn, forage_error *error) {
    Evolution *evolution = turn->evolution;
    bool warned = false;
    turn->stage = "generation";
    turn->step_began = clock_seconds() - turn->earlier_seconds;
    while (!evolution_is_over(evolution) && may_step(turn)) {
        SideTasks side_tasks = recorder_side_tasks(turn->recorder);
        if (!evolution_step(evolution, &side_tasks)) break;
        double now = clock_seconds();
        evolution->reached.seconds += now - turn->step_began;
        turn->step_began = now;
        if (turn->pulse_failed) break;
        if (!recorder_add(turn->recorder, error)) return false;
        show(turn, now, &warned);
    }
    return end_stage(turn, error);
}

bool turn_crown(Turn *turn, json_t **champion, forage_error *error) {
    turn->stage = "finals of generation";
    turn->step_began = NAN;
    *champion = crown_champion(turn->evolution);
    if (*champion) evaluator_forget(turn->evolution->evaluator);
    return end_stage(turn, error);
}

bool turn_has_sealed(const Turn *turn) {
    return recorder_sealed(turn->recorder) > turn->archive->newest.last_generation;
}

bool turn_has_progressed(const Turn *turn) { return turn_has_sealed(turn) || turn->saved_games; }
