#include "search/surrogate/modeller.h"

#include "base/random.h"
#include "genome/genome.h"
#include "search/origin.h"
#include "search/state.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double FIRST_SKILL = 0.5;
static const double SKILL_MEMORY = 10;   /* results */
static const double FITS_IN_A_GAME = 20; /* the most while one is in flight */

void modeller_open(Modeller *modeller, const Problem *problem, const Population *founders) {
    const size_t rows_per_point = 3;
    *modeller = (Modeller){chart_new(&problem->shape, founders), .founders = founders->size};
    const Embedding *chart = &modeller->chart;
    size_t points = fit_room(&(Results){chart, &problem->goal}, true);
    modeller->results = results_new(chart, &problem->goal, rows_per_point * points);
    modeller->recipe.frame =
        (Frame){allocate(chart->size, sizeof(double)), allocate(chart->numbers, sizeof(double)),
                matrix_new(chart->numbers, chart->numbers)};
    modeller_forget(modeller);
}

void modeller_close(Modeller *modeller) {
    Frame *frame = &modeller->recipe.frame;
    model_free(modeller->model);
    free(frame->centre);
    free(frame->deviations);
    matrix_free(&frame->upper);
    results_free(&modeller->results);
    chart_free(&modeller->chart);
}

void add_modeller(Arrays *arrays, Modeller *modeller) {
    FitRecipe *recipe = &modeller->recipe;
    const Frame *frame = &recipe->frame;
    add_results(arrays, &modeller->results);
    add_reals(arrays, "frame_centre", modeller->chart.size, frame->centre);
    add_reals(arrays, "frame_deviations", modeller->chart.numbers, frame->deviations);
    add_reals(arrays, "frame_factor", frame->upper.rows * frame->upper.stride, frame->upper.values);
    add_array(arrays, (NamedArray){"fit_counts", ARRAY_INTEGERS,
                                   sizeof recipe->counts / sizeof(int64_t), &recipe->counts});
    add_reals(arrays, "model_skill", 1, &modeller->skill);
    add_reals(arrays, "model_penalty", 1, &modeller->penalty);
}

const Model *modeller_model(Modeller *modeller) {
    if (modeller->model_fits != modeller->recipe.counts.fits) {
        model_free(modeller->model);
        modeller->model = fit_model(&modeller->results, &modeller->recipe);
        modeller->model_fits = modeller->recipe.counts.fits;
    }
    return modeller->model;
}

void modeller_forget(Modeller *modeller) {
    FitRecipe *recipe = &modeller->recipe;
    recipe->counts.first = recipe->counts.end = modeller->results.counts.told;
    recipe->counts.levels = (Levels){0, -2};
    modeller->skill = FIRST_SKILL;
    modeller->penalty = 1;
    model_free(modeller->model);
    modeller->model = NULL;
    modeller->model_fits = -1;
}

double point_merit(const Modeller *modeller, const double *point) {
    const Model *model = modeller->model;
    return model_predict(model, point) ? model_merit(model, model->limits, modeller->penalty)
                                       : INFINITY;
}

double result_merit(const Modeller *modeller, int64_t result) {
    const Model *model = modeller->model;
    return model_recall(model, result) ? model_merit(model, model->limits, modeller->penalty)
                                       : INFINITY;
}

/* Would the model have put the newest result in its place among those just before it? */
static void test_model(Modeller *modeller) {
    enum { COMPARED = 12 };
    int64_t newest = modeller->results.counts.told - 1;
    double actual = result_merit(modeller, newest), agreement = 0, pairs = 0;
    double guess = point_merit(modeller, result_point(&modeller->results, newest));
    for (int64_t i = newest - 1; i >= newest - COMPARED && i >= modeller->recipe.counts.first;
         i--) {
        double other = result_merit(modeller, i);
        if (!isfinite(other + actual + guess)) continue;
        agreement += (guess < other) == (actual < other) ? 1 : -1;
        pairs++;
    }
    if (pairs > 0) modeller->skill += (agreement / pairs - modeller->skill) / SKILL_MEMORY;
}

bool modeller_hear(Modeller *modeller, const Population *players, size_t member, bool noisy) {
    Results *results = &modeller->results;
    const void *genome = population_genome(players, member);
    if (!noisy && results_have(results, genome)) return false;
    results_note(results, genome);
    if (results_widen(results, players, member)) modeller_forget(modeller);
    const Model *model = modeller_model(modeller);
    if (!results_add(results, players, member)) return false;
    if (model) test_model(modeller);
    return true;
}

size_t modeller_news(const Modeller *modeller) {
    return (size_t)(modeller->results.counts.told - modeller->recipe.counts.end);
}

/* The rows that may be overwritten before the next fit. */
static size_t spare_rows(const Modeller *modeller) { return results_room(&modeller->results) / 4; }

bool has_own_results(const Population *players) {
    size_t i = 0;
    while (i < players->size && isnan(population_notes(players, i)[0])) i++;
    return i < players->size;
}

bool modeller_is_due(const Modeller *modeller, const Round *round, bool is_own) {
    size_t news = modeller_news(modeller);
    return news && (news >= spare_rows(modeller) ||
                    (is_own && (double)news >= (double)in_flight(round) / FITS_IN_A_GAME));
}

const Model *modeller_fit(Modeller *modeller, bool noisy) {
    FitRecipe *recipe = &modeller->recipe;
    if (modeller_model(modeller)) recipe->counts.levels = modeller->model->levels;
    int64_t end = recipe->counts.end = modeller->results.counts.told;
    int64_t oldest = end - (int64_t)(results_room(&modeller->results) - spare_rows(modeller));
    if (recipe->counts.first < oldest) recipe->counts.first = oldest;
    recipe->counts.noisy = noisy;
    recipe->counts.fits++;
    return modeller_model(modeller);
}

/* The first gene tells most genomes apart, without a call. */
static bool is_among(const Population *population, size_t count, const double *genome) {
    for (size_t i = 0; i < count; i++) {
        const double *other = population_genome(population, i);
        if (*other == *genome && !memcmp(other, genome, population->genome_bytes)) return true;
    }
    return false;
}

bool is_new(const Modeller *modeller, const Round *round, const Population *players, size_t count,
            const void *genome) {
    return !results_have(&modeller->results, genome) && !is_among(players, count, genome) &&
           !is_among(round->pending, in_flight(round), genome);
}

void replace_repeats(const Modeller *modeller, const Round *round, uint64_t seed,
                     const Population *players) {
    enum { TRIES = 512 };
    const Embedding *chart = &modeller->chart;
    AUTO_FREE double *point = allocate(chart->size, sizeof(double));
    forage_rng rng =
        forage_rng_open(stream_for(seed, STREAM_REFOUNDING, (uint64_t)round->batch), 1);
    genomes_settle(chart->space.shape, players->genomes, players->size);
    for (size_t i = 0; i < players->size; i++) {
        double *genome = population_genome(players, i);
        if ((size_t)round->batch * players->size + i < modeller->founders ||
            origin_of(players, i).role == ROLE_PROBE)
            continue;
        for (int tries = 0; tries < TRIES && !is_new(modeller, round, players, i, genome);
             tries++) {
            chart_draw(chart, &rng, point);
            chart_genome(chart, point, genome);
        }
    }
}
