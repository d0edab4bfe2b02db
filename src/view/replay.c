#include "view/replay.h"

#include "base/random.h"

#include <forage/toolkit.h>

bool require_replay(const forage_game *game, forage_error *error) {
    return game->replay ||
           bad_input(error,
                     "the game %s has no replay; score measures a genome, and report draws a run",
                     game->name);
}

static void look(Replay *replay) {
    forage_scene *scene = &replay->scene;
    replay->hooks->look(replay->state, scene);
    uint8_t *cells = scene->cells;
    for (size_t i = 0, area = scene_area(scene); i < area; i++)
        cells[i] =
            cells[i] <= FORAGE_MAX_FOOD || cells[i] == FORAGE_WALL ? cells[i] : FORAGE_MAX_FOOD;
    for (int i = 0; i < scene->actor_count; i++)
        if (!scene->actors[i].name) scene->actors[i].name = "rival";
    if (!scene->action) scene->action = "";
    if (scene->step >= scene->steps) scene->over = true;
}

static bool is_within(int value, int low, int high) { return value >= low && value <= high; }

Replay replay_open(const Setup *setup, const Contestant *player, uint64_t board) {
    const forage_replay *hooks = setup->game->replay;
    if (!hooks || !hooks->open || !hooks->step || !hooks->look)
        fatal("a game's replay needs open, step and look");
    Replay replay = {hooks};
    forage_scene *scene = &replay.scene;
    forage_batch batch = {.genomes = player->genome,
                          .genome_count = 1,
                          .bot = player->bot,
                          .stream = stream_for(setup->seed, STREAM_SCORE, 0),
                          .first_game = board - 1,
                          .game_count = 1};
    replay.state = hooks->open(&setup->world, &batch, scene);
    if (!scene->actor_count) scene->actor_count = 1;
    if (!is_within(scene->width, 1, FORAGE_MAX_SIDE) ||
        !is_within(scene->height, 1, FORAGE_MAX_SIDE) ||
        !is_within(scene->actor_count, 1, FORAGE_MAX_ACTORS) || scene->steps < 1)
        fatal(formatted("a replay's open must set a width and a height of 1 to %d, at least 1 step "
                        "and at most %d actors",
                        FORAGE_MAX_SIDE, FORAGE_MAX_ACTORS));
    scene->cells = allocate(scene_area(scene), 1);
    look(&replay);
    return replay;
}

void replay_step(Replay *replay) {
    replay->hooks->step(replay->state);
    replay->scene.step++;
    look(replay);
}

void replay_close(Replay *replay) {
    (replay->hooks->close ? replay->hooks->close : free)(replay->state);
    free(replay->scene.cells);
}

/* Takes over the text. */
static json_t *parsed(char *text) {
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    if (!value) fatal("a replay's legend and reasons must be JSON");
    free(text);
    return value;
}

json_t *replay_legend(const Setup *setup) {
    const forage_replay *hooks = setup->game->replay;
    return !hooks ? NULL : hooks->legend ? parsed(hooks->legend(&setup->world)) : json_object();
}

json_t *replay_reasons(const Replay *replay) {
    return replay->hooks->reasons ? parsed(replay->hooks->reasons(replay->state)) : json_null();
}
