#include "search/de/trial.h"

static inline Vector load(const double *values) { return *(const Vector *)values; }

static inline Vector pick(Mask mask, Vector yes, Vector no) {
    return (Vector)((mask & (Mask)yes) | (~mask & (Mask)no));
}

/* The random bytes of that gene and the next seven. */
static inline uint64_t bytes_from(forage_rng rng, size_t gene) {
    uint64_t bytes = forage_rng_peek(rng, gene / 8), skipped = gene % 8 * 8;
    if (skipped + 8 * LANES <= 64) return bytes >> skipped;
    return bytes >> skipped | forage_rng_peek(rng, gene / 8 + 1) << (64 - skipped);
}

__attribute__((always_inline)) static inline void make_lanes(const Recipe *r, const double *low,
                                                             const double *high, size_t i,
                                                             forage_rng rng, double *trial) {
    static const int64_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7};
    Mask lane = *(const Mask *)counting,
         byte = ((Mask){0} + (int64_t)bytes_from(rng, i)) >> 8 * lane & 255;
    Mask changes = (byte < r->crossing) | (lane == (int64_t)(r->forced - i));
    Vector parent = load(r->parent + i), least = load(low + i), most = load(high + i);
    Vector moved =
        MOVED(r->weight, parent, load(r->guide + i), load(r->plus + i), load(r->minus + i));
    Mask above_least = (Mask)(moved >= least), inside = above_least & (Mask)(moved <= most);
    Vector halfway = parent + (pick(above_least, most, least) - parent) / 2;
    *(Vector *)(trial + i) = pick(changes, pick(inside, moved, halfway), parent);
}

void FOR_THIS_ISA(make_trial)(const Recipe *recipe, const double *low, const double *high,
                              size_t length, forage_rng rng, double *trial) {
    const Recipe r = *recipe;
    if (length >= LANES) {
        for (size_t i = 0; i + LANES < length; i += LANES) make_lanes(&r, low, high, i, rng, trial);
        make_lanes(&r, low, high, length - LANES, rng, trial); /* may do some genes again */
        return;
    }
    for (size_t i = 0; i < length; i++) {
        bool changes = (int64_t)(bytes_from(rng, i) & 255) < r.crossing || i == r.forced;
        double moved = MOVED(r.weight, r.parent[i], r.guide[i], r.plus[i], r.minus[i]);
        trial[i] = changes ? within(moved, r.parent[i], low[i], high[i]) : r.parent[i];
    }
}
