#include "games/adaptio/world.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/adaptio/builtin.h"
#include "games/adaptio/grid.h"
#include "games/adaptio/octet.h"

#include <stdlib.h>
#include <string.h>

static bool blame(const char *setting, forage_input input, forage_error *error) {
    AUTO_FREE char *context = formatted("--%s %.300s", setting, input.name);
    error_add_context(error, context);
    return false;
}

static bool open_maps(World *world, const forage_settings *settings, forage_error *error) {
    for (size_t i = 0; i < forage_settings_count(settings, "map"); i++, world->map_count++) {
        forage_input input = forage_settings_input(settings, "map", i);
        Board *map = &world->maps[i];
        if (!input.content) *map = builtin_map(name_index(builtin_map_names, input.name));
        else if (!read_map(input.content, map, error)) return blame("map", input, error);
        if (map->side > world->largest_side) world->largest_side = map->side;
    }
    return true;
}

static bool add_stage(World *world, size_t map, forage_input growth, double scale,
                      forage_error *error) {
    int side = world->maps[map].side;
    AUTO_FREE double *rates = NULL;
    if (!growth.content) rates = builtin_rates(name_index(builtin_growth_names, growth.name), side);
    else if (!read_rates(growth.content, side, &rates, error))
        return blame("growth", growth, error);
    for (int i = 0; i < side * side; i++) rates[i] *= scale;
    world->stages[world->stage_count++] = (Stage){map, growth_open(world->maps[map], rates)};
    return true;
}

static bool open_stages(World *world, const forage_settings *settings, forage_error *error) {
    double scale = forage_settings_real(settings, "growth-scale");
    for (size_t i = 0; i < forage_settings_count(settings, "growth"); i++)
        for (size_t map = 0; map < world->map_count; map++)
            if (!add_stage(world, map, forage_settings_input(settings, "growth", i), scale, error))
                return false;
    return true;
}

/* A list shorter than the table repeats. */
static bool open_opponents(World *world, const forage_settings *settings, forage_error *error) {
    size_t count = forage_settings_count(settings, "opponent");
    for (size_t i = 0; i < SEATS - 1; i++) {
        forage_input input = forage_settings_input(settings, "opponent", i % count);
        if (!input.content) world->opponents[i] = player_open(agent_named(input.name), NULL);
        else if (!player_parse(input.content, &world->opponents[i], error))
            return blame("opponent", input, error);
    }
    return true;
}

static void open_agent(World *world, const forage_settings *settings) {
    world->agent = agent_named(forage_settings_text(settings, "agent"));
    const forage_genome *genome = &world->agent->genome;
    world->genes = allocate(genome->length, sizeof *world->genes);
    memcpy(world->genes, genome->genes, genome->length * sizeof *world->genes);
    if (world->agent->kind == KIND_OCTET)
        world->genes[OCTET_FALLOFF].held = forage_settings_is(settings, "falloff", "held");
}

World *world_open(const forage_settings *settings, forage_error *error) {
    World *world = allocate(1, sizeof *world);
    world->schedule = (Schedule){.ticks = (int)forage_settings_integer(settings, "ticks"),
                                 .solo = true,
                                 .first_growth = GROWTH_PERIOD,
                                 .growth_period = GROWTH_PERIOD};
    open_agent(world, settings);
    if (open_maps(world, settings, error) && open_stages(world, settings, error) &&
        open_opponents(world, settings, error))
        return world;
    world_close(world);
    return NULL;
}

void world_close(World *world) {
    for (size_t i = 0; i < world->map_count; i++) free(world->maps[i].cells);
    for (size_t i = 0; i < world->stage_count; i++) growth_close(&world->stages[i].growth);
    for (size_t i = 0; i < SEATS - 1; i++) player_close(&world->opponents[i]);
    terrain_close(&world->terrain);
    free(world->genes);
    free(world);
}

void tally_game(const Seat *seats, forage_tally *tally) {
    bool won = true;
    for (int i = 1; i < SEATS; i++) won &= seats[0].size > seats[i].size;
    tally->sum += seats[0].size;
    tally->squares += (double)seats[0].size * seats[0].size;
    tally->measures[MEASURE_SURVIVAL] += seats[0].alive;
    tally->measures[MEASURE_WINS] += won;
}
