/* Reals within bounds. Those marked `log` are drawn, moved and blended by their logarithms. */
#include "genome/kinds/reals.h"

#include "base/random.h"
#include "base/wide.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const char *check(forage_gene *row) {
    if (!(row->min <= row->max && isfinite(row->max - row->min)))
        return "a min that is at most its max";
    return row->log && row->min <= 0 ? "a min above 0, as its scale is log" : NULL;
}

static double onto_scale(const forage_gene *gene, double value) {
    return gene->log ? forage_log(value) : value;
}

static double off_scale(const forage_gene *gene, double place) {
    return gene->log ? forage_exp(place) : place;
}

double real_between(const forage_gene *gene, double low, double high, forage_rng *rng) {
    double from = onto_scale(gene, low);
    return off_scale(gene, from + forage_rng_uniform(rng) * (onto_scale(gene, high) - from));
}

/* The start range says how large a gene's changes should be, unless it is a single point. */
static double natural_width(const forage_gene *gene) {
    bool point = gene->start_min == gene->start_max;
    return onto_scale(gene, point ? gene->max : gene->start_max) -
           onto_scale(gene, point ? gene->min : gene->start_min);
}

double real_mutated(const Mutation *rule, const forage_gene *gene, double value, forage_rng *rng) {
    switch (rule->kind) {
    case MUTATE_NUDGE: {
        /* In proportion to the value, as genes differ in scale; the floor lets 0 move. */
        double step = rng_bell(rng) * rule->step;
        if (gene->log) return value * forage_exp(step);
        return value + step * (fabs(value) + (gene->start_max - gene->start_min) / 1000);
    }
    case MUTATE_SCALE: {
        double u = forage_rng_uniform(rng);
        return value * (10 * u * u * u);
    }
    case MUTATE_REDRAW: return real_between(gene, gene->start_min, gene->start_max, rng);
    default: {
        double step = forage_rng_normal(rng) * rule->step * natural_width(gene);
        return gene->log ? value * forage_exp(step) : value + step;
    }
    }
}

static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    const forage_gene *row = &shape->genes[gene];
    double *value = (double *)genome + gene;
    *value = clamp(real_mutated(rule, row, *value, rng), row->min, row->max);
}

static void draw(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome) {
    for (size_t gene = span.first; gene < span.end; gene++) {
        ((double *)genome)[gene] = shape->genes[gene].start_min;
        if (!shape->genes[gene].held) mutate(&(Mutation){MUTATE_REDRAW}, shape, gene, rng, genome);
    }
}

void cross_uniformly(const Mating *mating, GeneSpan span, forage_rng *rng) {
    const double *first = mating->first, *second = mating->second;
    for (size_t gene = span.first; gene < span.end; gene++)
        ((double *)mating->child)[gene] = (forage_rng_bits(rng) & 1 ? second : first)[gene];
}

/* Unlike clamp, this compiles to no branch, which would be mispredicted near a bound. */
static inline double bounded(const forage_gene *gene, double value) {
    value = gene->min > value ? gene->min : value;
    return gene->max < value ? gene->max : value;
}

/* Equal parents give their very value, on either scale. */
static inline double mixed(const forage_gene *gene, double first, double second, double share) {
    return bounded(gene, gene->log ? second * forage_pow(first / second, share)
                                   : second + share * (first - second));
}

static double share_at(const Crossover *rule, forage_rng rng, size_t draw) {
    rng.state += draw * FORAGE_RNG_STRIDE;
    return blend_share(rule, &rng);
}

WIDE static void blend_unbounded(Crossover rule, forage_rng rng, const double *first,
                                 const double *second, size_t count, double *restrict child) {
    for (size_t i = 0; i < count; i++)
        child[i] = second[i] + share_at(&rule, rng, i) * (first[i] - second[i]);
}

static void blend(const Mating *mating, GeneSpan span, forage_rng *rng) {
    const double *first = (const double *)mating->first + span.first;
    const double *second = (const double *)mating->second + span.first;
    const forage_gene *genes = mating->shape->genes + span.first;
    double *child = (double *)mating->child + span.first;
    size_t count = span.end - span.first;
    blend_unbounded(*mating->rule, *rng, first, second, count, child);
    for (size_t i = 0; i < count; i++)
        child[i] = __builtin_expect(genes[i].log, 0)
                       ? mixed(&genes[i], first[i], second[i], share_at(mating->rule, *rng, i))
                       : bounded(&genes[i], child[i]);
    rng->state += count * FORAGE_RNG_STRIDE;
}

/* Simulated binary crossover (Deb and Agrawal, 1995) on half the genes: the two children lie
 * either side of their parents' mean, mostly near the parents. Its index is 15, as is usual, which
 * makes the power a 16th root. */
static void cross_as_binary(const Mating *mating, GeneSpan span, forage_rng *rng) {
    const double *first = mating->first, *second = mating->second;
    double *child = mating->child;
    memcpy(child + span.first, first + span.first, (span.end - span.first) * sizeof *child);
    /* No branch here depends on a coin, as half of them would be mispredicted. */
    for (size_t block = span.first; block < span.end; block += 64) {
        uint64_t coins = forage_rng_bits(rng) >> (64 - min_size(span.end - block, 64));
        for (; coins; coins &= coins - 1) {
            size_t gene = block + (size_t)__builtin_ctzll(coins);
            uint64_t bits = forage_rng_bits(rng);
            double root = sqrt(sqrt(sqrt(sqrt((double)((bits >> 11) + 1) * 0x1p-53))));
            const double spreads[] = {root, -root, 1 / root, -1 / root};
            child[gene] = mixed(&mating->shape->genes[gene], first[gene], second[gene],
                                (1 + spreads[bits & 3]) / 2);
        }
    }
}

static void cross(const Mating *mating, GeneSpan span, forage_rng *rng) {
    if (mating->rule->kind == CROSS_BLEND) blend(mating, span, rng);
    else if (mating->rule->kind == CROSS_SBX) cross_as_binary(mating, span, rng);
    else cross_uniformly(mating, span, rng);
}

WIDE static double sum_apart(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(a[i]) + fabs(b[i]);
        sum += fabs(a[i] - b[i]) / (size + (size == 0));
    }
    return sum;
}

static double distance(const forage_genome *shape, GeneSpan span, const void *first,
                       const void *second) {
    (void)shape;
    return sum_apart((const double *)first + span.first, (const double *)second + span.first,
                     span.end - span.first);
}

static bool validate(const forage_genome *shape, GeneSpan span, const void *genome,
                     forage_error *error) {
    const double *values = genome;
    for (size_t gene = span.first; gene < span.end; gene++) {
        const forage_gene *row = &shape->genes[gene];
        if (!(values[gene] >= row->min && values[gene] <= row->max))
            return bad_input(error, "the gene '%s' is %s, but must be from %s to %s", row->name,
                             number_text(values[gene]).text, number_text(row->min).text,
                             number_text(row->max).text);
    }
    return true;
}

bool reals_read(const forage_genome *shape, GeneSpan span, const Word *words, void *genome,
                forage_error *error) {
    for (size_t gene = span.first; gene < span.end; gene++, words++)
        if (!parse_number(words->plain, words->length, (double *)genome + gene))
            return bad_input(error, "the gene '%s' needs a number, not '%.*s'",
                             shape->genes[gene].name, (int)min_size(words->length, 24),
                             words->typed);
    return true;
}

static void print(const forage_genome *shape, size_t gene, const void *genome, FILE *out) {
    (void)shape;
    fprintf(out, "%.17g", ((const double *)genome)[gene]);
}

json_t *real_json(const forage_genome *shape, size_t gene, const void *genome) {
    (void)shape;
    return json_real(((const double *)genome)[gene]);
}

const GeneKind real_kind = {.name = "real",
                            .check = check,
                            .draw = draw,
                            .mutate = mutate,
                            .cross = cross,
                            .distance = distance,
                            .validate = validate,
                            .read = reals_read,
                            .print = print,
                            .json = real_json};
