#include "insight/importance.h"

#include "base/population.h"
#include "insight/response.h"

#include <forage/random.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These bound the time to about a tenth of a second for ten genes. */
enum { FEWEST_FITTED = 128, FITTED_PER_GENE = 20, MOST_FITTED = 320, RANDOM_PAIRS = 1024 };

/* With less, a model can be made to fit anything. */
enum { SPARE_TRIALS = 10, TRIALS_PER_GENE = 3 };
static const double LEAST_EXPLAINED = 0.4;

/* A penalty lies this many times the spread of all other values below them. */
static const double CLIFF = 100;

/* The square of a distance. Closer trials say little of the whole, and bend the model to a detail.
 */
static const double CROWDED = 4e-4;

/* A model may pin this much of what it cannot explain on any gene. */
static const double CRUMB = 0.15, LARGEST_CRUMB = 0.005;

static size_t fewest_trials(size_t genes) { return SPARE_TRIALS + TRIALS_PER_GENE * genes; }

static Trials trials_like(const Trials *model, size_t room) {
    return (Trials){0, model->genes, allocate(room * model->genes, sizeof(double)),
                    allocate(room, sizeof(double)), model->axes};
}

static void trials_free(Trials *trials) {
    free(trials->places);
    free(trials->values);
}

static void add_trial(Trials *to, const Trials *from, size_t trial) {
    memcpy(trial_places(to, to->count), trial_places(from, trial), to->genes * sizeof(double));
    to->values[to->count++] = from->values[trial];
}

typedef struct {
    double low, high;
} GeneInterval;

static const GeneInterval NO_RANGE = {INFINITY, -INFINITY}, START_RANGE = {0, 1};

static GeneInterval widened(GeneInterval range, const double *numbers, size_t count,
                            size_t stride) {
    for (size_t i = 0; i < count * stride; i += stride)
        range = (GeneInterval){fmin(range.low, numbers[i]), fmax(range.high, numbers[i])};
    return range;
}

/* Makes them run from 0 to 1 over their own range and `least`. Returns whether they differ. */
static bool rescale(double *numbers, size_t count, size_t stride, GeneInterval least) {
    GeneInterval own = widened(NO_RANGE, numbers, count, stride);
    GeneInterval range = widened(least, numbers, count, stride);
    for (size_t i = 0; own.low < own.high && i < count * stride; i += stride)
        numbers[i] = (numbers[i] / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
    return own.low < own.high;
}

static bool rescale_gene(const Trials *trials, size_t gene, GeneInterval least) {
    return rescale(trials->places + gene, trials->count, trials->genes,
                   trials->axes[gene].levels ? START_RANGE : least);
}

static bool standardise(double *values, size_t count) {
    if (!rescale(values, count, 1, NO_RANGE)) return false;
    double mean = 0, variance = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) mean += values[i] / n;
    for (size_t i = 0; i < count; i++) variance += (values[i] - mean) * (values[i] - mean) / n;
    for (size_t i = 0; i < count; i++) values[i] = (values[i] - mean) / sqrt(variance);
    return true;
}

/* The worst value, if it is a penalty; otherwise NaN. */
static double penalty_of(const Trials *trials) {
    GeneInterval all = widened(NO_RANGE, trials->values, trials->count, 1), rest = NO_RANGE;
    for (size_t i = 0; i < trials->count; i++)
        if (trials->values[i] > all.low) rest = widened(rest, &trials->values[i], 1, 1);
    bool is_cliff = rest.low < rest.high && rest.low - all.low > CLIFF * (rest.high - rest.low);
    return is_cliff ? all.low : NAN;
}

void mark_failures(const Trials *trials, double *marks) {
    double penalty = penalty_of(trials);
    for (size_t i = 0; i < trials->count; i++)
        marks[i] = isnan(trials->values[i]) || trials->values[i] == penalty;
}

/* A search crowds its trials round its best. This takes the one farthest from those taken, again
 * and again, and gives it the mean value of all that have its genome. */
static Trials spread_out(const Trials *all, size_t most) {
    Trials taken = trials_like(all, most);
    size_t plenty = 2 * fewest_trials(all->genes); /* even for the better half */
    AUTO_FREE double *room = allocate(all->count, sizeof *room);
    for (size_t i = 0; i < all->count; i++) room[i] = INFINITY;
    for (size_t next = 0;
         all->count && taken.count < most && room[next] > (taken.count < plenty ? 0 : CROWDED);) {
        const double *newest = trial_places(all, next);
        double *mean = &taken.values[taken.count], repeats = 0;
        add_trial(&taken, all, next);
        next = 0;
        for (size_t i = 0; i < all->count; i++) {
            double distance = 0;
            for (size_t gene = 0; gene < all->genes; gene++)
                distance +=
                    place_gap(all->axes[gene].is_choice, newest[gene], trial_places(all, i)[gene]);
            if (distance == 0) *mean += (all->values[i] - *mean) / ++repeats;
            if (distance < room[i]) room[i] = distance;
            if (room[i] > room[next]) next = i;
        }
    }
    return taken;
}

static double draw_place(TrialAxis axis, forage_rng *rng) {
    double share = forage_rng_uniform(rng), levels = (double)axis.levels;
    return axis.levels > 1 ? floor(share * levels) / (levels - 1) : share;
}

static Trials random_pairs(const Trials *trials) {
    Trials pairs = trials_like(trials, 2 * (size_t)RANDOM_PAIRS);
    forage_rng rng = {0};
    for (; pairs.count < 2 * (size_t)RANDOM_PAIRS; pairs.count++)
        for (size_t gene = 0; gene < trials->genes; gene++)
            trial_places(&pairs, pairs.count)[gene] = draw_place(trials->axes[gene], &rng);
    return pairs;
}

/* Rescales the trials. */
static Shares shares_of(const Trials *trials, GeneInterval least) {
    Shares result = {.explained = NAN};
    bool varies[MOST_WEIGHED_GENES];
    size_t varying = 0;
    for (size_t gene = 0; gene < trials->genes; gene++)
        varying += varies[gene] = rescale_gene(trials, gene, least);
    if (trials->count < fewest_trials(varying)) return result;
    result.is_flat = !standardise(trials->values, trials->count);
    if (result.is_flat) return result;
    Response response = response_fit(trials);
    Trials pairs = random_pairs(trials);
    response_effects(&response, &pairs, result.shares);
    double total = 0;
    for (size_t gene = 0; gene < trials->genes; gene++) total += result.shares[gene];
    for (size_t gene = 0; gene < trials->genes; gene++)
        result.shares[gene] = varies[gene] ? result.shares[gene] / total : NAN;
    result.explained = response.explained;
    result.is_known = total > 0 && result.explained >= LEAST_EXPLAINED;
    trials_free(&pairs);
    response_free(&response);
    return result;
}

static Trials better_half(const Trials *trials) {
    AUTO_FREE Ranked *ranking = rank_by_fitness(trials->values, trials->count);
    Trials half = trials_like(trials, trials->count / 2);
    while (half.count < trials->count / 2) add_trial(&half, trials, ranking[half.count].index);
    return half;
}

static void find_least_tried(const Trials *trials, Importance *importance) {
    importance->least_span = 1;
    for (size_t gene = 0; gene < trials->genes; gene++) {
        GeneInterval tried = widened(NO_RANGE, trials->places + gene, trials->count, trials->genes);
        double span = tried.high - tried.low;
        if (span <= 0 || span >= importance->least_span) continue;
        importance->least_tried = gene;
        importance->least_span = span;
    }
}

Importance importance_of(const Trials *trials) {
    Trials all = trials_like(trials, trials->count);
    AUTO_FREE double *failed = allocate(trials->count, sizeof *failed);
    mark_failures(trials, failed);
    for (size_t i = 0; i < trials->count; i++)
        if (failed[i] == 0) add_trial(&all, trials, i);
    for (size_t gene = 0; gene < all.genes; gene++) rescale_gene(&all, gene, START_RANGE);
    size_t most = min_size(max_size(FEWEST_FITTED, FITTED_PER_GENE * all.genes), MOST_FITTED);
    Trials spread = spread_out(&all, most), half = better_half(&spread);
    Importance importance = {shares_of(&spread, START_RANGE), shares_of(&half, NO_RANGE)};
    find_least_tried(&all, &importance);
    trials_free(&all);
    trials_free(&spread);
    trials_free(&half);
    return importance;
}

static bool sees_effect(const Shares *shares, size_t gene) {
    return shares->is_known &&
           shares->shares[gene] > fmin(CRUMB * (1 - shares->explained), LARGEST_CRUMB);
}

bool has_no_effect(const Importance *importance, size_t gene) {
    return importance->overall.is_known && !isnan(importance->overall.shares[gene]) &&
           !sees_effect(&importance->overall, gene) && !sees_effect(&importance->among_best, gene);
}
