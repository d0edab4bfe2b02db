#include "setup/founders.h"

#include "base/checksum.h"
#include "base/json.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/starts.h"

#include <forage/toolkit.h>
#include <glob.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>

const char *founders_input(const Setup *setup) {
    AUTO_FREE char *key = input_key("branch-from", json_text_at(setup->settings, "branch-from"));
    return json_string_value(input_of(setup->settings, key));
}

char *founders_digest(int64_t generation, const Population *population) {
    uint64_t digest =
        adler_and_crc(population->genomes, population->size * population->genome_bytes) ^
        adler_and_crc(population->fitness, population->size * sizeof(double));
    return formatted("%" PRId64 " %016" PRIx64, generation, digest);
}

/* The name of a branch's own copy; NULL if it needs none. */
static char *copy_name(const Setup *setup) {
    const char *input = founders_input(setup), *space = input ? strchr(input, ' ') : NULL;
    bool named = space && !is_population_text(input) && !strchr(space, '/');
    return named ? formatted("founders-%s.h5", space + 1) : NULL;
}

void founders_choose(Setup *setup) {
    const Population *all = &setup->branch;
    if (all->size > setup->population) {
        setup->founders = population_best(all, setup->population);
    } else {
        setup->founders = population_like(all, all->size);
        for (size_t i = 0; i < all->size; i++) population_copy(&setup->founders, i, all, i);
    }
}

bool founders_accept(Setup *setup) {
    const char *input = founders_input(setup);
    AUTO_FREE char *found = founders_digest(strtoll(input, NULL, 10), &setup->branch);
    bool same =
        !strcmp(found, input) && setup->branch.genome_bytes == genome_bytes(&setup->problem.shape);
    if (same) founders_choose(setup);
    else population_free(&setup->branch);
    return same;
}

static bool read_copy(const char *folder, const char *name, Setup *setup) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    forage_error ignored;
    CheckpointReader *reader = path_exists(path) ? checkpoint_open(path, NULL, &ignored) : NULL;
    bool read =
        reader && checkpoint_read_population(reader, NEWEST_POPULATION, &setup->branch, &ignored);
    checkpoint_close(reader);
    return read && founders_accept(setup);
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

bool founders_load(const Context *context, const char *folder, Setup *setup, forage_error *error) {
    const char *input = founders_input(setup);
    if (!input) return starts_read(setup, error);
    if (setup->branch.size) return true;
    if (is_population_text(input)) {
        if (!parse_population_text(&setup->problem.shape, input, &setup->branch, error))
            return false;
        founders_choose(setup);
        return true;
    }
    AUTO_FREE char *name = copy_name(setup);
    return (name && find_copy(context, folder, name, setup)) ||
           bad_input(error, "%s has lost the population that it branched from", folder);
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
