/* Digests for names and for telling data apart, not for secrets. */
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The low half is enough where 32 bits are. */
uint64_t hash_bytes(const void *bytes, size_t size);

#endif
