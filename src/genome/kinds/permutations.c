/* Permutations: an array that holds 0 to count - 1 in some order. A held one is in rising order. */
#include "genome/kinds/integers.h"
#include "genome/kinds/reals.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const char *check(forage_gene *row) {
    row->min = row->start_min = row->start_max = 0;
    row->max = (double)row->count - 1;
    row->held |= row->count == 1;
    return row->count && !row->log ? NULL : "a count and no log scale, as it is a permutation";
}

static void draw(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome) {
    double *order = (double *)genome + span.first;
    for (uint32_t i = 0; i < span.end - span.first; i++) {
        uint32_t place = shape->genes[span.first].held ? i : forage_rng_below(rng, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

static void swap(double *a, double *b) {
    double kept = *a;
    *a = *b;
    *b = kept;
}

/* The gene and another trade places; but for a redraw, so do those between: an inversion. */
static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    GeneSpan span = gene_row(shape, gene)->span;
    size_t other = span.first + forage_rng_below(rng, (uint32_t)(span.end - span.first - 1));
    other += other >= gene;
    double *low = (double *)genome + min_size(gene, other);
    double *high = (double *)genome + max_size(gene, other);
    do swap(low++, high--);
    while (rule->kind != MUTATE_REDRAW && low < high);
}

/* Order crossover: some places keep the first parent's items, and the other items fill the rest
 * in the order that they have in the second. */
static void cross(const Mating *mating, GeneSpan span, forage_rng *rng) {
    uint32_t count = (uint32_t)(span.end - span.first);
    const double *first = (const double *)mating->first + span.first;
    const double *second = (const double *)mating->second + span.first;
    double *child = (double *)mating->child + span.first;
    CrossoverKind kind = mating->rule->kind;
    size_t cut = forage_rng_below(rng, count + 1);
    size_t other_cut = kind == CROSS_ONE_POINT ? 0 : forage_rng_below(rng, count + 1);
    AUTO_FREE bool *kept = allocate(count, sizeof *kept); /* by item */
    for (size_t place = 0; place < count; place++)
        kept[(size_t)first[place]] =
            kind == CROSS_UNIFORM ? forage_rng_bits(rng) & 1 : (place < cut) != (place < other_cut);
    for (size_t place = 0; place < count; place++) {
        child[place] = first[place];
        if (kept[(size_t)first[place]]) continue;
        while (kept[(size_t)*second]) second++;
        child[place] = *second++;
    }
}

/* The neighbours in one that are not neighbours in the other. */
static double distance(const forage_genome *shape, GeneSpan span, const void *first,
                       const void *second) {
    (void)shape;
    const double *a = first, *b = second;
    AUTO_FREE double *place_in_b = allocate(span.end - span.first, sizeof *place_in_b);
    for (size_t i = span.first; i < span.end; i++) place_in_b[(size_t)b[i]] = (double)i;
    double parted = 0;
    for (size_t i = span.first + 1; i < span.end; i++)
        parted += fabs(place_in_b[(size_t)a[i]] - place_in_b[(size_t)a[i - 1]]) != 1;
    return parted;
}

static bool validate(const forage_genome *shape, GeneSpan span, const void *genome,
                     forage_error *error) {
    if (!integers_validate(shape, span, genome, error)) return false;
    AUTO_FREE bool *seen = allocate(span.end - span.first, sizeof *seen);
    for (size_t gene = span.first; gene < span.end; gene++) {
        size_t item = (size_t)((const double *)genome)[gene];
        if (seen[item])
            return bad_input(error, "the permutation '%s' holds %zu twice",
                             gene_row(shape, gene)->declared.name, item);
        seen[item] = true;
    }
    return true;
}

const GeneKind permutation_kind = {.name = "permutation",
                                   .check = check,
                                   .draw = draw,
                                   .mutate = mutate,
                                   .cross = cross,
                                   .distance = distance,
                                   .validate = validate,
                                   .read = reals_read,
                                   .print = integer_print,
                                   .json = integer_json,
                                   .indivisible = true};
