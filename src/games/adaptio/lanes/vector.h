/* All that differs between instruction sets. Arithmetic is the compiler's vector extension. */
#ifndef ADAPTIO_LANES_VECTOR_H
#define ADAPTIO_LANES_VECTOR_H

#include <stdint.h>
#include <string.h>

#ifdef __aarch64__
#include <arm_neon.h>
enum { LANES = 4 };
#else
#include <immintrin.h>
#ifdef __AVX512F__
enum { LANES = 16 };
#else
enum { LANES = 8 };
#endif
#endif

#define VECTOR_INLINE static inline __attribute__((always_inline))
/* For loops whose index must become a constant. */
#define UNROLLED _Pragma("GCC unroll 16")

typedef uint32_t Words __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));

VECTOR_INLINE Words splat(uint32_t value) { return (Words){0} + value; }
VECTOR_INLINE Floats to_floats(Words value) { return __builtin_convertvector((Ints)value, Floats); }

/* A Mask holds a truth per lane. `greater` is signed, and `unless` is a and not b. */
#ifdef __AVX512F__
typedef __mmask16 Mask;
VECTOR_INLINE Mask equal(Words a, Words b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
VECTOR_INLINE Mask greater(Words a, Words b) {
    return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
}
VECTOR_INLINE Mask exceeds(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
VECTOR_INLINE Mask disjoint(Words a, Words b) {
    return _mm512_testn_epi32_mask((__m512i)a, (__m512i)b);
}
VECTOR_INLINE Mask both(Mask a, Mask b) { return _kand_mask16(a, b); }
VECTOR_INLINE Mask either(Mask a, Mask b) { return _kor_mask16(a, b); }
VECTOR_INLINE Mask unless(Mask a, Mask b) { return _kandn_mask16(b, a); }
VECTOR_INLINE uint32_t mask_bits(Mask mask) { return mask; }
VECTOR_INLINE Words pick(Mask mask, Words yes, Words no) {
    return (Words)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}
VECTOR_INLINE Words only(Mask mask, Words yes) {
    return (Words)_mm512_maskz_mov_epi32(mask, (__m512i)yes);
}
#else
typedef Ints Mask;
VECTOR_INLINE Mask equal(Words a, Words b) { return a == b; }
VECTOR_INLINE Mask greater(Words a, Words b) { return (Ints)a > (Ints)b; }
VECTOR_INLINE Mask exceeds(Floats a, Floats b) { return a > b; }
VECTOR_INLINE Mask disjoint(Words a, Words b) { return (a & b) == 0; }
VECTOR_INLINE Mask both(Mask a, Mask b) { return a & b; }
VECTOR_INLINE Mask either(Mask a, Mask b) { return a | b; }
VECTOR_INLINE Mask unless(Mask a, Mask b) { return a & ~b; }
VECTOR_INLINE Words only(Mask mask, Words yes) { return (Words)mask & yes; }
#ifdef __aarch64__
VECTOR_INLINE uint32_t mask_bits(Mask mask) { return vaddvq_u32(only(mask, (Words){1, 2, 4, 8})); }
VECTOR_INLINE Words pick(Mask mask, Words yes, Words no) { return vbslq_u32((Words)mask, yes, no); }
#else
VECTOR_INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm256_movemask_ps((__m256)mask); }
VECTOR_INLINE Words pick(Mask mask, Words yes, Words no) {
    return (Words)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}
#endif
#endif

VECTOR_INLINE Floats pick_floats(Mask mask, Floats yes, Floats no) {
    return (Floats)pick(mask, (Words)yes, (Words)no);
}
VECTOR_INLINE Mask is_zero(Words value) { return disjoint(value, value); }

/* Lane numbers in memory, where scalar code reads them faster than from a register. */
typedef union {
    Words words;
    volatile uint32_t lanes[LANES];
} Spilled;

/* load_quads puts the four words at base + offsets[first + 4 k] in 128-bit part k. The zips
 * interleave, within each part, the low or the high halves of two vectors. */
#ifdef __aarch64__
VECTOR_INLINE Words load_quads(const uint32_t *base, const Spilled *offsets, int first) {
    return vld1q_u32(base + offsets->lanes[first]);
}
VECTOR_INLINE Words zip_low(Words a, Words b) { return vzip1q_u32(a, b); }
VECTOR_INLINE Words zip_high(Words a, Words b) { return vzip2q_u32(a, b); }
#else
VECTOR_INLINE __m128i load_quad(const uint32_t *base, const Spilled *offsets, int lane) {
    return _mm_loadu_si128((const __m128i *)(base + offsets->lanes[lane]));
}
VECTOR_INLINE __m256i load_two_quads(const uint32_t *base, const Spilled *offsets, int first) {
    return _mm256_set_m128i(load_quad(base, offsets, first + 4), load_quad(base, offsets, first));
}
#ifdef __AVX512F__
VECTOR_INLINE Words load_quads(const uint32_t *base, const Spilled *offsets, int first) {
    __m512i quads = _mm512_castsi256_si512(load_two_quads(base, offsets, first));
    quads = _mm512_inserti32x4(quads, load_quad(base, offsets, first + 8), 2);
    return (Words)_mm512_inserti32x4(quads, load_quad(base, offsets, first + 12), 3);
}
VECTOR_INLINE Words zip_low(Words a, Words b) {
    return (Words)_mm512_unpacklo_epi32((__m512i)a, (__m512i)b);
}
VECTOR_INLINE Words zip_high(Words a, Words b) {
    return (Words)_mm512_unpackhi_epi32((__m512i)a, (__m512i)b);
}
#else
VECTOR_INLINE Words load_quads(const uint32_t *base, const Spilled *offsets, int first) {
    return (Words)load_two_quads(base, offsets, first);
}
VECTOR_INLINE Words zip_low(Words a, Words b) {
    return (Words)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}
VECTOR_INLINE Words zip_high(Words a, Words b) {
    return (Words)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}
#endif
#endif

/* out[k][lane] = base[offsets[lane] + k] for k below 4 x quads. Plain loads and a transposition are
 * several times faster than gather instructions. */
VECTOR_INLINE void gather_rows(const uint32_t *base, Words offsets, int quads, Words *out) {
    Spilled spilled = {offsets};
    UNROLLED for (int quad = 0; quad < quads; quad++, base += 4, out += 4) {
        Words a = load_quads(base, &spilled, 0), b = load_quads(base, &spilled, 1);
        Words c = load_quads(base, &spilled, 2), d = load_quads(base, &spilled, 3);
        out[0] = zip_low(zip_low(a, c), zip_low(b, d));
        out[1] = zip_high(zip_low(a, c), zip_low(b, d));
        out[2] = zip_low(zip_high(a, c), zip_high(b, d));
        out[3] = zip_high(zip_high(a, c), zip_high(b, d));
    }
}

/* base[offsets[lane]]; the three words after each must be readable too. */
VECTOR_INLINE Words gather(const uint32_t *base, Words offsets) {
    Words rows[4];
    gather_rows(base, offsets, 1, rows);
    return rows[0];
}

#endif
