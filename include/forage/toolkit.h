/* Small helpers that the built-in games share with forage, for any game that wants them. Their
 * names are short, so forage.h does not bring this header in; the library's symbols are prefixed.
 */
#ifndef FORAGE_TOOLKIT_H
#define FORAGE_TOOLKIT_H

#include <forage/error.h>
#include <stddef.h>

#define allocate forage_allocate
#define reallocate forage_reallocate
#define formatted forage_formatted
#define append forage_append
#define free_pointee forage_free_pointee
#define error_add_context forage_error_add_context
#define notice forage_notice
#define fatal forage_fatal
#define parse_number forage_parse_number
#define number_text forage_number_text
#define name_index forage_name_index

FORAGE_BEGIN

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Frees a pointer when it leaves its scope. */
#define AUTO_FREE __attribute__((cleanup(free_pointee)))
FORAGE_API void free_pointee(void *address_of_pointer);

/* Zeroed, and aligned to a cache line. Release with free. Running out of memory is fatal. */
FORAGE_API void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc; keeps neither of allocate's promises. */
FORAGE_API void *reallocate(void *memory, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* sprintf into new memory. */
FORAGE_API char *formatted(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds to the end of *text, which is NULL or came from one of these two. */
FORAGE_API void append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define bad_input(error, ...) forage_fail(error, FORAGE_BAD_INPUT, __VA_ARGS__)
#define failure(error, ...) forage_fail(error, FORAGE_FAILED, __VA_ARGS__)

/* Puts "context: " in front of the message. */
FORAGE_API void error_add_context(forage_error *error, const char *context);

/* Prints "forage: ..." as one line on stderr. */
FORAGE_API void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For what no caller can recover from, such as running out of memory: a notice, then exit 1. */
FORAGE_API void fatal(const char *message) __attribute__((noreturn));

/* Reads exactly `length` bytes as a finite decimal number: 5, -0.5, .5, 1e3. Refuses hexadecimal,
 * inf, nan and a leading zero such as 005, which is the tail of a decimal comma. */
FORAGE_API bool parse_number(const char *text, size_t length, double *value);

typedef struct {
    char text[32];
} ShortText;

/* The shortest text that reads back as `value`. */
FORAGE_API ShortText number_text(double value);

/* The place of `name`, in any letter case, in a NULL-terminated list (or NULL); -1 if absent. */
FORAGE_API int name_index(const char *const *names, const char *name);

static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }

/* Dividing by 0 leaves `a` whole. */
static inline size_t divide_up(size_t a, size_t b) { return b ? a / b + (a % b != 0) : a; }

static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

FORAGE_END

#endif
