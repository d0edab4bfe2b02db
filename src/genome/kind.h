/* What a kind of gene provides, and how an opened shape finds each gene's kind. */
#ifndef GENOME_KIND_H
#define GENOME_KIND_H

#include "genome/declaration.h"
#include "genome/genome.h"
#include "genome/rules.h"

#include <forage/random.h>
#include <stdio.h>

typedef struct GeneKind GeneKind;

/* Neighbouring genes of one kind. */
typedef struct {
    const GeneKind *kind;
    size_t first, end;
} GeneSpan;

typedef struct {
    const Crossover *rule;
    const forage_genome *shape;
    const void *first, *second;
    void *child;
} Mating;

static inline double blend_share(const Crossover *rule, forage_rng *rng) {
    return rule->blend_weight + rule->blend_spread * (2 * forage_rng_uniform(rng) - 1);
}

/* One value in a genome's text: as it was typed, and with plain signs and decimal points. */
typedef struct {
    const char *typed, *plain;
    size_t length;
} Word;

/* Genomes are passed whole; `gene` and `span` say which part is meant. */
struct GeneKind {
    const char *name;
    bool indivisible; /* an array's genes depend on each other, so it is a span of its own */

    /* Fills in the bounds that the kind implies. Returns what the row lacks, or NULL. */
    const char *(*check)(forage_gene *row);

    void (*draw)(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome);
    void (*mutate)(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome);
    /* Only an indivisible kind is asked to cut at points. */
    void (*cross)(const Mating *mating, GeneSpan span, forage_rng *rng);
    double (*distance)(const forage_genome *shape, GeneSpan span, const void *a, const void *b);

    bool (*validate)(const forage_genome *shape, GeneSpan span, const void *genome,
                     forage_error *error);
    /* From the span's words, the first of which is words[0]. The values are validated afterwards.
     */
    bool (*read)(const forage_genome *shape, GeneSpan span, const Word *words, void *genome,
                 forage_error *error);
    void (*print)(const forage_genome *shape, size_t gene, const void *genome, FILE *out);
    json_t *(*json)(const forage_genome *shape, size_t gene, const void *genome);
};

extern const GeneKind digit_kind, real_kind, stepped_kind, integer_kind, choice_kind,
    permutation_kind;

/* By forage_gene_type, and NULL-terminated. */
extern const GeneKind *const gene_kinds[];

/* A row as it was declared, with the numbers of its first gene, and its genes. */
typedef struct {
    forage_gene declared;
    GeneSpan span;
} Row;

/* The digits that a gene may take, in one word so that it fills one lane of a vector: four bits
 * each from the lowest up, then their count, and then how many genes before it have a choice. */
typedef uint64_t Alleles;

struct forage_gene_index {
    size_t row_count, span_count;
    Row *rows;
    GeneSpan *spans;  /* and then one with no kind */
    uint32_t *row_of; /* each gene's */
    Alleles *alleles; /* each digit's, and then one with none */
    forage_gene *genes;
    char *names; /* of the arrays' genes */
    bool needs_settling;
    const forage_gene *without_start;
    Declaration declaration; /* what a shape from a description would otherwise borrow */
};

static inline const Row *gene_row(const forage_genome *shape, size_t gene) {
    return &shape->index->rows[shape->index->row_of[gene]];
}

/* Where a gene lies while it is not active. */
double gene_rest(const forage_genome *shape, size_t gene);
/* Puts each such gene there. */
void genome_rest(const forage_genome *shape, double *genome);

static inline const GeneKind *gene_kind(const forage_genome *shape, size_t gene) {
    return gene_row(shape, gene)->span.kind;
}

#endif
