#include "search/surrogate/results.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "genome/genome.h"
#include "search/state.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTRAINTS = 256, FEWEST_ROWS = 128, PLAYED_ROOM = 1 << 14 };

Results results_new(const Embedding *chart, const Goal *goal, size_t rows) {
    size_t elements = (size_t)goal->has_residuals * MOST_ELEMENTS +
                      min_size(goal->constraints, 1) * MOST_CONSTRAINTS;
    size_t size = rows * (chart->size + goal_aim_count(goal)) + FEWEST_ROWS * elements;
    return (Results){chart,
                     goal,
                     size,
                     allocate(size, sizeof(double)),
                     allocate(PLAYED_ROOM, sizeof(uint64_t)),
                     {.constraints = (int64_t)goal->constraints}};
}

void results_free(Results *results) {
    free(results->pool);
    free(results->played);
}

void add_results(Arrays *arrays, Results *results) {
    add_reals(arrays, "results", results->pool_size, results->pool);
    add_array(arrays, (NamedArray){"played", ARRAY_INTEGERS, PLAYED_ROOM, results->played});
    add_array(arrays, (NamedArray){"result_counts", ARRAY_INTEGERS,
                                   sizeof results->counts / sizeof(int64_t), &results->counts});
}

size_t results_term_count(const Results *results) {
    return results->goal->objectives +
           (size_t)(results->counts.constraints + results->counts.elements[0]);
}

static size_t row_width(const Results *results) {
    return results->chart->size + results_term_count(results);
}

size_t results_room(const Results *results) { return results->pool_size / row_width(results); }

static double *row_of(const Results *results, int64_t result) {
    return results->pool + (size_t)result % results_room(results) * row_width(results);
}

const double *result_point(const Results *results, int64_t result) {
    return row_of(results, result);
}

const double *result_terms(const Results *results, int64_t result) {
    const double *terms = row_of(results, result) + results->chart->size;
    return isnan(terms[0]) ? NULL : terms;
}

double result_cost(const Results *results, int64_t result) {
    const double *terms = result_terms(results, result);
    size_t count = (size_t)results->counts.elements[0];
    const double *residuals = terms + results_term_count(results) - count;
    return terms[0] + dot(residuals, residuals, count);
}

/* The genome's place in the table, or the empty one that it would take. */
static uint64_t *find_played(const Results *results, const void *genome, uint64_t *key) {
    *key = hash_bytes(0, genome, genome_bytes(results->chart->space.shape));
    size_t place = *key % PLAYED_ROOM;
    while (results->played[place] && results->played[place] != *key)
        place = (place + 1) % PLAYED_ROOM;
    return &results->played[place];
}

bool results_have(const Results *results, const void *genome) {
    return *find_played(results, genome, &(uint64_t){0}) != 0;
}

void results_note(Results *results, const void *genome) {
    uint64_t key, *place = find_played(results, genome, &key);
    if (*place || results->counts.played >= PLAYED_ROOM * 7 / 8) return;
    *place = key;
    results->counts.played++;
}

static size_t element_count(const Goal *goal, const Population *players, size_t member,
                            size_t aim) {
    size_t aims = goal_aim_count(goal);
    double count =
        players->measure_count > aims ? population_measures(players, member)[aims + aim] : 0;
    return count > 0 ? (size_t)count : 0;
}

bool results_widen(Results *results, const Population *players, size_t member) {
    const Goal *goal = results->goal;
    size_t constraints = 0, all = 0;
    if (results->counts.has_elements) return false;
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        size_t count = element_count(goal, players, member, i);
        if (i >= goal->objectives && constraints + count > MOST_CONSTRAINTS) count = 0;
        if (i >= goal->objectives) constraints += max_size(count, 1);
        results->counts.elements[i] = (int64_t)count;
        all += count;
    }
    results->counts.constraints = (int64_t)constraints;
    results->counts.has_elements = all > 0;
    return all > 0;
}

/* False if the member lacks any, as one from a table may. */
static bool read_terms(const Results *results, const Population *players, size_t member,
                       double *terms) {
    const Goal *goal = results->goal;
    size_t aims = goal_aim_count(goal), next = goal->objectives, first = 2 * aims;
    for (size_t i = 0; i < goal->objectives; i++)
        terms[i] = i ? -population_outcomes(players, member)[i] : -players->fitness[member];
    if (results_term_count(results) == next) return true;
    if (players->measure_count < aims) return false;
    const double *measures = population_measures(players, member);
    double *residuals = terms + next + results->counts.constraints;
    for (size_t i = 0; i < aims; first += element_count(goal, players, member, i++)) {
        size_t count = (size_t)results->counts.elements[i];
        if (count && count != element_count(goal, players, member, i)) return false;
        if (i < goal->objectives) {
            if (count) memcpy(residuals, measures + first, count * sizeof(double));
            terms[i] -= dot(residuals, residuals, count);
        } else {
            memcpy(terms + next, measures + (count ? first : i),
                   max_size(count, 1) * sizeof(double));
            next += max_size(count, 1);
        }
    }
    return !isnan(dot(terms, terms, next));
}

bool results_add(Results *results, const Population *players, size_t member) {
    double *point = row_of(results, results->counts.told), *terms = point + results->chart->size;
    chart_point(results->chart, population_genome(players, member), point);
    if (!isfinite(players->fitness[member])) terms[0] = NAN;
    else if (!read_terms(results, players, member, terms)) return false;
    results->counts.told++;
    return true;
}

void results_limits(const Results *results, Interval *limits) {
    const Goal *goal = results->goal;
    for (size_t i = goal->objectives; i < goal_aim_count(goal); i++) {
        const Aim *aim = &goal->aims[i];
        for (size_t k = 0; k < max_size((size_t)results->counts.elements[i], 1); k++)
            *limits++ = aim->is_equality ? (Interval){-aim->tolerance, aim->tolerance}
                                         : (Interval){-INFINITY, 0};
    }
}
