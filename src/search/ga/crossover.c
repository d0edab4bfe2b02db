#include "search/ga/crossover.h"

#include "base/maths.h"
#include "genome/genome.h"

#include <string.h>

static void cross_at_one_point(const forage_genome *shape, const uint8_t *first,
                               const uint8_t *second, forage_rng *rng, uint8_t *child) {
    size_t bytes = genome_bytes(shape);
    size_t cut = forage_rng_below(rng, (uint32_t)shape->length) * (bytes / shape->length);
    memcpy(child, first, cut);
    memcpy(child + cut, second + cut, bytes - cut);
}

/* Eight digits at a time: each byte of a draw decides eight of them, one bit a round. */
static void mix_digits(size_t length, const uint8_t *first, const uint8_t *second, forage_rng *rng,
                       uint8_t *child) {
    uint64_t coins = 0, a, b;
    size_t gene = 0;
    for (; gene + 8 <= length; gene += 8) {
        coins = gene % 64 ? coins >> 1 : forage_rng_bits(rng);
        memcpy(&a, first + gene, 8);
        memcpy(&b, second + gene, 8);
        a ^= (a ^ b) & (coins & 0x0101010101010101) * 0xff;
        memcpy(child + gene, &a, 8);
    }
    for (coins = forage_rng_bits(rng); gene < length; gene++, coins >>= 1)
        child[gene] = (coins & 1 ? second : first)[gene];
}

static void mix_reals(size_t length, const double *first, const double *second, forage_rng *rng,
                      double *child) {
    for (size_t gene = 0; gene < length; gene++)
        child[gene] = (forage_rng_bits(rng) & 1 ? second : first)[gene];
}

static void blend(const Crossover *rule, const forage_genome *shape, const double *first,
                  const double *second, forage_rng *rng, double *child) {
    for (size_t i = 0; i < shape->length; i++) {
        double share = rule->blend_weight + rule->blend_spread * (2 * forage_rng_uniform(rng) - 1);
        child[i] = clamp(second[i] + share * (first[i] - second[i]), shape->genes[i].min,
                         shape->genes[i].max);
    }
}

void cross(const Crossover *rule, const forage_genome *shape, const void *first, const void *second,
           forage_rng *rng, void *child) {
    if (rule->kind == CROSS_ONE_POINT) cross_at_one_point(shape, first, second, rng, child);
    else if (rule->kind == CROSS_BLEND) blend(rule, shape, first, second, rng, child);
    else if (shape->digits) mix_digits(shape->length, first, second, rng, child);
    else mix_reals(shape->length, first, second, rng, child);
}
