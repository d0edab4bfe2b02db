/* Digits: a byte a gene, which takes one of its alleles. They mix with no other kind. */
#include "genome/kind.h"

#include <forage/toolkit.h>
#include <string.h>

static const char *check(forage_gene *row) {
    (void)row;
    return NULL;
}

static uint8_t draw_allele(const forage_genome *shape, size_t gene, forage_rng *rng) {
    if (!shape->alleles) return (uint8_t)forage_rng_below(rng, (uint32_t)shape->digits);
    uint8_t listed[FORAGE_MAX_DIGITS + 1] = {0};
    uint32_t count = 0;
    for (uint8_t digit = 0; digit < shape->digits; digit++) {
        listed[count] = digit;
        count += shape->alleles[gene] >> digit & 1;
    }
    return listed[count > 1 ? forage_rng_below(rng, count) : 0];
}

static void draw(const forage_genome *shape, Span span, forage_rng *rng, void *genome) {
    for (size_t gene = span.first; gene < span.end; gene++)
        ((uint8_t *)genome)[gene] = draw_allele(shape, gene, rng);
}

static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    (void)rule;
    ((uint8_t *)genome)[gene] = draw_allele(shape, gene, rng);
}

static void mix_eight(const uint8_t *first, const uint8_t *second, uint64_t coins, uint8_t *child) {
    uint64_t a, b;
    memcpy(&a, first, 8);
    memcpy(&b, second, 8);
    a ^= (a ^ b) & (coins & 0x0101010101010101) * 0xff;
    memcpy(child, &a, 8);
}

/* Eight digits at a time: each byte of a draw decides eight of them, one bit a round. */
static void cross(const Mating *mating, Span span, forage_rng *rng) {
    const uint8_t *first = mating->first, *second = mating->second;
    uint8_t *child = mating->child;
    uint64_t coins;
    size_t gene = 0;
    while (gene + 8 <= span.end) {
        size_t end = min_size(gene + 64, span.end / 8 * 8);
        for (coins = forage_rng_bits(rng); gene < end; gene += 8, coins >>= 1)
            mix_eight(first + gene, second + gene, coins, child + gene);
    }
    for (coins = forage_rng_bits(rng); gene < span.end; gene++, coins >>= 1)
        child[gene] = first[gene] ^ ((first[gene] ^ second[gene]) & (uint8_t) - (coins & 1));
}

static double distance(const forage_genome *shape, Span span, const void *a, const void *b) {
    (void)shape;
    unsigned different = 0;
    for (size_t gene = span.first; gene < span.end; gene++)
        different += ((const uint8_t *)a)[gene] != ((const uint8_t *)b)[gene];
    return different;
}

static bool validate(const forage_genome *shape, Span span, const void *genome,
                     forage_error *error) {
    const uint8_t *digits = genome;
    for (size_t gene = span.first; gene < span.end; gene++)
        if (digits[gene] >= shape->digits)
            return bad_input(error, "gene %zu is %d, not a digit from 0 to %d", gene + 1,
                             digits[gene], shape->digits - 1);
    return true;
}

/* A word may hold any number of digits, so the words go on until an empty one. */
static bool read_words(const forage_genome *shape, Span span, const Word *words, void *genome,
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
