#include "search/opening.h"

#include "base/random.h"
#include "genome/operators.h"
#include "search/origin.h"
#include "search/reals/space.h"

#include <forage/toolkit.h>

static size_t asked_before(const Opening *opening, const Round *round) {
    return (size_t)round->batch * opening->size;
}

bool opening_goes_on(const Opening *opening, const Round *round) {
    return round->generation &&
           (opening->blind || asked_before(opening, round) < opening->founders->size);
}

/* Halton's sequence, which leaves smaller holes than chance does. */
static double radical_inverse(size_t index, size_t base) {
    double sum = 0, unit = 1;
    for (; index; index /= base) sum += (double)(index % base) * (unit /= (double)base);
    return sum;
}

/* Every other genome comes from ranges that grow, up to the bounds: the start ranges may be what is
 * wrong. */
static void spread_numbers(const Space *space, uint64_t seed, size_t index, size_t size,
                           forage_rng *rng, double *genome) {
    static const size_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    forage_rng shifts = forage_rng_open(stream_for(seed, STREAM_FIRST_POPULATION, 0), UINT32_MAX);
    double batches = forage_rng_bits(rng) & 1 ? (double)index / (double)size : 0;
    for (size_t i = 0; i < space->count; i++) {
        const Axis *axis = &space->axes[i];
        double share =
            i < COUNT_OF(primes)
                ? fmod(radical_inverse(index, primes[i]) + forage_rng_uniform(&shifts), 1)
                : forage_rng_uniform(rng);
        double margin = axis->width * batches * batches / 8;
        double low = fmax(axis->low, axis->start - margin);
        double high = fmin(axis->high, axis->start + axis->width + margin);
        genome[axis->gene] = axis_value(space, axis, low + share * (high - low));
    }
}

/* Founders keep half the places, since they may tie because they are good. */
static void look_widely(const Opening *opening, const Round *round, const Population *players) {
    const forage_genome *shape = &opening->problem->shape;
    uint64_t seed = opening->problem->seed;
    forage_stream stream = stream_for(seed, STREAM_FIRST_POPULATION, (uint64_t)round->batch);
    size_t first = opening->founders->size ? opening->size / 2 : 0, count = opening->size - first;
    Space space = shape->digits ? (Space){0} : space_new(shape, opening->founders);
    for (size_t i = 0; i < count; i++) {
        forage_rng rng = forage_rng_open(stream, i);
        void *genome = population_genome(players, first + i);
        genome_draw(shape, &rng, genome);
        for (size_t gene = 0; space.fixed && gene < shape->length; gene++)
            if (shape->genes[gene].held) ((double *)genome)[gene] = space.fixed[gene];
        spread_numbers(&space, seed, (size_t)round->batch * count + i, count, &rng, genome);
        note_origin(players, first + i, (Origin){ROLE_NEWCOMER, OUTSIDE, first + i});
    }
    space_free(&space);
}

void opening_ask(const Opening *opening, const Round *round, const Population *players) {
    if (!opening_goes_on(opening, round)) return;
    if (opening->blind) look_widely(opening, round, players);
    size_t before = asked_before(opening, round);
    for (size_t i = 0; i < opening->size && before + i < opening->founders->size; i++) {
        population_copy(players, i, opening->founders, before + i);
        note_origin(players, i, (Origin){ROLE_NEWCOMER, OUTSIDE, i});
    }
}

static bool all_tie(const Population *players) {
    size_t columns = players->outcome_count;
    bool tie = true;
    for (size_t i = 1; i < players->size; i++) tie &= players->fitness[i] == players->fitness[0];
    for (size_t i = columns; i < players->size * columns; i++)
        tie &= players->outcomes[i] == players->outcomes[i % columns];
    return tie;
}

/* A quick game's valid ties are left to the search: a few short games often tie by chance. */
void opening_tell(Opening *opening, const Round *round, const Population *players) {
    if (round->generation && !opening->blind) return;
    opening->blind =
        all_tie(players) && (opening->problem->costly || !isfinite(players->fitness[0]));
}
