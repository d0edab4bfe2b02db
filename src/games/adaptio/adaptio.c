#include "games/adaptio/adaptio.h"

#include "games/adaptio/builtin.h"
#include "games/adaptio/kernel.h"
#include "games/adaptio/setup.h"
#include "games/gpu/gpu.h"

#include <forage/backend.h>
#include <stdlib.h>

enum { RIVALS = 48, FIELD_ONE_IN = 12 }; /* of self-play */

static const char *const falloffs[] = {"free", "held", NULL};
static const char *const baselines[] = {"hunter", "naive", NULL};

const forage_setting adaptio_settings[] = {
    {"agent", FORAGE_CHOICE, "octet", "the kind of player that is evolved", .choices = agent_names,
     .shapes_player = true},
    {"map", FORAGE_FILE, ALL_BUILTIN_MAPS, "a map file or a built-in map",
     .choices = builtin_map_names, .repeats = MAX_MAPS},
    {"growth", FORAGE_FILE, "patches", "a file of growth rates or a built-in pattern",
     .choices = builtin_growth_names, .repeats = MAX_GROWTHS},
    {"opponent", FORAGE_GENOME, "hunter random naive",
     "a bot, a genome, or self for the run's earlier leaders; fewer than three repeat to fill the "
     "seats",
     .choices = opponent_choices, .repeats = SEATS - 1},
    {"warm-up", FORAGE_INTEGER, NULL, "with --opponent self, generations that meet mostly bots", 0,
     1e9, .shapes_player = true},
    {"growth-scale", FORAGE_REAL, "0.05", "times a cell's rate, its chance to grow", 0, 1000},
    {"ticks", FORAGE_INTEGER, "300", "the length of a game", 1, MAX_TICKS},
    {"falloff", FORAGE_CHOICE, NULL, "whether the octet agent's falloff evolves or is held at 1",
     .choices = falloffs, .shapes_player = true},
    {NULL}};

/* So that a change to one agent leaves the runs of the others as they are. */
static int version_of(const World *world) {
    int revision = world->agent->revision;
    for (int i = 0; i < SEATS - 1; i++)
        if (world->opponents[i].agent->revision > revision)
            revision = world->opponents[i].agent->revision;
    return 1 + revision;
}

/* The fixed field keeps whole turns of the stages if it can, so that the history weighs them alike.
 */
static size_t rival_games(const World *world, size_t games) {
    size_t field = divide_up(games, FIELD_ONE_IN);
    size_t whole = divide_up(field, world->stage_count) * world->stage_count;
    return games - (2 * whole <= games ? whole : field);
}

static bool open_game(const forage_settings *settings, forage_backend backend, forage_world *opened,
                      forage_error *error) {
    size_t games = (size_t)forage_settings_integer(settings, "games");
    if (plays_itself(settings) && games < 2)
        return bad_input(error,
                         "--opponent self needs --games of 2 or more, for rivals and for bots");
    World *world = world_open(settings, error);
    if (!world) return false;
    if (!kernel_choose(world, &backend, error)) {
        world_close(world);
        return false;
    }
    *opened = (forage_world){.data = world,
                             .genome = {world->agent->genome.length, .genes = world->genes},
                             .backend = backend,
                             .whole_scores = true,
                             .version = version_of(world)};
    if (plays_itself(settings)) {
        opened->rivals = RIVALS;
        opened->rival_games = rival_games(world, games);
        opened->warm_up = (size_t)forage_settings_integer(settings, "warm-up");
    }
    /* Any pairs of a genome and a game fill the lanes, so a few games keep tiles small. */
    size_t lanes = kernel_for(backend)->lanes;
    opened->batch_genomes = backend == FORAGE_CUDA ? divide_up(lanes, games) : lanes;
    opened->batch_games = divide_up(lanes, 4);
    return true;
}

void adaptio_close(forage_world *opened) { world_close(opened->data); }

void *adaptio_open_workspace(const forage_world *world) {
    const Kernel *kernel = kernel_for(world->backend);
    return kernel_workspace_open(kernel->open(world->data), kernel->close);
}

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    kernel_play(kernel_for(world->backend), kernel_workspace_state(workspace), world->data, batch,
                tallies);
}

const forage_game adaptio_game = {.name = "adaptio",
                                  .summary = "four players eat food and each other on a walled map",
                                  .settings = adaptio_settings,
                                  .suggest = adaptio_suggest,
                                  .open = open_game,
                                  .close = adaptio_close,
                                  .play_batch = play_batch,
                                  .open_workspace = adaptio_open_workspace,
                                  .close_workspace = kernel_workspace_close,
                                  .measures = {"survival", "wins"},
                                  .bots = bot_names,
                                  .baselines = baselines,
                                  .replay = &adaptio_replay,
                                  .has_gpu = gpu_is_offered};
