#include "run/run.h"

#include "assess/champion.h"
#include "assess/errors.h"
#include "base/backend.h"
#include "base/json.h"
#include "base/text.h"
#include "carryover/continuity.h"
#include "carryover/digests.h"
#include "evolution/evolution_state.h"
#include "parallel/cores.h"
#include "resolve/branch.h"
#include "resolve/earlier.h"
#include "resolve/resolve.h"
#include "run/probe.h"
#include "run/turn.h"
#include "setup/folder.h"
#include "setup/founders.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/study_settings.h"
#include "setup/workdir.h"
#include "status/champions.h"
#include "status/status.h"
#include "status/stopped.h"

#include <forage/toolkit.h>
#include <inttypes.h>

typedef struct {
    const Context *context;
    const char *folder;
    json_t *stored, *champion; /* settings.json and the present champion, as they were found */
    Setup setup;
    Lease *lease;
    Archive archive;
    Evolution evolution;
    bool is_reopened;
} Run;

static bool read_stored(Run *run, forage_error *error) {
    json_decref(run->stored);
    run->stored = NULL;
    if (folder_kind(run->folder) == FOLDER_RUN &&
        !read_settings_file(run->folder, &run->stored, error))
        return false;
    migrate_settings(run->context->games, run->stored);
    return true;
}

/* A command that does not name the order leaves it as it was. */
static json_t *keeping_order(const Run *run, json_t *given) {
    const char *order = json_text_at(run->stored, "order");
    if (!json_object_get(given, "order") &&
        name_index(setting_find(study_settings, "order")->choices, order) >= 0)
        json_object_set_new(given, "order", json_string(order));
    return given;
}

static bool open_setup(Run *run, json_t *given, forage_error *error) {
    return setup_open_earlier(run->context, run->folder, given, run->stored, &run->setup) ||
           setup_open_stored(run->context, given, run->stored, &run->setup, error);
}

static bool is_same_run(const Run *run, const json_t *stored, forage_error *error) {
    return !stored || check_same_run(run->folder, stored, run->setup.settings, error);
}

/* Nothing but the folder and the lease is made until the settings are known to match. They are read
 * again under the lease, since another process may have written them in between. */
static bool open_folder(Run *run, json_t *given, forage_error *error) {
    AUTO_FREE char *checkpoints = formatted("%s/" CHECKPOINTS_FOLDER, run->folder);
    if (!read_stored(run, error) || !open_setup(run, keeping_order(run, given), error) ||
        !is_same_run(run, run->stored, error) || !claim_folder(run->folder, FOLDER_RUN, error) ||
        !make_folder(checkpoints, error))
        return false;
    run->lease = lease_take(run->folder, error);
    if (!run->lease || !read_stored(run, error) || !is_same_run(run, run->stored, error) ||
        !archive_open(run->folder, ARCHIVE_VERIFY, &run->archive, error))
        return false;
    migrate_snapshot(&run->archive.newest);
    migrate_settings(run->context->games, run->archive.newest.settings);
    remove_temporaries(run->folder);
    remove_temporaries(checkpoints);
    remove_from_folder(run->folder, LIVE_FILE);
    return is_same_run(run, run->archive.newest.settings, error) &&
           read_champion(&run->archive, &run->champion, error);
}

static bool restore(Run *run, forage_error *error) {
    if (!run->archive.count && !branch_fetch(run->context, run->folder, &run->setup, error))
        return false;
    run->evolution = evolution_new(&run->setup, context_threads(run->context));
    AUTO_FREE char *gaps = archive_gaps(&run->archive, GAPS_QUICKLY);
    if (gaps) notice("%s: the checkpoints of generations %s are gone", run->folder, gaps);
    return evolution_restore(&run->evolution, &run->archive, MAX_GENERATION, error);
}

static const json_t *settings_before(const Run *run) {
    return run->stored ? run->stored : run->archive.newest.settings;
}

typedef enum { WORK_NONE, WORK_PASSED, WORK_LEFT } Work;

/* Whether the settings ask for more generations, or for another scoring of the champion. A length
 * that the run is already beyond asks for nothing, since generations are never taken back. */
static Work work_left(const Run *run) {
    const Evolution *evolution = &run->evolution;
    if (!evolution_is_over(evolution)) return WORK_LEFT;
    const json_t *asked = json_object_get(run->setup.settings, "final-games");
    const json_t *played = json_object_get(run->champion, "games");
    if (run->champion)
        return !asked || !played || json_equal(asked, played) ? WORK_NONE : WORK_LEFT;
    Length before = length_of(settings_before(run));
    bool passed = evolution->length.last < evolution->reached.generation;
    return passed && !ending(&before, &evolution->reached) ? WORK_PASSED : WORK_LEFT;
}

/* If only the champion is left to find, the settings keep the length that ended the run, even if
 * this command gives another. */
static void keep_length(const Run *run) {
    const json_t *before = settings_before(run);
    Length length = length_of(before);
    if (!evolution_is_over(&run->evolution) || !ending(&length, &run->evolution.reached)) return;
    replace_length(run->setup.settings, before);
    json_object_set(run->setup.settings, "evolved-for", json_object_get(before, "evolved-for"));
}

static void announce_slow_games(const Run *run) {
    const Setup *setup = &run->setup;
    const Evolution *evolution = &run->evolution;
    size_t slots = queue_slots(evaluator_queue(evolution->evaluator));
    size_t width = evolution->feed.wish == ORDER_STAYS && !evolution->study.order.is_by_arrival
                       ? setup->population * setup->games
                   : evolution->stretch.is_default ? slots
                                                   : useful_width(setup);
    if (width < slots)
        notice("this run can use %zu of its %zu workers; %s", width, slots,
               evolution->feed.wish == ORDER_STAYS
                   ? "--order arrival could use more"
                   : "with more games out at once, its search would not learn within its length");
    if (!evolution->length.budget || evolution->reached.generation >= 0) return;
    Assessment assessment = {setup, .training_games = evolution->length.budget};
    notice(
        "besides the budget of %lld, %zu games at most look for noise, and if there is any, about "
        "%zu choose and score the result",
        (long long)evolution->length.budget,
        noise_setting(setup) == NOISE_UNKNOWN ? most_repeats(evolution->length.budget) : 0,
        finals_games_expected(&assessment));
    if (games_for_errors(setup))
        notice("up to %zu more games give the errors of the fit", games_for_errors(setup));
}

static void announce(const Run *run) {
    const Setup *setup = &run->setup;
    const Length *length = &run->evolution.length;
    int ranks = team_size(run->context->team), threads = run->evolution.threads;
    AUTO_FREE char *end = length->seconds > 0
                              ? formatted("on, for %s", duration_text(length->seconds).text)
                              : formatted("to %" PRId64, length->last);
    notice("%s, %zu genomes x %s, generations %" PRId64 " %s, by %s on %s x %s (%s), in %s",
           setup->game->name, setup->population, count_text((long long)setup->games, "game").text,
           run->evolution.reached.generation + 1, end, setup->search->name,
           count_text(ranks, "rank").text, count_text(threads, "thread").text,
           backend_names[setup_backend(setup)], run->folder);
    if (setup->world.costly) announce_slow_games(run);
    if (setup->world.rivals && length->last <= (int64_t)setup->world.warm_up)
        notice("the run ends within its warm-up of %zu generations, and so plays mostly against "
               "the fixed field; make it longer, or the warm-up shorter",
               setup->world.warm_up);
    if (cores_left_idle())
        notice("mpirun's binding leaves %d of this node's cores idle; add --map-by slot:PE=N, for "
               "N cores a rank",
               cores_left_idle());
}

static bool write_settings(const Run *run, const json_t *settings, forage_error *error) {
    return json_write(run->folder, SETTINGS_FILE, settings, REPLACE_EXISTING, error);
}

/* Marks the run as unfinished, and stores its settings. A turn writes nothing before this. */
static bool reopen(Run *run, forage_error *error) {
    if (!archive_set_aside(&run->archive, error) ||
        (run->champion &&
         !retire_champion(run->folder, run->champion, settings_before(run), error)))
        return false;
    remove_from_folder(run->folder, CHAMPION_FILE);
    remove_from_folder(run->folder, STOPPED_FILE);
    run->is_reopened = true;
    return (json_equal(run->stored, run->setup.settings) ||
            write_settings(run, run->setup.settings, error)) &&
           workdir_remember(run->folder, run->setup.settings, error) &&
           founders_store(run->folder, &run->setup, error);
}

/* A turn that fails before it has saved anything leaves the run as it found it: still finished, or
 * not begun, so that a mended command is not taken for another run. */
static void undo_reopening(const Run *run) {
    forage_error ignored;
    if (!lease_check(run->lease, &ignored)) return;
    if (settings_before(run)) {
        write_settings(run, settings_before(run), &ignored);
        if (run->champion) reinstate_champion(run->folder, run->champion);
    } else {
        founders_remove(run->folder, &run->setup);
        remove_from_folder(run->folder, WORKDIR_FILE);
        remove_from_folder(run->folder, SETTINGS_FILE);
    }
}

/* Writes the champion. Under --evolve-for, the settings first get the --generations that were
 * reached, so that they can repeat the run. */
static bool finish(const Run *run, const json_t *champion, forage_error *error) {
    json_auto_t *settings = json_copy(run->setup.settings);
    json_t *time = json_object_get(run->setup.settings, "evolve-for");
    if (time) {
        json_auto_t *reached =
            json_pack("{sO}", "generations", json_object_get(champion, "generation"));
        replace_length(settings, reached);
        json_object_set(settings, "evolved-for", time);
    }
    return (!time || write_settings(run, settings, error)) &&
           write_champion(run->folder, &run->setup, champion, error);
}

static bool work(Run *run, Turn *turn, Outcome *outcome, forage_error *error) {
    json_auto_t *champion = NULL;
    keep_length(run);
    if (!reopen(run, error)) return false;
    if (!evolution_is_over(&run->evolution)) {
        if (!context_has(run->context, "quiet")) announce(run);
        if (!turn_evolve(turn, error)) return false;
    }
    if (evolution_is_over(&run->evolution) && !turn_crown(turn, &champion, error)) return false;
    if (champion) *outcome = RUN_FINISHED;
    return !champion || finish(run, champion, error);
}

/* Puts back a finished run's plain files, should someone have removed them. */
static bool mend(const Run *run, forage_error *error) {
    AUTO_FREE char *best = formatted("%s/" BEST_FILE, run->folder);
    return (run->stored || write_settings(run, run->archive.newest.settings, error)) &&
           (!json_object_get(run->champion, "genome") || path_exists(best) ||
            write_champion(run->folder, &run->setup, run->champion, error));
}

static bool take_turn(Run *run, bool has_work, Outcome *outcome, forage_error *error) {
    Turn *turn = turn_open((Handover){run->context, &run->archive, &run->evolution, has_work},
                           run->lease, error);
    RulesVerdict rules = RULES_UNKNOWN;
    bool done =
        turn && turn_check_rules(turn, digests_differ(&run->setup, run->folder), &rules, error);
    has_work |= rules == RULES_CHANGED; /* which was allowed: the champion's score is out of date */
    *outcome = has_work ? RUN_STALLED : RUN_FINISHED;
    if (done && rules != RULES_UNKNOWN && has_work) {
        done = work(run, turn, outcome, error);
        if (!done && !turn_has_progressed(turn)) undo_reopening(run);
    }
    if (turn && *outcome == RUN_STALLED && turn_has_progressed(turn)) *outcome = RUN_PROGRESSED;
    turn_close(turn, turn && !done && !turn_has_progressed(turn));
    return done;
}

/* Even a finished run checks that the game still scores as it did, or the command would print a
 * result that an edited game no longer gives. A game with a version needs no such games. */
static bool carry_out(Run *run, Outcome *outcome, forage_error *error) {
    Work left = work_left(run);
    bool has_work = left == WORK_LEFT;
    *outcome = left == WORK_PASSED ? RUN_STALLED : RUN_FINISHED;
    if (!has_work && !mend(run, error)) return false;
    if (left == WORK_PASSED) {
        notice("%s has passed that length; --generations %" PRId64 " ends it where it stands",
               run->folder, run->evolution.reached.generation);
        return true;
    }
    if (!has_work && run->setup.world.version) return true;
    if (has_work && !context_has(run->context, "allow-algorithm-change") &&
        !check_versions(&run->archive, &run->setup, error))
        return false;
    if (!digests_check(run->context, &run->setup, &run->archive, error)) return false;
    if (has_work) setup_report_backend(run->context, &run->setup);
    run->evolution.evaluator =
        order_quickest_for(run->context, &run->setup, &run->evolution, error);
    if (!run->evolution.evaluator) return false;
    bool done = take_turn(run, has_work, outcome, error);
    evaluator_close(run->evolution.evaluator);
    if (done || *outcome == RUN_PROGRESSED) digests_keep(run->context, &run->setup, run->folder);
    return done;
}

bool run_in_folder(const Context *context, const char *folder, json_t *given, Outcome *outcome,
                   forage_error *error) {
    Run run = {.context = context, .folder = folder};
    bool done =
        open_folder(&run, given, error) && restore(&run, error) && carry_out(&run, outcome, error);
    /* A lost lease is the real cause of any error, as the new owner deletes our half-written files.
     */
    forage_error lost;
    if (!done && run.lease && !lease_check(run.lease, &lost)) *error = lost;
    else if (run.is_reopened || (!done && run.archive.count && error->status == FORAGE_FAILED))
        stopped_note(folder, done ? NULL : error);
    evolution_free(&run.evolution);
    archive_close(&run.archive);
    lease_release(run.lease);
    setup_close(&run.setup);
    json_decref(run.stored);
    json_decref(run.champion);
    return done;
}
