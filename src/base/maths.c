#include "base/maths.h"

#include <forage/random.h>
#include <string.h>

uint64_t hash_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * FORAGE_RNG_STRIDE;
    }
    for (word = 0; size; size--) word = word << 8 | *next++;
    return forage_rng_peek((forage_rng){hash}, word);
}
