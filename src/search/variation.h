/* Crossover and mutation, with their settings: how a search that breeds gets two parents' children.
 */
#ifndef SEARCH_VARIATION_H
#define SEARCH_VARIATION_H

#include "genome/operators.h"
#include "search/search.h"

#include <forage/settings.h>

extern const char *const crossover_names[], *const mutation_names[], *const clone_names[];

/* Rows for a search's table of settings. */
/* clang-format off */
#define VARIATION_SETTINGS                                                                         \
    {"crossover", FORAGE_CHOICE, NULL, "how two parents are mixed", .choices = crossover_names},   \
    {"crossover-rate", FORAGE_REAL, "1", "the chance that they are mixed, not copied", 0, 1},      \
    {"blend-weight", FORAGE_REAL, NULL, "the first parent's share in a blend", 0, 1},              \
    {"blend-spread", FORAGE_REAL, NULL, "how far each gene's share may lie from that", 0, 10},     \
    {"mutation", FORAGE_CHOICE, NULL, "what a mutation does to a gene",                            \
     .choices = mutation_names},                                                                   \
    {"mutation-rate", FORAGE_REAL, NULL, "the chance that a gene mutates", 0, 1},                  \
    {"mutation-step", FORAGE_REAL, NULL,                                                           \
     "a step's size, relative to the start range (gaussian) or the gene (nudge)", 0, 10},          \
    {"clones", FORAGE_CHOICE, "allow", "what becomes of a child that equals a parent",             \
     .choices = clone_names}
/* clang-format on */

typedef struct {
    Crossover crossover;
    double crossover_rate;
    Mutator mutator; /* and the shape */
    bool mutate_clones;
} Variation;

/* Suggests operators that suit the genes; `for_numbers` is the crossover for reals and integers. */
void variation_suggest(forage_settings *settings, const forage_genome *shape,
                       CrossoverKind for_numbers);
/* Whether the operators of complete settings have genes to work on. */
bool variation_check(const forage_settings *settings, const forage_genome *shape,
                     forage_error *error);

Variation variation_open(const forage_settings *settings, const forage_genome *shape);
void variation_close(Variation *variation);

/* Fills a batch of generation 0 with the founders and then mutants of them; with no founders, with
 * random genomes. It makes the members from `made` to `end`. */
void variation_found(const Variation *variation, uint64_t seed, const Round *round,
                     const Population *founders, const Population *first, size_t made, size_t end);

/* A blend or a line gives one child; the others give two, which are each other's complement. */
static inline size_t children_per_pair(const Variation *variation) {
    return variation->crossover.kind == CROSS_BLEND || variation->crossover.kind == CROSS_LINE ? 1
                                                                                               : 2;
}

typedef struct {
    const void *parents[2];
    uint8_t *children; /* one after the other */
    bool has_two;
} Couple;

/* Writes the children of up to MOST_AT_ONCE couples, each with its own generator, which is
 * used up. */
void variation_breed(const Variation *variation, const Couple *couples, forage_rng *rngs,
                     size_t count);

#endif
