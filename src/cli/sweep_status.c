#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/results.h"

#include <forage/toolkit.h>
#include <math.h>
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

static char *value_text(const json_t *settings, const char *name) {
    const json_t *value = json_object_get(settings, name);
    return value ? setting_text(value) : formatted("-");
}

static bool has(const json_t *object, const char *flag) {
    return json_is_true(json_object_get(object, flag));
}

static char *verdict_text(const json_t *group) {
    double p_value = json_measure_at(group, "p_value");
    if (has(group, "best")) return formatted("best");
    if (has(group, "dropped")) return formatted("dropped");
    if (isnan(p_value)) return formatted(has(group, "tied_with_best") ? "too few repeats" : "-");
    const char *verdict = has(group, "tied_with_best") ? "tied" : "worse";
    return p_value < 0.001 ? formatted("%s, p < 0.001", verdict)
                           : formatted("%s, p = %.3f", verdict, p_value);
}

static json_t *group_row(const json_t *group, const json_t *varying) {
    json_t *row = json_array();
    for (size_t i = 0; i < json_array_size(varying); i++)
        add_cell(row, value_text(json_object_get(group, "settings"),
                                 json_string_value(json_array_get(varying, i))));
    json_int_t done = json_integer_at(group, "repeats_done");
    double mean = json_measure_at(group, "mean"), interval = json_measure_at(group, "interval");
    add_cell(row, formatted("%lld/%lld", done, json_integer_at(group, "repeats")));
    add_cell(row, isnan(mean) ? formatted(done ? "none" : "-") : estimate_text(mean, interval));
    char *median =
        isnan(mean) ? formatted("-") : estimate_text(json_measure_at(group, "median"), interval);
    median[strcspn(median, " ")] = '\0';
    add_cell(row, median);
    add_cell(row, formatted("%lld", json_integer_at(group, "training_games")));
    add_cell(row, verdict_text(group));
    return row;
}

static json_t *header_row(const json_t *summary) {
    const json_t *first = json_array_get(json_object_get(summary, "contests"), 0);
    bool fronts = forage_settings_is(first, "measure", "hypervolume");
    json_t *header = json_copy(json_object_get(summary, "varying"));
    json_auto_t *results =
        json_pack("[sssss]", "repeats", fronts ? "hypervolume (95%)" : "true score (95%)", "median",
                  "games", "against the best");
    json_array_extend(header, results);
    return header;
}

/* "width 8, generations 100: " where there are several contests. */
static void print_terms(const json_t *contest) {
    AUTO_FREE char *terms = NULL;
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(contest, "settings"), name, value) {
        AUTO_FREE char *text = setting_text(value);
        append(&terms, "%s%s %s", terms ? ", " : "", name, text);
    }
    if (!terms) return;
    make_printable(terms);
    printf("%s: ", terms);
}

/* For the contest whose groups start at *next, which moves past them. */
static void print_conclusion(const json_t *summary, size_t index, size_t *next) {
    size_t rivals = 0, tied = 0, untested = 0, dropped = 0, unscored = 0;
    for (const json_t *group; (group = json_array_get(json_object_get(summary, "groups"), *next)) &&
                              (size_t)json_integer_at(group, "contest") == index;
         ++*next) {
        dropped += has(group, "dropped");
        unscored += !has(group, "dropped") && isnan(json_measure_at(group, "mean"));
        if (has(group, "best") || !json_is_boolean(json_object_get(group, "tied_with_best")))
            continue;
        rivals++;
        tied += has(group, "tied_with_best");
        untested += isnan(json_measure_at(group, "p_value")) != 0;
    }
    if (!rivals && !dropped) return;
    const json_t *contest = json_array_get(json_object_get(summary, "contests"), index);
    json_int_t more = json_integer_at(contest, "more_repeats");
    print_terms(contest);
    if (has(contest, "lowest_first")) printf("lowest is best; ");
    if (dropped) printf("the race dropped %zu%s", dropped, rivals ? "; " : "\n");
    if (!rivals) return;
    if (!tied && (unscored || dropped))
        printf("the best is shown to be better than %zu of the other %zu\n", rivals,
               rivals + unscored + dropped);
    else if (!tied) puts("the best is shown to be better than the rest");
    else if (untested) puts("a comparison needs at least 2 repeats of each");
    else if (more)
        printf("%zu tied with the best; more repeats would settle it, about %lld more of each\n",
               tied, more);
    else printf("%zu tied with the best, some too closely for repeats to settle it\n", tied);
}

static void print_notes(const json_t *summary) {
    size_t contests = json_array_size(json_object_get(summary, "contests")), i;
    for (size_t index = 0, next = 0; index < contests; index++)
        print_conclusion(summary, index, &next);
    if (contests > 1) puts("scores from different worlds or lengths are not ranked together");
    if (*json_text_at(summary, "advice")) puts(json_text_at(summary, "advice"));
    bool earlier = false;
    json_t *item;
    json_array_foreach (json_object_get(summary, "groups"), i, item)
        earlier |= has(item, "earlier");
    if (earlier) puts("runs that are being extended keep their earlier scores meanwhile");
    json_array_foreach (json_object_get(summary, "damaged"), i, item) {
        AUTO_FREE char *line =
            formatted("%s: %s", json_text_at(item, "run"), json_text_at(item, "problem"));
        make_printable(line);
        printf("damaged  %s\n", line);
    }
}

void print_sweep_status(const char *folder, const json_t *summary) {
    print_heading(folder, summary);
    printf("%lld of %lld runs finished, %lld running", json_integer_at(summary, "runs_finished"),
           json_integer_at(summary, "runs"), json_integer_at(summary, "runs_running"));
    if (json_integer_at(summary, "runs_dropped"))
        printf(", %lld dropped", json_integer_at(summary, "runs_dropped"));
    if (json_measure_at(summary, "seconds_left") > 0)
        printf("; about %s left", duration_text(json_measure_at(summary, "seconds_left")).text);
    putchar('\n');
    json_auto_t *rows = json_pack("[o]", header_row(summary));
    const json_t *groups = json_object_get(summary, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_append_new(
            rows, group_row(json_array_get(groups, i), json_object_get(summary, "varying")));
    print_table(rows);
    print_notes(summary);
}
