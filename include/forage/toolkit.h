/* Small helpers that the built-in games share with forage, for any game that wants them. Their
 * names are short, so forage.h does not bring this header in; the library's symbols are prefixed.
 */
#ifndef FORAGE_TOOLKIT_H
#define FORAGE_TOOLKIT_H

#include <forage/error.h>
#include <stddef.h>

/* Not a macro for each name, which would also rename the members of C++'s own classes. */
#define FORAGE_SYMBOL(name) __asm__("forage_" #name)

FORAGE_BEGIN

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

/* Frees a pointer when it leaves its scope. */
#define AUTO_FREE __attribute__((cleanup(free_pointee)))
FORAGE_API void free_pointee(void *address_of_pointer) FORAGE_SYMBOL(free_pointee);

/* Zeroed, and aligned to a cache line. Release with free. Running out of memory is fatal. */
FORAGE_API void *allocate(size_t count, size_t size) FORAGE_SYMBOL(allocate)
    __attribute__((returns_nonnull));

/* Like realloc; keeps neither of allocate's promises. */
FORAGE_API void *reallocate(void *memory, size_t count, size_t size) FORAGE_SYMBOL(reallocate)
    __attribute__((returns_nonnull));

/* sprintf into new memory. */
FORAGE_API char *formatted(const char *format, ...) FORAGE_SYMBOL(formatted)
    __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds to the end of *text, which is NULL or came from one of these two. */
FORAGE_API void append(char **text, const char *format, ...) FORAGE_SYMBOL(append)
    __attribute__((format(printf, 2, 3)));

#ifndef __cplusplus /* whose streams have a `failure` of their own */
#define bad_input(error, ...) forage_fail(error, FORAGE_BAD_INPUT, __VA_ARGS__)
#define failure(error, ...) forage_fail(error, FORAGE_FAILED, __VA_ARGS__)
#endif

/* Puts "context: " in front of the message. */
FORAGE_API void error_add_context(forage_error *error, const char *context)
    FORAGE_SYMBOL(error_add_context);

/* Prints "forage: ..." as one line on stderr. */
FORAGE_API void notice(const char *format, ...) FORAGE_SYMBOL(notice)
    __attribute__((format(printf, 1, 2)));

/* For what no caller can recover from, such as running out of memory: a notice, then exit 1. */
FORAGE_API void fatal(const char *message) FORAGE_SYMBOL(fatal) __attribute__((noreturn));

/* Reads exactly `length` bytes as a finite decimal number: 5, -0.5, .5, 1e3. Refuses hexadecimal,
 * inf, nan and a leading zero such as 005, which is the tail of a decimal comma. */
FORAGE_API bool parse_number(const char *text, size_t length, double *value)
    FORAGE_SYMBOL(parse_number);

typedef struct {
    char text[32];
} ShortText;

/* The shortest text that reads back as `value`. */
FORAGE_API ShortText number_text(double value) FORAGE_SYMBOL(number_text);

/* The place of `name`, in any letter case, in a NULL-terminated list (or NULL); -1 if absent. */
FORAGE_API int name_index(const char *const *names, const char *name) FORAGE_SYMBOL(name_index);

static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }

/* Dividing by 0 leaves `a` whole. */
static inline size_t divide_up(size_t a, size_t b) { return b ? a / b + (a % b != 0) : a; }

static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

FORAGE_END

#endif
