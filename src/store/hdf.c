#include "store/hdf.h"

#include "base/json.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char obstacle[200]; /* guarded by the lock */

void store_start(void) {
    /* Sealed files need no flock, which many NFS and Lustre mounts refuse. */
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    /* After a failed write, HDF5's own exit handler crashes. */
    H5dont_atexit();
}

bool store_check(forage_error *error) {
    hdf_lock();
    bool inflates = H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0;
    hdf_unlock();
    return inflates ||
           failure(error, "this HDF5 was built without deflate (zlib), which checkpoints "
                          "need; load or build one that has it");
}

/* HDF5 has no code for a system call's failure: it puts the errno in its words. */
static herr_t look_for_obstacle(unsigned depth, const H5E_error2_t *frame, void *context) {
    (void)depth, (void)context;
    const char *words = frame->desc ? frame->desc : "", *number = strstr(words, "errno = ");
    const char *found = NULL;
    if (number) found = strerror((int)strtol(number + strlen("errno = "), NULL, 10));
    else if (strstr(words, "already open"))
        found = "another program, such as h5py, has it open for writing; close that, or if it has "
                "died, run h5clear -s on the file";
    else if (strstr(words, "is not registered") || strstr(words, "memory allocation failed"))
        found = words;
    if (found && !*obstacle) snprintf(obstacle, sizeof obstacle, "%s", found);
    return 0;
}

static herr_t note_failure(hid_t stack, void *context) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, look_for_obstacle, context);
}

void hdf_lock(void) {
    pthread_mutex_lock(&lock);
    *obstacle = '\0';
    errno = 0;
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL); /* per thread, in thread-safe builds */
}

/* Some of HDF5's paths drop a failed read from its stack, and leave only the errno. */
const char *hdf_obstacle(void) {
    static const int causes[] = {EIO,       ESTALE, ETIMEDOUT, ENOTCONN, ESHUTDOWN,
                                 EREMOTEIO, ENXIO,  ENODEV,    ENOMEM};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (errno == causes[i]) return strerror(errno);
    return *obstacle ? obstacle : NULL;
}

void hdf_unlock(void) { pthread_mutex_unlock(&lock); }

void hdf_close(const hid_t *id) {
    if (*id > 0) H5Idec_ref(*id);
}

void snapshot_free(Snapshot *snapshot) {
    json_decref(snapshot->settings);
    json_decref(snapshot->progress);
    json_decref(snapshot->origin);
    *snapshot = (Snapshot){0};
}

hid_t hdf_file_access(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access); /* whose handle is a file descriptor, whatever HDF5_DRIVER says */
    /* The 1.10 format has a checksum on all its metadata. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    /* A small cache of fixed size keeps memory flat however long the file grows. */
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(access, &cache);
    cache.set_initial_size = true;
    cache.initial_size = cache.min_size = cache.max_size = 128 << 10;
    H5Pset_mdc_config(access, &cache);
    return access;
}

hid_t hdf_statistics_type(const char *const *gauges, size_t count) {
    hid_t type = H5Tcreate(H5T_COMPOUND, offsetof(Statistics, gauges) + count * sizeof(double));
    for (size_t i = 0; i < STATISTICS_FIELDS; i++) {
        const StatisticsField *field = &statistics_fields[i];
        H5Tinsert(type, field->name, field->offset,
                  field->type == FIELD_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
    }
    for (size_t i = 0; i < count; i++)
        H5Tinsert(type, gauges[i], offsetof(Statistics, gauges) + i * sizeof(double),
                  H5T_NATIVE_DOUBLE);
    return type;
}

hid_t hdf_array_type(ArrayType type) {
    return type == ARRAY_BYTES      ? H5T_NATIVE_UINT8
           : type == ARRAY_INTEGERS ? H5T_NATIVE_INT64
                                    : H5T_NATIVE_DOUBLE;
}

Extent hdf_extent(hid_t data) {
    AUTO_CLOSE hid_t space = H5Dget_space(data);
    Extent extent = {H5Sget_simple_extent_ndims(space), {0, 1, 1}};
    if (extent.rank < 1 || extent.rank > MAX_RANK) return (Extent){0};
    H5Sget_simple_extent_dims(space, extent.size, NULL);
    return extent;
}

bool hdf_read_records(hid_t data, hid_t type, size_t first, size_t count, size_t values,
                      void *out) {
    Extent extent = hdf_extent(data);
    if (first + count > extent.size[0] || extent.size[1] * extent.size[2] != values) return false;
    if (!count) return true;
    const hsize_t start[MAX_RANK] = {first};
    extent.size[0] = count;
    AUTO_CLOSE hid_t in_file = H5Dget_space(data);
    AUTO_CLOSE hid_t in_memory = H5Screate_simple(extent.rank, extent.size, NULL);
    return H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, extent.size, NULL) >= 0 &&
           H5Dread(data, type, in_memory, in_file, H5P_DEFAULT, out) >= 0;
}

/* Of fixed length: HDF5 keeps variable-length strings in a heap that has no checksum. */
hid_t hdf_text_type(size_t bytes) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, bytes);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

bool hdf_write_attributes(hid_t file, json_t *attributes) {
    AUTO_CLOSE hid_t scalar = H5Screate(H5S_SCALAR);
    const char *name;
    json_t *value;
    json_object_foreach (attributes, name, value) {
        const char *text = json_string_value(value);
        int64_t number = json_integer_value(value);
        AUTO_CLOSE hid_t type = text ? hdf_text_type(strlen(text) + 1) : H5Tcopy(H5T_NATIVE_INT64);
        AUTO_CLOSE hid_t attribute = H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT);
        if (H5Awrite(attribute, type, text ? (const void *)text : &number) < 0) return false;
    }
    return true;
}

/* Attributes of other kinds, which a user may have added, are passed over. */
static herr_t read_attribute(hid_t file, const char *name, const H5A_info_t *info, void *object) {
    (void)info;
    AUTO_CLOSE hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
    AUTO_CLOSE hid_t type = H5Aget_type(attribute);
    AUTO_CLOSE hid_t space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) != 1) return 0;
    int64_t number;
    if (H5Tget_class(type) == H5T_INTEGER && H5Aread(attribute, H5T_NATIVE_INT64, &number) >= 0)
        return json_object_set_new(object, name, json_integer(number));
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type)) return 0;
    AUTO_FREE char *text = allocate(H5Tget_size(type) + 1, 1);
    return H5Aread(attribute, type, text) < 0 ? -1
                                              : json_object_set_new(object, name, json_label(text));
}

json_t *hdf_read_attributes(hid_t file) {
    json_auto_t *object = json_object();
    bool read = H5Aiterate2(file, H5_INDEX_NAME, H5_ITER_INC, NULL, read_attribute, object) >= 0;
    return read ? json_incref(object) : NULL;
}
