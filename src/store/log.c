#include "store/log.h"

#include "base/text.h"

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

void log_rewind(Log *log) {
    log->offset = log->damaged = 0;
    log->reached = (RecordPlace){0};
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

static bool fits(const BlockHead *head, size_t room) {
    return head->row_bytes <= room && head->step_count <= room && block_bytes(head) <= room;
}

static bool read_head(Log *log, BlockHead *head) {
    size_t left = log->size - log->offset;
    return left >= sizeof *head && read_at(log, head, sizeof *head) && fits(head, left);
}

static bool read_block(Log *log) {
    BlockHead head;
    if (!read_head(log, &head)) return false;
    size_t size = block_bytes(&head);
    if (size > log->room) log->block = reallocate(log->block, log->room = size, 1);
    if (!read_at(log, log->block, size) || block_bytes(log->block) != size ||
        (log->offset >= log->checked && block_checksum(log->block) != head.checksum))
        return false;
    if (log->offset == log->checked) log->checked += size;
    log->offset += size;
    return true;
}

/* A cheap test, so that the search past damage need not compute a checksum at every offset. */
static bool may_begin_rows(const uint8_t *bytes, size_t room) {
    BlockHead head;
    memcpy(&head, bytes, sizeof head);
    return (head.form.gene_bytes == 1 || head.form.gene_bytes == sizeof(double)) &&
           head.form.genes && head.after.rows <= head.end.rows && fits(&head, room);
}

/* Reads the first sound block after one that is not, wherever it begins. */
static bool read_past_damage(Log *log) {
    size_t first = log->offset, left = log->size - first;
    if (log->failure || left < sizeof(BlockHead)) return false;
    BlockHead head;
    bool is_torn = !read_head(log, &head);
    AUTO_FREE uint8_t *rest = reallocate(NULL, left, 1);
    if (!read_at(log, rest, left)) return false;
    for (size_t skipped = 1; skipped + sizeof head <= left; skipped++) {
        log->offset = first + skipped;
        if (!may_begin_rows(rest + skipped, left - skipped) || !read_block(log)) continue;
        log->damaged += skipped;
        return true;
    }
    log->offset = is_torn ? first : log->size;
    if (!is_torn) log->damaged += left;
    return false;
}

BlockHead *log_next(Log *log, RecordPlace sealed) {
    RecordPlace *reached = &log->reached;
    if (reached->rows < sealed.rows) reached->rows = sealed.rows;
    if (reached->steps < sealed.steps) reached->steps = sealed.steps;
    while (read_block(log) || read_past_damage(log)) {
        BlockHead *block = log->block;
        if (block->after.rows > sealed.rows || block->after.steps > sealed.steps ||
            block->end.steps - (int64_t)block->step_count > reached->steps) {
            block->step_count = 0;
            block->end.steps = reached->steps;
        }
        if (block->end.rows <= reached->rows && block->end.steps <= reached->steps) continue;
        *reached = block->end;
        return block;
    }
    if (log->damaged && !log->failure)
        notice_once("%s is damaged at byte %zu; the evaluations in %s of it are lost, and all "
                    "others are kept",
                    log->path, log->checked, bytes_text((double)log->damaged).text);
    return NULL;
}

const char *log_preface(Log *log) {
    if (read_block(log)) return block_text(log->block);
    if (log->size && !log->failure)
        notice_once("%s is damaged where it names the genes; its evaluations are kept, and can be "
                    "read again after resume",
                    log->path);
    return NULL;
}

void summary_add_block(Summary *summary, const BlockHead *block) {
    block_visit(block, summary->end.rows, summary_add, summary);
    summary->form = block->form;
    summary->end = block->end;
}

bool log_check(const Log *log, forage_error *error) {
    return !log->failure || failure(error, "cannot read %s: %s", log->path, strerror(log->failure));
}
