/* How a call reports failure: it returns false (or NULL) and fills in a forage_error. */
#ifndef FORAGE_ERROR_H
#define FORAGE_ERROR_H

#include <stdbool.h>

#define FORAGE_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define FORAGE_BEGIN extern "C" {
#define FORAGE_END }
#else
#define FORAGE_BEGIN
#define FORAGE_END
#endif

FORAGE_BEGIN

/* The values are the program's exit statuses. */
typedef enum { FORAGE_OK = 0, FORAGE_FAILED = 1, FORAGE_BAD_INPUT = 2 } forage_status;

typedef struct {
    forage_status status;
    char message[1024]; /* one line: the cause and the way out */
} forage_error;

/* Fills in `error`. Control characters become spaces, so quoted input cannot break the line. */
FORAGE_API void forage_error_set(forage_error *error, forage_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same as an expression that is false: `return forage_fail(error, status, format, ...);` */
#define forage_fail(...) (forage_error_set(__VA_ARGS__), false)

FORAGE_END

#endif
