/* One tick of the planner. */
#ifndef ADAPTIO_PLANNER_DECIDE_H
#define ADAPTIO_PLANNER_DECIDE_H

#include "games/adaptio/deal.h"
#include "games/adaptio/planner/routes.h"
#include "games/adaptio/planner/turn.h"

/* What the planner keeps during a game. */
typedef struct {
    Plan plan;
    Chart chart;
    Track tracks[SEATS];
    int size;      /* the player's, a tick ago */
    Cell aimed_at; /* by the last step */
    int direction;
    _Alignas(64) uint16_t cells[]; /* the chart's */
} PlannerMemory;

/* All that comes before the routes. */
SHORTS_INLINE void take_in(const PlannerMove *turn, Routes *routes, int64_t *fights) {
    const PlannerWeights *weights = turn->prepared;
    const Observation *seen = turn->seen;
    PlannerMemory *memory = turn->memory;
    chart_view(&memory->chart, seen);
    track_rivals(memory->tracks, seen);
    if (plan_is_spent(&memory->plan, seen, seen->self.size - memory->size))
        make_plan(weights, &memory->chart, memory->tracks, seen, &memory->plan);
    memory->size = seen->self.size;
    cut_patch(weights, &memory->chart, &memory->plan, seen->self.at, routes);
    for (int step = 0; step < STEPS; step++) fights[step] = 0;
    weigh_rivals(weights, &memory->chart, seen, fights);
    /* Two equals who want one cell would bounce for ever, so after a bounce it may give way. */
    bool bounced = memory->direction >= 0 && !cell_same(seen->self.at, memory->aimed_at);
    if (bounced && luck_below(turn->luck, 2)) fights[memory->direction] = BARRED;
}

/* Each step of a route waits for the one before, so several games' routes advance together. */
static inline void planner_decide(PlannerMove *turns, int count) {
    enum { TOGETHER = 4 };
    Routes routes[TOGETHER];
    int64_t fights[TOGETHER][STEPS];
    for (int games; count > 0; turns += games, count -= games) {
        games = lesser(count, TOGETHER);
#pragma GCC unroll 1
        for (int i = 0; i < games; i++) take_in(&turns[i], &routes[i], fights[i]);
        UNROLLED_FOR (int steps = 1; steps < DEPTH; steps++) {
#pragma GCC unroll 1
            for (int i = 0; i < games; i++) extend_routes(turns[i].prepared, steps, &routes[i]);
        }
#pragma GCC unroll 1
        for (int i = 0; i < games; i++) {
            PlannerMemory *memory = turns[i].memory;
            memory->direction = best_step(turns[i].prepared, &routes[i], fights[i], turns[i].luck);
            turns[i].step = direction_step(memory->direction);
            memory->aimed_at = cell_add(turns[i].seen->self.at, turns[i].step);
        }
    }
}

#endif
