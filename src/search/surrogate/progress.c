#include "search/surrogate/progress.h"

#include "base/random.h"
#include "search/origin.h"
#include "search/surrogate/descent.h"
#include "search/surrogate/starts.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const double LEAST_SKILL = 0.25; /* for a step to be played */
static const double RADIUS_GAIN = 1.5;
static const double RADIUS_LOSS = 0.85;
static const double LEAST_RADIUS = 0.25;
static const double MOST_RADIUS = 12;

/* At full skill: how far the mean goes to the leader, the deviations to a share of the next step,
 * and the shape to that of the model's bowl. The first two fall off steeply with the skill, since
 * on rugged ground they would end in the nearest pit. */
static const double MEAN_RATE = 3;
static const double SIZE_RATE = 0.33;
static const double SHAPE_RATE = 0.45;
static const double SHARE_OF_STEP = 0.3;

/* A result that will come late is wanted where the leader will be by then, and a step that came
 * late says less about the size of the next. */
static const double STALE_LEAD = 2.5;
static const double STALE_SIZE = 0.55;

/* The results for each sample of CMA's, with a model of full skill and of none. */
static const double SKILLED_RESULTS = 1.7;
static const double UNSKILLED_RESULTS = 0.8;
static const double GENERATIONS_IN_A_GAME = 8; /* the most while one is in flight */

/* Under noise, the samples must differ by this many of its deviations. */
static const double LEAST_SIGNAL = 4;
static const double NOISE_WIDENING = 1.3;

static const Model *fit(Climber *climber) {
    const Gaussian *gaussian = &climber->gaussian;
    const Frame *frame = &climber->modeller->recipe.frame;
    modeller_model(climber->modeller); /* a resumed run's last one, while its frame is there */
    memcpy(frame->centre, climber->leader, point_bytes(climber));
    memcpy(frame->centre, gaussian->mean, gaussian->size * sizeof(double));
    memcpy(frame->deviations, gaussian->deviations, gaussian->size * sizeof(double));
    memcpy(frame->upper.values, gaussian->factor.upper,
           gaussian->size * gaussian->stride * sizeof(double));
    return modeller_fit(climber->modeller, climber->bests.counts.noisy);
}

/* Under noise, the model knows its points better than their results do. Otherwise a cost is exact,
 * where a merit may have lost its last digits. */
static double standing(const Climber *climber, const Model *model, int64_t result) {
    if (climber->bests.counts.noisy)
        return point_merit(climber->modeller, result_point(model->results, result));
    return model->constraints ? result_merit(climber->modeller, result)
                              : result_cost(model->results, result);
}

/* The model's own points, the best first. */
static Ranked *rank_known(const Climber *climber, const Model *model) {
    AUTO_FREE double *fitness = allocate(model->count, sizeof(double));
    for (size_t i = 0; i < model->count; i++)
        fitness[i] = -standing(climber, model, model->known[i]);
    return rank_by_fitness(fitness, model->count);
}

/* Returns the step's length in z. */
static double plan_step(Climber *climber, const Model *model, const Matrix *curvature) {
    Modeller *modeller = climber->modeller;
    memcpy(climber->goal, climber->leader, point_bytes(climber));
    modeller->penalty =
        clamp(2 * descend(model, climber->radius, climber->goal, curvature), 1, 1e4);
    AUTO_FREE double *step = allocate(model->kernel.feature_count, sizeof(double));
    kernel_features(&model->kernel, climber->goal, step);
    kernel_features(&model->kernel, climber->leader, model->features);
    add_scaled(step, -1, model->features, model->kernel.position_size);
    double length = sqrt(dot(step, step, model->kernel.position_size));
    climber->counts.has_step = length > 1e-5 && modeller->skill > LEAST_SKILL;
    return length;
}

/* The least difference of merits that means something. */
static double least_signal(const Climber *climber) {
    const Model *model = climber->modeller->model;
    return LEAST_SIGNAL * model->spreads[0] * model->noise;
}

/* Along a constraint, the curvature says nothing about where samples should lie. */
static void follow_model(Climber *climber, const Round *round, const Model *model) {
    Gaussian *gaussian = &climber->gaussian;
    AUTO_MATRIX Matrix curvature = matrix_new(gaussian->size, gaussian->size);
    double length = plan_step(climber, model, &curvature);
    double skill = fmax(climber->modeller->skill, 0), trust = skill * skill;
    double pull = climber->counts.has_gained ? 1 : fmin(MEAN_RATE * trust * trust, 1);
    double lead = fmin(STALE_LEAD * trust * staleness(round), 1);
    for (size_t i = 0; i < gaussian->size; i++) {
        double centre = climber->leader[i] + lead * (climber->goal[i] - climber->leader[i]);
        gaussian->mean[i] += pull * (centre - gaussian->mean[i]);
    }
    double wanted = SHARE_OF_STEP * length * model->kernel.reach / sqrt((double)gaussian->size);
    double rate = SIZE_RATE * trust * trust * forage_pow(STALE_SIZE, staleness(round));
    if (climber->counts.has_gained) stretch(gaussian, forage_pow(clamp(wanted, 0.06, 3), rate));
    if (!model->constraints) learn_from_curvature(gaussian, &curvature, SHAPE_RATE * trust);
    limit_spread(gaussian, &climber->modeller->chart);
}

static double generations_due(const Climber *climber, const Round *round) {
    enum { MOST = 8 };
    double news = (double)modeller_news(climber->modeller);
    double skill = clamp(climber->modeller->skill / 0.85, 0, 1);
    double each = (double)climber->rates.samples *
                  (skill * SKILLED_RESULTS + (1 - skill) * UNSKILLED_RESULTS);
    return fmin(news / fmax(each, (double)in_flight(round) / GENERATIONS_IN_A_GAME), MOST);
}

/* Samples that differ by less than the noise teach nothing, and the model's best point is then
 * luck. Wider ones find the top by its flanks. */
static void run_cma(Climber *climber, double due, forage_rng *rng) {
    Gaussian *gaussian = &climber->gaussian;
    for (int i = (int)(due + forage_rng_uniform(rng)); i > 0 && gaussian->size; i--) {
        double signal =
            learn_from_samples(gaussian, &climber->rates, climber->modeller, climber->goal, rng);
        if (signal < least_signal(climber)) stretch(gaussian, NOISE_WIDENING);
    }
}

static void advance(Climber *climber, const Round *round) {
    double due = modeller_model(climber->modeller) ? generations_due(climber, round) : 1;
    const Model *model = fit(climber);
    forage_rng rng = forage_rng_open(
        stream_for(climber->problem->seed, STREAM_REFOUNDING, (uint64_t)round->generation), 0);
    if (!model) {
        start_grope(climber, &rng);
        return;
    }
    AUTO_FREE Ranked *ranking = rank_known(climber, model);
    memcpy(climber->leader, result_point(model->results, model->known[ranking[0].index]),
           point_bytes(climber));
    if (start_is_over(climber, round, ranking)) {
        start_anew(climber, &rng);
        return;
    }
    follow_model(climber, round, model);
    climber->counts.has_gained = false;
    run_cma(climber, due, &rng);
}

static bool has_scouted(Origin origin) {
    return origin.batch != OUTSIDE && origin.place == PLAYS_SCOUT;
}

/* Whether it was a step, and beat the leader. A scout would only distract the model from the climb,
 * unless it sets a record: then the climb moves there. */
static bool hear(Climber *climber, const Population *players, size_t member, bool is_record) {
    Modeller *modeller = climber->modeller;
    Origin origin = origin_of(players, member);
    if (has_scouted(origin) ? !is_record : is_outdated(origin, climber_start(climber))) {
        results_note(&modeller->results, population_genome(players, member));
        return false;
    }
    if (!modeller_hear(modeller, players, member, climber->bests.counts.noisy) ||
        !modeller->model || origin.batch == OUTSIDE || origin.place != PLAYS_STEP)
        return false;
    bool has_gained = result_merit(modeller, modeller->results.counts.told - 1) <
                      point_merit(modeller, climber->leader) - least_signal(climber);
    climber->radius = clamp(climber->radius * (has_gained ? RADIUS_GAIN : RADIUS_LOSS),
                            LEAST_RADIUS, MOST_RADIUS);
    return has_gained;
}

void climber_tell(Climber *climber, const Round *round, const Population *players) {
    Modeller *modeller = climber->modeller;
    size_t leader = population_leader(players);
    bool was_blind = climber->opening.blind;
    opening_tell(&climber->opening, round, players);
    bool is_record = bests_tell(&climber->bests, round, players, leader);
    for (size_t i = 0; i < players->size; i++)
        climber->counts.has_gained |= hear(climber, players, i, is_record && i == leader);
    size_t heard = (size_t)(modeller->results.counts.told - modeller->recipe.counts.first);
    bool is_found = was_blind && !climber->opening.blind;
    Origin origin = origin_of(players, leader);
    if (is_found || (is_record && (origin.batch == OUTSIDE || has_scouted(origin)))) {
        chart_point(&modeller->chart, population_genome(players, leader), climber->leader);
        climber_begin(climber, GUESS_STEP);
    }
    if (!climber->opening.blind && heard >= modeller->chart.size + modeller->chart.options + 2 &&
        modeller_is_due(modeller, round, has_own_results(players)))
        advance(climber, round);
}
