/* The rest of shorts.h for AVX-512, AVX2 and SSE2. */
#ifndef ADAPTIO_PLANNER_SHORTS_X86_H
#define ADAPTIO_PLANNER_SHORTS_X86_H

#if defined __AVX512BW__
#include <immintrin.h>
typedef __m512i Native;
#define NATIVE(name, a, b) _mm512_##name((Native)(a), b)
#elif defined __AVX2__
#include <immintrin.h>
typedef __m256i Native;
#define NATIVE(name, a, b) _mm256_##name((Native)(a), b)
#else
#include <emmintrin.h>
typedef __m128i Native;
#define NATIVE(name, a, b) _mm_##name((Native)(a), b)
#endif
#define BOTH(name, a, b) (Shorts) NATIVE(name, a, (Native)(b))

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) { return BOTH(max_epi16, a, b); }
SHORTS_INLINE Shorts bounded_sum(Shorts a, Shorts b) { return BOTH(adds_epi16, a, b); }
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) { return BOTH(mulhi_epu16, a, shares); }
SHORTS_INLINE Pairs weighed_highs(Pairs best, int32_t weight) {
    return (Pairs)BOTH(madd_epi16, best, (Pairs){0} + (weight << 16));
}

#ifdef __AVX2__
SHORTS_INLINE Shorts lower_of(Shorts a, Shorts b) { return BOTH(min_epu16, a, b); }
SHORTS_INLINE Shorts higher_pairs(Shorts a, Shorts b) { return BOTH(max_epi32, a, b); }
SHORTS_INLINE Shorts low_shorts(Pairs best) { return BOTH(shuffle_epi8, best, shorts_of(0x0100)); }
#else
SHORTS_INLINE Shorts lower_of(Shorts a, Shorts b) { return a - BOTH(subs_epu16, a, b); }
SHORTS_INLINE Shorts higher_pairs(Shorts a, Shorts b) {
    return chosen(BOTH(cmpgt_epi32, a, b), a, b);
}
SHORTS_INLINE Shorts low_shorts(Pairs best) { return shorts_of((uint16_t)best[0]); }
#endif

SHORTS_INLINE Pairs best_pairs(Shorts a, Shorts b) {
    Shorts best = higher_pairs(BOTH(unpacklo_epi16, b, a), BOTH(unpackhi_epi16, b, a));
    best = higher_pairs(best, (Shorts)NATIVE(shuffle_epi32, best, 0x4e));
    return (Pairs)higher_pairs(best, (Shorts)NATIVE(shuffle_epi32, best, 0xb1));
}

#if defined __AVX512BW__

SHORTS_INLINE Shorts masked(__mmask32 where, Shorts yes, Shorts no) {
    return (Shorts)_mm512_mask_mov_epi16((Native)no, where, (Native)yes);
}
SHORTS_INLINE Shorts where_equal(Shorts a, Shorts b, Shorts yes, Shorts no) {
    return masked(_mm512_cmpeq_epi16_mask((Native)a, (Native)b), yes, no);
}
SHORTS_INLINE Shorts where_set(Shorts a, uint16_t bits, Shorts yes, Shorts no) {
    return masked(_mm512_test_epi16_mask((Native)a, (Native)shorts_of(bits)), yes, no);
}

/* Lane i of the result is lane lanes[i] % 64 of a and b together. */
SHORTS_INLINE Shorts lanes_from(Shorts lanes, Shorts a, Shorts b) {
    return (Shorts)_mm512_permutex2var_epi16((Native)a, (Native)lanes, (Native)b);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return masked(~1U, BOTH(permutexvar_epi16, lane_numbers() - 1, a), shorts_of(before[31]));
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return masked(~0U >> 1, BOTH(permutexvar_epi16, lane_numbers() + 1, a), shorts_of(after[0]));
}
SHORTS_INLINE Shorts reversed(Shorts a) { return BOTH(permutexvar_epi16, ~lane_numbers(), a); }

#elif defined __AVX2__

SHORTS_INLINE Shorts where_equal(Shorts a, Shorts b, Shorts yes, Shorts no) {
    return (Shorts)_mm256_blendv_epi8((Native)no, (Native)yes, (Native)(a == b));
}

SHORTS_INLINE Native seam_of(Shorts a, Shorts b) {
    return _mm256_permute2x128_si256((Native)a, (Native)b, 0x21);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts)_mm256_alignr_epi8((Native)a, seam_of(before, a), 14);
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts)_mm256_alignr_epi8(seam_of(a, after), (Native)a, 2);
}
SHORTS_INLINE Shorts reversed(Shorts a) {
    return (Shorts){a[15], a[14], a[13], a[12], a[11], a[10], a[9], a[8],
                    a[7],  a[6],  a[5],  a[4],  a[3],  a[2],  a[1], a[0]};
}

#else

SHORTS_INLINE Shorts where_equal(Shorts a, Shorts b, Shorts yes, Shorts no) {
    return chosen((Shorts)(a == b), yes, no);
}

SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts)(_mm_srli_si128((Native)before, 14) | _mm_slli_si128((Native)a, 2));
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts)(_mm_srli_si128((Native)a, 2) | _mm_slli_si128((Native)after, 14));
}
SHORTS_INLINE Shorts reversed(Shorts a) {
    Native halves = _mm_shufflehi_epi16(_mm_shufflelo_epi16((Native)a, 0x1b), 0x1b);
    return (Shorts)_mm_shuffle_epi32(halves, 0x4e);
}

#endif
#endif
