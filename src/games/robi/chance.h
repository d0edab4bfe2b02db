/* How a game's board and random moves follow from its stream and its number.
 *
 * A block of 64 games shares one generator, whose output is read as rows of 64 bytes, a byte for
 * each game. So a vector kernel deals a row as it stands, and one game can still be dealt alone. */
#ifndef ROBI_CHANCE_H
#define ROBI_CHANCE_H

#include <forage/random.h>

enum { ROBI_BLOCK = 64, ROBI_ROW_WORDS = ROBI_BLOCK / 8, ROBI_DRAWS_PER_ROW = 4 };
enum { ROBI_LITTER_BITS = 32, ROBI_FIRST_WALL_PATCH = 1 << 10 };
enum { ROBI_FIRST_FRACTION_ROW = 1 << 19, ROBI_FIRST_DRAW_ROW = 1 << 20 };
#define ROBI_CERTAIN (UINT64_C(1) << ROBI_LITTER_BITS)

/* Compilers vectorise a loop over a row's words only if they do not unroll it first. */
#ifdef __CUDACC__
#define ROBI_FOR_WORDS for
#else
#define ROBI_FOR_WORDS _Pragma("GCC unroll 1") for
#endif

typedef struct {
    forage_rng block;
    unsigned seat; /* the game's number within its block */
} RobiChance;

static inline RobiChance robi_chance(forage_stream stream, uint64_t number) {
    RobiChance chance = {forage_rng_open(stream, number / ROBI_BLOCK),
                         (unsigned)(number % ROBI_BLOCK)};
    return chance;
}

FORAGE_INLINE uint64_t robi_row_word(forage_rng block, uint32_t row, uint64_t word) {
    block.state += row * (ROBI_ROW_WORDS * FORAGE_RNG_STRIDE); /* as if it had drawn so far */
    return forage_rng_peek(block, word);
}

/* Cell (x, y) has the number y * stride + x. The stride is the first number above the width that is
 * 3 or 5 modulo 8. Then even and odd numbers are the colours of a chessboard, and the halved
 * numbers of a cell's four neighbours differ modulo 4, which lanes/layout.h relies on. */
FORAGE_INLINE int robi_stride(int width) {
    int rest = width % 8;
    return width - rest + (rest < 3 ? 3 : rest < 5 ? 5 : 11);
}

/* A patch is a byte of litter or of walls: the eight cells of one colour among 16 successive
 * numbers. */
enum { ROBI_PATCH_SPAN = 16 };
FORAGE_INLINE int robi_patch_of(int cell) { return cell / ROBI_PATCH_SPAN * 2 + cell % 2; }
FORAGE_INLINE int robi_bit_of(int cell) { return cell / 2 % 8; }

/* One patch for the games of `count` words of a block. Each bit compares a random fraction with
 * `density`, binary digit by digit, so a density of one half takes a single row. */
FORAGE_INLINE void robi_deal_patch(forage_rng block, uint64_t density, int patch,
                                   unsigned first_word, unsigned count, uint64_t *litter) {
    uint64_t tied[ROBI_ROW_WORDS], any_tied = 1;
    for (unsigned i = 0; i < count; i++) {
        litter[i] = density == ROBI_CERTAIN ? UINT64_MAX : 0;
        tied[i] = UINT64_MAX;
    }
    uint32_t row = (uint32_t)patch * ROBI_LITTER_BITS;
    for (uint32_t digits = (uint32_t)density; digits && any_tied; digits <<= 1, row++) {
        uint64_t digit = 0 - (uint64_t)(digits >> 31);
        any_tied = 0;
        ROBI_FOR_WORDS (uint64_t i = 0; i < count; i++) {
            uint64_t differs = robi_row_word(block, row, first_word + i);
            litter[i] |= tied[i] & differs & digit;
            tied[i] &= ~differs;
            any_tied |= tied[i];
        }
    }
}

FORAGE_INLINE uint8_t robi_patch(RobiChance chance, uint64_t density, int patch) {
    uint64_t litter;
    robi_deal_patch(chance.block, density, patch, chance.seat / 8, 1, &litter);
    return (uint8_t)(litter >> chance.seat % 8 * 8);
}

/* A game's own fractions, out of 2^32. */
enum { ROBI_DENSITY_FRACTION, ROBI_START_FRACTION };
FORAGE_INLINE uint64_t robi_fraction(RobiChance chance, unsigned which) {
    return robi_row_word(chance.block, ROBI_FIRST_FRACTION_ROW, which * ROBI_BLOCK + chance.seat) >>
           32;
}

FORAGE_INLINE uint32_t robi_draw_row(uint32_t round) {
    return ROBI_FIRST_DRAW_ROW + round / ROBI_DRAWS_PER_ROW;
}

/* The direction of a random move: 0 to 3 for up, down, left, right. */
FORAGE_INLINE int robi_draw(RobiChance chance, uint32_t round) {
    uint64_t word = robi_row_word(chance.block, robi_draw_row(round), chance.seat / 8);
    return (int)(word >> (chance.seat % 8 * 8 + round % ROBI_DRAWS_PER_ROW * 2) & 3);
}

#endif
