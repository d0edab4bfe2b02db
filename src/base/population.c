#include "base/population.h"

#include "base/memory.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name, type)                                                                          \
    { #name, offsetof(Statistics, name), type }

const StatisticsField statistics_fields[STATISTICS_FIELDS] = {
    FIELD(generation, FIELD_INTEGER), FIELD(training_games, FIELD_INTEGER),
    FIELD(best, FIELD_REAL),          FIELD(mean, FIELD_REAL),
    FIELD(spread, FIELD_REAL),        FIELD(worst, FIELD_REAL),
    FIELD(diversity, FIELD_REAL),     FIELD(invalid, FIELD_INTEGER)};

double statistics_value(const Statistics *statistics, const StatisticsField *field) {
    const void *member = (const char *)statistics + field->offset;
    return field->type == FIELD_REAL ? *(const double *)member : (double)*(const int64_t *)member;
}

Population population_new(size_t size, size_t genome_bytes) {
    return (Population){size, genome_bytes, allocate_lazily(size, genome_bytes),
                        allocate(size, sizeof(double)), .room = size};
}

static double *new_column(size_t size, size_t count) {
    return count ? allocate(size, count * sizeof(double)) : NULL;
}

Population population_like(const Population *model, size_t size) {
    Population population = population_new(size, model->genome_bytes);
    population.outcome_count = model->outcome_count;
    population.outcomes = new_column(size, model->outcome_count);
    population.note_count = model->note_count;
    population.notes = new_column(size, model->note_count);
    population.measure_count = model->measure_count;
    population.measures = new_column(size, model->measure_count);
    return population;
}

void population_resize(Population *population, size_t size) {
    population->size = size;
    if (size <= population->room) return;
    Population model = *population;
    population_free(population);
    *population = population_like(&model, size);
}

size_t population_append(Population *population, size_t count) {
    size_t first = population->size;
    if (first + count > population->room) {
        Population larger = population_like(population, max_size(first + count, 2 * first));
        for (size_t i = 0; i < first; i++) population_copy(&larger, i, population, i);
        population_free(population);
        *population = larger;
    }
    population->size = first + count;
    return first;
}

void population_free(Population *population) {
    free(population->measures);
    free(population->notes);
    free(population->outcomes);
    free(population->genomes);
    free(population->fitness);
    *population = (Population){0};
}

void population_move(Population *to, Population *from) {
    Population spare = *to;
    if (to->note_count != from->note_count || to->measure_count != from->measure_count) {
        population_free(&spare);
        spare = population_like(from, from->size);
    }
    *to = *from;
    *from = spare;
}

Population population_part(const Population *population, size_t first, size_t size) {
    return (Population){
        size,
        population->genome_bytes,
        population_genome(population, first),
        population->fitness + first,
        population->outcome_count,
        population->outcome_count ? population_outcomes(population, first) : NULL,
        .note_count = population->note_count,
        .notes = population->note_count ? population_notes(population, first) : NULL,
        .measure_count = population->measure_count,
        .measures = population->measure_count ? population_measures(population, first) : NULL};
}

static void copy_row(double *to, size_t count, const double *from, size_t from_count, size_t row) {
    for (size_t i = 0; i < count; i++) to[i] = i < from_count ? from[row * from_count + i] : NAN;
}

void population_copy(const Population *to, size_t to_index, const Population *from,
                     size_t from_index) {
    memcpy(population_genome(to, to_index), population_genome(from, from_index), to->genome_bytes);
    to->fitness[to_index] = from->fitness[from_index];
    if (to->outcome_count && from->outcome_count)
        memcpy(population_outcomes(to, to_index), population_outcomes(from, from_index),
               to->outcome_count * sizeof(double));
    if (to->note_count)
        copy_row(population_notes(to, to_index), to->note_count, from->notes, from->note_count,
                 from_index);
    if (to->measure_count)
        copy_row(population_measures(to, to_index), to->measure_count, from->measures,
                 from->measure_count, from_index);
}

size_t population_leader(const Population *population) {
    size_t leader = 0;
    for (size_t i = 1; i < population->size && population->outcome_count; i++)
        if (population_beats(population, i, population, leader)) leader = i;
    if (population->outcome_count || !population->size) return leader;
    double best = population->fitness[0];
    for (size_t i = 1; i < population->size; i++) {
        double fitness = population->fitness[i];
        leader ^= (leader ^ i) & -(size_t)(fitness > best); /* a branch would be mispredicted */
        best = fitness > best ? fitness : best;
    }
    return leader;
}

static int fitter_first(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->violation != b->violation) return a->violation < b->violation ? -1 : 1;
    if (a->fitness != b->fitness) return a->fitness > b->fitness ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Small populations are ranked many thousand times a second, and qsort is slow to start. */
static void sort_ranking(Ranked *ranking, size_t count) {
    enum { MOST_INSERTED = 48 };
    if (count > MOST_INSERTED) {
        qsort(ranking, count, sizeof *ranking, fitter_first);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Ranked next = ranking[i];
        size_t place = i;
        for (; place && fitter_first(&next, &ranking[place - 1]) < 0; place--)
            ranking[place] = ranking[place - 1];
        ranking[place] = next;
    }
}

Ranked *rank_by_fitness(const double *fitness, size_t count) {
    Ranked *ranking = allocate(count, sizeof *ranking);
    for (size_t i = 0; i < count; i++) ranking[i] = (Ranked){fitness[i], i};
    sort_ranking(ranking, count);
    return ranking;
}

Ranked *population_ranking(const Population *population) {
    Ranked *ranking = allocate(population->size, sizeof *ranking);
    for (size_t i = 0; i < population->size; i++)
        ranking[i] = (Ranked){population->fitness[i], i, population_violation(population, i)};
    sort_ranking(ranking, population->size);
    return ranking;
}

Population population_best(const Population *population, size_t count) {
    AUTO_FREE Ranked *ranking = population_ranking(population);
    Population best = population_like(population, count);
    for (size_t i = 0; i < count; i++) population_copy(&best, i, population, ranking[i].index);
    return best;
}

void population_keep_best(Population *population, size_t count) {
    Population best = population_best(population, count);
    population_free(population);
    *population = best;
}
