#include "evolution/reuse_check.h"

#include "base/json.h"
#include "base/random.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "search/front.h"
#include "setup/study_settings.h"

#include <forage/toolkit.h>
#include <math.h>

/* A table may have rounded both genes and results. So a result agrees within the first share of its
 * size, and the second of the gap between the best and a middling one. */
static const double OF_SIZE = 1e-5, OF_GAP = 1e-3;

enum { MOST_GAMES = 3 };

typedef struct {
    size_t member;
    Call call;
    bool is_anew;
    double values[FORAGE_MAX_MEASURES + 1]; /* by aim */
} Game;

typedef struct {
    const Goal *goal;
    const Reused *reused;
    uint64_t seed;
    Evaluator *evaluator;
    size_t best, middling;
    const bool *is_current; /* by member: this very simulator has given its result */
} Checker;

static bool play(const Checker *checker, Game *games, size_t count) {
    Queue *queue = evaluator_queue(checker->evaluator);
    Pulse *pulse = evaluator_pulse(checker->evaluator);
    for (size_t i = 0; i < count; i++)
        queue_submit(queue, &(Job){LINE_REQUEST, i, games[i].call, PURPOSE_CHECK,
                                   .is_anew = games[i].is_anew});
    for (size_t done = 0; done < count;) {
        Answer answer;
        if (queue_take(queue, LINE_REQUEST, &answer)) {
            for (size_t i = 0; i < goal_aim_count(checker->goal); i++)
                games[answer.tag].values[i] = answer.tally[checker->goal->aims[i].column];
            done++;
        } else if (!queue_wait(queue)) {
            return false;
        } else if (pulse_is_due(pulse, clock_seconds())) {
            pulse_beat(pulse, done, count);
        }
    }
    return true;
}

static const ReusedRow *row_of(const Checker *checker, size_t member) {
    return &checker->reused->rows[checker->reused->first_rows[member]];
}

/* The member's game with the seed that gave its result, if that is known. */
static Game game_of(const Checker *checker, size_t member) {
    const ReusedRow *row = row_of(checker, member);
    Game game = {member, row->has_call
                             ? row->call
                             : (Call){.stream = stream_for(checker->seed, STREAM_TRAINING, 0)}};
    game.call.genome = population_genome(&checker->reused->members, member);
    return game;
}

static double recorded(const Checker *checker, size_t member, size_t aim) {
    return json_measure_at(row_of(checker, member)->outputs, checker->goal->aims[aim].name);
}

/* The first aim on which the game differs from its row; -1 if there is none. Of a constraint, an
 * old run may have kept only by how much it was broken. */
static int differing_aim(const Checker *checker, const Game *game) {
    const Goal *goal = checker->goal;
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        double then = recorded(checker, game->member, i), now = game->values[i];
        double middle = recorded(checker, checker->middling, i);
        double gap = fmax(fabs(recorded(checker, checker->best, i) - middle), fabs(then - middle));
        double allowed = OF_SIZE * fabs(then) + OF_GAP * gap;
        double apart = i < goal->objectives ? then - now
                                            : aim_violation(&goal->aims[i], then) -
                                                  aim_violation(&goal->aims[i], now);
        if (!isfinite(now) || fabs(apart) > allowed) return (int)i;
    }
    return -1;
}

static bool are_alike(const Checker *checker, const Game *a, const Game *b) {
    for (size_t i = 0; i < goal_aim_count(checker->goal); i++)
        if (isfinite(a->values[i]) != isfinite(b->values[i]) ||
            fabs(a->values[i] - b->values[i]) > OF_SIZE * fabs(a->values[i]))
            return false;
    return true;
}

/* Chance explains a difference if the same genes now give several results: on the same seed where
 * that is known, and otherwise on any. */
static ReuseVerdict explain(const Checker *checker, const Setup *setup, const Game *game,
                            forage_error *error) {
    bool knows_seed = row_of(checker, game->member)->has_call;
    Game repeats[MOST_GAMES];
    size_t count = noise_setting(setup) == NOISE_NO ? 0 : knows_seed ? 1 : MOST_GAMES;
    if (!knows_seed && noise_setting(setup) == NOISE_YES) return REUSE_IS_NOISY;
    for (size_t i = 0; i < count; i++) {
        repeats[i] = (Game){game->member, game->call, knows_seed};
        repeats[i].call.number += knows_seed ? 0 : 1 + i;
    }
    if (!play(checker, repeats, count)) return REUSE_CUT_SHORT;
    for (size_t i = 0; i < count; i++)
        if (!are_alike(checker, game, &repeats[i])) return REUSE_IS_NOISY;
    size_t aim = (size_t)differing_aim(checker, game);
    AUTO_FREE char *genome = genome_format(&setup->problem.shape, game->call.genome);
    forage_error_set(
        error, FORAGE_BAD_INPUT,
        "--reuse: the simulator does not agree with these results: for the genes "
        "%.200s its %.60s is %s, not %s; check the columns and any new gene's default, "
        "or give --start-from to play the genomes again",
        genome, checker->goal->aims[aim].name, number_text(game->values[aim]).text,
        number_text(recorded(checker, game->member, aim)).text);
    return REUSE_DIFFERS;
}

/* The mean of several games says more than one of them played again. */
static void take_result(const Checker *checker, const Game *game, const Population *members) {
    double *measures = population_measures(members, game->member);
    for (size_t i = 0; i < goal_aim_count(checker->goal); i++)
        if (measures[i] == recorded(checker, game->member, i)) measures[i] = game->values[i];
    judge_by_measures(checker->goal, members, game->member);
}

/* Of members that tie, one that has played. */
static size_t leader_among(const Population *members, const bool *has_played, size_t leader) {
    for (size_t i = 0; i < members->size; i++)
        if (population_beats(members, i, members, leader) ||
            (has_played[i] && !has_played[leader] &&
             !population_beats(members, leader, members, i)))
            leader = i;
    return leader;
}

/* By member: whether its result came from a run of this very simulator, by the digests of its
 * files. Those need no check, which matters since a front can be most of a run's results. */
static bool *find_current(const Setup *setup) {
    const Reused *reused = &setup->reused;
    const Goal *goal = &setup->problem.goal;
    bool *is_current = allocate(reused->members.size, sizeof *is_current), is_same = false;
    json_t *digests = NULL;
    for (const ReusedRow *row = reused->rows; row < reused->rows + reused->count; row++) {
        if (!row->digests) continue;
        if (row->digests != digests) is_same = setup_has_digests(setup, digests = row->digests);
        const double *means = population_measures(&reused->members, row->member);
        bool gives_means = is_same;
        for (size_t i = 0; i < goal_aim_count(goal); i++)
            gives_means &= means[i] == json_measure_at(row->outputs, goal->aims[i].name);
        is_current[row->member] |= gives_means;
    }
    return is_current;
}

/* The games of those that a run could report, and that have yet to play: the leader, and any front.
 * Returns how many. */
static size_t games_still_due(const Checker *checker, const Population *members,
                              const bool *has_played, size_t leader, Game **games) {
    AUTO_FREE size_t *fronts = checker->goal->objectives > 1 ? front_numbers(members) : NULL;
    size_t count = 0;
    for (size_t i = 0; i < members->size; i++) {
        bool is_in_front = fronts && !fronts[i] && population_violation(members, i) == 0;
        bool is_due = i == leader || (is_in_front && !checker->is_current[i]);
        if (has_played[i] || !is_due) continue;
        *games = reallocate(*games, count + 1, sizeof **games);
        (*games)[count++] = game_of(checker, i);
    }
    return count;
}

ReuseVerdict reuse_check(const Setup *setup, Evaluator *evaluator, bool may_refuse,
                         const Population *members, size_t *leader, forage_error *error) {
    size_t first_valid = 0;
    *leader = members->size - 1;
    while (first_valid < members->size && !isfinite(members->fitness[first_valid])) first_valid++;
    if (first_valid == members->size) return REUSE_AGREES;
    AUTO_FREE bool *is_current = find_current(setup);
    Checker checker = {&setup->problem.goal,        &setup->reused, setup->seed, evaluator, *leader,
                       (first_valid + *leader) / 2, is_current};
    AUTO_FREE bool *has_played = allocate(members->size, sizeof *has_played);
    AUTO_FREE Game *games = allocate(2, sizeof *games);
    games[0] = game_of(&checker, checker.best);
    games[1] = game_of(&checker, checker.middling);
    for (size_t count = checker.middling == checker.best ? 1 : 2; count;) {
        if (!play(&checker, games, count)) return REUSE_CUT_SHORT;
        for (const Game *game = games; game < games + count; game++) {
            if (differing_aim(&checker, game) >= 0)
                return may_refuse ? explain(&checker, setup, game, error) : REUSE_IS_NOISY;
            take_result(&checker, game, members);
            has_played[game->member] = true;
        }
        *leader = leader_among(members, has_played, *leader);
        count = games_still_due(&checker, members, has_played, *leader, &games);
    }
    return REUSE_AGREES;
}
