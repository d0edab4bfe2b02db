/* All that differs between instruction sets. Arithmetic is the compiler's vector extension. */
#ifndef ADAPTIO_LANES_VECTOR_H
#define ADAPTIO_LANES_VECTOR_H

#include <stdint.h>
#include <string.h>

#if defined __aarch64__
#include <arm_neon.h>
enum { LANES = 4 };
#elif defined __AVX512F__
#include <immintrin.h>
enum { LANES = 16 };
#define WIDE(name) _mm512_##name
#else
#include <immintrin.h>
enum { LANES = 8 };
#define WIDE(name) _mm256_##name
#endif

#define VECTOR_INLINE static inline __attribute__((always_inline))
/* For loops whose index must become a constant. */
#define UNROLLED_FOR _Pragma("GCC unroll 16") for
/* For work on one board, which the threads of a GPU share. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i` */
#define FOR_BOARD_WORDS(i, count) UNROLLED_FOR (int i = 0; (i) < (count); (i)++)
#define LANE(vector, lane) (vector)[lane]

typedef uint32_t Words __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));

VECTOR_INLINE Words splat(uint32_t value) { return (Words){0} + value; }
VECTOR_INLINE Floats to_floats(Words value) { return __builtin_convertvector((Ints)value, Floats); }
VECTOR_INLINE Words bits_of(Floats value) { return (Words)value; }
VECTOR_INLINE Floats from_bits(Words bits) { return (Floats)bits; }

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
VECTOR_INLINE uint32_t mask_bits(Mask mask) {
    __asm__("" : "+k"(mask)); /* else GCC 12 may spill a comparison as 16 bits and read back 32 */
    return mask;
}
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
VECTOR_INLINE int first_lane(uint32_t lanes) { return __builtin_ctz(lanes); }

/* load_quads puts the four words at rows[k] + word in 128-bit part k. The zips interleave, within
 * each part, the low or the high halves of two vectors. */
#ifdef __aarch64__
VECTOR_INLINE Words load_quads(const uint32_t *const *rows, int word) {
    return vld1q_u32(rows[0] + word);
}
VECTOR_INLINE Words zip_low(Words a, Words b) { return vzip1q_u32(a, b); }
VECTOR_INLINE Words zip_high(Words a, Words b) { return vzip2q_u32(a, b); }
VECTOR_INLINE Floats larger(Floats a, Floats b) { return vmaxq_f32(a, b); }
#else
VECTOR_INLINE __m128 load_quad(const uint32_t *words) { return _mm_loadu_ps((const float *)words); }
VECTOR_INLINE Words load_quads(const uint32_t *const *rows, int word) {
    __m256 half = _mm256_set_m128(load_quad(rows[1] + word), load_quad(rows[0] + word));
#ifdef __AVX512F__
    __m512 most = _mm512_insertf32x4(_mm512_castps256_ps512(half), load_quad(rows[2] + word), 2);
    return (Words)_mm512_insertf32x4(most, load_quad(rows[3] + word), 3);
#else
    return (Words)half;
#endif
}
VECTOR_INLINE Words zip_low(Words a, Words b) {
    return (Words)WIDE(unpacklo_ps)((Floats)a, (Floats)b);
}
VECTOR_INLINE Words zip_high(Words a, Words b) {
    return (Words)WIDE(unpackhi_ps)((Floats)a, (Floats)b);
}
VECTOR_INLINE Floats larger(Floats a, Floats b) { return WIDE(max_ps)(a, b); }
#endif

/* Within each 128-bit part, swaps the rows and the columns of four vectors. */
VECTOR_INLINE void transpose_quads(Words *rows) {
    Words a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    rows[0] = zip_low(zip_low(a, c), zip_low(b, d));
    rows[1] = zip_high(zip_low(a, c), zip_low(b, d));
    rows[2] = zip_low(zip_high(a, c), zip_high(b, d));
    rows[3] = zip_high(zip_high(a, c), zip_high(b, d));
}

VECTOR_INLINE void store_quad(uint32_t *to, Words from, int part) {
    typedef uint32_t Quad __attribute__((vector_size(16)));
    union {
        Words whole;
        Quad parts[LANES / 4];
    } words = {from};
    memcpy(to, &words.parts[part], sizeof(Quad));
}

/* A vector in memory. Volatile, since reading a lane from there is cheaper than extracting it. */
typedef union {
    Words words;
    volatile uint32_t lanes[LANES];
} Offsets;

/* out[k][lane] = base[offset of the lane + k] for k below 4 x quads, by loads and a transposition.
 */
VECTOR_INLINE void gather_rows(const uint32_t *base, const Offsets *offsets, int quads,
                               Words *out) {
    UNROLLED_FOR (int lane = 0; lane < 4; lane++) {
        const uint32_t *rows[LANES / 4];
        UNROLLED_FOR (int part = 0; part < LANES / 4; part++)
            rows[part] = base + offsets->lanes[4 * part + lane];
        UNROLLED_FOR (int word = 0; word < 4 * quads; word += 4)
            out[word + lane] = load_quads(rows, word);
    }
    UNROLLED_FOR (int quad = 0; quad < quads; quad++) transpose_quads(out + 4 * quad);
}

/* One word for each lane; the three after it must be readable too. */
VECTOR_INLINE Words gather(const uint32_t *base, const Offsets *offsets) {
    Words rows[4];
    gather_rows(base, offsets, 1, rows);
    return rows[0];
}

#endif
