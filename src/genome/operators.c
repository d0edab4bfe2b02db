#include "genome/operators.h"

#include "base/hash.h"
#include "base/wide.h"
#include "genome/kinds/digits.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

void genome_draw(const forage_genome *shape, forage_rng *rng, void *genome) {
    for (const GeneSpan *span = shape->index->spans; span->kind; span++)
        span->kind->draw(shape, *span, rng, genome);
}

Mutator mutator_new(const Mutation *rule, const forage_genome *shape) {
    Mutator mutator = {.rule = *rule,
                       .shape = *shape,
                       .free_genes = allocate(shape->length, sizeof(uint32_t)),
                       .untouched = allocate(shape->length + 1, sizeof(double)),
                       .guide = allocate(GUIDE_STEPS + 1, sizeof(uint32_t))};
    double untouched = 1;
    for (uint32_t gene = 0; gene < shape->length; gene++) {
        /* A gene with one value keeps its turn, so that stored runs continue as they began. */
        if (shape->digits ? gene_is_free(shape, gene) : !shape->genes[gene].held)
            mutator.free_genes[mutator.free_count++] = gene;
        mutator.untouched[gene] = untouched *= 1 - rule->rate;
    }
    uint32_t escaped = 0;
    for (size_t step = GUIDE_STEPS; step--; mutator.guide[step] = escaped)
        while (escaped < mutator.free_count &&
               (double)step / GUIDE_STEPS < mutator.untouched[escaped])
            escaped++;
    return mutator;
}

void mutator_free(Mutator *mutator) {
    free(mutator->free_genes);
    free(mutator->untouched);
    free(mutator->guide);
}

/* How many genes escape before the next mutation: one draw in place of one a gene. The guide
 * mostly leaves two answers at most. */
WIDE_PART size_t genes_skipped(const Mutator *mutator, forage_rng *rng) {
    size_t step = forage_rng_peek(*rng, 0) / (UINT64_MAX / GUIDE_STEPS + 1);
    double luck = forage_rng_uniform(rng);
    size_t skipped = mutator->guide[step + 1];
    for (size_t span = mutator->guide[step] - skipped; span > 1; span -= span / 2)
        skipped += (luck < mutator->untouched[skipped + span / 2 - 1]) * (span / 2);
    return skipped + (luck < mutator->untouched[skipped]);
}

static void mutate_free_gene(const Mutator *mutator, size_t place, forage_rng *rng, void *genome) {
    size_t gene = mutator->free_genes[place];
    gene_kind(&mutator->shape, gene)->mutate(&mutator->rule, &mutator->shape, gene, rng, genome);
}

/* The genomes take turns, a mutation each, and drop out as they end. One at a time, the CPU would
 * wait for each draw, and guess each end wrongly. */
WIDE static void mutate_in_turns(const Mutator *shared, forage_rng *rngs, void *const *genomes,
                                 size_t count) {
    const Mutator mutator = *shared;
    const Alleles *alleles = mutator.shape.index->alleles;
    struct {
        uint32_t genome, place;
    } turns[MOST_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) turns[i].genome = i, turns[i].place = 0;
    while (count) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t genome = turns[i].genome;
            size_t place = turns[i].place + genes_skipped(&mutator, &rngs[genome]);
            turns[left].genome = genome, turns[left].place = (uint32_t)place;
            left += place < mutator.free_count;
        }
        count = left;
        for (size_t i = 0; alleles && i < count; i++) {
            uint32_t genome = turns[i].genome, gene = mutator.free_genes[turns[i].place++];
            ((uint8_t *)genomes[genome])[gene] = draw_allele(alleles[gene], &rngs[genome]);
        }
        for (size_t i = 0; !alleles && i < count; i++)
            mutate_free_gene(shared, turns[i].place++, &rngs[turns[i].genome],
                             genomes[turns[i].genome]);
    }
}

void genomes_mutate(const Mutator *mutator, forage_rng *rngs, void *const *genomes, size_t count) {
    mutate_in_turns(mutator, rngs, genomes, count);
}

void genome_mutate(const Mutator *mutator, forage_rng *rng, void *genome) {
    genomes_mutate(mutator, rng, &genome, 1);
}

void genome_mutate_once(const Mutator *mutator, forage_rng *rng, void *genome) {
    if (mutator->free_count)
        mutate_free_gene(mutator, forage_rng_below(rng, (uint32_t)mutator->free_count), rng,
                         genome);
}

/* The child takes the second parent's genes between two points, or from one point on. */
static void cross_at_points(const Mating *mating, forage_rng *rng) {
    size_t bytes = genome_bytes(mating->shape), length = mating->shape->length;
    size_t cut = forage_rng_below(rng, (uint32_t)length), other_cut = length;
    if (mating->rule->kind == CROSS_TWO_POINT) {
        other_cut = forage_rng_below(rng, (uint32_t)length);
        other_cut += other_cut >= cut;
    }
    size_t from = min_size(cut, other_cut) * (bytes / length);
    size_t to = max_size(cut, other_cut) * (bytes / length);
    memcpy(mating->child, mating->first, bytes);
    memcpy((char *)mating->child + from, (const char *)mating->second + from, to - from);
}

void genome_cross(const Crossover *rule, const forage_genome *shape, const void *first,
                  const void *second, forage_rng *rng, void *child) {
    if (rule->kind == CROSS_NONE) {
        memcpy(child, first, genome_bytes(shape));
        return;
    }
    Crossover one_share = {CROSS_BLEND};
    if (rule->kind == CROSS_LINE) {
        one_share.blend_weight = blend_share(rule, rng);
        rule = &one_share;
    }
    const Mating mating = {rule, shape, first, second, child};
    bool cuts = rule->kind == CROSS_ONE_POINT || rule->kind == CROSS_TWO_POINT;
    if (cuts) cross_at_points(&mating, rng);
    for (const GeneSpan *span = shape->index->spans; span->kind; span++)
        if (!cuts || span->kind->indivisible) span->kind->cross(&mating, *span, rng);
}

void genome_cross_both_ways(const Crossover *rule, const forage_genome *shape, const void *first,
                            const void *second, forage_rng *rng, void *children) {
    uint8_t *twin = (uint8_t *)children + genome_bytes(shape);
    if (shape->digits && rule->kind == CROSS_UNIFORM) {
        digits_mix(first, second, shape->length, rng, children, twin);
        return;
    }
    forage_rng same = *rng;
    genome_cross(rule, shape, first, second, &same, children);
    genome_cross(rule, shape, second, first, rng, twin);
}

typedef struct {
    double value;
    const uint8_t *gene;
} Vote;

static int lower_first(const void *left, const void *right) {
    const Vote *a = left, *b = right;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->gene > b->gene) - (a->gene < b->gene);
}

void genome_consensus(const forage_genome *shape, const void *genomes, size_t count,
                      void *consensus) {
    size_t bytes = genome_bytes(shape), gene_bytes = bytes / shape->length;
    AUTO_FREE Vote *votes = allocate(count, sizeof *votes);
    for (size_t gene = 0; gene < shape->length; gene++) {
        size_t voters = gene_kind(shape, gene)->indivisible ? 1 : count;
        for (size_t i = 0; i < voters; i++) {
            const uint8_t *genome = (const uint8_t *)genomes + i * bytes;
            votes[i] = (Vote){gene_number(shape, genome, gene), genome + gene * gene_bytes};
        }
        qsort(votes, voters, sizeof *votes, lower_first);
        memcpy((uint8_t *)consensus + gene * gene_bytes, votes[voters / 2].gene, gene_bytes);
    }
}

uint64_t genome_pattern(const forage_genome *shape, const void *genome) {
    size_t gene_bytes = genome_bytes(shape) / shape->length;
    uint64_t hash = 0;
    for (const GeneSpan *span = shape->index->spans; span->kind; span++)
        if (span->kind != &real_kind)
            hash = hash_bytes(hash, (const char *)genome + span->first * gene_bytes,
                              (span->end - span->first) * gene_bytes);
    return hash;
}

double genome_distance(const forage_genome *shape, const void *first, const void *second) {
    double sum = 0;
    for (const GeneSpan *span = shape->index->spans; span->kind; span++)
        sum += span->kind->distance(shape, *span, first, second);
    return sum;
}
