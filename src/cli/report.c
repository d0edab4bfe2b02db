#include "view/report.h"
#include "base/text.h"
#include "cli/command.h"
#include "view/commands.h"
#include "view/destination.h"

#include <forage/toolkit.h>

static const forage_setting options[] = {
    {"out", FORAGE_TEXT, NULL, "the file to write; by default, DIR/report.html"},
    {"play", FORAGE_SWITCH, NULL, "record replays even of a game that is costly to play"},
    {0}};

static bool report(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    const char *out = forage_settings_text(invocation->context.options, "out");
    if (out && !check_destination(out, error)) return false;
    AUTO_FREE char *program = own_program(invocation->program);
    Subject subject;
    if (!subject_open(&invocation->context, folder, NULL, program, &subject, error)) return false;
    AUTO_FREE char *path = out ? formatted("%s", out) : formatted("%s/report.html", folder);
    bool written = write_report(&subject, path, context_has(&invocation->context, "play"), error);
    subject_close(&subject);
    make_printable(path);
    if (written) puts(path);
    return written;
}

const Command report_command = {.name = "report",
                                .operands = "DIR [--out FILE]",
                                .summary = "Write a run or a sweep as one HTML page",
                                .fewest_operands = 1,
                                .most_operands = 1,
                                .options = {options},
                                .run = report};
