#include "cli/sweep_export.h"

#include "base/json.h"
#include "cli/csv.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>

static char separator(size_t column, size_t columns) { return column + 1 < columns ? ',' : '\n'; }

/* Each row is a run's results and then its settings. */
static json_t *summary_rows(const char *folder, forage_error *error) {
    bool is_sweep = folder_kind(folder) == FOLDER_SWEEP;
    json_auto_t *status = is_sweep ? sweep_summary(folder, error) : run_status(folder, error);
    if (!status) return NULL;
    json_auto_t *groups = json_incref(json_object_get(status, "groups"));
    if (!is_sweep) {
        json_t *settings = without_inputs(json_object_get(status, "settings"));
        groups = json_pack("[{so s[o]}]", "settings", settings, "runs",
                           run_summary(folder, status, settings));
    }
    json_t *rows = json_array(), *group, *run;
    size_t i, j;
    json_array_foreach (groups, i, group) {
        json_array_foreach (json_object_get(group, "runs"), j, run) {
            json_object_update_missing(run, json_object_get(group, "settings"));
            json_array_append(rows, run);
        }
    }
    return rows;
}

bool export_summary(const char *folder, forage_error *error) {
    json_auto_t *rows = summary_rows(folder, error), *columns = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_update_missing(columns, json_array_get(rows, i));
    for (size_t line = 0; line <= json_array_size(rows); line++) {
        size_t column = 0;
        const char *name;
        json_t *example;
        json_object_foreach (columns, name, example) {
            char end = separator(column++, json_object_size(columns));
            if (line) csv_value(json_object_get(json_array_get(rows, line - 1), name), end);
            else csv_text(name, end);
        }
    }
    return rows != NULL;
}

static void print_history_rows(void *leading_cells, const Statistics *rows, size_t count) {
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < json_array_size(leading_cells); i++)
            csv_value(json_array_get(leading_cells, i), ',');
        for (size_t i = 0; i < STATISTICS_FIELDS; i++)
            csv_number(statistics_value(&rows[row], &statistics_fields[i]),
                       separator(i, STATISTICS_FIELDS));
    }
}

static bool export_run_history(const char *folder, const json_t *run, const json_t *columns,
                               forage_error *error) {
    if (json_integer_at(run, "generation") < 0) return true;
    json_auto_t *cells = json_array();
    for (size_t i = 0; i < json_array_size(columns); i++) {
        json_t *value = json_object_get(run, json_string_value(json_array_get(columns, i)));
        json_array_append(cells, value ? value : json_null());
    }
    AUTO_FREE char *path =
        formatted("%s/" SWEEP_RUNS_FOLDER "/%s", folder, json_text_at(run, "run"));
    Archive archive;
    bool done = archive_open(path, ARCHIVE_READ, &archive, error) &&
                archive_visit_history(&archive, print_history_rows, cells, error);
    archive_close(&archive);
    return done;
}

bool export_sweep_history(const char *folder, forage_error *error) {
    json_auto_t *summary = sweep_summary(folder, error), *columns = json_pack("[s]", "run");
    if (!summary) return false;
    json_array_extend(columns, json_object_get(summary, "varying"));
    json_array_append_new(columns, json_string("seed"));
    for (size_t i = 0; i < json_array_size(columns); i++)
        csv_value(json_array_get(columns, i), ',');
    for (size_t i = 0; i < STATISTICS_FIELDS; i++)
        csv_text(statistics_fields[i].name, separator(i, STATISTICS_FIELDS));
    json_t *group, *run;
    size_t i, j;
    json_array_foreach (json_object_get(summary, "groups"), i, group) {
        json_array_foreach (json_object_get(group, "runs"), j, run) {
            json_object_update_missing(run, json_object_get(group, "settings"));
            if (!export_run_history(folder, run, columns, error)) return false;
        }
    }
    return true;
}
