#include "genome/kind.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

void genome_draw(const forage_genome *shape, forage_rng *rng, void *genome) {
    for (const Span *span = shape->index->spans; span->kind; span++)
        span->kind->draw(shape, *span, rng, genome);
}

Mutator mutator_new(const Mutation *rule, const forage_genome *shape) {
    Mutator mutator = {.rule = *rule,
                       .shape = *shape,
                       .free_genes = allocate(shape->length, sizeof(uint32_t)),
                       .untouched = allocate(shape->length, sizeof(double))};
    double untouched = 1;
    for (uint32_t gene = 0; gene < shape->length; gene++) {
        if (gene_is_free(shape, gene)) mutator.free_genes[mutator.free_count++] = gene;
        mutator.untouched[gene] = untouched *= 1 - rule->rate;
    }
    return mutator;
}

void mutator_free(Mutator *mutator) {
    free(mutator->free_genes);
    free(mutator->untouched);
}

/* How many genes escape before the next mutation: one draw in place of one a gene. */
static size_t genes_skipped(const Mutator *mutator, forage_rng *rng) {
    double luck = forage_rng_uniform(rng);
    size_t skipped = 0;
    for (size_t span = mutator->free_count; span > 1; span -= span / 2)
        skipped += (luck < mutator->untouched[skipped + span / 2 - 1]) * (span / 2);
    return skipped + (luck < mutator->untouched[skipped]);
}

void genome_mutate(const Mutator *mutator, forage_rng *rng, void *genome) {
    const forage_genome *shape = &mutator->shape;
    for (size_t i = 0; (i += genes_skipped(mutator, rng)) < mutator->free_count; i++) {
        size_t gene = mutator->free_genes[i];
        gene_kind(shape, gene)->mutate(&mutator->rule, shape, gene, rng, genome);
    }
}

static void cross_at_one_point(const Mating *mating, forage_rng *rng) {
    size_t bytes = genome_bytes(mating->shape), length = mating->shape->length;
    size_t cut = forage_rng_below(rng, (uint32_t)length) * (bytes / length);
    memcpy(mating->child, mating->first, cut);
    memcpy((char *)mating->child + cut, (const char *)mating->second + cut, bytes - cut);
}

void genome_cross(const Crossover *rule, const forage_genome *shape, const void *first,
                  const void *second, forage_rng *rng, void *child) {
    const Mating mating = {rule, shape, first, second, child};
    bool cuts = rule->kind == CROSS_ONE_POINT;
    if (cuts) cross_at_one_point(&mating, rng);
    for (const Span *span = shape->index->spans; span->kind; span++)
        if (!cuts || span->kind->indivisible) span->kind->cross(&mating, *span, rng);
}

double genome_distance(const forage_genome *shape, const void *first, const void *second) {
    double sum = 0;
    for (const Span *span = shape->index->spans; span->kind; span++)
        sum += span->kind->distance(shape, *span, first, second);
    return sum;
}
