#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/csv.h"
#include "cli/export_evaluations.h"
#include "cli/export_members.h"
#include "cli/sweep_export.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"

#include <forage/toolkit.h>

enum { HISTORY, POPULATION, SUMMARY, FRONT, EVALUATIONS };
static const char *const kinds[] = {"history", "population",  "summary",
                                    "front",   "evaluations", NULL};

static const forage_setting options[] = {
    {"generation", FORAGE_INTEGER, NULL, "the population to export; by default, the newest", 0,
     MAX_GENERATION},
    {"json", FORAGE_SWITCH, NULL,
     "evaluations, a population or a front as one JSON object a line, with typed genes"},
    {"packed", FORAGE_SWITCH, NULL,
     "a history, evaluations or a summary in binary, for the Python package"},
    {0}};

static void print_history_rows(void *context, const Statistics *rows, size_t count) {
    size_t columns = *(const size_t *)context;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < columns; i++)
            csv_number(i < STATISTICS_FIELDS ? statistics_value(&rows[row], &statistics_fields[i])
                                             : rows[row].gauges[i - STATISTICS_FIELDS],
                       csv_end(i, columns));
}

static bool print_history(const Archive *archive, forage_error *error) {
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) notice("%s: the checkpoints of generations %s are gone", archive->folder, gaps);
    const json_t *gauges = json_object_get(archive->newest.progress, "gauges");
    size_t columns = STATISTICS_FIELDS + min_size(json_array_size(gauges), MAX_GAUGES);
    for (size_t i = 0; i < columns; i++) {
        if (i < STATISTICS_FIELDS) csv_text(statistics_fields[i].name, csv_end(i, columns));
        else csv_value(json_array_get(gauges, i - STATISTICS_FIELDS), csv_end(i, columns));
    }
    return archive_visit_history(archive, print_history_rows, &columns, error);
}

static bool export_history(const char *folder, forage_error *error) {
    if (folder_kind(folder) == FOLDER_SWEEP) return export_sweep_history(folder, error);
    Archive archive;
    bool done = run_open_archive(folder, &archive, error) && print_history(&archive, error);
    archive_close(&archive);
    return done;
}

static bool export_table(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    const json_t *generation = json_object_get(invocation->context.options, "generation");
    int kind = name_index(kinds, invocation->operands[1]);
    if (kind < 0)
        return bad_input(
            error, "export gives evaluations, front, history, population or summary, not '%.60s'",
            invocation->operands[1]);
    if (generation && kind != POPULATION)
        return bad_input(error, "--generation goes with export DIR population");
    bool as_json = context_has(&invocation->context, "json");
    if (as_json && (kind == HISTORY || kind == SUMMARY))
        return bad_input(error, "--json goes with export DIR population, front or evaluations");
    bool is_packed = context_has(&invocation->context, "packed");
    if (is_packed && (as_json || kind == POPULATION || kind == FRONT))
        return bad_input(error, "--packed goes with export DIR history, evaluations or summary, "
                                "and not with --json");
    if (is_packed) csv_begin_packing();
    bool done = kind == EVALUATIONS ? export_evaluations(folder, as_json, error)
                : kind == SUMMARY   ? export_summary(folder, error)
                : kind == HISTORY   ? export_history(folder, error)
                : kind == FRONT     ? export_front(&invocation->context, folder, error)
                                    : export_population(&invocation->context, folder, error);
    if (is_packed) csv_end_packing();
    return done;
}

const Command export_command = {
    .name = "export",
    .operands = "DIR history|evaluations|population|front|summary [--generation N]",
    .summary = "Print statistics, evaluations, a population, a front or results as CSV",
    .fewest_operands = 2,
    .most_operands = 2,
    .options = {options, compute_options},
    .run = export_table};
