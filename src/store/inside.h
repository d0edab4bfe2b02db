/* The insides of a reader and a writer, for this folder alone. */
#ifndef STORE_INSIDE_H
#define STORE_INSIDE_H

#include "store/table.h"

/* Those up to the outcomes grow with each generation; the rest are written at the seal. */
typedef enum {
    DATA_HISTORY,
    DATA_GENERATION,
    DATA_GENOMES,
    DATA_FITNESS,
    DATA_OUTCOMES,
    DATA_STATE_GENOMES,
    DATA_STATE_FITNESS,
    DATA_STATE_OUTCOMES,
    DATA_PROGRESS,
    DATA_SETTINGS,
    DATASETS
} Dataset;
extern const char *const dataset_names[DATASETS];

struct CheckpointReader {
    char *path;
    bool *damaged;
    hid_t file, datasets[DATASETS];
    json_t *attributes;
    Layout layout;
    CheckpointSpan span;
    int64_t *kept;
};

/* Ends a reader's turn with the HDF5 lock, and says what went wrong unless it `succeeded`. */
bool reader_unlock(CheckpointReader *reader, bool succeeded, forage_error *error);

/* Whether the file has that group or dataset, whose own group it must have. Needs the lock. */
bool reader_has(const CheckpointReader *reader, const char *name);

enum { MAX_TABLES = DATASETS + 4 * MAX_ARRAYS };

struct CheckpointWriter {
    char *path, *temporary;
    Layout layout;
    const char *const *gauges;
    OutputFile file;
    const char *misfit;       /* what was added that is not the size of the first */
    Table tables[MAX_TABLES]; /* by Dataset, and then the arrays' */
    size_t table_count, due[DATA_OUTCOMES + 1];
};

/* An empty file, under a hidden name. */
CheckpointWriter *writer_new(const char *path);

/* Writes what is waiting, gives the file its name, and frees the writer. */
bool writer_publish(CheckpointWriter *writer, Publishing how, int threads, forage_error *error);

#endif
