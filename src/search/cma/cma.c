#include "search/cma/cma.h"

#include "base/settings.h"
#include "search/cma/strategy.h"
#include "search/origin.h"
#include "search/state.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* Learning the correlations takes games in proportion to the square of the length. Following the
 * edge of a constraint needs them. */
enum { LONGEST_BY_DEFAULT = 100, LONGEST_IF_CONSTRAINED = 500, LONGEST = 4096 };

static const forage_setting cma_settings[] = {
    {"first-step", FORAGE_REAL, NULL, "the first deviation, as a share of each gene's start range",
     1e-12, 1},
    {"keep-wide", FORAGE_SWITCH, NULL,
     "under noise, slow the mean down, and keep the samples wide"},
    {0}};

static int full_suitability(const Problem *problem, forage_error *why_not) {
    if (!space_fits(problem, why_not)) return 0;
    size_t dimensions = space_dimensions(&problem->shape);
    if (dimensions > LONGEST)
        return bad_input(why_not, "takes at most %d genes, not %zu", LONGEST, dimensions);
    return dimensions <= (problem->goal.constraints ? LONGEST_IF_CONSTRAINED : LONGEST_BY_DEFAULT)
               ? 30
               : 10;
}

static int sep_suitability(const Problem *problem, forage_error *why_not) {
    return space_fits(problem, why_not) ? 20 : 0;
}

static bool prepare_sep(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                        forage_error *error) {
    enum { ROWS_BESIDES_SAMPLES = 24, FEWEST_IF_COSTLY = 16 };
    double n = (double)space_dimensions(&problem->shape);
    size_t pairs = 2 + (size_t)(1.5 * forage_log(n));
    suggest_effort(settings, problem, max_size(2 * pairs, problem->costly ? FEWEST_IF_COSTLY : 0));
    double population = forage_settings_real(settings, "population");
    plan->memory_bytes = (1.5 * population + ROWS_BESIDES_SAMPLES) * (n + PANEL) * sizeof(double);
    return settings_complete(cma_settings, settings, error);
}

static void suggest_keeping_wide(forage_settings *settings, const Problem *problem) {
    (void)problem;
    json_object_set_new(settings, "keep-wide", json_true());
}

static bool prepare_full(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                         forage_error *error) {
    if (!prepare_sep(settings, problem, plan, error)) return false;
    size_t stride = padded(space_dimensions(&problem->shape));
    plan->memory_bytes += (double)(3 * stride * stride * sizeof(double));
    return true;
}

static void *open_strategy(const forage_settings *settings, const Problem *problem,
                           const Population *founders) {
    Strategy *strategy = allocate(1, sizeof *strategy);
    size_t population = (size_t)forage_settings_integer(settings, "population");
    Space space = space_new(&problem->shape, founders);
    size_t rows = divide_up(population, PAIR), stride = padded(space.count);
    Population no_genome = {.outcome_count = goal_outcome_count(&problem->goal)};
    *strategy =
        (Strategy){.problem = problem,
                   .opening = {problem, founders, population},
                   .population = population,
                   .first_step = forage_settings_real(settings, "first-step"),
                   .keeps_wide = json_is_true(json_object_get(settings, "keep-wide")),
                   .space = space,
                   .gaussian = gaussian_new(space.count, search_of(settings) == &cma_search),
                   .pacer = pacer_new(space.count, problem->costly),
                   .bests = bests_new(problem),
                   .average = allocate(space.count, sizeof(double)),
                   .samples = population_like(&no_genome, most_span(population) * population),
                   .best_median = population_like(&no_genome, 1),
                   .draws = allocate(rows * stride, sizeof(double)),
                   .steps = allocate(rows * stride, sizeof(double)),
                   .rows = allocate(rows * stride, sizeof(double)),
                   .verdicts = allocate(rows, sizeof(DrawWeights)),
                   .drawn_batch = -1};
    return strategy;
}

static void close_strategy(void *self) {
    Strategy *strategy = self;
    space_free(&strategy->space);
    gaussian_free(&strategy->gaussian);
    pacer_free(&strategy->pacer);
    bests_free(&strategy->bests);
    rates_free(&strategy->rates);
    free(strategy->average);
    population_free(&strategy->samples);
    population_free(&strategy->best_median);
    free(strategy->draws);
    free(strategy->steps);
    free(strategy->rows);
    free(strategy->verdicts);
    free(strategy);
}

static Arrays state(void *self) {
    Strategy *strategy = self;
    Gaussian *gaussian = &strategy->gaussian;
    const Factor *factor = &gaussian->factor;

    Arrays arrays = {{
        {"mean", ARRAY_REALS, gaussian->size, gaussian->mean},
        {"deviations", ARRAY_REALS, gaussian->size, gaussian->deviations},
        {"average", ARRAY_REALS, gaussian->size, strategy->average},
        {"paths", ARRAY_REALS, PATHS * gaussian->stride, gaussian->paths},
        {"path_fills", ARRAY_REALS, PATHS, gaussian->fills},
        {"counts", ARRAY_INTEGERS, sizeof strategy->counts / sizeof(int64_t), &strategy->counts},
        opening_state(&strategy->opening),
    }};
    add_reals(&arrays, "factor", factor->size * factor->stride, factor->upper);
    add_reals(&arrays, "change", factor->size * factor->stride, factor->change);
    ADD_POPULATION(&arrays, "sample", &strategy->samples);
    ADD_POPULATION(&arrays, "median", &strategy->best_median);
    add_pacer(&arrays, &strategy->pacer);
    add_bests(&arrays, &strategy->bests);
    return arrays;
}

static size_t player_count(const void *self, const Round *round) {
    (void)round;
    return ((const Strategy *)self)->population;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    Strategy *strategy = self;
    if (round->generation) strategy_sample(strategy, round, players);
    else
        space_populate(&strategy->space, strategy->problem->seed, round->batch,
                       strategy->opening.founders, founder_step(strategy), players);
    note_batch(players, round, round->generation ? ROLE_CHILD : ROLE_NEWCOMER,
               strategy->counts.restarts);
    bests_ask(&strategy->bests, round, &strategy->space, population, players);
    opening_ask(&strategy->opening, round, players);
}

/* Results from outside alone would draw the mean away from the best of them. */
static void learn_from_arrivals(Strategy *strategy, const Round *round, const Population *players) {
    Population samples = population_like(players, players->size);
    samples.size = 0;
    strategy->counts.waiting = 0;
    bool is_worth_it = strategy->bests.counts.noisy;
    for (size_t i = 0; i < players->size; i++) {
        Origin origin = origin_of(players, i);
        if (is_outdated(origin, strategy->counts.restarts) || origin.role == ROLE_PROBE) continue;
        population_copy(&samples, samples.size++, players, i);
        is_worth_it |= origin.batch != OUTSIDE;
    }
    if (is_worth_it && samples.size > 1 && strategy_learn_arrivals(strategy, round, &samples)) {
        AUTO_FREE Ranked *ranking = population_ranking(&samples);
        strategy_review(strategy, round->generation, &samples, ranking);
    }
    population_free(&samples);
}

static void learn(Strategy *strategy, const Round *round, const Population *players,
                  const Ranked *ranking) {
    bool was_blind = strategy->opening.blind, was_noisy = strategy->bests.counts.noisy;
    opening_tell(&strategy->opening, round, players);
    bool is_record = bests_tell(&strategy->bests, round, players, ranking[0].index);
    if (strategy->bests.counts.noisy != was_noisy) strategy->counts.waiting = 0;
    if (is_record && !was_blind && origin_of(players, ranking[0].index).batch == OUTSIDE)
        strategy_follow(strategy, players, ranking);
    else if (!round->generation || was_blind) strategy_begin(strategy, round, players, ranking);
    else if (!came_in_order(round, players)) learn_from_arrivals(strategy, round, players);
    else if (strategy_learn(strategy, round, players, ranking))
        strategy_review(strategy, round->generation, players, ranking);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    Strategy *strategy = self;
    AUTO_FREE Ranked *ranking = population_ranking(players);
    learn(strategy, round, players, ranking);
    strategy->drawn_batch = -1;
    size_t weakest = players->size - 1; /* the invalid stay, to be counted */
    while (weakest && !isfinite(ranking[weakest].fitness)) weakest--;
    bests_show(&strategy->bests, players, ranking[0].index, ranking[weakest].index);
    population_move(population, players);
}

static void read_gauges(const void *self, const Population *population, double *values) {
    (void)population;
    const Strategy *strategy = self;
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < strategy->space.count; i++) {
        double step = strategy->gaussian.deviations[i] / strategy->space.axes[i].width;

        least = step < least ? step : least;
        most = step > most ? step : most;
    }
    values[0] = strategy_step(strategy);
    values[1] = (double)strategy->counts.restarts;
    values[2] = (double)strategy->counts.span * (double)strategy->population;
    values[3] = most / least / factor_thinness(&strategy->gaussian.factor);
}

/* Under noise the mean is better than any sample, though it has never played. */
static Population finalists(const void *self, const Round *round, const Population *population) {
    const Strategy *strategy = self;
    bool noisy = strategy->bests.counts.noisy || round->noise == NOISE_YES;
    Population all = bests_finalists(&strategy->bests, population, noisy ? 2 : 0);
    if (noisy) {
        space_genome(&strategy->space, strategy->average, population_genome(&all, 1));
        space_genome(&strategy->space, strategy->gaussian.mean, population_genome(&all, 2));
    }
    return all;
}

#define EITHER_CMA                                                                                 \
    .settings = cma_settings, .gauges = {"step_size", "restarts", "samples", "elongation"},        \
    .note_count = ORIGIN_NOTES, .open = open_strategy, .close = close_strategy, .state = state,    \
    .players = player_count, .ask = ask, .tell = tell, .read_gauges = read_gauges,                 \
    .diversity = space_diversity, .finalists = finalists

const Search cma_search = {.name = "cma",
                           .summary = "CMA-ES, which learns how numbers depend on each other",
                           .suitability = full_suitability,
                           .prepare = prepare_full,
                           EITHER_CMA};

const Search sep_cma_search = {.name = "sep-cma",
                               .summary = "CMA-ES for long genomes, which learns each gene's scale",
                               .suitability = sep_suitability,
                               .prepare = prepare_sep,
                               .suggest_as_default = suggest_keeping_wide,
                               EITHER_CMA};
