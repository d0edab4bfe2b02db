/* The definition of Robi, a step at a time. Every kernel must give the scores that this gives. */
#ifndef ROBI_RULES_H
#define ROBI_RULES_H

#include "games/robi/chance.h"

enum { ROBI_GENES = 243, ROBI_MAX_SIDE = 64, ROBI_MAX_STEPS = 1000000 };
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

/* A game in progress. Row 0 is the top. */
typedef struct {
    RobiRules rules;
    RobiChance chance;
    int x, y, steps_taken, score;
    uint32_t round; /* which draw a random move would take; lanes/round.h says why it skips */
#ifdef __CUDACC__
#define ROBI_CELL_SPACING 128 /* the boards of a block of threads are interleaved */
    uint8_t *cells;
#else
#define ROBI_CELL_SPACING 1
    uint8_t cells[(ROBI_MAX_SIDE + 2) * (ROBI_MAX_SIDE + 2)]; /* walls included */
#endif
} RobiGame;

FORAGE_INLINE int robi_gene_of(RobiEncoding encoding, RobiSituation s) {
    if (encoding == ROBI_ENCODING_ROBI)
        return (int)(81 * s.up + 27 * s.down + 9 * s.left + 3 * s.right + s.here);
    return (int)(81 * ((s.up + 2) % 3) + 27 * ((s.down + 2) % 3) + 9 * ((s.right + 2) % 3) +
                 3 * ((s.left + 2) % 3) + (s.here + 2) % 3);
}

FORAGE_INLINE RobiAction robi_action_of(RobiEncoding encoding, int digit) {
    const RobiAction mitchell[ROBI_ACTIONS] = {ROBI_UP,   ROBI_DOWN, ROBI_RIGHT, ROBI_LEFT,
                                               ROBI_STAY, ROBI_PICK, ROBI_RANDOM};
    return encoding == ROBI_ENCODING_ROBI ? (RobiAction)digit : mitchell[digit];
}

FORAGE_INLINE int robi_cell_index(const RobiRules *rules, int x, int y) {
    return ((y + 1) * (rules->width + 2) + x + 1) * ROBI_CELL_SPACING;
}

/* The walls are columns -1 and width, and rows -1 and height. */
FORAGE_INLINE RobiCell robi_cell(const RobiGame *game, int x, int y) {
    return (RobiCell)game->cells[robi_cell_index(&game->rules, x, y)];
}

FORAGE_INLINE void robi_set_cell(RobiGame *game, int x, int y, RobiCell content) {
    game->cells[robi_cell_index(&game->rules, x, y)] = (uint8_t)content;
}

FORAGE_INLINE void robi_deal_board(RobiGame *game) {
    int width = game->rules.width, height = game->rules.height, stride = robi_stride(width);
    for (int x = -1; x <= width; x++) {
        robi_set_cell(game, x, -1, ROBI_WALL);
        robi_set_cell(game, x, height, ROBI_WALL);
    }
    int dealt = 0;
    uint8_t even = 0, odd = 0;
    for (int y = 0; y < height; y++) {
        robi_set_cell(game, -1, y, ROBI_WALL);
        robi_set_cell(game, width, y, ROBI_WALL);
        for (int x = 0, cell = y * stride; x < width; x++, cell++) {
            while (dealt <= robi_patch_of(cell)) {
                even = robi_patch(game->chance, game->rules.litter, dealt++);
                odd = robi_patch(game->chance, game->rules.litter, dealt++);
            }
            bool litter = (cell % 2 ? odd : even) >> robi_bit_of(cell) & 1;
            robi_set_cell(game, x, y, litter ? ROBI_LITTER : ROBI_EMPTY);
        }
    }
}

FORAGE_INLINE void robi_begin(RobiGame *game, const RobiRules *rules, RobiChance chance) {
    game->rules = *rules;
    game->chance = chance;
    game->x = game->y = game->steps_taken = game->score = 0;
    game->round = 0;
    robi_deal_board(game);
}

FORAGE_INLINE RobiSituation robi_look(const RobiGame *game) {
    int x = game->x, y = game->y;
    RobiSituation seen = {robi_cell(game, x, y - 1), robi_cell(game, x, y + 1),
                          robi_cell(game, x - 1, y), robi_cell(game, x + 1, y),
                          robi_cell(game, x, y)};
    return seen;
}

/* The gene that decides the next step. */
FORAGE_INLINE int robi_gene(const RobiGame *game) {
    return robi_gene_of(game->rules.encoding, robi_look(game));
}

FORAGE_INLINE void robi_pick(RobiGame *game) {
    bool found = robi_cell(game, game->x, game->y) == ROBI_LITTER;
    game->score += found ? ROBI_REWARD : -ROBI_EMPTY_PICK_FINE;
    robi_set_cell(game, game->x, game->y, ROBI_EMPTY);
}

FORAGE_INLINE void robi_move(RobiGame *game, RobiAction move) {
    int x = game->x + (move == ROBI_RIGHT) - (move == ROBI_LEFT);
    int y = game->y + (move == ROBI_DOWN) - (move == ROBI_UP);
    if (robi_cell(game, x, y) == ROBI_WALL) {
        game->score -= ROBI_BUMP_FINE;
        game->round += 2;
    } else {
        game->x = x;
        game->y = y;
        game->round++;
    }
}

/* Takes one step, and returns the genome's choice: ROBI_RANDOM, not the move that was drawn. */
FORAGE_INLINE RobiAction robi_step(RobiGame *game, const uint8_t *genome) {
    RobiAction action = robi_action_of(game->rules.encoding, genome[robi_gene(game)]);
    if (action == ROBI_PICK) robi_pick(game);
    else if (action == ROBI_RANDOM)
        robi_move(game, (RobiAction)(ROBI_UP + robi_draw(game->chance, game->round)));
    else if (action != ROBI_STAY) robi_move(game, action);
    game->steps_taken++;
    return action;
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
