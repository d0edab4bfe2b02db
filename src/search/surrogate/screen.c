#include "search/surrogate/screen.h"

#include "genome/genome.h"
#include "search/front.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A brood's size is odd, so that NSGA-II never takes it for children and parents that replay. */
enum { BROOD = 65, BROODS = 4, PARENTS = 12, MOST_PENDING_SEEN = 64 };

/* What a loss on one objective counts against a gain on another. Without it, the model's slightest
 * error at an end of the front would be worth any loss. */
static const double TRADE_OFF = 0.03;
static const double LEAST_DEVIATION = 0.1; /* in the frame, as a share of an axis's width */

typedef struct {
    const Modeller *modeller;
    /* Those that a child must add to: the population, and what will join it. */
    Population rivals;
    double extents[FORAGE_MAX_MEASURES + 1];
    double *point;
} Screen;

/* Gives a member the outcomes that the model expects. */
static void predict(const Screen *screen, const Population *members, size_t member) {
    const Model *model = screen->modeller->model;
    double *outcomes = population_outcomes(members, member);
    chart_point(&screen->modeller->chart, population_genome(members, member), screen->point);
    bool valid = model_predict(model, screen->point);
    for (size_t i = 0; i < model->objectives; i++)
        outcomes[i] = -unwarped(&model->warps[i], model->predicted[i]);
    outcomes[model->objectives] = valid ? model_violation(model, model->limits) : INFINITY;
}

static void add_rival(Screen *screen, const Population *members, size_t member) {
    if (population_violation(members, member) == 0)
        population_copy(&screen->rivals, population_append(&screen->rivals, 1), members, member);
}

static void measure_extents(Screen *screen) {
    const Population *rivals = &screen->rivals;
    Population front = front_of(rivals);
    for (size_t k = 0; k + 1 < rivals->outcome_count; k++) {
        const Population *basis = front.size > 2 ? &front : rivals;
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < basis->size; i++) {
            low = fmin(low, population_outcomes(basis, i)[k]);
            high = fmax(high, population_outcomes(basis, i)[k]);
        }
        screen->extents[k] = high > low ? high - low : 1;
    }
    population_free(&front);
}

/* Lowers a child's fitness to how much worse it could be on every objective before one of the
 * rivals from `first` on would dominate it. */
static void compare(const Screen *screen, size_t first, const Population *children, size_t child) {
    const double *own = population_outcomes(children, child);
    for (size_t i = first; i < screen->rivals.size; i++) {
        const double *other = population_outcomes(&screen->rivals, i);
        double lead = -INFINITY, sum = 0;
        for (size_t k = 0; k + 1 < children->outcome_count; k++) {
            double ahead = (own[k] - other[k]) / screen->extents[k];
            lead = ahead > lead ? ahead : lead;
            sum += ahead;
        }
        lead += TRADE_OFF * sum;
        if (lead < children->fitness[child]) children->fitness[child] = lead;
    }
}

static void judge_brood(const Screen *screen, const Population *brood) {
    genomes_settle(screen->modeller->chart.space.shape, brood->genomes, brood->size);
    for (size_t i = 0; i < brood->size; i++) {
        predict(screen, brood, i);
        brood->fitness[i] = INFINITY;
        compare(screen, 0, brood, i);
    }
}

/* The first brood is the population's, and each other that of the likeliest children so far. */
static Population breed(const Screen *screen, const Plain *breeder, const Round *round,
                        const Population *population, const Population *players, size_t size) {
    Population children = population_like(players, BROODS * size);
    for (size_t i = 0; i < BROODS; i++) {
        Population brood = population_part(&children, i * size, size);
        Population so_far = population_part(&children, 0, i * size);
        Population parents = population_best(&so_far, min_size(PARENTS, so_far.size));
        Round own = *round;
        own.batch = round->batch * (int64_t)BROODS + (int64_t)i;
        own.noise = NOISE_NO;
        breeder->search->ask(breeder->self, &own, i ? &parents : population, &brood);
        judge_brood(screen, &brood);
        population_free(&parents);
    }
    return children;
}

static void pick(Screen *screen, const Round *round, const Population *children,
                 const Population *players, size_t member) {
    size_t best = 0;
    for (size_t tries = 0; tries < children->size; tries++) {
        best = population_leader(children);
        population_copy(players, member, children, best);
        population_outcomes(children, best)[children->outcome_count - 1] = INFINITY;
        children->fitness[best] = -INFINITY;
        if (is_new(screen->modeller, round, players, member, population_genome(players, member)))
            break;
    }
    size_t first = screen->rivals.size;
    add_rival(screen, players, member);
    for (size_t i = 0; i < children->size; i++) compare(screen, first, children, i);
}

/* Until there is enough to model, random genomes do better than the children of so few. */
static bool ask_without_model(Modeller *modeller, const Plain *breeder, const Round *round,
                              const Population *players) {
    size_t asked = (size_t)round->batch * players->size;
    if (modeller_model(modeller) && asked >= modeller->founders &&
        (size_t)modeller->results.counts.told >= 2 * modeller->chart.size + 8)
        return false;
    Round first = *round;
    first.generation = 0;
    breeder->search->ask(breeder->self, &first, &(Population){0}, players);
    return true;
}

void screen_ask(Modeller *modeller, const Plain *breeder, const Round *round,
                const Population *players) {
    Population members = plain_population(breeder), *population = &members;
    if (ask_without_model(modeller, breeder, round, players)) return;
    AUTO_FREE double *point = allocate(modeller->chart.size, sizeof(double));
    Screen screen = {modeller, population_like(population, 0), .point = point};
    for (size_t i = 0; i < population->size; i++) add_rival(&screen, population, i);
    measure_extents(&screen);
    for (size_t i = 0; i < min_size(in_flight(round), MOST_PENDING_SEEN); i++) {
        population_copy(players, 0, round->pending, round->pending->size - 1 - i);
        predict(&screen, players, 0);
        add_rival(&screen, players, 0);
    }
    Population children =
        breed(&screen, breeder, round, population, players, max_size(BROOD, 4 * players->size + 1));
    for (size_t i = 0; i < players->size; i++) pick(&screen, round, &children, players, i);
    population_free(&children);
    population_free(&screen.rivals);
}

void screen_fit(Modeller *modeller, const Round *round, const Population *population) {
    const Embedding *chart = &modeller->chart;
    const Frame *frame = &modeller->recipe.frame;
    modeller_model(modeller); /* a resumed run's last one, while its frame is there */
    AUTO_MATRIX Matrix points = matrix_new(population->size, chart->size);
    for (size_t i = 0; i < points.rows; i++)
        chart_point(chart, population_genome(population, i), matrix_row(&points, i));
    memcpy(frame->centre, points.values, chart->size * sizeof(double));
    for (size_t k = 0; k < chart->numbers; k++) {
        double sum = 0, squares = 0, count = (double)points.rows;
        for (size_t i = 0; i < points.rows; i++) sum += matrix_row(&points, i)[k];
        frame->centre[k] = sum / count;
        for (size_t i = 0; i < points.rows; i++) {
            double apart = matrix_row(&points, i)[k] - frame->centre[k];
            squares += apart * apart;
        }
        frame->deviations[k] = sqrt(squares / count) + LEAST_DEVIATION * chart->space.axes[k].width;
        matrix_row(&frame->upper, k)[k] = 1;
    }
    modeller_fit(modeller, round->noise == NOISE_YES);
}
