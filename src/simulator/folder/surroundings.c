#include "simulator/folder/surroundings.h"

#include "simulator/folder/marks.h"
#include "simulator/folder/scratch.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

/* A folder with more than this holds no links. Near means close above the original or the store. */
enum { MOST_LINKS_NEAR = 10000, MOST_LINKS_FAR = 300 };

/* One of the folders on the ways. */
typedef struct {
    const char *root;
    const char *const *ways;
    const char *path;        /* of the real one, without a slash at its end: / is "" */
    const char *rests[WAYS]; /* what is left of each way that leads on from here, or NULL */
} Waypoint;

static bool is_step(const char *rest, const char *name) { return rest && path_within(name, rest); }

static bool leads_on(const Waypoint *point, const char *name, int ways) {
    for (int way = 0; way < ways; way++)
        if (is_step(point->rests[way], name)) return true;
    return false;
}

/* A link of the user's that joins one of the ways joins the copy's. */
static char *target_for(const Waypoint *point, const char *name) {
    AUTO_FREE char *path = formatted("%s/%s", point->path, name);
    struct stat status;
    AUTO_FREE char *end =
        !lstat(path, &status) && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    for (int way = 0; end && way < WAYS; way++)
        if (point->ways[way] &&
            (path_within(end, point->ways[way]) || path_within(point->ways[way], end)))
            return formatted("%s%s", point->root, end);
    return formatted("%s", path);
}

static size_t most_links(const Waypoint *point) {
    for (int way = WAY_TO_STORE; way < WAYS; way++)
        if (point->ways[way] && path_within(point->ways[way], point->path)) return 0;
    const char *original = point->rests[WAY_TO_ORIGINAL], *store = point->rests[WAY_TO_STORE];
    bool is_near = (original && !strchr(original, '/')) ||
                   (store && strchr(store, '/') == strrchr(store, '/'));
    return is_near ? MOST_LINKS_NEAR : MOST_LINKS_FAR;
}

static void link_neighbours(const Waypoint *point, int folder) {
    AUTO_DIR *names = opendir(*point->path ? point->path : "/");
    size_t count = 0, most = most_links(point);
    while (count <= most && next_name(names)) count++;
    if (!names || count > most) return;
    rewinddir(names);
    for (const char *name; (name = next_name(names));) {
        if (leads_on(point, name, WAYS) || is_scratch_name(name)) continue;
        AUTO_FREE char *target = target_for(point, name);
        if (symlinkat(target, folder, name)) return;
    }
}

static char *next_step(const char *rest) {
    return formatted("%.*s", (int)strcspn(rest, "/"), rest);
}

static bool refresh_point(const Waypoint *point) {
    AUTO_FREE char *path = formatted("%s%s", point->root, point->path);
    struct stat status = {0};
    if (!lstat(path, &status) && is_same_time(status.st_mtim, UNTOUCHED[1])) return true;
    AUTO_DIR *folder = enter(AT_FDCWD, path, &status, 0);
    if (!folder) return false;
    for (const char *name; (name = next_name(folder));) {
        if (leads_on(point, name, WAYS)) unlinkat(dirfd(folder), name, 0); /* unless a folder */
        else remove_tree(dirfd(folder), name);
    }
    for (int way = 0; way < WAYS; way++) {
        AUTO_FREE char *next = point->rests[way] ? next_step(point->rests[way]) : NULL;
        if (next && mkdirat(dirfd(folder), next, S_IRWXU) && errno != EEXIST) return false;
    }
    link_neighbours(point, dirfd(folder));
    return !futimens(dirfd(folder), UNTOUCHED);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool refresh_from(const char *root, const char *const *ways, const char *path) {
    if (path_within(ways[WAY_TO_ORIGINAL], path)) return true;
    Waypoint point = {root, ways, path};
    for (int way = 0; way < WAYS; way++) {
        const char *rest = ways[way] ? path_within(path, ways[way]) : NULL;
        point.rests[way] = rest && *rest ? rest : NULL;
    }
    if (!refresh_point(&point)) return false;
    for (int way = 0; way < WAYS; way++) {
        AUTO_FREE char *next = point.rests[way] ? next_step(point.rests[way]) : NULL;
        if (!next || leads_on(&point, next, way)) continue;
        AUTO_FREE char *inner = formatted("%s/%s", path, next);
        if (!refresh_from(root, ways, inner)) return false;
    }
    return true;
}

bool surroundings_refresh(const char *root, const char *const ways[WAYS]) {
    return refresh_from(root, ways, "");
}
