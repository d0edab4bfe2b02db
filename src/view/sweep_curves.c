#include "view/sweep_curves.h"

#include "base/json.h"
#include "base/settings.h"
#include "insight/insight.h"
#include "setup/folder.h"
#include "setup/length.h"
#include "status/status.h"
#include "sweep/member.h"
#include "sweep/summary.h"
#include "view/fronts.h"

#include <forage/toolkit.h>
#include <math.h>

/* These bound the time and the size, however large the sweep. */
enum { MOST_CURVES = 64, MOST_REPEATS = 32, MOST_ROWS_READ = 20000000 };
enum { ROWS_FOR_A_POPULATION = 2000, MOST_FRONTS = 8, MOST_FRONT_POINTS = 100 };

/* Tenths: round numbers, about evenly spaced on a logarithmic axis. */
static const int64_t ROUND[] = {10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90};
enum { DECADES = 17, MOST_POINTS = DECADES * COUNT_OF(ROUND) + 2 * (size_t)MOST_CURVES };

typedef struct {
    int64_t games[MOST_POINTS]; /* rising */
    size_t count;
} Marks;

typedef struct {
    const Marks *marks;
    /* By mark: the last generation to end within so many games, or -1, and its best. */
    int64_t generations[MOST_POINTS];
    double *best;
    int64_t most_games, last_sealed;
    Statistics newest;
    size_t next, rows_read;
} Sampler;

char *folder_of_run(const char *sweep, const json_t *run) {
    return formatted("%s/" SWEEP_RUNS_FOLDER "/%s", sweep, json_text_at(run, "run"));
}

json_t *reference_of(const json_t *summary, const json_t *group) {
    size_t contest = (size_t)json_integer_at(group, "contest");
    return json_object_get(settings_item(summary, "contests", contest), "reference");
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

/* How far a group's curve goes: to its budget, even if every run met its --target before that. */
static int64_t horizon(const json_t *group) {
    const json_t *settings = json_object_get(group, "settings");
    Length length = length_of(settings);
    if (!length.may_end_early || length.seconds > 0) return longest_run(group);
    double by_generations = (double)(length.last + 1) * json_measure_at(settings, "population") *
                            json_measure_at(settings, "games");
    double planned = length.budget ? (double)length.budget : fmin(by_generations, 0x1p53);
    return (int64_t)fmax(planned, (double)longest_run(group));
}

/* Where each curve starts and ends, and the round numbers between. */
static Marks choose_marks(const json_t *groups) {
    Marks marks = {0};
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i),
                     *settings = json_object_get(group, "settings");
        marks.games[marks.count++] =
            json_integer_at(settings, "population") * json_integer_at(settings, "games");
        marks.games[marks.count++] = horizon(group);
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

static void fill_below(Sampler *sampler, int64_t games, const Statistics *row) {
    const Marks *marks = sampler->marks;
    for (; sampler->next < marks->count && marks->games[sampler->next] < games; sampler->next++) {
        sampler->generations[sampler->next] = row ? row->generation : -1;
        sampler->best[sampler->next] = row ? row->best : NAN;
    }
}

static void sample_rows(void *context, const Statistics *rows, size_t count) {
    Sampler *sampler = context;
    sampler->rows_read += count;
    for (const Statistics *row = rows; row < rows + count; row++) {
        if (row->training_games > sampler->most_games) return;
        bool follows = row->generation == sampler->newest.generation + 1 ||
                       row->generation > sampler->last_sealed;
        fill_below(sampler, row->training_games, follows ? &sampler->newest : NULL);
        fill_below(sampler, row->training_games + 1, row);
        sampler->newest = *row;
    }
}

/* What the runs of a group share. */
typedef struct {
    const char *sweep;
    json_t *group, *reference;
    const Marks *marks;
} CurveGroup;

/* Puts the hypervolume in the place of each best, and returns the last front. */
static json_t *measure_fronts_at_marks(const CurveGroup *field, const Archive *archive,
                                       Sampler *sampler) {
    const json_t *settings = json_object_get(field->group, "settings");
    json_t *points = NULL;
    for (size_t i = 0; i < sampler->next; i++) {
        bool is_same = i && sampler->generations[i] == sampler->generations[i - 1];
        sampler->best[i] = is_same ? sampler->best[i - 1] : NAN;
        Population front;
        if (is_same || read_front(archive, sampler->generations[i], &front) < 0) continue;
        sampler->rows_read += ROWS_FOR_A_POPULATION;
        sampler->best[i] = front_hypervolume(&front, settings, field->reference);
        json_decref(points);
        points = front_points(&front, settings, MOST_FRONT_POINTS);
        population_free(&front);
    }
    return points;
}

/* A finished run ends with the front that it is ranked by, which may hold more than its last
 * population. Returns that. */
static json_t *end_with_result(const CurveGroup *field, const json_t *status, const json_t *run,
                               Sampler *sampler) {
    for (size_t i = 0; i < sampler->next; i++)
        if (sampler->generations[i] == json_integer_at(run, "generation"))
            sampler->best[i] = json_measure_at(run, "mean");
    json_auto_t *result = result_for(status, json_object_get(field->group, "settings"));
    size_t size = forage_settings_count(result, "front"), count = min_size(size, MOST_FRONT_POINTS);
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(points, json_object_get(settings_item(result, "front", i * size / count),
                                                  "objectives"));
    return points;
}

static void add_front(const CurveGroup *field, const Archive *archive, const json_t *status,
                      size_t repeat, Sampler *sampler) {
    json_t *run = settings_item(field->group, "runs", repeat);
    json_auto_t *newest = measure_fronts_at_marks(field, archive, sampler);
    json_auto_t *last =
        status_is(run, "finished") ? end_with_result(field, status, run, sampler) : NULL;
    if (repeat < MOST_FRONTS) json_object_set(run, "front", last ? last : newest);
}

/* Returns how many rows it read. The summary names a run that cannot be read. */
static size_t sample_run(const CurveGroup *field, size_t repeat, double *best) {
    json_t *run = settings_item(field->group, "runs", repeat);
    Sampler sampler = {field->marks, .best = best,
                       .most_games = json_integer_at(run, "training_games"),
                       .newest = {-1, .best = NAN}};
    AUTO_FREE char *folder = folder_of_run(field->sweep, run);
    Archive archive;
    forage_error ignored;
    if (run_open_archive(folder, &archive, &ignored)) {
        json_auto_t *status = status_is(run, "running") || field->reference
                                  ? archive_status(&archive, &ignored)
                                  : NULL;
        sampler.last_sealed = archive.newest.last_generation;
        visit_history_so_far(&archive, status, sample_rows, &sampler, &ignored);
        if (status_is(run, "finished"))
            fill_below(&sampler, horizon(field->group) + 1, &sampler.newest);
        if (field->reference) add_front(field, &archive, status, repeat, &sampler);
    }
    archive_close(&archive);
    json_t *curve = json_array();
    for (size_t i = 0; i < sampler.next; i++) json_array_append_new(curve, json_measure(best[i]));
    json_object_set_new(run, "curve", curve);
    fill_below(&sampler, INT64_MAX, NULL);
    return sampler.rows_read;
}

static size_t add_curve(const CurveGroup *field) {
    json_t *group = field->group;
    const Marks *marks = field->marks;
    size_t repeats = min_size(forage_settings_count(group, "runs"), MOST_REPEATS), rows_read = 0;
    AUTO_FREE double *best = allocate(repeats * marks->count, sizeof *best);
    for (size_t i = 0; i < repeats; i++) rows_read += sample_run(field, i, best + i * marks->count);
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
        if (rows_read < MOST_ROWS_READ)
            rows_read +=
                add_curve(&(CurveGroup){folder, group, reference_of(summary, group), &marks});
    for (i = 0; i < marks.count; i++) json_array_append_new(games, json_integer(marks.games[i]));
    json_object_update_new(summary,
                           json_pack("{so si}", "games", games, "curve_repeats", MOST_REPEATS));
}
