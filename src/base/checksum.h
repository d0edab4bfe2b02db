/* Digests for names and for telling data apart, not for secrets. */
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The low half is enough where 32 bits are. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* A key, never 0, from another or 0 and some bytes. All its bits are well mixed. The record stores
 * those of genomes. */
uint64_t key_with(uint64_t key, const void *bytes, size_t size);

#endif
