#include "base/settings.h"

#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int folded(char c) { return c == '_' ? '-' : tolower((unsigned char)c); }

bool setting_is_named(const forage_setting *setting, const char *name) {
    const char *own = setting->name;
    for (; *own && folded(*own) == folded(*name); own++) name++;
    return !*own && !*name;
}

const forage_setting *setting_find(const forage_setting *table, const char *name) {
    for (; table && table->name; table++)
        if (setting_is_named(table, name)) return table;
    return NULL;
}

static char *item_text(const json_t *item) {
    if (json_is_string(item)) return formatted("%s", json_string_value(item));
    if (json_is_number(item)) return formatted("%s", number_text(json_number_value(item)).text);
    return item ? json_dumps(item, JSON_ENCODE_ANY | JSON_COMPACT) : formatted("unset");
}

char *setting_text(const json_t *value) {
    if (!json_is_array(value)) return item_text(value);
    char *text = formatted("%s", "");
    for (size_t i = 0; i < json_array_size(value); i++) {
        AUTO_FREE char *item = item_text(json_array_get(value, i));
        append(&text, "%s%s", i ? " " : "", item);
    }
    return text;
}

/* Two fields would be ambiguous: Slurm reads 1:30 as minutes, people often as hours. */
static bool parse_duration(const char *text, double *seconds) {
    const char *colon = strchr(text, ':');
    if (!colon) return parse_number(text, strlen(text), seconds);
    if (colon == text || fnmatch(":[0-5][0-9]:[0-5][0-9]", colon, 0) != 0 ||
        text + strspn(text, "0123456789") != colon)
        return false;
    *seconds = (strtod(text, NULL) * 60 + strtod(colon + 1, NULL)) * 60 + strtod(colon + 4, NULL);
    return true;
}

static bool parse_bytes(const char *text, double *bytes) {
    static const char *const units[] = {"", "b", "k", "kb", "m", "mb", "g", "gb", "t", "tb", NULL};
    size_t length = strspn(text, "0123456789.eE+");
    int unit = name_index(units, text + length + (text[length] == ' '));
    if (unit < 0 || !parse_number(text, length, bytes)) return false;
    for (int power = 0; power < unit / 2; power++) *bytes *= 1000;
    return true;
}

static bool read_number(const forage_setting *setting, const char *text, double *value,
                        forage_error *error) {
    bool read = setting->type == FORAGE_DURATION ? parse_duration(text, value)
                : setting->type == FORAGE_BYTES  ? parse_bytes(text, value)
                                                 : parse_number(text, strlen(text), value);
    const char *wanted = setting->type == FORAGE_DURATION  ? "seconds or H:MM:SS"
                         : setting->type == FORAGE_BYTES   ? "a size such as 500M or 20G"
                         : setting->type == FORAGE_INTEGER ? "a whole number"
                                                           : "a number";
    if (!read || (setting->type == FORAGE_INTEGER && *value != floor(*value)))
        return bad_input(error, "--%s needs %s, not '%.60s'%s", setting->name, wanted, text,
                         strchr(text, ',') || (text[0] == '0' && isdigit((unsigned char)text[1]))
                             ? "; write decimals with a point, and no comma or leading zero"
                             : "");
    if (*value >= setting->min && *value <= setting->max) return true;
    return bad_input(error, "--%s must be from %s to %s, not %.60s", setting->name,
                     number_text(setting->min).text, number_text(setting->max).text, text);
}

static char *trimmed(char *text) {
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
    return text + strspn(text, " \t");
}

static json_t *check_item(const forage_setting *setting, const json_t *given, forage_error *error) {
    if (setting->type == FORAGE_SWITCH) return json_true();
    AUTO_FREE char *typed = item_text(given);
    AUTO_FREE char *copy = formatted("%s", typed);
    const char *word = trimmed(copy);
    int choice = name_index(setting->choices, word);
    if (choice >= 0) return json_string(setting->choices[choice]);
    double number;
    switch (setting->type) {
    case FORAGE_CHOICE: {
        AUTO_FREE char *choices = join_names(setting->choices, ", ");
        forage_error_set(error, FORAGE_BAD_INPUT, "--%s must be one of %s, not '%.60s'",
                         setting->name, choices, word);
        return NULL;
    }
    case FORAGE_FILE:
    case FORAGE_GENOME:
    case FORAGE_TEXT: {
        json_t *text = *word ? json_string(typed) : NULL;
        if (!text)
            forage_error_set(error, FORAGE_BAD_INPUT, "--%s is empty or not UTF-8", setting->name);
        return text;
    }
    default:
        if (!read_number(setting, word, &number, error)) return NULL;
        /* Adding zero turns -0 into 0. */
        return setting->type == FORAGE_INTEGER ? json_integer((json_int_t)number)
                                               : json_real(number + 0.0);
    }
}

json_t *setting_check(const forage_setting *setting, const json_t *given, forage_error *error) {
    if (!setting->repeats) return check_item(setting, given, error);
    size_t count = json_is_array(given) ? json_array_size(given) : 1;
    if (!count || count > setting->repeats) {
        forage_error_set(error, FORAGE_BAD_INPUT, "--%s takes 1 to %zu values, not %zu",
                         setting->name, setting->repeats, count);
        return NULL;
    }
    json_auto_t *items = json_array();
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(given) ? json_array_get(given, i) : given;
        if (json_array_append_new(items, check_item(setting, item, error))) return NULL;
    }
    return json_incref(items);
}

static json_t *fallback_of(const forage_setting *setting) {
    if (!setting->repeats) return json_string(setting->fallback);
    json_t *items = json_array();
    for (const char *word = setting->fallback; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        json_array_append_new(items, json_stringn(word, length));
        word += length;
    }
    return items;
}

bool settings_complete(const forage_setting *table, json_t *settings, forage_error *error) {
    for (; table && table->name; table++) {
        json_auto_t *given = json_incref(json_object_get(settings, table->name));
        if (!given && table->fallback) given = fallback_of(table);
        if (given && json_object_set_new(settings, table->name, setting_check(table, given, error)))
            return false;
    }
    return true;
}

json_t *settings_item(const json_t *settings, const char *name, size_t index) {
    json_t *value = json_object_get(settings, name);
    return json_is_array(value) ? json_array_get(value, index) : index ? NULL : value;
}

int64_t forage_settings_integer(const forage_settings *settings, const char *name) {
    return json_integer_value(settings_item(settings, name, 0));
}

double forage_settings_real(const forage_settings *settings, const char *name) {
    return json_number_value(settings_item(settings, name, 0));
}

const char *forage_settings_text(const forage_settings *settings, const char *name) {
    return json_string_value(settings_item(settings, name, 0));
}

bool forage_settings_is(const forage_settings *settings, const char *name, const char *choice) {
    const char *text = forage_settings_text(settings, name);
    return text && !strcmp(text, choice);
}

size_t forage_settings_count(const forage_settings *settings, const char *name) {
    const json_t *value = json_object_get(settings, name);
    return json_is_array(value) ? json_array_size(value) : value != NULL;
}

forage_input forage_settings_input(const forage_settings *settings, const char *name,
                                   size_t index) {
    const char *given = json_string_value(settings_item(settings, name, index));
    const json_t *inputs = json_object_get(settings, INPUTS_KEY);
    return (forage_input){given, given ? json_string_value(json_object_get(inputs, given)) : NULL};
}

void forage_suggest(forage_settings *settings, const char *name, double value) {
    if (!json_object_get(settings, name)) json_object_set_new(settings, name, json_real(value));
}

void forage_suggest_choice(forage_settings *settings, const char *name, const char *choice) {
    if (!json_object_get(settings, name)) json_object_set_new(settings, name, json_string(choice));
}
