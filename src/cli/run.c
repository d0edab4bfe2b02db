#include "cli/results.h"
#include "resolve/naming.h"
#include "resolve/replay_settings.h"
#include "status/replay_check.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"out", FORAGE_TEXT, NULL,
     "the run's folder; by default, one under runs/ named by its settings"},
    {"replay", FORAGE_TEXT, NULL, "play the run in this folder again, in its recorded order"},
    {0}};

static bool run(const Invocation *invocation, forage_error *error) {
    const char *out = forage_settings_text(invocation->context.options, "out");
    const char *source = forage_settings_text(invocation->context.options, "replay");
    if (source && !out) return bad_input(error, "--replay needs --out, a new folder");
    if (source && !take_replay_settings(&invocation->context, source, invocation->settings, error))
        return false;
    AUTO_FREE char *folder =
        out ? formatted("%s", out)
            : default_run_folder(&invocation->context, invocation->settings, error);
    return folder && run_and_report(invocation, folder, invocation->settings, error) &&
           (!source || check_replay(source, folder, error));
}

const Command run_command = {.name = "run",
                             .operands = "[SETTINGS] [--out DIR]",
                             .summary =
                                 "Evolve agents or optimise a simulator; or continue doing so",
                             .options = {options, compute_options, running_options},
                             .settings = ALL_SETTINGS,
                             .saves_on_signal = true,
                             .uses_ranks = true,
                             .run = run};
