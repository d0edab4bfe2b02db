#include "view/history.h"

#include "base/json.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* A run up to that long is kept whole. A longer one keeps that many records of the best fitness. */
enum { MOST_WHOLE_GENERATIONS = 10000, MOST_RECORDS = 2000 };

/* Early stretches are shorter, for a logarithmic axis. */
enum { EVEN_STRETCHES = 400, GENERATIONS_PER_EARLY_WIDTH = 50 };

/* A stretch keeps its highest and lowest row of each measure, and the one with most invalid. */
enum { MEASURES = 3 + MAX_GAUGES, EXTREMES = 2 * MEASURES + 1 };

struct History {
    json_t *rows;
    size_t gauges, records;
    double highest, lowest; /* of the best, which may be sought either way */
    int64_t last_sealed, widest, stretch_end;
    Statistics extremes[EXTREMES], newest;
    int64_t written; /* the generation of the last row */
};

static double height_of(const Statistics *row, int extreme) {
    double measures[MEASURES + 1] = {row->best, row->mean,
                                     row->diversity, [MEASURES] = (double)row->invalid};
    memcpy(&measures[MEASURES - MAX_GAUGES], row->gauges, sizeof row->gauges);
    double value = measures[extreme / 2];
    return isnan(value) ? -INFINITY : extreme % 2 ? -value : value;
}

History *history_new(int64_t last_generation, size_t gauges) {
    History *history = allocate(1, sizeof *history);
    *history = (History){.rows = json_array(),
                         .gauges = gauges,
                         .highest = -INFINITY,
                         .lowest = INFINITY,
                         .last_sealed = last_generation,
                         .widest = last_generation <= MOST_WHOLE_GENERATIONS
                                       ? 1
                                       : 1 + last_generation / EVEN_STRETCHES,
                         .newest.generation = -1,
                         .written = -1};
    return history;
}

/* Enough digits for what is not a score, in less room. */
static json_t *brief(double value) {
    ShortText text;
    snprintf(text.text, sizeof text.text, "%.9g", value);
    return json_measure(strtod(text.text, NULL));
}

static json_t *history_row(const Statistics *row, size_t gauges) {
    json_t *values = json_pack("[I o o o o]", (json_int_t)row->generation, json_measure(row->best),
                               json_measure(row->mean), brief(row->spread), brief(row->diversity));
    for (size_t i = 0; i < gauges; i++) json_array_append_new(values, brief(row->gauges[i]));
    return values;
}

static void write_row(History *history, const Statistics *row) {
    if (row->generation <= history->written) return;
    json_array_append_new(history->rows, history_row(row, history->gauges));
    history->written = row->generation;
}

static int earlier_first(const void *left, const void *right) {
    const Statistics *a = left, *b = right;
    return (a->generation > b->generation) - (a->generation < b->generation);
}

static void end_stretch(History *history) {
    if (history->newest.generation < 0) return;
    qsort(history->extremes, EXTREMES, sizeof *history->extremes, earlier_first);
    for (int i = 0; i < EXTREMES; i++) write_row(history, &history->extremes[i]);
}

static void begin_stretch(History *history, const Statistics *row) {
    int64_t early_width = 1 + row->generation / GENERATIONS_PER_EARLY_WIDTH;
    history->stretch_end =
        row->generation + (early_width < history->widest ? early_width : history->widest);
    for (int i = 0; i < EXTREMES; i++) history->extremes[i] = *row;
}

/* With these, the generation that first passes any level can be read off exactly. */
static bool sets_record(History *history, const Statistics *row) {
    bool record = row->best > history->highest || row->best < history->lowest;
    history->highest = fmax(history->highest, row->best);
    history->lowest = fmin(history->lowest, row->best);
    return record && history->records++ < MOST_RECORDS;
}

static void add_row(History *history, const Statistics *row) {
    bool record = sets_record(history, row);
    bool is_live = row->generation > history->last_sealed;
    bool after_gap = !is_live && row->generation > history->newest.generation + 1;
    if (after_gap || record || is_live || row->generation >= history->stretch_end) {
        end_stretch(history);
        begin_stretch(history, row);
    }
    if (after_gap) {
        write_row(history, &history->newest);
        json_array_append_new(history->rows,
                              json_pack("[I]", (json_int_t)history->newest.generation + 1));
    }
    if (after_gap || record) write_row(history, row);
    for (int i = 0; i < EXTREMES; i++)
        if (height_of(row, i) > height_of(&history->extremes[i], i)) history->extremes[i] = *row;
    history->newest = *row;
}

void history_add(void *history, const Statistics *rows, size_t count) {
    for (size_t i = 0; i < count; i++) add_row(history, &rows[i]);
}

json_t *history_finish(History *history) {
    end_stretch(history);
    write_row(history, &history->newest);
    json_t *rows = history->rows;
    free(history);
    return rows;
}
