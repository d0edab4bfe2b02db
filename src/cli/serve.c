#include "cli/command.h"
#include "view/commands.h"
#include "view/serve/site.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"port", FORAGE_INTEGER, "8642", "the port on 127.0.0.1; 0 for any free one", 0, 65535},
    {"workbench-time", FORAGE_DURATION, "600",
     "the longest that an evolution in the workbench goes on", 1e-3, 1e9},
    {0}};

static bool serve(const Invocation *invocation, forage_error *error) {
    const Context *context = &invocation->context;
    const char *folder = invocation->operands[0];
    if (folder && json_object_size(invocation->settings))
        return bad_input(error, "%s has its own settings; give a folder or settings, not both",
                         folder);
    AUTO_FREE char *program = own_program(invocation->program);
    return serve_site(context, folder, invocation->settings, program,
                      (int)forage_settings_integer(context->options, "port"), error);
}

const Command serve_command = {.name = "serve",
                               .operands = "[DIR | SETTINGS] [--port N]",
                               .summary = "Follow a run or a sweep in a browser, and try genomes",
                               .most_operands = 1,
                               .options = {options, compute_options},
                               .settings = PLAYING_SETTINGS,
                               .saves_on_signal = true,
                               .run = serve};
