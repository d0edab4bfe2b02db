/* Compiled once for each instruction set. */
#include "store/changes.h"

#include "store/bits.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { BLOCK = 64, STRETCH = 4096, LONGEST_PERIOD = 8192 /* two literals then fit one put */ };

/* The digits that no match covers, and their places modulo 256, which no match is as long as. */
typedef struct {
    uint8_t digits[STRETCH + 3 * BLOCK], places[STRETCH + 3 * BLOCK];
} Literals;

/* A bit for each byte of a block. */
static inline uint64_t equal_bytes(const uint8_t *a, const uint8_t *b) {
#ifdef __AVX512BW__
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
#else
    uint64_t equal = 0;
#ifdef __AVX2__
    for (int i = 0; i < BLOCK; i += 32)
        equal |= (uint64_t)(uint32_t)_mm256_movemask_epi8(
                     _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(a + i)),
                                       _mm256_loadu_si256((const void *)(b + i))))
                 << i;
#else
    for (int i = 0; i < BLOCK; i += 8) {
        const uint64_t low = 0x7f7f7f7f7f7f7f7f;
        uint64_t x, y;
        memcpy(&x, a + i, 8);
        memcpy(&y, b + i, 8);
        equal |= (~((((x ^ y) & low) + low) | (x ^ y) | low) * 0x0002040810204081 >> 56) << i;
    }
#endif
    return equal;
#endif
}

/* Adds the `chosen` digits of the block at `first`, and returns the new count. */
static inline size_t list(const uint8_t *digits, size_t first, uint64_t chosen, Literals *literals,
                          size_t count) {
#ifdef __AVX512VBMI2__
    typedef uint8_t Block __attribute__((vector_size(BLOCK)));
    Block places;
    for (int i = 0; i < BLOCK; i++) places[i] = (uint8_t)i;
    _mm512_storeu_si512(literals->places + count,
                        _mm512_maskz_compress_epi8(chosen, (__m512i)(places + (uint8_t)first)));
    _mm512_storeu_si512(literals->digits + count,
                        _mm512_maskz_compress_epi8(chosen, _mm512_loadu_si512(digits + first)));
#else
    /* Several at a time, wanted or not, since the loop's end is hard to predict. */
    size_t at = count;
    for (uint64_t left = chosen; left;)
        for (int i = 0; i < 8; i++, at++, left &= left - 1) {
            size_t place = first + (size_t)__builtin_ctzll(left | UINT64_C(1) << 63);
            literals->places[at] = (uint8_t)place;
            literals->digits[at] = digits[place];
        }
#endif
    return count + (size_t)__builtin_popcountll(chosen);
}

/* Half the codes go to the digits and the block's end. The other half go to the 29 classes of a
 * match's length: five bits for the first three, and six for the rest. */
enum { LENGTH_CLASSES = 29, SHORT_CLASSES = 3, SHORTEST_MATCH = 3 };

/* By the step from a literal's place to the next's: the match between, and the bits of both. */
typedef struct {
    uint32_t matches[256], sizes[256];
} Code;

/* Deflate gives a length or a distance as a class and extra bits, with 2^fine classes for each
 * power of two. */
typedef struct {
    unsigned number, extra, extra_bits;
} Class;

static Class class_of(unsigned value, unsigned fine) {
    unsigned extra_bits = 31 - (unsigned)__builtin_clz(value | 1U << fine) - fine;
    return (Class){(extra_bits << fine) + (value >> extra_bits), value & ((1U << extra_bits) - 1),
                   extra_bits};
}

static void make_code(Class distance, unsigned bits, Code *code) {
    memset(code, 0, sizeof *code);
    code->sizes[1] = bits + 1;
    for (unsigned step = SHORTEST_MATCH + 1; step < 256;) {
        Class length = class_of(step - 1 - SHORTEST_MATCH, 2);
        unsigned size = length.number < SHORT_CLASSES ? 5 : 6;
        unsigned match = reversed(length.number + (size == 5 ? 16 : 32 + SHORT_CLASSES), size);
        unsigned longer = size + length.extra_bits + 1; /* the distance's class has the code 0 */
        match |= distance.extra << longer;
        for (unsigned extra = 0; extra < 1U << length.extra_bits && step < 256; extra++, step++) {
            code->matches[step] = (match | extra << size) << (bits + 1);
            code->sizes[step] = bits + 1 + longer + distance.extra_bits;
        }
    }
}

/* A second distance, which is never used, makes that code complete. */
static void put_code(BitWriter *writer, Class distance, unsigned bits) {
    unsigned digits = (1U << bits) - 1;
    put_heading(writer, END_OF_BLOCK + 1 + LENGTH_CLASSES, distance.number + 2, 0x7f | 1 << 18, 3);
    for (unsigned digit = 0; digit < digits; digit++) put(writer, reversed(bits + 1, 3), 3);
    for (unsigned unused = END_OF_BLOCK - digits, run; unused; unused -= run) {
        run = unused < 138 ? unused : 138;
        put(writer, 7 | (run - 11) << 3, 3 + 7);
    }
    put(writer, reversed(bits + 1, 3), 3);
    for (unsigned number = 0; number < LENGTH_CLASSES; number++)
        put(writer, reversed(number < SHORT_CLASSES ? 5 : 6, 3), 3);
    for (unsigned number = 0; number < distance.number + 2; number++)
        put(writer, reversed(number >= distance.number, 3), 3);
}

/* Each of the first `count` literals and the match up to the next. Returns their largest digit. */
static uint8_t put_literals(BitWriter *shared, const Code *code, unsigned bits,
                            const Literals *literals, size_t count) {
    uint8_t codes[sizeof literals->digits], steps[sizeof codes], largest = 0;
    uint8_t weights[4]; /* of a digit's bits in its code, which is reversed */
    for (unsigned bit = 0; bit < 4; bit++) weights[bit] = (uint8_t)(1U << bits >> bit);
    for (size_t i = 0; i < divide_up(count, BLOCK) * BLOCK; i++) {
        uint8_t digit = literals->digits[i];
        largest = digit > largest ? digit : largest;
        uint8_t code_of = 0;
        for (unsigned bit = 0; bit < 4; bit++) code_of |= digit & 1 << bit ? weights[bit] : 0;
        codes[i] = code_of;
        steps[i] = literals->places[i + 1] - literals->places[i];
    }
    BitWriter writer = *shared;
    size_t i = 0;
    for (; i + 2 <= count; i += 2) {
        uint64_t first = codes[i] | code->matches[steps[i]], size = code->sizes[steps[i]];
        uint64_t second = codes[i + 1] | code->matches[steps[i + 1]];
        put(&writer, first | second << size, size + code->sizes[steps[i + 1]]);
    }
    if (i < count) put(&writer, codes[i] | code->matches[steps[i]], code->sizes[steps[i]]);
    *shared = writer;
    return largest;
}

/* Adds the literals of the whole blocks from `first` on, and returns the new count. Only those
 * after the first genome are matched, and never the last digit. */
static size_t scan(const uint8_t *digits, size_t size, size_t period, size_t first, size_t blocks,
                   Literals *literals, size_t count) {
    enum { MARGIN = 2, MOST = STRETCH / BLOCK + 2 * MARGIN };
    uint64_t equal[MOST] = {0}, starts[MOST], chosen[MOST];
    size_t before = first / BLOCK, end = min_size((size - 1) / BLOCK + MARGIN - before, MOST);
    for (size_t i = max_size(divide_up(period, BLOCK) + MARGIN, before) - before; i < end; i++) {
        const uint8_t *block = digits + (before + i - MARGIN) * BLOCK;
        __builtin_prefetch(block + STRETCH);
        equal[i] = equal_bytes(block, block - period);
    }
    /* A pair of blocks with no change ends with a literal, so that no match is too long. */
    for (size_t i = 0; i < MOST; i += 2)
        equal[i + 1] ^= (uint64_t)((equal[i] & equal[i + 1]) == UINT64_MAX) << 63;
    for (size_t i = 0; i + 1 < MOST; i++) /* of three equal digits */
        starts[i] =
            equal[i] & (equal[i] >> 1 | equal[i + 1] << 63) & (equal[i] >> 2 | equal[i + 1] << 62);
    for (size_t i = MARGIN; i < MOST - MARGIN; i++)
        chosen[i] = ~(starts[i] | starts[i] << 1 | starts[i] << 2 | starts[i - 1] >> 63 |
                      starts[i - 1] >> 62);
    for (size_t i = 0; i < blocks; i++)
        count = list(digits, first + i * BLOCK, chosen[MARGIN + i], literals, count);
    return count;
}

size_t FOR_THIS_ISA(write_changes)(uint8_t *out, const uint8_t *digits, size_t size, size_t period,
                                   unsigned bits) {
    if (period > LONGEST_PERIOD) return 0;
    Class distance = class_of((unsigned)period - 1, 1);
    Code code;
    make_code(distance, bits, &code);
    BitWriter writer = {out};
    put_code(&writer, distance, bits);
    Literals literals = {{0}};
    unsigned end_code = (1U << bits) - 1;
    for (size_t at = 0; at < size;) {
        size_t blocks = min_size(size - 1 - at, STRETCH) / BLOCK;
        size_t count = scan(digits, size, period, at, blocks, &literals, at > 0);
        at += blocks * BLOCK;
        for (bool ends = at + BLOCK >= size; ends && at <= size; at++, count++) {
            literals.digits[count] = at < size ? digits[at] : 0;
            literals.places[count] = (uint8_t)at;
        }
        /* The last waits for the place of the next. */
        uint8_t digit = literals.digits[--count];
        memset(literals.digits + count, 0, BLOCK);
        uint8_t largest = put_literals(&writer, &code, bits, &literals, count);
        literals.digits[0] = digit, literals.places[0] = literals.places[count];
        size_t most = min_size(at + period + BLOCK, size) * bits / 8;
        if (largest >= end_code || (size_t)(writer.at - out) > most) return 0;
    }
    put(&writer, reversed(end_code, bits + 1), bits + 1);
    return (size_t)(end_of(&writer) - out);
}
