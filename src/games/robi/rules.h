/* The definition of Robi, a step at a time. Every kernel must give the scores that this gives. */
#ifndef ROBI_RULES_H
#define ROBI_RULES_H

#include "games/robi/chance.h"

enum { ROBI_GENES = 243, ROBI_MAX_SIDE = 64, ROBI_MAX_STRIDE = 67, ROBI_MAX_STEPS = 1000000 };
enum { ROBI_REWARD = 10, ROBI_EMPTY_PICK_FINE = 1, ROBI_BUMP_FINE = 5 };

/* Both in the order of the `robi` encoding. */
typedef enum { ROBI_WALL, ROBI_EMPTY, ROBI_LITTER } RobiCell;
typedef enum {
    ROBI_STAY,
    ROBI_UP,
    ROBI_DOWN,
    ROBI_LEFT,
    ROBI_RIGHT,
    ROBI_RANDOM,
    ROBI_PICK,
    ROBI_ACTIONS
} RobiAction;

typedef enum { ROBI_ENCODING_ROBI, ROBI_ENCODING_MITCHELL } RobiEncoding;

typedef struct {
    int width, height, steps;
    uint64_t litter; /* a cell's chance of litter, out of ROBI_CERTAIN */
    RobiEncoding encoding;
} RobiRules;

typedef struct {
    RobiCell up, down, left, right, here;
} RobiSituation;

/* Room for a board, its walls, and the rest of its last patches. */
#define ROBI_BOARD_CELLS(stride, height) (((height) + 2) * (stride) + ROBI_PATCH_SPAN)

/* A game in progress. Row 0 is the top. */
typedef struct {
    RobiRules rules;
    RobiChance chance;
    int x, y, steps_taken, score;
    int stride, at; /* `at` is the index in `cells` of (x, y) */
    uint32_t round; /* which draw a random move would take; lanes/round.h says why a bump skips */
#ifdef __CUDACC__
#define ROBI_CELL_SPACING 128 /* the boards of a block of threads are interleaved */
    uint8_t *cells;
#else
#define ROBI_CELL_SPACING 1
    uint8_t cells[ROBI_BOARD_CELLS(ROBI_MAX_STRIDE, ROBI_MAX_SIDE)];
#endif
} RobiGame;

FORAGE_INLINE int robi_gene_of(RobiEncoding encoding, RobiSituation s) {
    if (encoding == ROBI_ENCODING_ROBI)
        return (int)(81 * s.up + 27 * s.down + 9 * s.left + 3 * s.right + s.here);
    return (int)(81 * ((s.up + 2) % 3) + 27 * ((s.down + 2) % 3) + 9 * ((s.right + 2) % 3) +
                 3 * ((s.left + 2) % 3) + (s.here + 2) % 3);
}

FORAGE_INLINE RobiAction robi_action_of(RobiEncoding encoding, int digit) {
    static const RobiAction mitchell[ROBI_ACTIONS] = {ROBI_UP,   ROBI_DOWN, ROBI_RIGHT, ROBI_LEFT,
                                                      ROBI_STAY, ROBI_PICK, ROBI_RANDOM};
    return encoding == ROBI_ENCODING_ROBI ? (RobiAction)digit : mitchell[digit];
}

FORAGE_INLINE int robi_offset(const RobiGame *game, int dx, int dy) {
    return (dy * game->stride + dx) * ROBI_CELL_SPACING;
}

/* The walls are columns -1 and width, and rows -1 and height. */
FORAGE_INLINE int robi_index(const RobiGame *game, int x, int y) {
    return robi_offset(game, x + 1, y + 1);
}

FORAGE_INLINE RobiCell robi_cell(const RobiGame *game, int x, int y) {
    return (RobiCell)game->cells[robi_index(game, x, y)];
}

FORAGE_INLINE void robi_deal_board(RobiGame *game) {
    const int width = game->rules.width, height = game->rules.height;
    for (int first = 0; first < height * game->stride; first += ROBI_PATCH_SPAN) {
        uint8_t *cells = game->cells + robi_index(game, first, 0);
        for (int colour = 0; colour < 2; colour++) {
            int patch = robi_patch(game->chance, game->rules.litter, robi_patch_of(first + colour));
            for (int bit = 0; bit < 8; bit++)
                cells[(2 * bit + colour) * ROBI_CELL_SPACING] =
                    (uint8_t)(ROBI_EMPTY + (patch >> bit & 1));
        }
    }
    const int across = robi_offset(game, 1, 0), down = robi_offset(game, 0, 1);
    uint8_t *top = game->cells, *bottom = top + robi_index(game, -1, height);
    for (int i = 0; i < width + 2; i++) top[i * across] = bottom[i * across] = ROBI_WALL;
    for (uint8_t *row = top + down; row < bottom; row += down)
        row[0] = row[(width + 1) * across] = ROBI_WALL;
}

FORAGE_INLINE void robi_begin(RobiGame *game, const RobiRules *rules, RobiChance chance) {
    game->rules = *rules;
    game->chance = chance;
    game->x = game->y = game->steps_taken = game->score = 0;
    game->stride = robi_stride(rules->width);
    game->at = robi_index(game, 0, 0);
    game->round = 0;
    robi_deal_board(game);
}

FORAGE_INLINE RobiCell robi_beside(const RobiGame *game, int dx, int dy) {
    return (RobiCell)(game->cells + game->at)[robi_offset(game, dx, dy)];
}

FORAGE_INLINE RobiSituation robi_look(const RobiGame *game) {
    RobiSituation seen = {robi_beside(game, 0, -1), robi_beside(game, 0, 1),
                          robi_beside(game, -1, 0), robi_beside(game, 1, 0),
                          robi_beside(game, 0, 0)};
    return seen;
}

/* The gene that decides the next step. */
FORAGE_INLINE int robi_gene(const RobiGame *game) {
    return robi_gene_of(game->rules.encoding, robi_look(game));
}

/* Takes one step, and returns the genome's choice: ROBI_RANDOM, not the move that was drawn.
 * It hardly branches, so that the threads of a GPU stay together. */
FORAGE_INLINE RobiAction robi_step(RobiGame *game, const uint8_t *genome) {
    RobiAction choice = robi_action_of(game->rules.encoding, genome[robi_gene(game)]);
    int action =
        choice == ROBI_RANDOM ? ROBI_UP + robi_draw(game->chance, game->round) : (int)choice;
    int dx = (action == ROBI_RIGHT) - (action == ROBI_LEFT);
    int dy = (action == ROBI_DOWN) - (action == ROBI_UP);
    RobiCell target = robi_beside(game, dx, dy);
    if (action == ROBI_PICK) {
        game->score += target == ROBI_LITTER ? ROBI_REWARD : -ROBI_EMPTY_PICK_FINE;
        game->cells[game->at] = ROBI_EMPTY;
    }
    if (target == ROBI_WALL) {
        game->score -= ROBI_BUMP_FINE;
        game->round++;
    } else {
        game->x += dx;
        game->y += dy;
        game->at += robi_offset(game, dx, dy);
    }
    game->round += action != ROBI_PICK;
    game->steps_taken++;
    return choice;
}

FORAGE_INLINE bool robi_over(const RobiGame *game) {
    return game->steps_taken == game->rules.steps;
}

/* Begins game `number` of a stream. */
static inline void robi_start(RobiGame *game, const RobiRules *rules, forage_stream stream,
                              uint64_t number) {
    robi_begin(game, rules, robi_chance(stream, number));
}

#endif
