#include "store/codec.h"
#include "store/inside.h"

#include <forage/toolkit.h>
#include <stdlib.h>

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

/* What a user added may be stored in any way, but forage ends its own filters with the checksum. */
static bool has_checksums(hid_t storage) {
    int filters = H5Pget_nfilters(storage);
    return filters > 0 && H5Pget_filter2(storage, (unsigned)filters - 1, NULL, NULL, NULL, 0, NULL,
                                         NULL) == H5Z_FILTER_FLETCHER32;
}

/* Chunks are checked while still compressed, which is many times faster than inflating them. */
static bool verify_dataset(hid_t data) {
    Extent extent = hdf_extent(data);
    AUTO_CLOSE hid_t storage = H5Dget_create_plist(data);
    if (storage < 0) return false;
    if (!extent.rank || !has_checksums(storage)) return true;
    hsize_t chunk[MAX_RANK] = {1, 1, 1}, offset[MAX_RANK] = {0};
    if (H5Pget_chunk(storage, extent.rank, chunk) < 0) return false;
    for (; offset[0] < extent.size[0]; offset[0] += chunk[0])
        for (offset[1] = 0; offset[1] < extent.size[1]; offset[1] += chunk[1])
            if (!verify_chunk(data, offset)) return false;
    return true;
}

static herr_t verify_object(hid_t file, const char *name, const H5L_info_t *link, void *context) {
    (void)context;
    if (link->type != H5L_TYPE_HARD) return 0;
    AUTO_CLOSE hid_t object = H5Oopen(file, name, H5P_DEFAULT);
    return object >= 0 && (H5Iget_type(object) != H5I_DATASET || verify_dataset(object)) ? 0 : -1;
}

bool checkpoint_verify(CheckpointReader *reader, forage_error *error) {
    hdf_lock();
    bool sound = H5Lvisit(reader->file, H5_INDEX_NAME, H5_ITER_NATIVE, verify_object, NULL) >= 0;
    return reader_unlock(reader, sound, error);
}
