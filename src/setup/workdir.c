#include "setup/workdir.h"

#include "base/json.h"
#include "base/settings.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

void workdir_resolve(json_t *settings) {
    AUTO_FREE char *whole = realpath(json_text_at(settings, WORKDIR_KEY), NULL);
    if (whole) json_object_set_new(settings, WORKDIR_KEY, json_string(whole));
}

/* Both paths are absolute and end with a slash. */
static char *way_between(const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') shared = i + 1;
    char *way = formatted("./");
    for (const char *c = from + shared; *c; c++)
        if (*c == '/') append(&way, "../");
    append(&way, "%s", to + shared);
    return way;
}

bool workdir_remember(const char *folder, const json_t *settings, forage_error *error) {
    const char *workdir = json_text_at(settings, WORKDIR_KEY);
    AUTO_FREE char *here = *workdir ? realpath(folder, NULL) : NULL;
    if (!here) return true;
    AUTO_FREE char *from = formatted("%s/", here);
    AUTO_FREE char *to = formatted("%s/", workdir);
    AUTO_FREE char *way = way_between(from, to);
    json_auto_t *note = json_pack("{so}", WORKDIR_KEY, json_label(way));
    return json_write(folder, WORKDIR_FILE, note, REPLACE_EXISTING, error);
}

static bool holds(const char *folder, const char *name) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    return *name && *name != '/' && path_exists(path) && !is_folder(path);
}

/* How many words of the settings are files in the folder: the simulator, its script, its genes. */
static size_t files_named(const char *folder, json_t *settings) {
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        for (size_t i = 0; i < forage_settings_count(settings, name); i++) {
            const char *item = json_string_value(settings_item(settings, name, i));
            AUTO_FREE char *text = formatted("%s", item ? item : "");
            count += holds(folder, text);
            for (char *rest = text; rest;) count += holds(folder, strsep(&rest, " :='\""));
        }
    }
    return count;
}

void workdir_prefer(const char *folder, json_t *settings) {
    const char *stored = json_text_at(settings, WORKDIR_KEY);
    AUTO_FREE char *whole = *stored ? realpath(folder, NULL) : NULL;
    size_t found = whole ? files_named(whole, settings) : 0;
    if (whole && (!is_folder(stored) || (found && found >= files_named(stored, settings))))
        json_object_set_new(settings, WORKDIR_KEY, json_string(whole));
}

/* A run that was moved without its project finds none of those files around it. */
void workdir_follow(const char *folder, json_t *settings) {
    const char *stored = json_text_at(settings, WORKDIR_KEY);
    json_auto_t *note = *stored ? json_read_if_present(folder, WORKDIR_FILE) : NULL;
    if (!note) return;
    AUTO_FREE char *way = formatted("%s/%s", folder, json_text_at(note, WORKDIR_KEY));
    workdir_prefer(way, settings);
}
