/* Allocation that cannot fail: sizes are checked against the machine before work starts. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Frees a pointer when it leaves its scope. */
#define AUTO_FREE __attribute__((cleanup(free_pointee)))
void free_pointee(void *address_of_pointer);

/* Zeroed, and aligned to a cache line. Release with free. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc; keeps neither of allocate's promises. */
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* sprintf into new memory. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds to the end of *text, which is NULL or came from one of these two. */
void append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The machine's memory, or less under ulimit -v. */
double memory_limit_bytes(void);

#endif
