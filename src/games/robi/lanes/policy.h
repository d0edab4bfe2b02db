/* A genome compiled for the lanes kernel: a table of turns by view or, with memory, one of turns
 * and one of next states for each state. */
#ifndef ROBI_LANES_POLICY_H
#define ROBI_LANES_POLICY_H

#include "games/robi/lanes/bytes.h"
#include "games/robi/lanes/layout.h"

static inline size_t policy_bytes(const RobiLayout *layout) {
    if (layout->states > 1) return 2 * (size_t)layout->states * TABLE_BYTES;
    return layout->walls ? TABLE_BYTES : 2 * VIEWS;
}

INLINE size_t turns_at(int state) { return 2 * (size_t)state * TABLE_BYTES; }
INLINE size_t nexts_at(int state) { return turns_at(state) + TABLE_BYTES; }

INLINE Bytes digits_at(const uint8_t *table, Bytes genes) {
    enum { LATER = ROBI_GENES - 128 }; /* reads nothing past the end */
    return choose(top_bits(genes), lookup128(table + LATER, genes - LATER),
                  lookup128(table, genes));
}

/* `stays_put` are the lanes whose state does not change. */
INLINE Bytes turns_for(Bytes actions, Bytes open_ways, Mask stays_put) {
    static const uint8_t by_action[16] = {
        [ROBI_STAY] = TURN_STAYS,        [ROBI_UP] = TURN_CERTAIN | 1,
        [ROBI_DOWN] = TURN_CERTAIN | 2,  [ROBI_LEFT] = TURN_CERTAIN | 4,
        [ROBI_RIGHT] = TURN_CERTAIN | 8, [ROBI_RANDOM] = TURN_WAYS,
        [ROBI_PICK] = TURN_MISSES};
    static const uint8_t stuck[16] = {
        [ROBI_STAY] = STUCK_TURN(STUCK_STAYING),  [ROBI_UP] = STUCK_TURN(STUCK_BUMPING),
        [ROBI_DOWN] = STUCK_TURN(STUCK_BUMPING),  [ROBI_LEFT] = STUCK_TURN(STUCK_BUMPING),
        [ROBI_RIGHT] = STUCK_TURN(STUCK_BUMPING), [ROBI_RANDOM] = STUCK_TURN(STUCK_BUMPING),
        [ROBI_PICK] = STUCK_TURN(STUCK_MISSING)};
    Bytes turns = lookup16(by_action, actions) & (open_ways | (uint8_t)~TURN_WAYS);
    return choose(apart(stays_put, turns, splat(TURN_WAYS)), lookup16(stuck, actions), turns);
}

/* A pick of litter goes on with the turn of the state that it leads to, from the emptied cell. So
 * the views from an empty cell are compiled first. */
INLINE void compile_views(const RobiLayout *layout, int states, int views, const uint8_t *genome,
                          int state, bool on_litter, uint8_t *policy) {
    const uint8_t *own = genome + state * ROBI_GENES;
    for (int view = 0; view < views; view += LANES) {
        Bytes genes = load(layout->gene[on_litter] + view), actions = digits_at(own, genes);
        Bytes nexts = states > 1 ? digits_at(own + states * ROBI_GENES, genes) : splat(0);
        Bytes turns = turns_for(actions, load(layout->open_ways + view),
                                equal(ALL_LANES, nexts, splat((uint8_t)state)));
        const Mask picks = equal(ALL_LANES, actions, splat(ROBI_PICK));
        const Bytes after_pick = nexts;
        for (int next = 0; on_litter && next < states; next++) {
            Mask goes_on = equal(picks, after_pick, splat((uint8_t)next));
            turns = choose(goes_on, load(policy + turns_at(next) + view) | TURN_PICKS, turns);
            if (states > 1) nexts = choose(goes_on, load(policy + nexts_at(next) + view), nexts);
        }
        const int place = on_litter * views + view;
        store(policy + turns_at(state) + place, turns);
        if (states > 1) store(policy + nexts_at(state) + place, nexts);
    }
}

INLINE void compile_states(const RobiLayout *layout, int states, int views, const uint8_t *genome,
                           uint8_t *policy) {
    for (int state = 0; state < states; state++)
        compile_views(layout, states, views, genome, state, false, policy);
    for (int state = 0; state < states; state++)
        compile_views(layout, states, views, genome, state, true, policy);
}

static void compile_policies(const RobiLayout *layout, const uint8_t *genomes, size_t length,
                             size_t count, uint8_t *restrict policies) {
    const size_t bytes = policy_bytes(layout);
    const bool plain = layout->states == 1 && !layout->walls;
    for (; count; count--, genomes += length, policies += bytes)
        if (plain) compile_states(layout, 1, VIEWS, genomes, policies);
        else compile_states(layout, layout->states, layout->views, genomes, policies);
}

#endif
