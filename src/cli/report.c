#include "base/text.h"
#include "cli/help.h"
#include "view/page.h"

#include <forage/toolkit.h>
#include <sys/stat.h>

static const forage_setting options[] = {
    {"out", FORAGE_TEXT, NULL, "the file to write; by default, DIR/report.html"}, {0}};

/* The report is renamed into place, which must not happen to a folder or to /dev/stdout. */
static bool can_be_replaced(const char *path) {
    struct stat status;
    return *path && (lstat(path, &status) || S_ISREG(status.st_mode));
}

static bool report(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    const char *out = forage_settings_text(invocation->context.options, "out");
    if (out && !can_be_replaced(out))
        return bad_input(error, "--out needs the name of an ordinary file, not '%.200s'", out);
    Subject subject;
    if (!subject_open(&invocation->context, folder, NULL, program_name(invocation), &subject,
                      error))
        return false;
    AUTO_FREE char *path = out ? formatted("%s", out) : formatted("%s/report.html", folder);
    bool written = write_report(&subject, path, error);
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
