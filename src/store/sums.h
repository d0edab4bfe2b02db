/* The checksums of a chunk: zlib's of its bytes, and HDF5's of what those are encoded as. */
#ifndef STORE_SUMS_H
#define STORE_SUMS_H

#include <stddef.h>
#include <stdint.h>

uint32_t adler_sum(const uint8_t *bytes, size_t size);
uint32_t fletcher_sum(const uint8_t *bytes, size_t size);

#endif
