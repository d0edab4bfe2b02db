#include "games/adaptio/planner/planner.h"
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
}

static size_t planner_bytes(int side) {
    return sizeof(PlannerMemory) + chart_cells(side) * (sizeof(uint16_t) + 3 * sizeof(uint8_t));
}

static void reset_planner(void *state, int side) {
    PlannerMemory *memory = memset(state, 0, planner_bytes(side));
    size_t cells = chart_cells(side);
    uint8_t *bytes = (uint8_t *)(memory->layers + cells);
    Chart chart = {side,          chart_pitch(side), bytes,
                   bytes + cells, bytes + 2 * cells, memory->layers};
    memset(chart.latest, WALL, cells);
    for (int x = 0; x < side; x++)
        memset(chart.latest + chart_index(&chart, cell_at(x, 0)), 0, (size_t)side);
    memory->chart = chart;
    memory->plan.made_at = nowhere();
    memory->direction = -1;
}

const Agent planner_agent = {.name = "planner",
                             .kind = KIND_OTHER,
                             .genome = {.length = PLANNER_GENES, .genes = planner_genes},
                             .revision = 1,
                             .prepared_bytes = sizeof(PlannerWeights),
                             .prepare = prepare_planner,
                             .memory_bytes = planner_bytes,
                             .reset = reset_planner,
                             .decide = planner_decide};
