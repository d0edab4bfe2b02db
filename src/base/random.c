#include "base/random.h"

#include <Random123/philox.h>

forage_rng forage_rng_open(forage_stream stream, uint64_t index) {
    philox2x64_ctr_t counter = {{stream.label, index}};
    philox2x64_key_t key = {{stream.seed}};
    return (forage_rng){philox2x64(counter, key).v[0]};
}

void rngs_open(forage_stream stream, uint64_t first, uint64_t step, forage_rng *rngs,
               size_t count) {
    for (size_t i = 0; i < count; i++) rngs[i] = forage_rng_open(stream, first + i * step);
}

double rng_bell(forage_rng *rng) {
    const double root_of_three = 1.7320508075688772;
    uint64_t bits = forage_rng_bits(rng), sum = 0;
    for (int part = 0; part < 4; part++) sum += bits >> 16 * part & 0xffff;
    return ((double)(sum + 2) * 0x1p-16 - 2) * root_of_three;
}
