#include "search/ga/settings.h"

#include "base/settings.h"
#include "genome/genome.h"
#include "search/ga/islands.h"

#include <forage/toolkit.h>
#include <math.h>

/* In the order of SelectionKind. */
static const char *const selections[] = {"tournament", "roulette", "rank", "threshold", NULL};
static const char *const survivals[] = {"generational", "plus", NULL};

const forage_setting ga_settings[] = {
    {"island-size", FORAGE_INTEGER, NULL, "breed apart in islands of at least this many", 2, 1e7},
    {"refound-every", FORAGE_INTEGER, NULL, "generations after which weak islands become hybrids",
     1, 1e9},
    {"merge-at", FORAGE_INTEGER, NULL, "the generation at which the islands merge", 1, 1e9},
    {"split-every", FORAGE_INTEGER, NULL, "generations after which they part and begin again", 2,
     1e9},
    {"selection", FORAGE_CHOICE, "tournament", "how parents are chosen", .choices = selections},
    {"tournament-size", FORAGE_INTEGER, "4", "genomes in a tournament", 1, 1e4},
    {"threshold-low", FORAGE_REAL, NULL, "threshold selection's lowest bar, at first",
     -THRESHOLD_LIMIT, THRESHOLD_LIMIT},
    {"threshold-high", FORAGE_REAL, NULL, "threshold selection's highest bar", -THRESHOLD_LIMIT,
     THRESHOLD_LIMIT},
    {"survival", FORAGE_CHOICE, "generational", "children replace parents, or compete with them",
     .choices = survivals},
    {"elite", FORAGE_INTEGER, "0", "the best parents, of each island, that stay unchanged", 0, 1e7},
    {"niche-size", FORAGE_INTEGER, NULL,
     "under plus, the most survivors that differ in reals alone", 1, 1e7},
    REEVALUATION_SETTING,
    VARIATION_SETTINGS,
    {0}};

static bool has_discrete_genes(const forage_genome *shape) {
    return shape_has(shape, FORAGE_GENE_INTEGER) || shape_has(shape, FORAGE_GENE_CHOICE) ||
           shape_has(shape, FORAGE_GENE_PERMUTATION);
}

/* A good genome is kept, and no game is spent on a copy. */
static void suggest_thrift(forage_settings *settings) {
    forage_suggest(settings, "population", 50);
    if (!forage_settings_count(settings, "elite"))
        forage_suggest_choice(settings, "survival", "plus");
    if (forage_settings_is(settings, "survival", "plus"))
        forage_suggest(settings, "tournament-size", 2);
    forage_suggest_choice(settings, "parent-fitness", "auto");
    forage_suggest_choice(settings, "clones", "mutate");
}

/* Integers, choices, orders and constraints make a landscape of steps, where a good genome is hard
 * to find again. */
static void suggest_for_steps(forage_settings *settings, const Problem *problem) {
    enum { MOST_GENES_ON_A_LINE = 8 };
    double genes = (double)problem->free_genes;
    bool orders = shape_has(&problem->shape, FORAGE_GENE_PERMUTATION);
    if (orders && !problem->costly) forage_suggest(settings, "population", 100);
    if (!problem->costly)
        forage_suggest(settings, "generations", clamp((orders ? 10 : 20) * genes, 100, 1000));
    suggest_thrift(settings);
    /* A rival choice or integer must live until its reals have been tuned. */
    if (has_discrete_genes(&problem->shape))
        forage_suggest(settings, "niche-size",
                       shape_has(&problem->shape, FORAGE_GENE_REAL)
                           ? ceil(forage_settings_real(settings, "population") / 3)
                           : 1);
    forage_suggest(settings, "mutation-rate", fmin(0.25, (orders ? 0.25 : 1) / genes));
    variation_suggest(settings, &problem->shape,
                      genes <= MOST_GENES_ON_A_LINE ? CROSS_LINE : CROSS_BLEND);
}

static void suggest(forage_settings *settings, const Problem *problem) {
    const forage_genome *shape = &problem->shape;
    if (has_discrete_genes(shape) || (!shape->digits && problem->goal.constraints))
        suggest_for_steps(settings, problem);
    else if (!shape->digits && problem->costly) suggest_thrift(settings);
    forage_suggest(settings, "population", 100);
    variation_suggest(settings, shape, CROSS_BLEND);
    /* A gaussian step never shrinks, so most children must escape it for a population to settle. */
    double mutations = forage_settings_is(settings, "mutation", "gaussian") ? 0.25 : 2;
    forage_suggest(settings, "mutation-rate", fmin(0.25, mutations / (double)shape->length));
}

static bool check_selection(const forage_settings *settings, const Selection *selection,
                            forage_error *error) {
    if (selection->kind != SELECT_THRESHOLD) return true;
    if (!forage_settings_count(settings, "threshold-low") ||
        !forage_settings_count(settings, "threshold-high"))
        return bad_input(error, "--selection threshold needs --threshold-low and --threshold-high "
                                "for this game");
    return selection->threshold_low <= selection->threshold_high ||
           bad_input(error, "--threshold-low must not be above --threshold-high");
}

static bool check_islands(const Ga *ga, forage_error *error) {
    size_t count = island_count(ga, 0), smallest = ga->population / count;
    if (ga->elite >= smallest)
        return bad_input(error, "--elite must be below the %zu genomes of %s", smallest,
                         count > 1 ? "an island" : "the population");
    return !ga->split_every || (ga->merge_at > 1 && ga->merge_at <= ga->split_every) ||
           bad_input(error, "--split-every needs a --merge-at from 2 up to itself");
}

/* In version 1, plus survival let an island's old members drive out its hybrids. */
static int version_of(const Ga *ga) {
    return ga->plus_survival && refounding_is_due(ga, ga->refound_every) ? 2 : 1;
}

bool ga_prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                forage_error *error) {
    suggest(settings, problem);
    if (!settings_complete(ga_settings, settings, error)) return false;
    double round_length = forage_settings_real(settings, "split-every");
    if (round_length > 0) forage_suggest(settings, "merge-at", ceil(0.84 * round_length));
    if (!settings_complete(ga_settings, settings, error) ||
        !variation_check(settings, &problem->shape, error))
        return false;
    Ga ga = ga_open(settings, problem);
    bool sound = check_selection(settings, &ga.selection, error) && check_islands(&ga, error);
    plan->version = version_of(&ga);
    if (ga.split_every)
        plan->memory_bytes = 3 * (double)ga.population * (double)genome_bytes(&ga.shape);
    ga_close(&ga);
    return sound;
}

static Reevaluation reevaluation_of(const forage_settings *settings) {
    return forage_settings_is(settings, "survival", "plus") ? reevaluation_open(settings)
                                                            : (Reevaluation){0};
}

Ga ga_open(const forage_settings *settings, const Problem *problem) {
    int selection = name_index(selections, forage_settings_text(settings, "selection"));
    bool plus = forage_settings_is(settings, "survival", "plus"); /* which needs no elite */
    Ga ga = {.shape = problem->shape,
             .seed = problem->seed,
             .population = (size_t)forage_settings_real(settings, "population"),
             .island_size = (size_t)forage_settings_integer(settings, "island-size"),
             .refound_every = forage_settings_integer(settings, "refound-every"),
             .merge_at = forage_settings_integer(settings, "merge-at"),
             .split_every = forage_settings_integer(settings, "split-every"),
             .selection = {(SelectionKind)selection,
                           (size_t)forage_settings_integer(settings, "tournament-size"),
                           round(forage_settings_real(settings, "threshold-low")),
                           round(forage_settings_real(settings, "threshold-high"))},
             .variation = variation_open(settings, &problem->shape),
             .elite = plus ? 0 : (size_t)forage_settings_integer(settings, "elite"),
             .niche_size = (size_t)forage_settings_integer(settings, "niche-size"),
             .plus_survival = plus,
             .reevaluation = reevaluation_of(settings)};
    if (island_count(&ga, 0) == 1) ga.split_every = 0;
    return ga;
}

void ga_close(Ga *ga) { variation_close(&ga->variation); }

size_t ga_players(const forage_settings *settings) {
    return reevaluation_players(reevaluation_of(settings),
                                (size_t)forage_settings_real(settings, "population"));
}
