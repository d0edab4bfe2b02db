#include "store/archive.h"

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
        return errno == ENOENT || bad_input(error, "cannot read %s: %s", folder, strerror(errno));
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

static CheckpointReader *open_file(const Archive *archive, size_t index, forage_error *error) {
    AUTO_FREE char *path = checkpoint_path(archive->folder, archive->starts[index]);
    CheckpointReader *reader = checkpoint_open(path, error);
    int64_t first = reader ? checkpoint_span(reader).first : archive->starts[index];
    if (first == archive->starts[index]) return reader;
    forage_error_set(error, FORAGE_FAILED, "%s starts at generation %" PRId64 ", against its name",
                     path, first);
    checkpoint_close(reader);
    return NULL;
}

static bool set_aside(const Archive *archive, size_t index, forage_error *error) {
    AUTO_FREE char *path = checkpoint_path(archive->folder, archive->starts[index]);
    AUTO_FREE char *aside = formatted("%s.damaged", path);
    while (path_exists(aside)) append(&aside, "~");
    if (rename(path, aside)) return failure(error, "cannot move %s: %s", path, strerror(errno));
    notice("%s; it is now %s, and the run goes on from before it", error->message, aside);
    return true;
}

bool archive_open(const char *folder, ArchiveUse use, Archive *archive, forage_error *error) {
    *archive = (Archive){.folder = formatted("%s", folder)};
    bool usable = list_files(archive, error);
    for (; usable && archive->count; archive->count--) {
        CheckpointReader *reader = open_file(archive, archive->count - 1, error);
        bool sound = reader && (use == ARCHIVE_READ || checkpoint_verify(reader, error)) &&
                     checkpoint_read_snapshot(reader, &archive->newest, error);
        checkpoint_close(reader);
        if (sound) return true;
        if (error->status == FORAGE_BAD_INPUT) usable = false;
        else if (use == ARCHIVE_REPAIR) usable = set_aside(archive, archive->count - 1, error);
        else notice("%s; using what comes before it", error->message);
    }
    archive->newest.file_number = archive->newest.last_generation = -1;
    return usable;
}

void archive_close(Archive *archive) {
    snapshot_free(&archive->newest);
    free(archive->starts);
    free(archive->folder);
    *archive = (Archive){0};
}

static bool read_span(const Archive *archive, size_t index, CheckpointSpan *span) {
    forage_error ignored;
    CheckpointReader *reader = open_file(archive, index, &ignored);
    if (reader) *span = checkpoint_span(reader);
    checkpoint_close(reader);
    return reader != NULL;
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
        CheckpointReader *reader = open_file(archive, i, error);
        sound = reader ? visit_file(reader, visit, context, error) : error->status == FORAGE_FAILED;
        checkpoint_close(reader);
    }
    return sound;
}

static CheckpointReader *open_file_holding(const Archive *archive, int64_t generation,
                                           forage_error *error) {
    size_t after = archive->count;
    while (after && archive->starts[after - 1] > generation) after--;
    CheckpointReader *reader = after ? open_file(archive, after - 1, error) : NULL;
    if (after && !reader) return NULL;
    if (reader && generation <= checkpoint_span(reader).last) return reader;
    checkpoint_close(reader);
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_QUICKLY);
    forage_error_set(error, FORAGE_FAILED,
                     "generation %" PRId64 " is gone: %s has no checkpoint for generations %s",
                     generation, archive->folder, gaps ? gaps : "that early");
    return NULL;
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
    if (!archive->count) return bad_input(error, "%s has no checkpoint yet", archive->folder);
    if (generation > archive->newest.last_generation)
        return bad_input(error, "%s has no generation %" PRId64 "; its newest is %" PRId64,
                         archive->folder, generation, archive->newest.last_generation);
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

static void copy_statistics(void *writer, const Statistics *rows, size_t count) {
    for (size_t i = 0; i < count; i++) checkpoint_add_statistics(writer, &rows[i]);
}

static bool copy_populations(CheckpointReader *reader, CheckpointWriter *writer,
                             const int64_t *kept, size_t count, int64_t keep_every,
                             forage_error *error) {
    for (size_t place = 0; place < count; place++) {
        if (kept[place] % keep_every) continue;
        Population population;
        if (!checkpoint_read_population(reader, place, &population, error)) return false;
        checkpoint_add_population(writer, kept[place], &population, 1);
        population_free(&population);
    }
    return true;
}

static bool prune_file(CheckpointReader *reader, const char *folder, int64_t keep_every,
                       forage_error *error) {
    size_t count, surplus = 0;
    const int64_t *kept = checkpoint_kept(reader, &count, error);
    if (!kept) return false;
    for (size_t place = 0; place < count; place++) surplus += kept[place] % keep_every != 0;
    if (!surplus) return true;
    Snapshot snapshot;
    if (!checkpoint_read_snapshot(reader, &snapshot, error)) return false;
    AUTO_FREE char *path = checkpoint_path(folder, snapshot.first_generation);
    CheckpointWriter *writer = checkpoint_begin(path, snapshot.layout);
    Population newest = {0};
    bool done = visit_file(reader, copy_statistics, writer, error) &&
                copy_populations(reader, writer, kept, count, keep_every, error) &&
                checkpoint_read_population(reader, NEWEST_POPULATION, &newest, error);
    if (done) done = checkpoint_seal(writer, &snapshot, &newest, REPLACE_EXISTING, 1, error);
    else checkpoint_abandon(writer);
    population_free(&newest);
    snapshot_free(&snapshot);
    return done;
}

bool archive_prune(const Archive *archive, int64_t keep_every, forage_error *error) {
    bool done = true;
    for (size_t i = 0; i < archive->count && done; i++) {
        CheckpointReader *reader = open_file(archive, i, error);
        done = reader && prune_file(reader, archive->folder, keep_every, error);
        checkpoint_close(reader);
    }
    return done;
}
