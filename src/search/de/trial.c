#include "search/de/trial.h"

static inline Vector load(const double *values) { return *(const Vector *)values; }

static inline Vector pick(Mask mask, Vector yes, Vector no) {
    return (Vector)((mask & (Mask)yes) | (~mask & (Mask)no));
}

static inline double moved_gene(const Recipe *r, const double *low, const double *high, size_t i) {
    return within(MOVED(r->weight, r->parent[i], r->guide[i], r->plus[i], r->minus[i]),
                  r->parent[i], low[i], high[i]);
}

void FOR_THIS_ISA(make_trial)(const Recipe *recipe, const double *low, const double *high,
                              size_t length, forage_rng rng, double *trial) {
    static const int64_t shifts[] = {0, 8, 16, 24, 32, 40, 48, 56};
    const Recipe r = *recipe;
    uint64_t bytes = 0;
    size_t i = 0;
    for (; i + LANES <= length; i += LANES) {
        if (i % 8 == 0) bytes = forage_rng_bits(&rng);
        Mask byte = ((Mask){0} + (int64_t)bytes) >> *(const Mask *)(shifts + i % 8) & 255;
        Vector parent = load(r.parent + i), least = load(low + i), most = load(high + i);
        Vector moved =
            MOVED(r.weight, parent, load(r.guide + i), load(r.plus + i), load(r.minus + i));
        Mask above_least = (Mask)(moved >= least), inside = above_least & (Mask)(moved <= most);
        Vector halfway = parent + (pick(above_least, most, least) - parent) / 2;
        *(Vector *)(trial + i) = pick(byte < r.crossing, pick(inside, moved, halfway), parent);
    }
    for (; i < length; i++) {
        if (i % 8 == 0) bytes = forage_rng_bits(&rng);
        const double either[] = {r.parent[i], moved_gene(&r, low, high, i)}; /* without a branch */
        trial[i] = either[(int64_t)(bytes >> shifts[i % 8] & 255) < r.crossing];
    }
    trial[r.forced] = moved_gene(&r, low, high, r.forced);
}
