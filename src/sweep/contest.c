#include "sweep/contest.h"

#include "base/checksum.h"
#include "base/json.h"
#include "search/goal.h"
#include "setup/settings.h"
#include "status/status.h"
#include "sweep/fronts.h"
#include "sweep/grid.h"
#include "sweep/significance.h"
#include "sweep/varying.h"

#include <forage/toolkit.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

char *contest_key(const json_t *grid, json_t *settings) {
    json_auto_t *world = json_pack("{sO*}", INPUTS_KEY, json_object_get(settings, INPUTS_KEY));
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        if (shapes_world(name, json_object_get(grid, "player_settings")))
            json_object_set(world, name, value);
    }
    json_auto_t *length = length_setting(settings);
    AUTO_FREE char *identity = identity_text(world), *length_text = json_line(length);
    return formatted("%016" PRIx64 " %s", adler_and_crc(identity, strlen(identity)), length_text);
}

bool is_parted_by_default_lengths(const json_t *grid) {
    json_auto_t *chosen = chosen_settings(grid), *lengths = length_setting(chosen);
    if (json_object_size(lengths)) return false;
    json_auto_t *worlds = json_object(), *contests = json_object();
    const char *name;
    json_t *group;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        AUTO_FREE char *key = contest_key(grid, json_object_get(group, "settings"));
        json_object_set_new(contests, key, json_true());
        key[strcspn(key, " ")] = '\0';
        json_object_set_new(worlds, key, json_true());
    }
    return json_object_size(contests) > json_object_size(worlds);
}

double score_sign(const json_t *settings) { return has_fronts(settings) ? 1 : goal_sign(settings); }

/* A repeat that finished without a score leaves the group without one: a mean of the rest would
 * flatter it. Fills `scores`, turned so that higher is better. */
static Sample add_figures(json_t *group, double *scores) {
    const json_t *runs = json_object_get(group, "runs");
    size_t done = 0, i;
    json_int_t games = 0;
    bool dropped = false;
    json_t *run;
    json_array_foreach (runs, i, run) {
        games += json_integer_at(run, "training_games");
        dropped |= status_is(run, "dropped");
        if (status_is(run, "finished")) scores[done++] = json_measure_at(run, "mean");
    }
    double mean, interval = interval_95(scores, done, &mean);
    json_auto_t *figures = json_pack(
        "{sI sI so so so sI sb sb sn sn sn}", "repeats", (json_int_t)json_array_size(runs),
        "repeats_done", (json_int_t)done, "mean", json_measure(mean), "interval",
        json_measure(interval), "median", json_measure(median_of(scores, done)), "training_games",
        games, "dropped", dropped, "best", false, "p_value", "tied_with_best", "more_repeats");
    json_object_update(group, figures);
    double sign = score_sign(json_object_get(group, "settings"));
    for (i = 0; i < done; i++) scores[i] *= sign;
    return sample_of(scores, done);
}

static json_t *count_or_null(double count) {
    return isnan(count) ? json_null() : json_integer((json_int_t)count);
}

/* `groups` and `samples` start with those that can be compared, best first. Returns the repeats
 * that would part the best from all the others. */
static double add_verdicts(const json_t *groups, const Sample *samples, size_t count) {
    AUTO_FREE Verdict *verdicts = allocate(count, sizeof *verdicts);
    compare_with_best(samples, count, 0, json_array_size(groups), verdicts);
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        json_t *group = json_array_get(groups, i);
        bool tied = !(verdicts[i].p_value < SIGNIFICANCE_LEVEL);
        json_object_set_new(group, "best", json_boolean(i == 0));
        json_object_set_new(group, "p_value", json_measure(verdicts[i].p_value));
        json_object_set_new(group, "tied_with_best", json_boolean(tied));
        json_object_set_new(group, "more_repeats", count_or_null(verdicts[i].more_repeats));
        if (i && tied && !isnan(most) && !(verdicts[i].more_repeats <= most))
            most = verdicts[i].more_repeats;
    }
    return most;
}

/* Returns the reference point, or NULL for a contest with one objective. */
static json_t *replace_fronts(const json_t *groups) {
    const json_t *settings = json_object_get(json_array_get(groups, 0), "settings");
    if (!has_fronts(settings)) return NULL;
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_extend(entries, json_object_get(json_array_get(groups, i), "runs"));
    json_t *reference = measure_fronts(entries, settings);
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_object_del(json_array_get(entries, i), "front");
    return reference;
}

json_t *judge_contest(const json_t *groups, bool is_only_contest, json_t *ranked) {
    enum { RANKED, DROPPED, UNSCORED, TIERS };
    size_t count = json_array_size(groups), compared = 0;
    json_t *reference = replace_fronts(groups);
    AUTO_FREE Sample *samples = allocate(count, sizeof *samples);
    AUTO_FREE Sample *sorted_samples = allocate(count, sizeof *samples);
    AUTO_FREE double *means = allocate(count, sizeof *means);
    size_t runs = 0;
    for (size_t i = 0; i < count; i++)
        runs += forage_settings_count(json_array_get(groups, i), "runs");
    AUTO_FREE double *scores = allocate(runs, sizeof *scores);
    for (size_t i = 0, used = 0; i < count; i++) {
        samples[i] = add_figures(json_array_get(groups, i), scores + used);
        used += (size_t)samples[i].count;
        means[i] = fmax(samples[i].mean, -INFINITY);
    }
    AUTO_FREE Ranked *ranking = rank_by_fitness(means, count);
    json_auto_t *sorted = json_array();
    for (int tier = 0; tier < TIERS; tier++)
        for (const Ranked *place = ranking; place < ranking + count; place++) {
            json_t *group = json_array_get(groups, place->index);
            bool dropped = json_is_true(json_object_get(group, "dropped"));
            if (tier != (isinf(place->fitness) ? UNSCORED : dropped ? DROPPED : RANKED)) continue;
            if (tier == RANKED) sorted_samples[compared++] = samples[place->index];
            json_array_append(sorted, group);
        }
    json_array_extend(ranked, sorted);
    bool has_best = compared && (count > 1 || is_only_contest);
    double more_repeats = has_best ? add_verdicts(sorted, sorted_samples, compared) : NAN;
    const json_t *first = json_array_get(sorted, 0);
    return json_pack("{ss so* sb sO? so}", "measure", reference ? "hypervolume" : "score",
                     "reference", reference, "lowest_first",
                     score_sign(json_object_get(first, "settings")) < 0, "best",
                     has_best ? json_object_get(first, "name") : NULL, "more_repeats",
                     count_or_null(more_repeats));
}
