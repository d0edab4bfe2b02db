#include "store/archive.h"

#include "base/json.h"
#include "base/maths.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *checkpoint_path(const char *folder, int64_t first_generation) {
    return formatted("%s/" CHECKPOINTS_FOLDER "/gen-%09" PRId64 ".h5", folder, first_generation);
}

bool is_checkpoint_name(const char *name) {
    return !fnmatch("gen-[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9].h5", name, 0);
}

static int is_checkpoint(const struct dirent *entry) { return is_checkpoint_name(entry->d_name); }

static bool list_files(Archive *archive, forage_error *error) {
    AUTO_FREE char *folder = formatted("%s/" CHECKPOINTS_FOLDER, archive->folder);
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_checkpoint, alphasort);
    if (count < 0)
        return errno == ENOENT || failure(error, "cannot read %s: %s", folder, strerror(errno));
    archive->count = (size_t)count;
    archive->starts = allocate(archive->count, sizeof *archive->starts);
    for (int i = 0; i < count; i++) {
        archive->starts[i] = strtoll(entries[i]->d_name + strlen("gen-"), NULL, 10);
        free(entries[i]);
        AUTO_FREE char *path = checkpoint_path(archive->folder, archive->starts[i]);
        archive->bytes += file_bytes(path);
    }
    return true;
}

bool archive_list_again(const Archive *archive, Archive *files, forage_error *error) {
    *files = (Archive){.folder = formatted("%s", archive->folder)};
    if (!list_files(files, error)) return false;
    while (archive->damaged && files->count &&
           files->starts[files->count - 1] >= archive->starts[archive->count])
        files->count--;
    return true;
}

static CheckpointReader *open_file(const Archive *archive, size_t index, bool *damaged,
                                   forage_error *error) {
    AUTO_FREE char *path = checkpoint_path(archive->folder, archive->starts[index]);
    CheckpointReader *reader = checkpoint_open(path, damaged, error);
    int64_t first = reader ? checkpoint_span(reader).first : archive->starts[index];
    if (first == archive->starts[index]) return reader;
    forage_error_set(error, FORAGE_FAILED, "%s starts at generation %" PRId64 ", against its name",
                     path, first);
    if (damaged) *damaged = true;
    checkpoint_close(reader);
    return NULL;
}

int64_t archive_first_format(const char *folder) {
    Archive files = {.folder = formatted("%s", folder)};
    forage_error ignored;
    CheckpointReader *reader = store_check(&ignored) && list_files(&files, &ignored) && files.count
                                   ? open_file(&files, 0, NULL, &ignored)
                                   : NULL;
    int64_t format = reader && checkpoint_read_snapshot(reader, &files.newest, &ignored)
                         ? json_integer_at(files.newest.origin, "format_version")
                         : FORMAT_VERSION;
    checkpoint_close(reader);
    archive_close(&files);
    return format;
}

bool archive_set_aside(Archive *archive, forage_error *error) {
    for (; archive->damaged; archive->damaged--) {
        AUTO_FREE char *path = checkpoint_path(
            archive->folder, archive->starts[archive->count + archive->damaged - 1]);
        AUTO_FREE char *aside = formatted("%s.damaged", path);
        while (path_exists(aside)) append(&aside, "~");
        if (!move_file(path, aside))
            return failure(error, "cannot move %s: %s", path, strerror(errno));
        notice("%s is damaged or truncated; it is now %s, and the run goes on from before it", path,
               aside);
    }
    return true;
}

static bool read_newest(Archive *archive, ArchiveUse use, bool *damaged, forage_error *error) {
    CheckpointReader *reader = open_file(archive, archive->count - 1, damaged, error);
    bool verified = reader && use == ARCHIVE_VERIFY && checkpoint_verify(reader, error);
    bool read = reader && (verified || use == ARCHIVE_READ) &&
                checkpoint_read_snapshot(reader, &archive->newest, error);
    checkpoint_close(reader);
    if (verified && *damaged) {
        *damaged = false;
        forage_error_set(error, FORAGE_FAILED,
                         "%s: the newest checkpoint passes its checksums, but this HDF5 cannot "
                         "decode it, or a dataset was removed",
                         archive->folder);
    }
    return read;
}

bool archive_open(const char *folder, ArchiveUse use, Archive *archive, forage_error *error) {
    enum { LOOKS_AT_DAMAGE = 2 }; /* a network file system can serve wrong bytes once */
    *archive = (Archive){.folder = formatted("%s", folder)};
    if (!store_check(error) || !list_files(archive, error)) return false;
    for (; archive->count; archive->count--, archive->damaged++) {
        for (int look = 0; look < LOOKS_AT_DAMAGE; look++) {
            bool damaged = false;
            if (read_newest(archive, use, &damaged, error)) return true;
            if (!damaged) return false;
        }
        if (use == ARCHIVE_READ) notice("%s; using what comes before it", error->message);
    }
    archive->newest.file_number = archive->newest.last_generation = -1;
    return true;
}

void archive_close(Archive *archive) {
    snapshot_free(&archive->newest);
    free(archive->starts);
    free(archive->folder);
    *archive = (Archive){0};
}

/* A file that cannot be read just now is no gap: it is taken to reach up to the next. */
static bool read_span(const Archive *archive, size_t index, CheckpointSpan *span) {
    forage_error ignored;
    bool damaged = false;
    CheckpointReader *reader = open_file(archive, index, &damaged, &ignored);
    int64_t next = archive->starts[min_size(index + 1, archive->count - 1)];
    *span =
        reader ? checkpoint_span(reader) : (CheckpointSpan){-1, archive->starts[index], next - 1};
    checkpoint_close(reader);
    return !damaged;
}

/* Finds, by bisection, the last file that follows this one with none missing between. */
static void skip_unbroken_files(const Archive *archive, size_t *index, CheckpointSpan *span) {
    for (size_t end = archive->count; end - *index > 1;) {
        size_t middle = (*index + end) / 2;
        CheckpointSpan later;
        if (read_span(archive, middle, &later) &&
            later.file_number - span->file_number == (int64_t)(middle - *index)) {
            *index = middle;
            *span = later;
        } else {
            end = middle;
        }
    }
}

char *archive_gaps(const Archive *archive, GapSearch search) {
    enum { FEW_FILES = 200 };
    char *gaps = NULL;
    int64_t next = 0;
    for (size_t i = 0; i < archive->count; i++) {
        CheckpointSpan span;
        if (!read_span(archive, i, &span)) continue;
        if (span.first > next) append(&gaps, "%s%" PRId64, gaps ? ", " : "", next);
        if (span.first > next + 1) append(&gaps, "-%" PRId64, span.first - 1);
        if (search == GAPS_QUICKLY && archive->count > FEW_FILES)
            skip_unbroken_files(archive, &i, &span);
        next = span.last + 1;
    }
    return gaps;
}

static bool visit_file(CheckpointReader *reader, StatisticsVisitor *visit, void *context,
                       forage_error *error) {
    enum { BLOCK = 8192 };
    AUTO_FREE Statistics *rows = reallocate(NULL, BLOCK, sizeof *rows);
    int64_t last = checkpoint_span(reader).last;
    for (int64_t next = checkpoint_span(reader).first; next <= last; next += BLOCK) {
        size_t count = min_size(BLOCK, (size_t)(last - next + 1));
        if (!checkpoint_read_statistics(reader, next, count, rows, error)) return false;
        visit(context, rows, count);
    }
    return true;
}

bool archive_visit_history(const Archive *archive, StatisticsVisitor *visit, void *context,
                           forage_error *error) {
    bool sound = true;
    for (size_t i = 0; i < archive->count && sound; i++) {
        bool damaged = false;
        CheckpointReader *reader = open_file(archive, i, &damaged, error);
        sound = reader ? visit_file(reader, visit, context, error) : damaged;
        checkpoint_close(reader);
    }
    return sound;
}

static size_t files_up_to(const Archive *archive, int64_t generation) {
    size_t count = archive->count;
    while (count && archive->starts[count - 1] > generation) count--;
    return count;
}

static CheckpointReader *open_file_holding(const Archive *archive, int64_t generation,
                                           forage_error *error) {
    if (generation > archive->newest.last_generation || generation < 0) {
        if (!archive->count)
            forage_error_set(error, FORAGE_BAD_INPUT, "%s has no checkpoint yet", archive->folder);
        else
            forage_error_set(error, FORAGE_BAD_INPUT,
                             "%s has no generation %" PRId64 "; its newest is %" PRId64,
                             archive->folder, generation, archive->newest.last_generation);
        return NULL;
    }
    size_t after = files_up_to(archive, generation);
    CheckpointReader *reader = after ? open_file(archive, after - 1, NULL, error) : NULL;
    if (after && !reader) return NULL;
    if (reader && generation <= checkpoint_span(reader).last) return reader;
    checkpoint_close(reader);
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_QUICKLY);
    forage_error_set(error, FORAGE_FAILED,
                     "generation %" PRId64 " is gone: %s has no checkpoint for generations %s",
                     generation, archive->folder, gaps ? gaps : "that early");
    return NULL;
}

bool archive_read_statistics(const Archive *archive, int64_t generation, Statistics *row,
                             forage_error *error) {
    CheckpointReader *reader = open_file_holding(archive, generation, error);
    bool read = reader && checkpoint_read_statistics(reader, generation, 1, row, error);
    checkpoint_close(reader);
    return read;
}

/* Finds what archive_nearest_kept describes. */
static bool find_nearest(CheckpointReader *reader, int64_t *generation, size_t *place,
                         forage_error *error) {
    int64_t last = checkpoint_span(reader).last;
    size_t after;
    const int64_t *kept = checkpoint_kept(reader, &after, error);
    if (!kept) return false;
    while (after && kept[after - 1] > *generation) after--;
    *place = after && *generation != last ? after - 1 : NEWEST_POPULATION;
    *generation = *place == NEWEST_POPULATION ? last : kept[*place];
    return true;
}

int64_t archive_nearest_kept(const Archive *archive, int64_t generation) {
    forage_error ignored;
    size_t place;
    CheckpointReader *reader = open_file_holding(archive, generation, &ignored);
    bool found = reader && find_nearest(reader, &generation, &place, &ignored);
    checkpoint_close(reader);
    return found ? generation : -1;
}

bool archive_read_population(const Archive *archive, int64_t generation, Population *population,
                             forage_error *error) {
    CheckpointReader *reader = open_file_holding(archive, generation, error);
    int64_t nearest = generation;
    size_t place;
    bool read = reader && find_nearest(reader, &nearest, &place, error) &&
                (nearest == generation || bad_input(error,
                                                    "the population of generation %" PRId64
                                                    " was not kept; that of %" PRId64 " was",
                                                    generation, nearest)) &&
                checkpoint_read_population(reader, place, population, error);
    checkpoint_close(reader);
    return read;
}

static bool read_last_foothold(CheckpointReader *reader, const Arrays *search,
                               const Arrays *witnesses, Foothold *foothold, forage_error *error) {
    Snapshot snapshot;
    if (!checkpoint_read_snapshot(reader, &snapshot, error)) return false;
    foothold->generation = snapshot.last_generation;
    foothold->progress = json_incref(snapshot.progress);
    snapshot_free(&snapshot);
    return checkpoint_read_population(reader, NEWEST_POPULATION, &foothold->population, error) &&
           checkpoint_read_arrays(reader, NEWEST_SEARCH, 0, search, error) &&
           (!witnesses || checkpoint_read_arrays(reader, WITNESSES, 0, witnesses, error));
}

/* Finds none where the file has no state for its kept populations. */
static bool read_kept_foothold(CheckpointReader *reader, int64_t generation, const Arrays *search,
                               Foothold *foothold, forage_error *error) {
    bool has_state;
    size_t place;
    if (!checkpoint_has(reader, KEPT_SEARCH, &has_state, error) ||
        !find_nearest(reader, &generation, &place, error))
        return false;
    if (place == NEWEST_POPULATION || (search->items[0].name && !has_state)) return true;
    foothold->generation = generation;
    return checkpoint_read_population(reader, place, &foothold->population, error) &&
           checkpoint_read_arrays(reader, KEPT_SEARCH, place, search, error);
}

bool archive_read_foothold(const Archive *archive, int64_t generation, const Arrays *search,
                           const Arrays *witnesses, Foothold *foothold, forage_error *error) {
    *foothold = (Foothold){.generation = -1};
    bool read = true;
    for (size_t i = files_up_to(archive, generation); i && read && foothold->generation < 0; i--) {
        CheckpointReader *reader = open_file(archive, i - 1, NULL, error);
        read = reader && (checkpoint_span(reader).last <= generation
                              ? read_last_foothold(reader, search, witnesses, foothold, error)
                              : read_kept_foothold(reader, generation, search, foothold, error));
        checkpoint_close(reader);
    }
    return read;
}

bool archive_read_arrays(const Archive *archive, int64_t generation, const char *group,
                         const Arrays *arrays, forage_error *error) {
    if (!arrays->items[0].name) return true;
    CheckpointReader *reader = open_file_holding(archive, generation, error);
    bool read = reader && checkpoint_read_arrays(reader, group, 0, arrays, error);
    checkpoint_close(reader);
    return read;
}

bool archive_prune(const Archive *archive, int64_t keep_every, forage_error *error) {
    bool done = true;
    for (size_t i = 0; i < archive->count && done; i++) {
        CheckpointReader *reader = open_file(archive, i, NULL, error);
        done = reader && checkpoint_prune(reader, keep_every, error);
        checkpoint_close(reader);
    }
    return done;
}
