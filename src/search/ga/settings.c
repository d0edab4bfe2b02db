#include "search/ga/settings.h"

#include "base/settings.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <math.h>

/* In the order of their enumerations. */
static const char *const selections[] = {"tournament", "roulette", "rank", "threshold", NULL};
static const char *const crossovers[] = {"one-point", "uniform", "blend", NULL};
static const char *const mutations[] = {"redraw", "scale", "nudge", NULL};
static const char *const survivals[] = {"generational", "plus", NULL};
static const char *const parent_fitnesses[] = {"replay", "keep", NULL};

const forage_setting ga_settings[] = {
    {"island-size", FORAGE_INTEGER, NULL, "breed apart in islands of at least this many", 2, 1e7},
    {"refound-every", FORAGE_INTEGER, NULL, "generations after which weak islands become hybrids",
     1, 1e9},
    {"merge-at", FORAGE_INTEGER, NULL, "the generation at which the islands merge", 1, 1e9},
    {"selection", FORAGE_CHOICE, "tournament", "how parents are chosen", .choices = selections},
    {"tournament-size", FORAGE_INTEGER, "4", "genomes in a tournament", 1, 1e4},
    {"threshold-low", FORAGE_REAL, NULL, "threshold selection's lowest bar, at first",
     -THRESHOLD_LIMIT, THRESHOLD_LIMIT},
    {"threshold-high", FORAGE_REAL, NULL, "threshold selection's highest bar", -THRESHOLD_LIMIT,
     THRESHOLD_LIMIT},
    {"crossover", FORAGE_CHOICE, NULL, "how two parents are mixed", .choices = crossovers},
    {"blend-weight", FORAGE_REAL, NULL, "the first parent's share in a blend", 0, 1},
    {"blend-spread", FORAGE_REAL, NULL, "how far each gene's share may lie from that", 0, 10},
    {"mutation", FORAGE_CHOICE, NULL, "what a mutation does to a gene", .choices = mutations},
    {"mutation-rate", FORAGE_REAL, NULL, "the chance that a gene mutates", 0, 1},
    {"mutation-step", FORAGE_REAL, NULL, "a nudge's size, relative to the gene", 0, 10},
    {"survival", FORAGE_CHOICE, "generational", "children replace parents, or compete with them",
     .choices = survivals},
    {"parent-fitness", FORAGE_CHOICE, "replay", "whether competing parents play again",
     .choices = parent_fitnesses},
    {0}};

static void suggest_for_shape(forage_settings *settings, const forage_genome *shape) {
    forage_suggest(settings, "population", 100);
    forage_suggest_choice(settings, "crossover", shape->digits ? "uniform" : "blend");
    forage_suggest_choice(settings, "mutation", shape->digits ? "redraw" : "nudge");
    forage_suggest(settings, "mutation-rate", fmin(0.25, 2 / (double)shape->length));
    if (shape->digits) return;
    forage_suggest(settings, "blend-weight", 0.5);
    forage_suggest(settings, "blend-spread", 1);
    forage_suggest(settings, "mutation-step", 0.3);
}

static int choice(const forage_settings *settings, const char *name, const char *const *choices) {
    return name_index(choices, forage_settings_text(settings, name));
}

static bool parents_play_again(const forage_settings *settings) {
    return forage_settings_is(settings, "survival", "plus") &&
           forage_settings_is(settings, "parent-fitness", "replay");
}

static Selection selection_of(const forage_settings *settings) {
    return (Selection){(SelectionKind)choice(settings, "selection", selections),
                       (size_t)forage_settings_integer(settings, "tournament-size"),
                       round(forage_settings_real(settings, "threshold-low")),
                       round(forage_settings_real(settings, "threshold-high"))};
}

static bool check_operators(const forage_settings *settings, const forage_genome *shape,
                            forage_error *error) {
    if (shape->digits && forage_settings_is(settings, "crossover", "blend"))
        return bad_input(error, "--crossover blend needs real genes, and this game's are digits; "
                                "use uniform or one-point");
    return !shape->digits || forage_settings_is(settings, "mutation", "redraw") ||
           bad_input(error,
                     "--mutation %s needs real genes, and this game's are digits; use redraw",
                     forage_settings_text(settings, "mutation"));
}

static bool check_selection(const forage_settings *settings, forage_error *error) {
    Selection selection = selection_of(settings);
    if (selection.kind != SELECT_THRESHOLD) return true;
    if (!forage_settings_count(settings, "threshold-low") ||
        !forage_settings_count(settings, "threshold-high"))
        return bad_input(error, "--selection threshold needs --threshold-low and --threshold-high "
                                "for this game");
    return selection.threshold_low <= selection.threshold_high ||
           bad_input(error, "--threshold-low must not be above --threshold-high");
}

bool ga_prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                forage_error *error) {
    (void)plan;
    suggest_for_shape(settings, &problem->shape);
    return settings_complete(ga_settings, settings, error) &&
           check_operators(settings, &problem->shape, error) && check_selection(settings, error);
}

Ga ga_open(const forage_settings *settings, const Problem *problem) {
    Mutation mutation = {(MutationKind)choice(settings, "mutation", mutations),
                         forage_settings_real(settings, "mutation-rate"),
                         forage_settings_real(settings, "mutation-step")};
    return (Ga){.shape = problem->shape,
                .seed = problem->seed,
                .population = (size_t)forage_settings_real(settings, "population"),
                .island_size = (size_t)forage_settings_integer(settings, "island-size"),
                .refound_every = forage_settings_integer(settings, "refound-every"),
                .merge_at = forage_settings_integer(settings, "merge-at"),
                .selection = selection_of(settings),
                .crossover = {(CrossoverKind)choice(settings, "crossover", crossovers),
                              forage_settings_real(settings, "blend-weight"),
                              forage_settings_real(settings, "blend-spread")},
                .mutator = mutator_new(&mutation, &problem->shape),
                .survival = (Survival)choice(settings, "survival", survivals),
                .replay_parents = parents_play_again(settings)};
}

void ga_close(Ga *ga) {
    mutator_free(&ga->mutator);
    *ga = (Ga){0};
}

size_t ga_players(const forage_settings *settings) {
    size_t population = (size_t)forage_settings_real(settings, "population");
    return parents_play_again(settings) ? 2 * population : population;
}
