/* What is known about calls, by a hash of each. It changes no result, since a result follows from
 * its call: forgetting one costs only the time to play it again. */
#ifndef EVALUATE_QUEUE_CACHE_H
#define EVALUATE_QUEUE_CACHE_H

#include "base/call.h"
#include "base/hash.h"

typedef struct {
    uint8_t *entries;
    size_t count, room;
} CacheTable;

/* Set `value_bytes`, a multiple of 8; the rest starts as zero. */
typedef struct {
    size_t value_bytes;
    CacheTable young, old;
} Cache;

void cache_clear(Cache *cache);

/* Never 0. `genome_key` is hash_bytes of the genome alone. */
uint64_t call_key(const Call *call, uint64_t company, uint64_t genome_key);

/* The key's value, which is zeros at first, and stays in its place until the next call. */
void *cache_at(Cache *cache, uint64_t key);

/* Forgets what nobody has asked for since the last time. */
void cache_age(Cache *cache);

#endif
