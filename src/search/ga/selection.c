#include "search/ga/selection.h"

#include "base/wide.h"
#include "search/ga/threshold.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In proportion to fitness, measured from the worst if that is negative. */
static void weigh_roulette(Selector *selector) {
    const double *fitness = selector->fitness;
    double zero = 0, top = -INFINITY;
    for (size_t i = 0; i < selector->count; i++) {
        if (isfinite(fitness[i])) zero = fmin(zero, fitness[i]);
        top = fmax(top, fitness[i]);
    }
    /* Halved and scaled, so that neither a difference nor the total can overflow. */
    double span = top / 2 - zero / 2;
    for (size_t i = 0; i < selector->count; i++) {
        double height = fitness[i] / 2 - zero / 2;
        double weight = fitness[i] == top ? 1 : height > 0 ? height / span : 0;
        selector->running_total[i + 1] = selector->running_total[i] + weight;
    }
}

/* The best of n weighs n and the worst 1; equals share their places. */
static void weigh_ranks(Selector *selector) {
    size_t count = selector->count;
    AUTO_FREE Ranked *ranking = rank_by_fitness(selector->fitness, count);
    double *weights = selector->running_total + 1;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ranking[end].fitness == ranking[first].fitness) end++;
        bool excluded = first > 0 && !isfinite(ranking[first].fitness);
        for (size_t place = first; place < end && !excluded; place++)
            weights[ranking[place].index] = (double)count - (double)(first + end - 1) / 2;
    }
    for (size_t i = 1; i < count; i++) weights[i] += weights[i - 1];
}

/* One number a genome, such that any feasible genome beats any other. Where a selection weighs the
 * size of a fitness, the infeasible get no weight at all while there is a feasible genome. */
static double *merits_under_constraints(const Selection *rule, const Population *parents) {
    AUTO_FREE Ranked *ranking = population_ranking(parents);
    bool by_size = (rule->kind == SELECT_ROULETTE || rule->kind == SELECT_THRESHOLD) &&
                   ranking[0].violation == 0;
    double *merits = allocate(parents->size, sizeof *merits), by_place = 0;
    for (size_t place = 0; place < parents->size; place++) {
        Ranked member = ranking[place];
        by_place -=
            place && population_beats(parents, ranking[place - 1].index, parents, member.index);
        bool counts = isfinite(member.fitness) && (!by_size || member.violation == 0);
        merits[member.index] = !counts ? -INFINITY : by_size ? member.fitness : by_place;
    }
    return merits;
}

Selector selector_new(const Selection *rule, const Population *parents) {
    size_t count = parents->size;
    Selector selector = {.rule = *rule, .fitness = parents->fitness, .count = count};
    if (parents->outcome_count)
        selector.fitness = selector.merits = merits_under_constraints(rule, parents);
    if (rule->kind != SELECT_TOURNAMENT)
        selector.running_total = allocate(count + 1, sizeof(double));
    if (rule->kind == SELECT_ROULETTE) weigh_roulette(&selector);
    if (rule->kind == SELECT_RANK) weigh_ranks(&selector);
    if (rule->kind == SELECT_THRESHOLD) threshold_prepare(&selector);
    return selector;
}

void selector_free(Selector *selector) {
    free(selector->merits);
    free(selector->ranking);
    free(selector->running_total);
}

enum { SIDE_BY_SIDE = 16 }; /* tournaments, in the lanes of vectors */

WIDE static void hold_tournaments(const Selector *selector, forage_rng *rngs, size_t couples,
                                  size_t (*parents)[2]) {
    const double *fitness = selector->fitness;
    size_t rounds = selector->rule.tournament_size;
    uint32_t count = (uint32_t)selector->count;
    forage_rng lanes[SIDE_BY_SIDE] = {{0}};
    size_t winners[SIDE_BY_SIDE] = {0};
    double best[SIDE_BY_SIDE] = {0};
    for (size_t i = 0; i < couples; i++) {
        lanes[2 * i] = rngs[i];
        lanes[2 * i + 1].state = rngs[i].state + rounds * FORAGE_RNG_STRIDE;
        rngs[i].state += 2 * rounds * FORAGE_RNG_STRIDE;
    }
    for (size_t round = 0; round < rounds; round++) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < SIDE_BY_SIDE; lane++) {
            size_t rival = forage_rng_below(&lanes[lane], count);
            double merit = fitness[rival];
            /* No branch: it would be mispredicted several times a tournament. */
            size_t wins = -(size_t)((merit > best[lane]) | !round);
            winners[lane] ^= (winners[lane] ^ rival) & wins;
            best[lane] = wins ? merit : best[lane];
        }
    }
    memcpy(parents, winners, couples * sizeof *parents);
}

static size_t spin_wheel(const Selector *selector, forage_rng *rng) {
    const double *total = selector->running_total;
    double ball = forage_rng_uniform(rng) * total[selector->count];
    size_t low = 0, high = selector->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (total[middle] <= ball) low = middle;
        else high = middle;
    }
    return low;
}

void select_parents(const Selector *selector, forage_rng *rngs, size_t count,
                    size_t (*parents)[2]) {
    switch (selector->rule.kind) {
    case SELECT_TOURNAMENT:
        for (size_t i = 0; i < count; i += SIDE_BY_SIDE / 2)
            hold_tournaments(selector, rngs + i, min_size(count - i, SIDE_BY_SIDE / 2),
                             parents + i);
        break;
    case SELECT_THRESHOLD:
        for (size_t i = 0; i < count; i++) threshold_select(selector, &rngs[i], parents[i]);
        break;
    default:
        for (size_t i = 0; i < count; i++) {
            parents[i][0] = spin_wheel(selector, &rngs[i]);
            parents[i][1] = spin_wheel(selector, &rngs[i]);
        }
    }
}
