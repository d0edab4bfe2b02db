/* Digits: a byte a gene, which takes one of its alleles. They mix with no other kind. */
#include "genome/kinds/digits.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <string.h>

static const char *check(forage_gene *row) {
    (void)row;
    return NULL;
}

void digits_index(const forage_genome *shape) {
    Alleles *alleles = shape->index->alleles = allocate(shape->length + 1, sizeof *alleles);
    for (size_t gene = 0; gene < shape->length; gene++, alleles++) {
        uint64_t count = 0;
        for (uint64_t digit = 0; digit < (uint64_t)shape->digits; digit++)
            if (!shape->alleles || shape->alleles[gene] >> digit & 1)
                *alleles |= digit << 4 * count++;
        *alleles |= count << ALLELE_COUNT;
        alleles[1] = ((*alleles >> FREE_BEFORE) + (count > 1)) << FREE_BEFORE;
    }
}

/* A gene with no choice uses up no draw. */
WIDE_PART void draw_some(const Alleles *alleles, size_t count, forage_rng rng,
                         uint8_t *restrict digits) {
    for (size_t gene = 0; gene < count; gene++) {
        forage_rng own = {rng.state + (alleles[gene] >> FREE_BEFORE) * FORAGE_RNG_STRIDE};
        digits[gene] = draw_allele(alleles[gene], &own);
    }
}

/* In whole blocks where it can, of which the last may draw some genes again. */
WIDE static void draw_all(const Alleles *alleles, size_t length, forage_rng rng, uint8_t *digits) {
    if (length < 64) draw_some(alleles, length, rng, digits);
    for (size_t done = 0; done < length && length >= 64; done += 64) {
        size_t first = min_size(done, length - 64);
        draw_some(alleles + first, 64, rng, digits + first);
    }
}

static void draw(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome) {
    draw_all(shape->index->alleles, span.end, *rng, genome);
    rng->state += (shape->index->alleles[span.end] >> FREE_BEFORE) * FORAGE_RNG_STRIDE;
}

static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    (void)rule;
    ((uint8_t *)genome)[gene] = draw_allele(shape->index->alleles[gene], rng);
}

/* Eight digits at a time: each byte of a draw decides eight of them, one bit a round. */
WIDE_PART void mix_words(const uint8_t *first, const uint8_t *second, size_t rounds, uint64_t coins,
                         uint8_t *child, uint8_t *twin) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 1
    for (size_t round = 0; round < rounds; round++) {
        uint64_t a, b, heads = coins >> round & 0x0101010101010101;
        memcpy(&a, first + 8 * round, 8);
        memcpy(&b, second + 8 * round, 8);
        uint64_t swapped = (a ^ b) & ((heads << 8) - heads);
        memcpy(twin + 8 * round, &(uint64_t){b ^ swapped}, 8);
        memcpy(child + 8 * round, &(uint64_t){a ^ swapped}, 8);
    }
}

WIDE static void mix(const uint8_t *first, const uint8_t *second, size_t length, forage_rng *shared,
                     uint8_t *child, uint8_t *twin) {
    forage_rng rng = *shared;
    size_t blocks = length / 64, rest = length % 64 / 8, gene = length / 8 * 8 - 64;
    /* A last, short block goes first as a whole one, whose start the others then write over. */
    if (blocks && rest)
        mix_words(first + gene, second + gene, 8, forage_rng_peek(rng, blocks) << (8 - rest),
                  child + gene, twin + gene);
    for (gene = 0; gene < 64 * blocks; gene += 64)
        mix_words(first + gene, second + gene, 8, forage_rng_bits(&rng), child + gene, twin + gene);
    uint64_t coins = rest ? forage_rng_bits(&rng) : 0;
    if (!blocks) mix_words(first, second, rest, coins, child, twin);
    coins = forage_rng_bits(&rng);
    for (gene = length / 8 * 8; gene < length; gene++, coins >>= 1) {
        uint8_t a = first[gene], b = second[gene], swapped = (a ^ b) & (uint8_t) - (coins & 1);
        twin[gene] = b ^ swapped;
        child[gene] = a ^ swapped;
    }
    *shared = rng;
}

void digits_mix(const uint8_t *first, const uint8_t *second, size_t length, forage_rng *rng,
                uint8_t *child, uint8_t *twin) {
    mix(first, second, length, rng, child, twin);
}

/* The child is written over its twin. */
static void cross(const Mating *mating, GeneSpan span, forage_rng *rng) {
    mix(mating->first, mating->second, span.end, rng, mating->child, mating->child);
}

WIDE static unsigned count_different(const uint8_t *a, const uint8_t *b, size_t length) {
    const uint8_t block = 64;
    unsigned different = 0;
    for (size_t gene = 0; gene < length && length < block; gene++) different += a[gene] != b[gene];
    /* The last block ends with the genome, and leaves out what the one before it has counted. */
    for (size_t done = 0; done < length && length >= block; done += block) {
        size_t first = min_size(done, length - block);
        uint8_t sum = 0, counted = (uint8_t)(done - first);
        for (uint8_t i = 0; i < block; i++) sum += (a[first + i] != b[first + i]) & (i >= counted);
        different += sum;
    }
    return different;
}

static double distance(const forage_genome *shape, GeneSpan span, const void *a, const void *b) {
    (void)shape;
    return count_different(a, b, span.end);
}

static bool validate(const forage_genome *shape, GeneSpan span, const void *genome,
                     forage_error *error) {
    const uint8_t *digits = genome;
    for (size_t gene = span.first; gene < span.end; gene++)
        if (digits[gene] >= shape->digits)
            return bad_input(error, "gene %zu is %d, not a digit from 0 to %d", gene + 1,
                             digits[gene], shape->digits - 1);
    return true;
}

/* A word may hold any number of digits, so the words go on until an empty one. */
static bool read_words(const forage_genome *shape, GeneSpan span, const Word *words, void *genome,
                       forage_error *error) {
    size_t count = 0;
    for (; words->length; words++) {
        const char *text = words->plain;
        /* A spreadsheet or numpy writes the digit 5 as 5.0 or 5E+00. */
        double value;
        bool spelt_as_real = text[1] && strchr(".eE", text[1]) &&
                             parse_number(text, words->length, &value) &&
                             value == (double)(text[0] - '0');
        for (size_t i = 0; i < (spelt_as_real ? 1 : words->length); i++, count++) {
            if (text[i] < '0' || text[i] >= '0' + shape->digits)
                return bad_input(error,
                                 "gene %zu is not a digit from 0 to %d, at '%.*s'; actions and "
                                 "other genes must be digits",
                                 count + 1, shape->digits - 1, (int)min_size(words->length - i, 12),
                                 text + i);
            if (count < span.end) ((uint8_t *)genome)[count] = (uint8_t)(text[i] - '0');
        }
    }
    return count == span.end ||
           bad_input(error, "the genome has %zu digits, but %zu are needed", count, span.end);
}

static void print(const forage_genome *shape, size_t gene, const void *genome, FILE *out) {
    (void)shape;
    putc_unlocked('0' + ((const uint8_t *)genome)[gene], out);
}

static json_t *json(const forage_genome *shape, size_t gene, const void *genome) {
    (void)shape;
    return json_integer(((const uint8_t *)genome)[gene]);
}

const GeneKind digit_kind = {.name = "digit",
                             .check = check,
                             .draw = draw,
                             .mutate = mutate,
                             .cross = cross,
                             .distance = distance,
                             .validate = validate,
                             .read = read_words,
                             .print = print,
                             .json = json};
