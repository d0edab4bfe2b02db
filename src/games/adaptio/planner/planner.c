#include "games/adaptio/planner/planner.h"

#include "games/adaptio/bots.h"
#include "games/adaptio/planner/decide.h"

/* The upper bounds also keep the fixed-point arithmetic from overflowing. */
static const forage_gene planner_genes[PLANNER_GENES] = {
    [PLANNER_UNSEEN] = {"unseen", 0, 3, 0, 1},      [PLANNER_SYMMETRY] = {"symmetry", 0, 1},
    [PLANNER_REGROWTH] = {"regrowth", 0, 10, 0, 3}, [PLANNER_TRAVEL] = {"travel", 0, 0.5, 0, 0.2},
    [PLANNER_PATIENCE] = {"patience", 0, 1},        [PLANNER_PULL] = {"pull", 0, 100, 0, 5},
    [PLANNER_CHASE] = {"chase", 0, 100, 0, 1},      [PLANNER_FORGET] = {"forget", 0, 100, 0, 1},
    [PLANNER_POUNCE] = {"pounce", 0, 100, 0, 10},   [PLANNER_PREDICT] = {"predict", 0, 1},
    [PLANNER_FEAR] = {"fear", 0, 10000, 0, 1000},   [PLANNER_FLEE] = {"flee", 0, 1000, 0, 10}};

static void prepare_planner(const double *genes, void *prepared) {
    PlannerWeights *weights = prepared;
    for (int i = 0; i < PLANNER_GENES; i++) weights->genes[i] = (int32_t)(genes[i] * GENE_ONE);
    /* One more than a multiple of 4, so that the appeal of some food ends in its own two bits. */
    int64_t highest = MAX_FOOD * ONE_FOOD + weighted(weights, PLANNER_PULL, INT16_MAX + 1);
    weights->food_appeal = (uint16_t)((INT16_MAX * ONE_FOOD / highest - 1) / 4 * 4 + 1);
    weights->pull_share =
        (uint16_t)weighted(weights, PLANNER_PULL, weights->food_appeal * (GENE_ONE / ONE_FOOD));
    int64_t weight = STEP_ONE;
    for (int step = 0; step < DEPTH; step++, weight = weighted(weights, PLANNER_PATIENCE, weight))
        weights->step_weights[step] = (int32_t)weight;
}

static size_t planner_bytes(int side) {
    return sizeof(PlannerMemory) + chart_cells(side) * sizeof(uint16_t);
}

static void reset_planner(void *state, int side) {
    PlannerMemory *memory = memset(state, 0, sizeof *memory);
    memory->chart = (Chart){side, chart_pitch(side), memory->cells};
    for (size_t i = 0; i < chart_cells(side); i++) memory->cells[i] = CLOSED;
    for (int x = 0; x < side; x++)
        memset(charted(&memory->chart, cell_at(x, 0)), 0, (size_t)side * sizeof *memory->cells);
    memory->plan.made_at = nowhere();
    memory->direction = -1;
}

static Cell decide_one(const void *prepared, void *memory, const Observation *seen, uint32_t luck) {
    PlannerMove turn = {prepared, memory, seen, luck};
    planner_decide(&turn, 1);
    return turn.step;
}

const Agent planner_agent = {.name = "planner",
                             .kind = KIND_OTHER,
                             .genome = {.length = PLANNER_GENES, .genes = planner_genes},
                             .revision = 2,
                             .prepared_bytes = sizeof(PlannerWeights),
                             .prepare = prepare_planner,
                             .memory_bytes = planner_bytes,
                             .reset = reset_planner,
                             .decide = decide_one};
