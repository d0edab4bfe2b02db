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

/* What the planner keeps during a game. */
typedef struct {
    Plan plan;
    Chart chart;
    Track tracks[SEATS];
    int size;      /* the player's, a tick ago */
    Cell aimed_at; /* by the last step */
    int direction;
    _Alignas(64) uint16_t layers[]; /* the chart's */
} PlannerMemory;

/* The cells that a route can reach. A key is a cell's appeal above its scrambled place, so the
 * greatest of several names the best cell, and chance settles a tie. Walls are negative. */
typedef struct {
    _Alignas(64) int32_t keys[PATCH_CELLS], eaten_keys[PATCH_CELLS];
    int scramble;
} Patch;

static inline int place_after(int direction) {
    Cell step = direction_step(direction);
    return PATCH_MIDDLE + step.x * STRIP + step.y;
}

static inline void cut_patch(const PlannerWeights *weights, const PlannerMemory *memory, Cell at,
                             uint32_t luck, Patch *patch) {
    Cell corner = {at.x - DEPTH, at.y - STRIP_MIDDLE};
    const uint8_t *latest = memory->chart.latest + chart_index(&memory->chart, corner);
    const int pitch = memory->chart.pitch, scramble = (int)(luck & PLACE_MASK);
    const int32_t pull = weights->genes[PLANNER_PULL] >> PLACE_BITS;
    _Alignas(64) int16_t promise[PATCH_CELLS];
    _Alignas(64) uint8_t food[PATCH_CELLS];
    const int16_t *planned = memory->plan.promise + plan_index(&memory->plan, corner);
    patch->scramble = scramble;
    for (int x = 0; x <= 2 * DEPTH; x++) {
        memcpy(food + x * STRIP, latest + x * pitch, STRIP);
        memcpy(promise + x * STRIP, planned + x * WINDOW, STRIP * sizeof *promise);
    }
    for (int i = 0; i < PATCH_CELLS; i++) {
        int32_t key = (promise[i] * pull & ~PLACE_MASK) | (i ^ scramble);
        patch->eaten_keys[i] = key;
        patch->keys[i] = food[i] == WALL ? -1 : key + food[i] * (ONE_FOOD << PLACE_BITS);
    }
}

static inline int32_t best_of_three(const int32_t *keys) {
    return greater(greater(keys[-1], keys[0]), keys[1]);
}

/* After each first step, a route goes to its most appealing neighbour again and again, eating as it
 * goes from its own copy of the keys. The routes advance together, so that their loads overlap. */
static inline void weigh_routes(const PlannerWeights *weights, const Patch *patch,
                                int64_t *scores) {
    _Alignas(64) int32_t keys[STEPS][PATCH_CELLS];
    int32_t reached[STEPS];
    for (int route = 0; route < STEPS; route++) {
        int32_t key = patch->keys[place_after(route)];
        reached[route] = key < 0 ? patch->keys[PATCH_MIDDLE] : key;
        scores[route] += (int64_t)(reached[route] >> PLACE_BITS) * GENE_ONE;
        memcpy(keys[route], patch->keys, sizeof patch->keys);
    }
    int64_t weight = GENE_ONE;
    for (int step = 1; step < DEPTH; step++) {
        weight = weighted(weights, PLANNER_PATIENCE, weight);
        for (int route = 0; route < STEPS; route++) {
            int place = (reached[route] & PLACE_MASK) ^ patch->scramble;
            int32_t *key = keys[route] + place;
            int32_t next = greater(greater(best_of_three(key - STRIP), best_of_three(key + STRIP)),
                                   greater(key[-1], key[1]));
            *key = patch->eaten_keys[place];
            reached[route] = next < 0 ? *key : next; /* walled in */
            scores[route] += (reached[route] >> PLACE_BITS) * weight;
        }
    }
}

static inline Cell planner_decide(const void *prepared, void *state, const Observation *seen,
                                  uint32_t luck) {
    const PlannerWeights *weights = prepared;
    PlannerMemory *memory = state;
    Cell at = seen->self.at;
    chart_view(&memory->chart, seen);
    track_rivals(memory->tracks, seen);
    if (plan_is_spent(&memory->plan, seen, seen->self.size - memory->size))
        make_plan(weights, &memory->chart, memory->tracks, seen, &memory->plan);
    memory->size = seen->self.size;

    Patch patch;
    cut_patch(weights, memory, at, luck, &patch);
    int64_t scores[STEPS] = {0}, best = INT64_MIN;
    weigh_rivals(weights, &memory->chart, seen, scores);
    weigh_routes(weights, &patch, scores);
    /* Two equals who want one cell would bounce for ever, so after a bounce it may give way. */
    bool gives_way = !cell_same(at, memory->aimed_at) && luck_below(luck, 2);
    int barred = gives_way ? memory->direction : -1, chosen = STAY;
    for (int i = 0, first = (int)(luck >> PLACE_BITS & PLACE_MASK); i < STEPS; i++) {
        int direction = (first + i) % STEPS; /* so that chance settles a tie here too */
        if (patch.keys[place_after(direction)] < 0 || direction == barred) continue;
        if (scores[direction] > best) best = scores[direction], chosen = direction;
    }
    memory->direction = chosen;
    memory->aimed_at = cell_add(at, direction_step(chosen));
    return direction_step(chosen);
}

#endif
