/* A 64-bit hash, for tables and for telling data apart: SplitMix64's mixer, chained over the words.
 * It is not cryptographic. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Goes on from an earlier hash, or from 0. The result is never 0, and all its bits are well mixed.
 * Zeros that fill up the last eight bytes do not change it, so start from the size where that
 * varies. Runs store the hashes of genomes and of a simulator's files, so it must not change. */
uint64_t hash_bytes(uint64_t key, const void *bytes, size_t size);

#endif
