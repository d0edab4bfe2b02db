/* A dataset that grows by one record at a time along its first dimension. Records wait in memory
 * until they fill a row of chunks, which threads then compress side by side. */
#ifndef STORE_TABLE_H
#define STORE_TABLE_H

#include "store/codec.h"
#include "store/hdf.h"

/* The file that tables write to. Guarded by the HDF5 lock. */
typedef struct {
    hid_t id;
    int failure;              /* the errno of the first write that failed */
    double bytes, bytes_sent; /* written, and of those on their way to the disk */
} OutputFile;

/* Call with the lock held, straight after an HDF5 call. */
void note_outcome(OutputFile *file, bool succeeded);

typedef struct {
    OutputFile *file;
    char *name; /* NULL until it is created */
    hid_t dataset;
    int rank;
    hsize_t extent[MAX_RANK], chunk[MAX_RANK];
    size_t record_bytes, chunk_bytes, period; /* the last is the bytes of the last dimension */
    size_t chunks_across;                     /* above 1 where one record is larger than a chunk */
    uint8_t *buffer;
    const uint8_t *records;  /* those that wait: in the buffer, or lent */
    size_t written, waiting; /* records */
    size_t chunks_left;
    double shrinkage; /* stored over raw size, for recent chunks; 0 before the first */

    Effort effort;    /* for the row of chunks in hand */
    bool is_settled;  /* the effort is not to be chosen anew */
    size_t rows_full; /* so far */
} Table;

/* A record is `rank` - 1 dimensions of `type`; `most` bounds their number where that is known,
 * and is otherwise SIZE_MAX. Call these two with the lock held, and the rest without. */
Table table_create(OutputFile *file, const char *name, hid_t type, int rank, const size_t *record,
                   size_t most);
void table_close(Table *table);

void table_add(Table *table, const void *record, int threads);
/* Adds several. Those that fill a row of chunks are not copied, so they must stay as they are until
 * that is written. */
void table_lend(Table *table, const void *records, size_t count, int threads);

/* The chunks to write if the buffer is full; otherwise 0. The context is the table. */
size_t table_chunks_due(const Table *table);
void table_write_chunk(void *context, size_t index, int slot);

/* Writes whatever is waiting. Unless that fills the buffer, nothing may be added afterwards. */
void table_flush(Table *table, int threads);

#endif
