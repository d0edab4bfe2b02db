#include "search/surrogate/proposals.h"

#include "base/random.h"
#include "search/origin.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const double MOST_PICKS = 12;     /* samples to choose from, at full skill */
static const double CHANGED_SHARE = 0.6; /* of the samples, that try another option */

/* With many games in flight the samples lie densely, so each can be picked from more candidates.
 * Their scales vary too, since the right one may have changed by the time that they end. */
static const double STALE_PICKS = 8;
static const double STALE_SPREAD = 0.7;

typedef struct {
    const Climber *climber;
    const Round *round;
    const Population *players;
    size_t member;
    forage_rng rng;
    double *point, *z, *genome; /* of the candidate */
} Proposal;

static void settle(const Proposal *p) {
    const Modeller *modeller = p->climber->modeller;
    chart_genome(&modeller->chart, p->point, p->genome);
    chart_point(&modeller->chart, p->genome, p->point);
}

static bool is_unplayed(const Proposal *p) {
    return is_new(p->climber->modeller, p->round, p->players, p->member, p->genome);
}

static void accept(const Proposal *p) {
    memcpy(population_genome(p->players, p->member), p->genome, p->players->genome_bytes);
}

static void draw_option(Proposal *p, size_t place) {
    const Embedding *chart = &p->climber->modeller->chart;
    uint32_t options = (uint32_t)chart->choices[place - chart->numbers].options;
    p->point[place] = forage_rng_below(&p->rng, options);
}

static void draw_numbers(Proposal *p, double boldness) {
    const Embedding *chart = &p->climber->modeller->chart;
    rng_normals(&p->rng, p->z, chart->numbers);
    for (size_t i = 0; i < chart->numbers; i++) p->z[i] *= boldness;
    place_sample(&p->climber->gaussian, chart, p->z, p->point);
}

/* Where the genomes nearby have all played, it looks further and further. */
static void draw_new(Proposal *p, double boldness) {
    enum { TRIES = 24 };
    const Embedding *chart = &p->climber->modeller->chart;
    uint32_t choices = (uint32_t)(chart->size - chart->numbers);
    for (int tries = 0; tries < TRIES; tries++) {
        draw_numbers(p, boldness + tries / 4.0);
        if (choices && tries % 2)
            draw_option(p, chart->numbers + forage_rng_below(&p->rng, choices));
        settle(p);
        if (chart->reals || p->climber->bests.counts.noisy || is_unplayed(p)) return;
    }
}

/* The model knows least about other options, so it has no say in which are tried. Returns how
 * boldly to draw the numbers, whose best values may then lie elsewhere. */
static double choose_options(Proposal *p) {
    const Climber *climber = p->climber;
    const Embedding *chart = &climber->modeller->chart;
    uint32_t choices = (uint32_t)(chart->size - chart->numbers);
    memcpy(p->point, climber->goal, chart->size * sizeof(double));
    for (size_t i = chart->numbers; i < chart->size && !climber->modeller->model; i++)
        draw_option(p, i);
    if (!choices || !climber->modeller->model || forage_rng_uniform(&p->rng) >= CHANGED_SHARE)
        return 1;
    size_t place = chart->numbers + forage_rng_below(&p->rng, choices);
    while (p->point[place] == climber->goal[place]) draw_option(p, place);
    return forage_pow(fmax(FRESH_STEP / climber_step(climber), 1), forage_rng_uniform(&p->rng));
}

/* The better the model, the more samples it may choose from. */
static void pick_sample(Proposal *p) {
    enum { MOST_TRIES_AT_A_VALID_ONE = 8 };
    const Modeller *modeller = p->climber->modeller;
    double skill = fmax(modeller->skill, 0), best = INFINITY, boldness = choose_options(p);
    boldness *= forage_exp(STALE_SPREAD * staleness(p->round) * forage_rng_normal(&p->rng));
    int picks =
        modeller->model
            ? (int)(1 + MOST_PICKS * forage_pow(STALE_PICKS, staleness(p->round)) * skill * skill)
            : 1;
    for (int i = 0; i < picks || (i < MOST_TRIES_AT_A_VALID_ONE && best == INFINITY); i++) {
        draw_new(p, boldness);
        double merit = modeller->model ? point_merit(modeller, p->point) : 0;
        if (i && !(merit < best)) continue;
        best = merit;
        accept(p);
    }
}

static bool pick_step(const Proposal *p) {
    memcpy(p->point, p->climber->goal, p->climber->modeller->chart.size * sizeof(double));
    settle(p);
    if (!p->climber->counts.has_step || !is_unplayed(p)) return false;
    accept(p);
    return true;
}

/* A converging search samples too little of the space to tell which genes matter. So once an easy
 * problem would have been solved, every fourth game is for a while a scout, drawn anywhere. */
static bool is_scout(const Embedding *chart, size_t number) {
    enum { FEWEST_BEFORE = 120, BEFORE_PER_GENE = 20, SCOUTS_PER_GENE = 8, EVERY = 4 };
    size_t first = max_size(FEWEST_BEFORE, BEFORE_PER_GENE * chart->size);
    return number >= first && number < first + EVERY * SCOUTS_PER_GENE * chart->size &&
           number % EVERY == EVERY - 1;
}

static void pick_anywhere(Proposal *p) {
    chart_draw(&p->climber->modeller->chart, &p->rng, p->point);
    settle(p);
    accept(p);
}

void climber_ask(const Climber *climber, const Round *round, const Population *players) {
    const Embedding *chart = &climber->modeller->chart;
    const Population *founders = climber->opening.founders;
    forage_stream stream =
        stream_for(climber->problem->seed, STREAM_BREEDING, (uint64_t)round->batch);
    AUTO_FREE double *point = allocate(chart->size, sizeof(double));
    AUTO_FREE double *z = allocate(climber->gaussian.stride, sizeof(double));
    AUTO_FREE double *genome = allocate(1, players->genome_bytes);
    modeller_model(climber->modeller);
    for (size_t i = 0; i < players->size; i++) {
        Proposal proposal = {climber, round, players, i, forage_rng_open(stream, i),
                             point,   z,     genome};
        Origin origin = {ROLE_CHILD, round->batch, PLAYS_SAMPLE, climber_start(climber)};
        size_t number = (size_t)round->batch * players->size + i;
        if (number < founders->size) {
            population_copy(players, i, founders, number);
            origin = (Origin){ROLE_NEWCOMER, OUTSIDE};
        } else if (!round->batch && !round->generation && !founders->size) {
            pick_anywhere(&proposal);
        } else if (is_scout(chart, number)) {
            pick_anywhere(&proposal);
            origin.place = PLAYS_SCOUT;
        } else if (pick_step(&proposal)) {
            origin.place = PLAYS_STEP;
        } else {
            pick_sample(&proposal);
        }
        note_origin(players, i, origin);
    }
    bests_probe(&climber->bests, round, players);
    opening_ask(&climber->opening, round, players);
}
