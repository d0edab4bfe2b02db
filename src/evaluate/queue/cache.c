#include "evaluate/queue/cache.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 1024 };

uint64_t call_key(const Call *call, uint64_t company, uint64_t genome_key) {
    const uint64_t game[] = {call->stream.seed, call->stream.label, call->number, company};
    return hash_bytes(genome_key, game, sizeof game);
}

/* An entry is a key, or 0, and then its value. Returns the key's, or the free one for it. */
static uint64_t *entry_for(const CacheTable *table, size_t entry_bytes, uint64_t key) {
    for (size_t place = key;; place++) {
        uint64_t *entry = (uint64_t *)(table->entries + (place & (table->room - 1)) * entry_bytes);
        if (*entry == key || !*entry) return entry;
    }
}

static void grow(CacheTable *table, size_t entry_bytes) {
    size_t room = max_size(2 * table->room, FIRST_ROOM);
    CacheTable larger = {allocate(room, entry_bytes), table->count, room};
    for (size_t place = 0; place < table->room; place++) {
        const uint64_t *entry = (const uint64_t *)(table->entries + place * entry_bytes);
        if (*entry) memcpy(entry_for(&larger, entry_bytes, *entry), entry, entry_bytes);
    }
    free(table->entries);
    *table = larger;
}

void *cache_at(Cache *cache, uint64_t key) {
    size_t entry_bytes = sizeof key + cache->value_bytes;
    if (4 * cache->young.count >= 3 * cache->young.room) grow(&cache->young, entry_bytes);
    uint64_t *entry = entry_for(&cache->young, entry_bytes, key);
    if (*entry) return entry + 1;
    if (cache->old.count) memcpy(entry, entry_for(&cache->old, entry_bytes, key), entry_bytes);
    *entry = key;
    cache->young.count++;
    return entry + 1;
}

void cache_age(Cache *cache) {
    CacheTable spare = cache->old;
    cache->old = cache->young;
    cache->young = (CacheTable){spare.entries, 0, spare.room};
    if (spare.room) memset(spare.entries, 0, spare.room * (sizeof(uint64_t) + cache->value_bytes));
}

void cache_clear(Cache *cache) {
    free(cache->young.entries);
    free(cache->old.entries);
    *cache = (Cache){cache->value_bytes};
}
