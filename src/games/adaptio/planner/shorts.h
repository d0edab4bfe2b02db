/* The planner's vectors. What differs between instruction sets is in strips.h, and in these:
 *
 *   higher_of(a, b)       the signed maximum
 *   lower_of(a, b)        the unsigned minimum
 *   bounded_sum(a, b)     the signed sum, which stops at the ends of the range
 *   scaled_by(a, shares)  a * shares / 65536, unsigned
 *   where_equal(a, b, yes, no), where_set(a, bits, yes, no)   a choice for each lane
 *   one_back(before, a)   each lane's neighbour below, the first being the last lane of `before`
 *   one_on(a, after)      each lane's neighbour above, the last being the first lane of `after`
 *   reversed(a)           the lanes from last to first
 *   best_pairs(a, b)      in all the Pairs of each group, the group's highest a << 16 | b
 *   low_shorts(best), weighed_highs(best, weight)   of such Pairs: b, and a x a weight of 15 bits
 */
#ifndef ADAPTIO_PLANNER_SHORTS_H
#define ADAPTIO_PLANNER_SHORTS_H

#include <stdint.h>
#include <string.h>

#if defined __AVX512BW__
enum { SHORTS = 32 };
#elif defined __AVX2__
enum { SHORTS = 16 };
#else
enum { SHORTS = 8 };
#endif
enum { GROUP = 8 /* lanes in a row */, GROUPS = SHORTS / GROUP };

#define SHORTS_INLINE static inline __attribute__((always_inline))
/* For loops whose index must become a constant. */
#define UNROLLED_FOR _Pragma("GCC unroll 32") for

typedef uint16_t Shorts __attribute__((vector_size(2 * SHORTS)));
typedef int32_t Pairs __attribute__((vector_size(2 * SHORTS)));

SHORTS_INLINE Shorts shorts_of(uint16_t value) { return (Shorts){0} + value; }
SHORTS_INLINE void store_shorts(uint16_t *to, Shorts a) { memcpy(to, &a, sizeof a); }
SHORTS_INLINE Shorts load_shorts(const uint16_t *from) {
    Shorts a;
    memcpy(&a, from, sizeof a);
    return a;
}

SHORTS_INLINE Shorts lane_numbers(void) {
    static const uint16_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load_shorts(numbers);
}

/* Bit by bit. */
SHORTS_INLINE Shorts chosen(Shorts where, Shorts yes, Shorts no) {
    return (yes & where) | (no & ~where);
}

SHORTS_INLINE int sum_of(Shorts a) {
    int sum = 0;
    for (int i = 0; i < SHORTS; i++) sum += a[i];
    return sum;
}

/* Of numbers of 15 bits. */
SHORTS_INLINE int highest_in(Shorts a) {
    int16_t lanes[SHORTS], highest = 0;
    memcpy(lanes, &a, sizeof a);
#pragma GCC unroll 1 /* unrolled first, it would not be vectorised */
    for (int i = 0; i < SHORTS; i++) highest = (int16_t)(lanes[i] > highest ? lanes[i] : highest);
    return highest;
}

#ifdef __SSE2__
#include "games/adaptio/planner/shorts_x86.h"
#else
#include "games/adaptio/planner/shorts_any.h"
#endif

#ifndef __AVX512BW__
SHORTS_INLINE Shorts where_set(Shorts a, uint16_t bits, Shorts yes, Shorts no) {
    return where_equal(a & bits, shorts_of(0), no, yes);
}
#endif

#endif
