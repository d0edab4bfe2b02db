#include "resolve/branch.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/carry.h"
#include "genome/genome.h"
#include "resolve/recall.h"
#include "resolve/sources.h"
#include "setup/founders.h"
#include "setup/migrate.h"
#include "setup/settings.h"

#include <forage/toolkit.h>
#include <string.h>

/* Those that cannot be carried over are left out. */
static bool carry_population(const Recalled *source, Setup *setup, forage_error *error) {
    const Population *old = &source->population;
    Carriage carriage = carriage_open(&source->shape, &setup->problem.shape);
    Population model = {.genome_bytes = genome_bytes(&setup->problem.shape),
                        .outcome_count = old->outcome_count};
    Population *branch = &setup->branch;
    *branch = population_like(&model, old->size);
    branch->size = 0;
    Admission admission = {old->size};
    for (size_t i = 0; i < old->size; i++) {
        double *genome = population_genome(branch, branch->size);
        bool moved = false;
        if (!carry(&carriage, population_genome(old, i), genome, error) ||
            !genome_admit(carriage.to, LEEWAY_MOVE, genome, &moved, error)) {
            admission_leave_out(&admission, "", error->message);
            continue;
        }
        admission.moved += moved;
        if (old->outcome_count)
            memcpy(population_outcomes(branch, branch->size), population_outcomes(old, i),
                   old->outcome_count * sizeof(double));
        branch->fitness[branch->size++] = old->fitness[i];
    }
    AUTO_FREE char *text = admission_text(&admission, "genomes");
    if (admission.moved || admission.left_out) append(&setup->remarks, "--branch-from: %s\n", text);
    admission_free(&admission);
    carriage_close(&carriage);
    return branch->size || bad_input(error, "%s", text);
}

static bool adopt_genomes(Recalled *source, Setup *setup, forage_error *error) {
    const forage_genome *shape = &setup->problem.shape;
    const char *setting = setup->game->notation;
    const char *notation = setting ? forage_settings_text(source->settings, setting) : NULL;
    if (!check_carriage(&source->shape, shape, error)) return false;
    if (shape->digits) {
        setup->branch = source->population;
        source->population = (Population){0};
    } else if (!carry_population(source, setup, error)) {
        return false;
    }
    for (size_t i = 0; i < setup->branch.size; i++) {
        void *genome = population_genome(&setup->branch, i);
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
                adopt_genomes(&source, setup, error);
    *generation = source.generation;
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
    set_input(setup->settings, "branch-from", json_text_at(setup->settings, "branch-from"), input);
    founders_choose(setup);
    return true;
}

static bool fetch(const Context *context, const char *folder, Setup *setup, forage_error *error) {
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

bool branch_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error) {
    if (!fetch(context, folder, setup, error)) return false;
    AUTO_FREE char *remarks = setup->remarks;
    setup->remarks = NULL;
    for (char *rest = remarks, *line; (line = strsep(&rest, "\n")) && *line;)
        notice_once("%s", line);
    return true;
}
