#include "carryover/recheck.h"

#include "base/stop.h"
#include "genome/genome.h"
#include "study/noise.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Single precision may round otherwise on another CPU. */
static const double ROUND_OFF = 1e-5, ROUND_OFF_NEAR_ZERO = 1e-6;
static const double QUICK_SECONDS = 0.2; /* a check this short is played before any other game */
enum { GAMES_BEFORE_HURRY = 10, SLOTS_A_GAME = 8 };

Recheck recheck_new(const Setup *setup, Evaluator *evaluator, Noise noise, json_t *unchecked) {
    Population model = {.genome_bytes = genome_bytes(&setup->problem.shape),
                        .outcome_count = goal_outcome_count(&setup->problem.goal)};
    size_t places = OF_UNCHECKED + json_array_size(unchecked) + 1;
    return (Recheck){setup,
                     evaluator,
                     noise,
                     json_incref(unchecked),
                     .played = population_like(&model, places),
                     .games = allocate(places, sizeof(RecheckedGame))};
}

void recheck_free(Recheck *recheck) {
    population_free(&recheck->played);
    free(recheck->games);
    json_decref(recheck->unchecked);
}

static size_t newest_place(const Recheck *recheck) { return recheck->played.size - 1; }

static void choose_newest(Recheck *recheck, size_t place) {
    population_copy(&recheck->played, place, &recheck->played, newest_place(recheck));
    recheck->games[place] = recheck->games[newest_place(recheck)];
}

/* Of the best game of the row's kind of turn. */
static size_t best_place(const Recheck *recheck, const Evaluation *row) {
    for (size_t turn = json_array_size(recheck->unchecked); turn--;)
        if (row->id >= json_integer_value(json_array_get(recheck->unchecked, turn)))
            return OF_UNCHECKED + turn;
    return OF_BEST;
}

/* The best is always played again, since a good player exercises the most rules. */
void recheck_consider(Recheck *recheck, const Evaluation *row, const double *tally) {
    /* Finals are played only under noise, which may have been found too late for any checkpoint to
     * say. */
    if (row->purpose == PURPOSE_FINAL && recheck->noise == NOISE_UNKNOWN)
        recheck->noise = NOISE_YES;
    if (row->result.status != CALL_OK || row->purpose != PURPOSE_SEARCH || row->company) return;
    const Population *played = &recheck->played;
    size_t width = evaluator_tally_width(recheck->evaluator);
    size_t newest = newest_place(recheck), best = best_place(recheck, row);
    RecheckedGame *game = &recheck->games[newest];
    Population member = population_part(played, newest, 1);
    game->call = row->call;
    game->seconds = row->result.seconds;
    game->is_chosen = true;
    memcpy(game->recorded, tally, width * sizeof *tally);
    memcpy(member.genomes, row->call.genome, played->genome_bytes);
    goal_judge(&recheck->setup->problem.goal, tally, width, 1, &member);
    if (!recheck_has_games(recheck)) best = OF_BEST, choose_newest(recheck, OF_FIRST);
    if (best == OF_BEST) choose_newest(recheck, OF_LAST);
    if (!recheck->games[best].is_chosen || population_beats(played, newest, played, best))
        choose_newest(recheck, best);
}

bool recheck_has_games(const Recheck *recheck) { return recheck->games[OF_FIRST].is_chosen; }

static void submit(Recheck *recheck, size_t which, bool is_spare) {
    Call call = recheck->games[which].call;
    call.genome = population_genome(&recheck->played, which);
    queue_submit(
        evaluator_queue(recheck->evaluator),
        &(Job){LINE_RULES, which, call, PURPOSE_CHECK, .is_anew = true, .is_spare = is_spare});
    recheck->out++;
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
        recheck->same += answer->tag < OF_UNCHECKED;
    } else if (!game->replays++) {
        memcpy(game->replayed, answer->tally,
               evaluator_tally_width(recheck->evaluator) * sizeof(double));
        submit(recheck, answer->tag, false);
        while (recheck->noise == NOISE_YES && recheck->begun < OF_UNCHECKED)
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

static RulesVerdict take_answers(Recheck *recheck, bool wait) {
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

RulesVerdict recheck_begin(Recheck *recheck, bool may_defer) {
    if (!recheck_has_games(recheck)) return RULES_SAME;
    size_t slots = queue_slots(evaluator_queue(recheck->evaluator));
    double seconds = 0;
    for (size_t i = 0; i < OF_UNCHECKED; i++) seconds += recheck->games[i].seconds;
    bool is_quick = seconds < QUICK_SECONDS;
    size_t count =
        is_quick ? OF_UNCHECKED : (size_t)clamp((double)slots / SLOTS_A_GAME, 1, OF_UNCHECKED);
    may_defer &= !is_quick;
    while (recheck->begun < count) submit(recheck, recheck->begun++, may_defer);
    for (size_t i = OF_UNCHECKED; i < newest_place(recheck); i++)
        if (recheck->games[i].is_chosen) submit(recheck, i, may_defer);
    return take_answers(recheck, !may_defer);
}

/* A last turn that has had time for nothing but its check goes by the part that it has played, if
 * all of that agreed. Otherwise turns of one game would never end a run. */
RulesVerdict recheck_follow(Recheck *recheck, bool wait) {
    RulesVerdict verdict = take_answers(recheck, wait);
    if (verdict != RULES_UNKNOWN || !recheck->same || !stop_reason() || stop_exit_status() ||
        evaluator_games_played(recheck->evaluator))
        return verdict;
    for (size_t i = 0; i < newest_place(recheck); i++)
        if (recheck->games[i].replays) return verdict;
    return RULES_SAME;
}
