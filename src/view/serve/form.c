#include "view/serve/form.h"

#include "resolve/inputs.h"

#include <forage/toolkit.h>
#include <math.h>

/* These bound the work that a request can start. Those without a fallback take the world's. */
static const forage_setting general_fields[] = {
    {"population", FORAGE_INTEGER, NULL, "genomes in a generation", 2, 500},
    {"games", FORAGE_INTEGER, NULL, "games that each genome plays", 1, 200},
    {"generations", FORAGE_INTEGER, "200", "the number of the last generation", 1, 10000},
    {"seed", FORAGE_INTEGER, "1", "decides every random draw", 0, 1e9},
    {0}};

const forage_setting pace_field = {"pace", FORAGE_INTEGER, "15", "generations a second, at most",
                                   1,      10000};

static bool is_search_field(const Setup *setup, const forage_setting *row) {
    return (row->type == FORAGE_INTEGER || row->type == FORAGE_REAL) &&
           json_is_number(json_object_get(setup->settings, row->name));
}

static double usual_value(const Setup *setup, const forage_setting *row) {
    return row->fallback
               ? strtod(row->fallback, NULL)
               : clamp(forage_settings_real(setup->settings, row->name), row->min, row->max);
}

static void add_field(json_t *fields, const forage_setting *row, double value, bool of_search) {
    json_array_append_new(fields,
                          json_pack("{ss ss sf sf sf sb sb}", "name", row->name, "help", row->help,
                                    "value", value, "min", row->min, "max", row->max, "whole",
                                    row->type == FORAGE_INTEGER, "of_search", of_search));
}

json_t *form_fields(const Setup *setup) {
    json_t *fields = json_array();
    for (const forage_setting *row = general_fields; row->name; row++)
        add_field(fields, row, usual_value(setup, row), false);
    add_field(fields, &pace_field, usual_value(setup, &pace_field), false);
    for (const forage_setting *row = setup->search->settings; row && row->name; row++)
        if (is_search_field(setup, row))
            add_field(fields, row, forage_settings_real(setup->settings, row->name), true);
    return fields;
}

json_t *field_read(const forage_setting *field, const json_t *request, forage_error *error) {
    json_auto_t *fallback = json_string(field->fallback);
    const json_t *given = json_object_get(request, field->name);
    return setting_check(field, given ? given : fallback, error);
}

static bool take_field(const forage_setting *row, const json_t *request, json_t *settings,
                       forage_error *error) {
    return !json_object_get(request, row->name) ||
           !json_object_set_new(settings, row->name, field_read(row, request, error));
}

json_t *form_read(const Setup *setup, const json_t *request, forage_error *error) {
    json_auto_t *settings = json_object();
    for (const forage_setting *row = general_fields; row->name; row++) {
        json_object_set_new(settings, row->name, json_integer(llround(usual_value(setup, row))));
        if (!take_field(row, request, settings, error)) return NULL;
    }
    for (const forage_setting *row = setup->search->settings; row && row->name; row++)
        if (is_search_field(setup, row) && !take_field(row, request, settings, error)) return NULL;
    inherit_settings(settings, setup->settings, true);
    return json_incref(settings);
}
