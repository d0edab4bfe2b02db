/* The definition of Robi, a step at a time. Every kernel must give the scores that this gives.
 * Genomes here are in the `robi` encoding; encoding.h rewrites the others. */
#ifndef ROBI_RULES_H
#define ROBI_RULES_H

#include "games/robi/chance.h"

#include <stdlib.h>

enum { ROBI_GENES = 243, ROBI_MAX_SIDE = 64, ROBI_MAX_STRIDE = 67, ROBI_MAX_STEPS = 1000000 };
enum { ROBI_MAX_STATES = 4, ROBI_MAX_LENGTH = 2 * ROBI_MAX_STATES * ROBI_GENES };
enum { ROBI_REWARD = 10, ROBI_MISS_PENALTY = 1, ROBI_WALL_PENALTY = 5 }; /* the standard ones */
enum { ROBI_MAX_POINTS = 1000 }; /* for one step, so that a score fits 32 bits */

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

typedef struct {
    int width, height, steps;
    uint64_t litter,
        litter_range; /* a cell's chance, out of ROBI_CERTAIN, and a board's addition */
    uint64_t walls;   /* likewise */
    bool random_start;
    int states;
    int pick_reward, miss_penalty, wall_penalty;
} RobiRules;

/* The standard rules on any board. */
static inline RobiRules robi_plain_rules(int width, int height, int steps, uint64_t litter) {
    RobiRules rules = {width,
                       height,
                       steps,
                       litter,
                       0,
                       0,
                       false,
                       1,
                       ROBI_REWARD,
                       ROBI_MISS_PENALTY,
                       ROBI_WALL_PENALTY};
    return rules;
}

/* A genome is a table of actions for each state and then, unless there is only one state, a table
 * of next states for each. */
FORAGE_INLINE int robi_action_genes(const RobiRules *rules) { return rules->states * ROBI_GENES; }
FORAGE_INLINE int robi_length(const RobiRules *rules) {
    return rules->states > 1 ? 2 * robi_action_genes(rules) : (int)ROBI_GENES;
}

typedef struct {
    RobiCell up, down, left, right, here;
} RobiSituation;

FORAGE_INLINE int robi_gene_of(RobiSituation s) {
    return (int)(81 * s.up + 27 * s.down + 9 * s.left + 3 * s.right + s.here);
}

FORAGE_INLINE uint64_t robi_density(const RobiRules *rules, RobiChance chance) {
    if (!rules->litter_range) return rules->litter;
    return rules->litter +
           (robi_fraction(chance, ROBI_DENSITY_FRACTION) * rules->litter_range >> 32);
}

/* The number of the cell that Robi starts on. */
FORAGE_INLINE int robi_start_cell(const RobiRules *rules, RobiChance chance) {
    if (!rules->random_start) return 0;
    uint64_t area = (uint64_t)rules->width * (uint64_t)rules->height;
    int place = (int)(robi_fraction(chance, ROBI_START_FRACTION) * area >> 32);
    return place / rules->width * robi_stride(rules->width) + place % rules->width;
}

/* The bits of a patch that may be walls. */
FORAGE_INLINE uint8_t robi_but_start(int start_cell, int patch) {
    return (uint8_t) ~((patch == robi_patch_of(start_cell)) << robi_bit_of(start_cell));
}

/* Room for a board, its walls, and the rest of its last patches. */
#define ROBI_BOARD_CELLS(stride, height) (((height) + 2) * (stride) + ROBI_PATCH_SPAN)

/* A game in progress. Row 0 is the top. */
typedef struct {
    RobiRules rules;
    RobiChance chance;
    int x, y, state, steps_taken, score;
    int stride, at; /* `at` is the index in `cells` of (x, y) */
    /* Which draw a random move would take. It is even on the corner's colour of the chessboard,
     * which lanes/round.h relies on: so a step that neither moves nor finds litter counts twice. */
    uint32_t round;
#ifdef __CUDACC__
#define ROBI_CELL_SPACING 128 /* the boards of a block of threads are interleaved */
    uint8_t *cells;
#else
#define ROBI_CELL_SPACING 1
    uint8_t cells[ROBI_BOARD_CELLS(ROBI_MAX_STRIDE, ROBI_MAX_SIDE)];
#endif
} RobiGame;

FORAGE_INLINE int robi_offset(const RobiGame *game, int dx, int dy) {
    return (dy * game->stride + dx) * ROBI_CELL_SPACING;
}

/* The outer walls are columns -1 and width, and rows -1 and height. */
FORAGE_INLINE int robi_index(const RobiGame *game, int x, int y) {
    return robi_offset(game, x + 1, y + 1);
}

FORAGE_INLINE RobiCell robi_cell(const RobiGame *game, int x, int y) {
    return (RobiCell)game->cells[robi_index(game, x, y)];
}

FORAGE_INLINE void robi_deal_board(RobiGame *game, int start_cell) {
    const int width = game->rules.width, height = game->rules.height;
    const uint64_t density = robi_density(&game->rules, game->chance);
    for (int first = 0; first < height * game->stride; first += ROBI_PATCH_SPAN) {
        uint8_t *cells = game->cells + robi_index(game, first, 0);
        for (int colour = 0; colour < 2; colour++) {
            int patch = robi_patch_of(first + colour);
            int litter = robi_patch(game->chance, density, patch);
            int walls = robi_patch(game->chance, game->rules.walls, ROBI_FIRST_WALL_PATCH + patch) &
                        robi_but_start(start_cell, patch);
            for (int bit = 0; bit < 8; bit++)
                cells[(2 * bit + colour) * ROBI_CELL_SPACING] =
                    (uint8_t)(walls >> bit & 1 ? (int)ROBI_WALL : ROBI_EMPTY + (litter >> bit & 1));
        }
    }
    const int across = robi_offset(game, 1, 0), down = robi_offset(game, 0, 1);
    uint8_t *top = game->cells, *bottom = top + robi_index(game, -1, height);
    for (int i = 0; i < width + 2; i++) top[i * across] = bottom[i * across] = ROBI_WALL;
    for (uint8_t *row = top + down; row < bottom; row += down)
        row[0] = row[(width + 1) * across] = ROBI_WALL;
}

FORAGE_INLINE void robi_begin(RobiGame *game, const RobiRules *rules, RobiChance chance) {
    const int start_cell = robi_start_cell(rules, chance);
    game->rules = *rules;
    game->chance = chance;
    game->state = game->steps_taken = game->score = 0;
    game->stride = robi_stride(rules->width);
    game->x = start_cell % game->stride;
    game->y = start_cell / game->stride;
    game->at = robi_index(game, game->x, game->y);
    game->round = (uint32_t)start_cell % 2;
    robi_deal_board(game, start_cell);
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
    return game->state * ROBI_GENES + robi_gene_of(robi_look(game));
}

/* Takes one step, and returns the genome's choice: ROBI_RANDOM, not the move that was drawn. Its
 * next states must be below rules.states. */
FORAGE_INLINE RobiAction robi_step(RobiGame *game, const uint8_t *genome) {
    const RobiRules *rules = &game->rules;
    const int gene = robi_gene(game);
    RobiAction choice = (RobiAction)genome[gene];
    if (rules->states > 1) game->state = genome[robi_action_genes(rules) + gene];
    int action =
        choice == ROBI_RANDOM ? ROBI_UP + robi_draw(game->chance, game->round) : (int)choice;
    int dx = (action == ROBI_RIGHT) - (action == ROBI_LEFT);
    int dy = (action == ROBI_DOWN) - (action == ROBI_UP);
    RobiCell target = robi_beside(game, dx, dy);
    bool finds_litter = action == ROBI_PICK && target == ROBI_LITTER;
    if (action == ROBI_PICK) {
        game->score += finds_litter ? rules->pick_reward : -rules->miss_penalty;
        game->cells[game->at] = ROBI_EMPTY;
    }
    if (target == ROBI_WALL) {
        game->score -= rules->wall_penalty;
        dx = dy = 0;
    }
    game->x += dx;
    game->y += dy;
    game->at += robi_offset(game, dx, dy);
    game->round += finds_litter ? 0U : dx | dy ? 1U : 2U;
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

/* No score lies further from 0. */
static inline int64_t robi_score_limit(const RobiRules *rules) {
    const int points[] = {rules->pick_reward, rules->miss_penalty, rules->wall_penalty};
    int64_t most = 1;
    for (int i = 0; i < 3; i++)
        if (abs(points[i]) > most) most = abs(points[i]);
    return most * rules->steps;
}

#endif
