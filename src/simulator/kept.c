#include "simulator/kept.h"

#include "base/files.h"
#include "base/slots.h"
#include "base/text.h"
#include "base/tree.h"
#include "simulator/again.h"
#include "simulator/values.h"
#include "simulator/workplace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

typedef struct {
    const Copy *copy;
    const Case *files;
    const char *from, *to;
    char *resets;
} Move;

static bool is_template(const Case *files, const char *path) {
    for (size_t i = 0; i < files->template_count; i++)
        if (!strcmp(files->paths[i], path)) return true;
    return false;
}

static bool move_entries(Move *move, const char *path, const Entry *listing);

/* Run folders get passed around, and some tools follow links. So of the user's large things, and
 * of hidden ones such as .env or .git, only those that games have used are there, and as links.
 * `original` is NULL for what the game made or changed. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool move_entry(Move *move, const char *path, const struct stat *status,
                       const Entry *original) {
    AUTO_FREE char *from = formatted("%s/%s", move->from, path);
    AUTO_FREE char *to = formatted("%s/%s", move->to, path);
    bool is_hidden = original && (*path == '.' || strstr(path, "/."));
    char target[PATH_MAX] = "";
    if (S_ISDIR(status->st_mode)) {
        bool moved = !mkdir(to, (status->st_mode & ACCESSPERMS) | S_IRWXU) &&
                     move_entries(move, path, original);
        if (moved && is_hidden) rmdir(to); /* if it is empty */
        return moved;
    }
    if (original && (is_hidden || original->kind == ENTRY_LINK))
        return !copy_was_used(move->copy, original, status) || !symlink(original->path, to);
    if (S_ISLNK(status->st_mode))
        return readlink(from, target, sizeof target - 1) > 0 && !symlink(target, to);
    return !S_ISREG(status->st_mode) ||
           copy_file(from, AT_FDCWD, to, (status->st_mode & ACCESSPERMS) | S_IRUSR);
}

static char *path_in(const char *folder, const char *name) {
    return formatted("%s%s%s", folder, *folder ? "/" : "", name);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool move_entries(Move *move, const char *path, const Entry *listing) {
    AUTO_FREE char *from = formatted("%s/%s", move->from, path);
    AUTO_DIR *folder = open_folder_at(AT_FDCWD, from);
    struct stat status;
    for (const char *name; (name = next_name(folder));) {
        if (fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        AUTO_FREE char *inner = path_in(path, name);
        const Entry *original = listing ? listing_find(listing, name) : NULL;
        bool is_intact = original && copy_is_intact(move->copy, original, &status);
        if (original && !is_intact) again_restore(&move->resets, inner, original);
        if (listing && !original && !is_template(move->files, inner))
            again_remove(&move->resets, inner);
        if (!move_entry(move, inner, &status, is_intact ? original : NULL) && errno != EACCES)
            return false;
    }
    for (size_t i = 0; folder && listing && i < listing->count; i++) {
        const Entry *original = &listing->entries[i];
        AUTO_FREE char *inner = path_in(path, original->name);
        if (fstatat(dirfd(folder), original->name, &status, AT_SYMLINK_NOFOLLOW))
            again_restore(&move->resets, inner, original);
    }
    return folder != NULL;
}

static bool add_file(const char *folder, const char *name, const char *bytes, size_t size,
                     mode_t mode) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    return remove_tree(AT_FDCWD, path) && put_file(path, bytes, size, mode);
}

static bool add_notes(const char *folder, const Runner *runner, const Call *call,
                      const char *resets) {
    const Child *child = &runner->child;
    AUTO_BYTES genes = {0};
    add_genes_as_json(&genes, &runner->simulator->genes, call->genome);
    bytes_add_text(&genes, "\n");
    AUTO_FREE char *script = again_script(runner, call, resets);
    return add_file(folder, GENES_FILE, genes.data, genes.size, DEFFILEMODE) &&
           add_file(folder, AGAIN_FILE, script, strlen(script), ACCESSPERMS) &&
           add_file(folder, "forage-stderr.txt", child->all_errors.data, child->all_errors.size,
                    DEFFILEMODE) &&
           (!child->output_is_text ||
            add_file(folder, "forage-stdout.txt", child->said.data, child->said.size, DEFFILEMODE));
}

char *keep_folder(const Runner *runner, const Call *call, const char *cases) {
    const Workplace *place = runner->workplace;
    if (!place->is_laid_out) return NULL;
    AUTO_FREE char *beside = formatted("%s/case", cases);
    AUTO_FREE char *path = temporary_path(beside);
    mkdir(cases, ACCESSPERMS);
    Move move = {&place->copy, &runner->simulator->solver->files, place->folder, path,
                 formatted("%s", "")};
    bool is_kept = !mkdir(path, ACCESSPERMS) && move_entries(&move, "", place->copy.listing) &&
                   add_notes(path, runner, call, move.resets);
    free(move.resets);
    if (is_kept) return formatted("%s", path);
    notice_once("cannot keep a game's folder in %s: %s", cases, strerror(errno));
    remove_tree(AT_FDCWD, path);
    return NULL;
}
