#include "base/json.h"
#include "store/codec.h"
#include "store/hdf.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct CheckpointReader {
    char *path;
    hid_t file, datasets[DATASETS];
    json_t *attributes;
    Layout layout;
    CheckpointSpan span;
    int64_t *kept;
};

typedef struct {
    int rank;
    hsize_t size[MAX_RANK];
} Extent;

static bool unless_damaged(const CheckpointReader *reader, bool sound, forage_error *error) {
    return sound || failure(error, "%s is damaged or truncated", reader->path);
}

static hid_t dataset(CheckpointReader *reader, Dataset name) {
    if (!reader->datasets[name])
        reader->datasets[name] = H5Dopen2(reader->file, dataset_names[name], H5P_DEFAULT);
    return reader->datasets[name];
}

/* Rank 0 if the dataset is missing or is not one of ours. */
static Extent extent_of(hid_t data) {
    AUTO_CLOSE hid_t space = H5Dget_space(data);
    Extent extent = {H5Sget_simple_extent_ndims(space), {0, 1, 1}};
    if (extent.rank < 1 || extent.rank > MAX_RANK) return (Extent){0};
    H5Sget_simple_extent_dims(space, extent.size, NULL);
    return extent;
}

/* Reads `count` records, each of `values` values, starting at `first`. */
static bool read_records(hid_t data, hid_t type, size_t first, size_t count, size_t values,
                         void *out) {
    Extent extent = extent_of(data);
    if (first + count > extent.size[0] || extent.size[1] * extent.size[2] != values) return false;
    if (!count) return true;
    const hsize_t start[MAX_RANK] = {first};
    extent.size[0] = count;
    AUTO_CLOSE hid_t in_file = H5Dget_space(data);
    AUTO_CLOSE hid_t in_memory = H5Screate_simple(extent.rank, extent.size, NULL);
    return H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, extent.size, NULL) >= 0 &&
           H5Dread(data, type, in_memory, in_file, H5P_DEFAULT, out) >= 0;
}

static bool open_file(CheckpointReader *reader, forage_error *error) {
    if (access(reader->path, R_OK))
        return bad_input(error, "cannot read %s: %s", reader->path, strerror(errno));
    AUTO_CLOSE hid_t properties = hdf_file_access();
    reader->file = H5Fopen(reader->path, H5F_ACC_RDONLY, properties);
    reader->attributes = reader->file > 0 ? hdf_read_attributes(reader->file) : NULL;
    json_int_t version = json_integer_at(reader->attributes, "format_version");
    if (version > FORMAT_VERSION)
        return bad_input(error,
                         "%s has format version %lld, and this forage reads up to version %d; use "
                         "a newer forage",
                         reader->path, version, FORMAT_VERSION);
    reader->span.file_number = json_integer_at(reader->attributes, "file_number");
    reader->span.first = json_integer_at(reader->attributes, "first_generation");
    reader->span.last = json_integer_at(reader->attributes, "last_generation");
    return unless_damaged(reader, version > 0 && reader->span.first <= reader->span.last, error);
}

CheckpointReader *checkpoint_open(const char *path, forage_error *error) {
    CheckpointReader *reader = allocate(1, sizeof *reader);
    reader->path = formatted("%s", path);
    hdf_lock();
    bool opened = open_file(reader, error);
    hdf_unlock();
    if (opened) return reader;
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
    Extent extent = extent_of(genomes);
    AUTO_CLOSE hid_t type = H5Dget_type(genomes);
    reader->layout = (Layout){extent.size[0], extent.size[1], H5Tget_class(type) == H5T_FLOAT};
    return extent.rank == 2 && extent.size[0] && extent.size[1];
}

static json_t *read_json(CheckpointReader *reader, Dataset name) {
    AUTO_CLOSE hid_t type = H5Dget_type(dataset(reader, name));
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type)) return NULL;
    AUTO_FREE char *text = allocate(H5Tget_size(type) + 1, 1);
    return read_records(dataset(reader, name), type, 0, 1, 1, text) ? json_loads(text, 0, NULL)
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
    hdf_unlock();
    sound = sound && snapshot->settings && snapshot->progress;
    if (!sound) snapshot_free(snapshot);
    return unless_damaged(reader, sound, error);
}

static bool verify_chunk(hid_t data, const hsize_t *offset) {
    hsize_t stored = 0;
    if (H5Dget_chunk_storage_size(data, offset, &stored) < 0 || !stored) return false;
    size_t size = stored;
    AUTO_FREE uint8_t *chunk = reallocate(NULL, size, 1);
    uint32_t skipped_filters;
#if H5_VERSION_GE(2, 0, 0)
    herr_t read = H5Dread_chunk2(data, H5P_DEFAULT, offset, &skipped_filters, chunk, &size);
#else
    herr_t read = H5Dread_chunk(data, H5P_DEFAULT, offset, &skipped_filters, chunk);
#endif
    return read >= 0 && chunk_is_sound(chunk, size);
}

/* Chunks are checked as they lie, which is many times faster than inflating them. */
static bool verify_dataset(hid_t data) {
    Extent extent = extent_of(data);
    AUTO_CLOSE hid_t storage = H5Dget_create_plist(data);
    hsize_t chunk[MAX_RANK] = {1, 1, 1}, offset[MAX_RANK] = {0};
    if (!extent.rank || H5Pget_chunk(storage, extent.rank, chunk) < 0) return false;
    for (; offset[0] < extent.size[0]; offset[0] += chunk[0])
        for (offset[1] = 0; offset[1] < extent.size[1]; offset[1] += chunk[1])
            if (!verify_chunk(data, offset)) return false;
    return true;
}

bool checkpoint_verify(CheckpointReader *reader, forage_error *error) {
    bool sound = true;
    hdf_lock();
    for (Dataset name = 0; name < DATASETS && sound; name++)
        sound = verify_dataset(dataset(reader, name));
    hdf_unlock();
    return unless_damaged(reader, sound, error);
}

bool checkpoint_read_statistics(CheckpointReader *reader, int64_t first_generation, size_t count,
                                Statistics *rows, forage_error *error) {
    hdf_lock();
    hid_t type = hdf_statistics_type();
    H5Tset_size(type, sizeof(Statistics));
    bool sound = read_records(dataset(reader, DATA_HISTORY), type,
                              (size_t)(first_generation - reader->span.first), count, 1, rows);
    hdf_close(&type);
    hdf_unlock();
    return unless_damaged(reader, sound, error);
}

const int64_t *checkpoint_kept(CheckpointReader *reader, size_t *count, forage_error *error) {
    hdf_lock();
    hid_t data = dataset(reader, DATA_GENERATION);
    *count = extent_of(data).size[0];
    reader->kept = reallocate(reader->kept, *count, sizeof *reader->kept);
    bool sound = read_records(data, H5T_NATIVE_INT64, 0, *count, 1, reader->kept);
    hdf_unlock();
    return unless_damaged(reader, sound, error) ? reader->kept : NULL;
}

static bool read_population(CheckpointReader *reader, size_t place, Population *population) {
    if (!read_layout(reader)) return false;
    size_t size = reader->layout.population, genes = reader->layout.genes;
    hid_t gene = hdf_gene_type(reader->layout), real = H5T_NATIVE_DOUBLE;
    *population = population_new(size, genes * H5Tget_size(gene));
    void *genomes = population->genomes, *fitness = population->fitness;
    if (place == NEWEST_POPULATION)
        return read_records(dataset(reader, DATA_STATE_GENOMES), gene, 0, size, genes, genomes) &&
               read_records(dataset(reader, DATA_STATE_FITNESS), real, 0, size, 1, fitness);
    return read_records(dataset(reader, DATA_GENOMES), gene, place, 1, size * genes, genomes) &&
           read_records(dataset(reader, DATA_FITNESS), real, place, 1, size, fitness);
}

bool checkpoint_read_population(CheckpointReader *reader, size_t place, Population *population,
                                forage_error *error) {
    *population = (Population){0};
    hdf_lock();
    bool sound = read_population(reader, place, population);
    hdf_unlock();
    if (!sound) population_free(population);
    return unless_damaged(reader, sound, error);
}
