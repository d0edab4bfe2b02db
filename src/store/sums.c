#include "store/sums.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <string.h>

/* The sum of the words, and the sum of that sum after each word. */
typedef struct {
    uint64_t low, high;
} Sums;

/* Fletcher's sums run from 1 to the modulus, but for input that is all zeros. */
static uint64_t fold(uint64_t sum, uint64_t modulus) { return sum ? (sum - 1) % modulus + 1 : 0; }

/* Over words of one or two bytes. Whole rounds go in lanes, which the compiler turns into vectors.
 */
WIDE_PART Sums add_words(Sums total, const uint8_t *bytes, size_t size, size_t word_bytes,
                         uint64_t modulus) {
    enum { LANES = 16, ROUND_BYTES = 4 * LANES, MOST_ROUNDS = 256 /* before a lane overflows */ };
    const size_t per_lane = 4 / word_bytes, words = LANES * per_lane;
    for (size_t rounds; (rounds = min_size(size / ROUND_BYTES, MOST_ROUNDS));) {
        uint32_t sums[4][LANES] = {{0}}, sums_of_sums[4][LANES] = {{0}};
        for (size_t round = 0; round < rounds; round++, bytes += ROUND_BYTES, size -= ROUND_BYTES)
#pragma GCC unroll 4
            for (size_t word = 0; word < per_lane; word++)
#pragma GCC unroll 1
                for (size_t lane = 0; lane < LANES; lane++) {
                    uint32_t four;
                    memcpy(&four, bytes + 4 * lane, 4);
                    sums_of_sums[word][lane] += sums[word][lane] +=
                        four >> 8 * word_bytes * word & ((1U << 8 * word_bytes) - 1);
                }
        total.high += rounds * words * total.low;
        for (size_t word = 0; word < per_lane; word++)
            for (size_t lane = 0; lane < LANES; lane++) {
                total.high +=
                    words * sums_of_sums[word][lane] - (per_lane * lane + word) * sums[word][lane];
                total.low += sums[word][lane];
            }
        total = (Sums){fold(total.low, modulus), fold(total.high, modulus)};
    }
    for (size_t i = 0; i < size; i += word_bytes)
        total.high += total.low +=
            bytes[i] + (word_bytes == 2 && i + 1 < size ? 256U * bytes[i + 1] : 0);
    return (Sums){fold(total.low, modulus), fold(total.high, modulus)};
}

enum { ADLER_MODULUS = 65521, FLETCHER_MODULUS = 65535 };

WIDE static Sums add_bytes(const uint8_t *bytes, size_t size) {
    return add_words((Sums){1, 0}, bytes, size, 1, ADLER_MODULUS);
}

WIDE static Sums add_pairs(const uint8_t *bytes, size_t size) {
    return add_words((Sums){0, 0}, bytes, size, 2, FLETCHER_MODULUS);
}

uint32_t adler_sum(const uint8_t *bytes, size_t size) {
    Sums sums = add_bytes(bytes, size);
    return (uint32_t)(sums.high % ADLER_MODULUS << 16 | sums.low % ADLER_MODULUS);
}

/* HDF5's words have their high byte first. Under this modulus that only swaps the sums' bytes. */
uint32_t fletcher_sum(const uint8_t *bytes, size_t size) {
    Sums sums = add_pairs(bytes, size);
    return __builtin_bswap32((uint32_t)(sums.low << 16 | sums.high));
}
