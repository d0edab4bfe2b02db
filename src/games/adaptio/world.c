#include "games/adaptio/world.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

World *world_new(const Agent *agent, int ticks) {
    World *world = allocate(1, sizeof *world);
    world->agent = agent;
    world->genes = allocate(agent->genome.length, sizeof *world->genes);
    memcpy(world->genes, agent->genome.genes, agent->genome.length * sizeof *world->genes);
    world->schedule = (Schedule){.ticks = ticks,
                                 .solo = true,
                                 .first_growth = GROWTH_PERIOD,
                                 .growth_period = GROWTH_PERIOD};
    return world;
}

void world_add_map(World *world, Board map) {
    world->maps[world->map_count++] = map;
    if (map.side > world->largest_side) world->largest_side = map.side;
}

void world_add_stage(World *world, size_t map, const double *chances) {
    world->stages[world->stage_count++] = (Stage){map, growth_open(world->maps[map], chances)};
}

void world_close(World *world) {
    for (size_t i = 0; i < world->map_count; i++) free(world->maps[i].cells);
    for (size_t i = 0; i < world->stage_count; i++) growth_close(&world->stages[i].growth);
    for (size_t i = 0; i < SEATS - 1; i++) player_close(&world->opponents[i]);
    terrain_close(&world->terrain);
    free(world->genes);
    free(world);
}

void *seat_memory(const World *world, const Agent *own, int seat) {
    if (world->is_open[seat]) return any_agent_memory(world->largest_side);
    return agent_memory(seat ? world->opponents[seat - 1].agent : own, world->largest_side);
}

bool seat_wins(const Seat *seats, int seat) {
    bool won = true;
    for (int i = 0; i < SEATS; i++) won &= i == seat || seats[seat].size > seats[i].size;
    return won;
}

void tally_game(const Seat *seats, forage_tally *tally) {
    tally->sum += seats[0].size;
    tally->squares += (double)seats[0].size * seats[0].size;
    tally->measures[MEASURE_SURVIVAL] += seats[0].alive;
    tally->measures[MEASURE_WINS] += seat_wins(seats, 0);
}
