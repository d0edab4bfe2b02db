#include "simulator/gene_conditions.h"

#include "base/json.h"
#include "base/settings.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <string.h>

enum { MOST_CONDITIONS = 100 };

static bool is_listed(const json_t *list, const json_t *value) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (json_equal(item, value) || json_measure_value(item) == json_measure_value(value))
            return true;
    }
    return false;
}

/* Two conditions on one gene leave the values that they share. */
static void add_condition(json_t *when, const char *name, const json_t *given) {
    const json_t *before = json_object_get(given, name), *known = json_object_get(when, name);
    json_t *values = json_array();
    for (size_t i = 0; i < (json_is_array(before) ? json_array_size(before) : 1); i++) {
        json_t *value = settings_item(given, name, i);
        if (!known || is_listed(known, value)) json_array_append(values, value);
    }
    json_object_set_new(when, name, values);
}

static bool add_conditions(json_t *when, json_t *given, forage_error *error) {
    if (given && !json_is_object(given))
        return bad_input(error, "when must be an object such as {\"kernel\": [\"poly\"]}");
    const char *name;
    json_t *values;
    json_object_foreach (given, name, values) add_condition(when, name, given);
    return json_object_size(when) <= MOST_CONDITIONS ||
           bad_input(error, "it may depend on at most %d genes", MOST_CONDITIONS);
}

bool conditions_complete(json_t *row, const json_t *rows, forage_error *error) {
    json_auto_t *when = json_object();
    if (!add_conditions(when, json_object_get(row, "when"), error)) return false;
    /* A name that is added on the way goes to the end, and so has its turn. */
    for (void *at = json_object_iter(when); at; at = json_object_iter_next(when, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *on = json_object_get(rows, name);
        if (!on) return bad_input(error, "when names '%.60s', which is no gene", name);
        if (on == row) return bad_input(error, "when makes it depend on itself");
        if (json_object_get(on, "count") ||
            (!strcmp(json_text_at(on, "type"), "real") && !json_object_get(on, "step")))
            return bad_input(error,
                             "when names '%.60s', but needs a single choice, an integer, or a "
                             "gene with a step",
                             name);
        if (!add_conditions(when, json_object_get(on, "when"), error)) return false;
    }
    if (json_object_size(when)) json_object_set(row, "when", when);
    return true;
}

bool conditions_check(const forage_genome *shape, const forage_gene *row, forage_error *error) {
    for (size_t i = 0; row->details && i < row->details->when_count; i++) {
        const forage_condition *condition = &row->details->when[i];
        const forage_gene *on = &shape->genes[condition->gene];
        if (on->min == on->max) continue; /* fixing a gene may switch others off for good */
        if (!condition->count) return bad_input(error, "when leaves '%.60s' no value", on->name);
        for (size_t j = 0; j < condition->count; j++)
            if (gene_nearest(on, condition->values[j]) != condition->values[j])
                return bad_input(error, "when lists a value that '%.60s' cannot take", on->name);
    }
    return true;
}

json_t *conditions_layout(const forage_gene *row) {
    json_t *list = row->details && row->details->when_count ? json_array() : NULL;
    for (size_t i = 0; list && i < row->details->when_count; i++) {
        const forage_condition *condition = &row->details->when[i];
        json_t *values = json_array();
        for (size_t j = 0; j < condition->count; j++)
            json_array_append_new(values, json_real(condition->values[j]));
        json_array_append_new(list, json_pack("[Io]", (json_int_t)condition->gene, values));
    }
    return list;
}
