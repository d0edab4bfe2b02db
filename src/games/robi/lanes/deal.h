/* The boards and draws of a range of games, dealt once for all the genomes that play them.
 *
 * A row has a byte for each game, and then starts over, so that a vector can hold one genome's last
 * games beside the next genome's first. */
#ifndef ROBI_LANES_DEAL_H
#define ROBI_LANES_DEAL_H

#include "games/robi/lanes/bytes.h"
#include "games/robi/lanes/layout.h"

#include <forage/toolkit.h>
#include <stdlib.h>

enum {
    DEAL_GAMES = 512,
    DEAL_BLOCKS = DEAL_GAMES / ROBI_BLOCK + 1,
    MAX_PITCH = (DEAL_BLOCKS + 1) * ROBI_BLOCK,
    /* Draws are dealt a spell of rounds at a time. Two steps a round must fit a byte. */
    SPELL_ROUNDS = 104,
    MAX_KEPT_SPELLS = 16
};

typedef struct {
    forage_stream stream;
    uint64_t first_game;
    size_t games;
    size_t skip, pitch; /* bytes before a row's first game, and from row to row */
    size_t block_count;
    forage_rng blocks[DEAL_BLOCKS];
    uint8_t *patches, *draws;
    size_t kept_spells;
    size_t kept[MAX_KEPT_SPELLS]; /* which spell each part of `draws` holds, counting from 1 */
} Deal;

static void open_deal(Deal *deal, const RobiRules *rules, const RobiLayout *layout) {
    deal->kept_spells = min_size(2 * (size_t)rules->steps / SPELL_ROUNDS + 1, MAX_KEPT_SPELLS);
    deal->patches = allocate(2 * (size_t)layout->planes, MAX_PITCH);
    deal->draws = allocate(deal->kept_spells * SPELL_ROUNDS, MAX_PITCH);
}

static void close_deal(Deal *deal) {
    free(deal->patches);
    free(deal->draws);
}

static void wrap_rows(const Deal *deal, uint8_t *rows, size_t count) {
    rows += deal->skip;
    for (size_t filled = deal->games; filled < deal->games + LANES; filled *= 2)
        for (size_t row = 0; row < count; row++)
            store(rows + row * deal->pitch + filled, load(rows + row * deal->pitch));
}

static void deal_boards(Deal *deal, const RobiRules *rules, const RobiLayout *layout) {
    for (int patch = 0; patch < 2 * layout->planes; patch++)
        for (size_t block = 0; block < deal->block_count; block++) {
            uint64_t litter[ROBI_ROW_WORDS];
            robi_deal_patch(deal->blocks[block], rules->litter, patch, 0, ROBI_ROW_WORDS, litter);
            uint8_t *to = deal->patches + (size_t)patch * deal->pitch + block * ROBI_BLOCK;
            for (size_t seat = 0; seat < ROBI_BLOCK; seat += LANES)
                store(to + seat, load(litter + seat / 8) & layout->on_board[patch]);
        }
    wrap_rows(deal, deal->patches, 2 * (size_t)layout->planes);
}

/* Takes up to DEAL_GAMES games, and does nothing if they are the ones already dealt. */
static void deal_games(Deal *deal, const RobiRules *rules, const RobiLayout *layout,
                       forage_stream stream, uint64_t first_game, size_t games) {
    if (deal->stream.seed == stream.seed && deal->stream.label == stream.label &&
        deal->first_game == first_game && deal->games == games)
        return;
    deal->stream = stream;
    deal->first_game = first_game;
    deal->games = games;
    deal->skip = first_game % ROBI_BLOCK;
    deal->block_count = divide_up(deal->skip + games, ROBI_BLOCK);
    deal->pitch =
        divide_up(deal->skip + max_size(games, 2 * LANES) + LANES, ROBI_BLOCK) * ROBI_BLOCK;
    for (size_t block = 0; block < deal->block_count; block++)
        deal->blocks[block] = robi_chance(stream, first_game + block * ROBI_BLOCK).block;
    memset(deal->kept, 0, sizeof deal->kept);
    deal_boards(deal, rules, layout);
}

static void deal_draws(const Deal *deal, uint32_t first_round, uint8_t *rows) {
    static const uint8_t draw[16] = {TURN_DRAW | 1, TURN_DRAW | 2, TURN_DRAW | 4, TURN_DRAW | 8};
    const size_t pitch = deal->pitch;
    for (size_t block = 0; block < deal->block_count; block++) {
        const forage_rng rng = deal->blocks[block];
        for (uint32_t round = 0; round < SPELL_ROUNDS; round += ROBI_DRAWS_PER_ROW) {
            uint64_t words[ROBI_ROW_WORDS];
            ROBI_FOR_WORDS (uint64_t word = 0; word < ROBI_ROW_WORDS; word++)
                words[word] = robi_row_word(rng, robi_draw_row(first_round + round), word);
            for (size_t seat = 0; seat < ROBI_BLOCK; seat += LANES)
                UNROLLED_FOR (uint32_t i = 0; i < ROBI_DRAWS_PER_ROW; i++)
                    store(rows + (round + i) * pitch + block * ROBI_BLOCK + seat,
                          lookup16(draw, shift_down(load(words + seat / 8), (int)(2 * i)) & 3));
        }
    }
    wrap_rows(deal, rows, SPELL_ROUNDS);
}

/* The first game's draw in the first round of a spell. */
static const uint8_t *spell_draws(Deal *deal, size_t spell) {
    size_t part = min_size(spell, deal->kept_spells - 1);
    uint8_t *rows = deal->draws + part * SPELL_ROUNDS * deal->pitch;
    if (deal->kept[part] != spell + 1) deal_draws(deal, (uint32_t)(spell * SPELL_ROUNDS), rows);
    deal->kept[part] = spell + 1;
    return rows + deal->skip;
}

#endif
