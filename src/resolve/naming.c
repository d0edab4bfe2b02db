#include "resolve/naming.h"

#include "base/json.h"
#include "resolve/earlier.h"
#include "resolve/resolve.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/setup.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <glob.h>

static bool holds_run(const Context *context, const char *folder, json_t *given, json_t *identity) {
    json_auto_t *stored = NULL;
    forage_error ignored;
    Setup setup;
    if (!read_settings_file(folder, &stored, &ignored) || !stored) return false;
    migrate_settings(context->games, stored);
    json_auto_t *other = run_identity(stored), *today = json_copy(identity);
    search_keep_as_stored(search_of(stored), today, given, stored);
    size_t apart = defaults_apart(given, today, other);
    if (apart == SIZE_MAX) return false;
    if (!setup_open_earlier(context, folder, given, stored, &setup) &&
        (apart || !setup_open_stored(context, given, stored, &setup, &ignored)))
        return false;
    bool same = check_same_run(folder, stored, setup.settings, &ignored);
    /* Otherwise no default has changed, and the difference came from another command's flags. */
    same = same && (!apart || setup.world.costly || archive_first_format(folder) == 1);
    if (same && apart)
        notice("%s goes on with the search's settings that an earlier release gave it; for a new "
               "run, give --out",
               folder);
    setup_close(&setup);
    return same;
}

/* A run that began before some setting existed, or under other defaults, has another digest. */
static char *earlier_folder(const Context *context, const char *game, json_t *given,
                            json_t *identity) {
    json_object_del(identity, "branch-from"); /* release 1.0 stored its input in another form */
    AUTO_FREE char *pattern = formatted("runs/%s-", game);
    for (int digit = 0; digit < 8; digit++) append(&pattern, "[0-9a-f]");
    glob_t folders = {0};
    char *found = NULL;
    glob(pattern, 0, NULL, &folders);
    for (size_t i = 0; i < folders.gl_pathc && !found; i++)
        if (holds_run(context, folders.gl_pathv[i], given, identity))
            found = formatted("%s", folders.gl_pathv[i]);
    globfree(&folders);
    return found;
}

char *default_run_folder(const Context *context, json_t *given, forage_error *error) {
    Setup setup;
    if (!setup_open(context, given, NULL, &setup, error)) return NULL;
    json_auto_t *identity = run_identity(setup.settings);
    const char *game = setup.game->name;
    setup_close(&setup);
    AUTO_FREE char *named = formatted("runs/%s-%08x", game, json_hash(identity));
    char *earlier = path_exists(named) ? NULL : earlier_folder(context, game, given, identity);
    return earlier ? earlier : formatted("%s", named);
}
