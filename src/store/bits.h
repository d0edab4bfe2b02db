/* Writing deflate's stream of bits (RFC 1951). */
#ifndef STORE_BITS_H
#define STORE_BITS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are written as they lie");

typedef struct {
    uint8_t *at;
    uint64_t pending, used; /* the bits of the byte there, and their number */
} BitWriter;

/* Up to 56 bits, from the lowest up. It touches the next eight bytes. */
static inline void put(BitWriter *writer, uint64_t value, uint64_t bits) {
    writer->pending |= value << writer->used;
    writer->used += bits;
    memcpy(writer->at, &writer->pending, sizeof writer->pending);
    writer->at += writer->used / 8;
    writer->pending >>= writer->used & 56;
    writer->used %= 8;
}

static inline uint8_t *end_of(const BitWriter *writer) { return writer->at + (writer->used > 0); }

/* A Huffman code, of up to eight bits, is written from its highest bit down. */
static inline unsigned reversed(unsigned code, unsigned bits) {
    code = (code & 0x55) << 1 | (code >> 1 & 0x55);
    code = (code & 0x33) << 2 | (code >> 2 & 0x33);
    return ((code & 0x0f) << 4 | code >> 4) >> (8 - bits);
}

enum { END_OF_BLOCK = 256 };

/* Begins the last block, with that many literal and length codes and distance codes (3.2.7). Their
 * lengths follow, each in `bits`, and are among the set `lengths`. */
static inline void put_heading(BitWriter *writer, unsigned symbols, unsigned distances,
                               unsigned lengths, unsigned bits) {
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    put(writer, 1, 1);
    put(writer, 2, 2);
    put(writer, symbols - (END_OF_BLOCK + 1), 5);
    put(writer, distances - 1, 5);
    put(writer, sizeof order - 4, 4);
    for (size_t i = 0; i < sizeof order; i++) put(writer, (lengths >> order[i] & 1) * bits, 3);
}

#endif
