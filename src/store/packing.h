/* Deflate without a search for repeats, at nearly the speed of a copy. Small digits are written as
 * changes (changes.h) or packed into two to four bits each, and anything else is left as it is. */
#ifndef STORE_PACKING_H
#define STORE_PACKING_H

#include <stddef.h>
#include <stdint.h>

/* Writes raw deflate blocks, and returns their size. `period` is the length of a row, which may be
 * much like the last. */
size_t pack_blocks(uint8_t *out, const uint8_t *bytes, size_t size, size_t period);

/* What `out` needs. */
size_t packing_room(size_t size);

#endif
