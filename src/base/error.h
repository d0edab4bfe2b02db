/* Messages for the user. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <forage/error.h>

#define bad_input(error, ...) forage_fail(error, FORAGE_BAD_INPUT, __VA_ARGS__)
#define failure(error, ...) forage_fail(error, FORAGE_FAILED, __VA_ARGS__)

/* Puts "context: " in front of the message. */
void error_add_context(forage_error *error, const char *context);

/* Prints "forage: ..." as one line on stderr. */
void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For what no caller can recover from, such as running out of memory: a notice, then exit 1. */
void fatal(const char *message) __attribute__((noreturn));

#endif
