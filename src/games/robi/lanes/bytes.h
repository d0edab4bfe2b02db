/* The vector operations of the lanes kernel: all that differs between instruction sets.
 * Arithmetic and logic on Bytes, and logic on Masks, are C's own operators. */
#ifndef ROBI_LANES_BYTES_H
#define ROBI_LANES_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED_FOR _Pragma("GCC unroll 8") for

#if defined(__AVX512VBMI__)
#include <immintrin.h>
enum { LANES = 64 };
#elif defined(__AVX2__)
#include <immintrin.h>
enum { LANES = 32 };
#else
#include <arm_neon.h>
enum { LANES = 16 };
#endif

typedef uint8_t Bytes __attribute__((vector_size(LANES)));
typedef int8_t SignedBytes __attribute__((vector_size(LANES)));
typedef uint16_t BytePairs __attribute__((vector_size(LANES)));

INLINE Bytes splat(uint8_t byte) { return (Bytes){0} + byte; }
INLINE void store(void *to, Bytes bytes) { memcpy(to, &bytes, sizeof bytes); }
INLINE Bytes load(const void *from) {
    Bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/* Shifts that may let in bits of the next lane, as x86 cannot shift single bytes. */
INLINE Bytes shift_up(Bytes a, int count) { return (Bytes)((BytePairs)a << count); }
INLINE Bytes shift_down(Bytes a, int count) { return (Bytes)((BytePairs)a >> count); }

/* Each instruction set defines:
 *   lookup16(table, i)       table[i % 16] for i below 128, and 0 or table[i % 16] above
 *   lookup32(table, i)       table[i % 32], for i below 128
 *   lookup64, lookup128      table[i], for i below that; with AVX-512, for i modulo that
 *   lookup_folded(by_fold, by_slot, bits, slot)
 *                            by_fold[4 * fold + slot % 4], which is by_slot[slot % 4 * 16 + fold],
 *                            where fold is the exclusive or of the two halves of `bits`
 *   larger(a, b)
 *   zip(a, b, half)          a byte of each by turns, from that half of every 16 lanes
 *   choose(mask, a, b)       a in the lanes of the mask, b in the others
 *   only(mask, a)            a there, 0 elsewhere
 *   inverted_in(mask, a)     ~a there, a elsewhere
 *   add_in(mask, a, b)       a + b there, a elsewhere
 *   count_in(mask, a)        a + 1 there, a elsewhere; count_off takes 1 away
 *   toggled(a, b, c)         a ^ (b & c)
 *   any(mask)
 *   mask_bits(mask)          a bit for each lane
 *   top_bits(a)              the lanes where a is 128 or more
 *   holds(a, bits)           the lanes where a has all those bits
 * and tests that give the lanes, among those `within`, where
 *   overlap(within, a, b)    a & b is not 0
 *   apart(within, a, b)      a & b is 0
 *   greater(within, a, b)    a > b, as signed numbers
 *   equal(within, a, b)      a == b
 * A lookup past its range gives some byte or other. */

#if defined(__AVX512VBMI__)

typedef __mmask64 Mask;
#define ALL_LANES (~(Mask)0)

INLINE Bytes lookup16(const uint8_t *table, Bytes i) {
    return (Bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)),
                                      (__m512i)i);
}
INLINE Bytes lookup64(const uint8_t *table, Bytes i) {
    return (Bytes)_mm512_permutexvar_epi8((__m512i)i, (__m512i)load(table));
}
INLINE Bytes lookup128(const uint8_t *table, Bytes i) {
    return (Bytes)_mm512_permutex2var_epi8((__m512i)load(table), (__m512i)i,
                                           (__m512i)load(table + 64));
}
INLINE Bytes larger(Bytes a, Bytes b) { return (Bytes)_mm512_max_epu8((__m512i)a, (__m512i)b); }
INLINE Bytes zip(Bytes a, Bytes b, int half) {
    return (Bytes)(half ? _mm512_unpackhi_epi8((__m512i)a, (__m512i)b)
                        : _mm512_unpacklo_epi8((__m512i)a, (__m512i)b));
}
INLINE Bytes choose(Mask mask, Bytes a, Bytes b) {
    return (Bytes)_mm512_mask_mov_epi8((__m512i)b, mask, (__m512i)a);
}
INLINE Bytes toggled(Bytes a, Bytes b, Bytes c) {
    return (Bytes)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0x78);
}
INLINE Bytes lookup32(const uint8_t *table, Bytes i) { return lookup64(table, i & 31); }
INLINE Bytes lookup_folded(const uint8_t *by_fold, const uint8_t *by_slot, Bytes bits, Bytes slot) {
    (void)by_slot;
    __m512i fold =
        _mm512_gf2p8affine_epi64_epi8((__m512i)bits, _mm512_set1_epi64(0x112244880000), 0);
    return lookup64(by_fold, toggled((Bytes)fold, slot, splat(3)));
}
INLINE uint64_t mask_bits(Mask mask) { return mask; }
INLINE Mask top_bits(Bytes a) { return _mm512_movepi8_mask((__m512i)a); }
INLINE bool any(Mask mask) { return mask; }
INLINE Mask overlap(Mask within, Bytes a, Bytes b) {
    return _mm512_mask_test_epi8_mask(within, (__m512i)a, (__m512i)b);
}
INLINE Mask apart(Mask within, Bytes a, Bytes b) {
    return _mm512_mask_testn_epi8_mask(within, (__m512i)a, (__m512i)b);
}
INLINE Mask greater(Mask within, Bytes a, Bytes b) {
    return _mm512_mask_cmpgt_epi8_mask(within, (__m512i)a, (__m512i)b);
}
INLINE Mask equal(Mask within, Bytes a, Bytes b) {
    return _mm512_mask_cmpeq_epu8_mask(within, (__m512i)a, (__m512i)b);
}
INLINE Bytes count_in(Mask mask, Bytes counts) { return choose(mask, counts + 1, counts); }
INLINE Bytes count_off(Mask mask, Bytes counts) { return choose(mask, counts - 1, counts); }
INLINE Mask holds(Bytes a, uint8_t bits) {
    return bits & (bits - 1) ? apart(ALL_LANES, ~a, splat(bits))
                             : overlap(ALL_LANES, a, splat(bits));
}
INLINE Bytes inverted_in(Mask mask, Bytes a) {
    return (Bytes)_mm512_mask_sub_epi8((__m512i)a, mask, (__m512i)splat(255), (__m512i)a);
}
INLINE Bytes add_in(Mask mask, Bytes a, Bytes b) { return choose(mask, a + b, a); }
INLINE Bytes only(Mask mask, Bytes a) { return choose(mask, a, splat(0)); }

#else

typedef Bytes Mask; /* 0 or 255 in each lane */
#define ALL_LANES splat(255)

INLINE Bytes toggled(Bytes a, Bytes b, Bytes c) { return a ^ (b & c); }
INLINE Bytes fold(Bytes a) { return (a ^ shift_down(a, 4)) & 15; }
INLINE Mask equal(Mask within, Bytes a, Bytes b) { return within & (Mask)(a == b); }
INLINE Mask greater(Mask within, Bytes a, Bytes b) {
    return within & (Mask)((SignedBytes)a > (SignedBytes)b);
}
INLINE Mask top_bits(Bytes a) { return greater(ALL_LANES, splat(0), a); }
INLINE Mask holds(Bytes a, uint8_t bits) { return equal(ALL_LANES, a & bits, splat(bits)); }
INLINE Mask apart(Mask within, Bytes a, Bytes b) { return equal(within, a & b, splat(0)); }
INLINE Mask overlap(Mask within, Bytes a, Bytes b) { return within & ~apart(ALL_LANES, a, b); }
INLINE Bytes count_in(Mask mask, Bytes counts) { return counts - mask; }
INLINE Bytes count_off(Mask mask, Bytes counts) { return counts + mask; }
INLINE Bytes add_in(Mask mask, Bytes a, Bytes b) { return a + (mask & b); }
INLINE Bytes only(Mask mask, Bytes a) { return mask & a; }
INLINE Bytes inverted_in(Mask mask, Bytes a) { return mask ^ a; }

#if defined(__AVX2__)

INLINE Bytes larger(Bytes a, Bytes b) { return (Bytes)_mm256_max_epu8((__m256i)a, (__m256i)b); }
INLINE Bytes zip(Bytes a, Bytes b, int half) {
    return (Bytes)(half ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                        : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b));
}
INLINE Bytes choose(Mask mask, Bytes a, Bytes b) {
    Bytes chosen; /* for the intrinsic, GCC 12 adds a needless comparison */
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(chosen) : "x"(b), "xm"(a), "x"(mask));
    return chosen;
}
INLINE bool any(Mask mask) { return _mm256_movemask_epi8((__m256i)mask); }
INLINE Bytes lookup16(const uint8_t *table, Bytes i) {
    return (Bytes)_mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)), (__m256i)i);
}
INLINE uint64_t mask_bits(Mask mask) { return (uint32_t)_mm256_movemask_epi8((__m256i)mask); }
/* A blend reads the top bit alone. */
INLINE Bytes lookup32(const uint8_t *table, Bytes i) {
    return choose(shift_up(i, 3), lookup16(table + 16, i), lookup16(table, i));
}
INLINE Bytes lookup64(const uint8_t *table, Bytes i) {
    return choose(shift_up(i, 2), lookup32(table + 32, i), lookup32(table, i));
}
INLINE Bytes lookup128(const uint8_t *table, Bytes i) {
    return choose(i + i, lookup64(table + 64, i), lookup64(table, i));
}
INLINE Bytes lookup_folded(const uint8_t *by_fold, const uint8_t *by_slot, Bytes bits, Bytes slot) {
    (void)by_fold;
    Bytes i = fold(bits), odd = shift_up(slot, 7);
    return choose(shift_up(slot, 6),
                  choose(odd, lookup16(by_slot + 48, i), lookup16(by_slot + 32, i)),
                  choose(odd, lookup16(by_slot + 16, i), lookup16(by_slot, i)));
}

#else

INLINE Bytes larger(Bytes a, Bytes b) { return vmaxq_u8(a, b); }
INLINE Bytes zip(Bytes a, Bytes b, int half) { return half ? vzip2q_u8(a, b) : vzip1q_u8(a, b); }
INLINE Bytes choose(Mask mask, Bytes a, Bytes b) { return vbslq_u8(mask, a, b); }
INLINE bool any(Mask mask) { return vmaxvq_u8(mask); }
INLINE Bytes lookup16(const uint8_t *table, Bytes i) { return vqtbl1q_u8(vld1q_u8(table), i & 15); }
INLINE Bytes lookup64(const uint8_t *table, Bytes i) { return vqtbl4q_u8(vld1q_u8_x4(table), i); }
INLINE Bytes lookup128(const uint8_t *table, Bytes i) {
    return vqtbx4q_u8(lookup64(table, i), vld1q_u8_x4(table + 64), i - 64);
}
INLINE Bytes lookup32(const uint8_t *table, Bytes i) {
    return vqtbl2q_u8(vld1q_u8_x2(table), i & 31);
}
INLINE Bytes lookup_folded(const uint8_t *by_fold, const uint8_t *by_slot, Bytes bits, Bytes slot) {
    (void)by_fold;
    return lookup64(by_slot, fold(bits) | (slot & 3) << 4);
}
INLINE uint64_t mask_bits(Mask mask) {
    Bytes bits = mask & (Bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#endif
#endif

INLINE void store_bits(uint8_t *to, Mask mask) {
    const uint64_t bits = mask_bits(mask);
    memcpy(to, &bits, LANES / 8);
}

/* Writes each lane's 16 bytes, a lane every `pitch` bytes. */
INLINE void scatter_rows(const Bytes rows[16], uint8_t *to, size_t pitch) {
    Bytes squares[2][16]; /* four zips transpose each square of 16 lanes */
    UNROLLED_FOR (int pass = 0; pass < 4; rows = squares[pass++ % 2])
        UNROLLED_FOR (int i = 0; i < 8; i++)
            UNROLLED_FOR (int half = 0; half < 2; half++)
                squares[pass % 2][2 * i + half] = zip(rows[i], rows[8 + i], half);
    for (size_t first = 0; first < LANES; first += 16)
        for (size_t i = 0; i < 16; i++, to += pitch)
            memcpy(to, (const uint8_t *)&rows[i] + first, 16);
}

INLINE Bytes lookup256(const uint8_t *table, Bytes i) {
    Bytes low = LANES == 64 ? i : i & 127;
    return choose(top_bits(i), lookup128(table + 128, low), lookup128(table, low));
}

#endif
