#include "search/de/breeder.h"

#include "base/random.h"
#include "base/threads.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>

enum { RIVALS_OF_A_GUIDE = 16, TRIALS_PER_TASK = 32, GENES_WORTH_SHARING = 1 << 16 };
static const double SCATTER = 0.1; /* of the controls about a remembered pair */

/* The value at which every member starts, or NaN. Founders from a run that lacked the gene all have
 * its default, for which two of them are evidence enough. */
static double only_start(const Breeder *breeder, const Axis *axis) {
    const forage_genome *shape = breeder->space.shape;
    const forage_gene *gene = &shape->genes[axis->gene];
    const Population *founders = breeder->opening.founders;
    if (gene->start_min == gene->start_max) return gene->start_min;
    double guess = founders->size ? gene_default(shape, axis->gene) : NAN;
    for (size_t i = 0; i < founders->size; i += divide_up(founders->size, 2))
        if (gene_number(shape, population_genome(founders, i), axis->gene) != guess) return NAN;
    return guess;
}

void breeder_prepare_trials(Breeder *breeder) {
    const Space *space = &breeder->space;
    for (size_t i = 0; i < space->shape->length; i++) {
        breeder->low[i] = space->shape->genes[i].min;
        breeder->high[i] = space->shape->genes[i].max;
    }
    for (size_t i = 0; i < space->count; i++) {
        const Axis *axis = &space->axes[i];
        if (axis->log || axis->whole || !isnan(only_start(breeder, axis)))
            breeder->awkward[breeder->awkward_count++] = i;
    }
    for (size_t i = 0; i < QUANTILES; i++) {
        double angle = M_PI * (((double)i + 0.5) / QUANTILES - 0.5);
        breeder->cauchy[i] = forage_sin(angle) / forage_cos(angle);
    }
    breeder->make_trial = KERNEL_FOR(backend_at_most(FORAGE_AVX512), make_trial);
}

/* One draw makes several choices, which matters where a game costs less than a few draws. */
static size_t below(uint64_t bits, size_t count) { return (bits & UINT32_MAX) * count >> 32; }

/* The weight has Cauchy's distribution, and the crossover rate that of two dice. */
static Controls draw_controls(const Breeder *breeder, forage_rng *rng) {
    const double deviation_of_dice = 104.5;
    for (;;) {
        uint64_t bits = forage_rng_bits(rng);
        const Controls *usual = &breeder->memory[below(bits >> 32, MEMORIES)];
        double weight = usual->weight + SCATTER * breeder->cauchy[bits % QUANTILES];
        int dice = (int)(bits >> 8 & 255) - (int)(bits >> 16 & 255);
        if (weight > 0)
            return (Controls){weight < 1 ? weight : 1,
                              clamp(usual->crossing + SCATTER / deviation_of_dice * dice, 0, 1)};
    }
}

/* Some of the best, without a sort: the winners of groups that last played the same games.
 * The groups shift from batch to batch. */
static size_t choose_guides(const Breeder *breeder, int64_t batch) {
    const Population *members = &breeder->members;
    Parents rivals = turn_of(breeder, batch - 1);
    size_t groups = max_size(rivals.count / RIVALS_OF_A_GUIDE, 2);
    Parents shifted = {(size_t)batch % rivals.count, rivals.count};
    for (size_t group = 0, k = 0; group < groups; group++) {
        size_t best = member_in(rivals, member_in(shifted, k, rivals.count), members->size);
        for (size_t end = (group + 1) * rivals.count / groups; k < end; k++) {
            size_t rival = member_in(rivals, member_in(shifted, k, rivals.count), members->size);
            best = population_beats(members, rival, members, best) ? rival : best;
        }
        breeder->guides[group] = best;
    }
    return groups;
}

/* By arrival there may be no batch at age 1. */
static bool is_yet_to_move(const Breeder *breeder, const Axis *axis, double value) {
    double start = only_start(breeder, axis);
    return !isnan(start) &&
           (breeder->counts.age == 1 || (breeder->problem->costly && value == start));
}

/* Log genes move by ratios, and integers are rounded. Where the members agree, no difference could
 * ever move a gene, so it gets a step of its own. */
static double awkward_gene(const Breeder *breeder, const Recipe *recipe, const Axis *axis,
                           forage_rng *rng) {
    size_t i = axis->gene;
    double parent = axis_place(axis, recipe->parent[i]);
    double place = MOVED(recipe->weight, parent, axis_place(axis, recipe->guide[i]),
                         axis_place(axis, recipe->plus[i]), axis_place(axis, recipe->minus[i]));
    if (place == parent && is_yet_to_move(breeder, axis, recipe->parent[i]))
        place += forage_rng_normal(rng) * axis->width / 4;
    else if (place == parent && axis->whole && i == recipe->forced)
        return clamp(recipe->parent[i] + (forage_rng_bits(rng) & 1 ? 1 : -1), breeder->low[i],
                     breeder->high[i]);
    return place == parent
               ? recipe->parent[i]
               : axis_value(&breeder->space, axis, within(place, parent, axis->low, axis->high));
}

typedef struct {
    const Breeder *breeder;
    forage_stream stream;
    Parents turn;
    size_t guides;
    const Population *players;
    int64_t batch;
} Breeding;

static void breed_one(const Breeding *breeding, size_t k, forage_rng *rng) {
    const Breeder *breeder = breeding->breeder;
    const Population *members = &breeder->members;
    const Space *space = &breeder->space;
    size_t size = members->size, parent = member_in(breeding->turn, k, size);
    uint64_t donors = forage_rng_bits(rng), choices = forage_rng_bits(rng);
    size_t plus = below(donors, size - 1), minus = below(donors >> 32, size - 2);
    minus += minus >= plus;
    Parents others = {parent + 1, size - 1};
    Controls controls = draw_controls(breeder, rng);
    note_origin(breeding->players, k,
                (Origin){ROLE_CHILD, breeding->batch, parent, breeder->counts.restarts});
    population_notes(breeding->players, k)[WEIGHT_NOTE] = controls.weight;
    population_notes(breeding->players, k)[CROSSING_NOTE] = controls.crossing;
    size_t guide = breeder->guides[below(choices, breeding->guides)];
    Recipe recipe = {population_genome(members, parent),
                     population_genome(members, guide),
                     population_genome(members, member_in(others, plus, size)),
                     population_genome(members, member_in(others, minus, size)),
                     controls.weight,
                     (int64_t)(256 * controls.crossing),
                     space->axes[below(choices >> 32, space->count)].gene};
    double *trial = population_genome(breeding->players, k);
    forage_rng bytes = {donors};
    breeder->make_trial(&recipe, breeder->low, breeder->high, space->shape->length, bytes, trial);
    for (size_t i = 0; i < breeder->awkward_count; i++) {
        const Axis *axis = &space->axes[breeder->awkward[i]];
        bool changes = forage_rng_uniform(rng) < controls.crossing || axis->gene == recipe.forced ||
                       breeder->counts.age == 1;
        trial[axis->gene] =
            changes ? awkward_gene(breeder, &recipe, axis, rng) : recipe.parent[axis->gene];
    }
}

static void breed_task(void *context, size_t task, int slot) {
    (void)slot;
    const Breeding *breeding = context;
    forage_rng rng = forage_rng_open(breeding->stream, task);
    size_t end = min_size((task + 1) * TRIALS_PER_TASK, breeding->turn.count);
    for (size_t k = task * TRIALS_PER_TASK; k < end; k++) breed_one(breeding, k, &rng);
}

void breed_trials(const Breeder *breeder, const Round *round, const Population *players) {
    const Population *members = &breeder->members;
    Parents turn = turn_of(breeder, round->batch);
    Breeding breeding = {
        breeder, stream_for(breeder->problem->seed, STREAM_BREEDING, (uint64_t)round->batch),
        turn,    choose_guides(breeder, round->batch),
        players, round->batch};
    bool worth_sharing = turn.count * (breeder->space.count + 64) >= GENES_WORTH_SHARING;
    parallel_for(worth_sharing ? round->threads : 1, divide_up(turn.count, TRIALS_PER_TASK),
                 breed_task, &breeding);
    for (size_t k = turn.count; k < players->size; k++) {
        size_t parent = member_in(turn, k - turn.count, members->size);
        population_copy(players, k, members, parent);
        note_origin(players, k,
                    (Origin){ROLE_REPLAY, round->batch, parent, breeder->counts.restarts});
    }
}
