#include "store/packing.h"

#include "base/wide.h"
#include "store/bits.h"
#include "store/changes.h"

enum { UNPACKED = 8, MOST_STORED = 65535, STRETCH = 4096 };

/* One code of each length is the end of the block's. */
WIDE static unsigned bits_for(const uint8_t *bytes, size_t size) {
    uint8_t largest = 0;
    for (size_t first = 0; first < size && largest < 15; first += STRETCH)
        for (size_t i = first, end = min_size(first + STRETCH, size); i < end; i++)
            largest = bytes[i] > largest ? bytes[i] : largest;
    return largest < 3 ? 2 : largest < 7 ? 3 : largest < 15 ? 4 : UNPACKED;
}

/* Codes of `bits` for the smallest literals and the end, and no others. Unused length codes fill
 * the heading to a whole number of bytes. */
static void put_code(BitWriter *writer, unsigned bits) {
    enum { SYMBOLS = END_OF_BLOCK + 1 + 4, DISTANCES = 1 };
    put_heading(writer, SYMBOLS, DISTANCES, 1 | 1U << bits, 1);
    for (unsigned symbol = 0; symbol < SYMBOLS + DISTANCES; symbol++)
        put(writer, symbol < (1U << bits) - 1 || symbol == END_OF_BLOCK, 1);
}

typedef uint64_t Words __attribute__((vector_size(32)));

/* A digit is its own code, but a code is written from its highest bit down. */
WIDE_PART uint8_t *pack_words(uint8_t *out, const uint8_t *bytes, size_t count, unsigned bits) {
    for (size_t i = 0; i < count; i++) {
        Words digits, codes = {0};
        memcpy(&digits, bytes + i * sizeof digits, sizeof digits);
        for (unsigned bit = 0; bit < bits; bit++)
            codes |= (digits >> bit & 0x0101010101010101) << (bits - 1 - bit);
        codes = (codes | codes >> (8 - bits)) & 0x00ff00ff00ff00ff;
        codes = (codes | codes >> (16 - 2 * bits)) & 0x0000ffff0000ffff;
        codes |= codes >> (32 - 4 * bits);
        for (size_t word = 0; word < sizeof codes / sizeof codes[0]; word++, out += bits)
            memcpy(out, &(uint32_t){(uint32_t)codes[word]}, sizeof(uint32_t));
    }
    return out;
}

static size_t store_blocks(uint8_t *out, const uint8_t *bytes, size_t size) {
    uint8_t *at = out;
    do {
        uint16_t length = (uint16_t)min_size(size, MOST_STORED);
        size -= length;
        *at++ = size == 0;
        at = mempcpy(at, (uint16_t[]){length, (uint16_t)~length}, 2 * sizeof length);
        at = mempcpy(at, bytes, length);
        bytes += length;
    } while (size);
    return (size_t)(at - out);
}

WIDE static uint8_t *pack_digits(uint8_t *out, const uint8_t *bytes, size_t count, unsigned bits) {
    return bits == 2   ? pack_words(out, bytes, count, 2)
           : bits == 3 ? pack_words(out, bytes, count, 3)
                       : pack_words(out, bytes, count, 4);
}

size_t pack_blocks(uint8_t *out, const uint8_t *bytes, size_t size, size_t period) {
    unsigned bits = bits_for(bytes, min_size(size, STRETCH));
    forage_backend backend = backend_at_most(FORAGE_AVX512);
    size_t written =
        bits < UNPACKED ? KERNEL_FOR(backend, write_changes)(out, bytes, size, period, bits) : 0;
    if (written) return written;
    bits = bits_for(bytes, size);
    if (bits == UNPACKED) return store_blocks(out, bytes, size);
    BitWriter writer = {out};
    put_code(&writer, bits);
    size_t count = size / sizeof(Words);
    writer.at = pack_digits(writer.at, bytes, count, bits);
    for (size_t i = count * sizeof(Words); i < size; i++)
        put(&writer, reversed(bytes[i], bits), bits);
    put(&writer, (1U << bits) - 1, bits);
    return (size_t)(end_of(&writer) - out);
}

size_t packing_room(size_t size) { return size + size / 64 + CHANGES_SLACK; }
