#include "base/hash.h"

#include <forage/random.h>
#include <string.h>

enum { CHAINS = 6, FEWEST_ROUNDS = 4 };

static uint64_t mixed(uint64_t key, uint64_t word) {
    return forage_rng_peek((forage_rng){key ^ word}, 0);
}

/* A long genome goes through several chains, so that no step waits for the one before. */
static uint64_t hash_rounds(uint64_t key, const uint8_t *bytes, size_t rounds) {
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

uint64_t hash_bytes(uint64_t key, const void *bytes, size_t size) {
    size_t round_bytes = CHAINS * sizeof key, rounds = size / round_bytes;
    if (rounds < FEWEST_ROUNDS) rounds = 0;
    else key = hash_rounds(key, bytes, rounds);
    for (size_t at = rounds * round_bytes; at < size; at += sizeof key) {
        uint64_t word = 0;
        if (at + sizeof word <= size) memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        else memcpy(&word, (const uint8_t *)bytes + at, size - at);
        key = mixed(key, word);
    }
    return key ? key : 1;
}
