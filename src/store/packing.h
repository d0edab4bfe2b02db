/* Deflate without a search for repeats, at nearly the speed of a copy. Small digits are packed into
 * two to four bits each, and anything else is left as it is. */
#ifndef STORE_PACKING_H
#define STORE_PACKING_H

#include <stddef.h>
#include <stdint.h>

/* For loops that run straight after ISA-L's, which leaves the CPU slow at SSE's instructions. */
#ifdef __x86_64__
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

/* Writes raw deflate blocks, and returns their size. `out` needs size + size / 64 + 64 bytes. */
size_t pack_blocks(uint8_t *out, const uint8_t *bytes, size_t size);

/* About what pack_blocks would make of them, over their size. */
double packed_share(const uint8_t *bytes, size_t size);

#endif
