#include "carryover/continuity.h"

#include "base/json.h"
#include "carryover/quick_carryover.h"
#include "carryover/slow_carryover.h"
#include "evolution/evolution_state.h"
#include "setup/settings.h"
#include "status/status.h"

#include <forage/toolkit.h>

const Carryover *carryover_of(const Setup *setup) {
    return setup->world.costly ? &slow_carryover : &quick_carryover;
}

bool check_versions(const Archive *archive, const Setup *setup, forage_error *error) {
    json_auto_t *versions = versions_of(setup);
    const char *name;
    json_t *now;
    json_object_foreach (versions, name, now) {
        const json_t *stored = json_object_get(archive->newest.origin, name);
        json_int_t before = stored ? json_integer_value(stored) : 1;
        if (archive->count && before != json_integer_value(now))
            return bad_input(error,
                             "%s has %s %lld, and under its settings this forage has %lld, so "
                             "continuing would change its result; add --allow-algorithm-change to "
                             "accept that",
                             archive->folder, name, before, json_integer_value(now));
    }
    return true;
}

bool refuse_changed_rules(const char *folder, forage_error *error) {
    return bad_input(error,
                     "%s: the game's rules have changed, as stored games now give other scores; "
                     "choose another --out (with --branch-from to keep the population), or add "
                     "--allow-algorithm-change to mix both kinds of score",
                     folder);
}

static bool rules_have_changed(const Context *context, const Archive *archive, const Setup *setup) {
    int threads = context_threads(context);
    Evolution evolution = evolution_new(setup, threads);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, threads);
    const Carryover *carryover = carryover_of(setup);
    Handover handover = {context, archive, &evolution};
    forage_error ignored;
    void *carried = evolution_restore(&evolution, archive, MAX_GENERATION, &ignored)
                        ? carryover->open(&handover, &ignored)
                        : NULL;
    bool changed = carried && carryover->check_rules(carried, false) == RULES_CHANGED;
    if (carried) carryover->close(carried, false);
    evaluator_close(evolution.evaluator);
    evolution_free(&evolution);
    return changed;
}

static bool check_setup(const Context *context, const Archive *archive, const Setup *setup,
                        json_t *worlds, forage_error *error) {
    if (!check_versions(archive, setup, error)) return false;
    json_auto_t *world = world_identity(setup->game, setup->settings);
    AUTO_FREE char *key = json_line(world);
    if (setup->world.version || json_object_get(worlds, key)) return true;
    json_object_set_new(worlds, key, json_true());
    return !rules_have_changed(context, archive, setup) ||
           refuse_changed_rules(archive->folder, error);
}

bool check_continuity(const Context *context, const char *folder, json_t *worlds,
                      forage_error *error) {
    Archive archive;
    Setup setup;
    forage_error ignored;
    json_auto_t *status = run_open_archive(folder, &archive, &ignored) && archive.count
                              ? archive_status(&archive, &ignored)
                              : NULL;
    bool continuous = true;
    if (status && setup_reopen(context, json_object_get(status, "settings"), &setup, &ignored)) {
        continuous = check_setup(context, &archive, &setup, worlds, error);
        setup_close(&setup);
    }
    archive_close(&archive);
    return continuous;
}
