/* vector.h for a GPU, where each thread has a pack of one lane. A block is one warp. */
#ifndef ADAPTIO_LANES_ONE_LANE_H
#define ADAPTIO_LANES_ONE_LANE_H

#include <stdint.h>

enum { LANES = 1, WARP = 32 };

#define VECTOR_INLINE static __device__ __forceinline__
#define UNROLLED_FOR _Pragma("unroll") for
#define FOR_BOARD_WORDS(i, count) for (int i = (int)threadIdx.x; i < (count); i += WARP)
#define LANE(vector, lane) (vector)

typedef uint32_t Words;
typedef float Floats;
typedef bool Mask;
typedef struct {
    Words words;
} Offsets;

VECTOR_INLINE Words splat(uint32_t value) { return value; }
VECTOR_INLINE Floats to_floats(Words value) { return (float)(int32_t)value; }
VECTOR_INLINE Words bits_of(Floats value) { return __float_as_uint(value); }
VECTOR_INLINE Floats from_bits(Words bits) { return __uint_as_float(bits); }
VECTOR_INLINE Floats larger(Floats a, Floats b) { return fmaxf(a, b); }

VECTOR_INLINE Mask equal(Words a, Words b) { return a == b; }
VECTOR_INLINE Mask greater(Words a, Words b) { return (int32_t)a > (int32_t)b; }
VECTOR_INLINE Mask exceeds(Floats a, Floats b) { return a > b; }
VECTOR_INLINE Mask disjoint(Words a, Words b) { return !(a & b); }
VECTOR_INLINE Mask is_zero(Words value) { return !value; }
VECTOR_INLINE Mask both(Mask a, Mask b) { return a & b; }
VECTOR_INLINE Mask either(Mask a, Mask b) { return a | b; }
VECTOR_INLINE Mask unless(Mask a, Mask b) { return a & !b; }
VECTOR_INLINE uint32_t mask_bits(Mask mask) { return mask; }
VECTOR_INLINE int first_lane(uint32_t) { return 0; }

VECTOR_INLINE Words pick(Mask mask, Words yes, Words no) { return mask ? yes : no; }
VECTOR_INLINE Floats pick_floats(Mask mask, Floats yes, Floats no) { return mask ? yes : no; }
VECTOR_INLINE Words only(Mask mask, Words yes) { return mask ? yes : 0; }

VECTOR_INLINE Words gather(const uint32_t *base, const Offsets *offsets) {
    return base[offsets->words];
}

VECTOR_INLINE void gather_rows(const uint32_t *base, const Offsets *offsets, int quads,
                               Words *out) {
    UNROLLED_FOR (int i = 0; i < 4 * quads; i++) out[i] = (base + offsets->words)[i];
}

#endif
