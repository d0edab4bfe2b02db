#include "games/adaptio/setup.h"

#include "games/adaptio/builtin.h"
#include "games/adaptio/grid.h"
#include "games/adaptio/octet.h"

#include <forage/toolkit.h>
#include <strings.h>

const char *const opponent_choices[] = {"hunter", "naive", "random", "dummy", "self", NULL};

static bool is_self(forage_input input) {
    return !input.content && !strcasecmp(input.name, "self");
}

bool plays_itself(const forage_settings *settings) {
    bool found = false;
    for (size_t i = 0; i < forage_settings_count(settings, "opponent"); i++)
        found |= is_self(forage_settings_input(settings, "opponent", i));
    return found;
}

bool player_parse(const char *text, Player *player, forage_error *error) {
    AUTO_FREE char *reasons = NULL;
    for (size_t i = 0; agent_names[i]; i++) {
        const Agent *agent = agent_named(agent_names[i]);
        AUTO_FREE double *genes = allocate(agent->genome.length, sizeof *genes);
        if (forage_genome_parse(&agent->genome, text, genes, error)) {
            *player = player_open(agent, genes);
            return true;
        }
        append(&reasons, "%sfor the %s agent, %s", i ? "; " : "", agent->name, error->message);
    }
    return bad_input(error, "%s", reasons);
}

static bool blame(const char *setting, forage_input input, forage_error *error) {
    AUTO_FREE char *context = formatted("--%s %.300s", setting, input.name);
    error_add_context(error, context);
    return false;
}

static bool open_maps(World *world, const forage_settings *settings, forage_error *error) {
    for (size_t i = 0; i < forage_settings_count(settings, "map"); i++) {
        forage_input input = forage_settings_input(settings, "map", i);
        Board map;
        if (!input.content) map = builtin_map(name_index(builtin_map_names, input.name));
        else if (!read_map(input.content, &map, error)) return blame("map", input, error);
        world->map_names[i] = input.name;
        world_add_map(world, map);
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
    world_add_stage(world, map, rates);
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

/* A list shorter than the table repeats. In the fixed field, a seat of `self` has its default bot.
 */
static bool open_opponents(World *world, const forage_settings *settings, forage_error *error) {
    static const char *const stand_ins[SEATS - 1] = {"hunter", "random", "naive"};
    size_t count = forage_settings_count(settings, "opponent");
    for (size_t i = 0; i < SEATS - 1; i++) {
        forage_input input = forage_settings_input(settings, "opponent", i % count);
        world->is_open[i + 1] = is_self(input);
        if (is_self(input)) input.name = stand_ins[i];
        if (!input.content) world->opponents[i] = player_open(agent_named(input.name), NULL);
        else if (!player_parse(input.content, &world->opponents[i], error))
            return blame("opponent", input, error);
    }
    return true;
}

World *world_open(const forage_settings *settings, forage_error *error) {
    World *world = world_new(agent_named(forage_settings_text(settings, "agent")),
                             (int)forage_settings_integer(settings, "ticks"));
    if (world->agent->kind == KIND_OCTET)
        world->genes[OCTET_FALLOFF].held = forage_settings_is(settings, "falloff", "held");
    if (open_maps(world, settings, error) && open_stages(world, settings, error) &&
        open_opponents(world, settings, error))
        return world;
    world_close(world);
    return NULL;
}
