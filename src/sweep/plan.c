#include "sweep/plan.h"

#include "base/json.h"
#include "base/population.h"
#include "setup/settings.h"
#include "sweep/grid.h"
#include "sweep/member.h"
#include "sweep/varying.h"

#include <forage/toolkit.h>
#include <string.h>

typedef struct {
    const char *folder;
    const Expansion *expansion;
    SweepPlan *plan;
    json_t *alike; /* the groups' names, by their identity_text */
    json_t *names; /* of all the runs */
} Planner;

static bool check_input(const char *folder, const json_t *stored, const char *name,
                        const json_t *content, forage_error *error) {
    json_auto_t *runs = grid_runs(stored);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_auto_t *status = member_status(folder, json_array_get(runs, i));
        const json_t *inputs = json_object_get(json_object_get(status, "settings"), INPUTS_KEY);
        const json_t *used = json_object_get(inputs, name);
        if (used && json_integer_at(status, "generation") >= 0 && !json_equal(used, content))
            return bad_input(error,
                             "%.200s has other content than when %.200s ran with it; save it "
                             "under another name to compare the two, or choose another --out",
                             name, folder);
    }
    return true;
}

/* A name means one content throughout a sweep, from when the first run has used it. */
static bool merge_base(const char *folder, const json_t *stored, json_t *base, json_t *grid,
                       forage_error *error) {
    json_auto_t *inputs = json_object();
    json_object_update(inputs, json_object_get(json_object_get(stored, "base"), INPUTS_KEY));
    const char *name;
    json_t *content;
    json_object_foreach (json_object_get(base, INPUTS_KEY), name, content) {
        const json_t *before = json_object_get(inputs, name);
        if (before && !json_equal(before, content) &&
            !check_input(folder, stored, name, content, error))
            return false;
        json_object_set(inputs, name, content);
    }
    json_t *merged = json_copy(base);
    if (json_object_size(inputs)) json_object_set(merged, INPUTS_KEY, inputs);
    return json_object_set_new(grid, "base", merged) == 0;
}

static json_t *groups_like(const Planner *planner, const json_t *settings) {
    AUTO_FREE char *identity = identity_text(settings);
    if (!json_object_get(planner->alike, identity))
        json_object_set_new(planner->alike, identity, json_array());
    return json_object_get(planner->alike, identity);
}

static void index_grid(const Planner *planner, Games games) {
    json_t *grid = planner->plan->grid, *group;
    const char *name;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_t *settings = json_object_get(group, "settings");
        migrate_group(games, group);
        json_array_append_new(groups_like(planner, settings), json_string(name));
    }
    json_auto_t *runs = grid_runs(grid);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        AUTO_FREE char *run = grid_run_name(json_array_get(runs, i));
        json_object_set_new(planner->names, run, json_true());
    }
}

static bool is_listed(const Planner *planner, const json_t *run) {
    AUTO_FREE char *name = grid_run_name(run);
    return json_object_get(planner->names, name) != NULL;
}

static json_t *listed_length(const json_t *grid, const json_t *run) {
    json_t *own = grid_note(grid, run, "lengths");
    return own ? json_incref(own)
               : length_setting(json_object_get(grid_group(grid, run), "settings"));
}

static bool names_a_length(const char *name) {
    const forage_setting *row = general_settings;
    while (row->name && !(is_length_setting(row->name) && name_gives(name, row->name))) row++;
    return row->name != NULL;
}

/* How well a stored run, or a new one in a stored group, would serve for that length. A run is
 * made longer only for a command with one length, and if its name says nothing else. */
static int merit(const Planner *planner, const json_t *run, const json_t *length) {
    enum { UNFIT, OF_OTHER_LENGTH, BESIDE_ITS_LIKE, CAN_BE_EXTENDED, THERE_ALREADY };
    json_auto_t *listed = listed_length(planner->plan->grid, run);
    bool is_there = is_listed(planner, run);
    if (json_equal(listed, length)) return is_there ? THERE_ALREADY : BESIDE_ITS_LIKE;
    if (planner->expansion->lists_lengths ||
        names_a_length(json_string_value(json_array_get(run, 0))))
        return UNFIT;
    return is_there ? CAN_BE_EXTENDED : OF_OTHER_LENGTH;
}

static json_t *add_group(const Planner *planner, json_t *combination, json_t *alike) {
    json_t *groups = json_object_get(planner->plan->grid, "groups"),
           *group = json_copy(combination);
    AUTO_FREE char *name = formatted("%s", json_text_at(combination, "name"));
    while (json_object_get(groups, name))
        append(&name, "~%08x", json_hash(json_object_get(combination, "settings")));
    json_object_del(group, "name");
    json_object_set_new(group, "seeds", json_array());
    json_object_set_new(groups, name, group);
    json_array_append_new(alike, json_string(name));
    return json_array_get(alike, json_array_size(alike) - 1);
}

static json_t *find_place(const Planner *planner, json_t *combination, json_t *alike, json_t *seed,
                          const json_t *length) {
    json_t *best = NULL, *name;
    int best_merit = 0;
    size_t i;
    json_array_foreach (alike, i, name) {
        json_auto_t *run = json_pack("[OO]", name, seed);
        int own = merit(planner, run, length);
        bool is_namesake = json_equal(name, json_object_get(combination, "name"));
        if (!own || own < best_merit || (own == best_merit && !is_namesake)) continue;
        best = name;
        best_merit = own;
    }
    return json_pack("[OO]", best ? best : add_group(planner, combination, alike), seed);
}

static bool has_gone_further(const Planner *planner, const json_t *run, json_t *settings) {
    json_auto_t *status = member_status(planner->folder, run);
    json_auto_t *result = result_for(status, settings);
    return !result && is_past(status, settings);
}

/* Gives the group these settings, while each of its runs keeps its length. */
static void restate_group(json_t *grid, const json_t *member, json_t *settings) {
    json_t *group = grid_group(grid, member), *seed;
    if (json_equal(json_object_get(group, "settings"), settings)) return;
    json_auto_t *length = length_setting(settings);
    size_t i;
    json_array_foreach (json_object_get(group, "seeds"), i, seed) {
        json_auto_t *run = json_pack("[OO]", json_array_get(member, 0), seed);
        json_auto_t *own = listed_length(grid, run);
        grid_set_note(grid, run, "lengths", json_equal(own, length) ? NULL : own);
    }
    json_object_set(group, "settings", settings);
}

static json_t *place_combination(const Planner *planner, json_t *combination, bool races) {
    json_t *grid = planner->plan->grid, *settings = json_object_get(combination, "settings");
    json_t *runs = json_array(), *alike = groups_like(planner, settings), *seed;
    json_auto_t *length = length_setting(settings);
    size_t i;
    json_array_foreach (json_object_get(combination, "seeds"), i, seed) {
        json_auto_t *run = find_place(planner, combination, alike, seed, length);
        json_auto_t *listed = listed_length(grid, run);
        bool is_there = is_listed(planner, run), fits = is_there && json_equal(listed, length);
        if (is_there && !fits && has_gone_further(planner, run, settings)) {
            planner->plan->longer++;
            continue;
        }
        /* The settings may also differ in where the project lies. */
        json_t *stated = json_object_get(grid_group(grid, run), "settings");
        json_auto_t *old_length = length_setting(stated);
        json_auto_t *restated = with_length(settings, fits ? old_length : length);
        restate_group(grid, run, restated);
        if (!fits) grid_set_note(grid, run, "lengths", NULL);
        if (!races) grid_set_note(grid, run, "dropped", NULL);
        if (!is_there) json_array_append(json_object_get(grid_group(grid, run), "seeds"), seed);
        AUTO_FREE char *name = grid_run_name(run);
        json_object_set_new(planner->names, name, json_true());
        json_array_append(runs, run);
    }
    return runs;
}

static json_t *costliest_first(const json_t *combinations, const json_t *runs) {
    size_t count = json_array_size(combinations);
    AUTO_FREE double *costs = allocate(count, sizeof *costs);
    for (size_t i = 0; i < count; i++)
        costs[i] = training_games_of(json_object_get(json_array_get(combinations, i), "settings"));
    AUTO_FREE Ranked *ranking = rank_by_fitness(costs, count);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, json_array_get(runs, ranking[i].index));
    return sorted;
}

bool plan_sweep(const Context *context, const char *folder, const json_t *stored,
                const Expansion *expansion, SweepPlan *plan, forage_error *error) {
    const json_t *groups = json_object_get(stored, "groups");
    *plan = (SweepPlan){json_pack("{sn so so so}", "base", "chosen", chosen_settings(stored),
                                  "player_settings", json_copy(expansion->player_settings),
                                  "groups", groups ? json_deep_copy(groups) : json_object())};
    json_object_update(json_object_get(plan->grid, "chosen"), expansion->chosen);
    json_object_update(json_object_get(plan->grid, "player_settings"),
                       json_object_get(stored, "player_settings"));
    if (!merge_base(folder, stored, expansion->base, plan->grid, error)) return false;
    json_auto_t *alike = json_object(), *names = json_object(), *runs = json_array();
    Planner planner = {folder, expansion, plan, alike, names};
    index_grid(&planner, context->games);
    for (size_t i = 0; i < json_array_size(expansion->combinations); i++)
        json_array_append_new(runs, place_combination(&planner,
                                                      json_array_get(expansion->combinations, i),
                                                      context_has(context, "race")));
    plan->combinations = costliest_first(expansion->combinations, runs);
    return true;
}

void plan_free(SweepPlan *plan) {
    json_decref(plan->grid);
    json_decref(plan->combinations);
    *plan = (SweepPlan){0};
}

json_t *plan_runs(const SweepPlan *plan) {
    json_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(plan->combinations); i++)
        json_array_extend(runs, json_array_get(plan->combinations, i));
    return runs;
}
