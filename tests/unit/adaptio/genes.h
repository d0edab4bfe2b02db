/* Random genomes for any agent. */
#ifndef TESTS_ADAPTIO_GENES_H
#define TESTS_ADAPTIO_GENES_H

#include <forage/game.h>

/* Mostly within the gene's bounds at any scale, and now and then on one, where ties are common. */
static inline double draw_gene(const forage_gene *gene, forage_rng *rng) {
    uint32_t kind = forage_rng_below(rng, 16);
    if (kind < 2) return kind ? gene->min : gene->max;
    double value = gene->min + (gene->max - gene->min) * forage_rng_uniform(rng);
    value /= (double)(1 << kind);
    return value < gene->min ? gene->min : value > gene->max ? gene->max : value;
}

#endif
