#include "evaluate/tiles/journal.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* Saved, a journal is a Heading and then its entries. An entry is an Entry, the first genome padded
 * to eight bytes, and either rows of tallies or, if it is unfinished, a ledger's cells. */
enum { JOURNAL_FORMAT = 1 };

typedef struct {
    uint64_t format, genome_bytes, width;
} Heading;

typedef struct {
    uint64_t seed, label, first_game, genomes, games, bot, block_games, attempt;
    uint64_t tile_genomes, tile_games; /* 0 if it is finished */
} RequestHead;

static RequestHead entry_for(RequestKey key) {
    const forage_batch *batch = key.batch;
    return (RequestHead){batch->stream.seed,  batch->stream.label, batch->first_game,
                         batch->genome_count, batch->game_count,   (uint64_t)batch->bot,
                         key.block_games,     key.attempt};
}

static size_t head_bytes(const Journal *journal) {
    return sizeof(RequestHead) + (journal->genome_bytes + 7) / 8 * 8;
}

static Tiling tiling_of(const RequestHead *entry) {
    return (Tiling){entry->genomes,
                    entry->games,
                    entry->tile_genomes,
                    entry->tile_games,
                    divide_up(entry->genomes, entry->tile_genomes),
                    divide_up(entry->games, entry->tile_games)};
}

/* A double, which no stored count can overflow. */
static double entry_bytes(const Journal *journal, const RequestHead *entry) {
    double values = (double)entry->genomes * (double)journal->width;
    if (entry->tile_games) {
        Tiling tiling = tiling_of(entry);
        values = (double)tiling.rows * (double)tiling.columns * (double)tiling.tile_genomes *
                 (double)(CELL_TALLY + journal->width);
    } else if (entry->block_games) {
        values *= (double)divide_up(entry->games, entry->block_games);
    }
    return (double)head_bytes(journal) + values * sizeof(double);
}

static void *extend(Pages *pages, size_t bytes) {
    pages->size += bytes;
    if (pages->size > pages->room) {
        pages->room = max_size(pages->size, 2 * pages->room);
        pages->bytes = reallocate(pages->bytes, pages->room, 1);
    }
    return pages->bytes + pages->size - bytes;
}

static void copy_to(Pages *pages, const void *bytes, size_t size) {
    if (size) memcpy(extend(pages, size), bytes, size);
}

static double *add_entry(const Journal *journal, Pages *pages, const RequestHead *entry,
                         const void *genome) {
    RequestHead *added = extend(pages, (size_t)entry_bytes(journal, entry));
    double *values = (double *)added + head_bytes(journal) / sizeof(double);
    values[-1] = 0; /* the padding */
    *added = *entry;
    memcpy(added + 1, genome, journal->genome_bytes);
    return values;
}

void journal_free(Journal *journal) {
    free(journal->finished.bytes);
    free(journal->restored.bytes);
}

void journal_forget(Journal *journal) { journal->finished.size = journal->restored.size = 0; }

double *journal_add(Journal *journal, RequestKey key) {
    RequestHead entry = entry_for(key);
    return add_entry(journal, &journal->finished, &entry, key.batch->genomes);
}

const double *journal_recall(Journal *journal, RequestKey key, Ledger *begun) {
    Pages *pages = &journal->restored;
    for (size_t at = 0, size; at < pages->size; at += size) {
        RequestHead *entry = (void *)(pages->bytes + at), wanted = entry_for(key);
        size = (size_t)entry_bytes(journal, entry);
        if (memcmp(entry, &wanted, offsetof(RequestHead, tile_genomes)) != 0 ||
            memcmp(entry + 1, key.batch->genomes, journal->genome_bytes) != 0)
            continue;
        size_t bytes = size - head_bytes(journal);
        double *values = entry->tile_games ? allocate(bytes, 1) : journal_add(journal, key);
        memcpy(values, pages->bytes + at + head_bytes(journal), bytes);
        if (entry->tile_games) *begun = (Ledger){tiling_of(entry), journal->width, values};
        pages->size -= size;
        memmove(entry, pages->bytes + at + size, pages->size - at);
        return begun->cells ? NULL : values;
    }
    return NULL;
}

/* Where a column was halved, its first cell has the tally of games that the next ones count. */
static size_t first_games(const Ledger *ledger, bool may_be_halved, double *tally) {
    size_t games = 0, column = 0;
    memset(tally, 0, ledger->width * sizeof *tally);
    do {
        const double *cell = ledger_tile(ledger, column++);
        games += (size_t)cell[CELL_GAMES];
        for (size_t i = 0; i < ledger->width; i++) tally[i] += cell[CELL_TALLY + i];
    } while (may_be_halved && column < ledger->tiling.columns &&
             games == column * ledger->tiling.tile_games);
    return games;
}

bool journal_sample(const Journal *journal, bool whole_scores, forage_batch *batch, double *tally) {
    const Pages *pages = &journal->restored;
    for (size_t at = 0; at < pages->size;) {
        const RequestHead *entry = (void *)(pages->bytes + at);
        double *values = (void *)(pages->bytes + at + head_bytes(journal));
        size_t games =
            entry->block_games ? min_size(entry->block_games, entry->games) : entry->games;
        if (entry->tile_games)
            games = first_games(&(Ledger){tiling_of(entry), journal->width, values}, whole_scores,
                                tally);
        else memcpy(tally, values, journal->width * sizeof *tally);
        *batch = (forage_batch){
            entry + 1, 1, (int)entry->bot, {entry->seed, entry->label}, entry->first_game, games};
        if (games && !entry->attempt) return true;
        at += (size_t)entry_bytes(journal, entry);
    }
    return false;
}

void *journal_save(const Journal *journal, RequestKey key, const Ledger *begun, size_t *size) {
    *size = 0;
    if (!journal->finished.size && !journal->restored.size && !begun) return NULL;
    Pages saved = {0};
    copy_to(&saved, &(Heading){JOURNAL_FORMAT, journal->genome_bytes, journal->width},
            sizeof(Heading));
    copy_to(&saved, journal->finished.bytes, journal->finished.size);
    copy_to(&saved, journal->restored.bytes, journal->restored.size);
    if (begun) {
        RequestHead entry = entry_for(key);
        entry.tile_genomes = begun->tiling.tile_genomes;
        entry.tile_games = begun->tiling.tile_games;
        memcpy(add_entry(journal, &saved, &entry, key.batch->genomes), begun->cells,
               ledger_bytes(begun));
    }
    *size = saved.size;
    return saved.bytes;
}

static bool entries_are_sound(const Journal *journal, const Pages *pages) {
    for (size_t at = 0; at < pages->size;) {
        const RequestHead *entry = (void *)(pages->bytes + at);
        if (pages->size - at < sizeof *entry || !entry->genomes || !entry->games ||
            !entry->tile_genomes != !entry->tile_games ||
            entry_bytes(journal, entry) > (double)(pages->size - at))
            return false;
        void *cells = pages->bytes + at + head_bytes(journal);
        if (entry->tile_games &&
            !ledger_is_sound(&(Ledger){tiling_of(entry), journal->width, cells}))
            return false;
        at += (size_t)entry_bytes(journal, entry);
    }
    return true;
}

bool journal_restore(Journal *journal, const void *bytes, size_t size) {
    Heading heading = {JOURNAL_FORMAT, journal->genome_bytes, journal->width};
    if (size < sizeof heading || memcmp(bytes, &heading, sizeof heading) != 0) return false;
    Pages pages = {0};
    copy_to(&pages, (const uint8_t *)bytes + sizeof heading, size - sizeof heading);
    bool sound = entries_are_sound(journal, &pages);
    free(sound ? journal->restored.bytes : pages.bytes);
    if (sound) journal->restored = pages;
    return sound;
}
