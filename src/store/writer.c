#include "base/json.h"
#include "base/maths.h"
#include "store/codec.h"
#include "store/table.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The datasets up to here grow with each generation; the rest are written at the seal. */
enum { GROWING = DATA_FITNESS + 1 };

struct CheckpointWriter {
    char *path, *temporary;
    Layout layout;
    OutputFile file;
    Table tables[DATASETS];
    size_t due[GROWING];
};

static void add_table(CheckpointWriter *writer, Dataset name, hid_t type, int rank,
                      const size_t *record, size_t most) {
    writer->tables[name] = table_create(&writer->file, name, type, rank, record, most);
}

static void create_file(CheckpointWriter *writer) {
    enum { SMALL_RECORDS_PER_CHUNK = 1024 };
    AUTO_CLOSE hid_t access = hdf_file_access();
    AUTO_CLOSE hid_t statistics = hdf_statistics_type();
    errno = 0;
    writer->file.id = H5Fcreate(writer->temporary, H5F_ACC_EXCL, H5P_DEFAULT, access);
    note_outcome(&writer->file, writer->file.id >= 0);
    const size_t shape[] = {writer->layout.population, writer->layout.genes};
    hid_t gene = hdf_gene_type(writer->layout);
    add_table(writer, DATA_HISTORY, statistics, 1, NULL, SMALL_RECORDS_PER_CHUNK);
    add_table(writer, DATA_GENERATION, H5T_NATIVE_INT64, 1, NULL, SMALL_RECORDS_PER_CHUNK);
    add_table(writer, DATA_GENOMES, gene, 3, shape, SIZE_MAX);
    add_table(writer, DATA_FITNESS, H5T_NATIVE_DOUBLE, 2, shape, SIZE_MAX);
    add_table(writer, DATA_STATE_GENOMES, gene, 2, shape + 1, shape[0]);
    add_table(writer, DATA_STATE_FITNESS, H5T_NATIVE_DOUBLE, 1, NULL, shape[0]);
}

CheckpointWriter *checkpoint_begin(const char *path, Layout layout) {
    CheckpointWriter *writer = allocate(1, sizeof *writer);
    writer->path = formatted("%s", path);
    writer->temporary = temporary_path(path);
    writer->layout = layout;
    hdf_lock();
    create_file(writer);
    hdf_unlock();
    return writer;
}

void checkpoint_add_statistics(CheckpointWriter *writer, const Statistics *statistics) {
    table_add(&writer->tables[DATA_HISTORY], statistics, 1);
}

void checkpoint_add_population(CheckpointWriter *writer, int64_t generation,
                               const Population *population, int threads) {
    table_add(&writer->tables[DATA_GENERATION], &generation, 1);
    table_add(&writer->tables[DATA_GENOMES], population->genomes, threads);
    table_add(&writer->tables[DATA_FITNESS], population->fitness, threads);
}

size_t checkpoint_chunks_due(CheckpointWriter *writer) {
    size_t total = 0;
    for (int i = 0; i < GROWING; i++)
        total += writer->due[i] = table_chunks_due(&writer->tables[i]);
    return total;
}

void checkpoint_write_chunk(void *context, size_t index, int slot) {
    CheckpointWriter *writer = context;
    int table = 0;
    while (index >= writer->due[table]) index -= writer->due[table++];
    table_write_chunk(&writer->tables[table], index, slot);
}

bool checkpoint_check(const CheckpointWriter *writer, forage_error *error) {
    if (writer->file.failure) explain_failed_write(writer->path, writer->file.failure, error);
    return !writer->file.failure;
}

double checkpoint_bytes(const CheckpointWriter *writer) { return writer->file.bytes; }

static double record_bytes(const Table *table) {
    return (double)table->record_bytes * (table->shrinkage > 0 ? table->shrinkage : 1);
}

double checkpoint_statistics_bytes(const CheckpointWriter *writer) {
    return record_bytes(&writer->tables[DATA_HISTORY]);
}

double checkpoint_population_bytes(const CheckpointWriter *writer, const Population *newest) {
    const Table *genomes = &writer->tables[DATA_GENOMES];
    return genomes->shrinkage > 0
               ? record_bytes(genomes) + record_bytes(&writer->tables[DATA_FITNESS])
               : stored_bytes(newest);
}

static void add_json(CheckpointWriter *writer, Dataset name, const json_t *value) {
    AUTO_FREE char *text = json_line(value);
    hdf_lock();
    hid_t type = hdf_text_type(strlen(text) + 1);
    add_table(writer, name, type, 1, NULL, 1);
    hdf_close(&type);
    hdf_unlock();
    table_add(&writer->tables[name], text, 1);
}

static void add_snapshot(CheckpointWriter *writer, const Snapshot *snapshot,
                         const Population *newest) {
    for (size_t i = 0; i < newest->size; i++) {
        table_add(&writer->tables[DATA_STATE_GENOMES], population_genome(newest, i), 1);
        table_add(&writer->tables[DATA_STATE_FITNESS], &newest->fitness[i], 1);
    }
    add_json(writer, DATA_PROGRESS, snapshot->progress);
    add_json(writer, DATA_SETTINGS, snapshot->settings);
    json_auto_t *attributes = json_pack("{si sI sI sI}", "format_version", FORMAT_VERSION,
                                        "file_number", (json_int_t)snapshot->file_number,
                                        "first_generation", (json_int_t)snapshot->first_generation,
                                        "last_generation", (json_int_t)snapshot->last_generation);
    json_object_update_missing(attributes, snapshot->origin);
    hdf_lock();
    note_outcome(&writer->file, hdf_write_attributes(writer->file.id, attributes));
    hdf_unlock();
}

static void close_file(CheckpointWriter *writer) {
    hdf_lock();
    errno = 0;
    for (int i = 0; i < DATASETS; i++) table_close(&writer->tables[i]);
    if (writer->file.id > 0) note_outcome(&writer->file, H5Fclose(writer->file.id) >= 0);
    writer->file.id = H5I_INVALID_HID;
    hdf_unlock();
}

bool checkpoint_seal(CheckpointWriter *writer, const Snapshot *snapshot, const Population *newest,
                     Publishing how, int threads, forage_error *error) {
    add_snapshot(writer, snapshot, newest);
    for (int i = 0; i < DATASETS; i++) table_flush(&writer->tables[i], threads);
    close_file(writer);
    bool sealed = checkpoint_check(writer, error) &&
                  publish_file(writer->temporary, writer->path, how, error);
    checkpoint_abandon(writer);
    return sealed;
}

void checkpoint_abandon(CheckpointWriter *writer) {
    close_file(writer);
    unlink(writer->temporary);
    free(writer->temporary);
    free(writer->path);
    free(writer);
}

double stored_bytes(const Population *population) {
    enum { SAMPLE = 512 };
    size_t sampled = min_size(population->size, SAMPLE), size;
    free(encode_chunk(population->genomes, sampled * population->genome_bytes, &size));
    return ((double)size / (double)sampled + sizeof(double)) * (double)population->size;
}
