#include "store/packing.h"

#include <forage/toolkit.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are written as they lie");

enum { UNPACKED = 8, END_OF_BLOCK = 256, MOST_STORED = 65535 };

/* One code of each length is the end of the block's. */
ALSO_FOR_AVX2 static unsigned bits_for(const uint8_t *bytes, size_t size) {
    enum { STRETCH = 4096 };
    uint8_t largest = 0;
    for (size_t first = 0; first < size && largest < 15; first += STRETCH)
        for (size_t i = first, end = min_size(first + STRETCH, size); i < end; i++)
            largest = bytes[i] > largest ? bytes[i] : largest;
    return largest < 3 ? 2 : largest < 7 ? 3 : largest < 15 ? 4 : UNPACKED;
}

double packed_share(const uint8_t *bytes, size_t size) { return bits_for(bytes, size) / 8.0; }

typedef struct {
    uint8_t *at;
    unsigned used; /* bits of the byte there */
} BitWriter;

static void put(BitWriter *writer, unsigned value, unsigned bits) {
    for (unsigned bit = 0; bit < bits; bit++) {
        if (!writer->used) *writer->at = 0;
        *writer->at |= (uint8_t)((value >> bit & 1) << writer->used);
        writer->used = (writer->used + 1) % 8;
        writer->at += !writer->used;
    }
}

/* The last block, with codes of `bits` for the smallest literals and the end, and no others (RFC
 * 1951, 3.2.7). Unused length codes fill it to a whole number of bytes. */
static void put_heading(BitWriter *writer, unsigned bits) {
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    enum { FILLING = 4, DISTANCES = 1 };
    put(writer, 1, 1);
    put(writer, 2, 2);
    put(writer, FILLING, 5);
    put(writer, DISTANCES - 1, 5);
    put(writer, COUNT_OF(order) - 4, 4);
    for (size_t i = 0; i < COUNT_OF(order); i++) put(writer, order[i] == 0 || order[i] == bits, 3);
    for (unsigned symbol = 0; symbol <= END_OF_BLOCK + FILLING + DISTANCES; symbol++)
        put(writer, symbol < (1U << bits) - 1 || symbol == END_OF_BLOCK, 1);
}

typedef uint64_t Words __attribute__((vector_size(32)));

/* A digit is its own code, but a code is written from its highest bit down. */
__attribute__((always_inline)) static inline uint8_t *pack_words(uint8_t *out, const uint8_t *bytes,
                                                                 size_t count, unsigned bits) {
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

ALSO_FOR_AVX2 static uint8_t *pack_digits(uint8_t *out, const uint8_t *bytes, size_t count,
                                          unsigned bits) {
    return bits == 2   ? pack_words(out, bytes, count, 2)
           : bits == 3 ? pack_words(out, bytes, count, 3)
                       : pack_words(out, bytes, count, 4);
}

size_t pack_blocks(uint8_t *out, const uint8_t *bytes, size_t size) {
    unsigned bits = bits_for(bytes, size);
    if (bits == UNPACKED) return store_blocks(out, bytes, size);
    BitWriter writer = {out, 0};
    put_heading(&writer, bits);
    size_t count = size / sizeof(Words);
    writer.at = pack_digits(writer.at, bytes, count, bits);
    for (size_t i = count * sizeof(Words); i < size; i++)
        for (unsigned bit = bits; bit-- > 0;) put(&writer, bytes[i] >> bit, 1);
    put(&writer, ~0U, bits);
    return (size_t)(writer.at - out) + (writer.used > 0);
}
