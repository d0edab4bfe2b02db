#include "search/noise.h"

#include "search/origin.h"

void noise_probe(const Round *round, const Population *known, size_t member,
                 const Population *players) {
    size_t last = players->size - 1;
    int64_t start = origin_of(players, last).start;
    population_copy(players, last, known, member);
    note_origin(players, last, (Origin){ROLE_PROBE, round->batch, member, start});
}

static bool did_the_same(const Population *a, size_t i, const Population *b, size_t j) {
    bool same = a->fitness[i] == b->fitness[j];
    for (size_t k = 0; k < a->outcome_count; k++)
        same &= population_outcomes(a, i)[k] == population_outcomes(b, j)[k];
    return same;
}

int64_t noise_learn(int64_t noisy, const Round *round, const Population *known,
                    const Population *players) {
    if (!noise_is_in_doubt(noisy, round)) return noisy || round->noise == NOISE_YES;
    size_t last = players->size - 1;
    Origin origin = origin_of(players, last);
    return origin.role == ROLE_PROBE && !did_the_same(players, last, known, origin.place);
}
