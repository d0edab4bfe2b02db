#include "base/files.h"

#include "base/text.h"
#include "base/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <fts.h>
#include <jansson.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char TEMPORARY_PREFIX[] = ".forage-partial-";

bool path_exists(const char *path) { return access(path, F_OK) == 0; }

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

double file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_size : 0;
}

double folder_bytes(const char *path) {
    AUTO_FREE char *root = formatted("%s/.", path);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    double bytes = 0;
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F) bytes += (double)entry->fts_statp->st_size;
    if (walk) fts_close(walk);
    return bytes;
}

double free_disk_bytes(const char *path) {
    AUTO_FREE char *copy = formatted("%s", path);
    char *nearest = copy;
    while (!path_exists(nearest) && strlen(nearest) > 1) nearest = dirname(nearest);
    struct statvfs disk;
    bool known = statvfs(nearest, &disk) == 0 && disk.f_blocks; /* some FUSE mounts do not say */
    return known ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

bool make_folder(const char *path, forage_error *error) {
    AUTO_FREE char *prefix = formatted("%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(prefix, 0777) ? errno : 0;
        if (cause && !is_folder(prefix))
            return bad_input(error, "cannot make the folder %s: %s; choose another --out", prefix,
                             cause == EEXIST ? "a file has that name" : strerror(cause));
        *slash = '/';
    }
    if (access(path, W_OK | X_OK) == 0) return true;
    return bad_input(error, "cannot write in %s: %s", path, strerror(errno));
}

static bool read_stream(FILE *file, size_t limit, char **bytes, size_t *size) {
    for (size_t room = 1 << 16; !feof(file) && *size <= limit; room *= 2) {
        *bytes = reallocate(*bytes, room + 1, 1);
        *size += fread(*bytes + *size, 1, room - *size, file);
        (*bytes)[*size] = '\0';
        if (ferror(file)) return false;
    }
    return true;
}

static bool check_size(const char *path, double size, size_t limit, forage_error *error) {
    return size <= (double)limit ||
           bad_input(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
}

/* The size is checked again afterwards, since a pipe has none beforehand. */
char *read_bytes(const char *path, size_t limit, size_t *size, forage_error *error) {
    if (!check_size(path, file_bytes(path), limit, error)) return NULL;
    char *bytes = allocate(1, 1);
    *size = 0;
    FILE *file = fopen(path, "rbe");
    int cause = file && read_stream(file, limit, &bytes, size) ? 0 : errno;
    if (file) fclose(file);
    if (!cause && check_size(path, (double)*size, limit, error)) return bytes;
    bool by_name = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == EACCES ||
                   cause == ENAMETOOLONG || cause == ELOOP;
    if (cause)
        forage_error_set(error, by_name ? FORAGE_BAD_INPUT : FORAGE_FAILED, "cannot read %s: %s",
                         path, strerror(cause));
    free(bytes);
    return NULL;
}

bool is_utf8(const char *bytes, size_t size) {
    unsigned char bits = 0;
    for (size_t i = 0; i < size; i++) bits |= (unsigned char)bytes[i];
    json_auto_t *valid = bits & 0x80 ? json_stringn(bytes, size) : json_null();
    return valid != NULL;
}

/* A run stores its inputs in JSON, which cannot hold the other bytes even in a comment. */
static bool check_utf8(const char *path, char *text, forage_error *error) {
    for (size_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\r\n");
        if (!is_utf8(text, length)) {
            size_t kept = strncmp(text + strspn(text, " \t"), "//", 2) ? before_comment(text) : 0;
            if (!is_utf8(text, kept))
                return bad_input(error, "%s: line %zu is not UTF-8; save the file as UTF-8", path,
                                 number);
            mask_beyond_ascii(text + kept, length - kept);
        }
        text += length + line_ending_length(text + length);
    }
    return true;
}

char *read_text_file(const char *path, size_t limit, forage_error *error) {
    size_t size;
    AUTO_FREE char *bytes = read_bytes(path, limit, &size, error);
    if (!bytes) return NULL;
    if (memchr(bytes, '\0', size)) {
        forage_error_set(
            error, FORAGE_BAD_INPUT,
            "%s is not plain text; save it as UTF-8, or if it is a workbook, save the sheet as CSV",
            path);
        return NULL;
    }
    if (!strncmp(bytes, "\xef\xbb\xbf", 3)) memmove(bytes, bytes + 3, size - 2);
    if (!check_utf8(path, bytes, error)) return NULL;
    char *text = bytes;
    bytes = NULL;
    return text;
}

char *temporary_path(const char *path) {
    AUTO_FREE char *copy = formatted("%s", path);
    unsigned long long tag;
    if (getentropy(&tag, sizeof tag)) fatal("the system gives no random bytes for a file name");
    return formatted("%s/%s%016llx", dirname(copy), TEMPORARY_PREFIX, tag);
}

bool is_temporary_name(const char *name) {
    return !strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX));
}

void remove_temporaries(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (is_temporary_name(entry->d_name)) remove_tree(dirfd(listing), entry->d_name);
    closedir(listing);
}

static bool sync_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool synced = fsync(descriptor) == 0 || errno == EINVAL; /* some mounts cannot sync folders */
    close(descriptor);
    return synced;
}

static bool has_second_name(const char *path) {
    int cause = errno;
    struct stat status;
    bool linked = stat(path, &status) == 0 && status.st_nlink > 1;
    errno = cause;
    return linked;
}

/* link refuses an existing name atomically, on NFS too, though there a lost reply makes it report
 * failure after it has succeeded. FAT and some FUSE mounts lack it. */
static bool rename_to_new(const char *from, const char *to) {
    if (link(from, to) == 0 || has_second_name(from)) return true;
    return (errno == EPERM || errno == ENOTSUP || errno == ENOSYS) &&
           renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0;
}

/* On NFS, a lost reply makes rename report that its source is gone. */
bool move_file(const char *from, const char *to) {
    struct stat before, after;
    if (stat(from, &before)) return false;
    return rename(from, to) == 0 ||
           (errno == ENOENT && stat(to, &after) == 0 && after.st_ino == before.st_ino);
}

static bool replace(const char *from, const char *to) {
    struct stat old;
    /* Not every mount has permissions, and not every user is in the file's group. */
    if (stat(to, &old) == 0)
        chmod(from, old.st_mode & (chown(from, (uid_t)-1, old.st_gid) ? 0707 : 0777));
    return move_file(from, to);
}

bool publish_file(const char *temporary, const char *path, Publishing how, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", path);
    bool unsynced = how == REPLACE_UNSYNCED;
    bool published =
        (unsynced || sync_path(temporary)) &&
        (how == KEEP_EXISTING ? rename_to_new(temporary, path) : replace(temporary, path)) &&
        (unsynced || sync_path(dirname(copy)));
    if (!published) explain_failed_write(path, errno, error);
    unlink(temporary);
    return published;
}

bool write_bytes(const char *path, const void *bytes, size_t size, Publishing how,
                 forage_error *error) {
    AUTO_FREE char *temporary = temporary_path(path);
    FILE *file = fopen(temporary, "wbxe");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file)) written = false;
    if (written) return publish_file(temporary, path, how, error);
    explain_failed_write(path, errno, error);
    unlink(temporary);
    return false;
}

bool write_file(const char *path, const char *text, Publishing how, forage_error *error) {
    return write_bytes(path, text, strlen(text), how, error);
}

void explain_failed_write(const char *path, int cause, forage_error *error) {
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    forage_error_set(error, FORAGE_FAILED, "cannot write %s: %s%s", path, strerror(cause),
                     full ? "; sealed checkpoints are intact: free some space, then resume" : "");
}
