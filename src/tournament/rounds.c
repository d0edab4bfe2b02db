#include "tournament/rounds.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "evolution/orders.h"
#include "evolution/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REQUEST_TABLES = 32768, /* bounds the memory, and changes no result */
    BLOCK_TABLES = 16       /* enough to fill vectors */
};
/* Generation 0 of this purpose is the score command's. */
enum { DEALS = 1, RINGS = 2 };

typedef struct {
    size_t round, seats[SEATS];
    unsigned kind;
    size_t row; /* in the request */
} MatchTable;

/* The rounds that are played in one request. */
typedef struct {
    const Setup *setup;
    const Entrant *entrants;
    Standings *standings;
    size_t first, count;
    Progress progress;
} Chunk;

static void shuffle(size_t *order, size_t count, forage_rng rng) {
    for (size_t i = 0; i < count; i++) {
        size_t other = forage_rng_below(&rng, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

static void entrants_at(const Chunk *chunk, const MatchTable *table, const Entrant *seats[SEATS]) {
    for (int i = 0; i < SEATS; i++) seats[i] = &chunk->entrants[table->seats[i]];
}

static void seat_round(const Chunk *chunk, size_t round, MatchTable *tables) {
    size_t players = chunk->standings->players;
    AUTO_FREE size_t *ring = allocate(players, sizeof *ring);
    shuffle(ring, players,
            forage_rng_open(stream_for(chunk->setup->seed, STREAM_SCORE, RINGS), round));
    for (size_t first = 0; first < players; first++) {
        MatchTable *table = &tables[first];
        const Entrant *seats[SEATS];
        for (size_t i = 0; i < SEATS; i++) table->seats[i] = ring[(first + i) % players];
        entrants_at(chunk, table, seats);
        table->round = round;
        table->kind = table_kind(seats);
    }
}

static int by_kind(const void *a, const void *b) {
    const MatchTable *first = *(MatchTable *const *)a, *second = *(MatchTable *const *)b;
    if (first->kind != second->kind) return first->kind < second->kind ? -1 : 1;
    return (first > second) - (first < second);
}

/* Tables of a kind go together, so that vectors are full, but only in short blocks, so that no rank
 * gets all the slow agents. */
static void choose_rows(MatchTable *tables, size_t count) {
    size_t blocks = count / BLOCK_TABLES;
    AUTO_FREE MatchTable **sorted = allocate(count, sizeof(MatchTable *));
    AUTO_FREE size_t *places = allocate(blocks + 1, sizeof *places);
    for (size_t i = 0; i < count; i++) sorted[i] = &tables[i];
    qsort(sorted, count, sizeof(MatchTable *), by_kind);
    shuffle(places, blocks, (forage_rng){0});
    places[blocks] = blocks;
    for (size_t i = 0; i < count; i++)
        sorted[i]->row = places[i / BLOCK_TABLES] * BLOCK_TABLES + i % BLOCK_TABLES;
}

static bool play_chunk(Chunk *chunk, Evaluator *evaluator) {
    Standings *standings = chunk->standings;
    size_t count = chunk->count * standings->players, games = standings->table_games;
    size_t length = chunk->setup->world.genome.length;
    AUTO_FREE MatchTable *tables = allocate(count, sizeof *tables);
    AUTO_FREE double *genomes = allocate(count * length, sizeof *genomes);
    for (size_t i = 0; i < chunk->count; i++)
        seat_round(chunk, chunk->first + i, tables + i * standings->players);
    choose_rows(tables, count);
    for (const MatchTable *table = tables; table < tables + count; table++) {
        const Entrant *seats[SEATS];
        entrants_at(chunk, table, seats);
        table_write(genomes + table->row * length, table->round * games, seats);
    }
    Request request = {{genomes, count,
                        .stream = stream_for(chunk->setup->seed, STREAM_SCORE, DEALS),
                        .game_count = games}};
    const double *tallies = evaluate(evaluator, &request);
    if (!tallies) return false;
    size_t width = evaluator_tally_width(evaluator);
    for (const MatchTable *table = tables; table < tables + count; table++)
        standings_add(standings, table->round, table->seats,
                      tallies + table->row * width + TALLY_MEASURES);
    evaluator_forget(evaluator);
    return true;
}

static void pulse(void *context, size_t games_done, size_t games) {
    Chunk *chunk = context;
    progress_show(&chunk->progress, (int64_t)(chunk->first + chunk->count * games_done / games),
                  NAN);
}

bool play_rounds(const Context *context, const Setup *setup, const Entrant *entrants, size_t count,
                 size_t games, Standings *standings, forage_error *error) {
    size_t turn = table_turn(&setup->world), rounds = max_size(divide_up(games, SEATS * turn), 2);
    *standings = (Standings){0};
    if (standings_bytes(count, rounds) > memory_limit_bytes())
        return bad_input(error, "%zu players of %zu games need about %s of memory, and there is %s",
                         count, games, bytes_text(standings_bytes(count, rounds)).text,
                         bytes_text(memory_limit_bytes()).text);
    *standings = standings_new(count, rounds, turn);
    Evaluator *evaluator = order_play(context, setup, error);
    if (!evaluator) return false;
    Chunk chunk = {setup, entrants, standings,
                   .progress =
                       progress_start("round", 0, (int64_t)rounds, context_has(context, "quiet"))};
    evaluator_on_pulse(evaluator, pulse, &chunk);
    bool played = true;
    for (; played && chunk.first < rounds; chunk.first += chunk.count) {
        chunk.count = min_size(divide_up(REQUEST_TABLES, count), rounds - chunk.first);
        played = play_chunk(&chunk, evaluator);
    }
    progress_clear(&chunk.progress);
    played = played || (evaluator_check(evaluator, error) &&
                        failure(error, "stopped before the games were over"));
    evaluator_close(evaluator);
    return played;
}
