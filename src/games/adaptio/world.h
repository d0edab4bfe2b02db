/* AdaptIO under one set of settings: forage_world.data. */
#ifndef ADAPTIO_WORLD_H
#define ADAPTIO_WORLD_H

#include "games/adaptio/agents.h"
#include "games/adaptio/growth.h"
#include "games/adaptio/lanes/terrain.h"

enum { MAX_MAPS = 32, MAX_GROWTHS = 16 };

/* One map with one growth. */
typedef struct {
    size_t map;
    Growth growth;
} Stage;

typedef struct {
    const Agent *agent; /* of seat 0 */
    forage_gene *genes; /* the agent's, with those that the search must hold marked */
    Player opponents[SEATS - 1];
    bool is_open[SEATS]; /* a batch may put a player of any agent in that seat */
    Schedule schedule;
    Board maps[MAX_MAPS];
    const char *map_names[MAX_MAPS]; /* the settings' own */
    size_t map_count;
    int largest_side;
    Stage stages[MAX_MAPS * MAX_GROWTHS];
    size_t stage_count;
    Terrain terrain; /* not for the scalar back end */
} World;

/* A new world still needs its opponents, and at least one map and stage. It takes over the maps. */
World *world_new(const Agent *agent, int ticks);
void world_add_map(World *world, Board map);
void world_add_stage(World *world, size_t map, const double *chances);
void world_close(World *world);

FORAGE_INLINE const Stage *stage_of_game(const World *world, uint64_t game) {
    return &world->stages[game % world->stage_count];
}

/* Who takes seat 0. `bot` is as in forage_batch. */
static inline const Agent *world_agent(const World *world, int bot) {
    return bot ? agent_named(bot_names[bot - 1]) : world->agent;
}

/* Enough for whoever takes that seat, if `own` takes seat 0. The caller frees it. */
void *seat_memory(const World *world, const Agent *own, int seat);

/* A seat wins if it ends larger than every other. */
bool seat_wins(const Seat *seats, int seat);

enum { MEASURE_SURVIVAL, MEASURE_WINS };

/* Adds a finished game to seat 0's tally. */
void tally_game(const Seat *seats, forage_tally *tally);

#endif
