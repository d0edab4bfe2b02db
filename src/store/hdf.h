/* HDF5 plumbing that the writer and the reader share. */
#ifndef STORE_HDF_H
#define STORE_HDF_H

#include "store/checkpoint.h"

#include <forage/toolkit.h>
#include <hdf5.h>
#include <string.h>

enum { MAX_RANK = 3 };

/* HDF5 is seldom built thread-safe: hold the lock over every call into it. */
void hdf_lock(void);
void hdf_unlock(void);

/* The cause of any call that failed since the lock was taken, if it lay with the system and not
 * with the file's content; else NULL. */
const char *hdf_obstacle(void);

/* Closes any kind of identifier when it leaves its scope, which must end before the unlock. */
#define AUTO_CLOSE __attribute__((cleanup(hdf_close)))
void hdf_close(const hid_t *id);

hid_t hdf_file_access(void);
/* With the first `count` gauges, which have those names. */
hid_t hdf_statistics_type(const char *const *gauges, size_t count);
hid_t hdf_array_type(ArrayType type);
hid_t hdf_text_type(size_t bytes);

static inline hid_t hdf_gene_type(Layout layout) {
    return layout.real_genes ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT8;
}

typedef struct {
    int rank; /* 0 if the dataset is missing or is not one of ours */
    hsize_t size[MAX_RANK];
} Extent;
Extent hdf_extent(hid_t data);

/* Reads `count` records, each of `values` values, starting at `first`. */
bool hdf_read_records(hid_t data, hid_t type, size_t first, size_t count, size_t values, void *out);

/* memcpy, without a call for the sizes of numbers. */
static inline void copy_item(void *to, const void *from, size_t size) {
    if (size == 8) memcpy(to, from, 8);
    else if (size == 4) memcpy(to, from, 4);
    else if (size == 1) memcpy(to, from, 1);
    else memcpy(to, from, size);
}

/* The root group's attributes, as a JSON object of integers and strings. */
bool hdf_write_attributes(hid_t file, json_t *attributes);
json_t *hdf_read_attributes(hid_t file);

#endif
