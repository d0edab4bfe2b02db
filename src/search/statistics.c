#include "search/statistics.h"

#include "genome/operators.h"

#include <forage/toolkit.h>
#include <math.h>

/* Diversity is measured on a sample, so that it costs the same for any population. */
enum { SAMPLED_PAIRS = 48 };

static double diversity(const Problem *problem, const Population *population) {
    forage_rng rng = {0}; /* the same pairs of places in every generation */
    uint32_t size = (uint32_t)population->size;
    double sum = 0;
    for (int pair = 0; pair < SAMPLED_PAIRS; pair++) {
        uint32_t first = forage_rng_below(&rng, size);
        uint32_t second = forage_rng_below(&rng, size - 1);
        second += second >= first;
        sum += genome_distance(&problem->shape, population_genome(population, first),
                               population_genome(population, second));
    }
    return fmin(1, sum / SAMPLED_PAIRS / (double)max_size(problem->free_genes, 1));
}

Statistics population_statistics(const Problem *problem, const Population *population) {
    double best = -INFINITY, worst = INFINITY, sum = 0, squares = 0;
    size_t valid = 0;
    for (size_t i = 0; i < population->size; i++) {
        double fitness = population->fitness[i];
        if (!isfinite(fitness)) continue;
        best = fitness > best ? fitness : best;
        worst = fitness < worst ? fitness : worst;
        sum += fitness;
        valid++;
    }
    Statistics statistics = {.best = NAN,
                             .mean = NAN,
                             .spread = NAN,
                             .worst = NAN,
                             .diversity = diversity(problem, population),
                             .invalid = (int64_t)(population->size - valid)};
    if (!valid) return statistics;
    statistics.best = best;
    statistics.worst = worst;
    statistics.mean = sum / (double)valid;
    for (size_t i = 0; i < population->size; i++) {
        double deviation = population->fitness[i] - statistics.mean;
        if (isfinite(deviation)) squares += deviation * deviation;
    }
    statistics.spread = sqrt(squares / (double)valid);
    return statistics;
}
