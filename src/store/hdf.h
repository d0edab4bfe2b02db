/* HDF5 plumbing that the writer and the reader share. */
#ifndef STORE_HDF_H
#define STORE_HDF_H

#include "store/checkpoint.h"

#include <hdf5.h>

typedef enum {
    DATA_HISTORY,
    DATA_GENERATION,
    DATA_GENOMES,
    DATA_FITNESS,
    DATA_STATE_GENOMES,
    DATA_STATE_FITNESS,
    DATA_PROGRESS,
    DATA_SETTINGS,
    DATASETS
} Dataset;
extern const char *const dataset_names[DATASETS];

enum { MAX_RANK = 3 };

/* HDF5 is seldom built thread-safe: hold the lock over every call into it. */
void hdf_lock(void);
void hdf_unlock(void);

/* Closes any kind of identifier when it leaves its scope, which must end before the unlock. */
#define AUTO_CLOSE __attribute__((cleanup(hdf_close)))
void hdf_close(const hid_t *id);

hid_t hdf_file_access(void);
hid_t hdf_statistics_type(void);
hid_t hdf_text_type(size_t bytes);

static inline hid_t hdf_gene_type(Layout layout) {
    return layout.real_genes ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT8;
}

/* The root group's attributes, as a JSON object of integers and strings. */
bool hdf_write_attributes(hid_t file, json_t *attributes);
json_t *hdf_read_attributes(hid_t file);

#endif
