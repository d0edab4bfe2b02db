#include "simulator/case.h"

#include "base/files.h"
#include "base/tree.h"

#include <errno.h>
#include <libgen.h>

static char *joined(const char *folder, const char *path) {
    return *path == '/' ? formatted("%s", path) : formatted("%s/%s", folder, path);
}

static char *folder_of(const CaseNames *names) {
    return names->folder ? joined(names->workdir, names->folder) : formatted("%s", names->workdir);
}

char *case_find(const CaseNames *names, const char *path) {
    AUTO_FREE char *folder = folder_of(names);
    AUTO_FREE char *inside = joined(folder, path);
    return joined(path_exists(inside) ? folder : names->workdir, path);
}

static bool leads_out(const char *result, forage_error *error) {
    return bad_input(error, "--result %s must be a file within the game's folder", result);
}

bool case_check_names(const CaseNames *names, forage_error *error) {
    if (!names->result) return true;
    AUTO_FREE char *path = formatted("/%s/", names->result);
    size_t length = strlen(path);
    bool is_a_folder = !strcmp(path + length - 2, "//") || !strcmp(path + length - 3, "/./");
    return (*names->result != '/' && !strstr(path, "/../") && !is_a_folder) ||
           leads_out(names->result, error);
}

static bool read_template(const char *path, const Genes *genes, Case *opened, forage_error *error) {
    AUTO_FREE char *whole = realpath(path, NULL);
    struct stat status;
    if (!whole || stat(whole, &status))
        return bad_input(error, "cannot read %s: %s", path, strerror(errno));
    const char *inside = path_within(opened->folder, whole);
    if (!inside || !S_ISREG(status.st_mode))
        return bad_input(error, "it must be a file within %s, which each game gets a copy of",
                         opened->folder);
    size_t size, place = opened->template_count;
    for (size_t i = 0; i < place; i++)
        if (!strcmp(opened->paths[i], inside)) return bad_input(error, "it is given twice");
    AUTO_FREE char *text = read_bytes(whole, MAX_INPUT_BYTES, &size, error);
    if (!text) return false;
    opened->template_count++;
    opened->paths[place] = formatted("%s", inside);
    opened->modes[place] = status.st_mode & ACCESSPERMS;
    return template_read(text, size, genes, &opened->templates[place], error);
}

/* Like realpath, for a path whose end need not exist yet. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static char *resolved(const char *path) {
    char *whole = realpath(path, NULL);
    if (whole) return whole;
    AUTO_FREE char *copy = formatted("%s", path);
    AUTO_FREE char *above = resolved(dirname(copy));
    return formatted("%s/%s", above, strrchr(path, '/') + 1);
}

static bool place_result(const char *result, Case *opened, forage_error *error) {
    AUTO_FREE char *path = joined(opened->folder, result);
    AUTO_FREE char *whole = resolved(path);
    const char *inside = path_within(opened->folder, whole);
    if (!inside || is_folder(whole)) return leads_out(result, error);
    for (size_t i = 0; i < opened->template_count; i++)
        if (!strcmp(opened->paths[i], inside))
            return bad_input(error, "--result %s is a --template; the game must write it", result);
    opened->result = opened->paths[opened->template_count] = formatted("%s", inside);
    return true;
}

bool case_open(const CaseNames *names, const Genes *genes, Case *opened, forage_error *error) {
    AUTO_FREE char *folder = folder_of(names);
    *opened = (Case){realpath(folder, NULL)};
    if (names->folder && !is_folder(folder))
        return bad_input(error, "--case: there is no folder %s", folder);
    if (!opened->folder)
        return failure(error, "cannot enter %s: %s; --workdir names another folder", folder,
                       strerror(errno));
    for (const char *const *name = names->templates; *name; name++) {
        AUTO_FREE char *path = case_find(names, *name);
        if (read_template(path, genes, opened, error)) continue;
        AUTO_FREE char *flag = formatted("--template %s", *name);
        error_add_context(error, flag);
        return false;
    }
    return !names->result || place_result(names->result, opened, error);
}

void case_free(Case *opened) {
    for (size_t i = 0; i < opened->template_count; i++) template_free(&opened->templates[i]);
    for (char **path = opened->paths; *path; path++) free(*path);
    free(opened->folder);
    *opened = (Case){0};
}
