#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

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

void *allocate_lazily(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) out_of_memory();
    return memory;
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

/* The least of the numbers in the files of that name in the group and in those above it. */
static double group_limit(const char *root, char *group, const char *name) {
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        AUTO_FREE char *path = formatted("%s%s/%s", root, group, name);
        FILE *file = fopen(path, "re");
        char text[32];
        if (file && fgets(text, sizeof text, file) && strtod(text, NULL) > 0) /* it may be "max" */
            least = fmin(least, strtod(text, NULL));
        if (file) fclose(file);
    }
    return least;
}

/* Lines are ID:CONTROLLERS:GROUP, with no controllers in version 2. */
static double control_group_limit(void) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    double least = INFINITY;
    for (char line[PATH_MAX], *found; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        if ((found = strstr(line, "::")))
            least = fmin(least, group_limit("/sys/fs/cgroup", found + 2, "memory.max"));
        else if ((found = strstr(line, ":memory:")))
            least = fmin(least, group_limit("/sys/fs/cgroup/memory", found + strlen(":memory:"),
                                            "memory.limit_in_bytes"));
    }
    if (file) fclose(file);
    return least;
}

static double limit;

static void find_limit(void) {
    struct rlimit own = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &own);
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    limit = fmin(fmin((double)own.rlim_cur, physical), control_group_limit());
}

double memory_limit_bytes(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT; /* a sweep asks for every run */
    pthread_once(&once, find_limit);
    return limit;
}
