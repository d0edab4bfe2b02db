#include "games/robi/robi.h"

#include "base/memory.h"
#include "games/robi/genomes.h"
#include "games/robi/presets.h"

#include <stdlib.h>

typedef struct {
    RobiRules rules;
    uint16_t alleles[ROBI_GENES];
} World;

static const char *const encodings[] = {"robi", "mitchell", NULL};
static const char *const allele_sets[] = {"sensible", "any", NULL};
static const char *const baselines[] = {"simple", "reference", NULL};

static const forage_setting robi_settings[] = {
    {"width", FORAGE_INTEGER, "10", "columns of the board", 2, ROBI_MAX_SIDE},
    {"height", FORAGE_INTEGER, "10", "rows of the board", 2, ROBI_MAX_SIDE},
    {"steps", FORAGE_INTEGER, "200", "actions in a game", 1, ROBI_MAX_STEPS},
    {"litter", FORAGE_REAL, "0.5", "the chance that a cell holds litter", 0, 1},
    {"encoding", FORAGE_CHOICE, "robi", "the order of genes and actions", .choices = encodings},
    {"alleles", FORAGE_CHOICE, NULL, "whether the search may draw actions that are always fined",
     .choices = allele_sets},
    {NULL}};

const RobiRules *robi_rules(const forage_world *world) {
    return &((const World *)world->data)->rules;
}

static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend, (void)error;
    World *own = allocate(1, sizeof *own);
    own->rules = (RobiRules){
        .width = (int)forage_settings_integer(settings, "width"),
        .height = (int)forage_settings_integer(settings, "height"),
        .steps = (int)forage_settings_integer(settings, "steps"),
        .litter = (uint64_t)(forage_settings_real(settings, "litter") * (double)ROBI_CERTAIN),
        .encoding = forage_settings_is(settings, "encoding", "mitchell") ? ROBI_ENCODING_MITCHELL
                                                                         : ROBI_ENCODING_ROBI};
    robi_alleles(&own->rules, forage_settings_is(settings, "alleles", "sensible"), own->alleles);
    world->data = own;
    world->genome.alleles = own->alleles;
    world->whole_scores = true;
    world->backend = FORAGE_SCALAR;
    return true;
}

static void close_world(forage_world *world) { free(world->data); }

static void *open_workspace(const forage_world *world) {
    (void)world;
    return allocate(1, sizeof(RobiGame));
}

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    RobiGame *game = workspace;
    for (size_t i = 0; i < batch->genome_count; i++)
        for (size_t g = 0; g < batch->game_count; g++) {
            robi_start(game, robi_rules(world), batch->stream, batch->first_game + g);
            while (!robi_over(game))
                robi_step(game, (const uint8_t *)batch->genomes + i * ROBI_GENES);
            tallies[i].sum += game->score;
            tallies[i].squares += (double)game->score * game->score;
        }
}

static void make_named_genome(const forage_world *world, size_t index, forage_rng *rng,
                              void *genome) {
    robi_named_genome(robi_rules(world)->encoding, index, rng, genome);
}

const forage_game robi_game = {.name = "robi",
                               .summary = "a robot that collects litter on a walled board",
                               .genome = {.length = ROBI_GENES, .digits = ROBI_ACTIONS},
                               .settings = robi_settings,
                               .suggest = robi_suggest,
                               .open = open_world,
                               .close = close_world,
                               .play_batch = play_batch,
                               .open_workspace = open_workspace,
                               .close_workspace = free,
                               .named_genomes = robi_genome_names,
                               .make_named_genome = make_named_genome,
                               .baselines = baselines};
