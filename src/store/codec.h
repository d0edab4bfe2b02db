/* HDF5's deflate and Fletcher-32 filters, run outside HDF5 so that threads can share the work. */
#ifndef STORE_CODEC_H
#define STORE_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { ENCODE_TIGHTLY, ENCODE_QUICKLY } Effort;

/* The chunk's bytes as the file stores them. `period` is the bytes of a row. The caller frees it.
 */
uint8_t *encode_chunk(const uint8_t *bytes, size_t size, size_t period, Effort effort,
                      size_t *length);

size_t encoded_size(const uint8_t *bytes, size_t size, size_t period, Effort effort);

bool chunk_is_sound(const uint8_t *encoded, size_t size);

#endif
