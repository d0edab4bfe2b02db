/* One checkpoint file; docs/file-format.md describes it. A file is written under a temporary name
 * and sealed by renaming, so a reader never sees half of one. Any thread may make these calls. */
#ifndef STORE_CHECKPOINT_H
#define STORE_CHECKPOINT_H

#include "base/files.h"
#include "base/population.h"

#include <jansson.h>

enum { FORMAT_VERSION = 1 };

/* Call once, before any thread starts. */
void store_start(void);

typedef struct {
    size_t population, genes;
    bool real_genes;
} Layout;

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

/* Writing. A failed write is remembered, and reported by checkpoint_check and checkpoint_seal. */
typedef struct CheckpointWriter CheckpointWriter;

CheckpointWriter *checkpoint_begin(const char *path, Layout layout);
void checkpoint_add_statistics(CheckpointWriter *writer, const Statistics *statistics);
void checkpoint_add_population(CheckpointWriter *writer, int64_t generation,
                               const Population *population, int threads);

/* Adding only copies. These two let spare threads compress and write what has built up: call the
 * second for every index below what the first returns, with the writer as its context, or leave
 * it all to the next add. */
size_t checkpoint_chunks_due(CheckpointWriter *writer);
void checkpoint_write_chunk(void *context, size_t index, int slot);

bool checkpoint_check(const CheckpointWriter *writer, forage_error *error);
double checkpoint_bytes(const CheckpointWriter *writer);

/* What a generation's statistics and its population now take in the file. */
double checkpoint_statistics_bytes(const CheckpointWriter *writer);
double checkpoint_population_bytes(const CheckpointWriter *writer, const Population *newest);

/* Both free the writer. */
bool checkpoint_seal(CheckpointWriter *writer, const Snapshot *snapshot, const Population *newest,
                     Publishing how, int threads, forage_error *error);
void checkpoint_abandon(CheckpointWriter *writer);

/* What a population would take in a file, judged by a sample. */
double stored_bytes(const Population *population);

/* Reading. Damage is FORAGE_FAILED; a file that is sound but may not be read, such as one in a
 * newer format, is FORAGE_BAD_INPUT. */
typedef struct CheckpointReader CheckpointReader;

CheckpointReader *checkpoint_open(const char *path, forage_error *error);
void checkpoint_close(CheckpointReader *reader);

CheckpointSpan checkpoint_span(const CheckpointReader *reader);
bool checkpoint_read_snapshot(CheckpointReader *reader, Snapshot *snapshot, forage_error *error);

/* Checks every checksum in the file. */
bool checkpoint_verify(CheckpointReader *reader, forage_error *error);

bool checkpoint_read_statistics(CheckpointReader *reader, int64_t first_generation, size_t count,
                                Statistics *rows, forage_error *error);

/* The generations whose populations are kept, in order. The list belongs to the reader. */
const int64_t *checkpoint_kept(CheckpointReader *reader, size_t *count, forage_error *error);

/* By place in that list, or the last generation's, which every file has. The caller frees it. */
#define NEWEST_POPULATION SIZE_MAX
bool checkpoint_read_population(CheckpointReader *reader, size_t place, Population *population,
                                forage_error *error);

#endif
