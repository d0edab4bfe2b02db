#include "sweep/race.h"

#include "base/population.h"
#include "sweep/significance.h"

#include <forage/toolkit.h>
#include <math.h>

enum { FIRST_ROUND = 2, SMALL_FIELD = 4 };

/* Nothing is dropped until the field is shown to differ, at the first level and corrected for all
 * its pairs. After that a candidate is beaten at the second. */
static const double DIFFERING_LEVEL = 0.025, BEATEN_LEVEL = 0.01;

/* Repeat n may cost this many nths of what the whole field's would, as in successive rejects. */
static const double NARROWING = 1.65;

typedef struct {
    Candidate *candidate;
    Sample scores, ranks;
} Standing;

static double planned_cost(const Race *race, size_t after, size_t until) {
    double whole = 0, share = 0;
    for (size_t i = 0; i < race->count; i++) whole += race->candidates[i].cost;
    for (size_t repeat = after + 1; repeat <= until; repeat++)
        share += fmin(1, fmax(NARROWING / (double)repeat, SMALL_FIELD / (double)race->count));
    return share * whole;
}

Race race_start(Candidate *candidates, size_t count, size_t repeats) {
    Race race = {candidates, count, repeats, min_size(FIRST_ROUND, repeats)};
    race.allowance = planned_cost(&race, race.round, repeats);
    return race;
}

/* The candidates that are left, highest mean first. One without a score in some repeat can never
 * have a mean, so it goes, unless all are like that. */
static size_t line_up(const Race *race, Standing *standings) {
    AUTO_FREE double *means = allocate(race->count, sizeof *means);
    for (size_t i = 0; i < race->count; i++) {
        const Candidate *candidate = &race->candidates[i];
        means[i] = fmax(candidate->dropped ? NAN : sample_of(candidate->scores, race->round).mean,
                        -INFINITY);
    }
    AUTO_FREE Ranked *ranking = rank_by_fitness(means, race->count);
    size_t count = 0;
    for (size_t i = 0; i < race->count; i++) {
        Candidate *candidate = &race->candidates[ranking[i].index];
        if (isfinite(ranking[i].fitness))
            standings[count++] = (Standing){candidate, sample_of(candidate->scores, race->round)};
        else candidate->dropped |= count > 0;
    }
    return count;
}

/* Two or three repeats tell little of one candidate's spread. Ranks among all the scores have much
 * the same spread for every candidate, so that can be pooled. Returns their pooled variance. */
static double add_ranks(Standing *standings, size_t count, size_t repeats) {
    size_t total = count * repeats;
    AUTO_FREE double *values = allocate(total, sizeof *values);
    for (size_t i = 0; i < total; i++)
        values[i] = standings[i / repeats].candidate->scores[i % repeats];
    AUTO_FREE Ranked *ranking = rank_by_fitness(values, total);
    for (size_t first = 0, end = 0; first < total; first = end) {
        while (end < total && ranking[end].fitness == ranking[first].fitness) end++;
        for (size_t i = first; i < end; i++) values[ranking[i].index] = -(double)(first + end) / 2;
    }
    double pooled = 0;
    for (size_t i = 0; i < count; i++) {
        standings[i].ranks = sample_of(values + i * repeats, repeats);
        pooled += standings[i].ranks.variance / (double)count;
    }
    return fmax(pooled, 0.5); /* as for two neighbouring ranks */
}

static void drop_the_beaten(Race *race, Standing *standings, size_t count) {
    double repeats = (double)race->round, n = (double)count;
    double error = sqrt(2 * add_ranks(standings, count, race->round) / repeats);
    AUTO_FREE double *chances = allocate(count, sizeof *chances);
    for (size_t i = 1; i < count; i++) {
        double lead = standings[0].ranks.mean - standings[i].ranks.mean;
        chances[i] = fmin(student_tail(lead / error, n * (repeats - 1)),
                          chance_of_lead(standings[0].scores, standings[i].scores));
        race->differ |= chances[i] * n * (n - 1) < DIFFERING_LEVEL;
    }
    for (size_t i = 1; i < count && race->differ; i++)
        standings[i].candidate->dropped = chances[i] < BEATEN_LEVEL;
}

static double cost_of_repeat(const Race *race) {
    double cost = 0;
    for (size_t i = 0; i < race->count; i++)
        if (!race->candidates[i].dropped) cost += race->candidates[i].cost;
    return cost;
}

/* Drops the last candidates until the next round fits its budget. What earlier rounds left unspent
 * adds to that. What they overspent is taken off, but never more than half. */
static void drop_to_fit_allowance(Race *race, const Standing *standings, size_t count,
                                  size_t next) {
    double planned = planned_cost(race, race->round, race->repeats);
    double allowed = planned_cost(race, race->round, next) * fmax(race->allowance / planned, 0.5);
    double cost = cost_of_repeat(race);
    for (size_t i = count - 1; i > 0 && cost * (double)(next - race->round) > allowed; i--) {
        if (!standings[i].candidate->dropped) cost -= standings[i].candidate->cost;
        standings[i].candidate->dropped = true;
    }
}

/* Rounds grow by a quarter, so that there are few to wait for. */
bool race_advance(Race *race) {
    if (race->round == race->repeats) return false;
    size_t next = min_size(race->round + max_size(race->round / 4, 1), race->repeats);
    AUTO_FREE Standing *standings = allocate(race->count, sizeof *standings);
    size_t count = line_up(race, standings);
    if (count > 1) drop_the_beaten(race, standings, count);
    if (count > 1 && race->differ && race->count > SMALL_FIELD)
        drop_to_fit_allowance(race, standings, count, next);
    race->allowance -= cost_of_repeat(race) * (double)(next - race->round);
    race->round = next;
    return true;
}
