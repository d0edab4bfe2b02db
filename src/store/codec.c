#include "store/codec.h"

#include "store/packing.h"

#include <forage/toolkit.h>
#include <string.h>

#ifdef FORAGE_WITH_ISAL
#include <isa-l/igzip_lib.h>
#define adler32_z isal_adler32
#else
#include <zlib.h>
#endif

enum { CHECKSUM_BYTES = 4 };

/* Fletcher's sums run from 1 to 65535, but for input that is all zeros. */
static uint32_t fold(uint64_t sum) { return sum ? (uint32_t)((sum - 1) % 65535 + 1) : 0; }

/* Whole rounds go in lanes, which the compiler turns into vectors. */
ALSO_FOR_AVX2 static uint32_t fletcher32(const uint8_t *bytes, size_t size) {
    enum { LANES = 16, ROUND_BYTES = 2 * LANES, MOST_ROUNDS = 256 /* before a lane overflows */ };
    uint64_t low = 0, high = 0;
    for (size_t rounds; (rounds = min_size(size / ROUND_BYTES, MOST_ROUNDS));) {
        uint32_t sums[LANES] = {0}, sums_of_sums[LANES] = {0};
        for (size_t round = 0; round < rounds; round++, bytes += ROUND_BYTES, size -= ROUND_BYTES) {
            uint16_t words[LANES];
            memcpy(words, bytes, sizeof words);
            for (size_t lane = 0; lane < LANES; lane++)
                sums_of_sums[lane] += sums[lane] += (uint16_t)(words[lane] << 8 | words[lane] >> 8);
        }
        high += rounds * LANES * low;
        for (size_t lane = 0; lane < LANES; lane++) {
            high += LANES * (uint64_t)sums_of_sums[lane] - lane * sums[lane];
            low += sums[lane];
        }
        low = fold(low), high = fold(high);
    }
    for (size_t i = 0; i < size; i += 2)
        high += low += (uint32_t)(bytes[i] << 8 | (i + 1 < size ? bytes[i + 1] : 0));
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

/* In zlib's wrapping. */
static size_t pack_into(uint8_t *out, const uint8_t *bytes, size_t size) {
    size_t end = 0;
    out[end++] = 0x78;
    out[end++] = 0x01;
    end += pack_blocks(out + end, bytes, size);
    uint32_t checksum = (uint32_t)adler32_z(1, bytes, size);
    for (int i = CHECKSUM_BYTES; i-- > 0;) out[end++] = (uint8_t)(checksum >> 8 * i);
    return end;
}

uint8_t *encode_chunk(uint8_t *bytes, size_t size, Effort effort, size_t *encoded_size) {
    size_t room = size + size / 64 + 1024;
    uint8_t *encoded = reallocate(NULL, room + CHECKSUM_BYTES, 1);
    size_t end = effort == ENCODE_QUICKLY ? pack_into(encoded, bytes, size)
                                          : deflate_into(encoded, room, bytes, size);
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
