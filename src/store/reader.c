#include "base/json.h"
#include "store/inside.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

bool reader_unlock(CheckpointReader *reader, bool succeeded, forage_error *error) {
    const char *obstacle = hdf_obstacle();
    if (obstacle) {
        forage_error_set(error, FORAGE_FAILED, "cannot read %s: %s", reader->path, obstacle);
    } else if (!succeeded) {
        forage_error_set(error, FORAGE_FAILED, "%s is damaged or truncated", reader->path);
        if (reader->damaged) *reader->damaged = true;
    }
    hdf_unlock();
    return succeeded && !obstacle;
}

/* A failure is not remembered: only a fresh attempt says why it failed. */
static hid_t dataset(CheckpointReader *reader, Dataset name) {
    if (reader->datasets[name] <= 0)
        reader->datasets[name] = H5Dopen2(reader->file, dataset_names[name], H5P_DEFAULT);
    return reader->datasets[name];
}

bool reader_has(const CheckpointReader *reader, const char *name) {
    return H5Lexists(reader->file, name, H5P_DEFAULT) > 0;
}

static bool open_file(CheckpointReader *reader) {
    AUTO_CLOSE hid_t properties = hdf_file_access();
    reader->file = H5Fopen(reader->path, H5F_ACC_RDONLY, properties);
    reader->attributes = reader->file > 0 ? hdf_read_attributes(reader->file) : NULL;
    reader->span.file_number = json_integer_at(reader->attributes, "file_number");
    reader->span.first = json_integer_at(reader->attributes, "first_generation");
    reader->span.last = json_integer_at(reader->attributes, "last_generation");
    return json_integer_at(reader->attributes, "format_version") > 0 &&
           reader->span.first <= reader->span.last;
}

static bool check_format(const CheckpointReader *reader, forage_error *error) {
    json_int_t version = json_integer_at(reader->attributes, "format_version");
    return version <= FORMAT_VERSION ||
           bad_input(error,
                     "%s has format version %lld, and this forage reads up to version %d; use a "
                     "newer forage",
                     reader->path, version, FORMAT_VERSION);
}

CheckpointReader *checkpoint_open(const char *path, bool *damaged, forage_error *error) {
    CheckpointReader *reader = allocate(1, sizeof *reader);
    reader->path = formatted("%s", path);
    reader->damaged = damaged;
    hdf_lock();
    if (reader_unlock(reader, open_file(reader), error) && check_format(reader, error))
        return reader;
    checkpoint_close(reader);
    return NULL;
}

void checkpoint_close(CheckpointReader *reader) {
    if (!reader) return;
    hdf_lock();
    for (int i = 0; i < DATASETS; i++) hdf_close(&reader->datasets[i]);
    hdf_close(&reader->file);
    hdf_unlock();
    json_decref(reader->attributes);
    free(reader->kept);
    free(reader->path);
    free(reader);
}

CheckpointSpan checkpoint_span(const CheckpointReader *reader) { return reader->span; }

static bool read_layout(CheckpointReader *reader) {
    hid_t genomes = dataset(reader, DATA_STATE_GENOMES);
    Extent extent = hdf_extent(genomes);
    AUTO_CLOSE hid_t type = H5Dget_type(genomes);
    reader->layout = (Layout){extent.size[0], extent.size[1], H5Tget_class(type) == H5T_FLOAT};
    if (reader_has(reader, dataset_names[DATA_OUTCOMES]))
        reader->layout.outcome_count = hdf_extent(dataset(reader, DATA_STATE_OUTCOMES)).size[1];
    return extent.rank == 2 && extent.size[0] && extent.size[1];
}

static json_t *read_json(CheckpointReader *reader, Dataset name) {
    AUTO_CLOSE hid_t type = H5Dget_type(dataset(reader, name));
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type)) return NULL;
    AUTO_FREE char *text = allocate(H5Tget_size(type) + 1, 1);
    return hdf_read_records(dataset(reader, name), type, 0, 1, 1, text) ? json_parse(text, NULL)
                                                                        : NULL;
}

bool checkpoint_read_snapshot(CheckpointReader *reader, Snapshot *snapshot, forage_error *error) {
    hdf_lock();
    bool sound = read_layout(reader);
    *snapshot = (Snapshot){reader->span.file_number,
                           reader->span.first,
                           reader->span.last,
                           reader->layout,
                           read_json(reader, DATA_SETTINGS),
                           read_json(reader, DATA_PROGRESS),
                           json_incref(reader->attributes)};
    sound = reader_unlock(reader, sound && snapshot->settings && snapshot->progress, error);
    if (!sound) snapshot_free(snapshot);
    return sound;
}

/* The gauges are whatever columns follow those that every history has. */
static hid_t statistics_type_of(hid_t history) {
    AUTO_CLOSE hid_t stored = H5Dget_type(history);
    char *names[MAX_GAUGES];
    size_t count = 0;
    for (; count < MAX_GAUGES && STATISTICS_FIELDS + (int)count < H5Tget_nmembers(stored); count++)
        names[count] = H5Tget_member_name(stored, STATISTICS_FIELDS + (unsigned)count);
    hid_t type = hdf_statistics_type((const char *const *)names, count);
    H5Tset_size(type, sizeof(Statistics));
    while (count) H5free_memory(names[--count]);
    return type;
}

bool checkpoint_read_statistics(CheckpointReader *reader, int64_t first_generation, size_t count,
                                Statistics *rows, forage_error *error) {
    hdf_lock();
    hid_t type = statistics_type_of(dataset(reader, DATA_HISTORY));
    bool sound = hdf_read_records(dataset(reader, DATA_HISTORY), type,
                                  (size_t)(first_generation - reader->span.first), count, 1, rows);
    hdf_close(&type);
    return reader_unlock(reader, sound, error);
}

const int64_t *checkpoint_kept(CheckpointReader *reader, size_t *count, forage_error *error) {
    hdf_lock();
    hid_t data = dataset(reader, DATA_GENERATION);
    *count = hdf_extent(data).size[0];
    reader->kept = reallocate(reader->kept, *count, sizeof *reader->kept);
    bool sound = hdf_read_records(data, H5T_NATIVE_INT64, 0, *count, 1, reader->kept);
    return reader_unlock(reader, sound, error) ? reader->kept : NULL;
}

static bool read_population(CheckpointReader *reader, size_t place, Population *population) {
    if (!read_layout(reader)) return false;
    size_t size = reader->layout.population, genes = reader->layout.genes;
    hid_t gene = hdf_gene_type(reader->layout), real = H5T_NATIVE_DOUBLE;
    size_t outcomes = reader->layout.outcome_count;
    *population = population_like(
        &(Population){.genome_bytes = genes * H5Tget_size(gene), .outcome_count = outcomes}, size);
    const struct {
        hid_t type;
        size_t width;
        void *values;
    } parts[] = {{gene, genes, population->genomes},
                 {real, 1, population->fitness},
                 {real, outcomes, population->outcomes}};
    bool newest = place == NEWEST_POPULATION, sound = true;
    for (Dataset i = 0; i < COUNT_OF(parts) && sound && parts[i].width; i++)
        sound = newest ? hdf_read_records(dataset(reader, DATA_STATE_GENOMES + i), parts[i].type, 0,
                                          size, parts[i].width, parts[i].values)
                       : hdf_read_records(dataset(reader, DATA_GENOMES + i), parts[i].type, place,
                                          1, size * parts[i].width, parts[i].values);
    return sound;
}

bool checkpoint_read_population(CheckpointReader *reader, size_t place, Population *population,
                                forage_error *error) {
    *population = (Population){0};
    hdf_lock();
    bool sound = reader_unlock(reader, read_population(reader, place, population), error);
    if (!sound) population_free(population);
    return sound;
}

bool checkpoint_has(CheckpointReader *reader, const char *name, bool *found, forage_error *error) {
    hdf_lock();
    *found = reader_has(reader, name);
    return reader_unlock(reader, true, error);
}

static bool read_array(const CheckpointReader *reader, const char *group, size_t row,
                       const NamedArray *array) {
    AUTO_FREE char *name = formatted("%s/%s", group, array->name);
    if (!reader_has(reader, group) || !reader_has(reader, name)) return true;
    AUTO_CLOSE hid_t data = H5Dopen2(reader->file, name, H5P_DEFAULT);
    return hdf_read_records(data, hdf_array_type(array->type), row, 1, array->count, array->values);
}

bool checkpoint_read_arrays(CheckpointReader *reader, const char *group, size_t row,
                            const Arrays *arrays, forage_error *error) {
    bool sound = true;
    hdf_lock();
    for (const NamedArray *array = arrays->items; array->name && sound; array++)
        sound = read_array(reader, group, row, array);
    return reader_unlock(reader, sound, error);
}
