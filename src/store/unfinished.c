#include "store/unfinished.h"

#include "base/checksum.h"
#include "base/files.h"

#include <forage/toolkit.h>
#include <string.h>

/* The games follow it. */
typedef struct {
    uint64_t checksum; /* of all the rest of the file */
    uint64_t step;
    double seconds;
    uint64_t attempt;
} UnfinishedHead;

static uint64_t checksum_of(const char *file, size_t size) {
    return adler_and_crc(file + sizeof(uint64_t), size - sizeof(uint64_t));
}

bool unfinished_write(const char *folder, const Unfinished *work, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" UNFINISHED_FILE, folder);
    size_t size = sizeof(UnfinishedHead) + work->size;
    AUTO_FREE UnfinishedHead *file = allocate(size, 1);
    *file = (UnfinishedHead){0, work->step, work->seconds, work->attempt};
    memcpy(file + 1, work->games, work->size);
    file->checksum = checksum_of((const char *)file, size);
    return write_bytes(path, file, size, REPLACE_EXISTING, error);
}

bool unfinished_read(const char *folder, uint64_t step, Unfinished *work, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/" UNFINISHED_FILE, folder);
    *work = (Unfinished){.step = step};
    size_t size;
    AUTO_FREE char *file = read_bytes(path, SIZE_MAX, &size, error);
    if (!file) return error->status != FORAGE_FAILED;
    UnfinishedHead header;
    if (size <= sizeof header) return true;
    memcpy(&header, file, sizeof header);
    if (header.step != step || header.checksum != checksum_of(file, size)) return true;
    size -= sizeof header;
    *work = (Unfinished){step, header.seconds, header.attempt, size,
                         memcpy(allocate(size, 1), file + sizeof header, size)};
    return true;
}
