#include "run/founders.h"

#include "base/json.h"
#include "genome/genome.h"
#include "run/branch.h"
#include "run/migrate.h"
#include "run/recall.h"
#include "run/settings.h"
#include "run/sources.h"

#include <forage/toolkit.h>

static void set_input(const Setup *setup, const char *setting, const char *content) {
    AUTO_FREE char *key = input_key(setting, json_text_at(setup->settings, setting));
    if (!json_object_get(setup->settings, INPUTS_KEY))
        json_object_set_new(setup->settings, INPUTS_KEY, json_object());
    json_object_set_new(json_object_get(setup->settings, INPUTS_KEY), key, json_string(content));
}

static bool adopt_genomes(const Setup *setup, const Recalled *source, forage_error *error) {
    const forage_genome *shape = &setup->problem.shape;
    const char *setting = setup->game->notation;
    const char *notation = setting ? forage_settings_text(source->settings, setting) : NULL;
    if (source->population.genome_bytes != genome_bytes(shape) ||
        source->shape.length != shape->length)
        return bad_input(error, "its genomes, of %zu genes, do not fit this game's %zu",
                         source->shape.length, shape->length);
    for (size_t i = 0; i < source->population.size; i++) {
        void *genome = population_genome(&source->population, i);
        if (!genome_check(shape, genome, error) ||
            (notation && !setup->game->translate(&setup->world, notation, genome, error)))
            return false;
    }
    return true;
}

/* A generation of -1 is the one that the setting names, or else the newest. */
static bool read_source(const Context *context, Setup *setup, int64_t *generation,
                        forage_error *error) {
    const char *argument = json_text_at(setup->settings, "branch-from");
    int64_t named;
    AUTO_FREE char *folder = run_reference(argument, &named);
    Recalled source;
    bool read = recall_generation(context, folder ? folder : argument,
                                  *generation < 0 ? named : *generation, &source, error) &&
                adopt_genomes(setup, &source, error);
    if (read) {
        *generation = source.generation;
        setup->branch = source.population;
        source.population = (Population){0};
    }
    recalled_free(&source);
    return read;
}

static bool blame_branch(forage_error *error) {
    error_add_context(error, "--branch-from");
    return false;
}

static bool open_branch(const Context *context, Setup *setup, forage_error *error) {
    if (branch_input(setup)) return true;
    int64_t generation = -1;
    if (!read_source(context, setup, &generation, error)) return blame_branch(error);
    AUTO_FREE char *input = branch_digest(generation, &setup->branch);
    set_input(setup, "branch-from", input);
    branch_choose_founders(setup);
    return true;
}

/* What was guessed about the genome's notation is stored with it, so it is guessed only once. */
static bool open_start(Setup *setup, forage_error *error) {
    forage_input start = forage_settings_input(setup->settings, "start-from", 0);
    setup->founders = population_new(1, genome_bytes(&setup->problem.shape));
    if (make_named_genome(setup, start.name, setup->founders.genomes)) return true;
    AUTO_FREE char *labelled = label_by_guess(setup, start.name, start.content);
    if (labelled) set_input(setup, "start-from", labelled);
    return parse_genome_source(setup, start.name, labelled ? labelled : start.content,
                               setup->founders.genomes, error);
}

bool founders_open(const Context *context, Setup *setup, forage_error *error) {
    bool branches = json_object_get(setup->settings, "branch-from");
    bool starts = json_object_get(setup->settings, "start-from");
    if (branches && starts) return bad_input(error, "give --start-from or --branch-from, not both");
    return branches ? open_branch(context, setup, error) : !starts || open_start(setup, error);
}

bool founders_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error) {
    if (branch_load(context, folder, setup, error)) return true;
    int64_t generation = strtoll(branch_input(setup), NULL, 10);
    return (!is_population_text(branch_input(setup)) &&
            read_source(context, setup, &generation, error) &&
            (branch_accept(setup) ||
             bad_input(error, "%s no longer holds the population that these settings started from",
                       json_text_at(setup->settings, "branch-from")))) ||
           blame_branch(error);
}
