#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CACHE_LINE = 64 };

static void out_of_memory(void) __attribute__((noreturn));
static void out_of_memory(void) { fatal("out of memory; lower --population, or ask for more"); }

void free_pointee(void *address_of_pointer) {
    void *memory;
    memcpy(&memory, address_of_pointer, sizeof memory);
    free(memory);
}

void *allocate(size_t count, size_t size) {
    void *memory;
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, CACHE_LINE, bytes ? bytes : 1))
        out_of_memory();
    return memset(memory, 0, bytes);
}

void *reallocate(void *memory, size_t count, size_t size) {
    void *moved = reallocarray(memory, count ? count : 1, size);
    if (!moved) out_of_memory();
    return moved;
}

__attribute__((format(printf, 1, 0))) static char *format_new(const char *format,
                                                              va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) out_of_memory();
    return text;
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new(format, arguments);
    va_end(arguments);
    return text;
}

void append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *tail = format_new(format, arguments);
    va_end(arguments);
    size_t length = *text ? strlen(*text) : 0, added = strlen(tail) + 1;
    *text = reallocate(*text, length + added, 1);
    memcpy(*text + length, tail, added);
    free(tail);
}

double memory_limit_bytes(void) {
    struct rlimit own = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &own);
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (double)own.rlim_cur < physical ? (double)own.rlim_cur : physical;
}
