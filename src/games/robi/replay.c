/* Robi for the viewers. */
#include "games/robi/genomes.h"
#include "games/robi/robi.h"

#include <forage/toolkit.h>

static const uint8_t scene_cells[] = {
    [ROBI_WALL] = FORAGE_WALL, [ROBI_EMPTY] = 0, [ROBI_LITTER] = 1};

typedef struct {
    RobiGame game;
    const RobiEncoding *encoding;
    uint8_t genome[ROBI_MAX_LENGTH];
} Outing;

static void *open_outing(const forage_world *world, const forage_batch *batch,
                         forage_scene *scene) {
    const RobiRules *rules = robi_rules(world);
    Outing *outing = allocate(1, sizeof *outing);
    outing->encoding = robi_encoding(world);
    robi_decode(rules, outing->encoding, batch->genomes, outing->genome);
    robi_start(&outing->game, rules, batch->stream, batch->first_game);
    *scene = (forage_scene){.width = rules->width, .height = rules->height, .steps = rules->steps};
    return outing;
}

static void take_step(void *state) {
    Outing *outing = state;
    robi_step(&outing->game, outing->genome);
}

static void look(const void *state, forage_scene *scene) {
    const Outing *outing = state;
    const RobiGame *game = &outing->game;
    for (int y = 0; y < scene->height; y++)
        for (int x = 0; x < scene->width; x++)
            scene->cells[y * scene->width + x] = scene_cells[robi_cell(game, x, y)];
    scene->actors[0] = (forage_actor){game->x, game->y, game->score};
    scene->action = robi_action_names[outing->genome[robi_gene(game)]];
}

/* The action of each digit, and each situation that can occur. */
static char *legend(const forage_world *world) {
    const RobiRules *rules = robi_rules(world);
    const RobiEncoding *encoding = robi_encoding(world);
    char *text = formatted("{\"states\": %d, \"actions\": [", rules->states);
    for (int digit = 0; digit < ROBI_ACTIONS; digit++)
        append(&text, "%s\"%s\"", digit ? "," : "", robi_action_names[encoding->actions[digit]]);
    append(&text, "], \"situations\": [");
    uint8_t genes[ROBI_GENES]; /* by where they are written */
    for (int gene = 0; gene < ROBI_GENES; gene++) genes[encoding->places[gene]] = (uint8_t)gene;
    for (int place = 0, listed = 0; place < ROBI_GENES; place++) {
        RobiSituation s = robi_situation_of(genes[place]);
        if (!robi_can_occur(rules, s)) continue;
        append(&text, "%s{\"gene\":%d,\"up\":%d,\"down\":%d,\"left\":%d,\"right\":%d,\"here\":%d}",
               listed++ ? "," : "", place, scene_cells[s.up], scene_cells[s.down],
               scene_cells[s.left], scene_cells[s.right], scene_cells[s.here]);
    }
    append(&text, "]}");
    return text;
}

static char *deciding_gene(const void *state) {
    const Outing *outing = state;
    return formatted("%d", robi_place_of(outing->encoding, robi_gene(&outing->game)));
}

const forage_replay robi_replay = {.open = open_outing,
                                   .step = take_step,
                                   .look = look,
                                   .legend = legend,
                                   .reasons = deciding_gene};
