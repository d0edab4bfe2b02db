#include "setup/trial_fields.h"

#include "base/fold.h"
#include "base/json.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Before an output's name: in forage's record where the name is taken, and in the tables of
 * Optuna and MLflow. */
static const char *const prefixes[] = {"output_", "user_attrs_", "values_", "metrics."};
static const char *const bookkeeping[] = {"id",      "generation", "seed",  "started",
                                          "seconds", "number",     "index", "duration",
                                          "fitness", "violation",  NULL};
static const char *const ended_well[] = {
    "",           "ok",      "invalid", "complete", "completed", "finished", "trialstate.complete",
    "terminated", "success", NULL};

static const char *key_in_any_case(json_t *object, const char *name) {
    const char *key;
    json_t *value;
    if (json_object_get(object, name)) return name;
    json_object_foreach (object, key, value)
        if (!strcasecmp(key, name)) return key;
    return NULL;
}

static const char *state_of(json_t *fields) {
    const char *key = key_in_any_case(fields, "status");
    return json_text_at(fields, key ? key : key_in_any_case(fields, "state"));
}

static void add_elements(json_t *numbers, const char *key, const json_t *list) {
    const char *mark = strrchr(key, *ARRAY_MARK);
    if (!mark || strcmp(mark, ARRAY_MARK) != 0) return;
    size_t stem = (size_t)(mark - key), i;
    AUTO_FREE char *name = memcpy(allocate(stem + sizeof(ShortText), 1), key, stem);
    json_t *element;
    json_array_foreach (list, i, element) {
        snprintf(name + stem, sizeof(ShortText), "[%zu]", i);
        if (json_is_number(element)) json_object_set_nocheck(numbers, name, element);
    }
}

static json_t *numbers_among(json_t *fields) {
    json_t *numbers = json_object(), *value;
    const char *key;
    json_object_foreach (fields, key, value) {
        size_t i = 0;
        while (i < COUNT_OF(prefixes) && strncmp(key, prefixes[i], strlen(prefixes[i])) != 0) i++;
        if (i < COUNT_OF(prefixes)) add_elements(numbers, key + strlen(prefixes[i]), value);
        if (!json_is_number(value)) continue;
        if (i < COUNT_OF(prefixes)) json_object_set(numbers, key + strlen(prefixes[i]), value);
        else if (name_index(bookkeeping, key) < 0 && !json_object_get(numbers, key))
            json_object_set(numbers, key, value);
    }
    return numbers;
}

/* NaN if there is no array of that name. */
static double folded_array(const json_t *numbers, const char *name, Fold fold) {
    double folded = fold_start(fold);
    for (size_t i = 0;; i++) {
        AUTO_FREE char *key = formatted("%s[%zu]", name, i);
        const json_t *element = fold == FOLD_NONE ? NULL : json_object_get(numbers, key);
        if (!element) return i ? folded : NAN;
        folded = fold_in(fold, folded, json_number_value(element));
    }
}

static Fold fold_of(const Goal *goal, size_t aim) {
    if (aim < goal->objectives) return goal->has_residuals ? FOLD_SQUARES : FOLD_NONE;
    return goal->aims[aim].is_equality ? FOLD_FARTHEST : FOLD_EXCESS;
}

/* Moves the number from that key, if it is there, to the aim's name. */
static bool rename_to(const Aim *aim, const char *name, json_t *numbers) {
    const char *key = key_in_any_case(numbers, name);
    json_auto_t *value = json_incref(json_object_get(numbers, key));
    if (value && strcmp(key, aim->name) != 0) {
        json_object_del(numbers, key);
        json_object_set(numbers, aim->name, value);
    }
    return value != NULL;
}

static bool has_column(json_t *fields, const char *name) {
    bool has = key_in_any_case(fields, name);
    for (size_t i = 0; !has && i < COUNT_OF(prefixes); i++) {
        AUTO_FREE char *key = formatted("%s%s", prefixes[i], name);
        has = key_in_any_case(fields, key);
    }
    return has;
}

/* Optuna calls a single objective `value`, and numbers several. Those stand in for no empty cell
 * of an aim's own column, but Optuna has a `duration` that is no number. */
static bool find_aim(json_t *fields, const Goal *goal, size_t place, json_t *numbers) {
    const Aim *aim = &goal->aims[place];
    if (rename_to(aim, aim->name, numbers)) return true;
    double value = folded_array(numbers, aim->name, fold_of(goal, place));
    if (isnan(value)) value = json_measure_at(fields, aim->name);
    if (isnan(value) && name_index(bookkeeping, aim->name) < 0 && has_column(fields, aim->name))
        return false;
    if (isnan(value) && place < goal->objectives &&
        (rename_to(aim, number_text((double)place).text, numbers) ||
         (!place && rename_to(aim, "value", numbers))))
        return true;
    if (isnan(value) && !strcmp(aim->name, "score")) value = json_measure_at(fields, "fitness");
    return !isnan(value) && !json_object_set_new(numbers, aim->name, json_measure(value));
}

json_t *trial_outputs(json_t *fields, const Goal *goal, forage_error *why_not) {
    const char *state = state_of(fields);
    if (name_index(ended_well, state) < 0) {
        forage_error_set(why_not, FORAGE_BAD_INPUT, "its state is '%.40s'", state);
        return NULL;
    }
    json_auto_t *numbers = numbers_among(fields);
    for (size_t i = 0; i < goal_aim_count(goal); i++) {
        if (find_aim(fields, goal, i, numbers)) continue;
        json_object_set(numbers, goal->aims[i].name, json_null());
        if (!strcasecmp(state, "invalid")) continue;
        forage_error_set(why_not, FORAGE_BAD_INPUT, "it has no number for '%.60s'%s",
                         goal->aims[i].name,
                         i || has_column(fields, goal->aims[i].name) ? "" : " or 'value'");
        return NULL;
    }
    return json_incref(numbers);
}
