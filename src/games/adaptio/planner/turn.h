/* The arguments and the result of Agent.decide, so that several games can be decided in one call.
 */
#ifndef ADAPTIO_PLANNER_TURN_H
#define ADAPTIO_PLANNER_TURN_H

#include "games/adaptio/sight.h"

typedef struct {
    const void *prepared;
    void *memory;
    const Observation *seen;
    uint32_t luck;
    Cell step;
} PlannerMove;

#endif
