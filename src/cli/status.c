#include "status/status.h"
#include "cli/results.h"
#include "insight/insight.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"json", FORAGE_SWITCH, NULL, "print one JSON object"},
    {"check", FORAGE_SWITCH, NULL, "exit with 0 only if it has finished"},
    {"brief", FORAGE_SWITCH, NULL, "leave out importance and trend, which take a model's time"},
    {0}};

static json_t *status_with_gaps(const char *folder, bool is_brief, forage_error *error) {
    Archive archive;
    json_t *status =
        run_open_archive(folder, &archive, error) ? archive_status(&archive, error) : NULL;
    AUTO_FREE char *gaps = status ? archive_gaps(&archive, GAPS_QUICKLY) : NULL;
    if (status && !is_brief) add_insight(&archive, status);
    archive_close(&archive);
    if (gaps) json_object_set_new(status, "missing", json_string(gaps));
    if (status)
        json_object_set_new(status, "settings",
                            without_inputs(json_object_get(status, "settings")));
    return status;
}

static bool show_status(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    bool is_brief = context_has(&invocation->context, "brief");
    bool is_sweep = folder_kind(folder) == FOLDER_SWEEP;
    json_auto_t *status =
        is_sweep ? sweep_summary(folder, error) : status_with_gaps(folder, is_brief, error);
    if (!status) return false;
    if (context_has(&invocation->context, "json")) print_json_line(status);
    else if (is_sweep) print_sweep_status(folder, status);
    else print_run_status(invocation, folder, status);
    return !context_has(&invocation->context, "check") ||
           (status_is(status, "finished") && !found_nothing_valid(status)) ||
           failure(error, "%s", "");
}

const Command status_command = {.name = "status",
                                .operands = "DIR [--json] [--check]",
                                .summary = "Show where a run or a sweep stands",
                                .fewest_operands = 1,
                                .most_operands = 1,
                                .options = {options},
                                .run = show_status};
