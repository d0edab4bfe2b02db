#include "run/founders.h"

#include "base/json.h"
#include "base/maths.h"
#include "genome/genome.h"
#include "run/folder.h"
#include "run/migrate.h"
#include "run/recall.h"
#include "run/settings.h"
#include "run/sources.h"

#include <forage/toolkit.h>
#include <glob.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>

/* "GENERATION DIGEST"; NULL unless the run is a branch whose population has been read. */
static const char *branch_input(const Setup *setup) {
    AUTO_FREE char *key = input_key("branch-from", json_text_at(setup->settings, "branch-from"));
    return json_string_value(input_of(setup->settings, key));
}

static void set_input(const Setup *setup, const char *setting, const char *content) {
    AUTO_FREE char *key = input_key(setting, json_text_at(setup->settings, setting));
    if (!json_object_get(setup->settings, INPUTS_KEY))
        json_object_set_new(setup->settings, INPUTS_KEY, json_object());
    json_object_set_new(json_object_get(setup->settings, INPUTS_KEY), key, json_string(content));
}

static char *describe(int64_t generation, const Population *population) {
    uint64_t digest = hash_bytes(population->genomes, population->size * population->genome_bytes) ^
                      hash_bytes(population->fitness, population->size * sizeof(double));
    return formatted("%" PRId64 " %016" PRIx64, generation, digest);
}

/* The name of a branch's own copy; NULL if it needs none. */
static char *copy_name(const Setup *setup) {
    const char *input = branch_input(setup), *space = input ? strchr(input, ' ') : NULL;
    bool named = space && !is_population_text(input) && !strchr(space, '/');
    return named ? formatted("founders-%s.h5", space + 1) : NULL;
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

static void choose_from_branch(Setup *setup) {
    const Population *all = &setup->branch;
    if (all->size > setup->population) {
        setup->founders = population_best(all, setup->population);
    } else {
        setup->founders = population_like(all, all->size);
        for (size_t i = 0; i < all->size; i++) population_copy(&setup->founders, i, all, i);
    }
}

static bool blame_branch(forage_error *error) {
    error_add_context(error, "--branch-from");
    return false;
}

static bool open_branch(const Context *context, Setup *setup, forage_error *error) {
    if (branch_input(setup)) return true;
    int64_t generation = -1;
    if (!read_source(context, setup, &generation, error)) return blame_branch(error);
    AUTO_FREE char *input = describe(generation, &setup->branch);
    set_input(setup, "branch-from", input);
    choose_from_branch(setup);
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

/* Forgets a population that is not the one that the settings describe. */
static bool is_the_one(Setup *setup) {
    const char *input = branch_input(setup);
    AUTO_FREE char *found = describe(strtoll(input, NULL, 10), &setup->branch);
    bool same =
        !strcmp(found, input) && setup->branch.genome_bytes == genome_bytes(&setup->problem.shape);
    if (!same) population_free(&setup->branch);
    return same;
}

static bool read_copy(const char *folder, const char *name, Setup *setup) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    forage_error ignored;
    CheckpointReader *reader = path_exists(path) ? checkpoint_open(path, NULL, &ignored) : NULL;
    bool read =
        reader && checkpoint_read_population(reader, NEWEST_POPULATION, &setup->branch, &ignored);
    checkpoint_close(reader);
    return read && is_the_one(setup);
}

static bool find_copy(const Context *context, const char *folder, const char *name, Setup *setup) {
    AUTO_FREE char *config = formatted("%s", json_text_at(context->options, "config"));
    AUTO_FREE char *own = formatted("%s", folder);
    if (read_copy(folder, name, setup) || read_copy(dirname(config), name, setup)) return true;
    AUTO_FREE char *pattern = formatted("%s/*/", dirname(own));
    glob_t beside = {0};
    bool found = false;
    glob(pattern, GLOB_NOSORT | GLOB_NOESCAPE, NULL, &beside);
    for (size_t i = 0; i < beside.gl_pathc && !found; i++)
        found = read_copy(beside.gl_pathv[i], name, setup);
    globfree(&beside);
    return found;
}

static bool fetch_branch(const Context *context, const char *folder, Setup *setup,
                         forage_error *error) {
    const char *input = branch_input(setup);
    if (is_population_text(input))
        return parse_population_text(&setup->world.genome, input, &setup->branch, error);
    AUTO_FREE char *name = copy_name(setup);
    int64_t generation = strtoll(input, NULL, 10);
    return (name && find_copy(context, folder, name, setup)) ||
           (read_source(context, setup, &generation, error) &&
            (is_the_one(setup) ||
             bad_input(error, "%s no longer holds the population that these settings started from",
                       json_text_at(setup->settings, "branch-from"))));
}

bool founders_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error) {
    if (!branch_input(setup) || setup->branch.size) return true;
    if (!fetch_branch(context, folder, setup, error)) return blame_branch(error);
    choose_from_branch(setup);
    return true;
}

bool founders_store(const char *folder, const Setup *setup, forage_error *error) {
    AUTO_FREE char *name = copy_name(setup);
    AUTO_FREE char *path = formatted("%s/%s", folder, name ? name : "");
    if (!setup->branch.size || path_exists(path)) return true;
    json_auto_t *nothing = json_object();
    CheckpointWriter *writer =
        checkpoint_begin(path, layout_of(&setup->problem.shape, &setup->branch), NULL);
    return checkpoint_seal(writer, &(Snapshot){.settings = nothing, .progress = nothing},
                           &setup->branch, 1, error);
}

void founders_remove(const char *folder, const Setup *setup) {
    AUTO_FREE char *name = copy_name(setup);
    if (name) remove_from_folder(folder, name);
}
