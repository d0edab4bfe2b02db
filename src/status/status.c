#include "status/status.h"

#include "base/json.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "setup/workdir.h"
#include "status/bounds.h"
#include "status/champions.h"
#include "status/evaluations.h"
#include "status/stopped.h"
#include "store/lease.h"

#include <forage/toolkit.h>

bool run_open_archive(const char *folder, Archive *archive, forage_error *error) {
    *archive = (Archive){0};
    if (!require_folder(folder, FOLDER_RUN, error) ||
        !archive_open(folder, ARCHIVE_READ, archive, error))
        return false;
    migrate_snapshot(&archive->newest);
    return true;
}

bool read_settings_file(const char *folder, json_t **settings, forage_error *error) {
    if (!json_read_optional(folder, SETTINGS_FILE, settings, error)) return false;
    migrate_settings(NULL, *settings);
    return true;
}

/* The checkpoint says what was run; settings.json may know of a new length, or of settings that its
 * game has gained since. */
static json_t *stored_settings(const Archive *archive, forage_error *error) {
    json_auto_t *file = NULL, *sealed = json_copy(archive->newest.settings);
    if (!read_settings_file(archive->folder, &file, error)) return NULL;
    if (!file && !sealed) {
        forage_error_set(error, FORAGE_BAD_INPUT,
                         "%s has neither a readable " SETTINGS_FILE " nor a sound checkpoint",
                         archive->folder);
        return NULL;
    }
    json_auto_t *widened = json_copy(sealed);
    json_object_update_missing(widened, file);
    forage_error ignored;
    json_t *settings =
        !sealed || (file && check_same_run("", widened, file, &ignored)) ? file : sealed;
    workdir_follow(archive->folder, settings);
    return json_incref(settings);
}

static void copy_keys(json_t *to, const json_t *from, const char *const *keys) {
    for (; *keys; keys++) {
        json_t *value = json_object_get(from, *keys);
        if (!json_is_array(value) || json_array_size(value)) json_object_set(to, *keys, value);
    }
}

void status_add_goal(json_t *status, const json_t *settings) {
    json_t *objectives = json_array();
    for (size_t i = 0; i < forage_settings_count(settings, "objective"); i++) {
        double sign;
        const char *text = json_string_value(settings_item(settings, "objective", i));
        size_t length = split_objective(text, &sign);
        json_array_append_new(objectives, json_pack("{ss# ss}", "name", text, (int)length, "sense",
                                                    sign < 0 ? "min" : "max"));
    }
    json_auto_t *goal =
        json_pack("{so s[] s{}}", "objectives", objectives, "constraints", "equalities");
    for (size_t i = 0; i < constraint_count(settings); i++) {
        double tolerance;
        AUTO_FREE char *name = constraint_name(settings, i, &tolerance);
        json_array_append_new(json_object_get(goal, "constraints"), json_string(name));
        if (tolerance >= 0)
            json_object_set_new(json_object_get(goal, "equalities"), name, json_real(tolerance));
    }
    if (json_object_get(settings, "equality"))
        json_object_set(status, "equalities", json_object_get(goal, "equalities"));
    copy_keys(status, goal, (const char *const[]){"objectives", "constraints", NULL});
}

/* Digits have no names worth listing. */
static void add_genes(json_t *status, json_t *description) {
    forage_genome shape;
    forage_error ignored;
    if (!description || !shape_from_description(description, &shape, &ignored)) return;
    json_t *names = shape.digits ? NULL : json_array(), *best = json_object_get(status, "best");
    for (size_t i = 0; names && i < shape.length; i++)
        json_array_append_new(names, json_label(shape.genes[i].name));
    json_object_set_new(status, "genes", names);
    json_object_set(status, "gene_types", description);
    AUTO_FREE void *genome = allocate(1, genome_bytes(&shape));
    if (names && forage_genome_parse(&shape, json_text_at(best, "genome"), genome, &ignored))
        json_object_set_new(status, "best_genes", genome_json(&shape, genome));
    if (json_object_get(status, "best_genes") && status_is(status, "finished") &&
        json_object_get(json_object_get(status, "settings"), "genes"))
        json_object_set_new(status, "on_bounds", genes_on_bounds(&shape, genome));
    json_t *miss = json_object_get(status, "nearest_miss");
    if (names && forage_genome_parse(&shape, json_text_at(miss, "genome"), genome, &ignored))
        json_object_set_new(miss, "genes", genome_json(&shape, genome));
    shape_close(&shape);
}

static void add_result(json_t *status, json_t *champion, const json_t *progress) {
    json_t *settings = json_object_get(status, "settings");
    if (!champion) {
        json_object_set(status, "best", json_object_get(progress, "leader"));
        if (status_is(status, "stopped")) /* release 1.1 kept this in the checkpoint */
            json_object_set(status, "stopped_by", json_object_get(progress, "stopped_by"));
        return;
    }
    if (json_object_get(champion, "genome")) json_object_set(status, "best", champion);
    copy_keys(
        status, champion,
        (const char *const[]){"front", "no_champion", "nearest_miss", "noise", "same_in", NULL});
    json_object_update(status, json_object_get(champion, "fit"));
    json_t *crowned_under = champion_length(settings);
    json_auto_t *as_crowned = json_copy(settings);
    replace_length(as_crowned, crowned_under);
    Length length = length_of(as_crowned);
    Reached reached = reached_from(progress, json_integer_at(status, "generation"));
    const char *reason = ending(&length, &reached);
    json_object_update_new(status, json_pack("{so ss}", "length", crowned_under, "ended_by",
                                             reason ? reason : "length"));
}

static const char *const pace_keys[] = {"busy", "order", "noise", "slots", "seconds_left", NULL};

static json_t *describe(const Archive *archive, json_t *settings, json_t *champion) {
    json_t *progress = archive->newest.progress;
    bool running = !champion && lease_is_held(archive->folder);
    AUTO_FREE char *cases = formatted("%s/" CASES_FOLDER, archive->folder);
    json_t *status =
        json_pack("{ss sI sI sO sI sn sI sO* sI}", "state",
                  champion  ? "finished"
                  : running ? "running"
                            : "stopped",
                  "generation", (json_int_t)archive->newest.last_generation, "last_generation",
                  (json_int_t)last_generation(settings), "settings", settings, "training_games",
                  json_integer_at(progress, "training_games"), "best", "invalid_genomes",
                  json_integer_at(progress, "invalid_genomes"), "origin", archive->newest.origin,
                  "disk_bytes",
                  (json_int_t)(archive->bytes + record_log_bytes(archive) + folder_bytes(cases)));
    copy_keys(status, progress,
              (const char *const[]){"seconds", "spread_seconds", "evolved_seconds", "next_games",
                                    "gauges", NULL});
    copy_keys(status, progress, pace_keys);
    add_result(status, champion, progress);
    status_add_goal(status, settings);
    json_auto_t *genes = stored_genes(archive);
    add_genes(status, genes);
    if (status_is(status, "stopped")) add_why_stopped(status, archive->folder);
    if (archive->damaged)
        json_object_set_new(status, "damaged", json_integer((json_int_t)archive->damaged));
    if (running)
        json_object_set_new(status, "live", json_read_if_present(archive->folder, LIVE_FILE));
    copy_keys(status, json_object_get(status, "live"), pace_keys);
    return status;
}

json_t *archive_status(const Archive *archive, forage_error *error) {
    json_auto_t *settings = stored_settings(archive, error), *champion = NULL;
    json_auto_t *earlier = settings ? earlier_champions(archive->folder, error) : NULL;
    if (!earlier || !read_champion(archive, &champion, error)) return NULL;
    json_auto_t *status = describe(archive, settings, champion);
    if (!add_evaluations(status, archive, error)) return NULL;
    drop_last_if_same(earlier, champion);
    if (json_array_size(earlier)) json_object_set(status, "champions", earlier);
    return json_incref(status);
}

json_t *run_status(const char *folder, forage_error *error) {
    Archive archive;
    json_t *status =
        run_open_archive(folder, &archive, error) ? archive_status(&archive, error) : NULL;
    archive_close(&archive);
    return status;
}

bool status_is(const json_t *status, const char *state) {
    return forage_settings_is(status, "state", state);
}

bool status_completes(const json_t *status, const json_t *settings) {
    if (!status_is(status, "finished")) return false;
    Length length = length_of(settings);
    Reached reached = reached_from(status, json_integer_at(status, "generation"));
    length.patience = 0;
    return forage_settings_is(status, "ended_by", "target") ||
           forage_settings_is(status, "ended_by", "patience") || ending(&length, &reached);
}
