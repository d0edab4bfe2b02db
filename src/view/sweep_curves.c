#include "view/sweep_curves.h"

#include "base/json.h"
#include "base/settings.h"
#include "run/status.h"
#include "setup/folder.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>
#include <math.h>

/* These bound the time and the size, however large the sweep. */
enum { MOST_CURVES = 64, MOST_REPEATS = 32, MOST_ROWS_READ = 20000000 };

/* Tenths: round numbers, about evenly spaced on a logarithmic axis. */
static const int64_t ROUND[] = {10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90};
enum { DECADES = 17, MOST_POINTS = DECADES * COUNT_OF(ROUND) + 2 * (size_t)MOST_CURVES };

typedef struct {
    int64_t games[MOST_POINTS]; /* rising */
    size_t count;
} Marks;

typedef struct {
    const Marks *marks;
    double *best; /* by mark: that of the last generation to end within so many games */
    int64_t most_games;
    Statistics newest;
    size_t next, rows_read;
} Sampler;

char *folder_of_run(const char *sweep, const json_t *run) {
    return formatted("%s/" SWEEP_RUNS_FOLDER "/%s", sweep, json_text_at(run, "run"));
}

static int fewer_first(const void *left, const void *right) {
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static int64_t longest_run(const json_t *group) {
    int64_t longest = 0;
    for (size_t i = 0; i < forage_settings_count(group, "runs"); i++) {
        int64_t games = json_integer_at(settings_item(group, "runs", i), "training_games");
        if (games > longest) longest = games;
    }
    return longest;
}

/* Where each curve starts and ends, and the round numbers between. */
static Marks choose_marks(const json_t *groups) {
    Marks marks = {0};
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i),
                     *settings = json_object_get(group, "settings");
        marks.games[marks.count++] =
            json_integer_at(settings, "population") * json_integer_at(settings, "games");
        marks.games[marks.count++] = longest_run(group);
    }
    if (!marks.count) return marks;
    qsort(marks.games, marks.count, sizeof *marks.games, fewer_first);
    int64_t first = marks.games[0], last = marks.games[marks.count - 1], power = 1;
    for (int decade = 0; decade < DECADES; decade++, power *= 10)
        for (size_t i = 0; i < COUNT_OF(ROUND); i++) {
            int64_t games = ROUND[i] * power / 10;
            if (games > first && games < last) marks.games[marks.count++] = games;
        }
    qsort(marks.games, marks.count, sizeof *marks.games, fewer_first);
    size_t distinct = 1;
    for (size_t i = 1; i < marks.count; i++)
        if (marks.games[i] != marks.games[distinct - 1]) marks.games[distinct++] = marks.games[i];
    marks.count = distinct;
    return marks;
}

static void fill_below(Sampler *sampler, int64_t games, double best) {
    const Marks *marks = sampler->marks;
    while (sampler->next < marks->count && marks->games[sampler->next] < games)
        sampler->best[sampler->next++] = best;
}

static void sample_rows(void *context, const Statistics *rows, size_t count) {
    Sampler *sampler = context;
    sampler->rows_read += count;
    for (const Statistics *row = rows; row < rows + count; row++) {
        if (row->training_games > sampler->most_games) return;
        bool follows = row->generation == sampler->newest.generation + 1;
        fill_below(sampler, row->training_games, follows ? sampler->newest.best : NAN);
        fill_below(sampler, row->training_games + 1, row->best);
        sampler->newest = *row;
    }
}

/* Returns how many rows it read. The summary names a run that cannot be read. */
static size_t sample_run(const char *sweep, json_t *run, const Marks *marks, double *best) {
    Sampler sampler = {marks, best, json_integer_at(run, "training_games"), {-1, .best = NAN}};
    AUTO_FREE char *folder = folder_of_run(sweep, run);
    Archive archive;
    forage_error ignored;
    if (run_open_archive(folder, &archive, &ignored))
        archive_visit_history(&archive, sample_rows, &sampler, &ignored);
    archive_close(&archive);
    json_t *curve = json_array();
    for (size_t i = 0; i < sampler.next; i++) json_array_append_new(curve, json_measure(best[i]));
    json_object_set_new(run, "curve", curve);
    fill_below(&sampler, INT64_MAX, NAN);
    return sampler.rows_read;
}

static size_t add_curve(const char *sweep, json_t *group, const Marks *marks) {
    size_t repeats = min_size(forage_settings_count(group, "runs"), MOST_REPEATS), rows_read = 0;
    AUTO_FREE double *best = allocate(repeats * marks->count, sizeof *best);
    for (size_t i = 0; i < repeats; i++)
        rows_read +=
            sample_run(sweep, settings_item(group, "runs", i), marks, best + i * marks->count);
    json_t *points = json_array();
    for (size_t mark = 0; mark < marks->count; mark++) {
        double values[MOST_REPEATS], mean;
        size_t count = 0;
        for (size_t i = 0; i < repeats; i++)
            if (isfinite(best[i * marks->count + mark]))
                values[count++] = best[i * marks->count + mark];
        if (!count) continue;
        double interval = interval_95(values, count, &mean);
        json_array_append_new(points, json_pack("[I o o I]", (json_int_t)marks->games[mark],
                                                json_measure(mean), json_measure(interval),
                                                (json_int_t)count));
    }
    json_object_set_new(group, "curve", points);
    return rows_read;
}

void add_curves(json_t *summary, const char *folder) {
    json_auto_t *started = json_array();
    json_t *group, *games = json_array();
    size_t i, rows_read = 0;
    json_array_foreach (json_object_get(summary, "groups"), i, group)
        if (longest_run(group) > 0 && json_array_size(started) < MOST_CURVES)
            json_array_append(started, group);
    Marks marks = choose_marks(started);
    json_array_foreach (started, i, group)
        if (rows_read < MOST_ROWS_READ) rows_read += add_curve(folder, group, &marks);
    for (i = 0; i < marks.count; i++) json_array_append_new(games, json_integer(marks.games[i]));
    json_object_update_new(summary,
                           json_pack("{so si}", "games", games, "curve_repeats", MOST_REPEATS));
}
