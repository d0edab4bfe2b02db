#include "search/surrogate/starts.h"

#include <math.h>
#include <string.h>

static const double SHARE_OF_LAG = 0.003;
static const double OLDEST_LEADER = 12; /* results for each gene */

static bool has_collapsed(const Climber *climber) {
    const Embedding *chart = &climber->modeller->chart;
    size_t settled = 0;
    for (size_t i = 0; i < chart->numbers; i++)
        settled += !(climber->gaussian.deviations[i] > 1e-12 * chart->space.axes[i].width);
    return (settled && settled >= chart->reals) ||
           !(factor_thinness(&climber->gaussian.factor) > 1e-10);
}

/* Its best results are the same but for rounding, or differ by far too little to catch up with an
 * earlier start; or the best of them is old. */
static bool has_stalled(const Climber *climber, const Round *round, const Model *model,
                        const Ranked *ranking) {
    const Population *record = &climber->bests.kept;
    size_t few = climber->modeller->chart.size + 4;
    if (climber->bests.counts.noisy || model->count < 2 * few) return false;
    double best = result_cost(model->results, model->known[ranking[0].index]);
    double spread = fabs(result_cost(model->results, model->known[ranking[few].index]) - best);
    double lag = population_violation(record, 0) == 0 ? best + record->fitness[0] : 0;
    double age = (double)(model->results->counts.told - model->known[ranking[0].index]);
    return spread <= 1e-12 * fabs(best) + SHARE_OF_LAG * lag ||
           age > OLDEST_LEADER * (double)few + 3 * (double)in_flight(round);
}

bool start_is_over(const Climber *climber, const Round *round, const Ranked *ranking) {
    return has_collapsed(climber) || has_stalled(climber, round, climber->modeller->model, ranking);
}

void start_anew(Climber *climber, forage_rng *rng) {
    const Embedding *chart = &climber->modeller->chart;
    for (size_t i = 0; i < chart->numbers; i++) {
        const Axis *axis = &chart->space.axes[i];
        climber->leader[i] = axis->start + axis->width * (0.1 + 0.8 * forage_rng_uniform(rng));
    }
    climber_begin(climber, FRESH_STEP);
    modeller_forget(climber->modeller);
    climber->counts.restarts++;
}

void start_grope(Climber *climber, forage_rng *rng) {
    const Results *results = &climber->modeller->results;
    int64_t best = -1;
    for (int64_t i = climber->modeller->recipe.counts.first; i < results->counts.told; i++)
        if (result_terms(results, i) &&
            (best < 0 || result_cost(results, i) < result_cost(results, best)))
            best = i;
    if (best < 0 || has_collapsed(climber)) {
        start_anew(climber, rng);
        return;
    }
    memcpy(climber->leader, result_point(results, best), point_bytes(climber));
    memcpy(climber->goal, climber->leader, point_bytes(climber));
    memcpy(climber->gaussian.mean, climber->leader, climber->gaussian.size * sizeof(double));
    stretch(&climber->gaussian, 0.8);
    limit_spread(&climber->gaussian, &climber->modeller->chart);
}
