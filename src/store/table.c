#include "store/table.h"

#include "base/maths.h"
#include "base/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* Large enough to spread HDF5's cost per chunk, and small enough to fit beside one generation.
 * Digits are encoded several times as quickly as the rest. */
enum { CHUNK_BYTES = 128 << 10, DIGIT_CHUNK_BYTES = 256 << 10, WRITE_BACK_BYTES = 1 << 20 };
enum { ROWS_PER_SAMPLE = 128, SAMPLE_BYTES = 32 << 10 };

void note_outcome(OutputFile *file, bool succeeded) {
    if (!succeeded && !file->failure) file->failure = errno ? errno : EIO;
}

static void choose_chunk(Table *table, size_t bytes, size_t most) {
    size_t rows = table->rank > 1 ? table->extent[1] : 1, row_bytes = table->record_bytes / rows;
    size_t parts = min_size(divide_up(table->record_bytes, bytes), rows);
    size_t chunk_rows = divide_up(rows, parts);
    memcpy(table->chunk, table->extent, sizeof table->chunk);
    table->chunk[0] = min_size(max_size(bytes / table->record_bytes, 1), most);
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
    table.period = H5Tget_size(type) * (rank > 1 ? table.extent[rank - 1] : 1);
    choose_chunk(&table, H5Tget_size(type) == 1 ? DIGIT_CHUNK_BYTES : CHUNK_BYTES, most);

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

/* By size alone, so that equal runs write equal files. The tighter encoder is several times slower,
 * and so must save a quarter; or half, on the digits that the quick one shrinks, since those are
 * what a run of quick games waits for. */
static Effort effort_for(const Table *table) {
    size_t sample = min_size(table->chunk_bytes, SAMPLE_BYTES);
    size_t quick = encoded_size(table->records, sample, table->period, ENCODE_QUICKLY);
    size_t tight = encoded_size(table->records, sample, table->period, ENCODE_TIGHTLY);
    size_t worthwhile = quick < sample ? quick / 2 : quick / 4 * 3;
    return tight < worthwhile ? ENCODE_TIGHTLY : ENCODE_QUICKLY;
}

/* The first row may be unlike the second: a run begins with random genomes. */
static void review_effort(Table *table) {
    if (table->rows_full < 2 || table->rows_full % ROWS_PER_SAMPLE == 0)
        table->effort = effort_for(table);
    table->rows_full++;
}

/* Takes as many as the row of chunks has room for, and returns that number. */
static size_t take(Table *table, const void *records, size_t count, bool are_lent, int threads) {
    if (table_chunks_due(table)) table_flush(table, threads);
    count = min_size(count, table->chunk[0] - table->waiting);
    if (are_lent && count == table->chunk[0]) {
        table->records = records;
    } else {
        if (!table->buffer) table->buffer = reallocate(NULL, table->chunk[0], table->record_bytes);
        memcpy(table->buffer + table->waiting * table->record_bytes, records,
               count * table->record_bytes);
        table->records = table->buffer;
    }
    table->waiting += count;
    table->chunks_left = table->chunks_across;
    if (table_chunks_due(table) && !table->is_settled) review_effort(table);
    return count;
}

void table_add(Table *table, const void *record, int threads) {
    if (table->waiting && table->waiting + 1 < table->chunk[0])
        copy_item(table->buffer + table->waiting++ * table->record_bytes, record,
                  table->record_bytes);
    else take(table, record, 1, false, threads);
}

void table_lend(Table *table, const void *records, size_t count, int threads) {
    for (size_t done = 0; done < count;)
        done += take(table, (const uint8_t *)records + done * table->record_bytes, count - done,
                     true, threads);
}

/* One that the records do not fill ends with zeros. */
static uint8_t *encode(const Table *table, size_t index, size_t *size) {
    size_t first = index * table->chunk_bytes, left = table->waiting * table->record_bytes - first;
    const uint8_t *bytes = table->records + first;
    AUTO_FREE uint8_t *padded = left < table->chunk_bytes ? allocate(table->chunk_bytes, 1) : NULL;
    if (padded) bytes = memcpy(padded, bytes, left);
    return encode_chunk(bytes, table->chunk_bytes, table->period, table->effort, size);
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
    AUTO_FREE uint8_t *encoded = encode(table, index, &size);
    double shrinkage = (double)size / (double)table->chunk_bytes;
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
    if (index == 0) table->shrinkage = smoothed(table->shrinkage, shrinkage);
    if (!--table->chunks_left) {
        table->written += table->waiting;
        table->waiting = 0;
    }
    hdf_unlock();
}

void table_flush(Table *table, int threads) {
    if (table->waiting) parallel_for(threads, table->chunks_across, table_write_chunk, table);
}
