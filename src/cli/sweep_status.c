#include "base/json.h"
#include "base/maths.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/results.h"

#include <forage/toolkit.h>
#include <string.h>

/* Rows are arrays of strings; the columns are aligned on the right. */
static void print_table(const json_t *rows) {
    size_t columns = json_array_size(json_array_get(rows, 0));
    AUTO_FREE size_t *widths = allocate(columns, sizeof *widths);
    for (int printing = 0; printing < 2; printing++)
        for (size_t i = 0; i < json_array_size(rows) * columns; i++) {
            const json_t *row = json_array_get(rows, i / columns);
            const char *cell = json_string_value(json_array_get(row, i % columns));
            size_t *width = &widths[i % columns];
            *width = max_size(*width, strlen(cell));
            if (printing) printf("%*s%s", (int)*width, cell, (i + 1) % columns ? "  " : "\n");
        }
}

/* Takes over `text`. */
static void add_cell(json_t *row, char *text) {
    make_printable(text);
    json_array_append_new(row, json_label(text));
    free(text);
}

static json_t *group_row(const json_t *group, const json_t *varying) {
    json_t *row = json_array();
    for (size_t i = 0; i < json_array_size(varying); i++)
        add_cell(row, setting_text(json_object_get(json_object_get(group, "settings"),
                                                   json_string_value(json_array_get(varying, i)))));
    json_int_t done = json_integer_at(group, "repeats_done");
    add_cell(row, formatted("%lld/%lld", done, json_integer_at(group, "repeats")));
    add_cell(row, done ? estimate_text(json_measure_at(group, "mean"),
                                       json_measure_at(group, "interval"))
                       : formatted("-"));
    add_cell(row, formatted("%lld", json_integer_at(group, "training_games")));
    return row;
}

void print_sweep_status(const char *folder, const json_t *summary) {
    print_heading(folder, summary);
    printf("%lld of %lld runs finished, %lld running\n", json_integer_at(summary, "runs_finished"),
           json_integer_at(summary, "runs"), json_integer_at(summary, "runs_running"));
    json_t *varying = json_object_get(summary, "varying"), *header = json_copy(varying);
    json_auto_t *results = json_pack("[sss]", "repeats", "true score (95%)", "games");
    json_array_extend(header, results);
    json_auto_t *rows = json_pack("[o]", header);
    const json_t *groups = json_object_get(summary, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_append_new(rows, group_row(json_array_get(groups, i), varying));
    print_table(rows);
}
