#include "games/adaptio/agent.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/adaptio/octet.h"
#include "games/adaptio/planner/planner.h"

#include <math.h>
#include <stdlib.h>

static const forage_gene octet_genes[OCTET_GENES] = {
    [OCTET_WALL] = {"wall", -1000, 0, -10, 0},
    [OCTET_CHASE] = {"chase", 0, 1000, 0, 10},
    [OCTET_FLEE] = {"flee", -1000, 0, -10, 0},
    [OCTET_DISTANCE] = {"distance", 0.001, 1000, 0.001, 10},
    [OCTET_FALLOFF] = {"falloff", 0, 8, 1, 4},
    [OCTET_STAY] = {"stay", 0, 1000, 0, 10},
    [OCTET_NEAR] = {"near", 0, 1000, 0, 10},
    [OCTET_FAR] = {"far", 0, 1000, 0, 10},
    [OCTET_CENTRE] = {"centre", 0, 1000, 0, 10},
    [OCTET_STUCK] = {"stuck", 0, 1000, 0, 10}};

static void prepare_octet(const double *genes, void *prepared) {
    /* Smaller genes would make subnormal floats, which some CPUs handle very slowly. */
    const double least = 1e-12;
    OctetWeights *agent = prepared;
    for (int i = 0; i < OCTET_GENES; i++)
        agent->genes[i] =
            genes[i] == 0 ? 0 : (float)copysign(fmax(fabs(genes[i]), least), genes[i]);
    for (int ring = 0; ring < RANGE; ring++)
        agent->weights[ring] =
            (float)(1 / (genes[OCTET_DISTANCE] * portable_pow(ring + 1, genes[OCTET_FALLOFF])));
}

static size_t octet_bytes(int side) { return (void)side, sizeof(OctetMemory); }
static void reset_octet(void *memory, int side) { (void)side, octet_reset(memory); }
static Cell decide_octet(const void *prepared, void *memory, const Observation *seen,
                         uint32_t luck) {
    return octet_decide(prepared, memory, seen, luck);
}

static size_t bot_bytes(int side) { return (void)side, sizeof(BotMemory); }
static void reset_bot(void *memory, int side) { (void)side, bot_reset(memory); }
static Cell decide_hunter(const void *none, void *memory, const Observation *seen, uint32_t luck) {
    return (void)none, bot_decide(true, memory, seen, luck);
}
static Cell decide_naive(const void *none, void *memory, const Observation *seen, uint32_t luck) {
    return (void)none, bot_decide(false, memory, seen, luck);
}
static Cell decide_random(const void *none, void *memory, const Observation *seen, uint32_t luck) {
    return (void)none, (void)memory, (void)seen, random_step(luck);
}

static const Agent octet_agent = {.name = "octet",
                                  .kind = KIND_OCTET,
                                  .genome = {.length = OCTET_GENES, .genes = octet_genes},
                                  .prepared_bytes = sizeof(OctetWeights),
                                  .prepare = prepare_octet,
                                  .memory_bytes = octet_bytes,
                                  .reset = reset_octet,
                                  .decide = decide_octet};

const char *const agent_names[] = {"octet", "planner", NULL};
static const Agent *const agents[] = {&octet_agent, &planner_agent};

const char *const bot_names[] = {"hunter", "naive", "random", NULL};
const char *const opponent_names[] = {"hunter", "naive", "random", "dummy", NULL};
static const Agent opponents[] = {
    {"hunter", KIND_HUNTER, .memory_bytes = bot_bytes, reset_bot, decide_hunter},
    {"naive", KIND_NAIVE, .memory_bytes = bot_bytes, reset_bot, decide_naive},
    {"random", KIND_RANDOM, .memory_bytes = bot_bytes, reset_bot, decide_random},
    {"dummy", KIND_DUMMY, .memory_bytes = bot_bytes, reset_bot} /* dies before it decides */
};

const Agent *agent_named(const char *name) {
    int agent = name_index(agent_names, name), opponent = name_index(opponent_names, name);
    return agent >= 0 ? agents[agent] : opponent >= 0 ? &opponents[opponent] : NULL;
}

Player player_open(const Agent *agent, const double *genes) {
    Player player = {agent, allocate(1, agent->prepared_bytes)};
    if (genes && agent->prepare) agent->prepare(genes, player.prepared);
    return player;
}

void player_close(Player *player) { free(player->prepared); }

void *agent_memory(const Agent *agent, int side) {
    return allocate(1, max_size(agent->memory_bytes(side), sizeof(BotMemory)));
}
