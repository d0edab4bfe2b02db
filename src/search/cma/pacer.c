#include "search/cma/pacer.h"

#include "search/origin.h"
#include "search/state.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

/* With fewer the path is quick enough, and its longer steps suit genes of unlike scales better. */
enum { FEWEST_GENES = 1000 };

Pacer pacer_new(size_t size, bool costly) {
    return costly && size >= FEWEST_GENES ? (Pacer){size, allocate(size, sizeof(double))}
                                          : (Pacer){0};
}

void pacer_free(Pacer *pacer) { free(pacer->heading); }

void add_pacer(Arrays *arrays, Pacer *pacer) {
    if (!pacer->size) return;
    add_reals(arrays, "heading", pacer->size, pacer->heading);
    add_reals(arrays, "heading_lead", 1, &pacer->lead);
    add_array(arrays, (NamedArray){"heading_is_set", ARRAY_INTEGERS, 1, &pacer->is_set});
}

/* From -1 for the worst to 1 for the best. */
static double standing(const Population *samples, size_t member) {
    double sum = 0;
    for (size_t i = 0; i < samples->size; i++)
        sum += population_beats(samples, member, samples, i) -
               population_beats(samples, i, samples, member);
    return sum / (double)(samples->size - 1);
}

void pacer_watch(Pacer *pacer, const Population *samples) {
    const double fading = 0.3;
    if (!pacer->is_set) return;
    double lead = 0;
    for (size_t i = 0; i < samples->size; i++) {
        Origin origin = origin_of(samples, i);
        if (origin.role == ROLE_CHILD && origin.place < 2)
            lead += standing(samples, i) / (origin.place ? -2 : 2);
    }
    pacer->lead += fading * (copysign(sqrt(fabs(lead)), lead) - pacer->lead);
}

Rates pacer_steer(Pacer *pacer, const Gaussian *gaussian, Rates rates, double share) {
    pacer->is_set = 0;
    if (!pacer->size || rates.noisy) return rates;
    double n = (double)pacer->size, squares = 0;
    double growth = forage_exp(share * pacer->lead / (2 * forage_log(n + 1)));
    for (size_t i = 0; i < pacer->size; i++) squares += gaussian->step[i] * gaussian->step[i];
    double scale = squares > 0 ? sqrt(n / squares) : 0;
    for (size_t i = 0; i < pacer->size; i++) {
        gaussian->deviations[i] *= growth;
        pacer->heading[i] = scale * gaussian->step[i];
    }
    pacer->is_set = squares > 0;
    rates.step_gain = 0;
    return rates;
}
