#include "games/adaptio/agents.h"

#include "games/adaptio/planner/planner.h"
#include "games/adaptio/player.h"
#include "games/adaptio/series.h"

#include <forage/toolkit.h>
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
            (float)(1 / (genes[OCTET_DISTANCE] * series_pow(ring + 1, genes[OCTET_FALLOFF])));
}

static const Agent octet_agent = {.name = "octet",
                                  .kind = KIND_OCTET,
                                  .genome = {.length = OCTET_GENES, .genes = octet_genes},
                                  .prepared_bytes = sizeof(OctetWeights),
                                  .prepare = prepare_octet};

const char *const agent_names[] = {"octet", "planner", NULL};
static const Agent *const agents[] = {&octet_agent, &planner_agent};

const char *const bot_names[] = {"hunter", "naive", "random", NULL};
const char *const opponent_names[] = {"hunter", "naive", "random", "dummy", NULL};
static const Agent opponents[] = {
    {"hunter", KIND_HUNTER}, {"naive", KIND_NAIVE}, {"random", KIND_RANDOM}, {"dummy", KIND_DUMMY}};

const Agent *agent_named(const char *name) {
    int agent = name_index(agent_names, name), opponent = name_index(opponent_names, name);
    return agent >= 0 ? agents[agent] : opponent >= 0 ? &opponents[opponent] : NULL;
}

const Agent *agent_numbered(unsigned number) {
    return number < COUNT_OF(agents) ? agents[number] : &opponents[number - COUNT_OF(agents)];
}

unsigned agent_number(const Agent *agent) {
    unsigned number = 0;
    while (agent_numbered(number) != agent) number++;
    return number;
}

Player player_open(const Agent *agent, const double *genes) {
    Player player = {agent, allocate(1, agent->prepared_bytes)};
    if (genes && agent->prepare) agent->prepare(genes, player.prepared);
    return player;
}

void player_close(Player *player) { free(player->prepared); }

void roster_close(Player *players, size_t count) {
    for (size_t i = 0; i < count; i++) player_close(&players[i]);
    free(players);
}

static size_t memory_bytes(const Agent *agent, int side) {
    return max_size(agent->kind == KIND_OTHER ? agent->memory_bytes(side) : 0, sizeof(SmallMemory));
}

void *agent_memory(const Agent *agent, int side) { return allocate(1, memory_bytes(agent, side)); }

void *any_agent_memory(int side) {
    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(agents); i++)
        most = max_size(most, memory_bytes(agents[i], side));
    return allocate(1, most);
}
