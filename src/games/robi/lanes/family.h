/* Games that need no playing.
 *
 * Neighbours in a population are close kin. A family is a run of them, and its leader is the policy
 * that most of them agree on, view by view. The leader plays every game, and notes the views that
 * it meets. A member that differs from it in none of those would make the same moves. */
#ifndef ROBI_LANES_FAMILY_H
#define ROBI_LANES_FAMILY_H

#include "games/robi/lanes/policy.h"

/* A set of views is rows of bytes, with a bit for each state and view. NO_VIEW is in none. */
enum { VIEW_ROWS = 24, MAX_VIEW_ROWS = ROBI_MAX_STATES * VIEW_ROWS, NO_VIEW = 255 };
enum { MAX_POLICY_BYTES = 2 * ROBI_MAX_STATES * TABLE_BYTES };

/* For each state. */
static inline size_t view_rows(const RobiLayout *layout) {
    return layout->walls ? VIEW_ROWS : 2 * VIEWS / 8;
}

/* Finds the set of views in which two policies differ, and returns their number. */
INLINE int compare_policies(const RobiLayout *layout, const uint8_t *a, const uint8_t *b,
                            uint8_t *views) {
    int count = 0;
    for (int state = 0; state < layout->states; state++)
        for (size_t view = 0; view < 8 * view_rows(layout); view += LANES, views += LANES / 8) {
            const size_t turns = turns_at(state) + view, nexts = nexts_at(state) + view;
            Mask same = equal(ALL_LANES, load(a + turns), load(b + turns));
            if (layout->states > 1) same = equal(same, load(a + nexts), load(b + nexts));
            store_bits(views, ~same);
            count += __builtin_popcountll(mask_bits(~same));
        }
    return count;
}

/* Boyer and Moore's majority vote, in each byte. */
INLINE void vote(const uint8_t *policy, size_t bytes, uint8_t *leader, uint8_t *margins) {
    for (size_t i = 0; i < bytes; i += LANES) {
        const Bytes margin = load(margins + i), own = load(policy + i);
        const Bytes ahead = choose(equal(ALL_LANES, margin, splat(0)), own, load(leader + i));
        const Mask agrees = equal(ALL_LANES, ahead, own);
        store(leader + i, ahead);
        store(margins + i,
              count_off(~agrees, count_in(greater(agrees, splat(INT8_MAX), margin), margin)));
    }
}

/* Returns how many of `count` policies are the first one's family. */
static size_t elect_leader(const RobiLayout *layout, const uint8_t *policies, size_t count,
                           uint8_t *leader) {
    const size_t bytes = policy_bytes(layout);
    const int strangers_differ_in = layout->states * layout->views / 2; /* a quarter of all */
    _Alignas(64) uint8_t margins[MAX_POLICY_BYTES], views[MAX_VIEW_ROWS];
    for (size_t i = 0; i < bytes; i += LANES) store(margins + i, splat(0));
    size_t size = 0;
    do vote(policies + size++ * bytes, bytes, leader, margins);
    while (size < count &&
           compare_policies(layout, policies + size * bytes, leader, views) < strangers_differ_in);
    return size;
}

/* What a vector's robots saw in a round, or NO_VIEW where they took no turn. */
typedef struct {
    Bytes view, state;
} Sight;

/* Adds to `met`, which is a set of views in each lane. */
static void note_views(const RobiLayout *layout, const Sight *sights, unsigned rounds, Bytes *met) {
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    enum { AT_ONCE = 8 };
    for (int state = 0; state < layout->states; state++)
        for (size_t row = 0; row < view_rows(layout); row += AT_ONCE, met += AT_ONCE) {
            Bytes sets[AT_ONCE];
            UNROLLED_FOR (int i = 0; i < AT_ONCE; i++) sets[i] = met[i];
            for (const Sight *sight = sights; sight < sights + rounds; sight++) {
                const Bytes first = (sight->view & 0xf8) - (uint8_t)(8 * row);
                Bytes bit = lookup16(bits, sight->view & 7);
                if (layout->states > 1)
                    bit = only(equal(ALL_LANES, sight->state, splat((uint8_t)state)), bit);
                UNROLLED_FOR (int i = 0; i < AT_ONCE; i++)
                    sets[i] |= only(equal(ALL_LANES, first, splat((uint8_t)(8 * i))), bit);
            }
            UNROLLED_FOR (int i = 0; i < AT_ONCE; i++) met[i] = sets[i];
        }
}

/* Lists those of `games` games that met any of `views`, and returns their number. `met` has a byte
 * for each game in each row. */
static size_t games_that_met(const RobiLayout *layout, const uint8_t *met, size_t pitch,
                             const uint8_t *views, size_t games, uint8_t *list) {
    const size_t rows = (size_t)layout->states * view_rows(layout);
    size_t count = 0;
    for (size_t first = 0; first < games; first += LANES) {
        Bytes found = {0};
        UNROLLED_FOR (size_t row = 0; row < rows; row++)
            found |= load(met + row * pitch + first) & views[row];
        uint64_t bits = mask_bits(overlap(ALL_LANES, found, found));
        if (games - first < LANES) bits &= (UINT64_C(1) << (games - first)) - 1;
        for (; bits; bits &= bits - 1)
            list[count++] = (uint8_t)(first + (size_t)__builtin_ctzll(bits));
    }
    return count;
}

#endif
