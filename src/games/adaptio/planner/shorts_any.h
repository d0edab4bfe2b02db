/* The rest of shorts.h for any CPU, by the compiler's vector extension. */
#ifndef ADAPTIO_PLANNER_SHORTS_ANY_H
#define ADAPTIO_PLANNER_SHORTS_ANY_H

typedef int16_t SignedShorts __attribute__((vector_size(sizeof(Shorts))));

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) {
    return chosen((Shorts)((SignedShorts)a > (SignedShorts)b), a, b);
}
SHORTS_INLINE Shorts lower_of(Shorts a, Shorts b) { return chosen((Shorts)(a < b), a, b); }
SHORTS_INLINE Shorts bounded_sum(Shorts a, Shorts b) {
    Shorts sum = a + b, wrapped = (Shorts)((SignedShorts)((a ^ sum) & (b ^ sum)) < 0);
    return chosen(wrapped, (a >> 15) + INT16_MAX, sum);
}
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) {
    typedef uint32_t Wide __attribute__((vector_size(2 * sizeof(Shorts))));
    Wide product = __builtin_convertvector(a, Wide) * __builtin_convertvector(shares, Wide);
    return __builtin_convertvector(product >> 16, Shorts);
}

SHORTS_INLINE Shorts where_equal(Shorts a, Shorts b, Shorts yes, Shorts no) {
    return chosen((Shorts)(a == b), yes, no);
}

SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts){before[7], a[0], a[1], a[2], a[3], a[4], a[5], a[6]};
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts){a[1], a[2], a[3], a[4], a[5], a[6], a[7], after[0]};
}
SHORTS_INLINE Shorts reversed(Shorts a) {
    return (Shorts){a[7], a[6], a[5], a[4], a[3], a[2], a[1], a[0]};
}

SHORTS_INLINE Pairs higher_pairs(Pairs a, Pairs b) {
    return (Pairs)chosen((Shorts)(a > b), (Shorts)a, (Shorts)b);
}
SHORTS_INLINE Pairs best_pairs(Shorts a, Shorts b) {
    Pairs best = higher_pairs((Pairs)(Shorts){b[0], a[0], b[1], a[1], b[2], a[2], b[3], a[3]},
                              (Pairs)(Shorts){b[4], a[4], b[5], a[5], b[6], a[6], b[7], a[7]});
    best = higher_pairs(best, (Pairs){best[2], best[3], best[0], best[1]});
    return higher_pairs(best, (Pairs){best[1], best[0], best[3], best[2]});
}
SHORTS_INLINE Shorts low_shorts(Pairs best) { return shorts_of((uint16_t)best[0]); }
SHORTS_INLINE Pairs weighed_highs(Pairs best, int32_t weight) { return (best >> 16) * weight; }

#endif
