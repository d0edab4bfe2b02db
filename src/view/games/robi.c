#include "games/robi/robi.h"
#include "games/robi/genomes.h"
#include "view/replay.h"

#include <forage/toolkit.h>

static const char *const action_names[ROBI_ACTIONS] = {
    [ROBI_STAY] = "stay",   [ROBI_UP] = "up",         [ROBI_DOWN] = "down", [ROBI_LEFT] = "left",
    [ROBI_RIGHT] = "right", [ROBI_RANDOM] = "random", [ROBI_PICK] = "pick"};
static const uint8_t scene_cells[] = {
    [ROBI_WALL] = SCENE_WALL, [ROBI_EMPTY] = 0, [ROBI_LITTER] = 1};

typedef struct {
    RobiGame game;
    const uint8_t *genome;
} Outing;

static void *open_outing(const Setup *setup, const Contestant *player, forage_stream stream,
                         uint64_t game, Scene *scene) {
    const RobiRules *rules = robi_rules(&setup->world);
    Outing *outing = allocate(1, sizeof *outing);
    outing->genome = player->genome;
    robi_start(&outing->game, rules, stream, game);
    *scene = (Scene){.width = rules->width, .height = rules->height, .steps = rules->steps};
    return outing;
}

static void take_step(void *state) {
    Outing *outing = state;
    robi_step(&outing->game, outing->genome);
}

static void look(const void *state, Scene *scene) {
    const Outing *outing = state;
    const RobiGame *game = &outing->game;
    for (int y = 0; y < scene->height; y++)
        for (int x = 0; x < scene->width; x++)
            scene->cells[y * scene->width + x] = scene_cells[robi_cell(game, x, y)];
    scene->actors[0] = (Actor){NULL, game->x, game->y, game->score, true};
    scene->actor_count = 1;
    scene->step = game->steps_taken;
    scene->over = robi_over(game);
    scene->action =
        action_names[robi_action_of(game->rules.encoding, outing->genome[robi_gene(game)])];
}

/* The action of each digit, and each situation that can occur. */
static json_t *legend(const forage_world *world) {
    const RobiRules *rules = robi_rules(world);
    json_t *actions = json_array(), *situations = json_array();
    for (int digit = 0; digit < ROBI_ACTIONS; digit++)
        json_array_append_new(actions,
                              json_string(action_names[robi_action_of(rules->encoding, digit)]));
    for (int gene = 0; gene < ROBI_GENES; gene++) {
        RobiSituation s = robi_situation_of(rules->encoding, gene);
        if (!robi_can_occur(rules, s)) continue;
        json_array_append_new(
            situations, json_pack("{si si si si si si}", "gene", gene, "up", scene_cells[s.up],
                                  "down", scene_cells[s.down], "left", scene_cells[s.left], "right",
                                  scene_cells[s.right], "here", scene_cells[s.here]));
    }
    return json_pack("{so so}", "actions", actions, "situations", situations);
}

static json_t *deciding_gene(const void *state) {
    return json_integer(robi_gene(&((const Outing *)state)->game));
}

const Replayer robi_replayer = {&robi_game, open_outing, free,         take_step,
                                look,       legend,      deciding_gene};
