#include "cli/sweep_export.h"

#include "base/json.h"
#include "cli/csv.h"
#include "search/search.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"
#include "sweep/member.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Each row is a run's results and then its settings. */
static json_t *rows_of(const json_t *summary) {
    json_t *rows = json_array(), *group, *run;
    size_t i, j;
    json_array_foreach (json_object_get(summary, "groups"), i, group) {
        json_array_foreach (json_object_get(group, "runs"), j, run) {
            json_object_update_missing(run, json_object_get(group, "settings"));
            json_array_append(rows, run);
        }
    }
    return rows;
}

static json_t *summary_rows(const char *folder, forage_error *error) {
    bool is_sweep = folder_kind(folder) == FOLDER_SWEEP;
    json_auto_t *status = is_sweep ? sweep_summary(folder, error) : run_status(folder, error);
    if (!status || is_sweep) return status ? rows_of(status) : NULL;
    json_auto_t *settings = without_inputs(json_object_get(status, "settings"));
    json_auto_t *result = status_is(status, "finished") ? result_for(status, settings) : NULL;
    json_t *row = run_entry(folder, settings, status, result);
    json_object_del(row, "front");
    json_object_update_missing(row, settings);
    return json_pack("[o]", row);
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
            char end = csv_end(column++, json_object_size(columns));
            if (line) csv_value(json_object_get(json_array_get(rows, line - 1), name), end);
            else csv_text(name, end);
        }
    }
    return rows != NULL;
}

/* The columns on either side of the statistics. Searches differ in their gauges. */
typedef struct {
    json_t *leading, *gauges; /* the names; the second as an object's keys */
    const json_t *run, *own_gauges;
} ExportColumns;

static double gauge_value(const ExportColumns *columns, const Statistics *row, const char *name) {
    for (size_t i = 0; i < json_array_size(columns->own_gauges) && i < MAX_GAUGES; i++)
        if (!strcmp(json_string_value(json_array_get(columns->own_gauges, i)), name))
            return row->gauges[i];
    return NAN;
}

/* The header, if `row` is NULL. */
static void print_history_row(const ExportColumns *columns, const Statistics *row) {
    size_t i, count = STATISTICS_FIELDS + json_object_size(columns->gauges);
    const char *name;
    json_t *item;
    json_array_foreach (columns->leading, i, item)
        csv_value(row ? json_object_get(columns->run, json_string_value(item)) : item, ',');
    for (i = 0; i < STATISTICS_FIELDS; i++) {
        if (row) csv_number(statistics_value(row, &statistics_fields[i]), csv_end(i, count));
        else csv_text(statistics_fields[i].name, csv_end(i, count));
    }
    json_object_foreach (columns->gauges, name, item) {
        if (row) csv_number(gauge_value(columns, row, name), csv_end(i++, count));
        else csv_text(name, csv_end(i++, count));
    }
}

static void print_history_rows(void *columns, const Statistics *rows, size_t count) {
    for (size_t i = 0; i < count; i++) print_history_row(columns, &rows[i]);
}

static void add_gauges(ExportColumns *columns, const json_t *run) {
    const Search *search = search_of(run);
    for (const char *const *name = search ? search->gauges : NULL; name && *name; name++)
        json_object_set_new(columns->gauges, *name, json_null());
}

static bool print_run_history(const char *folder, ExportColumns columns, forage_error *error) {
    Archive archive;
    bool done = run_open_archive(folder, &archive, error);
    columns.own_gauges = json_object_get(archive.newest.progress, "gauges");
    done = done && archive_visit_history(&archive, print_history_rows, &columns, error);
    archive_close(&archive);
    return done;
}

json_t *sweep_runs(const char *folder, json_t **leading, forage_error *error) {
    json_auto_t *summary = sweep_summary(folder, error);
    if (!summary) return NULL;
    *leading = json_pack("[s]", "run");
    json_array_extend(*leading, json_object_get(summary, "varying"));
    json_array_append_new(*leading, json_string("seed"));
    json_auto_t *rows = rows_of(summary);
    json_t *runs = json_object(), *run;
    size_t i;
    json_array_foreach (json_object_get(summary, "damaged"), i, run)
        notice("%s: %s", json_text_at(run, "run"), json_text_at(run, "problem"));
    /* A run that is being extended may be in two groups, and is printed with the longer. */
    json_array_foreach (rows, i, run) {
        const json_t *other = json_object_get(runs, json_text_at(run, "run"));
        if (!other || json_integer_at(run, "generation") >= json_integer_at(other, "generation"))
            json_object_set(runs, json_text_at(run, "run"), run);
    }
    return runs;
}

bool export_sweep_history(const char *folder, forage_error *error) {
    json_auto_t *leading = NULL, *runs = sweep_runs(folder, &leading, error),
                *gauges = json_object();
    if (!runs) return false;
    ExportColumns columns = {leading, gauges};
    const char *name;
    json_t *run;
    json_object_foreach (runs, name, run) add_gauges(&columns, run);
    print_history_row(&columns, NULL);
    json_object_foreach (runs, name, run) {
        AUTO_FREE char *path = formatted("%s/" SWEEP_RUNS_FOLDER "/%s", folder, name);
        columns.run = run;
        if (json_integer_at(run, "generation") >= 0 && !print_run_history(path, columns, error))
            return false;
    }
    return true;
}
