#include "run/recorder.h"

#include "base/backend.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/stop.h"
#include "base/text.h"
#include "run/disk.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/version.h"

#include <forage/toolkit.h>
#include <math.h>

/* An early first seal gives `status` something to show, and finds a bad file system at once. */
static const double FIRST_SEAL_SECONDS = 2, LIVE_SECONDS = 1;
/* Resuming verifies the whole newest file, and should take under a second. */
static const double LARGEST_FILE_BYTES = 250e6;
enum { MOST_LIVE_ROWS = 600, CHECKS_BEFORE_LIMIT = 4 };

struct Recorder {
    const Context *context;
    const char *folder;
    const Lease *lease;
    Evolution *evolution;
    Progress *progress;
    json_t *keeping; /* --keep-every and --max-disk, which a resumed run remembers */
    double sealed_bytes, next_check_bytes;
    int64_t file_number;

    CheckpointWriter *writer; /* NULL between a seal and the next generation */
    int64_t first_generation;
    double next_seal, next_live;
    json_t *live_history;
    double *errand_seconds;       /* by slot */
    DiskNeed need_per_generation; /* smoothed, so that no odd moment ends a long job */
    bool has_forecast;
};

static double checkpoint_seconds(const Recorder *recorder) {
    return forage_settings_real(recorder->context->options, "checkpoint-seconds");
}

Recorder *recorder_new(const Context *context, const Archive *archive, const Lease *lease,
                       Evolution *evolution, Progress *progress) {
    Recorder *recorder = allocate(1, sizeof *recorder);
    *recorder =
        (Recorder){.context = context,
                   .folder = archive->folder,
                   .lease = lease,
                   .evolution = evolution,
                   .progress = progress,
                   .keeping = json_pack("{sO* sO*}", "keep-every",
                                        json_object_get(context->options, "keep-every"), "max-disk",
                                        json_object_get(context->options, "max-disk")),
                   .sealed_bytes = archive->bytes,
                   .file_number = archive->newest.file_number + 1,
                   .next_live = clock_seconds() + LIVE_SECONDS,
                   .live_history = json_array(),
                   .errand_seconds = allocate((size_t)evolution->threads, sizeof(double))};
    json_object_update_missing(recorder->keeping,
                               json_object_get(archive->newest.progress, "keeping"));
    recorder->next_check_bytes = disk_limit(recorder->keeping) / CHECKS_BEFORE_LIMIT;
    recorder->next_seal = clock_seconds() + fmin(checkpoint_seconds(recorder),
                                                 archive->count ? INFINITY : FIRST_SEAL_SECONDS);
    return recorder;
}

void recorder_free(Recorder *recorder) {
    if (recorder->writer) checkpoint_abandon(recorder->writer);
    json_decref(recorder->keeping);
    json_decref(recorder->live_history);
    free(recorder->errand_seconds);
    free(recorder);
}

static void write_chunk(void *context, size_t index, int slot) {
    Recorder *recorder = context;
    double start = clock_seconds();
    checkpoint_write_chunk(recorder->writer, index, slot);
    recorder->errand_seconds[slot] += clock_seconds() - start;
}

Errands recorder_errands(Recorder *recorder) {
    return (Errands){recorder->writer ? checkpoint_chunks_due(recorder->writer) : 0, write_chunk,
                     recorder};
}

/* The errands' time was counted as playing. */
static void book_errands(Recorder *recorder) {
    Evolution *evolution = recorder->evolution;
    int threads = threads_available(evolution->threads);
    for (int slot = 0; slot < threads; slot++) {
        evolution->seconds[TIME_STORE] += recorder->errand_seconds[slot] / threads;
        evolution->seconds[TIME_PLAYING] -= recorder->errand_seconds[slot] / threads;
        recorder->errand_seconds[slot] = 0;
    }
}

static bool keeps_population(const Recorder *recorder) {
    int64_t every = json_integer_at(recorder->keeping, "keep-every");
    return !every || recorder->evolution->generation % every == 0;
}

static double bytes_used(const Recorder *recorder) {
    return recorder->sealed_bytes + checkpoint_bytes(recorder->writer);
}

/* The forecast is made again and again, since populations shrink more as they converge. */
static bool check_forecast(Recorder *recorder, forage_error *error) {
    const Evolution *evolution = recorder->evolution;
    const json_t *settings = evolution->setup->settings;
    double used = bytes_used(recorder);
    double left = (double)(last_generation(settings) - evolution->generation);
    DiskNeed *each = &recorder->need_per_generation;
    each->populations = smoothed(
        each->populations, checkpoint_population_bytes(recorder->writer, &evolution->population));
    each->rest = smoothed(each->rest, checkpoint_statistics_bytes(recorder->writer));
    DiskNeed need = {left * each->populations, left * each->rest};
    recorder->next_check_bytes = used + disk_limit(recorder->keeping) / CHECKS_BEFORE_LIMIT;
    if (left == 0) return true;
    if (!check_disk(recorder->folder, used, may_stop_early(settings) ? (DiskNeed){0} : need,
                    recorder->keeping, error))
        return false;
    if (!recorder->has_forecast && !context_has(recorder->context, "quiet")) {
        progress_clear(recorder->progress);
        notice("%s will need %s %s of disk", recorder->folder,
               may_stop_early(settings) ? "up to" : "about",
               bytes_text(used + disk_needed(need, recorder->keeping)).text);
    }
    recorder->has_forecast = true;
    return true;
}

/* Only a convenience for `status` and `serve`: if the disk is full, the next seal says so. */
static void write_live(Recorder *recorder) {
    const Evolution *evolution = recorder->evolution;
    json_t *row = json_object();
    for (size_t i = 0; i < STATISTICS_FIELDS; i++)
        json_object_set_new(
            row, statistics_fields[i].name,
            json_measure(statistics_value(&evolution->statistics, &statistics_fields[i])));
    json_array_append_new(recorder->live_history, row);
    if (json_array_size(recorder->live_history) > MOST_LIVE_ROWS)
        json_array_remove(recorder->live_history, 0);
    json_auto_t *progress = evolution_progress(evolution);
    json_auto_t *live =
        json_pack("{sI sO sO}", "generation", (json_int_t)evolution->generation, "leader",
                  json_object_get(progress, "leader"), "history", recorder->live_history);
    forage_error ignored;
    json_write(recorder->folder, LIVE_FILE, live, REPLACE_UNSYNCED, &ignored);
    recorder->next_live = clock_seconds() + LIVE_SECONDS;
}

static void begin_file(Recorder *recorder) {
    const Evolution *evolution = recorder->evolution;
    const forage_genome *shape = &evolution->setup->problem.shape;
    recorder->first_generation = evolution->generation;
    AUTO_FREE char *path = checkpoint_path(recorder->folder, evolution->generation);
    recorder->writer =
        checkpoint_begin(path, (Layout){evolution->population.size, shape->length, !shape->digits});
}

bool recorder_add(Recorder *recorder, forage_error *error) {
    Evolution *evolution = recorder->evolution;
    double start = clock_seconds(), spread_before = parallel_seconds();
    book_errands(recorder);
    if (!recorder->writer) begin_file(recorder);
    checkpoint_add_statistics(recorder->writer, &evolution->statistics);
    if (keeps_population(recorder))
        checkpoint_add_population(recorder->writer, evolution->generation, &evolution->population,
                                  evolution->threads);
    evolution->spread_seconds += parallel_seconds() - spread_before;
    bool live_is_due = start >= recorder->next_live;
    bool fits = (!live_is_due && bytes_used(recorder) < recorder->next_check_bytes) ||
                check_forecast(recorder, error);
    if (live_is_due) write_live(recorder);
    evolution->seconds[TIME_STORE] += clock_seconds() - start;
    bool seal_is_due =
        start >= recorder->next_seal || checkpoint_bytes(recorder->writer) >= LARGEST_FILE_BYTES;
    if (fits && !seal_is_due) return checkpoint_check(recorder->writer, error);
    return recorder_seal(recorder, error) && fits;
}

static json_t *origin_of(const Recorder *recorder) {
    const Team *team = recorder->context->team;
    const char *job = getenv("SLURM_JOB_ID");
    return json_pack("{si ss ss so so si si ss}", "algorithm_version", ALGORITHM_VERSION,
                     "forage_version", forage_version, "commit", forage_commit, "job_id",
                     json_label(job ? job : ""), "hosts", json_label(team_hosts(team)), "ranks",
                     team_size(team), "threads", recorder->evolution->threads, "backend",
                     backend_names[recorder->evolution->setup->world.backend]);
}

bool recorder_seal(Recorder *recorder, forage_error *error) {
    if (!recorder->writer) return true;
    if (!lease_check(recorder->lease, error)) return false;
    Evolution *evolution = recorder->evolution;
    double start = clock_seconds();
    Snapshot snapshot = {.file_number = recorder->file_number++,
                         .first_generation = recorder->first_generation,
                         .last_generation = evolution->generation,
                         .settings = json_incref(evolution->setup->settings),
                         .progress = evolution_progress(evolution),
                         .origin = origin_of(recorder)};
    json_object_set(snapshot.progress, "keeping", recorder->keeping);
    bool sealed = checkpoint_seal(recorder->writer, &snapshot, &evolution->population,
                                  KEEP_EXISTING, evolution->threads, error);
    snapshot_free(&snapshot);
    recorder->writer = NULL;
    AUTO_FREE char *path = checkpoint_path(recorder->folder, recorder->first_generation);
    recorder->sealed_bytes += file_bytes(path);
    json_array_clear(recorder->live_history);
    recorder->next_seal = clock_seconds() + checkpoint_seconds(recorder);
    evolution->seconds[TIME_STORE] += clock_seconds() - start;
    return sealed;
}
