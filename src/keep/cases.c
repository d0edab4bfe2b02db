#include "keep/cases.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/reason.h"
#include "base/text.h"
#include "base/tree.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "setup/place.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FAILURES_A_REASON = 3, MOST_FAILURES = 30 };

typedef struct {
    uint64_t reason, call;
} Failure;

struct Cases {
    char *folder, *best, *latest;
    const char *prefix;
    Bookkeeping *books;
    Keep wanted;
    size_t genome_bytes;
    double bytes, room;
    Failure failures[MOST_FAILURES];
    size_t failure_count;
};

static bool is_chosen(const json_t *settings, const char *choice) {
    for (size_t i = 0; i < forage_settings_count(settings, KEEP_CASES_KEY); i++)
        if (!strcmp(forage_settings_input(settings, KEEP_CASES_KEY, i).name, choice)) return true;
    return false;
}

static Keep wanted_by(const json_t *settings) {
    return is_chosen(settings, "all")      ? KEEP_ALWAYS
           : is_chosen(settings, "failed") ? KEEP_IF_FAILED
           : is_chosen(settings, "auto")   ? KEEP_FIRST_FAILURES
                                           : KEEP_NOTHING;
}

static char *path_of(const Cases *cases, int64_t number) {
    return formatted("%s/%s%" PRId64, cases->folder, cases->prefix, number);
}

Cases *cases_open(const char *folder, const char *prefix, const Setup *setup, double room,
                  Bookkeeping *books) {
    const Slots *slots = setup->game->slots;
    if (!slots || !slots->traits(&setup->world).has_folders) return NULL;
    const json_t *settings = setup->settings;
    /* Another rank's working folder need not be this one's. */
    AUTO_FREE char *whole = realpath(folder, NULL);
    Cases *cases = allocate(1, sizeof *cases);
    *cases = (Cases){formatted("%s/" CASES_FOLDER, whole ? whole : folder), .prefix = prefix,
                     .books = books, .wanted = wanted_by(settings),
                     .genome_bytes = genome_bytes(&setup->problem.shape)};
    cases->best = formatted("%s/%sbest", cases->folder, prefix);
    cases->bytes = folder_bytes(cases->folder);
    double available = cases->bytes + free_disk_bytes(folder);
    cases->room = room < available ? room : available;
    books->cases = cases->folder;
    books->keep = cases->wanted;
    books->keeps_champion =
        is_chosen(settings, "auto") || is_chosen(settings, "best") || is_chosen(settings, "all");
    return cases;
}

static void remove_case(Cases *cases, const char *path) {
    cases->bytes -= folder_bytes(path);
    remove_tree(AT_FDCWD, path);
}

void cases_close(Cases *cases) {
    if (!cases) return;
    cases->books->cases = NULL;
    cases->books->keeps_champion = false;
    remove_temporaries(cases->folder);
    rmdir(cases->folder); /* if it is empty */
    free(cases->folder);
    free(cases->best);
    free(cases->latest);
    free(cases);
}

void cases_forget_from(Cases *cases, int64_t number) {
    if (!cases) return;
    AUTO_DIR *folder = opendir(cases->folder);
    for (const char *name; (name = next_name(folder));) {
        char *end;
        int64_t own = strtoll(name, &end, 10);
        AUTO_FREE char *path = formatted("%s/%s", cases->folder, name);
        AUTO_FREE char *script = formatted("%s/" AGAIN_FILE, path);
        if (!*end && own >= number && path_exists(script)) remove_case(cases, path);
    }
    if (!path_exists(cases->best)) unlink(cases->best);
}

int64_t cases_first_free(const Cases *cases) {
    int64_t first = 0;
    AUTO_DIR *folder = cases ? opendir(cases->folder) : NULL;
    for (const char *name; folder && (name = next_name(folder));) {
        size_t length = strlen(cases->prefix);
        int64_t own = strncmp(name, cases->prefix, length) ? -1 : strtoll(name + length, NULL, 10);
        if (own >= first) first = own + 1;
    }
    return first;
}

/* A game that fails again is not another example. */
static bool count_if_among_first(Cases *cases, const Evaluation *row) {
    Failure failure = {reason_key(row->result.reason),
                       hash_bytes(call_seed(&row->call), row->call.genome, cases->genome_bytes)};
    size_t same = 0;
    for (size_t i = 0; i < cases->failure_count; i++) {
        if (cases->failures[i].reason != failure.reason) continue;
        if (cases->failures[i].call == failure.call) return false;
        same++;
    }
    if (same == FAILURES_A_REASON || cases->failure_count == MOST_FAILURES) return false;
    cases->failures[cases->failure_count++] = failure;
    return true;
}

void cases_recall(Cases *cases, const Evaluation *row) {
    if (cases && row->result.status > CALL_INVALID) count_if_among_first(cases, row);
}

void cases_drop_best(Cases *cases) {
    char name[32] = "";
    if (!cases || readlink(cases->best, name, sizeof name - 1) <= 0) return;
    unlink(cases->best);
    AUTO_FREE char *path = formatted("%s/%s", cases->folder, name);
    /* A folder that `score` kept has a prefix, and stays. */
    if (cases->wanted != KEEP_ALWAYS && !*cases->prefix && !name[strspn(name, "0123456789")])
        remove_case(cases, path);
}

static bool is_wanted(Cases *cases, const Evaluation *row) {
    if (cases->wanted == KEEP_ALWAYS) return true;
    if (cases->wanted == KEEP_NOTHING || row->result.status <= CALL_INVALID) return false;
    return cases->wanted == KEEP_IF_FAILED || count_if_among_first(cases, row);
}

static bool has_room(Cases *cases, double bytes, bool is_best) {
    if (cases->bytes + bytes <= cases->room * (is_best ? 0.9 : 0.5)) return true;
    if (is_best)
        notice("%s: the best game's folder, of %s, does not fit (--max-disk, or the disk)",
               cases->folder, bytes_text(bytes).text);
    else if (cases->books->keep != KEEP_NOTHING)
        notice("%s: no more games' folders fit (--max-disk, or the disk)", cases->folder);
    cases->books->keep = KEEP_NOTHING;
    return false;
}

const char *cases_take(Cases *cases, int64_t number, const Evaluation *row, bool is_champions) {
    const char *kept = row->result.kept;
    if (!cases || !kept || !*kept) return NULL;
    bool is_best = is_champions && row->result.status == CALL_OK;
    if (is_best) cases_drop_best(cases);
    double bytes = folder_bytes(kept);
    free(cases->latest);
    cases->latest = path_of(cases, number);
    if (!(is_best || is_wanted(cases, row)) || !has_room(cases, bytes, is_best) ||
        !move_file(kept, cases->latest)) {
        remove_tree(AT_FDCWD, kept);
        return NULL;
    }
    cases->bytes += bytes;
    if (is_best && symlink(strrchr(cases->latest, '/') + 1, cases->best))
        notice("cannot link %s to the best game's folder, %s", cases->best, cases->latest);
    return cases->latest;
}

double cases_bytes(const Cases *cases) { return cases ? cases->bytes : 0; }
