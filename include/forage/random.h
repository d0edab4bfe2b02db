/* Counter-based random streams. A draw depends on the stream, the index and its own position
 * alone, so no division of the work can change it. */
#ifndef FORAGE_RANDOM_H
#define FORAGE_RANDOM_H

#include <forage/error.h>
#include <stdint.h>

/* Marks functions that also compile for a GPU. */
#ifdef __CUDACC__
#define FORAGE_INLINE static inline __host__ __device__
#else
#define FORAGE_INLINE static inline
#endif

FORAGE_BEGIN

/* A family of independent generators, such as the games of one generation. */
typedef struct {
    uint64_t seed;
    uint64_t label; /* purpose and generation */
} forage_stream;

/* SplitMix64, started by Philox. Copying one copies its position. */
typedef struct {
    uint64_t state;
} forage_rng;

#define FORAGE_RNG_STRIDE UINT64_C(0x9e3779b97f4a7c15)
#define FORAGE_RNG_MIX_1 UINT64_C(0xbf58476d1ce4e5b9)
#define FORAGE_RNG_MIX_2 UINT64_C(0x94d049bb133111eb)

FORAGE_API forage_rng forage_rng_open(forage_stream stream, uint64_t index);

/* The 64 bits that lie `ahead` draws on (0 is the next), without advancing. */
FORAGE_INLINE uint64_t forage_rng_peek(forage_rng rng, uint64_t ahead) {
    uint64_t z = rng.state + (ahead + 1) * FORAGE_RNG_STRIDE;
    z = (z ^ z >> 30) * FORAGE_RNG_MIX_1;
    z = (z ^ z >> 27) * FORAGE_RNG_MIX_2;
    return z ^ z >> 31;
}

FORAGE_INLINE uint64_t forage_rng_bits(forage_rng *rng) {
    uint64_t bits = forage_rng_peek(*rng, 0);
    rng->state += FORAGE_RNG_STRIDE;
    return bits;
}

/* Uniform in [0, 1). */
FORAGE_INLINE double forage_rng_uniform(forage_rng *rng) {
    return (double)(forage_rng_bits(rng) >> 11) / 9007199254740992.0; /* 2^53 */
}

/* Uniform over 0 to count - 1; the bias is below count / 2^64. */
FORAGE_INLINE uint32_t forage_rng_below(forage_rng *rng, uint32_t count) {
    uint64_t bits = forage_rng_bits(rng);
    return (uint32_t)(((bits >> 32) * count + ((bits & UINT32_MAX) * count >> 32)) >> 32);
}

FORAGE_END

#endif
