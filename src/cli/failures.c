#include "cli/failures.h"

#include "base/json.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <string.h>

enum { MOST_REASONS = 5, STDERR_LINES = 3, LONGEST_LINE = 300 };

static void print_line(const char *label, int width, const char *lead, const char *text) {
    size_t length = strnlen(text, LONGEST_LINE);
    while ((text[length] & 0xc0) == 0x80) length++; /* to the end of a character */
    AUTO_FREE char *line =
        formatted("%s%.*s%s", lead, (int)length, text, text[length] ? " ..." : "");
    make_printable(line);
    printf("%-*s %s\n", width, label, line);
}

/* Its last lines, but for one that the reason has already given. */
static void print_stderr(const char *text, const char *reason, int width) {
    AUTO_FREE char *copy = formatted("%s", text);
    const char *lines[STDERR_LINES];
    size_t count = 0;
    for (char *rest = copy, *line; (line = strsep(&rest, "\r\n"));)
        if (!strstr(reason, line + strspn(line, " \t"))) lines[count++ % STDERR_LINES] = line;
    for (size_t i = count - min_size(count, STDERR_LINES); i < count; i++)
        print_line("", width, "  | ", lines[i % STDERR_LINES]);
}

static void print_failure(const json_t *failure, const char *label, int width) {
    const json_t *example = json_object_get(failure, "example"),
                 *genes = json_object_get(example, "genes");
    AUTO_FREE char *count = formatted("%lld x ", json_integer_at(failure, "count"));
    print_line(label, width, count, json_text_at(failure, "reason"));
    AUTO_FREE char *lead = formatted("  such as evaluation %lld: ", json_integer_at(example, "id"));
    AUTO_FREE char *named = genes ? json_line(genes) : NULL;
    print_line("", width, lead, named ? named : json_text_at(example, "genome"));
    print_stderr(json_text_at(example, "stderr"), json_text_at(failure, "reason"), width);
}

void print_failures(const json_t *status, int label_width) {
    if (!json_integer_at(status, "evaluations")) return;
    const json_t *failures = json_object_get(status, "failures");
    size_t reasons = json_array_size(failures);
    json_int_t failed = 0, retries = 0;
    for (size_t i = 0; i < reasons; i++) {
        failed += json_integer_at(json_array_get(failures, i), "count");
        retries += json_integer_at(json_array_get(failures, i), "retries");
    }
    printf("%-*s %lld", label_width, "evaluations", json_integer_at(status, "evaluations"));
    if (failed) printf(", of which %lld failed", failed);
    if (retries) printf(", %lld of them in retries", retries);
    if (json_object_get(status, "reused"))
        printf("; %lld were reused", json_integer_at(status, "reused"));
    if (json_object_get(status, "evaluations_kept"))
        printf("; %lld are kept", json_integer_at(status, "evaluations_kept"));
    putchar('\n');
    for (size_t i = 0; i < min_size(reasons, MOST_REASONS); i++)
        print_failure(json_array_get(failures, i), i ? "" : "failures", label_width);
    if (reasons > MOST_REASONS)
        printf("%-*s and %zu more in status --json\n", label_width, "", reasons - MOST_REASONS);
}

void print_why_stopped(const json_t *status, int label_width) {
    const char *by = json_text_at(status, "stopped_by");
    if (!*by) return;
    AUTO_FREE char *why = !strcmp(by, "error")
                              ? formatted("an error: %s", json_text_at(status, "error"))
                          : !strcmp(by, "max-time") ? formatted("--max-time")
                                                    : formatted("the signal %s", by);
    make_printable(why);
    printf("%-*s %s\n", label_width, "stopped by", why);
}
