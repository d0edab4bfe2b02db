#include "setup/folder.h"

#include "store/archive.h"
#include "store/lease.h"

#include <dirent.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <unistd.h>

typedef bool NameTest(const char *name);

static bool holds_any(const char *folder, NameTest *test) {
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = test(entry->d_name);
    if (listing) closedir(listing);
    return found;
}

/* Besides logs, what a start that was killed early leaves is harmless. */
static bool is_foreign(const char *name) {
    return fnmatch("@(.*|*.out|*.err|*.log|logs|" CASES_FOLDER "|" CHECKPOINTS_FOLDER
                   "|" DIGESTS_FILE "|" LEASE_FILE ")",
                   name, FNM_EXTMATCH) != 0;
}

static bool holds(const char *folder, const char *name) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    return path_exists(path);
}

FolderKind folder_kind(const char *folder) {
    /* Listed first: a run or sweep that starts meanwhile is then seen for what it is. */
    bool used = holds_any(folder, is_foreign) || (path_exists(folder) && !is_folder(folder));
    AUTO_FREE char *checkpoints = formatted("%s/" CHECKPOINTS_FOLDER, folder);
    if (holds(folder, SWEEP_FILE)) return FOLDER_SWEEP;
    if (is_folder(checkpoints) &&
        (holds(folder, SETTINGS_FILE) || holds_any(checkpoints, is_checkpoint_name)))
        return FOLDER_RUN;
    return used ? FOLDER_FOREIGN : FOLDER_UNUSED;
}

bool require_folder(const char *folder, FolderKind wanted, forage_error *error) {
    FolderKind kind = folder_kind(folder);
    if (kind == wanted) return true;
    if (!path_exists(folder)) return bad_input(error, "there is no folder %s", folder);
    if (kind == FOLDER_SWEEP)
        return bad_input(error,
                         "%s is a sweep, not a run; name one of its " SWEEP_RUNS_FOLDER
                         "/, or repeat the sweep command to continue it",
                         folder);
    if (kind == FOLDER_RUN) return bad_input(error, "%s is a run, not a sweep", folder);
    return bad_input(error, "%s is not a %s folder", folder,
                     wanted == FOLDER_RUN ? "run" : "sweep");
}

bool claim_folder(const char *folder, FolderKind wanted, forage_error *error) {
    FolderKind kind = folder_kind(folder);
    if (kind == FOLDER_FOREIGN && is_folder(folder))
        return bad_input(
            error, "%s is not a %s folder, and holds other files; choose a new or empty --out",
            folder, wanted == FOLDER_RUN ? "run" : "sweep");
    if ((kind == FOLDER_RUN || kind == FOLDER_SWEEP) && !require_folder(folder, wanted, error))
        return false;
    return make_folder(folder, error);
}

void remove_from_folder(const char *folder, const char *name) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    unlink(path);
}
