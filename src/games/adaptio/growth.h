/* Which cells gain food at one growth. A draw per cell would cost more than the game itself, so a
 * Poisson number of darts is thrown instead, weighted so that each cell is hit with its own chance,
 * independently of the others. The work follows the amount that grows, not the board's size. */
#ifndef ADAPTIO_GROWTH_H
#define ADAPTIO_GROWTH_H

#include "games/adaptio/rules.h"

/* A crop marks the cells that grow. Its words hold CROP_CELLS cells of a column, in the even bits,
 * and lie in bands of `pitch` words: the shape in which the kernels keep food. */
enum { CROP_CELLS = 16 };
FORAGE_INLINE int crop_pitch(int side) { return (side + 15) / 16 * 16; }
FORAGE_INLINE int crop_words(int side) {
    return (side + CROP_CELLS - 1) / CROP_CELLS * crop_pitch(side);
}
FORAGE_INLINE uint32_t crop_bit(int side, Cell cell) {
    return (uint32_t)((cell.y / CROP_CELLS * crop_pitch(side) + cell.x) * 32 +
                      cell.y % CROP_CELLS * 2);
}
FORAGE_INLINE void crop_mark(uint32_t *crop, uint32_t bit) { crop[bit / 32] |= 1U << bit % 32; }

/* One slot of Walker's alias table: a dart lands on bits[its draw < threshold]. */
typedef struct {
    uint32_t threshold;
    uint32_t bits[2];
} DartSlot;

typedef struct {
    int words;
    uint32_t *likely; /* the crop's cells with a chance above a half, which grow unless hit */
    uint32_t slot_count;
    DartSlot *slots;
    uint32_t fewest_darts, dart_choices;
    uint64_t *dart_limits; /* the cumulative chances of fewest_darts and more, out of 2^63 */
} Growth;

/* `chances` is laid out like the board. One of 1 or more is a certainty. */
Growth growth_open(Board board, const double *chances);
void growth_close(Growth *growth);

FORAGE_INLINE uint32_t draw_dart_count(const Growth *growth, forage_rng *rng) {
    uint64_t draw = forage_rng_bits(rng) >> 1;
    uint32_t low = 0;
    for (uint32_t left = growth->dart_choices; left > 1; left -= left / 2)
        low += draw >= growth->dart_limits[low + left / 2 - 1] ? left / 2 : 0;
    return growth->fewest_darts + low;
}

/* The whole part of draw x slot_count picks the slot, and the fraction one of its two cells. */
FORAGE_INLINE uint32_t dart_bit(const Growth *growth, uint32_t draw) {
    uint64_t scaled = (uint64_t)draw * growth->slot_count;
    const DartSlot *slot = &growth->slots[scaled >> 32];
    return slot->bits[(uint32_t)scaled < slot->threshold];
}

FORAGE_INLINE void draw_crop(const Growth *growth, forage_rng *rng, uint32_t *crop) {
    const Growth table = *growth; /* copies, which the writes to the crop cannot alias */
    forage_rng draws = *rng;
    for (int i = 0; i < table.words; i++) crop[i] = 0;
    uint32_t darts = draw_dart_count(&table, &draws);
    if (darts % 2) crop_mark(crop, dart_bit(&table, (uint32_t)forage_rng_bits(&draws)));
    for (darts /= 2; darts; darts--) {
        uint64_t pair = forage_rng_bits(&draws);
        crop_mark(crop, dart_bit(&table, (uint32_t)pair));
        crop_mark(crop, dart_bit(&table, (uint32_t)(pair >> 32)));
    }
    for (int i = 0; i < table.words; i++) crop[i] ^= table.likely[i];
    *rng = draws;
}

FORAGE_INLINE void board_grow(Board board, const uint32_t *crop) {
    int pitch = crop_pitch(board.side);
    for (int i = 0; i < crop_words(board.side); i++) {
        Cell cell = {i % pitch, i / pitch * CROP_CELLS};
        for (uint32_t bits = crop[i]; bits; bits >>= 2, cell.y++)
            if (bits & 1 && *board_cell(board, cell) < MAX_FOOD) ++*board_cell(board, cell);
    }
}

#endif
