#include "view/sweep_data.h"

#include "base/json.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"
#include "sweep/summary.h"
#include "view/run_data.h"

#include <forage/toolkit.h>
#include <math.h>

/* These bound the time and the size, however large the sweep. */
enum { MOST_CURVES = 64, MOST_REPEATS = 16, MOST_ROWS_READ = 20000000, POINTS = 80 };

/* Sums over the generations, or the repeats, that fall in one point of a curve. */
typedef struct {
    double count, games, best, lowest, highest;
} Point;

typedef struct {
    Point points[POINTS];
    double points_per_log;
    size_t rows_read;
} Curve;

static void add_to_point(Point *point, double games, double best) {
    point->lowest = point->count > 0 ? fmin(point->lowest, best) : best;
    point->highest = point->count > 0 ? fmax(point->highest, best) : best;
    point->count++;
    point->games += games;
    point->best += best;
}

/* Points are evenly spaced on a logarithmic axis. */
static void add_generations(void *context, const Statistics *rows, size_t count) {
    Curve *curve = context;
    curve->rows_read += count;
    for (const Statistics *row = rows; row < rows + count; row++) {
        double place = fmin(log1p((double)row->generation) * curve->points_per_log, POINTS - 1);
        if (isfinite(row->best))
            add_to_point(&curve->points[(int)place], (double)row->training_games, row->best);
    }
}

static char *folder_of(const char *sweep, const json_t *run) {
    return formatted("%s/" SWEEP_RUNS_FOLDER "/%s", sweep, json_text_at(run, "run"));
}

/* A run that cannot be read adds nothing, as in the summary. */
static void add_repeat(Curve *repeats, const char *folder) {
    Curve run = {.points_per_log = repeats->points_per_log};
    Archive archive;
    forage_error ignored;
    if (archive_open(folder, ARCHIVE_READ, &archive, &ignored))
        archive_visit_history(&archive, add_generations, &run, &ignored);
    archive_close(&archive);
    repeats->rows_read += run.rows_read;
    for (int i = 0; i < POINTS; i++) {
        const Point *point = &run.points[i];
        if (point->count > 0)
            add_to_point(&repeats->points[i], point->games / point->count,
                         point->best / point->count);
    }
}

static json_t *curve_of(const char *sweep, const json_t *group, size_t *rows_read) {
    const json_t *runs = json_object_get(group, "runs");
    double last = (double)last_generation(json_object_get(group, "settings"));
    Curve curve = {.points_per_log = POINTS / log(last + 2)};
    for (size_t i = 0; i < json_array_size(runs) && i < MOST_REPEATS; i++) {
        AUTO_FREE char *folder = folder_of(sweep, json_array_get(runs, i));
        add_repeat(&curve, folder);
    }
    *rows_read += curve.rows_read;
    json_t *points = json_array();
    for (const Point *point = curve.points; point < curve.points + POINTS; point++)
        if (point->count > 0)
            json_array_append_new(
                points, json_pack("[I o o o]", (json_int_t)(point->games / point->count),
                                  json_measure(point->best / point->count),
                                  json_measure(point->lowest), json_measure(point->highest)));
    return points;
}

static json_t *describe_group(json_t *group, const json_t *varying) {
    json_auto_t *settings = settings_as_text(json_object_get(group, "settings"));
    json_t *values = json_array(), *description = json_copy(group), *name;
    size_t i;
    json_array_foreach (varying, i, name)
        json_array_append_new(values, json_string(json_text_at(settings, json_string_value(name))));
    json_object_del(description, "name");
    json_object_del(description, "settings");
    json_object_del(description, "runs");
    json_object_set_new(description, "values", values);
    return description;
}

/* The settings that all have, and the best run of the best combination. */
static void add_winner(json_t *data, const char *folder, const json_t *group, const char *program) {
    json_t *common = settings_as_text(json_object_get(group, "settings")), *name, *run;
    size_t i;
    json_array_foreach (json_object_get(data, "varying"), i, name)
        json_object_del(common, json_string_value(name));
    json_object_set_new(data, "settings", common);

    const json_t *winner = NULL;
    json_array_foreach (json_object_get(group, "runs"), i, run)
        if (json_measure_at(run, "mean") > fmax(json_measure_at(winner, "mean"), -INFINITY))
            winner = run;
    if (!winner) return;
    AUTO_FREE char *path = folder_of(folder, winner);
    forage_error ignored;
    json_auto_t *status = run_status(path, &ignored);
    if (!status) return;
    AUTO_FREE char *command =
        reproducing_command(json_object_get(status, "settings"), path, program);
    json_object_set_new(data, "winner",
                        json_pack("{so sO so}", "folder", json_label(path), "best",
                                  json_object_get(status, "best"), "command", json_label(command)));
}

json_t *read_sweep_data(const char *folder, const char *program, forage_error *error) {
    json_t *data = sweep_summary(folder, error);
    if (!data) return NULL;
    json_t *groups = json_object_get(data, "groups"), *described = json_array(), *group;
    size_t i, rows_read = 0;
    json_array_foreach (groups, i, group) {
        json_t *description = describe_group(group, json_object_get(data, "varying"));
        if (i < MOST_CURVES && rows_read < MOST_ROWS_READ)
            json_object_set_new(description, "curve", curve_of(folder, group, &rows_read));
        json_array_append_new(described, description);
    }
    add_winner(data, folder, json_array_get(groups, 0), program);
    json_object_set_new(data, "groups", described);
    json_object_set_new(data, "curve_repeats", json_integer(MOST_REPEATS));
    return data;
}
