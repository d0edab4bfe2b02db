#include "store/log.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Log log_open(const char *folder) {
    Log log = {.path = formatted("%s/" LOG_FILE, folder)};
    log.descriptor = open(log.path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (log.descriptor >= 0 && fstat(log.descriptor, &status) == 0)
        log.size = (size_t)status.st_size;
    else if (errno != ENOENT) log.failure = errno;
    return log;
}

void log_close(Log *log) {
    if (log->descriptor >= 0) close(log->descriptor);
    free(log->block);
    free(log->path);
}

static bool read_at(Log *log, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(log->descriptor, (uint8_t *)bytes + done,
                                               size - done, (off_t)(log->offset + done)));
        if (got < 0) log->failure = errno;
        if (got <= 0) return false;
        done += (size_t)got;
    }
    return true;
}

static bool read_block(Log *log) {
    BlockHead head;
    size_t left = log->size - log->offset;
    if (left < sizeof head || !read_at(log, &head, sizeof head) || head.row_bytes > left ||
        head.step_count > left || block_bytes(&head) > left)
        return false;
    size_t size = block_bytes(&head);
    if (size > log->room) log->block = reallocate(log->block, log->room = size, 1);
    if (!read_at(log, log->block, size) || block_bytes(log->block) != size ||
        (log->offset >= log->checked && block_checksum(log->block) != head.checksum))
        return false;
    log->offset += size;
    log->checked = max_size(log->checked, log->offset);
    return true;
}

BlockHead *log_next(Log *log, RecordPlace sealed) {
    while (read_block(log)) {
        BlockHead *block = log->block;
        if (block->after.rows > sealed.rows || block->after.steps > sealed.steps) {
            block->step_count = 0;
            block->end.steps = sealed.steps;
        }
        if (block->end.rows > sealed.rows || block->end.steps > sealed.steps) return block;
    }
    return NULL;
}

const char *log_preface(Log *log) { return read_block(log) ? block_text(log->block) : NULL; }

void summary_add_block(Summary *summary, const BlockHead *block) {
    block_visit(block, summary->end.rows, summary_add, summary);
    summary->form = block->form;
    summary->end = block->end;
}

bool log_check(const Log *log, forage_error *error) {
    return !log->failure || failure(error, "cannot read %s: %s", log->path, strerror(log->failure));
}
