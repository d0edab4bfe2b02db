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
    _Alignas(64) int32_t keys[STEPS][PATCH_CELLS], eaten_keys[PATCH_CELLS];
    int scramble;
} Patch;

static inline int place_after(int direction) {
    Cell step = direction_step(direction);
    return PATCH_MIDDLE + step.x * STRIP + step.y;
}

static inline void cut_patch(const PlannerWeights *weights, const PlannerMemory *memory, Cell at,
                             uint32_t luck, Patch *restrict patch) {
    Cell corner = {at.x - DEPTH, at.y - STRIP_MIDDLE};
    const uint8_t *latest = memory->chart.latest + chart_index(&memory->chart, corner);
    const int pitch = memory->chart.pitch, scramble = (int)(luck & PLACE_MASK);
    const int32_t pull = weights->genes[PLANNER_PULL] >> PLACE_BITS;
    const uint16_t *promise = memory->plan.promise + plan_index(&memory->plan, corner);
    patch->scramble = scramble;
    Keys places;
    for (int i = 0; i < KEYS; i++) places[i] = i;
    for (int x = 0; x <= 2 * DEPTH; x++, latest += pitch, promise += WINDOW)
        for (int y = 0; y < STRIP; y += KEYS, places += KEYS) {
            Keys food = keys_of_bytes(latest + y);
            Keys eaten = (keys_of_shorts(promise + y) * pull & ~PLACE_MASK) | (places ^ scramble);
            Keys keys = (eaten + food * (ONE_FOOD << PLACE_BITS)) | (food == WALL);
            memcpy(patch->eaten_keys + x * STRIP + y, &eaten, sizeof eaten);
            for (int route = 0; route < STEPS; route++)
                memcpy(patch->keys[route] + x * STRIP + y, &keys, sizeof keys);
        }
}

static inline int32_t best_of_three(const int32_t *keys) {
    return greater(greater(keys[-1], keys[0]), keys[1]);
}

/* After each of the first steps in `routes`, a route goes to its most appealing neighbour again and
 * again, eating as it goes from its own copy of the keys. The routes advance together, so that
 * their loads overlap. */
static inline void weigh_routes(const PlannerWeights *weights, Patch *patch, const int *routes,
                                int count, int64_t *scores) {
    int32_t reached[STEPS];
    for (int i = 0; i < count; i++) {
        reached[i] = patch->keys[i][place_after(routes[i])];
        scores[i] += (int64_t)(reached[i] >> PLACE_BITS) * GENE_ONE;
    }
    int64_t weight = GENE_ONE;
#pragma GCC unroll 1
    for (int step = 1; step < DEPTH; step++) {
        weight = weighted(weights, PLANNER_PATIENCE, weight);
#pragma GCC unroll 1
        for (int i = 0; i < count; i++) {
            int place = (reached[i] & PLACE_MASK) ^ patch->scramble;
            int32_t *key = patch->keys[i] + place;
            int32_t next = greater(greater(best_of_three(key - STRIP), best_of_three(key + STRIP)),
                                   greater(key[-1], key[1]));
            *key = patch->eaten_keys[place];
            reached[i] = next < 0 ? *key : next; /* walled in */
            scores[i] += (reached[i] >> PLACE_BITS) * weight;
        }
    }
}

/* The first step that scores most, after adding its route's score to that of its `fights`. */
static inline int best_step(const PlannerWeights *weights, Patch *patch, const int64_t *fights,
                            int barred, uint32_t luck) {
    int routes[STEPS], count = 0;
    int64_t scores[STEPS];
    /* The one listed first is drawn, so that chance settles a tie here too. */
    for (int i = 0, direction = (int)(luck >> PLACE_BITS & PLACE_MASK) % STEPS; i < STEPS; i++) {
        routes[count] = direction;
        scores[count] = fights[direction];
        count += (patch->keys[0][place_after(direction)] >= 0) & (direction != barred);
        direction = direction == STAY ? 0 : direction + 1;
    }
    weigh_routes(weights, patch, routes, count, scores);
    int64_t best = INT64_MIN; /* a score above its place in the list, the earliest highest */
    for (int i = 0; i < count; i++) {
        int64_t rank = scores[i] * 16 + 15 - i;
        best = rank > best ? rank : best;
    }
    return count ? routes[15 - (best & 15)] : STAY;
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
    int64_t fights[STEPS] = {0};
    weigh_rivals(weights, &memory->chart, seen, fights);
    /* Two equals who want one cell would bounce for ever, so after a bounce it may give way. */
    bool gives_way = !cell_same(at, memory->aimed_at) && luck_below(luck, 2);
    int chosen = best_step(weights, &patch, fights, gives_way ? memory->direction : -1, luck);
    memory->direction = chosen;
    memory->aimed_at = cell_add(at, direction_step(chosen));
    return direction_step(chosen);
}

#endif
