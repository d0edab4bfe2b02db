#include "base/text.h"
#include "cli/command.h"
#include "setup/folder.h"
#include "store/archive.h"
#include "store/lease.h"
#include "sweep/grid.h"
#include "sweep/sweep.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"keep-every", FORAGE_INTEGER, NULL, "keep the population of every Nth generation", 1, 1e9},
    {0}};

static bool prune_run(const char *folder, int64_t keep_every, double *freed, forage_error *error) {
    Lease *lease = require_folder(folder, FOLDER_RUN, error) ? lease_take(folder, error) : NULL;
    if (!lease) return false;
    Archive before, after = {0};
    bool done = archive_open(folder, ARCHIVE_READ, &before, error) &&
                archive_prune(&before, keep_every, error) &&
                archive_open(folder, ARCHIVE_READ, &after, error);
    *freed += before.bytes - after.bytes;
    archive_close(&before);
    archive_close(&after);
    lease_release(lease);
    return done;
}

static bool prune(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    int64_t keep_every = forage_settings_integer(invocation->context.options, "keep-every");
    if (!keep_every) return bad_input(error, "prune needs --keep-every N");
    json_auto_t *grid = NULL;
    double freed = 0;
    if (!read_grid(folder, &grid, error) ||
        (!grid && !prune_run(folder, keep_every, &freed, error)))
        return false;
    json_auto_t *runs = grid ? grid_runs(grid) : NULL;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        AUTO_FREE char *run = sweep_run_folder(folder, json_array_get(runs, i));
        if (folder_kind(run) == FOLDER_RUN && !prune_run(run, keep_every, &freed, error))
            return false;
    }
    printf("freed %s\n", bytes_text(freed).text);
    return true;
}

const Command prune_command = {.name = "prune",
                               .operands = "DIR --keep-every N",
                               .summary = "Thin the stored populations of a run or a sweep",
                               .fewest_operands = 1,
                               .most_operands = 1,
                               .options = {options},
                               .run = prune};
