/* The same decision, compiled with a back end's instruction set. */
#include "games/adaptio/planner/decide.h"
#include "games/adaptio/planner/planner.h"

#include <forage/backend.h>

Cell FOR_THIS_ISA(planner_decide)(const void *prepared, void *memory, const Observation *seen,
                                  uint32_t luck) {
    return planner_decide(prepared, memory, seen, luck);
}
