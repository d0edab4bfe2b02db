#include "carryover/recheck.h"

#include "base/stop.h"
#include "genome/genome.h"
#include "study/noise.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Single precision may round otherwise on another CPU. */
static const double ROUND_OFF = 1e-5, ROUND_OFF_NEAR_ZERO = 1e-6;
static const double QUICK_SECONDS = 0.2; /* for all the games, which then come first */
enum { GAMES_BEFORE_HURRY = 10, SLOTS_A_GAME = 8 };

Recheck recheck_new(const Setup *setup, Evaluator *evaluator, Noise noise) {
    Population model = {.genome_bytes = genome_bytes(&setup->problem.shape),
                        .outcome_count = goal_outcome_count(&setup->problem.goal)};
    return (Recheck){setup, evaluator, noise, .played = population_like(&model, RECHECKED)};
}

void recheck_free(Recheck *recheck) { population_free(&recheck->played); }

static void copy_game(Recheck *recheck, size_t to) {
    population_copy(&recheck->played, to, &recheck->played, OF_LAST);
    recheck->games[to] = recheck->games[OF_LAST];
}

/* The best is one, since a good player meets the most rules. */
void recheck_consider(Recheck *recheck, const Evaluation *row, const double *tally) {
    /* Noise that showed only at the run's end has left no other trace. */
    if (row->purpose == PURPOSE_FINAL && recheck->noise == NOISE_UNKNOWN)
        recheck->noise = NOISE_YES;
    if (row->result.status != CALL_OK || row->purpose != PURPOSE_SEARCH || row->company) return;
    const Population *played = &recheck->played;
    size_t width = evaluator_tally_width(recheck->evaluator);
    RecheckedGame *last = &recheck->games[OF_LAST];
    Population member = population_part(played, OF_LAST, 1);
    last->call = row->call;
    last->seconds = row->result.seconds;
    memcpy(last->recorded, tally, width * sizeof *tally);
    memcpy(member.genomes, row->call.genome, played->genome_bytes);
    goal_judge(&recheck->setup->problem.goal, tally, width, 1, &member);
    if (!recheck->count) copy_game(recheck, OF_FIRST);
    if (!recheck->count++ || population_beats(played, OF_LAST, played, OF_BEST))
        copy_game(recheck, OF_BEST);
}

static void submit(Recheck *recheck, size_t which, bool is_spare) {
    Call call = recheck->games[which].call;
    call.genome = population_genome(&recheck->played, which);
    queue_submit(
        evaluator_queue(recheck->evaluator),
        &(Job){LINE_RULES, which, call, PURPOSE_CHECK, .is_anew = true, .is_spare = is_spare});
    recheck->out++;
}

RulesVerdict recheck_begin(Recheck *recheck, bool may_defer) {
    if (!recheck->count) return RULES_SAME;
    size_t slots = queue_slots(evaluator_queue(recheck->evaluator));
    double seconds = 0;
    for (size_t i = 0; i < RECHECKED; i++) seconds += recheck->games[i].seconds;
    bool is_quick = seconds < QUICK_SECONDS;
    size_t count = is_quick ? RECHECKED : (size_t)clamp((double)slots / SLOTS_A_GAME, 1, RECHECKED);
    may_defer &= !is_quick;
    while (recheck->begun < count) submit(recheck, recheck->begun++, may_defer);
    return recheck_follow(recheck, !may_defer);
}

/* The first game of all shows how large a value can be, where a later one is near 0. */
static bool agree(const Recheck *recheck, const double *a, const double *b) {
    const double *scales = recheck->games[OF_FIRST].recorded;
    for (size_t i = 0; i < evaluator_tally_width(recheck->evaluator); i++) {
        double allowed = ROUND_OFF * fabs(a[i]) + ROUND_OFF_NEAR_ZERO * round_off_scale(scales[i]);
        if (i != TALLY_SQUARES && isfinite(a[i]) && !(fabs(a[i] - b[i]) <= allowed)) return false;
    }
    return true;
}

/* A game that fails shows nothing. Only a second replay tells changed rules from a game that does
 * not follow its seed. */
static void take_answer(Recheck *recheck, const Answer *answer) {
    RecheckedGame *game = &recheck->games[answer->tag];
    recheck->out--;
    if (answer->status > CALL_INVALID) return;
    if (!game->replays && agree(recheck, game->recorded, answer->tally)) {
        recheck->same++;
    } else if (!game->replays++) {
        memcpy(game->replayed, answer->tally,
               evaluator_tally_width(recheck->evaluator) * sizeof(double));
        submit(recheck, answer->tag, false);
        while (recheck->noise == NOISE_YES && recheck->begun < RECHECKED)
            submit(recheck, recheck->begun++, false);
    } else if (agree(recheck, game->replayed, answer->tally) &&
               agree(recheck, answer->tally, game->replayed)) {
        recheck->changed++;
    } else {
        recheck->unsteady++;
    }
}

/* Noise that ignores the seed may have few values, such as a win or a loss. Two replays then often
 * agree with each other and not with the record, so a change must show in every game. */
static RulesVerdict verdict_of(const Recheck *recheck) {
    if (recheck->unsteady) return RULES_UNREPEATABLE;
    if (!recheck->changed) return RULES_SAME;
    return recheck->noise == NOISE_YES && recheck->same ? RULES_UNREPEATABLE : RULES_CHANGED;
}

RulesVerdict recheck_follow(Recheck *recheck, bool wait) {
    Queue *queue = evaluator_queue(recheck->evaluator);
    Pulse *pulse = evaluator_pulse(recheck->evaluator);
    if (wait || queue_games_played(queue) >= GAMES_BEFORE_HURRY) queue_hurry(queue);
    for (Answer answer; recheck->out;) {
        if (queue_take(queue, LINE_RULES, &answer)) take_answer(recheck, &answer);
        else if (!wait) return RULES_PENDING;
        else if (!queue_wait(queue)) return RULES_UNKNOWN;
        else if (pulse_is_due(pulse, clock_seconds())) pulse_beat(pulse, 0, recheck->out);
    }
    return verdict_of(recheck);
}
