#include "status/replay_check.h"

#include "base/hash.h"
#include "status/status.h"

#include <forage/toolkit.h>

/* A key for each generation's figures; 0 where its checkpoint is gone. */
typedef struct {
    uint64_t *keys;
    size_t count;
} HistoryKeys;

static void note_rows(void *context, const Statistics *rows, size_t count) {
    const HistoryKeys *history = context;
    for (const Statistics *row = rows; row < rows + count; row++) {
        const double figures[] = {row->best, row->mean, row->worst, (double)row->invalid};
        if ((size_t)row->generation < history->count)
            history->keys[row->generation] = hash_bytes(0, figures, sizeof figures);
    }
}

static bool read_history(const char *folder, HistoryKeys *history, forage_error *error) {
    Archive archive;
    bool read = run_open_archive(folder, &archive, error);
    history->count = read ? (size_t)(archive.newest.last_generation + 1) : 0;
    history->keys = allocate(history->count, sizeof *history->keys);
    read = read && archive_visit_history(&archive, note_rows, history, error);
    archive_close(&archive);
    return read;
}

bool check_replay(const char *source, const char *replay, forage_error *error) {
    HistoryKeys first = {0}, second = {0};
    bool is_same = read_history(source, &first, error) && read_history(replay, &second, error);
    for (size_t i = 0; is_same && i < min_size(first.count, second.count); i++)
        if (first.keys[i] && second.keys[i] && first.keys[i] != second.keys[i])
            is_same = failure(error,
                              "%s differs from %s from generation %zu on: the game has changed, "
                              "does not follow its seed, or has failed for other genomes",
                              replay, source, i);
    free(first.keys);
    free(second.keys);
    return is_same;
}
