/* Only for the names and files that releases have stored by it. Anything new uses base/hash.h. */
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* Adler-32 in the high half, and CRC-32 in the low. */
uint64_t adler_and_crc(const void *bytes, size_t size);

#endif
