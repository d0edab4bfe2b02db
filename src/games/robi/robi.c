#include "games/robi/robi.h"

#include "games/robi/genomes.h"
#include "games/robi/kernel.h"
#include "games/robi/notation.h"
#include "games/robi/presets.h"

#include <forage/backend.h>
#include <stdlib.h>

typedef struct {
    RobiRules rules;
    const RobiKernel *kernel;
    uint16_t alleles[ROBI_GENES];
    RobiSymmetries symmetries;
} World;

static const char *const allele_sets[] = {"sensible", "any", NULL};
static const char *const baselines[] = {"simple", "reference", NULL};

static const forage_setting robi_settings[] = {
    {"width", FORAGE_INTEGER, "10", "columns of the board", 2, ROBI_MAX_SIDE},
    {"height", FORAGE_INTEGER, "10", "rows of the board", 2, ROBI_MAX_SIDE},
    {"steps", FORAGE_INTEGER, "200", "actions in a game", 1, ROBI_MAX_STEPS},
    {"litter", FORAGE_REAL, "0.5", "the chance that a cell holds litter", 0, 1},
    {"encoding", FORAGE_CHOICE, "robi", "the order of genes and actions",
     .choices = robi_encoding_names, .shapes_player = true},
    {"alleles", FORAGE_CHOICE, NULL, "whether the search may draw wasteful actions",
     .choices = allele_sets, .shapes_player = true},
    {NULL}};

const RobiRules *robi_rules(const forage_world *world) {
    return &((const World *)world->data)->rules;
}

static RobiRules rules_from(const forage_settings *settings) {
    bool mitchell = forage_settings_is(settings, "encoding", "mitchell");
    return (RobiRules){
        .width = (int)forage_settings_integer(settings, "width"),
        .height = (int)forage_settings_integer(settings, "height"),
        .steps = (int)forage_settings_integer(settings, "steps"),
        .litter = (uint64_t)(forage_settings_real(settings, "litter") * (double)ROBI_CERTAIN),
        .encoding = mitchell ? ROBI_ENCODING_MITCHELL : ROBI_ENCODING_ROBI};
}

/* The fewest genomes that keep 95% of the lanes busy, and make dealing a small part of the work. */
static size_t genomes_to_fill(const RobiKernel *kernel, size_t games) {
    size_t lanes = kernel->lanes, genomes = games > kernel->kept_games ? 8 : 1;
    if (lanes == SIZE_MAX) return SIZE_MAX;
    while (20 * genomes * games < 19 * lanes * divide_up(genomes * games, lanes)) genomes++;
    return genomes;
}

static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    RobiRules rules = rules_from(settings);
    const RobiKernel *kernel = robi_kernel(backend, &rules, error);
    if (!kernel) return false;
    World *own = allocate(1, sizeof *own);
    own->rules = rules;
    own->kernel = kernel;
    robi_alleles(&rules, forage_settings_is(settings, "alleles", "sensible"), own->alleles);
    robi_symmetries(&rules, &own->symmetries);
    world->data = own;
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

static void close_world(forage_world *world) { free(world->data); }

static void *open_workspace(const forage_world *world) {
    const World *own = world->data;
    return kernel_workspace_open(own->kernel->open(&own->rules), own->kernel->close);
}

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    const World *own = world->data;
    own->kernel->play(kernel_workspace_state(workspace), batch, tallies);
}

static void make_named_genome(const forage_world *world, size_t index, forage_rng *rng,
                              void *genome) {
    robi_named_genome(robi_rules(world)->encoding, index, rng, genome);
}

static const char *guess_notation(const forage_world *world, const void *genome) {
    return robi_guess_encoding(robi_rules(world), genome);
}

static bool translate(const forage_world *world, const char *notation, void *genome,
                      forage_error *error) {
    int from = name_index(robi_encoding_names, notation);
    if (from < 0) return bad_input(error, "'%.60s' is no encoding; use robi or mitchell", notation);
    robi_translate((RobiEncoding)from, robi_rules(world)->encoding, genome);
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
                               .translate = translate};
