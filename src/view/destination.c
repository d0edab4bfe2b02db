#include "view/destination.h"

#include "setup/folder.h"
#include "store/archive.h"

#include <fnmatch.h>
#include <forage/toolkit.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Without links or "..", and ending in a slash; NULL if it is not there. The caller frees it. */
static char *real_folder(const char *folder) {
    AUTO_FREE char *real = realpath(folder, NULL);
    return real ? formatted("%s/", real[1] ? real : "") : NULL;
}

static char *real_folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *folder = formatted("%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return real_folder(folder);
}

/* Turns a real_folder into its parent; false at the root. */
static bool climb(char *folder) {
    if (!folder[1]) return false;
    folder[strlen(folder) - 1] = '\0';
    strrchr(folder, '/')[1] = '\0';
    return true;
}

static bool is_in_run_or_sweep(const char *path) {
    AUTO_FREE char *folder = real_folder_of(path);
    for (bool more = folder != NULL; more; more = climb(folder)) {
        FolderKind kind = folder_kind(folder);
        if (kind == FOLDER_RUN || kind == FOLDER_SWEEP) return true;
    }
    return false;
}

static bool holds_a_page(const char *path) {
    char start[sizeof "<!doctype html"] = "";
    FILE *file = fopen(path, "re");
    bool read = file && fgets(start, sizeof start, file);
    if (file) fclose(file);
    return read && !strcasecmp(start, "<!doctype html");
}

bool check_destination(const char *path, forage_error *error) {
    struct stat status;
    bool exists = !lstat(path, &status);
    /* The page is renamed into place, which must not happen to a folder, a link or /dev/stdout. */
    if (!*path || (exists && !S_ISREG(status.st_mode)))
        return bad_input(error, "--out needs the name of an ordinary file, not '%.200s'", path);
    if (!fnmatch("*.htm?(l)", path, FNM_EXTMATCH | FNM_CASEFOLD)) return true;
    /* A run may keep its checkpoints elsewhere, behind a link. */
    if (is_in_run_or_sweep(path) || is_checkpoint_name(basename(path)))
        return bad_input(error, "%s is among a run's or a sweep's files; end --out in .html", path);
    return !exists || !status.st_size || holds_a_page(path) ||
           bad_input(error, "%s exists and is not a page; choose another --out", path);
}

/* The modes to withhold from a file of that group, for those who lack `others_bit` on `path`. */
static mode_t barred_by(const char *path, mode_t others_bit, gid_t group) {
    struct stat status;
    if (stat(path, &status)) return 0;
    bool others = status.st_mode & others_bit, members = status.st_mode & (others_bit << 3);
    if (status.st_gid != group) others = members = others && members;
    return (others ? 0 : S_IRWXO) | (members ? 0 : S_IRWXG);
}

/* A folder above both guards the page as it guards the run. */
static mode_t barred_modes(const char *folder, const char *path) {
    AUTO_FREE char *source = real_folder(folder), *target = real_folder_of(path);
    struct stat status;
    if (!source || !target || stat(target, &status)) return S_IRWXG | S_IRWXO;
    gid_t group = status.st_mode & S_ISGID ? status.st_gid : getegid();
    static const char *const contents[] = {SETTINGS_FILE, CHECKPOINTS_FOLDER, SWEEP_FILE,
                                           SWEEP_RUNS_FOLDER};
    mode_t barred = 0;
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        AUTO_FREE char *content = formatted("%s%s", source, contents[i]);
        barred |= barred_by(content, is_folder(content) ? S_IXOTH : S_IROTH, group);
    }
    do barred |= barred_by(source, S_IXOTH, group);
    while (climb(source) && strncmp(source, target, strlen(source)) != 0);
    return barred;
}

bool write_page_about(const char *folder, const char *path, const char *html, forage_error *error) {
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    umask(usual | barred_modes(folder, path));
    bool written = write_file(path, html, REPLACE_EXISTING, error);
    umask(usual);
    return written || failure(error, "%s; --out names another file", error->message);
}
