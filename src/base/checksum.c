#include "base/checksum.h"

#include <zlib.h>

uint64_t adler_and_crc(const void *bytes, size_t size) {
    return (uint64_t)adler32_z(1, bytes, size) << 32 | crc32_z(0, bytes, size);
}
