#include "store/table.h"

#include "base/maths.h"
#include "base/stop.h"
#include "base/threads.h"
#include "store/packing.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Large enough to spread HDF5's cost per chunk, and small enough to fit beside one generation. */
enum { CHUNK_BYTES = 128 << 10, WRITE_BACK_BYTES = 1 << 20 };
/* While it hurries, a table still tries what it would gain by not doing so. */
enum { ROWS_PER_TRIAL = 128, SAMPLE_BYTES = 4096 };

void note_outcome(OutputFile *file, bool succeeded) {
    if (!succeeded && !file->failure) file->failure = errno ? errno : EIO;
}

static void choose_chunk(Table *table, size_t most) {
    size_t rows = table->rank > 1 ? table->extent[1] : 1, row_bytes = table->record_bytes / rows;
    size_t parts = min_size(divide_up(table->record_bytes, CHUNK_BYTES), rows);
    size_t chunk_rows = divide_up(rows, parts);
    memcpy(table->chunk, table->extent, sizeof table->chunk);
    table->chunk[0] = min_size(max_size(CHUNK_BYTES / table->record_bytes, 1), most);
    table->chunk[1] = chunk_rows;
    table->chunks_across = divide_up(rows, chunk_rows);
    table->chunk_bytes = table->chunk[0] * chunk_rows * row_bytes;
}

Table table_create(OutputFile *file, const char *name, hid_t type, int rank, const size_t *record,
                   size_t most) {
    Table table = {.file = file,
                   .name = formatted("%s", name),
                   .rank = rank,
                   .record_bytes = H5Tget_size(type)};
    hsize_t limit[MAX_RANK] = {H5S_UNLIMITED};
    for (int i = 1; i < rank; i++) {
        table.extent[i] = limit[i] = record[i - 1];
        table.record_bytes *= record[i - 1];
    }
    choose_chunk(&table, most);
    table.buffer = allocate(table.chunks_across, table.chunk_bytes);

    AUTO_CLOSE hid_t space = H5Screate_simple(rank, table.extent, limit);
    AUTO_CLOSE hid_t links = H5Pcreate(H5P_LINK_CREATE);
    AUTO_CLOSE hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_chunk(storage, rank, table.chunk);
    H5Pset_deflate(storage, 1);
    H5Pset_fletcher32(storage);
    table.dataset = H5Dcreate2(file->id, name, type, space, links, storage, H5P_DEFAULT);
    note_outcome(file, table.dataset >= 0);
    return table;
}

void table_close(Table *table) {
    if (table->dataset > 0) note_outcome(table->file, H5Dclose(table->dataset) >= 0);
    free(table->buffer);
    free(table->name);
    *table = (Table){0};
}

size_t table_chunks_due(const Table *table) {
    return table->waiting && table->waiting == table->chunk[0] ? table->chunks_across : 0;
}

typedef struct {
    const Table *table;
    const uint8_t *record;
} Copy;

static void copy_part(void *context, size_t index, int slot) {
    (void)slot;
    const Copy *copy = context;
    size_t first = index * copy->table->chunk_bytes;
    memcpy(copy->table->buffer + first, copy->record + first,
           min_size(copy->table->chunk_bytes, copy->table->record_bytes - first));
}

/* Hurries where compressing takes a third of the run's time or more, and each 1% of that time saved
 * costs less than 8% more disk. */
static void choose_effort(Table *table, int threads) {
    const double disk_for_time = 8;
    double now = clock_seconds(), sharing = threads_available(threads);
    double other_seconds = now - table->full_at - table->busy_seconds / sharing;
    double tight_seconds = table->tight_seconds * (double)table->chunks_across / sharing;
    table->effort = ENCODE_TIGHTLY;
    if (table->file->may_hurry && table->rows_full++ > 0 && 2 * tight_seconds > other_seconds) {
        double growth = packed_share(table->buffer, min_size(table->chunk_bytes, SAMPLE_BYTES)) /
                            table->tight_shrinkage -
                        1;
        if (growth * other_seconds < disk_for_time * tight_seconds) table->effort = ENCODE_QUICKLY;
    }
    table->full_at = now;
    table->busy_seconds = 0;
}

void table_add(Table *table, const void *record, int threads) {
    if (table_chunks_due(table)) table_flush(table, threads);
    if (table->chunks_across > 1)
        parallel_for(threads, table->chunks_across, copy_part, &(Copy){table, record});
    else memcpy(table->buffer + table->waiting * table->record_bytes, record, table->record_bytes);
    table->waiting++;
    table->chunks_left = table->chunks_across;
    if (table_chunks_due(table)) choose_effort(table, threads);
}

/* The disk works while the games go on, so that a seal has little to wait for. This is only a hint:
 * the seal's own sync reports any failure. */
static void start_write_back(OutputFile *file) {
    int *descriptor;
    file->bytes_sent = file->bytes;
    if (H5Fget_vfd_handle(file->id, H5P_DEFAULT, (void **)&descriptor) >= 0)
        sync_file_range(*descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void table_write_chunk(void *context, size_t index, int slot) {
    (void)slot;
    Table *table = context;
    size_t size;
    bool is_trial = index == 0 && table->rows_full && table->rows_full % ROWS_PER_TRIAL == 0;
    Effort effort = is_trial ? ENCODE_TIGHTLY : table->effort;
    double start = clock_seconds();
    AUTO_FREE uint8_t *encoded =
        encode_chunk(table->buffer + index * table->chunk_bytes, table->chunk_bytes, effort, &size);
    double seconds = clock_seconds() - start, shrinkage = (double)size / (double)table->chunk_bytes;
    hdf_lock();
    errno = 0;
    OutputFile *file = table->file;
    hsize_t offset[MAX_RANK] = {table->written, index * table->chunk[1]};
    if (!file->failure && table->extent[0] == table->written) {
        table->extent[0] += table->waiting;
        note_outcome(file, H5Dset_extent(table->dataset, table->extent) >= 0);
    }
    if (!file->failure)
        note_outcome(file,
                     H5Dwrite_chunk(table->dataset, H5P_DEFAULT, 0, offset, size, encoded) >= 0);
    file->bytes += (double)size;
    if (file->bytes > file->bytes_sent + WRITE_BACK_BYTES) start_write_back(file);
    table->busy_seconds += seconds;
    if (index == 0) table->shrinkage = smoothed(table->shrinkage, shrinkage);
    if (index == 0 && effort == ENCODE_TIGHTLY) {
        /* A thread that lost its core for a while is no reason to hurry. */
        table->tight_seconds =
            table->tight_seconds > 0 ? fmin(seconds, 1.25 * table->tight_seconds) : seconds;
        table->tight_shrinkage = shrinkage;
    }
    if (!--table->chunks_left) {
        table->written += table->waiting;
        table->waiting = 0;
    }
    hdf_unlock();
}

void table_flush(Table *table, int threads) {
    if (!table->waiting) return;
    size_t used = table->waiting * table->record_bytes;
    memset(table->buffer + used, 0, table->chunks_across * table->chunk_bytes - used);
    parallel_for(threads, table->chunks_across, table_write_chunk, table);
}
