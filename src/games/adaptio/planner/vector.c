/* The same decision, compiled with a back end's instruction set. */
#include "games/adaptio/planner/decide.h"
#include "games/adaptio/planner/planner.h"

#include <forage/backend.h>

void FOR_THIS_ISA(planner_decide)(PlannerMove *turns, int count) { planner_decide(turns, count); }
