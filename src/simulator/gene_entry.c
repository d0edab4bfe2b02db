#include "simulator/gene_entry.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/declaration.h"

#include <ctype.h>
#include <forage/settings.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const keys[] = {"name",  "type",      "min",       "max",     "log",
                                   "step",  "count",     "choices",   "default", "when",
                                   "value", "start_min", "start_max", NULL};
static const char *const types[] = {"real", "integer", "choice", "permutation", NULL};

/* What other tools call them. */
static const char *const synonyms[][7] = {{"min", "low", "lower", "lower_bound", "lb", "minimum"},
                                          {"max", "high", "upper", "upper_bound", "ub", "maximum"},
                                          {"step", "q"},
                                          {"count", "size", "length"},
                                          {"choices", "values", "categories", "options"},
                                          {"default", "default_value", "initial", "init", "x0"},
                                          {"log", "log_scale"},
                                          {"real", "float", "double", "continuous", "uniform"},
                                          {"integer", "int"},
                                          {"choice", "categorical", "category", "enum"}};

/* The place in `names` of that word or its synonym; -1 if it is absent. */
static int meaning_among(const char *const *names, const char *word) {
    AUTO_FREE char *plain = formatted("%s", word);
    for (char *dash = plain; (dash = strchr(dash, '-'));) *dash = '_';
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (name_index(synonyms[i], plain) >= 0) return name_index(names, synonyms[i][0]);
    return name_index(names, plain);
}

static bool sort_keys(json_t *entry, json_t *row, forage_error *error) {
    if (!json_is_object(entry))
        return bad_input(error, "it must be an object such as " WANTED_GENE
                                ", or {\"name\": \"x\", \"choices\": [1, 2, 4]}");
    const char *word;
    json_t *value;
    json_object_foreach (entry, word, value) {
        int key = meaning_among(keys, word);
        AUTO_FREE char *known = key < 0 ? join_names(keys, ", ") : NULL;
        if (key < 0)
            return bad_input(error,
                             "there is no key '%.60s'; a gene is such as " WANTED_GENE
                             ", and its keys are %s",
                             word, known);
        if (json_object_get(row, keys[key]))
            return bad_input(error, "it gives %s twice", keys[key]);
        bool may_be_null = !strcmp(keys[key], "default") || !strcmp(keys[key], "value");
        if (may_be_null || !json_is_null(value)) json_object_set(row, keys[key], value);
    }
    return true;
}

static bool check_name(const json_t *row, forage_error *error) {
    const char *name = json_text_at(row, "name");
    size_t bytes = strlen(name);
    if (!bytes || bytes > LONGEST_GENE_NAME)
        return bad_input(error, "it needs a name: text of 1 to %d bytes", LONGEST_GENE_NAME);
    return (!isspace((unsigned char)*name) && !isspace((unsigned char)name[bytes - 1])) ||
           bad_input(error, "its name has a space at one end");
}

/* A value takes the place of the range or the choices, which may stay in the file. */
static void fix_at_value(json_t *row) {
    static const char *const unused[] = {"min", "max",     "start_min", "start_max", "step",
                                         "log", "choices", "default",   "value"};
    json_auto_t *value = json_incref(json_object_get(row, "value"));
    if (!value) return;
    bool is_number = json_is_number(value) && !json_object_get(row, "choices");
    bool whole = json_is_integer(value) && !json_object_get(row, "min");
    for (size_t i = 0; i < COUNT_OF(unused); i++) json_object_del(row, unused[i]);
    json_object_update_new(row, is_number ? json_pack("{sO sO}", "min", value, "max", value)
                                          : json_pack("{s[O]}", "choices", value));
    if (is_number && whole) forage_suggest_choice(row, "type", "integer");
}

static bool read_type(json_t *row, forage_gene_type *type, forage_error *error) {
    static const char *const of_numbers[] = {"min", "max", "start_min", "start_max", "step", "log"};
    bool has_choices = json_object_get(row, "choices");
    int place = json_object_get(row, "type") ? meaning_among(types, json_text_at(row, "type"))
                : has_choices                ? FORAGE_GENE_CHOICE
                                             : FORAGE_GENE_REAL;
    if (place < 0)
        return bad_input(error, "type must be real, integer, choice or permutation, not '%.60s'",
                         json_text_at(row, "type"));
    *type = (forage_gene_type)place;
    json_object_set_new(row, "type", json_string(types[place]));
    const char *stray = has_choices && *type != FORAGE_GENE_CHOICE ? "choices" : NULL;
    for (size_t i = 0; *type > FORAGE_GENE_INTEGER && !stray && i < COUNT_OF(of_numbers); i++) {
        const json_t *value = json_object_get(row, of_numbers[i]);
        if (value && !json_is_false(value)) stray = of_numbers[i];
    }
    return !stray || bad_input(error, "%s does not go with the type %s", stray, types[place]);
}

static bool is_infinite(const json_t *value) {
    static const char *const words[] = {"inf", "infinity", ".inf", NULL};
    const char *text = json_string_value(value);
    if (text) return name_index(words, text + strspn(text, "+-")) >= 0;
    return fabs(json_number_value(value)) >= strtod(INFINITY_TEXT, NULL);
}

/* Null is for no bound. A file that came from YAML has "1e-3" in quotes. */
static json_t *plain_number(const json_t *value, const char *key, forage_error *error) {
    double number = json_number_value(value);
    const char *text = json_string_value(value);
    bool falls = text ? *text == '-' : number < 0;
    if (strstr(key, falls ? "min" : "max") && is_infinite(value)) return json_null();
    if (json_is_null(value) && (strstr(key, "min") || strstr(key, "max"))) return json_null();
    if (json_is_number(value) || parse_number(text, json_string_length(value), &number))
        return json_real(number + 0.0); /* not -0 */
    forage_error_set(error, FORAGE_BAD_INPUT, "%s must be a number, with a point for decimals",
                     key);
    return NULL;
}

static bool read_number(json_t *row, const char *key, forage_error *error) {
    const json_t *value = json_object_get(row, key);
    return !value || !json_object_set_new(row, key, plain_number(value, key, error));
}

/* A list has a value for each gene of an array, and so gives its count. */
static bool match_count(json_t *row, const char *key, forage_error *error) {
    double length = (double)json_array_size(json_object_get(row, key));
    forage_suggest(row, "count", length);
    return json_measure_at(row, "count") == length ||
           bad_input(error, "%s has %.0f values, but the array has %s genes", key, length,
                     number_text(json_measure_at(row, "count")).text);
}

static bool read_numbers(json_t *row, const char *key, forage_error *error) {
    json_t *list = json_object_get(row, key);
    if (!json_is_array(list)) return read_number(row, key, error);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_array_set_new(list, i, plain_number(json_array_get(list, i), key, error)))
            return false;
    return match_count(row, key, error);
}

static bool read_range(json_t *row, forage_error *error) {
    static const char *const listed[] = {"min", "max", "start_min", "start_max", "default"};
    if (json_is_null(json_object_get(row, "default"))) json_object_del(row, "default");
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        if (!read_numbers(row, listed[i], error)) return false;
    const json_t *log = json_object_get(row, "log");
    if (log && !json_is_boolean(log)) return bad_input(error, "log must be true or false");
    return read_number(row, "step", error) &&
           (!(json_measure_at(row, "step") <= 0) || bad_input(error, "step must be above 0"));
}

static bool is_among(const json_t *texts, const json_t *value) {
    AUTO_FREE char *text = choice_text(value);
    return json_object_get(texts, text) != NULL;
}

static bool read_choices(json_t *row, forage_error *error) {
    json_t *choices = json_object_get(row, "choices"), *guess = json_object_get(row, "default");
    if (!json_array_size(choices) || json_array_size(choices) > MOST_CHOICES)
        return bad_input(error, "choices must be a list of 1 to %d values", MOST_CHOICES);
    json_auto_t *seen = json_object();
    size_t i;
    json_t *choice;
    json_array_foreach (choices, i, choice) {
        AUTO_FREE char *text = choice_text(choice);
        if (json_object_get(seen, text)) return bad_input(error, "choices has %.60s twice", text);
        if (json_is_number(choice) && is_infinite(choice))
            return bad_input(error, "a choice cannot be Infinity; write it as a string");
        json_object_set_new(seen, text, json_null());
    }
    if (!guess || is_among(seen, guess)) return true;
    if (json_is_null(guess)) return !json_object_del(row, "default");
    bool each = json_object_get(row, "count") && json_is_array(guess);
    json_array_foreach (guess, i, choice) each &= is_among(seen, choice);
    return each ? match_count(row, "default", error)
                : bad_input(error, "default must be one of the choices");
}

static bool check_count(const json_t *row, forage_gene_type type, forage_error *error) {
    double count = json_object_get(row, "count") ? json_measure_at(row, "count") : 1;
    if (count < 1 || count != floor(count))
        return bad_input(error, "count must be a whole number, and at least 1");
    return type != FORAGE_GENE_PERMUTATION || count > 1 ||
           bad_input(error, "a permutation needs a count of at least 2");
}

json_t *gene_entry_read(json_t *entry, const char *name, forage_error *error) {
    json_auto_t *row = json_object();
    forage_gene_type type;
    if (!sort_keys(entry, row, error)) return NULL;
    if (name && json_object_get(row, "name") && strcmp(json_text_at(row, "name"), name) != 0) {
        forage_error_set(error, FORAGE_BAD_INPUT, "it has a second name");
        return NULL;
    }
    if (name) json_object_set_new(row, "name", json_string(name));
    fix_at_value(row);
    bool read = check_name(row, error) && read_type(row, &type, error) &&
                read_number(row, "count", error) &&
                (type == FORAGE_GENE_CHOICE ? read_choices(row, error) : read_range(row, error)) &&
                check_count(row, type, error);
    return read ? json_incref(row) : NULL;
}
