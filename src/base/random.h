/* The streams of a run. Each purpose has its own, so that no two uses share a draw. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <forage/maths.h>
#include <stddef.h>

/* These numbers decide results: add to the end only. */
typedef enum {
    STREAM_FIRST_POPULATION,
    STREAM_BREEDING,
    STREAM_TRAINING,
    STREAM_FINALS,
    STREAM_CHAMPION,
    STREAM_TARGET,
    STREAM_SCORE,
    STREAM_NAMED_GENOME,
    STREAM_REFOUNDING,
    STREAM_LIVE_PLAY,
    STREAM_CHANCE,
    STREAM_PROBE
} StreamPurpose;

static inline forage_stream stream_for(uint64_t seed, StreamPurpose purpose, uint64_t generation) {
    forage_stream stream = {seed, (uint64_t)purpose << 56 | generation};
    return stream;
}

/* The generators with the indices `first`, `first` + `step` and so on. */
void rngs_open(forage_stream stream, uint64_t first, uint64_t step, forage_rng *rngs, size_t count);

/* The same as `count` calls of forage_rng_normal. */
void rng_normals(forage_rng *rng, double *draws, size_t count);

/* A sum of four uniforms, with deviation 1: a cheap bell curve for the GA's mutations. */
double rng_bell(forage_rng *rng);

#endif
