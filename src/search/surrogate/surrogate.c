/* The model leads for a fixed number of fits, so that its cost is bounded. Then the plain search
 * takes over. With several objectives that one breeds from the start, and the model only picks. */
#include "search/surrogate/surrogate.h"

#include "base/settings.h"
#include "genome/genome.h"
#include "search/origin.h"
#include "search/state.h"
#include "search/surrogate/progress.h"
#include "search/surrogate/proposals.h"
#include "search/surrogate/screen.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_GENES_BY_DEFAULT = 40, MOST_GENES_MODELLED = 64 };
/* The gauges, in their order. */
enum { HYPERVOLUME, STEP_SIZE, RESTARTS, SKILL };

typedef struct {
    const Problem *problem;
    size_t population;
    bool climbs_once, has_model, has_climber;
    Modeller modeller;
    Climber climber;
    Plain plain;
    int64_t has_faded; /* 0 or 1 */
} Surrogate;

static const forage_setting surrogate_settings[] = {
    {"first-step", FORAGE_REAL, NULL, "the first deviation, as a share of each gene's start range",
     1e-12, 1},
    {"reference-point", FORAGE_REAL, NULL,
     "where hypervolume is measured to: one for each objective", -1e300, 1e300,
     .repeats = FORAGE_MAX_MEASURES + 1},
    {"climb-once", FORAGE_SWITCH, NULL, "the plain search goes on from the model's first top"},
    {0}};

static int suitability(const Problem *problem, forage_error *why_not) {
    if (problem->shape.digits || shape_has(&problem->shape, FORAGE_GENE_PERMUTATION))
        return bad_input(why_not, "takes reals, integers and choices, not %s",
                         problem->shape.digits ? "digits" : "a permutation");
    if (!problem->free_genes) return bad_input(why_not, "needs a gene that is not held");
    return problem->costly && problem->free_genes <= MOST_GENES_BY_DEFAULT ? 100 : 1;
}

static bool is_modelled(const Problem *problem) {
    enum { MOST_OPTIONS = 1024 };
    double options = 0;
    for (size_t i = 0; i < problem->shape.length; i++)
        if (problem->shape.genes[i].type == FORAGE_GENE_CHOICE)
            options += problem->shape.genes[i].max + 1;
    return problem->free_genes <= MOST_GENES_MODELLED && options <= MOST_OPTIONS;
}

/* The model gains most from small generations. But a run that is measured in generations would
 * then be far shorter than with any other search. */
static bool prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                    forage_error *error) {
    const double model_bytes = 2e7;
    if (!settings_complete(surrogate_settings, settings, error)) return false;
    if (problem->goal.objectives == 1 && forage_settings_count(settings, "reference-point"))
        return bad_input(error, "--reference-point needs two objectives or more");
    Plain plain;
    bool prepared = plain_prepare(&plain, &surrogate_search, settings, problem, error);
    bool counts_generations = forage_settings_count(settings, "generations") ||
                              forage_settings_count(settings, "patience");
    plan->memory_bytes = plain.plan.memory_bytes + model_bytes;
    if (problem->costly && problem->goal.objectives > 1 && !counts_generations)
        forage_suggest(settings, "budget",
                       clamp(200 * (double)problem->free_genes, 1000, 1e4) *
                           (double)problem->games);
    suggest_effort(settings, problem,
                   is_modelled(problem) && !counts_generations ? small_population(problem)
                                                               : plain.size);
    plain_close(&plain);
    return prepared;
}

/* Wide generations would keep the model restarting for a hundred thousand games, of which CMA makes
 * better use. */
static void suggest_one_climb(forage_settings *settings, const Problem *problem) {
    enum { WIDE_POPULATION = 64 };
    if (problem->goal.objectives == 1 &&
        forage_settings_integer(settings, "population") >= WIDE_POPULATION)
        json_object_set_new(settings, "climb-once", json_true());
}

static void *open_surrogate(const forage_settings *settings, const Problem *problem,
                            const Population *founders) {
    Surrogate *search = allocate(1, sizeof *search);
    bool has_model = is_modelled(problem);
    *search = (Surrogate){problem,
                          (size_t)forage_settings_integer(settings, "population"),
                          json_is_true(json_object_get(settings, "climb-once")),
                          has_model,
                          has_model && problem->goal.objectives == 1,
                          .has_faded = !has_model};
    if (has_model) modeller_open(&search->modeller, problem, founders);
    if (search->has_climber)
        search->climber = climber_new(settings, problem, founders, &search->modeller);
    forage_error error;
    if (!plain_prepare(&search->plain, &surrogate_search, settings, problem, &error))
        fatal(error.message);
    plain_open(&search->plain, problem, founders, search->has_climber);
    return search;
}

static void close_surrogate(void *self) {
    Surrogate *search = self;
    plain_close(&search->plain);
    if (search->has_climber) climber_free(&search->climber);
    if (search->has_model) modeller_close(&search->modeller);
    free(search);
}

static Arrays state(void *self) {
    Surrogate *search = self;
    Arrays arrays = plain_state(&search->plain);
    add_array(&arrays, (NamedArray){"has_faded", ARRAY_INTEGERS, 1, &search->has_faded});
    if (search->has_model) add_modeller(&arrays, &search->modeller);
    if (search->has_climber) add_climber(&arrays, &search->climber);
    return arrays;
}

static size_t player_count(const void *self, const Round *round) {
    const Surrogate *search = self;
    return search->has_faded ? plain_players(&search->plain, round) : search->population;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    (void)population;
    Surrogate *search = self;
    if (search->has_faded) plain_ask(&search->plain, round, players);
    else if (search->has_climber) climber_ask(&search->climber, round, players);
    else screen_ask(&search->modeller, &search->plain, round, players);
    if (!search->has_faded && round->noise != NOISE_YES)
        replace_repeats(&search->modeller, round, search->problem->seed, players);
}

/* Four times the default length, and fewer where they are dear: some seconds in all. */
static int64_t most_fits(const Surrogate *search) {
    double genes = (double)search->problem->free_genes;
    return (int64_t)fmin(fmax(100 * genes, 500), 10000 / genes);
}

/* The end of a start is the best time to fade. Midway, the plain search goes on from there. */
static void tell_climber(Surrogate *search, const Round *round, const Population *players) {
    int64_t restarts = search->climber.counts.restarts;
    climber_tell(&search->climber, round, players);
    bool is_midway = search->climber.counts.restarts == restarts;
    int64_t most = is_midway ? most_fits(search) : search->climbs_once ? 0 : most_fits(search) / 2;
    search->has_faded = has_own_results(players) && search->modeller.recipe.counts.fits >= most;
    if (!search->has_faded) return;
    AUTO_FREE double *guess = allocate(1, players->genome_bytes);
    climber_guess(&search->climber, guess);
    plain_begin(&search->plain, round, is_midway || search->climbs_once ? guess : NULL);
}

static void tell_screen(Surrogate *search, const Round *round, Population *players) {
    Modeller *modeller = &search->modeller;
    bool is_own = has_own_results(players);
    for (size_t i = 0; i < players->size; i++)
        modeller_hear(modeller, players, i, round->noise == NOISE_YES);
    plain_tell(&search->plain, round, players);
    Population population = plain_population(&search->plain);
    if (modeller_is_due(modeller, round, is_own)) screen_fit(modeller, round, &population);
    search->has_faded = is_own && modeller->recipe.counts.fits >= most_fits(search);
}

/* A run's populations are all of one size. Of too many members this takes some at even steps of
 * rank, and to too few it adds the leader again. */
static void show(const Population *members, size_t size, Population *population) {
    AUTO_FREE Ranked *ranking = population_ranking(members);
    population_resize(population, size);
    for (size_t i = 0; i < size; i++)
        population_copy(population, i, members,
                        members->size > size ? ranking[i * (members->size - 1) / (size - 1)].index
                        : i < members->size  ? i
                                             : ranking[0].index);
}

static void show_record(const Bests *bests, const Population *population) {
    AUTO_FREE Ranked *ranking = population_ranking(population);
    size_t weakest = population->size - 1; /* the invalid stay, to be counted */
    while (weakest && !isfinite(ranking[weakest].fitness)) weakest--;
    bests_show(bests, population, ranking[0].index, ranking[weakest].index);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    Surrogate *search = self;
    if (search->has_faded) plain_tell(&search->plain, round, players);
    else if (search->has_climber) tell_climber(search, round, players);
    else tell_screen(search, round, players);
    Population members = plain_population(&search->plain);
    show(members.size ? &members : players,
         search->problem->goal.objectives > 1 ? search->plain.size : search->population,
         population);
    if (search->has_climber) show_record(&search->climber.bests, population);
}

static bool reads_elements(const void *self) { return !((const Surrogate *)self)->has_faded; }

static void read_gauges(const void *self, const Population *population, double *values) {
    (void)population;
    const Surrogate *search = self;
    plain_read_gauges(&search->plain, surrogate_search.gauges, values);
    if (!search->has_faded) values[SKILL] = search->modeller.skill;
    if (!search->has_climber) return;
    if (!search->has_faded) values[STEP_SIZE] = climber_step(&search->climber);
    values[RESTARTS] = (double)search->climber.counts.restarts + fmax(values[RESTARTS], 0);
}

static Population finalists(const void *self, const Round *round, const Population *population) {
    const Surrogate *search = self;
    if (!search->plain.counts.members) return climber_finalists(&search->climber, population);
    Population own = plain_finalists(&search->plain, round);
    if (!search->has_climber) return own;
    size_t last = population_append(&own, 1); /* in case that it has found nothing better */
    population_copy(&own, last, &own, 0);
    if (!search->climber.bests.counts.noisy)
        population_copy(&own, last, population, population_leader(population));
    else climber_guess(&search->climber, population_genome(&own, last));
    return own;
}

const Search surrogate_search = {
    .name = "surrogate",
    .summary = "learns a model of the results, to get the most from each game",
    .settings = surrogate_settings,
    .gauges = {"hypervolume", "step_size", "restarts", "model_skill"},
    .note_count = ORIGIN_NOTES,
    .suitability = suitability,
    .prepare = prepare,
    .suggest_as_default = suggest_one_climb,
    .open = open_surrogate,
    .close = close_surrogate,
    .state = state,
    .players = player_count,
    .ask = ask,
    .tell = tell,
    .reads_elements = reads_elements,
    .read_gauges = read_gauges,
    .diversity = space_diversity,
    .finalists = finalists};
