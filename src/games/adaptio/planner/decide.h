/* One tick of the planner. The short view is here: after each possible step, a greedy route. */
#ifndef ADAPTIO_PLANNER_DECIDE_H
#define ADAPTIO_PLANNER_DECIDE_H

#include "games/adaptio/planner/plan.h"
#include "games/adaptio/planner/rivals.h"

enum {
    PATCH_CELLS = (2 * DEPTH + 1) * STRIP,
    PATCH_MIDDLE = DEPTH * STRIP + STRIP_MIDDLE,
    PLACE_BITS = 8,
    PLACE_MASK = (1 << PLACE_BITS) - 1
};

/* The cells that a route can reach. A key is a cell's appeal above its scrambled place, so the
 * greatest of several names the best cell, and chance settles a tie. Walls are negative. */
typedef struct {
    _Alignas(64) int32_t keys[PATCH_CELLS], eaten_keys[PATCH_CELLS];
    const int16_t *promise;
    int scramble;
} Patch;

static inline void cut_patch(const PlannerWeights *weights, const PlannerMemory *memory, Cell at,
                             uint32_t luck, Patch *patch) {
    Cell corner = {at.x - DEPTH, at.y - STRIP_MIDDLE};
    const uint8_t *latest = memory->chart.latest + chart_index(&memory->chart, corner);
    const int pitch = memory->chart.pitch, scramble = (int)(luck & PLACE_MASK);
    const int32_t pull = weights->genes[PLANNER_PULL] >> PLACE_BITS;
    _Alignas(64) int16_t promise[PATCH_CELLS];
    _Alignas(64) uint8_t food[PATCH_CELLS];
    patch->promise = memory->plan.promise + plan_index(&memory->plan, corner);
    patch->scramble = scramble;
    for (int x = 0; x <= 2 * DEPTH; x++) {
        memcpy(food + x * STRIP, latest + x * pitch, STRIP);
        memcpy(promise + x * STRIP, patch->promise + x * WINDOW, STRIP * sizeof *promise);
    }
    for (int i = 0; i < PATCH_CELLS; i++) {
        int32_t key = (promise[i] * pull & ~PLACE_MASK) | (i ^ scramble);
        patch->eaten_keys[i] = key;
        patch->keys[i] = food[i] == WALL ? -1 : key + food[i] * (ONE_FOOD << PLACE_BITS);
    }
}

static inline int best_neighbour(const Patch *patch, int place) {
    const int32_t *key = patch->keys + place;
    int32_t best =
        greater(greater(greater(key[-STRIP - 1], key[-STRIP]), greater(key[-STRIP + 1], key[-1])),
                greater(greater(key[1], key[STRIP - 1]), greater(key[STRIP], key[STRIP + 1])));
    return best < 0 ? place : (best & PLACE_MASK) ^ patch->scramble;
}

/* Walks from `place` to the most appealing neighbour, again and again, eating as it goes. */
static inline int64_t route_score(const PlannerWeights *weights, Patch *patch, int place) {
    int places[DEPTH];
    int32_t keys[DEPTH];
    for (int step = 0; step < DEPTH; step++) {
        if (step) place = best_neighbour(patch, place);
        places[step] = place;
        keys[step] = patch->keys[place];
        patch->keys[place] = patch->eaten_keys[place];
    }
    int64_t score =
        weighted(weights, PLANNER_PROSPECT, patch->promise[place / STRIP * WINDOW + place % STRIP]);
    for (int step = DEPTH - 1; step >= 0; step--) {
        patch->keys[places[step]] = keys[step];
        score =
            (keys[step] >> PLACE_BITS) + (score * weights->genes[PLANNER_PATIENCE] >> GENE_BITS);
    }
    return score;
}

static inline Cell planner_decide(const void *prepared, void *state, const Observation *seen,
                                  uint32_t luck) {
    const PlannerWeights *weights = prepared;
    PlannerMemory *memory = state;
    Cell at = seen->self.at;
    chart_view(&memory->chart, seen);
    track_rivals(memory->tracks, seen);
    if (plan_is_stale(&memory->plan, seen)) make_plan(weights, memory, seen);

    Patch patch;
    cut_patch(weights, memory, at, luck, &patch);
    int64_t scores[STEPS] = {0}, best = INT64_MIN;
    weigh_rivals(weights, &memory->chart, seen, scores);
    /* Two equals who want one cell would bounce for ever, so after a bounce it may give way. */
    bool gives_way = !cell_same(at, memory->aimed_at) && luck_below(luck, 2);
    int barred = gives_way ? memory->direction : -1, chosen = STAY;
    for (int direction = 0; direction < STEPS; direction++) {
        Cell step = direction_step(direction);
        int place = PATCH_MIDDLE + step.x * STRIP + step.y;
        if (patch.keys[place] < 0 || direction == barred) continue;
        int64_t score = scores[direction] + route_score(weights, &patch, place);
        if (score > best) best = score, chosen = direction;
    }
    memory->direction = chosen;
    memory->aimed_at = cell_add(at, direction_step(chosen));
    return direction_step(chosen);
}

#endif
