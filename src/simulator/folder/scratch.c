#include "simulator/folder/scratch.h"

#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

static const char PREFIX[] = "forage-games-";

bool is_scratch_name(const char *name) { return !strncmp(name, PREFIX, strlen(PREFIX)); }

/* A file that is made once the folder is held. It names the host, as TMPDIR may be shared by hosts
 * that do not see each other's locks. */
static char *mark_of(const char *path) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return formatted("%s/held-on-%s", path, host);
}

static int lock(const char *path, int how) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 || !TEMP_FAILURE_RETRY(flock(folder, how))) return folder;
    close(folder);
    return -1;
}

static void remove_abandoned(const char *base) {
    AUTO_DIR *folder = open_folder_at(AT_FDCWD, base);
    for (const char *name; (name = next_name(folder));) {
        if (!is_scratch_name(name)) continue;
        AUTO_FREE char *path = formatted("%s/%s", base, name);
        AUTO_FREE char *mark = mark_of(path);
        struct stat status;
        if (lstat(mark, &status) || status.st_uid != geteuid()) continue;
        int hold = lock(path, LOCK_EX | LOCK_NB);
        if (hold < 0) continue;
        remove_tree(AT_FDCWD, path);
        close(hold);
    }
}

char *scratch_make(int *hold, forage_error *error) {
    const char *named = getenv("TMPDIR");
    if (!named || *named != '/') named = "/tmp";
    AUTO_FREE char *base = realpath(named, NULL);
    AUTO_FREE char *path = formatted("%s/%sXXXXXX", base ? base : named, PREFIX);
    if (!base || !mkdtemp(path)) {
        forage_error_set(error, FORAGE_FAILED, "cannot make a folder in %s: %s; set TMPDIR", named,
                         strerror(errno));
        return NULL;
    }
    *hold = scratch_hold(path);
    AUTO_FREE char *mark = mark_of(path);
    remove_abandoned(base);
    if (*hold >= 0) put_file(mark, "", 0, S_IRUSR);
    return formatted("%s", path);
}

char *scratch_make_part(const char *scratch, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/XXXXXX", scratch);
    if (mkdtemp(path)) return formatted("%s", path);
    forage_error_set(error, FORAGE_FAILED, "cannot make a folder in %s: %s; set TMPDIR", scratch,
                     strerror(errno));
    return NULL;
}

int scratch_hold(const char *path) { return lock(path, LOCK_SH); }

void scratch_remove(const char *path) {
    int hold = lock(path, LOCK_EX);
    remove_tree(AT_FDCWD, path);
    if (hold >= 0) close(hold);
}
