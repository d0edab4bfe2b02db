/* One checkpoint file; docs/file-format.md describes it. A file is written under a temporary name
 * and sealed by renaming, so a reader never sees half of one. Any thread may make these calls. */
#ifndef STORE_CHECKPOINT_H
#define STORE_CHECKPOINT_H

#include "base/arrays.h"
#include "base/files.h"
#include "base/population.h"

#include <forage/genome.h>
#include <jansson.h>

enum { FORMAT_VERSION = 3 };

/* Call once, before any thread starts. */
void store_start(void);

/* Fails if this HDF5 could not read what the store writes. */
bool store_check(forage_error *error);

/* The same for every population in a file. */
typedef struct {
    size_t population, genes;
    bool real_genes;
    size_t outcome_count;
} Layout;

static inline Layout layout_of(const forage_genome *shape, const Population *population) {
    return (Layout){population->size, shape->length, !shape->digits, population->outcome_count};
}

/* A file's place in its run. */
typedef struct {
    int64_t file_number; /* how many were sealed before it */
    int64_t first, last; /* the generations that have statistics in it */
} CheckpointSpan;

/* What a file says about itself and its newest generation. */
typedef struct {
    int64_t file_number, first_generation, last_generation;
    Layout layout;
    json_t *settings;
    json_t *progress; /* the run's counters */
    json_t *origin;   /* integers and strings, stored as attributes */
} Snapshot;

void snapshot_free(Snapshot *snapshot);

/* Groups of named arrays. */
#define KEPT_SEARCH "search"         /* a row for each kept population, or none at all */
#define NEWEST_SEARCH "state/search" /* one row, as in the next */
#define STUDY "state/study"
#define WITNESSES "state/witnesses"

/* Writing. A failed write is remembered, and reported by checkpoint_check and checkpoint_seal. */
typedef struct CheckpointWriter CheckpointWriter;

/* `gauges` (optional) name those of each Statistics, and outlive the writer. */
CheckpointWriter *checkpoint_begin(const char *path, Layout layout, const char *const *gauges);
void checkpoint_add_statistics(CheckpointWriter *writer, const Statistics *statistics);
/* A large population is not copied: it must stay as it is until the chunks due are written. */
void checkpoint_add_population(CheckpointWriter *writer, int64_t generation,
                               const Population *population, int threads);
/* Adds a row to each array's dataset in the group. */
void checkpoint_add_arrays(CheckpointWriter *writer, const char *group, const Arrays *arrays,
                           int threads);

/* Adding writes nothing new. These two let spare threads compress and write what has built up: call
 * the second for every index below what the first returns, with the writer as its context, or leave
 * it all to the next add or the seal. */
size_t checkpoint_chunks_due(CheckpointWriter *writer);
void checkpoint_write_chunk(void *context, size_t index, int slot);

bool checkpoint_check(const CheckpointWriter *writer, forage_error *error);
double checkpoint_bytes(const CheckpointWriter *writer);

/* What a generation's statistics and its population now take in the file. */
double checkpoint_statistics_bytes(const CheckpointWriter *writer);
double checkpoint_population_bytes(const CheckpointWriter *writer, const Population *newest);

/* Both free the writer. Sealing never replaces a file. */
bool checkpoint_seal(CheckpointWriter *writer, const Snapshot *snapshot, const Population *newest,
                     int threads, forage_error *error);
void checkpoint_abandon(CheckpointWriter *writer);

/* What a population would take in a file, judged by a sample. */
double stored_bytes(const Population *population);

/* Reading. Damage is bytes that were read and are wrong; every call that finds some sets *damaged
 * (optional, and to outlive the reader). Any other failure leaves it alone, and names its cause. */
typedef struct CheckpointReader CheckpointReader;

CheckpointReader *checkpoint_open(const char *path, bool *damaged, forage_error *error);
void checkpoint_close(CheckpointReader *reader);

CheckpointSpan checkpoint_span(const CheckpointReader *reader);
bool checkpoint_read_snapshot(CheckpointReader *reader, Snapshot *snapshot, forage_error *error);

/* Checks every checksum in the file, whichever datasets it has. */
bool checkpoint_verify(CheckpointReader *reader, forage_error *error);

bool checkpoint_read_statistics(CheckpointReader *reader, int64_t first_generation, size_t count,
                                Statistics *rows, forage_error *error);

/* The generations whose populations are kept, in order. The list belongs to the reader. */
const int64_t *checkpoint_kept(CheckpointReader *reader, size_t *count, forage_error *error);

/* By place in that list, or the last generation's, which every file has. The caller frees it. */
#define NEWEST_POPULATION SIZE_MAX
bool checkpoint_read_population(CheckpointReader *reader, size_t place, Population *population,
                                forage_error *error);

/* Whether the file has that group or dataset. */
bool checkpoint_has(CheckpointReader *reader, const char *name, bool *found, forage_error *error);

/* Fills each array from a row of its dataset in the group. One that the file lacks is left alone.
 */
bool checkpoint_read_arrays(CheckpointReader *reader, const char *group, size_t row,
                            const Arrays *arrays, forage_error *error);

/* A writer that has all of the file but its record, and checkpoint_replace to put it in its place.
 * That frees the writer. */
CheckpointWriter *checkpoint_copy_without_record(CheckpointReader *reader);
bool checkpoint_replace(CheckpointWriter *writer, forage_error *error);

/* Rewrites the file with the populations of every `keep_every`th generation, if it has others. */
bool checkpoint_prune(CheckpointReader *reader, int64_t keep_every, forage_error *error);

#endif
