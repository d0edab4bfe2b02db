/* The boards and draws of a range of games, dealt once for all the genomes that play them.
 *
 * A row has a byte for each game. A vector can play any games of one sheet, in any order: it looks
 * up its lanes' bytes in that part of each row. */
#ifndef ROBI_LANES_DEAL_H
#define ROBI_LANES_DEAL_H

#include "games/robi/lanes/planes.h"
#include "games/robi/lanes/strips.h"

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    SHEET_GAMES = 128,
    DEAL_GAMES = 6 * SHEET_GAMES, /* whole groups, at any width */
    DEAL_BLOCKS = DEAL_GAMES / ROBI_BLOCK + 1,
    MAX_PITCH = DEAL_BLOCKS * ROBI_BLOCK,
    /* Draws are dealt a spell of rounds at a time. Two steps a round must fit a byte. */
    SPELL_ROUNDS = 104,
    SPELL_ROWS = SPELL_ROUNDS / ROBI_DRAWS_PER_ROW,
    MAX_KEPT_SPELLS = 64
};

enum { START_SLOT, START_COLOUR, START_X, START_Y, START_COLUMN, START_ROWS };

typedef struct {
    forage_stream stream;
    uint64_t first_game;
    size_t games;
    size_t skip, pitch; /* bytes before a row's first game, and from row to row */
    size_t block_count;
    forage_rng blocks[DEAL_BLOCKS];
    uint8_t *rows, *draws; /* the patches of litter, those of open cells, then the START_ROWS */
    size_t layer_rows;     /* of litter */
    uint16_t starts[DEAL_BLOCKS * ROBI_BLOCK];
    uint8_t *boards; /* in strips, by game */
    size_t kept_spells;
    size_t kept[MAX_KEPT_SPELLS]; /* which spell each part of `draws` holds, counting from 1 */
} DealtGames;

static void open_deal(DealtGames *deal, const RobiRules *rules, const RobiLayout *layout) {
    deal->kept_spells = min_size(2 * (size_t)rules->steps / SPELL_ROUNDS + 1, MAX_KEPT_SPELLS);
    deal->layer_rows =
        2 * (layout->kind == ONE_PAGE ? (size_t)PAGE_PLANES : (size_t)layout->planes);
    deal->rows = allocate(2 * deal->layer_rows + START_ROWS, MAX_PITCH);
    if (layout->kind == STRIPS) deal->boards = allocate(DEAL_GAMES, layout->board_bytes);
    deal->draws = allocate(deal->kept_spells * SPELL_ROWS, MAX_PITCH);
}

static void close_deal(DealtGames *deal) {
    free(deal->rows);
    free(deal->boards);
    free(deal->draws);
}

static inline uint8_t *row_of(const DealtGames *deal, size_t row) {
    return deal->rows + row * deal->pitch;
}

static inline uint8_t *start_row(const DealtGames *deal, int which) {
    return row_of(deal, 2 * deal->layer_rows + (size_t)which);
}

/* The games of a vector's lanes. */
typedef struct {
    Bytes games;   /* within the sheet */
    size_t sheet;  /* its first game, within the deal */
    bool in_order; /* each lane has the game after the last one's */
} Seats;

/* `row` begins at the deal's first game. */
INLINE Bytes seated(const uint8_t *row, const Seats *seats) {
    row += seats->sheet;
    return !WIDE && seats->in_order ? load(row + seats->games[0]) : lookup128(row, seats->games);
}

static void deal_starts(DealtGames *deal, const RobiRules *rules, const RobiLayout *layout) {
    memset(start_row(deal, 0), 0, START_ROWS * deal->pitch);
    for (size_t i = deal->skip; rules->random_start && i < deal->skip + deal->games; i++) {
        const int cell =
            robi_start_cell(rules, (RobiChance){deal->blocks[i / ROBI_BLOCK], i % ROBI_BLOCK});
        const int x = cell % layout->stride;
        const int facts[START_ROWS] = {(cell + 1) / 2, cell % 2, x, cell / layout->stride,
                                       x % STRIP_COLUMNS};
        deal->starts[i] = (uint16_t)cell;
        for (int row = 0; row < START_ROWS; row++) start_row(deal, row)[i] = (uint8_t)facts[row];
    }
}

/* A block's row for each patch. `densities`, if not NULL, replaces `density` seat by seat. */
INLINE void deal_layer(const DealtGames *deal, const RobiLayout *layout, size_t block,
                       int first_patch, uint64_t density, const uint64_t *densities, uint8_t *row) {
    const forage_rng rng = deal->blocks[block];
    const size_t pitch = deal->pitch;
    for (int patch = 0, end = (int)deal->layer_rows; patch < end; patch++, row += pitch) {
        union {
            uint64_t words[ROBI_ROW_WORDS];
            uint8_t seats[ROBI_BLOCK];
        } bits;
        const uint8_t on_board = layout->on_board[patch];
        if (!densities)
            robi_deal_patch(rng, density, first_patch + patch, 0, ROBI_ROW_WORDS, bits.words);
        for (unsigned seat = 0; densities && seat < ROBI_BLOCK; seat++)
            bits.seats[seat] =
                on_board ? robi_patch((RobiChance){rng, seat}, densities[seat], patch) : 0;
        for (size_t seat = 0; seat < ROBI_BLOCK; seat += LANES)
            store(row + seat, load(bits.seats + seat) & on_board);
    }
}

static void deal_block(DealtGames *deal, const RobiRules *rules, const RobiLayout *layout,
                       size_t block) {
    const size_t first = block * ROBI_BLOCK;
    uint8_t *litter = row_of(deal, 0) + first, *open = row_of(deal, deal->layer_rows) + first;
    uint64_t densities[ROBI_BLOCK];
    for (unsigned seat = 0; rules->litter_range && seat < ROBI_BLOCK; seat++)
        densities[seat] = robi_density(rules, (RobiChance){deal->blocks[block], seat});
    if (rules->litter_range) deal_layer(deal, layout, block, 0, 0, densities, litter);
    else deal_layer(deal, layout, block, 0, rules->litter, NULL, litter);
    if (!layout->walls) return;
    deal_layer(deal, layout, block, ROBI_FIRST_WALL_PATCH, rules->walls, NULL, open);
    for (size_t seat = 0; seat < ROBI_BLOCK; seat++) {
        const int start = deal->starts[first + seat], patch = robi_patch_of(start);
        open[(size_t)patch * deal->pitch + seat] &= robi_but_start(start, patch);
    }
    for (size_t patch = 0; patch < deal->layer_rows; patch++)
        for (size_t seat = 0, i = patch * deal->pitch; seat < ROBI_BLOCK;
             seat += LANES, i += LANES) {
            const Bytes cells = ~load(open + i) & layout->on_board[patch];
            store(open + i, cells);
            store(litter + i, load(litter + i) & cells);
        }
}

static void deal_boards(DealtGames *deal, const RobiRules *rules, const RobiLayout *layout) {
    const size_t layers = layout->walls ? 2 : 1;
    deal_starts(deal, rules, layout);
    for (size_t block = 0; block < deal->block_count; block++)
        deal_block(deal, rules, layout, block);
    for (size_t layer = 0; layer < layers; layer++)
        for (size_t game = 0; game < deal->games; game += LANES) {
            uint8_t *patches = row_of(deal, layer * deal->layer_rows) + deal->skip + game;
            const size_t offset =
                (1 + layer * (size_t)layout->strips) * (size_t)layout->strip_bytes;
            if (layout->kind == STRIPS)
                cut_strips(layout, patches, deal->pitch,
                           deal->boards + game * layout->board_bytes + offset);
            else if (!WIDE)
                for (size_t colour = 0; colour < 2; colour++)
                    make_terms(patches + colour * deal->pitch, 2 * deal->pitch);
        }
}

/* Takes up to DEAL_GAMES games, and does nothing if they are the ones already dealt. */
static void deal_games(DealtGames *deal, const RobiRules *rules, const RobiLayout *layout,
                       forage_stream stream, uint64_t first_game, size_t games) {
    if (deal->stream.seed == stream.seed && deal->stream.label == stream.label &&
        deal->first_game == first_game && deal->games == games)
        return;
    deal->stream = stream;
    deal->first_game = first_game;
    deal->games = games;
    deal->skip = first_game % ROBI_BLOCK;
    deal->block_count = divide_up(deal->skip + games, ROBI_BLOCK);
    deal->pitch = ROBI_BLOCK + divide_up(games, SHEET_GAMES) * SHEET_GAMES;
    for (size_t block = 0; block < deal->block_count; block++)
        deal->blocks[block] = robi_chance(stream, first_game + block * ROBI_BLOCK).block;
    memset(deal->kept, 0, sizeof deal->kept);
    deal_boards(deal, rules, layout);
}

static void deal_draws(const DealtGames *deal, uint32_t first_round, uint8_t *rows) {
    for (size_t block = 0; block < deal->block_count; block++) {
        const forage_rng rng = deal->blocks[block];
        for (uint32_t row = 0; row < SPELL_ROWS; row++) {
            uint64_t words[ROBI_ROW_WORDS];
            ROBI_FOR_WORDS (uint64_t word = 0; word < ROBI_ROW_WORDS; word++)
                words[word] = robi_row_word(rng, robi_draw_row(first_round) + row, word);
            memcpy(rows + row * deal->pitch + block * ROBI_BLOCK, words, sizeof words);
        }
    }
}

/* The first game's draws in the first rounds of a spell. */
static const uint8_t *spell_draws(DealtGames *deal, size_t spell) {
    size_t part = min_size(spell, deal->kept_spells - 1);
    uint8_t *rows = deal->draws + part * SPELL_ROWS * deal->pitch;
    if (deal->kept[part] != spell + 1) deal_draws(deal, (uint32_t)(spell * SPELL_ROUNDS), rows);
    deal->kept[part] = spell + 1;
    return rows + deal->skip;
}

#endif
