#include "base/checksum.h"

#include <zlib.h>

uint64_t hash_bytes(const void *bytes, size_t size) {
    return (uint64_t)adler32_z(1, bytes, size) << 32 | crc32_z(0, bytes, size);
}
