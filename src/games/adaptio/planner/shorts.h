/* The planner's vectors: all that differs between instruction sets.
 *
 *   higher_of(a, b)       the signed maximum
 *   scaled_by(a, shares)  a * shares / 65536, unsigned
 *   one_back(before, a)   each lane's neighbour below, the first being the last lane of `before`
 *   one_on(a, after)      each lane's neighbour above, the last being the first lane of `after`
 *   keys_of_bytes(from), keys_of_shorts(from)   KEYS numbers, widened */
#ifndef ADAPTIO_PLANNER_SHORTS_H
#define ADAPTIO_PLANNER_SHORTS_H

#include <stdint.h>
#include <string.h>

#if defined __AVX512BW__
#include <immintrin.h>
enum { SHORTS = 32 };
#elif defined __AVX2__
#include <immintrin.h>
enum { SHORTS = 16 };
#else
enum { SHORTS = 8 };
#endif

#define SHORTS_INLINE static inline __attribute__((always_inline))

typedef uint16_t Shorts __attribute__((vector_size(2 * SHORTS)));
typedef int32_t Keys __attribute__((vector_size(2 * SHORTS)));
enum { KEYS = SHORTS / 2 };

SHORTS_INLINE void store_shorts(uint16_t *to, Shorts a) { memcpy(to, &a, sizeof a); }
SHORTS_INLINE Shorts load_shorts(const uint16_t *from) {
    Shorts a;
    memcpy(&a, from, sizeof a);
    return a;
}

#if defined __AVX512BW__

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) {
    return (Shorts)_mm512_max_epi16((__m512i)a, (__m512i)b);
}
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) {
    return (Shorts)_mm512_mulhi_epu16((__m512i)a, (__m512i)shares);
}
SHORTS_INLINE Keys keys_of_bytes(const uint8_t *from) {
    return (Keys)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}
SHORTS_INLINE Keys keys_of_shorts(const uint16_t *from) {
    return (Keys)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
}
SHORTS_INLINE Shorts lanes_from(uint16_t first, Shorts a, Shorts b) {
    const Shorts lanes = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                          16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return (Shorts)_mm512_permutex2var_epi16((__m512i)a, (__m512i)(lanes + first), (__m512i)b);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) { return lanes_from(SHORTS - 1, before, a); }
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) { return lanes_from(1, a, after); }

#elif defined __AVX2__

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) {
    return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) {
    return (Shorts)_mm256_mulhi_epu16((__m256i)a, (__m256i)shares);
}
SHORTS_INLINE Keys keys_of_bytes(const uint8_t *from) {
    return (Keys)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}
SHORTS_INLINE Keys keys_of_shorts(const uint16_t *from) {
    return (Keys)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}
SHORTS_INLINE __m256i seam_of(Shorts a, Shorts b) {
    return _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x21);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts)_mm256_alignr_epi8((__m256i)a, seam_of(before, a), 14);
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts)_mm256_alignr_epi8(seam_of(a, after), (__m256i)a, 2);
}

#else

SHORTS_INLINE Keys keys_of_bytes(const uint8_t *from) {
    return (Keys){from[0], from[1], from[2], from[3]};
}
SHORTS_INLINE Keys keys_of_shorts(const uint16_t *from) {
    return (Keys){from[0], from[1], from[2], from[3]};
}

#ifdef __SSE2__
#include <emmintrin.h>

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) {
    return (Shorts)_mm_max_epi16((__m128i)a, (__m128i)b);
}
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) {
    return (Shorts)_mm_mulhi_epu16((__m128i)a, (__m128i)shares);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts)(_mm_srli_si128((__m128i)before, 14) | _mm_slli_si128((__m128i)a, 2));
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts)(_mm_srli_si128((__m128i)a, 2) | _mm_slli_si128((__m128i)after, 14));
}

#else /* any other CPU, by the compiler's vector extension */

SHORTS_INLINE Shorts higher_of(Shorts a, Shorts b) {
    typedef int16_t Signed __attribute__((vector_size(sizeof(Shorts))));
    Shorts first = (Shorts)((Signed)a > (Signed)b);
    return (a & first) | (b & ~first);
}
SHORTS_INLINE Shorts scaled_by(Shorts a, Shorts shares) {
    typedef uint32_t Wide __attribute__((vector_size(2 * sizeof(Shorts))));
    Wide product = __builtin_convertvector(a, Wide) * __builtin_convertvector(shares, Wide);
    return __builtin_convertvector(product >> 16, Shorts);
}
SHORTS_INLINE Shorts one_back(Shorts before, Shorts a) {
    return (Shorts){before[7], a[0], a[1], a[2], a[3], a[4], a[5], a[6]};
}
SHORTS_INLINE Shorts one_on(Shorts a, Shorts after) {
    return (Shorts){a[1], a[2], a[3], a[4], a[5], a[6], a[7], after[0]};
}

#endif
#endif
#endif
