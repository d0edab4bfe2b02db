#include "resolve/recall.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/stop.h"
#include "base/text.h"
#include "evolution/evolution.h"
#include "evolution/evolution_state.h"
#include "evolution/orders.h"
#include "evolution/progress.h"
#include "evolution/reuse.h"
#include "genome/genome.h"
#include "setup/founders.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool play_on(const Context *context, Evolution *evolution, int64_t generation,
                    forage_error *error) {
    evolution->evaluator = order_play(context, evolution->setup, error);
    if (!evolution->evaluator) return false;
    Progress progress = progress_start("rebuilding generation", evolution->reached.generation,
                                       generation, context_has(context, "quiet"));
    bool agrees = reuse_begin(evolution, error);
    while (agrees && evolution->reached.generation < generation && evolution_step(evolution, NULL))
        progress_show(&progress, evolution->reached.generation, NAN);
    progress_clear(&progress);
    bool reached = evolution->reached.generation == generation ||
                   (agrees && evaluator_check(evolution->evaluator, error) &&
                    failure(error, "stopped while rebuilding generation %" PRId64, generation));
    evaluator_close(evolution->evaluator);
    return reached;
}

static bool same_figure(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static bool matches_history(const Archive *archive, const Statistics *stored,
                            const Statistics *rebuilt, forage_error *error) {
    return (same_figure(stored->best, rebuilt->best) && same_figure(stored->mean, rebuilt->mean)) ||
           failure(error,
                   "generation %" PRId64 " of %s was not kept, and comes out otherwise when played "
                   "again: its game or search has changed, or the game does not follow its seed",
                   stored->generation, archive->folder);
}

static bool rebuild_in(const Context *context, const Archive *archive, Setup *setup,
                       Recalled *recalled, forage_error *error) {
    Statistics stored;
    if (setup->world.costly && !context_has(context, "rebuild"))
        return bad_input(error,
                         "the population of generation %" PRId64 " was not kept; add --rebuild to "
                         "play its games again from the last that was",
                         recalled->generation);
    if (!archive_read_statistics(archive, recalled->generation, &stored, error) ||
        !founders_load(context, archive->folder, setup, error))
        return false;
    Evolution evolution = evolution_new(setup, context_threads(context));
    bool rebuilt = evolution_restore(&evolution, archive, recalled->generation, error) &&
                   play_on(context, &evolution, recalled->generation, error) &&
                   matches_history(archive, &stored, &evolution.statistics, error);
    recalled->population = evolution.population;
    evolution.population = (Population){0};
    evolution_free(&evolution);
    return rebuilt;
}

static bool rebuild(const Context *context, const Archive *archive, Recalled *recalled,
                    forage_error *error) {
    json_auto_t *settings = json_copy(recalled->settings);
    json_object_del(settings, "target"); /* its games change no population */
    Setup setup;
    if (!setup_reopen(context, settings, &setup, error)) return false;
    bool rebuilt = rebuild_in(context, archive, &setup, recalled, error);
    setup_close(&setup);
    return rebuilt;
}

static bool check_memory(const Archive *archive, forage_error *error) {
    Layout layout = archive->newest.layout;
    double needed = 2 * (double)layout.population * (double)(layout.genes + sizeof(double)) *
                    (layout.real_genes ? sizeof(double) : 1);
    return needed <= memory_limit_bytes() ||
           bad_input(error, "the population of %s needs about %s of memory, and there is %s",
                     archive->folder, bytes_text(needed).text,
                     bytes_text(memory_limit_bytes()).text);
}

static bool recall_from(const Context *context, const Archive *archive, Recalled *recalled,
                        forage_error *error) {
    json_auto_t *status = archive_status(archive, error);
    if (!status || !check_memory(archive, error)) return false;
    recalled->settings = json_incref(json_object_get(status, "settings"));
    recalled->description = json_incref(json_object_get(archive->newest.progress, "genes"));
    if (recalled->generation < 0) recalled->generation = archive->newest.last_generation;
    int64_t kept = archive_nearest_kept(archive, recalled->generation);
    bool read =
        kept < 0 || kept == recalled->generation
            ? archive_read_population(archive, recalled->generation, &recalled->population, error)
            : rebuild(context, archive, recalled, error);
    return read && shape_from_description(recalled->description, &recalled->shape, error);
}

bool recall_generation(const Context *context, const char *folder, int64_t generation,
                       Recalled *recalled, forage_error *error) {
    *recalled = (Recalled){.generation = generation};
    Archive archive;
    bool read = run_open_archive(folder, &archive, error) &&
                recall_from(context, &archive, recalled, error);
    archive_close(&archive);
    return read;
}

void recalled_free(Recalled *recalled) {
    population_free(&recalled->population);
    shape_close(&recalled->shape);
    json_decref(recalled->settings);
    json_decref(recalled->description);
}
