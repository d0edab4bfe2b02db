/* The planner: it charts what it sees, spreads the chart's promise along open cells, and tries a
 * short route after each possible step. All of it is integer arithmetic. */
#ifndef ADAPTIO_PLANNER_H
#define ADAPTIO_PLANNER_H

#include "games/adaptio/agent.h"
#include "games/adaptio/planner/turn.h"
#include "games/adaptio/planner/weights.h"

extern const Agent planner_agent;

/* Agent.decide for several games at once, compiled for each instruction set. */
typedef void Decide(PlannerMove *turns, int count);
Decide planner_decide_avx2, planner_decide_avx512, planner_decide_neon;

#endif
