#include "sweep/axes.h"

#include "base/json.h"
#include "setup/settings.h"
#include "setup/setup.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    double low, high, count;
    bool logarithmic;
} Range;

static const forage_setting *any_games_setting(Games games, const char *name) {
    const forage_setting *setting = NULL;
    for (; *games && !setting; games++) setting = find_game_setting(*games, name);
    return setting;
}

static bool is_number(const forage_setting *setting) {
    return setting->type == FORAGE_INTEGER || setting->type == FORAGE_REAL;
}

/* Text that offers choices is a choice with room for more. Other text may hold commas. */
static bool takes_list(const forage_setting *setting) {
    bool is_choice =
        setting->type == FORAGE_CHOICE || (setting->type == FORAGE_TEXT && setting->choices);
    return !setting->repeats &&
           (is_number(setting) || is_choice || setting->type == FORAGE_DURATION);
}

static bool read_field(char **rest, double *value) {
    const char *field = strsep(rest, ":");
    if (field) field += strspn(field, " \t");
    return field && parse_number(field, strcspn(field, " \t"), value);
}

static bool read_range(const char *name, const char *text, Range *range, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    char *rest = copy;
    if (!read_field(&rest, &range->low) || !read_field(&rest, &range->high) ||
        !read_field(&rest, &range->count) || (rest && strcasecmp(rest, "log") != 0))
        return bad_input(error, "--%s: a range is LOW:HIGH:N or LOW:HIGH:N:log, not '%.60s'", name,
                         text);
    range->logarithmic = rest != NULL;
    if (range->count != floor(range->count) || range->count < 2 || range->count > MAX_SWEEP_RUNS)
        return bad_input(error, "--%s %.60s: N, the number of values, must be from 2 to %d", name,
                         text, MAX_SWEEP_RUNS);
    return !range->logarithmic || (range->low > 0 && range->high > 0) ||
           bad_input(error, "--%s %.60s: a log range needs both ends above 0", name, text);
}

static double range_point(const Range *range, double place) {
    double share = place / (range->count - 1);
    return range->logarithmic ? range->low * forage_pow(range->high / range->low, share)
                              : range->low * (1 - share) + range->high * share;
}

/* Values name folders, so they keep seven digits, or as many as tell them from their neighbours. */
static double rounded_point(const Range *range, double place) {
    double value = range_point(range, place), step = fabs(range_point(range, place + 1) - value);
    if (fabs(value) < step * 1e-9 && !range->logarithmic) return 0;
    for (int digits = 7;; digits++) {
        AUTO_FREE char *text = formatted("%.*g", digits, value);
        double rounded = strtod(text, NULL);
        if (fabs(rounded - value) <= step / 1000 || digits == 17) return rounded;
    }
}

static bool add_range(const forage_setting *setting, const char *text, json_t *values,
                      forage_error *error) {
    Range range;
    if (!read_range(setting->name, text, &range, error)) return false;
    json_array_append_new(values, json_real(range.low));
    for (size_t i = 1; i + 1 < (size_t)range.count; i++)
        json_array_append_new(values, json_measure(setting->type == FORAGE_INTEGER
                                                       ? round(range_point(&range, (double)i))
                                                       : rounded_point(&range, (double)i)));
    json_array_append_new(values, json_real(range.high));
    return true;
}

static bool add_values(const forage_setting *setting, json_t *item, json_t *values,
                       forage_error *error) {
    if (!json_is_string(item)) return json_array_append(values, item) == 0;
    AUTO_FREE char *copy = formatted("%s", json_string_value(item));
    for (char *rest = copy; rest && json_array_size(values) <= MAX_SWEEP_RUNS;) {
        const char *word = strsep(&rest, ",");
        if (!is_number(setting) || !strchr(word, ':'))
            json_array_append_new(values, json_string_nocheck(word));
        else if (!add_range(setting, word, values, error)) return false;
    }
    return true;
}

static bool add_varied(Games games, const json_t *given, const char *typed, json_t *axes,
                       forage_error *error) {
    const forage_setting *setting = any_games_setting(games, typed + strspn(typed, "-"));
    if (!setting) return bad_input(error, "--vary: there is no setting '%.60s'", typed);
    const char *name = setting->name;
    if (!setting->repeats)
        return bad_input(error, "--vary is for flags that can be repeated, and --%s cannot%s", name,
                         takes_list(setting) ? "; give it a comma list" : "");
    if (!json_object_get(given, name))
        return bad_input(error, "--vary %s needs a --%s for each value", name, name);
    json_t *values = json_array();
    for (size_t i = 0; i < forage_settings_count(given, name); i++)
        json_array_append(values, settings_item(given, name, i));
    return json_object_set_new(axes, name, values) == 0;
}

json_t *axes_read(Games games, json_t *given, const json_t *vary, forage_error *error) {
    json_auto_t *axes = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        const forage_setting *setting = any_games_setting(games, name);
        if (!setting || !takes_list(setting)) continue;
        json_t *values = json_array();
        json_object_set_new(axes, name, values);
        for (size_t i = 0; i < forage_settings_count(given, name); i++)
            if (!add_values(setting, settings_item(given, name, i), values, error)) return NULL;
    }
    for (size_t i = 0; i < json_array_size(vary); i++)
        if (!add_varied(games, given, json_string_value(json_array_get(vary, i)), axes, error))
            return NULL;
    if (json_array_size(json_object_get(axes, "final-games")) < 2) return json_incref(axes);
    forage_error_set(error, FORAGE_BAD_INPUT, "--final-games changes no run, so it takes no list");
    return NULL;
}

bool axes_count(json_t *axes, int64_t repeats, size_t *combinations, forage_error *error) {
    double count = 1;
    const char *name;
    json_t *values;
    json_object_foreach (axes, name, values) {
        if (!json_array_size(values)) return bad_input(error, "the list for --%s is empty", name);
        count *= (double)json_array_size(values);
    }
    if (count * (double)repeats > MAX_SWEEP_RUNS)
        return bad_input(error, "this sweep has %.0f runs, and the limit is %d",
                         count * (double)repeats, MAX_SWEEP_RUNS);
    *combinations = (size_t)count;
    return true;
}

/* The settings of one value of --search or --game; NULL if there is no such. */
static const forage_setting *own_settings(Games games, const char *axis, json_t *value) {
    json_auto_t *alone = json_pack("{sO}", axis, value);
    const Search *search = search_of(alone);
    const forage_game *game = find_game(games, json_text_at(alone, "game"));
    return search ? search->settings : game ? game->settings : NULL;
}

static void drop_others_settings(Games games, const json_t *axes, const char *axis,
                                 json_t *settings) {
    const json_t *values = json_object_get(axes, axis);
    if (json_array_size(values) < 2) return;
    const forage_setting *own = own_settings(games, axis, json_object_get(settings, axis));
    for (size_t i = 0; i < json_array_size(values); i++) {
        const forage_setting *row = own_settings(games, axis, json_array_get(values, i));
        for (; row && row->name; row++)
            if (!setting_find(own, row->name)) json_object_del(settings, row->name);
    }
}

json_t *axes_combination(Games games, json_t *given, json_t *axes, size_t number) {
    json_t *settings = json_copy(given), *values;
    const char *name;
    json_object_foreach (axes, name, values) {
        json_object_set(settings, name, json_array_get(values, number % json_array_size(values)));
        number /= json_array_size(values);
    }
    drop_others_settings(games, axes, "search", settings);
    drop_others_settings(games, axes, "game", settings);
    return settings;
}
