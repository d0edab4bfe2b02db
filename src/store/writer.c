#include "base/json.h"
#include "base/maths.h"
#include "store/codec.h"
#include "store/inside.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const dataset_names[DATASETS] = {
    "history",       "generation",    "genomes",        "fitness",        "outcomes",
    "state/genomes", "state/fitness", "state/outcomes", "state/progress", "settings"};

enum { GROWING = DATA_OUTCOMES + 1, SMALL_RECORDS_PER_CHUNK = 1024 };

static void add_table(CheckpointWriter *writer, Dataset name, hid_t type, int rank,
                      const size_t *record, size_t most) {
    writer->tables[name] =
        table_create(&writer->file, dataset_names[name], type, rank, record, most);
}

CheckpointWriter *writer_new(const char *path) {
    CheckpointWriter *writer = allocate(1, sizeof *writer);
    writer->path = formatted("%s", path);
    writer->temporary = temporary_path(path);
    writer->table_count = DATASETS;
    hdf_lock();
    hid_t access = hdf_file_access();
    errno = 0;
    writer->file.id = H5Fcreate(writer->temporary, H5F_ACC_EXCL, H5P_DEFAULT, access);
    note_outcome(&writer->file, writer->file.id >= 0);
    hdf_close(&access);
    hdf_unlock();
    return writer;
}

CheckpointWriter *checkpoint_begin(const char *path, Layout layout, const char *const *gauges) {
    CheckpointWriter *writer = writer_new(path);
    writer->layout = layout;
    writer->gauges = gauges;
    hdf_lock();
    const size_t genomes[] = {layout.population, layout.genes};
    const size_t outcomes[] = {layout.population, layout.outcome_count};
    add_table(writer, DATA_GENERATION, H5T_NATIVE_INT64, 1, NULL, SMALL_RECORDS_PER_CHUNK);
    add_table(writer, DATA_GENOMES, hdf_gene_type(layout), 3, genomes, SIZE_MAX);
    add_table(writer, DATA_FITNESS, H5T_NATIVE_DOUBLE, 2, genomes, SIZE_MAX);
    if (layout.outcome_count)
        add_table(writer, DATA_OUTCOMES, H5T_NATIVE_DOUBLE, 3, outcomes, SIZE_MAX);
    hdf_unlock();
    return writer;
}

static void create_history(CheckpointWriter *writer) {
    size_t count = 0;
    while (writer->gauges && writer->gauges[count]) count++;
    hdf_lock();
    hid_t type = hdf_statistics_type(writer->gauges, count);
    add_table(writer, DATA_HISTORY, type, 1, NULL, SMALL_RECORDS_PER_CHUNK);
    hdf_close(&type);
    hdf_unlock();
}

void checkpoint_add_statistics(CheckpointWriter *writer, const Statistics *statistics) {
    if (!writer->tables[DATA_HISTORY].name) create_history(writer);
    table_add(&writer->tables[DATA_HISTORY], statistics, 1);
}

/* A dataset's records are all of one size, and that much would be read from what is added. */
static bool fits(CheckpointWriter *writer, const Population *population) {
    Layout layout = writer->layout;
    if (population->size != layout.population ||
        population->outcome_count != layout.outcome_count ||
        population->genome_bytes != layout.genes * (layout.real_genes ? sizeof(double) : 1))
        writer->misfit = "the population";
    return !writer->misfit;
}

void checkpoint_add_population(CheckpointWriter *writer, int64_t generation,
                               const Population *population, int threads) {
    if (!fits(writer, population)) return;
    table_add(&writer->tables[DATA_GENERATION], &generation, 1);
    table_lend(&writer->tables[DATA_GENOMES], population->genomes, 1, threads);
    table_lend(&writer->tables[DATA_FITNESS], population->fitness, 1, threads);
    if (writer->layout.outcome_count)
        table_lend(&writer->tables[DATA_OUTCOMES], population->outcomes, 1, threads);
}

static Table *table_for(CheckpointWriter *writer, const char *group, const NamedArray *array) {
    AUTO_FREE char *name = formatted("%s/%s", group, array->name);
    for (size_t i = DATASETS; i < writer->table_count; i++)
        if (!strcmp(writer->tables[i].name, name)) return &writer->tables[i];
    size_t rows = strcmp(group, KEPT_SEARCH) ? 1 : SMALL_RECORDS_PER_CHUNK;
    Table *table = &writer->tables[writer->table_count++];
    hdf_lock();
    *table = table_create(&writer->file, name, hdf_array_type(array->type), 2, &array->count, rows);
    table->is_settled = rows == 1;
    hdf_unlock();
    return table;
}

void checkpoint_add_arrays(CheckpointWriter *writer, const char *group, const Arrays *arrays,
                           int threads) {
    for (const NamedArray *array = arrays->items; array->name; array++) {
        if (!array->count) continue;
        Table *table = table_for(writer, group, array);
        if (table->record_bytes == array_bytes(array)) table_add(table, array->values, threads);
        else writer->misfit = "the search's state";
    }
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
    if (writer->misfit)
        return failure(error, "cannot write %s: %s changed its size", writer->path, writer->misfit);
    if (writer->file.failure) explain_failed_write(writer->path, writer->file.failure, error);
    return !writer->file.failure;
}

double checkpoint_bytes(const CheckpointWriter *writer) { return writer->file.bytes; }

static double stored_record_bytes(const Table *table) {
    return (double)table->record_bytes * (table->shrinkage > 0 ? table->shrinkage : 1);
}

double checkpoint_statistics_bytes(const CheckpointWriter *writer) {
    return stored_record_bytes(&writer->tables[DATA_HISTORY]);
}

double checkpoint_population_bytes(const CheckpointWriter *writer, const Population *newest) {
    const Table *genomes = &writer->tables[DATA_GENOMES];
    double bytes = genomes->shrinkage > 0 ? stored_record_bytes(genomes) +
                                                stored_record_bytes(&writer->tables[DATA_FITNESS]) +
                                                stored_record_bytes(&writer->tables[DATA_OUTCOMES])
                                          : stored_bytes(newest);
    for (size_t i = DATASETS; i < writer->table_count; i++)
        bytes += stored_record_bytes(&writer->tables[i]);
    return bytes;
}

static void add_json(CheckpointWriter *writer, Dataset name, const json_t *value) {
    AUTO_FREE char *text = json_line(value);
    hdf_lock();
    hid_t type = hdf_text_type(strlen(text) + 1);
    add_table(writer, name, type, 1, NULL, 1);
    writer->tables[name].is_settled = true;
    hdf_close(&type);
    hdf_unlock();
    table_add(&writer->tables[name], text, 1);
}

static void add_newest(CheckpointWriter *writer, const Population *newest) {
    const Layout *layout = &writer->layout;
    hdf_lock();
    add_table(writer, DATA_STATE_GENOMES, hdf_gene_type(*layout), 2, &layout->genes, newest->size);
    add_table(writer, DATA_STATE_FITNESS, H5T_NATIVE_DOUBLE, 1, NULL, newest->size);
    if (layout->outcome_count)
        add_table(writer, DATA_STATE_OUTCOMES, H5T_NATIVE_DOUBLE, 2, &layout->outcome_count,
                  newest->size);
    hdf_unlock();
    const void *parts[] = {newest->genomes, newest->fitness, newest->outcomes};
    for (size_t i = 0; i < (layout->outcome_count ? 3U : 2U); i++) {
        Table *table = &writer->tables[DATA_STATE_GENOMES + i];
        table->effort = writer->tables[DATA_GENOMES + i].effort;
        table->is_settled = true;
        table_lend(table, parts[i], newest->size, 1);
    }
}

static void add_snapshot(CheckpointWriter *writer, const Snapshot *snapshot) {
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
    for (size_t i = 0; i < writer->table_count; i++) table_close(&writer->tables[i]);
    if (writer->file.id > 0) note_outcome(&writer->file, H5Fclose(writer->file.id) >= 0);
    writer->file.id = H5I_INVALID_HID;
    hdf_unlock();
}

bool checkpoint_seal(CheckpointWriter *writer, const Snapshot *snapshot, const Population *newest,
                     int threads, forage_error *error) {
    if (fits(writer, newest)) add_newest(writer, newest);
    add_snapshot(writer, snapshot);
    return writer_publish(writer, KEEP_EXISTING, threads, error);
}

bool writer_publish(CheckpointWriter *writer, Publishing how, int threads, forage_error *error) {
    for (size_t i = 0; i < writer->table_count; i++) table_flush(&writer->tables[i], threads);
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

/* Where the quick encoder does well, a run nearly always takes it. */
double stored_bytes(const Population *population) {
    enum { SAMPLE = 512 };
    size_t sampled = min_size(population->size, SAMPLE), period = population->genome_bytes;
    size_t raw = sampled * period,
           size = encoded_size(population->genomes, raw, period, ENCODE_QUICKLY);
    if (size > raw / 4) size = encoded_size(population->genomes, raw, period, ENCODE_TIGHTLY);
    size_t results = (1 + population->outcome_count) * sizeof(double);
    return ((double)size / (double)sampled + (double)results) * (double)population->size;
}
