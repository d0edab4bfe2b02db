#include "run/run.h"

#include "base/backend.h"
#include "base/json.h"
#include "base/stop.h"
#include "run/champion.h"
#include "run/crew.h"
#include "run/folder.h"
#include "run/recorder.h"
#include "run/settings.h"
#include "run/status.h"

#include <forage/toolkit.h>
#include <inttypes.h>

typedef struct {
    const Context *context;
    const char *folder;
    json_t *stored; /* settings.json as it was found */
    Setup setup;
    Lease *lease;
    Archive archive;
    Evolution evolution;
} Run;

/* Nothing but the folder and the lease is made until the settings are known to match. */
static bool open_folder(Run *run, json_t *given, forage_error *error) {
    if (folder_kind(run->folder) == FOLDER_RUN)
        run->stored = json_read_if_present(run->folder, SETTINGS_FILE);
    if (!setup_open(run->context, given, run->stored, &run->setup, error)) return false;
    const json_t *settings = run->setup.settings;
    AUTO_FREE char *checkpoints = formatted("%s/" CHECKPOINTS_FOLDER, run->folder);
    if ((run->stored && !check_same_run(run->folder, run->stored, settings, error)) ||
        !claim_folder(run->folder, FOLDER_RUN, error) || !make_folder(checkpoints, error))
        return false;
    run->lease = lease_take(run->folder, error);
    if (!run->lease || !archive_open(run->folder, ARCHIVE_REPAIR, &run->archive, error))
        return false;
    remove_temporaries(run->folder);
    remove_temporaries(checkpoints);
    remove_from_folder(run->folder, LIVE_FILE);
    return !run->archive.count ||
           check_same_run(run->folder, run->archive.newest.settings, settings, error);
}

static bool restore(Run *run, forage_error *error) {
    run->evolution = evolution_new(&run->setup, context_threads(run->context));
    if (!run->archive.count) return true;
    const Snapshot *newest = &run->archive.newest;
    const Population *blank = &run->evolution.population;
    Population population;
    if (!archive_read_population(&run->archive, newest->last_generation, &population, error))
        return false;
    bool fits = population.genome_bytes == blank->genome_bytes;
    evolution_restore(&run->evolution, newest->last_generation, population, newest->progress);
    AUTO_FREE char *gaps = archive_gaps(&run->archive, GAPS_QUICKLY);
    if (gaps) notice("%s: the checkpoints of generations %s are gone", run->folder, gaps);
    return fits || bad_input(error, "the genomes in %s do not fit this build of the game %s",
                             run->folder, run->setup.game->name);
}

/* A length that the run has already reached changes nothing. */
static bool has_nothing_to_do(const Run *run) {
    const json_t *before = run->stored ? run->stored : run->archive.newest.settings;
    int64_t reached = run->evolution.generation;
    json_auto_t *champion = current_champion(&run->archive);
    if (!evolution_is_over(&run->evolution)) return false;
    return champion ||
           (last_generation(run->setup.settings) <= reached && reached < last_generation(before));
}

static bool check_algorithm(const Run *run, forage_error *error) {
    json_int_t version = json_integer_at(run->archive.newest.origin, "algorithm_version");
    if (!run->archive.count || version == ALGORITHM_VERSION ||
        context_has(run->context, "allow-algorithm-change"))
        return true;
    return bad_input(error,
                     "%s was made by algorithm version %lld and this is version %d, so continuing "
                     "would change its result; add --allow-algorithm-change to accept that",
                     run->folder, version, ALGORITHM_VERSION);
}

static void announce(const Run *run) {
    const Setup *setup = &run->setup;
    const Team *team = run->context->team;
    int ranks = team_size(team), threads = run->evolution.threads;
    notice("%s, %zu genomes x %zu games, generations %" PRId64 " to %" PRId64
           ", on %d rank%s x %d thread%s (%s), in %s",
           setup->game->name, setup->population, setup->games, run->evolution.generation + 1,
           last_generation(setup->settings), ranks, ranks == 1 ? "" : "s", threads,
           threads == 1 ? "" : "s", backend_names[setup->world.backend], run->folder);
    if (team_idle_cores(team))
        notice("mpirun's binding leaves %d of this node's cores idle; add --map-by slot:PE=N, for "
               "N cores a rank",
               team_idle_cores(team));
}

static bool evolve(Run *run, forage_error *error) {
    Evolution *evolution = &run->evolution;
    bool quiet = context_has(run->context, "quiet"), recorded = true, warned = false;
    if (!quiet) announce(run);
    Progress progress = progress_start("generation", evolution->generation,
                                       last_generation(run->setup.settings), quiet);
    Recorder *recorder =
        recorder_new(run->context, &run->archive, run->lease, evolution, &progress);
    while (recorded && !evolution_is_over(evolution) && !stop_reason()) {
        Errands errands = recorder_errands(recorder);
        if (!evolution_step(evolution, &errands)) break;
        recorded = recorder_add(recorder, error);
        progress_show(&progress, evolution->generation, evolution->statistics.best);
        if (warned || !evolution->invalid_genomes) continue;
        warned = true;
        progress_clear(&progress);
        notice("%s: some scores are not finite; those genomes rank last", run->folder);
    }
    progress_clear(&progress);
    recorded = recorded && recorder_seal(recorder, error);
    recorder_free(recorder);
    remove_from_folder(run->folder, LIVE_FILE);
    return recorded;
}

static bool write_best(const Run *run, const json_t *champion, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" BEST_FILE, run->folder);
    AUTO_FREE char *line = formatted("%s\n", json_text_at(champion, "genome"));
    return write_file(path, line, REPLACE_EXISTING, error);
}

/* The champion's file is what marks a run as finished: it goes first and comes back last. */
static bool work(Run *run, Outcome *outcome, forage_error *error) {
    Evolution *evolution = &run->evolution;
    int64_t started_at = evolution->generation;
    remove_from_folder(run->folder, CHAMPION_FILE);
    if (!json_equal(run->stored, run->setup.settings) &&
        !json_write(run->folder, SETTINGS_FILE, run->setup.settings, REPLACE_EXISTING, error))
        return false;
    if (!evolution_is_over(evolution) && !evolve(run, error)) return false;
    json_auto_t *champion = evolution_is_over(evolution) ? crown_champion(evolution) : NULL;
    *outcome = champion                             ? RUN_FINISHED
               : evolution->generation > started_at ? RUN_PROGRESSED
                                                    : RUN_STALLED;
    return !champion || (lease_check(run->lease, error) && write_best(run, champion, error) &&
                         json_write(run->folder, CHAMPION_FILE, champion, REPLACE_EXISTING, error));
}

/* Puts back a finished run's plain files, should someone have removed them. */
static bool mend(const Run *run, forage_error *error) {
    json_auto_t *champion = current_champion(&run->archive);
    AUTO_FREE char *best = formatted("%s/" BEST_FILE, run->folder);
    return (run->stored || json_write(run->folder, SETTINGS_FILE, run->archive.newest.settings,
                                      REPLACE_EXISTING, error)) &&
           (!champion || path_exists(best) || write_best(run, champion, error));
}

static bool carry_out(Run *run, Outcome *outcome, forage_error *error) {
    *outcome = RUN_FINISHED;
    if (has_nothing_to_do(run)) return mend(run, error);
    if (!check_algorithm(run, error)) return false;
    setup_report_backend(run->context, &run->setup);
    run->evolution.evaluator = crew_open(run->context, &run->setup, error);
    if (!run->evolution.evaluator) return false;
    bool worked = work(run, outcome, error);
    evaluator_close(run->evolution.evaluator);
    return worked;
}

bool run_in_folder(const Context *context, const char *folder, json_t *given, Outcome *outcome,
                   forage_error *error) {
    Run run = {.context = context, .folder = folder};
    bool done =
        open_folder(&run, given, error) && restore(&run, error) && carry_out(&run, outcome, error);
    evolution_free(&run.evolution);
    archive_close(&run.archive);
    lease_release(run.lease);
    setup_close(&run.setup);
    json_decref(run.stored);
    return done;
}

char *default_run_folder(const Context *context, json_t *given, forage_error *error) {
    Setup setup;
    if (!setup_open(context, given, NULL, &setup, error)) return NULL;
    json_auto_t *identity = run_identity(setup.settings);
    char *folder = formatted("runs/%s-%08x", setup.game->name, json_hash(identity));
    setup_close(&setup);
    return folder;
}
