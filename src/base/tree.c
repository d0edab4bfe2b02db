#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>

DIR *open_folder_at(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

const char *next_name(DIR *folder) {
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* Something that a game has mounted is not its own. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
bool empty_folder(int parent, const char *name) {
    struct stat above, status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISDIR(status.st_mode))
        return false;
    if ((status.st_mode & S_IRWXU) != S_IRWXU) fchmodat(parent, name, S_IRWXU, 0);
    AUTO_DIR *folder = open_folder_at(parent, name);
    if (!folder || fstatat(dirfd(folder), "..", &above, 0) || above.st_dev != status.st_dev)
        return false;
    for (const char *inner; (inner = next_name(folder));) remove_tree(dirfd(folder), inner);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
bool remove_tree(int parent, const char *name) {
    if (!unlinkat(parent, name, 0) || errno == ENOENT) return true;
    empty_folder(parent, name);
    return !unlinkat(parent, name, AT_REMOVEDIR);
}

static int create(int parent, const char *name, mode_t mode) {
    return openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool close_after(int file, bool succeeded) {
    int cause = errno;
    if (file >= 0 && close(file) && succeeded) return false;
    errno = cause;
    return succeeded;
}

/* Holes stay holes. */
static bool copy_data(int original, int copy) {
    off_t at = 0;
    while ((at = lseek(original, at, SEEK_DATA)) >= 0) {
        off_t end = lseek(original, at, SEEK_HOLE);
        ssize_t sent = end < 0 || lseek(copy, at, SEEK_SET) < 0
                           ? -1
                           : TEMP_FAILURE_RETRY(sendfile(copy, original, &at, (size_t)(end - at)));
        if (sent <= 0) return sent == 0;
    }
    return errno == ENXIO && !ftruncate(copy, lseek(original, 0, SEEK_END));
}

bool copy_file(const char *from, int parent, const char *name, mode_t mode) {
    int original = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int copy = original < 0 ? -1 : create(parent, name, mode);
    return close_after(original, close_after(copy, copy >= 0 && copy_data(original, copy)));
}

bool put_file(const char *path, const void *bytes, size_t size, mode_t mode) {
    int file = create(AT_FDCWD, path, mode);
    ssize_t written = file < 0 ? -1 : 0;
    for (size_t done = 0; written >= 0 && done < size; done += (size_t)written)
        written = TEMP_FAILURE_RETRY(write(file, (const char *)bytes + done, size - done));
    return close_after(file, written >= 0);
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    if (strncmp(path, folder, length) != 0) return NULL;
    return path[length] == '/' ? path + length + 1 : path[length] ? NULL : "";
}
