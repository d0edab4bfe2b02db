#include "games/robi/robi.h"

#include "games/gpu/gpu.h"
#include "games/robi/genomes.h"
#include "games/robi/kernel.h"
#include "games/robi/notation.h"
#include "games/robi/presets.h"

#include <forage/backend.h>
#include <stdlib.h>

typedef struct {
    RobiRules rules;
    const char *encoding_name; /* the settings' own */
    RobiEncoding encoding;
    const RobiKernel *kernel;
    uint16_t alleles[ROBI_MAX_LENGTH];
    RobiSymmetries symmetries;
} RobiWorld;

static const char *const starts[] = {"corner", "random", NULL};
static const char *const allele_sets[] = {"sensible", "any", NULL};
static const char *const baselines[] = {"simple", "reference", NULL};

static const forage_setting robi_settings[] = {
    {"width", FORAGE_INTEGER, "10", "columns of the board", 2, ROBI_MAX_SIDE},
    {"height", FORAGE_INTEGER, "10", "rows of the board", 2, ROBI_MAX_SIDE},
    {"steps", FORAGE_INTEGER, "200", "actions in a game", 1, ROBI_MAX_STEPS},
    {"litter", FORAGE_REAL, "0.5", "the chance that a cell holds litter", 0, 1},
    {"litter-max", FORAGE_REAL, NULL, "draw each board's chance of litter from --litter to this", 0,
     1},
    {"walls", FORAGE_REAL, "0", "the chance that a cell other than the start is a wall", 0, 1},
    {"start", FORAGE_CHOICE, "corner", "where Robi starts", .choices = starts},
    {"pick-reward", FORAGE_INTEGER, "10", "for picking up litter", -ROBI_MAX_POINTS,
     ROBI_MAX_POINTS},
    {"miss-penalty", FORAGE_INTEGER, "1", "for picking up nothing", -ROBI_MAX_POINTS,
     ROBI_MAX_POINTS},
    {"wall-penalty", FORAGE_INTEGER, "5", "for walking into a wall", -ROBI_MAX_POINTS,
     ROBI_MAX_POINTS},
    {"memory", FORAGE_INTEGER, "1", "the states that Robi can be in", 1, ROBI_MAX_STATES,
     .shapes_player = true},
    {"encoding", FORAGE_TEXT, "robi",
     "the order of genes and actions, by name or as CELLS/VALUES/ACTIONS",
     .choices = robi_encoding_names, .shapes_player = true},
    {"alleles", FORAGE_CHOICE, NULL, "whether the search may draw wasteful actions",
     .choices = allele_sets, .shapes_player = true},
    {NULL}};

const RobiRules *robi_rules(const forage_world *world) {
    return &((const RobiWorld *)world->data)->rules;
}

const RobiEncoding *robi_encoding(const forage_world *world) {
    return &((const RobiWorld *)world->data)->encoding;
}

static uint64_t chance_at(const forage_settings *settings, const char *name) {
    return (uint64_t)(forage_settings_real(settings, name) * (double)ROBI_CERTAIN);
}

static bool read_rules(const forage_settings *settings, RobiRules *rules, forage_error *error) {
    *rules = (RobiRules){.width = (int)forage_settings_integer(settings, "width"),
                         .height = (int)forage_settings_integer(settings, "height"),
                         .steps = (int)forage_settings_integer(settings, "steps"),
                         .litter = chance_at(settings, "litter"),
                         .walls = chance_at(settings, "walls"),
                         .random_start = forage_settings_is(settings, "start", "random"),
                         .states = (int)forage_settings_integer(settings, "memory"),
                         .pick_reward = (int)forage_settings_integer(settings, "pick-reward"),
                         .miss_penalty = (int)forage_settings_integer(settings, "miss-penalty"),
                         .wall_penalty = (int)forage_settings_integer(settings, "wall-penalty")};
    if (!forage_settings_count(settings, "litter-max")) return true;
    if (chance_at(settings, "litter-max") < rules->litter)
        return bad_input(error, "--litter-max must be at least --litter, which is %s",
                         number_text(forage_settings_real(settings, "litter")).text);
    rules->litter_range = chance_at(settings, "litter-max") - rules->litter;
    return true;
}

/* Enough genomes that kin share their games and dealing is a small part of the work, and then
 * enough to keep 96% of the lanes busy. */
static size_t genomes_to_fill(const RobiKernel *kernel, size_t games) {
    size_t lanes = kernel->lanes, genomes = 50;
    if (lanes == 1) return 1;
    while (25 * genomes * games < 24 * lanes * divide_up(genomes * games, lanes)) genomes++;
    return genomes;
}

static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    RobiRules rules;
    RobiEncoding encoding;
    const char *encoding_name = forage_settings_text(settings, "encoding");
    if (!read_rules(settings, &rules, error) ||
        !robi_read_encoding(encoding_name, &encoding, error))
        return false;
    const RobiKernel *kernel = robi_kernel(backend, &rules, error);
    if (!kernel) return false;
    RobiWorld *own = allocate(1, sizeof *own);
    *own = (RobiWorld){rules, encoding_name, encoding, kernel};
    robi_alleles(&rules, &encoding, forage_settings_is(settings, "alleles", "sensible"),
                 own->alleles);
    robi_symmetries(&rules, &encoding, &own->symmetries);
    world->data = own;
    world->genome.length = (size_t)robi_length(&rules);
    world->genome.alleles = own->alleles;
    world->genome.symmetries = own->symmetries.list;
    world->genome.symmetry_count = own->symmetries.count;
    world->backend = backend;
    world->batch_games = kernel->lanes;
    world->batch_genomes =
        genomes_to_fill(kernel, (size_t)forage_settings_integer(settings, "games"));
    world->whole_scores = true;
    world->version = 1;
    return true;
}

static void close_world(forage_world *world) {
    RobiWorld *own = world->data;
    free(own->symmetries.places);
    free(own);
}

static void *open_workspace(const forage_world *world) {
    const RobiWorld *own = world->data;
    return kernel_workspace_open(own->kernel->open(&own->rules), own->kernel->close);
}

static bool decode_genomes(const RobiWorld *own, const forage_batch *batch, uint8_t *genomes,
                           forage_error *error) {
    const size_t length = (size_t)robi_length(&own->rules);
    const uint8_t *written = batch->genomes;
    for (size_t i = 0; i < batch->genome_count * length; i += length)
        if (!robi_decode(&own->rules, &own->encoding, written + i, genomes + i))
            return bad_input(
                error,
                "with --memory %d, the second half of a genome holds next states, from 0 to %d",
                own->rules.states, own->rules.states - 1);
    return true;
}

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    const RobiWorld *own = world->data;
    forage_batch decoded = *batch;
    AUTO_FREE uint8_t *genomes = NULL;
    forage_error error;
    if (!own->encoding.is_robi || own->rules.states > 1)
        decoded.genomes = genomes = reallocate(NULL, batch->genome_count, world->genome.length);
    if (genomes && !decode_genomes(own, batch, genomes, &error)) forage_batch_fail(batch, &error);
    else own->kernel->play(kernel_workspace_state(workspace), &decoded, tallies);
}

static void make_named_genome(const forage_world *world, size_t index, forage_rng *rng,
                              void *written) {
    uint8_t genome[ROBI_MAX_LENGTH];
    robi_named_genome(robi_rules(world), index, rng, genome);
    robi_encode(robi_rules(world), robi_encoding(world), genome, written);
}

static const char *guess_notation(const forage_world *world, const void *genome) {
    const RobiWorld *own = world->data;
    return robi_guess_encoding(&own->rules, own->encoding_name, genome);
}

static bool translate(const forage_world *world, const char *notation, void *written,
                      forage_error *error) {
    const RobiWorld *own = world->data;
    RobiWorld source = {own->rules};
    uint8_t genome[ROBI_MAX_LENGTH];
    if (!robi_read_encoding(notation, &source.encoding, error) ||
        !decode_genomes(&source, &(forage_batch){written, 1}, genome, error))
        return false;
    robi_encode(&own->rules, &own->encoding, genome, written);
    return true;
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
                               .close_workspace = kernel_workspace_close,
                               .named_genomes = robi_genome_names,
                               .make_named_genome = make_named_genome,
                               .baselines = baselines,
                               .replay = &robi_replay,
                               .notation = "encoding",
                               .guess_notation = guess_notation,
                               .translate = translate,
                               .has_gpu = gpu_is_offered};
