/* Compiled once for each instruction set. */
#include "store/changes.h"

#include "store/bits.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { BLOCK = 64, STRETCH = 4096, LONGEST_PERIOD = 8192 /* two literals then fit one put */ };

/* The digits that no match covers, and their places modulo 256, which no match is as long as. */
typedef struct {
    uint8_t digits[STRETCH + 2 * BLOCK], places[STRETCH + 2 * BLOCK];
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

typedef struct {
    uint8_t digits[256];
    /* By the step from a literal's place to the next's: the match between, and the bits of both. */
    uint32_t matches[256];
    uint8_t sizes[256];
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
    for (unsigned digit = 0; digit < 1U << bits; digit++)
        code->digits[digit] = (uint8_t)reversed(digit, bits + 1);
    code->sizes[1] = (uint8_t)(bits + 1);
    for (unsigned step = SHORTEST_MATCH + 1; step < 256;) {
        Class length = class_of(step - 1 - SHORTEST_MATCH, 2);
        unsigned size = length.number < SHORT_CLASSES ? 5 : 6;
        unsigned match = reversed(length.number + (size == 5 ? 16 : 32 + SHORT_CLASSES), size);
        unsigned longer = size + length.extra_bits + 1; /* the distance's class has the code 0 */
        match |= distance.extra << longer;
        for (unsigned extra = 0; extra < 1U << length.extra_bits && step < 256; extra++, step++) {
            code->matches[step] = (match | extra << size) << (bits + 1);
            code->sizes[step] = (uint8_t)(bits + 1 + longer + distance.extra_bits);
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

/* Each of the first `count` literals, which must be even, and the match up to the next. */
static void put_literals(BitWriter *shared, const Code *code, const Literals *literals,
                         size_t count) {
    BitWriter writer = *shared;
    for (size_t i = 0; i < count; i += 2) {
        uint8_t step = literals->places[i + 1] - literals->places[i];
        uint8_t next = literals->places[i + 2] - literals->places[i + 1];
        uint64_t first = code->digits[literals->digits[i]] | code->matches[step];
        uint64_t second = code->digits[literals->digits[i + 1]] | code->matches[next];
        put(&writer, first | second << code->sizes[step], code->sizes[step] + code->sizes[next]);
    }
    *shared = writer;
}

typedef struct {
    const uint8_t *digits;
    size_t size, period;
    size_t at;              /* the next block */
    uint64_t equal, starts; /* of that block; and where three matching digits start in the last */
    unsigned quiet;         /* blocks in a row with no change */
} Scan;

/* Only whole blocks after the first genome are matched, and never the last digit. Three quiet
 * blocks end with a literal, so that no match is too long. */
static inline uint64_t equal_at(Scan *scan, size_t at) {
    if (at < scan->period || at + BLOCK >= scan->size) return 0;
    uint64_t equal = equal_bytes(scan->digits + at, scan->digits + at - scan->period);
    scan->quiet = (scan->quiet + 1) & -(unsigned)(equal == UINT64_MAX);
    uint64_t breaks = scan->quiet == 3;
    scan->quiet &= (unsigned)breaks - 1;
    return equal ^ breaks << 63;
}

static size_t scan_stretch(Scan *shared, Literals *literals, size_t count) {
    Scan scan = *shared;
    size_t end = min_size(scan.at + STRETCH, scan.size - 1);
    for (; scan.at + BLOCK <= end; scan.at += BLOCK) {
        uint64_t equal = scan.equal, next = equal_at(&scan, scan.at + BLOCK);
        uint64_t starts = equal & (equal >> 1 | next << 63) & (equal >> 2 | next << 62);
        uint64_t covered =
            starts | starts << 1 | starts << 2 | scan.starts >> 63 | scan.starts >> 62;
        count = list(scan.digits, scan.at, ~covered, literals, count);
        scan.equal = next, scan.starts = starts;
    }
    *shared = scan;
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
    Literals literals;
    size_t count = 0, end_code = (1U << bits) - 1;
    for (Scan scan = {digits, size, period}; scan.at < size;) {
        count = scan_stretch(&scan, &literals, count);
        for (bool ends = scan.at + BLOCK >= size; ends && scan.at < size; scan.at++, count++) {
            literals.digits[count] = digits[scan.at];
            literals.places[count] = (uint8_t)scan.at;
        }
        uint8_t largest = 0;
        for (size_t i = 0; i < count; i++)
            largest = literals.digits[i] > largest ? literals.digits[i] : largest;
        size_t done = (count - 1) / 2 * 2;
        put_literals(&writer, &code, &literals, done);
        count -= done;
        memmove(literals.digits, literals.digits + done, 2);
        memmove(literals.places, literals.places + done, 2);
        size_t most = min_size(scan.at + period + BLOCK, size) * bits / 8;
        if (largest >= end_code || (size_t)(writer.at - out) > most) return 0;
    }
    if (count == 2) {
        uint8_t step = literals.places[1] - literals.places[0];
        put(&writer, code.digits[literals.digits[0]] | code.matches[step], code.sizes[step]);
    }
    put(&writer, code.digits[literals.digits[count - 1]], bits + 1);
    put(&writer, code.digits[end_code], bits + 1);
    return (size_t)(end_of(&writer) - out);
}
