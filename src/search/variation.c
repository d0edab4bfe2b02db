#include "search/variation.h"

#include "base/random.h"
#include "base/threads.h"
#include "genome/genome.h"
#include "search/origin.h"

#include <forage/toolkit.h>
#include <string.h>

/* In the order of their enumerations. */
const char *const crossover_names[] = {"one-point", "uniform", "blend", "two-point", "none",
                                       "sbx",       "order",   "line",  NULL};
const char *const mutation_names[] = {"redraw", "scale", "nudge", "gaussian", "inversion", NULL};

const char *const clone_names[] = {"allow", "mutate", NULL};

static bool has_numbers(const forage_genome *shape) {
    return shape_has(shape, FORAGE_GENE_REAL) || shape_has(shape, FORAGE_GENE_INTEGER);
}

void variation_suggest(forage_settings *settings, const forage_genome *shape,
                       CrossoverKind for_numbers) {
    bool numbers = has_numbers(shape), orders = shape_has(shape, FORAGE_GENE_PERMUTATION);
    forage_suggest_choice(settings, "crossover",
                          crossover_names[numbers  ? for_numbers
                                          : orders ? CROSS_ORDER
                                                   : CROSS_UNIFORM]);
    forage_suggest_choice(settings, "mutation",
                          mutation_names[numbers  ? MUTATE_GAUSSIAN
                                         : orders ? MUTATE_INVERSION
                                                  : MUTATE_REDRAW]);
    if (!numbers) return;
    forage_suggest(settings, "blend-weight", 0.5);
    forage_suggest(settings, "blend-spread",
                   forage_settings_is(settings, "crossover", "line") ? 1.5 : 1);
    forage_suggest(settings, "mutation-step",
                   forage_settings_is(settings, "mutation", "gaussian") ? 0.1 : 0.3);
}

static bool check_operator(const forage_settings *settings, const char *setting,
                           const forage_genome *shape, const char *for_any, forage_error *error) {
    static const char *const for_numbers[] = {"blend", "line",     "sbx", "scale",
                                              "nudge", "gaussian", NULL};
    static const char *const for_orders[] = {"order", "inversion", NULL};
    const char *name = forage_settings_text(settings, setting), *lack = NULL;
    if (name_index(for_numbers, name) >= 0 && !has_numbers(shape)) lack = "real genes or integers";
    if (name_index(for_orders, name) >= 0 && !shape_has(shape, FORAGE_GENE_PERMUTATION))
        lack = "a permutation";
    return !lack || bad_input(error, "--%s %s needs %s, and this game has none; use %s", setting,
                              name, lack, for_any);
}

bool variation_check(const forage_settings *settings, const forage_genome *shape,
                     forage_error *error) {
    return check_operator(settings, "crossover", shape, "uniform, one-point or two-point", error) &&
           check_operator(settings, "mutation", shape, "redraw", error);
}

Variation variation_open(const forage_settings *settings, const forage_genome *shape) {
    Mutation mutation = {
        (MutationKind)name_index(mutation_names, forage_settings_text(settings, "mutation")),
        forage_settings_real(settings, "mutation-rate"),
        forage_settings_real(settings, "mutation-step")};
    Crossover crossover = {
        (CrossoverKind)name_index(crossover_names, forage_settings_text(settings, "crossover")),
        forage_settings_real(settings, "blend-weight"),
        forage_settings_real(settings, "blend-spread")};
    return (Variation){crossover, forage_settings_real(settings, "crossover-rate"),
                       mutator_new(&mutation, shape),
                       forage_settings_is(settings, "clones", "mutate") && mutation.rate > 0};
}

void variation_close(Variation *variation) { mutator_free(&variation->mutator); }

typedef struct {
    const Mutator *mutator;
    forage_stream stream;
    const Population *founders, *first;
    size_t before; /* the members of earlier batches */
    size_t made;   /* of this one */
} Founding;

static void found_one(void *context, size_t task, int slot) {
    (void)slot;
    const Founding *founding = context;
    size_t index = founding->made + task;
    size_t founders = founding->founders->size, number = founding->before + index;
    forage_rng rng = forage_rng_open(founding->stream, index);
    void *genome = population_genome(founding->first, index);
    if (founders) {
        population_copy(founding->first, index, founding->founders, number % founders);
        if (number >= founders) genome_mutate(founding->mutator, &rng, genome);
    } else {
        genome_draw(&founding->mutator->shape, &rng, genome);
    }
}

void variation_found(const Variation *variation, uint64_t seed, const Round *round,
                     const Population *founders, const Population *first, size_t made, size_t end) {
    Founding founding = {&variation->mutator,
                         stream_for(seed, STREAM_FIRST_POPULATION, (uint64_t)round->batch),
                         founders,
                         first,
                         (size_t)round->batch * first->size,
                         made};
    parallel_for(round->threads, end - made, found_one, &founding);
    if (end == first->size) note_batch(first, round, ROLE_NEWCOMER, 0);
}

/* A mutation can change nothing, as at a bound, so it gets a few tries. */
static void tell_apart(const Mutator *mutator, const void *const parents[2], forage_rng *rng,
                       void *child) {
    size_t bytes = genome_bytes(&mutator->shape);
    for (int tries = 0;
         tries < 4 && (!memcmp(child, parents[0], bytes) || !memcmp(child, parents[1], bytes));
         tries++)
        genome_mutate_once(mutator, rng, child);
}

static void cross(const Variation *variation, const Couple *couple, forage_rng *rng) {
    static const Crossover copying = {CROSS_NONE};
    bool mixed =
        variation->crossover_rate == 1 || forage_rng_uniform(rng) < variation->crossover_rate;
    (couple->has_two ? genome_cross_both_ways : genome_cross)(
        mixed ? &variation->crossover : &copying, &variation->mutator.shape, couple->parents[0],
        couple->parents[1], rng, couple->children);
}

/* The first child of each couple, or the second of each that has one. */
static void mutate(const Variation *variation, const Couple *couples, forage_rng *rngs,
                   size_t count, bool second) {
    const Mutator *mutator = &variation->mutator;
    void *children[MOST_AT_ONCE];
    const Couple *of[MOST_AT_ONCE];
    size_t born = 0, offset = second ? genome_bytes(&mutator->shape) : 0;
    for (size_t i = 0; i < count; i++) {
        children[born] = couples[i].children + offset;
        of[born] = &couples[i];
        rngs[born] = rngs[i];
        born += !second || couples[i].has_two;
    }
    if (born) genomes_mutate(mutator, rngs, children, born);
    for (size_t i = 0; variation->mutate_clones && i < born; i++)
        tell_apart(mutator, of[i]->parents, &rngs[i], children[i]);
}

void variation_breed(const Variation *variation, const Couple *couples, forage_rng *rngs,
                     size_t count) {
    for (size_t i = 0; i < count; i++) cross(variation, &couples[i], &rngs[i]);
    mutate(variation, couples, rngs, count, false);
    mutate(variation, couples, rngs, count, true);
}
