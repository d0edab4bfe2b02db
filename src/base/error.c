#include "base/text.h"

#include <forage/toolkit.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void
format_line(char *line, size_t size, const char *format, va_list arguments) {
    vsnprintf(line, size, format, arguments);
    make_printable(line);
}

void forage_error_set(forage_error *error, forage_status status, const char *format, ...) {
    forage_error fresh = {.status = status}; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    format_line(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_add_context(forage_error *error, const char *context) {
    forage_error_set(error, error->status, "%.300s: %s", context, error->message);
}

void notice(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "forage: %s\n", line);
}

void notice_once(const char *format, ...) {
    static char last[2048];
    char line[sizeof last];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    if (strcmp(line, last) != 0) notice("%s", line);
    memcpy(last, line, strlen(line) + 1);
    funlockfile(stderr);
}

void fatal(const char *message) {
    notice("%s", message);
    _Exit(FORAGE_FAILED);
}
