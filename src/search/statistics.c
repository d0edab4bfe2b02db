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

static bool counts(const Population *population, size_t member) {
    return isfinite(population->fitness[member]) && population_violation(population, member) == 0;
}

static Statistics with_diversity(const Problem *problem, const Population *population,
                                 double measured) {
    double best = -INFINITY, worst = INFINITY, sum = 0, squares = 0;
    size_t counted = 0;
    int64_t invalid = 0;
    for (size_t i = 0; i < population->size; i++) {
        double fitness = population->fitness[i];
        invalid += !isfinite(fitness);
        if (!counts(population, i)) continue;
        best = fitness > best ? fitness : best;
        worst = fitness < worst ? fitness : worst;
        sum += fitness;
        counted++;
    }
    Statistics statistics = {.best = NAN,
                             .mean = NAN,
                             .spread = NAN,
                             .worst = NAN,
                             .diversity = measured,
                             .invalid = invalid};
    if (!counted) return statistics;
    double mean = sum / (double)counted;
    for (size_t i = 0; i < population->size; i++) {
        double deviation = population->fitness[i] - mean;
        if (counts(population, i) && isfinite(deviation)) squares += deviation * deviation;
    }
    double sign = problem->goal.aims[0].sign < 0 ? -1 : 1;
    statistics.best = sign * best;
    statistics.worst = sign * worst;
    statistics.mean = sign * mean;
    statistics.spread = sqrt(squares / (double)counted);
    return statistics;
}

Statistics population_statistics(const Problem *problem, const Population *population) {
    return with_diversity(problem, population, diversity(problem, population));
}

Statistics search_statistics(const Search *search, const Problem *problem,
                             const Population *population) {
    return search->diversity
               ? with_diversity(problem, population, search->diversity(problem, population))
               : population_statistics(problem, population);
}
