#include "evaluate/queue/cache.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 1024, CHAINS = 6, FEWEST_ROUNDS = 4 };

static uint64_t mixed(uint64_t key, uint64_t word) {
    return forage_rng_peek((forage_rng){key ^ word}, 0);
}

/* A long genome goes through several chains, so that no step waits for the one before. */
static uint64_t key_with_rounds(uint64_t key, const uint8_t *bytes, size_t rounds) {
    uint64_t chains[CHAINS] = {0}, word;
    for (size_t round = 0; round < rounds; round++)
#pragma GCC unroll 8
        for (size_t i = 0; i < CHAINS; i++, bytes += sizeof word) {
            memcpy(&word, bytes, sizeof word);
            chains[i] = mixed(chains[i], word);
        }
    for (size_t i = 0; i < CHAINS; i++) key = mixed(key, chains[i]);
    return key;
}

uint64_t key_with(uint64_t key, const void *bytes, size_t size) {
    size_t round_bytes = CHAINS * sizeof key, rounds = size / round_bytes;
    if (rounds < FEWEST_ROUNDS) rounds = 0;
    else key = key_with_rounds(key, bytes, rounds);
    for (size_t at = rounds * round_bytes; at < size; at += sizeof key) {
        uint64_t word = 0;
        if (at + sizeof word <= size) memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        else memcpy(&word, (const uint8_t *)bytes + at, size - at);
        key = mixed(key, word);
    }
    return key ? key : 1;
}

uint64_t call_key(const Call *call, uint64_t company, size_t genome_bytes) {
    const uint64_t game[] = {call->stream.seed, call->stream.label, call->number, company};
    return key_with(key_with(0, game, sizeof game), call->genome, genome_bytes);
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
