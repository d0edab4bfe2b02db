#include "run/branch.h"

#include "base/json.h"
#include "genome/genome.h"
#include "run/recall.h"
#include "run/sources.h"
#include "setup/founders.h"
#include "setup/migrate.h"
#include "setup/settings.h"

#include <forage/toolkit.h>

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

bool branch_open(const Context *context, Setup *setup, forage_error *error) {
    if (founders_input(setup)) return true;
    int64_t generation = -1;
    if (!read_source(context, setup, &generation, error)) return blame_branch(error);
    AUTO_FREE char *input = founders_digest(generation, &setup->branch);
    set_input(setup->settings, "branch-from", input);
    founders_choose(setup);
    return true;
}

bool branch_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error) {
    if (founders_load(context, folder, setup, error)) return true;
    if (!founders_input(setup)) return false;
    int64_t generation = strtoll(founders_input(setup), NULL, 10);
    return (!is_population_text(founders_input(setup)) &&
            read_source(context, setup, &generation, error) &&
            (founders_accept(setup) ||
             bad_input(error, "%s no longer holds the population that these settings started from",
                       json_text_at(setup->settings, "branch-from")))) ||
           blame_branch(error);
}
