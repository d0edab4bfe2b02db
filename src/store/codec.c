#include "store/codec.h"

#include <forage/toolkit.h>

#ifdef FORAGE_WITH_ISAL
#include <isa-l/igzip_lib.h>
#else
#include <zlib.h>
#endif

enum { CHECKSUM_BYTES = 4 };

/* Fletcher's sums run from 1 to 65535, but for input that is all zeros. */
static uint32_t fold(uint64_t sum) { return sum ? (uint32_t)((sum - 1) % 65535 + 1) : 0; }

static uint32_t fletcher32(const uint8_t *bytes, size_t size) {
    enum { BLOCK = 1 << 20 }; /* short enough that the sums cannot overflow */
    uint64_t low = 0, high = 0;
    for (size_t i = 0; size - i >= 2; low = fold(low), high = fold(high))
        for (size_t end = size - i > BLOCK ? i + BLOCK : size - 1; i < end; i += 2)
            high += low += (uint32_t)(bytes[i] << 8 | bytes[i + 1]);
    if (size % 2) high += low += (uint32_t)(bytes[size - 1] << 8);
    return fold(high) << 16 | fold(low);
}

#ifdef FORAGE_WITH_ISAL
static size_t deflate_into(uint8_t *out, size_t room, uint8_t *bytes, size_t size) {
    AUTO_FREE struct isal_zstream *stream = reallocate(NULL, 1, sizeof *stream);
    AUTO_FREE uint8_t *scratch = reallocate(NULL, ISAL_DEF_LVL1_LARGE, 1);
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = scratch;
    stream->level_buf_size = ISAL_DEF_LVL1_LARGE;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)room;
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}
#else
static size_t deflate_into(uint8_t *out, size_t room, uint8_t *bytes, size_t size) {
    uLongf written = room;
    return compress2(out, &written, bytes, size, Z_BEST_SPEED) == Z_OK ? written : 0;
}
#endif

uint8_t *encode_chunk(uint8_t *bytes, size_t size, size_t *encoded_size) {
    size_t room = size + size / 64 + 1024;
    uint8_t *encoded = reallocate(NULL, room + CHECKSUM_BYTES, 1);
    size_t end = deflate_into(encoded, room, bytes, size);
    if (!end) fatal("out of memory while compressing a checkpoint");
    uint32_t checksum = fletcher32(encoded, end);
    for (int i = 0; i < CHECKSUM_BYTES; i++) encoded[end++] = (uint8_t)(checksum >> 8 * i);
    *encoded_size = end;
    return encoded;
}

bool chunk_is_sound(const uint8_t *encoded, size_t size) {
    if (size < CHECKSUM_BYTES) return false;
    uint32_t stored = 0;
    for (size_t i = 1; i <= CHECKSUM_BYTES; i++) stored = stored << 8 | encoded[size - i];
    return stored == fletcher32(encoded, size - CHECKSUM_BYTES);
}
