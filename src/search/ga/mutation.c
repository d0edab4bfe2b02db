#include "search/ga/mutation.h"

#include "base/maths.h"
#include "base/random.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lists the gene's alleles and sets its fixed value. Returns whether it can change. */
static bool describe_gene(const forage_genome *shape, FreeGene *gene, void *fixed_genes) {
    if (!shape->digits) {
        ((double *)fixed_genes)[gene->index] = shape->genes[gene->index].start_min;
        return !shape->genes[gene->index].held;
    }
    for (int digit = 0; digit < shape->digits; digit++)
        if (!shape->alleles || shape->alleles[gene->index] >> digit & 1)
            gene->alleles[gene->allele_count++] = (uint8_t)digit;
    ((uint8_t *)fixed_genes)[gene->index] = gene->alleles[0];
    return gene->allele_count > 1;
}

Mutator mutator_new(const Mutation *rule, const forage_genome *shape) {
    Mutator mutator = {.rule = *rule,
                       .shape = *shape,
                       .free_genes = allocate(shape->length, sizeof(FreeGene)),
                       .untouched = allocate(shape->length, sizeof(double)),
                       .fixed_genes = allocate(1, genome_bytes(shape))};
    double untouched = 1;
    for (uint32_t index = 0; index < shape->length; index++) {
        FreeGene gene = {.index = index};
        if (describe_gene(shape, &gene, mutator.fixed_genes))
            mutator.free_genes[mutator.free_count++] = gene;
        mutator.untouched[index] = untouched *= 1 - rule->rate;
    }
    return mutator;
}

void mutator_free(Mutator *mutator) {
    free(mutator->free_genes);
    free(mutator->untouched);
    free(mutator->fixed_genes);
}

static double changed_real(const Mutation *rule, const forage_gene *gene, double value,
                           forage_rng *rng) {
    bool own_start = gene->start_min != 0 || gene->start_max != 0;
    double low = own_start ? gene->start_min : gene->min;
    double width = (own_start ? gene->start_max : gene->max) - low;
    if (rule->kind == MUTATE_NUDGE) {
        /* In proportion to the value, as genes differ in scale; the floor lets 0 move. */
        value += rng_bell(rng) * rule->step * (fabs(value) + width / 1000);
    } else {
        double u = forage_rng_uniform(rng);
        value = rule->kind == MUTATE_SCALE ? value * (10 * u * u * u) : low + u * width;
    }
    return clamp(value, gene->min, gene->max);
}

static void change_gene(const Mutator *mutator, const Mutation *rule, const FreeGene *gene,
                        forage_rng *rng, void *genome) {
    if (mutator->shape.digits) {
        ((uint8_t *)genome)[gene->index] = gene->alleles[forage_rng_below(rng, gene->allele_count)];
    } else {
        double *value = (double *)genome + gene->index;
        *value = changed_real(rule, &mutator->shape.genes[gene->index], *value, rng);
    }
}

void random_genome(const Mutator *mutator, forage_rng *rng, void *genome) {
    static const Mutation redraw = {.kind = MUTATE_REDRAW};
    memcpy(genome, mutator->fixed_genes, genome_bytes(&mutator->shape));
    for (size_t i = 0; i < mutator->free_count; i++)
        change_gene(mutator, &redraw, &mutator->free_genes[i], rng, genome);
}

/* How many genes escape before the next mutation: one draw in place of one a gene. */
static size_t genes_skipped(const Mutator *mutator, forage_rng *rng) {
    double luck = forage_rng_uniform(rng);
    size_t skipped = 0;
    for (size_t span = mutator->free_count; span > 1; span -= span / 2)
        skipped += (luck < mutator->untouched[skipped + span / 2 - 1]) * (span / 2);
    return skipped + (luck < mutator->untouched[skipped]);
}

void mutate(const Mutator *mutator, forage_rng *rng, void *genome) {
    for (size_t i = 0; (i += genes_skipped(mutator, rng)) < mutator->free_count; i++)
        change_gene(mutator, &mutator->rule, &mutator->free_genes[i], rng, genome);
}
