/* The cells around the player are handled as strips: STRIP cells of each column, end to end. A
 * vector holds two strips, one, or half of one.
 *
 *   load_strips(from, next), store_strips(to, next, a)   `next` is how far on a second strip lies
 *   widen_strips(from, next)                             the same load, of bytes
 *   cells_at(strips, places, first, last)                a cell for each lane; every group asks for
 *                          the neighbours of one cell, and all lie in the strips `first` to `last`
 */
#ifndef ADAPTIO_PLANNER_STRIPS_H
#define ADAPTIO_PLANNER_STRIPS_H

#include "games/adaptio/planner/shorts.h"

#include <stddef.h>

enum { STRIP = 16 };

/* How far from a cell its neighbours lie, for every group. */
SHORTS_INLINE Shorts neighbour_offsets(void) {
    Shorts i = lane_numbers() % GROUP;
    i += i / 4; /* past the cell itself */
    return i / 3 * STRIP + i % 3 - (STRIP + 1);
}

/* Where cell i of the strips is, among columns that are `pitch` apart. */
SHORTS_INLINE ptrdiff_t strip_cell(int i, ptrdiff_t pitch) { return i / STRIP * pitch + i % STRIP; }

#ifdef __AVX512BW__

SHORTS_INLINE Shorts load_strips(const uint16_t *from, ptrdiff_t next) {
    return (Shorts)_mm512_inserti64x4(
        _mm512_castsi256_si512(_mm256_loadu_si256((const void *)from)),
        _mm256_loadu_si256((const void *)(from + next)), 1);
}
SHORTS_INLINE void store_strips(uint16_t *to, ptrdiff_t next, Shorts a) {
    _mm256_storeu_si256((void *)to, _mm512_castsi512_si256((Native)a));
    _mm256_storeu_si256((void *)(to + next), _mm512_extracti64x4_epi64((Native)a, 1));
}
SHORTS_INLINE Shorts widen_strips(const uint8_t *from, ptrdiff_t next) {
    return (Shorts)_mm512_cvtepu8_epi16(_mm256_set_m128i(
        _mm_loadu_si128((const void *)(from + next)), _mm_loadu_si128((const void *)from)));
}

/* One permutation serves four strips. */
SHORTS_INLINE Shorts cells_at(const uint16_t *strips, Shorts places, int first, int last) {
    Shorts cells = {0};
    UNROLLED_FOR (int i = first / 4 * 4 * STRIP; i <= last * STRIP; i += 4 * STRIP) {
        Shorts more = i + SHORTS <= last * STRIP ? load_shorts(strips + i + SHORTS) : shorts_of(0);
        Shorts found = lanes_from(places, load_shorts(strips + i), more);
        __mmask32 here = _mm512_cmpge_epu16_mask((Native)places, (Native)shorts_of((uint16_t)i));
        cells = i <= first * STRIP ? found : masked(here, found, cells);
    }
    return cells;
}

#else

SHORTS_INLINE Shorts load_strips(const uint16_t *from, ptrdiff_t next) {
    (void)next;
    return load_shorts(from);
}
SHORTS_INLINE void store_strips(uint16_t *to, ptrdiff_t next, Shorts a) {
    (void)next;
    store_shorts(to, a);
}
SHORTS_INLINE Shorts widen_strips(const uint8_t *from, ptrdiff_t next) {
    (void)next;
#if defined __AVX2__
    return (Shorts)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)from));
#elif defined __SSE2__
    return (Shorts)_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)from), _mm_setzero_si128());
#else
    return (Shorts){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
#endif
}

typedef uint16_t Group __attribute__((vector_size(2 * GROUP)));

/* The neighbours are four runs of cells. A load each puts them in the right lanes. */
SHORTS_INLINE Group group_around(const uint16_t *cell) {
    enum { X = UINT16_MAX };
    Group left, above, below, right;
    memcpy(&left, cell - STRIP - 1, sizeof left);
    memcpy(&above, cell - 1 - 3, sizeof above);
    memcpy(&below, cell + 1 - 4, sizeof below);
    memcpy(&right, cell + STRIP - 1 - 5, sizeof right);
#ifdef __AVX2__
    return (Group)_mm_blend_epi32(_mm_blend_epi16((__m128i)left, (__m128i)above, 0x08),
                                  _mm_blend_epi16((__m128i)right, (__m128i)below, 0x10), 0xc);
#else
    return (left & (Group){X, X, X}) | (above & (Group){0, 0, 0, X}) |
           (below & (Group){0, 0, 0, 0, X}) | (right & (Group){0, 0, 0, 0, 0, X, X, X});
#endif
}

SHORTS_INLINE Shorts cells_at(const uint16_t *strips, Shorts places, int first, int last) {
    (void)first, (void)last;
    Group low = group_around(strips + places[0] + STRIP + 1);
#ifdef __AVX2__
    return (Shorts)_mm256_set_m128i((__m128i)group_around(strips + places[GROUP] + STRIP + 1),
                                    (__m128i)low);
#else
    return low;
#endif
}

#endif
#endif
