/* What a simulator inherits: the user's own environment, less what makes it a rank. */
#ifndef SIMULATOR_ENVIRONMENT_H
#define SIMULATOR_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **entries; /* as exec takes them */
    size_t count;
} Environment;

/* As this process was given it, before forage or a library set anything. */
Environment environment_inherit(void);
void environment_free(Environment *environment);

void environment_set(Environment *environment, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same, unless the user has set it. */
void environment_offer(Environment *environment, const char *name, const char *value);
/* Removes the variables whose names match this extended pattern. */
void environment_drop(Environment *environment, const char *pattern);

/* For OpenMP, the BLAS libraries and their kin. */
void environment_set_threads(Environment *environment, int threads);

#endif
