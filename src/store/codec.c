#include "store/codec.h"

#include "store/packing.h"
#include "store/sums.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

#ifdef FORAGE_WITH_ISAL
#include <isa-l/igzip_lib.h>
#else
#include <zlib.h>
#endif

enum { CHECKSUM_BYTES = 4 };

#ifdef FORAGE_WITH_ISAL
static size_t deflate_into(uint8_t *out, size_t room, const uint8_t *bytes, size_t size) {
    AUTO_FREE struct isal_zstream *stream = reallocate(NULL, 1, sizeof *stream);
    AUTO_FREE uint8_t *scratch = reallocate(NULL, ISAL_DEF_LVL1_LARGE, 1);
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = scratch;
    stream->level_buf_size = ISAL_DEF_LVL1_LARGE;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    memcpy(&stream->next_in, &bytes, sizeof bytes); /* it only reads them, but lacks the const */
    stream->avail_in = (uint32_t)size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)room;
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}
#else
static size_t deflate_into(uint8_t *out, size_t room, const uint8_t *bytes, size_t size) {
    uLongf written = room;
    return compress2(out, &written, bytes, size, Z_BEST_SPEED) == Z_OK ? written : 0;
}
#endif

/* In zlib's wrapping. */
static size_t pack_into(uint8_t *out, const uint8_t *bytes, size_t size, size_t period) {
    size_t end = 0;
    out[end++] = 0x78;
    out[end++] = 0x01;
    end += pack_blocks(out + end, bytes, size, period);
    uint32_t checksum = adler_sum(bytes, size);
    for (int i = CHECKSUM_BYTES; i-- > 0;) out[end++] = (uint8_t)(checksum >> 8 * i);
    return end;
}

uint8_t *encode_chunk(const uint8_t *bytes, size_t size, size_t period, Effort effort,
                      size_t *length) {
    size_t room = packing_room(size);
    uint8_t *encoded = reallocate(NULL, room + CHECKSUM_BYTES, 1);
    size_t end = effort == ENCODE_QUICKLY ? pack_into(encoded, bytes, size, period)
                                          : deflate_into(encoded, room, bytes, size);
    if (!end) fatal("out of memory while compressing a checkpoint");
    uint32_t checksum = fletcher_sum(encoded, end);
    for (int i = 0; i < CHECKSUM_BYTES; i++) encoded[end++] = (uint8_t)(checksum >> 8 * i);
    *length = end;
    return encoded;
}

size_t encoded_size(const uint8_t *bytes, size_t size, size_t period, Effort effort) {
    size_t length;
    free(encode_chunk(bytes, size, period, effort, &length));
    return length;
}

bool chunk_is_sound(const uint8_t *encoded, size_t size) {
    if (size < CHECKSUM_BYTES) return false;
    uint32_t stored = 0;
    for (size_t i = 1; i <= CHECKSUM_BYTES; i++) stored = stored << 8 | encoded[size - i];
    return stored == fletcher_sum(encoded, size - CHECKSUM_BYTES);
}
