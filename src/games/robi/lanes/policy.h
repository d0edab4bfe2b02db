/* A genome compiled for the lanes kernel. */
#ifndef ROBI_LANES_POLICY_H
#define ROBI_LANES_POLICY_H

#include "games/robi/lanes/bytes.h"
#include "games/robi/lanes/layout.h"

typedef struct {
    _Alignas(64) uint8_t turns[2 * VIEWS]; /* for each view, on an empty cell and then on litter */
} Policy;

INLINE Bytes digits_at(const uint8_t *genome, Bytes genes) {
    static const uint8_t starts[] = {0, 64, 128, ROBI_GENES - 64}; /* reads nothing past the end */
    Bytes digits = splat(0);
    UNROLLED_FOR (size_t i = 0; i < sizeof starts; i++) {
        Bytes offsets = genes - starts[i];
        digits = choose(above(ALL_LANES, splat(64), offsets), lookup64(genome + starts[i], offsets),
                        digits);
    }
    return digits;
}

INLINE Bytes turns_for(const RobiLayout *layout, Bytes digits, Bytes open_ways) {
    Bytes turns = lookup16(layout->turn, digits);
    Bytes walled = turns & (open_ways | (uint8_t)~TURN_WAYS);
    walled = choose(apart(ALL_LANES, walled, splat(TURN_WAYS)), splat(STUCK_TURN(ROBI_BUMP_FINE)),
                    walled);
    return choose(apart(ALL_LANES, turns, splat(TURN_STUCK)), walled, turns);
}

static void compile_policy(const RobiLayout *layout, const uint8_t *genome, Policy *policy) {
    for (int view = 0; view < VIEWS; view += LANES) {
        Bytes open_ways = load(layout->open_ways + view);
        Bytes on_empty =
            turns_for(layout, digits_at(genome, load(layout->gene[0] + view)), open_ways);
        Bytes digits = digits_at(genome, load(layout->gene[1] + view));
        Mask picks = equal(ALL_LANES, digits, splat(layout->pick_digit));
        store(policy->turns + view, on_empty);
        store(policy->turns + VIEWS + view,
              choose(picks, on_empty | TURN_PICKS, turns_for(layout, digits, open_ways)));
    }
}

#endif
