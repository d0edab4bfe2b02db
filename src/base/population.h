/* Genomes with their fitness, and what is recorded about each generation of them. */
#ifndef BASE_POPULATION_H
#define BASE_POPULATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t size, genome_bytes;
    uint8_t *genomes;
    double *fitness; /* finite, or -INFINITY for a score that was not */
    /* With objectives or constraints, a row for each genome: the objectives, turned so that higher
     * is better, and last by how much it breaks the constraints (0 if it is feasible). */
    size_t outcome_count;
    double *outcomes;
    size_t room; /* the members that its memory would hold; 0 in a view */

    /* These two are optional, and no checkpoint has them. */
    size_t note_count;
    double *notes; /* what a search wrote when it made the member; NaN if it did not make it */
    size_t measure_count;
    double *measures; /* its mean of each objective and constraint, in their own signs, and so on */
} Population;

enum { MAX_GAUGES = 4 };

/* Over the feasible genomes whose fitness is finite; NaN where there is none. The figures are in
 * the first objective's own sign, so `best` is the lowest if that is minimised. */
typedef struct {
    int64_t generation, training_games;
    double best, mean, spread, worst;
    double diversity;          /* 0 when all genomes are equal, at most 1 */
    int64_t invalid;           /* genomes whose fitness is not finite */
    double gauges[MAX_GAUGES]; /* the search's own figures */
} Statistics;

/* Describes the members of Statistics before the gauges, for the store and for export. */
typedef struct {
    const char *name;
    size_t offset;
    enum { FIELD_INTEGER, FIELD_REAL } type;
} StatisticsField;
enum { STATISTICS_FIELDS = 8 };
extern const StatisticsField statistics_fields[STATISTICS_FIELDS];

double statistics_value(const Statistics *statistics, const StatisticsField *field);

Population population_new(size_t size, size_t genome_bytes);
/* With the same kind of genomes and the same columns as `model`. */
Population population_like(const Population *model, size_t size);
/* Loses the members, unless there is room for that many. */
void population_resize(Population *population, size_t size);
/* Adds that many blank members and keeps the others. Returns the place of the first. */
size_t population_append(Population *population, size_t count);
void population_free(Population *population);
/* Gives `to` the members and columns of `from`, which keeps its columns but has any members. */
void population_move(Population *to, Population *from);

static inline void *population_genome(const Population *population, size_t index) {
    return population->genomes + index * population->genome_bytes;
}

static inline double *population_outcomes(const Population *population, size_t index) {
    return population->outcomes + index * population->outcome_count;
}

static inline double *population_notes(const Population *population, size_t index) {
    return population->notes + index * population->note_count;
}

static inline double *population_measures(const Population *population, size_t index) {
    return population->measures + index * population->measure_count;
}

static inline double population_violation(const Population *population, size_t index) {
    size_t count = population->outcome_count;
    return count ? population_outcomes(population, index)[count - 1] : 0;
}

/* The one order of genomes: less violation first, and then more fitness. */
static inline bool population_beats(const Population *a, size_t i, const Population *b, size_t j) {
    double first = population_violation(a, i), second = population_violation(b, j);
    return first != second ? first < second : a->fitness[i] > b->fitness[j];
}

/* A view of some members; it owns nothing. */
Population population_part(const Population *population, size_t first, size_t size);

/* Copies one member, with all its columns. Notes and measures that `from` lacks become NaN. */
void population_copy(const Population *to, size_t to_index, const Population *from,
                     size_t from_index);

/* The fittest member; the first in a tie. */
size_t population_leader(const Population *population);

typedef struct {
    double fitness;
    size_t index;
    double violation;
} Ranked;

/* Fittest first, ties in their own order. The caller frees the result. */
Ranked *rank_by_fitness(const double *fitness, size_t count);
/* The same in the order of population_beats. */
Ranked *population_ranking(const Population *population);

/* The `count` fittest members, in that order: as a copy, or in place of the whole. */
Population population_best(const Population *population, size_t count);
void population_keep_best(Population *population, size_t count);

#endif
