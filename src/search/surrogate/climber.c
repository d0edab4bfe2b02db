#include "search/surrogate/climber.h"

#include "search/state.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double FIRST_RADIUS = 0.8;

void climber_begin(Climber *climber, double step) {
    const Embedding *chart = &climber->modeller->chart;
    Gaussian *gaussian = &climber->gaussian;
    gaussian_reset(gaussian);
    for (size_t i = 0; i < gaussian->size; i++) {
        gaussian->mean[i] = climber->leader[i];
        gaussian->deviations[i] =
            (climber->first_step > 0 ? climber->first_step : step) * chart->space.axes[i].width;
    }
    limit_spread(gaussian, chart);
    memcpy(climber->goal, climber->leader, chart->size * sizeof(double));
    climber->radius = FIRST_RADIUS;
    climber->counts.has_step = climber->counts.has_gained = false;
}

Climber climber_new(const forage_settings *settings, const Problem *problem,
                    const Population *founders, Modeller *modeller) {
    const Embedding *chart = &modeller->chart;
    Climber climber = {
        problem,
        modeller,
        forage_settings_real(settings, "first-step"),
        .opening = {problem, founders, (size_t)forage_settings_integer(settings, "population")},
        .bests = bests_new(problem),
        .gaussian = gaussian_new(chart->numbers, true),
        .leader = allocate(chart->size, sizeof(double)),
        .goal = allocate(chart->size, sizeof(double))};
    size_t numbers = max_size(chart->numbers, 1), pairs = 2 + (size_t)forage_log((double)numbers);
    rates_set(&climber.rates, numbers, 2 * pairs + 1, false, false);
    for (size_t i = 0; i < chart->numbers; i++)
        climber.leader[i] = chart->space.axes[i].start + chart->space.axes[i].width / 2;
    if (founders->size) chart_point(chart, population_genome(founders, 0), climber.leader);
    climber_begin(&climber, founders->size ? GUESS_STEP : FRESH_STEP);
    return climber;
}

void climber_free(Climber *climber) {
    rates_free(&climber->rates);
    bests_free(&climber->bests);
    gaussian_free(&climber->gaussian);
    free(climber->leader);
    free(climber->goal);
}

void add_climber(Arrays *arrays, Climber *climber) {
    Gaussian *gaussian = &climber->gaussian;
    size_t size = climber->modeller->chart.size;
    add_reals(arrays, "climber_mean", gaussian->size, gaussian->mean);
    add_reals(arrays, "climber_deviations", gaussian->size, gaussian->deviations);
    add_reals(arrays, "climber_paths", PATHS * gaussian->stride, gaussian->paths);
    add_reals(arrays, "climber_path_fills", PATHS, gaussian->fills);
    add_reals(arrays, "climber_factor", gaussian->size * gaussian->stride, gaussian->factor.upper);
    add_reals(arrays, "climber_leader", size, climber->leader);
    add_reals(arrays, "climber_goal", size, climber->goal);
    add_reals(arrays, "climber_radius", 1, &climber->radius);
    add_array(arrays, (NamedArray){"climber_counts", ARRAY_INTEGERS,
                                   sizeof climber->counts / sizeof(int64_t), &climber->counts});
    add_array(arrays, (NamedArray){"climber_blind", ARRAY_INTEGERS, 1, &climber->opening.blind});
    Bests *bests = &climber->bests;
    add_array(arrays, (NamedArray){"climber_kept_counts", ARRAY_INTEGERS, 3, &bests->counts});
    ADD_POPULATION(arrays, "climber_kept", &bests->kept);
    ADD_POPULATION(arrays, "climber_sound", &bests->sound);
}

void climber_guess(const Climber *climber, double *genome) {
    const Population *record = &climber->bests.kept;
    if (climber->bests.counts.kept && !climber->bests.counts.noisy)
        memcpy(genome, record->genomes, record->genome_bytes);
    else chart_genome(&climber->modeller->chart, climber->goal, genome);
}

/* Under noise the model's best point is better than any sample, though it has never played.
 * It comes first, since short finals take few. */
Population climber_finalists(const Climber *climber, const Population *population) {
    bool noisy = climber->bests.counts.noisy;
    Population all = bests_finalists(&climber->bests, population, noisy ? 2 : 0);
    if (!noisy) return all;
    climber_guess(climber, population_genome(&all, 0));
    chart_genome(&climber->modeller->chart, climber->leader, population_genome(&all, 1));
    return all;
}

double climber_step(const Climber *climber) {
    const Space *space = &climber->modeller->chart.space;
    double sum = 0;
    for (size_t i = 0; i < space->count; i++)
        sum += climber->gaussian.deviations[i] / space->axes[i].width;
    return sum / (double)space->count;
}
