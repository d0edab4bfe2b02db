/* The maps in the form that the kernels read. */
#ifndef ADAPTIO_LANES_TERRAIN_H
#define ADAPTIO_LANES_TERRAIN_H

#include "games/adaptio/sight.h"

/* Food takes two bits a cell. A word holds 16 cells of one column, and a strip is one such word
 * for every column. Strips overlap: strip s starts at y = STRIP_STEP x s - RANGE, so that the whole
 * view from any cell is SPAN words in a row. A cell is therefore in up to three strips. */
enum { STRIP_CELLS = 16, STRIP_STEP = STRIP_CELLS - SPAN + 1 };

/* What never changes about a cell. Each word has a nibble per octet, or per direction. */
enum { SITE_FLAGS, SITE_WORDS = 4 }; /* words 1 to 3 count the walls in rings 1 to 3 */
enum { NEXT_IS_WALL, LAST_RING_IS_WALL, TOWARD_CENTRE }; /* the bits of a nibble of flags */

typedef struct {
    uint32_t side;       /* the largest map's, which sets the shape for all */
    uint32_t pitch;      /* words from strip to strip; those past the board stay 0 */
    uint32_t food_words; /* of one board */
    uint32_t *food;      /* [map][food_words]: as a game starts */
    uint32_t *sites;     /* [map][x][y][SITE_WORDS] */
    uint32_t *walls;     /* the same shape: the walls in sight, each at its wall_bit */
    uint32_t *entries;   /* by offset in the view: ring << 8 | octet */
} Terrain;

Terrain terrain_open(const Board *maps, size_t count, int largest_side);
void terrain_close(Terrain *terrain);

/* For a value of an observation. Four values in a row are the same bit of a word's four bytes. */
static inline int wall_bit(int index) { return index / 32 * 32 + index % 4 * 8 + index % 32 / 4; }

FORAGE_INLINE int strip_count(int side) { return (side + STRIP_STEP - 1) / STRIP_STEP; }

#endif
