#include "sweep/rounds.h"

#include "base/json.h"
#include "status/status.h"
#include "sweep/contest.h"
#include "sweep/fronts.h"
#include "sweep/grid.h"
#include "sweep/member.h"
#include "sweep/race.h"
#include "sweep/tasks.h"

#include <forage/toolkit.h>

typedef struct {
    const char *folder;
    const SweepPlan *plan;
    json_t *grid, *seen;
    SweepRound *round;
    forage_error *error;
} Survey;

static json_t *entry_of(const Survey *survey, const json_t *run) {
    AUTO_FREE char *name = grid_run_name(run);
    return json_object_get(survey->seen, name);
}

/* Adds the run to those seen, or else to `due` (optional). */
static bool look_at(const Survey *survey, json_t *run, json_t *due) {
    if (entry_of(survey, run)) return true;
    AUTO_FREE char *name = grid_run_name(run);
    json_auto_t *settings = grid_run_settings(survey->plan->grid, run);
    json_auto_t *status = member_status(survey->folder, run);
    json_auto_t *result = result_for(status, settings);
    if (result) json_object_set_new(survey->seen, name, run_entry(name, settings, status, result));
    else if (due) json_array_append_new(due, task_new(run, status));
    return result || !is_past(status, settings) ||
           bad_input(survey->error, "%s is longer than the others in its race", name);
}

static json_t *run_at(const json_t *field, size_t candidate, size_t repeat) {
    return json_array_get(json_array_get(field, candidate), repeat);
}

static void read_scores(const Survey *survey, const json_t *field, const Race *race,
                        double *scores) {
    json_auto_t *settings = grid_run_settings(survey->plan->grid, run_at(field, 0, 0));
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < race->count; i++)
        for (size_t repeat = 0; repeat < race->round && !race->candidates[i].dropped; repeat++)
            json_array_append(entries, entry_of(survey, run_at(field, i, repeat)));
    if (has_fronts(settings)) json_decref(measure_fronts(entries, settings));
    double sign = score_sign(settings);
    for (size_t i = 0, next = 0; i < race->count; i++)
        for (size_t repeat = 0; repeat < race->round && !race->candidates[i].dropped; repeat++)
            scores[i * race->repeats + repeat] =
                sign * json_measure_at(json_array_get(entries, next++), "mean");
}

static void note_standing(const Survey *survey, const json_t *field, const Race *race) {
    for (size_t i = 0; i < race->count; i++) {
        bool dropped = race->candidates[i].dropped;
        survey->round->combinations_left += !dropped;
        for (size_t repeat = 0; repeat < race->repeats; repeat++) {
            json_t *run = run_at(field, i, repeat);
            bool is_left = !entry_of(survey, run);
            grid_set_note(survey->grid, run, "dropped", is_left && dropped ? json_true() : NULL);
            if (is_left && !dropped) json_array_append(survey->round->ahead, run);
        }
    }
}

/* `field` holds each combination's runs. */
static bool replay_race(const Survey *survey, const json_t *field) {
    size_t count = json_array_size(field), repeats = json_array_size(json_array_get(field, 0));
    AUTO_FREE Candidate *candidates = allocate(count, sizeof *candidates);
    AUTO_FREE double *scores = allocate(count * repeats, sizeof *scores);
    for (size_t i = 0; i < count; i++) {
        json_auto_t *settings = grid_run_settings(survey->plan->grid, run_at(field, i, 0));
        bool is_timed = json_object_get(settings, "evolve-for") != NULL;
        candidates[i] =
            (Candidate){is_timed ? 1 : training_games_of(settings), scores + i * repeats};
    }
    Race race = race_start(candidates, count, repeats);
    json_auto_t *due = json_array();
    do {
        for (size_t i = 0; i < count; i++)
            for (size_t repeat = 0; repeat < race.round && !candidates[i].dropped; repeat++)
                if (!look_at(survey, run_at(field, i, repeat), due)) return false;
        if (json_array_size(due)) break;
        read_scores(survey, field, &race, scores);
    } while (race_advance(&race));
    json_array_extend(survey->round->due, due);
    note_standing(survey, field, &race);
    return true;
}

bool find_round(const char *folder, const SweepPlan *plan, json_t *grid, json_t *seen,
                SweepRound *round, forage_error *error) {
    *round = (SweepRound){json_array(), json_array()};
    json_auto_t *fields = json_object();
    json_t *runs, *field;
    size_t i;
    json_array_foreach (plan->combinations, i, runs) {
        json_auto_t *settings = grid_run_settings(plan->grid, json_array_get(runs, 0));
        AUTO_FREE char *contest = contest_key(plan->grid, settings);
        if (!json_object_get(fields, contest)) json_object_set_new(fields, contest, json_array());
        json_array_append(json_object_get(fields, contest), runs);
    }
    Survey survey = {folder, plan, grid, seen, round, error};
    const char *contest;
    json_object_foreach (fields, contest, field) {
        if (!replay_race(&survey, field)) return false;
    }
    return true;
}

void round_free(SweepRound *round) {
    json_decref(round->due);
    json_decref(round->ahead);
    *round = (SweepRound){0};
}
