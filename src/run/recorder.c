#include "run/recorder.h"

#include "base/backend.h"
#include "base/json.h"
#include "base/stop.h"
#include "evolution/evolution_state.h"
#include "genome/genome.h"
#include "keep/keeping.h"
#include "run/version.h"
#include "study/saving.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* An early first seal gives `status` something to show, and finds a bad file system at once. */
static const double FIRST_SEAL_SECONDS = 2, SEAL_SECONDS = 60, REVIEW_SECONDS = 1;
/* The record keeps slow games safe without a seal, and readers open every file. So a long run seals
 * ever more seldom, and a week leaves 560 files and not 10,000. */
static const double SEAL_SHARE_OF_RUN = 0.01;
/* Resuming verifies the whole newest file, and should take under a second. */
static const double LARGEST_FILE_BYTES = 250e6, EMPTY_FILE_BYTES = 20e3, EMPTY_RECORD_BYTES = 20e3;
/* The record's log is sealed when it gets this large, since `status` reads all of it, and a seal
 * briefly needs disk for two copies. */
static const double LARGEST_LOG_BYTES = 64e6, LOG_SHARE_OF_ROOM = 0.25, SMALL_LOG_BYTES = 100e3;

struct Recorder {
    const Context *context;
    const char *folder;
    const Lease *lease;
    Evolution *evolution;
    Progress *progress;
    Keeping keeping;
    double sealed_bytes, largest_log;
    int64_t file_number, sealed;
    double start, next_seal, next_review;
    int64_t started_at;        /* the generation before this turn's first */
    double *side_task_seconds; /* by slot */

    CheckpointWriter *writer; /* NULL between a seal and the next generation */
    int64_t first_generation; /* of that file, or else of the newest */
    bool is_held;
    bool keeps_state; /* with each population of this file */
};

static double seconds_between_seals(const Context *context, const Evolution *evolution) {
    if (json_object_get(context->options, "checkpoint-seconds"))
        return forage_settings_real(context->options, "checkpoint-seconds");
    return fmax(SEAL_SECONDS,
                evolution->record ? SEAL_SHARE_OF_RUN * evolution->reached.seconds : 0);
}

Recorder *recorder_new(const Context *context, const Archive *archive, const Lease *lease,
                       Evolution *evolution, Progress *progress) {
    double now = clock_seconds();
    double interval = seconds_between_seals(context, evolution);
    Recorder *recorder = allocate(1, sizeof *recorder);
    *recorder = (Recorder){
        .context = context,
        .folder = archive->folder,
        .lease = lease,
        .evolution = evolution,
        .progress = progress,
        .keeping =
            keeping_new(archive->folder, context->options,
                        json_object_get(archive->newest.progress, "keeping"), archive->bytes),
        .sealed_bytes = archive->bytes,
        .file_number = archive->newest.file_number + 1,
        .sealed = archive->newest.last_generation,
        .first_generation = archive->newest.first_generation,
        .largest_log = LARGEST_LOG_BYTES,
        .start = now,
        .next_seal = now + fmin(interval, archive->count ? INFINITY : FIRST_SEAL_SECONDS),
        .next_review = now + REVIEW_SECONDS,
        .started_at = archive->newest.last_generation,
        .side_task_seconds = allocate((size_t)evolution->threads, sizeof(double))};
    if (evolution->record && !archive->count) {
        json_auto_t *genes = shape_describe(&evolution->setup->problem.shape);
        record_name_genes(evolution->record, genes);
    }
    return recorder;
}

void recorder_free(Recorder *recorder) {
    if (recorder->writer) checkpoint_abandon(recorder->writer);
    keeping_free(&recorder->keeping);
    free(recorder->side_task_seconds);
    free(recorder);
}

int64_t recorder_sealed(const Recorder *recorder) { return recorder->sealed; }

static void write_chunk(void *context, size_t index, int slot) {
    Recorder *recorder = context;
    double start = clock_seconds();
    checkpoint_write_chunk(recorder->writer, index, slot);
    recorder->side_task_seconds[slot] += clock_seconds() - start;
}

SideTasks recorder_side_tasks(Recorder *recorder) {
    return (SideTasks){recorder->writer ? checkpoint_chunks_due(recorder->writer) : 0, write_chunk,
                       recorder};
}

/* Compression ran beside the games, so its time was counted as theirs. This moves it to the
 * store's. */
static void book_side_tasks(Recorder *recorder) {
    Evolution *evolution = recorder->evolution;
    int threads = threads_available(evolution->threads);
    for (int slot = 0; slot < threads; slot++) {
        evolution->seconds[TIME_STORE] += recorder->side_task_seconds[slot] / threads;
        evolution->seconds[TIME_PLAYING] -= recorder->side_task_seconds[slot] / threads;
        recorder->side_task_seconds[slot] = 0;
    }
}

static double state_bytes(const Evolution *evolution) {
    Arrays state = evolution_state(evolution);
    double bytes = 0;
    for (const NamedArray *array = state.items; array->name; array++)
        bytes += (double)array_bytes(array);
    return bytes;
}

static RecordBytes recorded(const Recorder *recorder) {
    const Record *record = recorder->evolution->record;
    return record ? record_bytes(record) : (RecordBytes){0};
}

static double bytes_used(const Recorder *recorder) {
    return recorder->sealed_bytes + checkpoint_bytes(recorder->writer) + recorded(recorder).log +
           recorder->evolution->case_bytes;
}

static double room_left(const Recorder *recorder) {
    return fmin(disk_limit(recorder->keeping.record) - bytes_used(recorder),
                free_disk_bytes(recorder->folder));
}

static Outlook outlook_at(const Evolution *evolution, double generations_a_second) {
    const Length *length = &evolution->length;
    const Reached *reached = &evolution->reached;
    double left = (double)(length->last - reached->generation);
    if (length->seconds > 0)
        left = fmin(left, ceil(generations_a_second * (length->seconds - reached->seconds)));
    if (evolution_is_over(evolution)) left = 0;
    double certain = fmin(left, generations_a_second * stop_seconds_left());
    return (Outlook){(double)reached->generation + 1, left, length->may_end_early ? 0 : certain};
}

/* The forecast is made again and again, since populations shrink more as they converge. */
static bool review_disk(Recorder *recorder, double now, forage_error *error) {
    const Evolution *evolution = recorder->evolution;
    double generations = (double)(evolution->reached.generation - recorder->started_at);
    double rate = generations / (now - recorder->start);
    double population = checkpoint_population_bytes(recorder->writer, &evolution->population);
    double seal = EMPTY_FILE_BYTES + population + state_bytes(evolution);
    if (evolution->record) seal += EMPTY_RECORD_BYTES;
    RecordBytes rows = recorded(recorder);
    recorder->largest_log = clamp(LOG_SHARE_OF_ROOM * (room_left(recorder) + rows.log),
                                  SMALL_LOG_BYTES, LARGEST_LOG_BYTES);
    double interval = seconds_between_seals(recorder->context, evolution);
    DiskNeed each = {population,
                     checkpoint_statistics_bytes(recorder->writer) +
                         seal / fmax(rate * interval, 1) + rows.lasting / generations,
                     rows.quick / generations};
    recorder->next_review = now + REVIEW_SECONDS;
    progress_clear(recorder->progress);
    return keeping_review(&recorder->keeping, bytes_used(recorder), each,
                          outlook_at(evolution, rate), error);
}

/* A population that was not kept is rebuilt by playing on from a stored state of the search. Every
 * file ends with one. Storing it with each kept population too shortens the rebuild, and is done if
 * it costs at most a quarter of the space that thinning saves. */
static void begin_file(Recorder *recorder) {
    const Evolution *evolution = recorder->evolution;
    const Population *population = &evolution->population;
    double saved = (double)(recorder->keeping.every - 1) *
                   (double)(population->size * (population->genome_bytes + sizeof(double)));
    recorder->keeps_state = state_bytes(evolution) <= saved / 4;
    recorder->first_generation = evolution->reached.generation;
    AUTO_FREE char *path = checkpoint_path(recorder->folder, recorder->first_generation);
    recorder->writer =
        checkpoint_begin(path, layout_of(&evolution->setup->problem.shape, population),
                         evolution->setup->search->gauges);
}

static void add_generation(Recorder *recorder) {
    const Evolution *evolution = recorder->evolution;
    int64_t generation = evolution->reached.generation;
    if (!recorder->writer) begin_file(recorder);
    checkpoint_add_statistics(recorder->writer, &evolution->statistics);
    if (generation % recorder->keeping.every) return;
    checkpoint_add_population(recorder->writer, generation, &evolution->population,
                              evolution->threads);
    if (!recorder->keeps_state) return;
    Arrays state = evolution_state(evolution);
    checkpoint_add_arrays(recorder->writer, KEPT_SEARCH, &state, evolution->threads);
}

void recorder_hold(Recorder *recorder, bool is_held) { recorder->is_held = is_held; }

bool recorder_seal_is_due(const Recorder *recorder) {
    return !recorder->is_held && clock_seconds() >= recorder->next_seal;
}

bool recorder_add(Recorder *recorder, forage_error *error) {
    Evolution *evolution = recorder->evolution;
    Keeping *keeping = &recorder->keeping;
    double start = clock_seconds(), spread_before = parallel_seconds();
    book_side_tasks(recorder);
    add_generation(recorder);
    evolution->spread_seconds += parallel_seconds() - spread_before;
    int64_t every = keeping->every;
    bool seal_is_due = (start >= recorder->next_seal && !recorder->is_held) ||
                       checkpoint_bytes(recorder->writer) >= LARGEST_FILE_BYTES ||
                       recorded(recorder).log >= recorder->largest_log;
    bool review_is_due = start >= recorder->next_review ||
                         bytes_used(recorder) >= keeping->next_review_bytes ||
                         (seal_is_due && !keeping->reviewed);
    bool fits = !review_is_due || review_disk(recorder, start, error);
    if (evolution->record) record_thin(evolution->record, keeping->rows_every);
    evolution->seconds[TIME_STORE] += clock_seconds() - start;
    if (!fits && !keeping->reviewed) return false;
    if (fits && !seal_is_due && keeping->every == every)
        return checkpoint_check(recorder->writer, error);
    return recorder_seal(recorder, error) && fits;
}

static json_t *origin_of(const Recorder *recorder) {
    const Team *team = recorder->context->team;
    const Setup *setup = recorder->evolution->setup;
    const char *job = getenv("SLURM_JOB_ID");
    json_t *origin = versions_of(setup);
    json_object_update_new(origin,
                           json_pack("{ss ss so so si si ss}", "forage_version", forage_version,
                                     "commit", forage_commit, "job_id", json_label(job ? job : ""),
                                     "hosts", json_label(team_hosts(team)), "ranks",
                                     team_size(team), "threads", recorder->evolution->threads,
                                     "backend", backend_names[setup_backend(setup)]));
    return origin;
}

static bool seal_file(Recorder *recorder, forage_error *error) {
    const Evolution *evolution = recorder->evolution;
    if (evolution->record && !record_write(evolution->record, recorder->writer, error)) {
        checkpoint_abandon(recorder->writer);
        recorder->writer = NULL;
        return false;
    }
    Snapshot snapshot = {.file_number = recorder->file_number++,
                         .first_generation = recorder->first_generation,
                         .last_generation = evolution->reached.generation,
                         .settings = json_incref(evolution->setup->settings),
                         .progress = evolution_progress(evolution),
                         .origin = origin_of(recorder)};
    json_object_set(snapshot.progress, "keeping", recorder->keeping.record);
    Arrays state = evolution_state(evolution), witnesses = witnesses_arrays(&evolution->witnesses);
    checkpoint_add_arrays(recorder->writer, NEWEST_SEARCH, &state, evolution->threads);
    Arrays study = study_arrays(&recorder->evolution->study);
    checkpoint_add_arrays(recorder->writer, STUDY, &study, evolution->threads);
    checkpoint_add_arrays(recorder->writer, WITNESSES, &witnesses, evolution->threads);
    bool sealed = checkpoint_seal(recorder->writer, &snapshot, &evolution->population,
                                  evolution->threads, error);
    recorder->writer = NULL;
    snapshot_free(&snapshot);
    if (sealed && evolution->record) record_sealed(evolution->record);
    return sealed;
}

bool recorder_seal(Recorder *recorder, forage_error *error) {
    double start = clock_seconds();
    if (!lease_check(recorder->lease, error)) return false;
    if (recorder->writer) {
        if (!seal_file(recorder, error)) return false;
        AUTO_FREE char *path = checkpoint_path(recorder->folder, recorder->first_generation);
        recorder->sealed_bytes += file_bytes(path);
        recorder->sealed = recorder->evolution->reached.generation;
    }
    recorder->next_seal =
        clock_seconds() + seconds_between_seals(recorder->context, recorder->evolution);
    recorder->evolution->seconds[TIME_STORE] += clock_seconds() - start;
    return true;
}

bool recorder_finish(Recorder *recorder, forage_error *error) {
    Record *record = recorder->evolution->record;
    AUTO_FREE char *newest = checkpoint_path(recorder->folder, recorder->first_generation);
    return recorder_seal(recorder, error) && (!record || record_extend(record, newest, error));
}
