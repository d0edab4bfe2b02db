/* Integers, and reals that go in steps: moved and blended as reals are, and then rounded. */
#include "genome/kinds/integers.h"

#include "genome/kinds/reals.h"

#include <forage/toolkit.h>
#include <math.h>

static bool is_whole(double value) { return value == floor(value) && fabs(value) <= 0x1p53; }

static const char *check(forage_gene *row) {
    bool whole = is_whole(row->min) && is_whole(row->max) && is_whole(row->start_min) &&
                 is_whole(row->start_max) && is_whole(row->step);
    return whole ? real_kind.check(row)
                 : "whole numbers, up to 2^53, for its bounds, start and step";
}

static double drawn(const forage_gene *gene, forage_rng *rng) {
    double value = real_between(gene, gene->start_min, gene->start_max + gene_unit(gene), rng);
    value = gene->step > 0 ? gene_nearest(gene, value - gene->step / 2) : floor(value);
    return clamp(value, gene->start_min, gene->start_max) + 0.0; /* not -0 */
}

void integers_draw(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome) {
    for (size_t gene = span.first; gene < span.end; gene++)
        ((double *)genome)[gene] = drawn(&shape->genes[gene], rng);
}

/* A step too short to reach another value is made just long enough, and turns round at a bound. */
static double stepped(const forage_gene *gene, double from, double toward) {
    double to = gene_nearest(gene, toward);
    if (to != from) return to;
    bool up = from == gene->min || (toward > from && from < gene->max);
    return gene_nearest(gene, up ? from + gene_unit(gene) : from - gene_unit(gene));
}

static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    const forage_gene *row = &shape->genes[gene];
    double *value = (double *)genome + gene;
    *value = rule->kind == MUTATE_REDRAW
                 ? drawn(row, rng)
                 : stepped(row, *value, real_mutated(rule, row, *value, rng));
}

static void cross(const Mating *mating, GeneSpan span, forage_rng *rng) {
    real_kind.cross(mating, span, rng);
    double *child = mating->child;
    for (size_t gene = span.first; gene < span.end; gene++)
        child[gene] = gene_nearest(&mating->shape->genes[gene], child[gene]);
}

static double distance(const forage_genome *shape, GeneSpan span, const void *first,
                       const void *second) {
    const double *a = first, *b = second;
    double sum = 0;
    for (size_t i = span.first; i < span.end; i++)
        if (a[i] != b[i]) sum += fabs(a[i] - b[i]) / (shape->genes[i].max - shape->genes[i].min);
    return sum;
}

bool integers_validate(const forage_genome *shape, GeneSpan span, const void *genome,
                       forage_error *error) {
    const double *values = genome;
    if (!real_kind.validate(shape, span, genome, error)) return false;
    for (size_t gene = span.first; gene < span.end; gene++) {
        const forage_gene *row = &shape->genes[gene];
        double nearest = gene_nearest(row, values[gene]);
        if (values[gene] == nearest) continue;
        if (row->step > 0)
            return bad_input(error, "the gene '%s' is %s, but goes in steps of %s, such as %s",
                             row->name, number_text(values[gene]).text, number_text(row->step).text,
                             number_text(nearest).text);
        return bad_input(error, "the gene '%s' is %s, but must be a whole number", row->name,
                         number_text(values[gene]).text);
    }
    return true;
}

void integer_print(const forage_genome *shape, size_t gene, const void *genome, FILE *out) {
    (void)shape;
    fprintf(out, "%lld", (long long)((const double *)genome)[gene]);
}

json_t *integer_json(const forage_genome *shape, size_t gene, const void *genome) {
    (void)shape;
    return json_integer((json_int_t)((const double *)genome)[gene]);
}

const GeneKind integer_kind = {.name = "integer",
                               .check = check,
                               .draw = integers_draw,
                               .mutate = mutate,
                               .cross = cross,
                               .distance = distance,
                               .validate = integers_validate,
                               .read = reals_read,
                               .print = integer_print,
                               .json = integer_json};

static const char *check_stepped(forage_gene *row) { return real_kind.check(row); }

static void print_stepped(const forage_genome *shape, size_t gene, const void *genome, FILE *out) {
    (void)shape;
    fputs(number_text(((const double *)genome)[gene]).text, out);
}

const GeneKind stepped_kind = {.name = "real",
                               .check = check_stepped,
                               .draw = integers_draw,
                               .mutate = mutate,
                               .cross = cross,
                               .distance = distance,
                               .validate = integers_validate,
                               .read = reals_read,
                               .print = print_stepped,
                               .json = real_json};
