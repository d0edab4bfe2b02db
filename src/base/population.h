/* Genomes with their fitness, and what is recorded about each generation of them. */
#ifndef BASE_POPULATION_H
#define BASE_POPULATION_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t size, genome_bytes;
    uint8_t *genomes;
    double *fitness; /* finite, or -INFINITY for a score that was not */
} Population;

/* Over the genomes whose fitness is finite; NaN where there is none. */
typedef struct {
    int64_t generation, training_games;
    double best, mean, spread, worst;
    double diversity; /* 0 when all genomes are equal, at most 1 */
    int64_t invalid;  /* genomes whose fitness is not finite */
} Statistics;

/* Describes the members of Statistics, for the store and for export. */
typedef struct {
    const char *name;
    size_t offset;
    enum { FIELD_INTEGER, FIELD_REAL } type;
} StatisticsField;
enum { STATISTICS_FIELDS = 8 };
extern const StatisticsField statistics_fields[STATISTICS_FIELDS];

double statistics_value(const Statistics *statistics, const StatisticsField *field);

Population population_new(size_t size, size_t genome_bytes);
void population_free(Population *population);

static inline void *population_genome(const Population *population, size_t index) {
    return population->genomes + index * population->genome_bytes;
}

/* A view of some members; it owns nothing. */
Population population_part(const Population *population, size_t first, size_t size);

/* Copies one member, with its fitness. */
void population_copy(const Population *to, size_t to_index, const Population *from,
                     size_t from_index);

/* The fittest member; the first in a tie. */
size_t population_leader(const Population *population);

typedef struct {
    double fitness;
    size_t index;
} Ranked;

/* Fittest first, ties in their own order. The caller frees the result. */
Ranked *rank_by_fitness(const double *fitness, size_t count);

/* The `count` fittest members, in that order: as a copy, or in place of the whole. */
Population population_best(const Population *population, size_t count);
void population_keep_best(Population *population, size_t count);

#endif
