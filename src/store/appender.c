#include "store/appender.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <unistd.h>

static bool explain(const Appender *appender, forage_error *error) {
    int cause = errno;
    AUTO_FREE char *path = formatted("%s/" LOG_FILE, appender->folder);
    explain_failed_write(path, cause, error);
    return false;
}

static bool put(Appender *appender, const BlockHead *block, forage_error *error) {
    for (size_t done = 0, size = block_bytes(block); done < size;) {
        ssize_t wrote = TEMP_FAILURE_RETRY(
            write(appender->descriptor, (const uint8_t *)block + done, size - done));
        if (wrote < 0) return explain(appender, error);
        done += (size_t)wrote;
    }
    appender->size += block_bytes(block);
    return true;
}

static bool inherit(Appender *appender, Log *old, forage_error *error) {
    AUTO_FREE BlockHead *preface = appender->preface ? block_of_text(appender->preface) : NULL;
    if (preface && !put(appender, preface, error)) return false;
    for (BlockHead *block; (block = log_next(old, appender->sealed));) {
        block->after = appender->sealed;
        block->checksum = block_checksum(block);
        if (!put(appender, block, error)) return false;
        appender->inherited = appender->size;
    }
    return log_check(old, error);
}

bool appender_begin(Appender *appender, forage_error *error) {
    if (appender->descriptor >= 0) return true;
    Log old = log_open(appender->folder);
    AUTO_FREE char *temporary = temporary_path(old.path);
    appender->descriptor = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    bool begun = (appender->descriptor >= 0 || explain(appender, error)) &&
                 inherit(appender, &old, error) &&
                 publish_file(temporary, old.path, REPLACE_EXISTING, error);
    if (!begun) {
        appender_close(appender);
        unlink(temporary);
    }
    log_close(&old);
    return begun;
}

bool appender_write(Appender *appender, const BlockHead *block, forage_error *error) {
    return appender_begin(appender, error) && put(appender, block, error);
}

bool appender_sync(Appender *appender, forage_error *error) {
    return appender->descriptor < 0 || fdatasync(appender->descriptor) == 0 || errno == EINVAL ||
           explain(appender, error);
}

Log appender_log(const Appender *appender) {
    Log log = {formatted("%s/" LOG_FILE, appender->folder),
               fcntl(appender->descriptor, F_DUPFD_CLOEXEC, 0), appender->size};
    if (log.descriptor < 0) log.failure = errno;
    return log;
}

bool appender_undo(Appender *appender, forage_error *error) {
    if (appender->descriptor < 0) return true;
    appender->size = appender->inherited;
    if (!appender->size) appender_restart(appender, appender->sealed);
    return !appender->size || ftruncate(appender->descriptor, (off_t)appender->size) == 0 ||
           explain(appender, error);
}

void appender_restart(Appender *appender, RecordPlace sealed) {
    AUTO_FREE char *path = formatted("%s/" LOG_FILE, appender->folder);
    appender_close(appender);
    unlink(path);
    appender->sealed = sealed;
}

void appender_close(Appender *appender) {
    if (appender->descriptor >= 0) close(appender->descriptor);
    appender->descriptor = -1;
    appender->size = appender->inherited = 0;
}
