#include "simulator/sources.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/slots.h"
#include "simulator/named.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

/* Of a larger file, such as a mesh, only the start and the size count, so that a check is quick. */
enum { PIECE_BYTES = 1 << 20, MOST_PIECES = 64 };

/* A file that is not code is taken for an input once a game has left it alone. */
typedef enum { UNTRIED, INPUT, OUTPUT, CHANGED } FileRole;

typedef struct {
    NamedFile file;
    FileRole role;
    struct stat facts; /* when it last had that digest */
    uint64_t digest;
} WatchedFile;

typedef struct Sources {
    pthread_mutex_t mutex;
    WatchedFile *all; /* NULL until they are watched */
    size_t count;
} Sources;

Sources *sources_new(void) {
    Sources *sources = allocate(1, sizeof *sources);
    pthread_mutex_init(&sources->mutex, NULL);
    return sources;
}

void sources_free(Sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->all[i].file.name);
        free(sources->all[i].file.path);
    }
    pthread_mutex_destroy(&sources->mutex);
    free(sources->all);
    free(sources);
}

/* Of a huge file, only the start and the size count, since every rank reads it. */
static bool read_digest(const char *path, struct stat *facts, uint64_t *digest) {
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    AUTO_FREE char *piece = reallocate(NULL, PIECE_BYTES, 1);
    bool is_read = !fstat(fileno(file), facts);
    uint64_t hashes[MOST_PIECES + 1] = {0};
    for (size_t i = 0, size = PIECE_BYTES; size == PIECE_BYTES && i < MOST_PIECES; i++) {
        size = fread(piece, 1, PIECE_BYTES, file);
        const char *mark = memmem(piece, size, "\n" USES_MARK, sizeof USES_MARK);
        size_t counted = mark && size < PIECE_BYTES ? (size_t)(mark - piece) + 1 : size;
        hashes[i] = hash_bytes(counted, piece, counted);
    }
    if (is_read && !feof(file)) hashes[MOST_PIECES] = (uint64_t)facts->st_size;
    is_read = is_read && !ferror(file);
    fclose(file);
    *digest = hash_bytes(0, hashes, sizeof hashes);
    return is_read;
}

static Sources *lock_watched(const Simulator *simulator) {
    Sources *sources = simulator->sources;
    pthread_mutex_lock(&sources->mutex);
    if (sources->all) return sources;
    size_t count;
    AUTO_FREE NamedFile *files = find_named_files(simulator, &count);
    sources->all = allocate(count + 1, sizeof *sources->all);
    for (; sources->count < count; sources->count++) {
        WatchedFile *source = &sources->all[sources->count];
        source->file = files[sources->count];
        bool is_read = read_digest(source->file.path, &source->facts, &source->digest);
        source->role = !is_read ? OUTPUT : source->file.is_code ? INPUT : UNTRIED;
    }
    return sources;
}

void sources_watch(const Simulator *simulator) {
    pthread_mutex_unlock(&lock_watched(simulator)->mutex);
}

/* One that cannot be reached is not known to have changed. */
static bool was_written(const WatchedFile *source) {
    struct stat now;
    const struct stat *then = &source->facts;
    return !stat(source->file.path, &now) &&
           (now.st_ino != then->st_ino || now.st_size != then->st_size ||
            now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

json_t *sources_digests(const Simulator *simulator, bool only_certain) {
    Sources *sources = lock_watched(simulator);
    json_t *digests = json_object();
    for (const WatchedFile *source = sources->all; source < sources->all + sources->count;
         source++) {
        /* A worker may write out its buffers only as it leaves. */
        bool is_certain = source->role == CHANGED ||
                          (source->role == INPUT && (source->file.is_code || !was_written(source)));
        if (only_certain ? !is_certain : source->role == OUTPUT) continue;
        json_auto_t *name = json_label(source->file.name);
        json_object_set_new(digests, json_string_value(name),
                            json_sprintf("%016" PRIx64, source->digest));
    }
    pthread_mutex_unlock(&sources->mutex);
    return digests;
}

static FileRole role_now(WatchedFile *source, bool has_played) {
    if (source->role == OUTPUT || source->role == CHANGED) return source->role;
    if (!was_written(source)) return has_played ? INPUT : source->role;
    if (source->role == UNTRIED) return OUTPUT;
    struct stat facts;
    uint64_t digest;
    if (!read_digest(source->file.path, &facts, &digest)) return INPUT;
    source->facts = facts;
    return digest == source->digest ? INPUT : CHANGED;
}

bool sources_check(const Simulator *simulator, bool has_played, forage_error *error) {
    Sources *sources = lock_watched(simulator);
    bool is_same = true;
    for (WatchedFile *source = sources->all; is_same && source < sources->all + sources->count;
         source++)
        if ((source->role = role_now(source, has_played)) == CHANGED)
            is_same = bad_input(error,
                                "%.100s has changed while it was in use, and no result from after "
                                "that was kept; " AFTER_A_CHANGE,
                                source->file.name);
    pthread_mutex_unlock(&sources->mutex);
    return is_same;
}
