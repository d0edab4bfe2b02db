/* The lanes kernel plays a game in each byte of a vector. These tables map a world onto that.
 *
 * A view is a number for what Robi sees, so a genome is a short table of turns by view. A small
 * board is kept in vectors (planes.h), and a large one in memory (strips.h). */
#ifndef ROBI_LANES_LAYOUT_H
#define ROBI_LANES_LAYOUT_H

#include "games/robi/rules.h"

/* A byte numbers the slots of a book. */
enum {
    PAGE_PLANES = 8,
    PAGE_SLOTS = 8 * PAGE_PLANES,
    BOOK_PAGES = 4,
    SLOTS = BOOK_PAGES * PAGE_SLOTS,
    MAX_PAGES = 2 * BOOK_PAGES
};
enum { SLOT_BITS = 5 }; /* that number a plane */
enum { STRIP_COLUMNS = 6 };
enum { MAX_PATCHES = 2 * (ROBI_MAX_STRIDE * ROBI_MAX_SIDE / ROBI_PATCH_SPAN + 1) };

/* Views from an empty cell, without inner walls and with them. Those from litter come after. */
enum { VIEWS = 64, WALLED_VIEWS = 81, TABLE_BYTES = 256 };

enum { UP, DOWN, LEFT, RIGHT, WAYS };

/* A turn is an optional pick of litter, then one other action. */
enum {
    TURN_WAYS = 0x0f, /* up, down, left, right: the way it goes, or those open to chance */
    TURN_PICKS = 0x10,
    TURN_DRAW = 0x30,    /* with one way, a draw: more than any random turn, less than any other */
    TURN_CERTAIN = 0x40, /* not a random move; with no way, a bump */
    TURN_STUCK = 0x20,   /* changes nothing, so repeats for ever */
    /* Only a Robi with memory gets over these. */
    TURN_STAYS = 0x80,
    TURN_MISSES = 0xc0
};

/* In place of ways, a stuck turn has the kind of its action. */
enum { STUCK_BUMPING = 9, STUCK_STAYING, STUCK_MISSING };
#define STUCK_TURN(kind) (TURN_CERTAIN | TURN_STUCK | (kind))

typedef enum { ONE_PAGE, PAGES, TWO_BOOKS, STRIPS } BoardKind;

typedef struct {
    /* By slot. A bit of these bytes speaks of the neighbour that has that bit position. */
    _Alignas(64) uint8_t plane_bit[SLOT_BITS][SLOTS]; /* one bit of the number of its plane */
    uint8_t in_plane[PAGE_PLANES][PAGE_SLOTS];        /* whether it is in that plane of some page */
    uint8_t in_other_book[SLOTS];
    uint8_t walls_view[2][2 * SLOTS]; /* by colour: the outer walls' part */
    uint8_t own_bit[2][PAGE_SLOTS], neighbours[16];

    /* A cell's part of a view, by RobiCell, the neighbours that have it folded into four bits, and
     * slot % 4; in both orders. */
    _Alignas(64) uint8_t part_by_fold[3][64], part_by_slot[3][64];

    uint8_t gene[2][2 * VIEWS];   /* by litter underfoot and view */
    uint8_t open_ways[2 * VIEWS]; /* those with no wall */
    uint8_t weight[WAYS][3];      /* a view is the sum of these, by RobiCell, */
    uint8_t views;                /* and of this for litter underfoot */

    uint8_t slot_step[2][16]; /* by colour and way */
    uint8_t strip_step[16];   /* by one more than the column that a move leads to */

    uint8_t on_board[MAX_PATCHES]; /* the bits that are cells */
    BoardKind kind;
    int width, height, stride;
    int planes; /* of each colour; in several pages, whole halves of them */
    int strips, strip_bytes;
    size_t board_bytes; /* in strips */
    int states;
    bool walls;
} RobiLayout;

/* A `wide` vector looks up 64 bytes at once, and only then do several pages pay. */
void robi_lay_out(const RobiRules *rules, bool wide, RobiLayout *layout);

#endif
