#include "sweep/member.h"

#include "base/json.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"
#include "sweep/grid.h"

#include <forage/toolkit.h>
#include <inttypes.h>

static char *problem_of(const Archive *archive) {
    if (archive->damaged)
        return formatted("the checkpoints from generation %" PRId64 " on are damaged",
                         archive->starts[archive->count]);
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_QUICKLY);
    return gaps ? formatted("the checkpoints of generations %s are gone", gaps) : NULL;
}

/* Only the history knows what an earlier champion cost. */
static void add_champions_games(const Archive *archive, const json_t *status) {
    json_t *champion;
    size_t i;
    json_array_foreach (json_object_get(status, "champions"), i, champion) {
        Statistics row;
        forage_error ignored;
        if (archive_read_statistics(archive, json_integer_at(champion, "generation"), &row,
                                    &ignored))
            json_object_set_new(champion, "training_games", json_integer(row.training_games));
    }
}

json_t *member_status(const char *folder, const json_t *run) {
    AUTO_FREE char *path = sweep_run_folder(folder, run);
    if (folder_kind(path) == FOLDER_UNUSED) return NULL;
    Archive archive;
    forage_error error;
    json_t *status =
        run_open_archive(path, &archive, &error) ? archive_status(&archive, &error) : NULL;
    AUTO_FREE char *problem = status ? problem_of(&archive) : formatted("%s", error.message);
    add_champions_games(&archive, status);
    archive_close(&archive);
    if (!status) status = json_object();
    if (problem) json_object_set_new(status, "problem", json_label(problem));
    return status;
}

static json_int_t generation_of(const json_t *status) {
    return json_object_get(status, "generation") ? json_integer_at(status, "generation") : -1;
}

json_t *own_length(const json_t *status) {
    json_t *crowned = status_is(status, "finished") ? json_object_get(status, "length") : NULL;
    return crowned ? json_incref(crowned) : length_setting(json_object_get(status, "settings"));
}

static json_t *newest_result(const json_t *status) {
    json_t *result =
        json_pack("{sO sO so sO*}", "generation", json_object_get(status, "generation"),
                  "training_games", json_object_get(status, "training_games"), "length",
                  own_length(status), "front", json_object_get(status, "front"));
    json_object_update_missing(result, json_object_get(status, "best"));
    return result;
}

json_t *results_of(const json_t *status) {
    json_t *results = json_array();
    json_array_extend(results, json_object_get(status, "champions"));
    if (status_is(status, "finished")) json_array_append_new(results, newest_result(status));
    return results;
}

/* A timed run always ends a little after its time, so only one that was given more is past it. */
bool is_past(const json_t *status, const json_t *settings) {
    Length length = length_of(settings);
    json_auto_t *own = own_length(status);
    if (length.seconds > 0)
        return forage_settings_real(status, "evolved_seconds") >= length.seconds &&
               !(json_measure_at(own, "evolve-for") <= length.seconds);
    Reached reached = reached_from(status, generation_of(status));
    Length heading = length_of(json_object_get(status, "settings"));
    bool passing =
        !status_is(status, "finished") && ending(&length, &reached) && !ending(&heading, &reached);
    return passing || reached.generation > length.last ||
           (length.budget && reached.training_games > length.budget);
}

json_t *result_for(const json_t *status, const json_t *settings) {
    if (!status) return NULL;
    if (status_completes(status, settings) && !is_past(status, settings))
        return newest_result(status);
    json_auto_t *results = results_of(status), *length = length_setting(settings);
    size_t i;
    json_t *result;
    json_array_foreach (results, i, result) {
        if (json_equal(json_object_get(result, "length"), length) ||
            json_equal(json_object_get(result, "generation"),
                       json_object_get(length, "generations")))
            return json_incref(result);
    }
    return NULL;
}

/* Just the objectives of each member; NULL without a front. */
static json_t *points_of(const json_t *result) {
    const json_t *front = json_object_get(result, "front");
    json_t *points = front ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(front); i++)
        json_array_append(points, json_object_get(json_array_get(front, i), "objectives"));
    return points;
}

json_t *run_entry(const char *name, const json_t *settings, const json_t *status,
                  const json_t *result) {
    json_t *problem = json_object_get(status, "problem");
    const char *state = result                         ? "finished"
                        : !status                      ? "waiting"
                        : status_is(status, "running") ? "running"
                        : problem                      ? "damaged"
                                                       : "stopped";
    const json_t *stage = result ? result : status;
    return json_pack("{so sI ss sI sI so so sO* so*}", "run", json_label(name), "seed",
                     json_integer_at(settings, "seed"), "state", state, "generation",
                     generation_of(stage), "training_games",
                     json_integer_at(stage, "training_games"), "mean",
                     json_measure(json_measure_at(result, "mean")), "stderr",
                     json_measure(json_measure_at(result, "stderr")), "problem", problem, "front",
                     points_of(result));
}
