/* The lanes kernel plays a game in each byte of a vector. These tables map a world onto that.
 *
 * The board. Robi's four neighbours have the other colour of the chessboard (see chance.h), and a
 * plane is a vector that holds one patch of every lane's board. Each neighbour has a bit position
 * of its own, so masking that colour's planes and merging them fetches all four. Eight planes are a
 * page. A board of at most seven planes a colour needs no page numbers or coordinates: the slot,
 * which is Robi's halved cell number within its page, says everything.
 *
 * The genome. Only 64 views of the neighbours can occur, so a genome is two tables of 64 turns. */
#ifndef ROBI_LANES_LAYOUT_H
#define ROBI_LANES_LAYOUT_H

#include "games/robi/rules.h"

enum { PAGE_PLANES = 8, SLOTS = 8 * PAGE_PLANES, VIEWS = 64 };
enum { MAX_PATCHES = 2 * PAGE_PLANES * (ROBI_MAX_STRIDE * ROBI_MAX_SIDE / (2 * SLOTS) + 1) };

/* A turn is an optional pick, then one other action. */
enum {
    TURN_WAYS = 0x0f, /* up, down, left, right: the way it goes, or those open to chance */
    TURN_PICKS = 0x10,
    TURN_DRAW = 0x30,    /* with one way, a draw: more than any random turn, less than any other */
    TURN_CERTAIN = 0x40, /* not a random move */
    TURN_STUCK = 0x20,   /* changes nothing, so repeats for ever; in place of ways, 8 + its fine */
    TURN_FINE = 0x07
};
#define STUCK_TURN(fine) (TURN_CERTAIN | TURN_STUCK | 8 | (fine))

typedef struct {
    /* By slot. A bit of these bytes speaks of the neighbour that has that bit position. */
    _Alignas(64) uint8_t in_plane[PAGE_PLANES][SLOTS]; /* whether it is in that plane of a page */
    uint8_t in_parity[2][SLOTS], pair_bit[2][SLOTS];   /* the same, as that number's three bits */
    uint8_t in_page[3][SLOTS];                         /* the page before, this one or the next */
    uint8_t own_bit[2][SLOTS];                         /* by colour: Robi's own bit position */

    /* A view is the sum of a part for the litter and a part for the walls. */
    uint8_t litter_view[64]; /* by 4 * the neighbours folded into four bits + slot % 4 */
    uint8_t walls_view[2][SLOTS];
    uint8_t column_view[ROBI_MAX_SIDE], row_view[ROBI_MAX_SIDE];

    uint8_t gene[2][VIEWS];   /* by litter underfoot and view */
    uint8_t open_ways[VIEWS]; /* those with no wall */
    uint8_t turn[16];         /* by digit, as if there were no walls and no litter underfoot */
    uint8_t pick_digit;

    uint8_t slot_step[2][16], x_step[16], y_step[16]; /* by colour and way */

    uint8_t on_board[MAX_PATCHES]; /* the bits that are cells */
    int planes, pages;             /* of each colour */
    bool paged;
} RobiLayout;

void robi_lay_out(const RobiRules *rules, RobiLayout *layout);

#endif
