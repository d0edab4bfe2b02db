/* The files that a game begins with, and the one that it must write: --case, --template and
 * --result, as found on disk. */
#ifndef SIMULATOR_CASE_H
#define SIMULATOR_CASE_H

#include "simulator/template.h"

#include <sys/types.h>

enum { MOST_TEMPLATES = 64 };

/* As the settings have them. */
typedef struct {
    const char *workdir;
    const char *folder; /* NULL for the working folder, whose large things are linked */
    const char *templates[MOST_TEMPLATES + 1];
    const char *result;
} CaseNames;

typedef struct {
    char *folder; /* as realpath gives it */
    /* Within that: each template's, then any result's, and then NULL. */
    char *paths[MOST_TEMPLATES + 2];
    Template templates[MOST_TEMPLATES];
    mode_t modes[MOST_TEMPLATES];
    size_t template_count;
    const char *result; /* one of the paths, or NULL */
} Case;

/* What can be told without reading the disk. */
bool case_check_names(const CaseNames *names, forage_error *error);

/* Free it whether or not this succeeds. */
bool case_open(const CaseNames *names, const Genes *genes, Case *opened, forage_error *error);
void case_free(Case *opened);

/* Where a relative path leads: into the case if that has such a file, and otherwise into the
 * working folder. The caller frees it. */
char *case_find(const CaseNames *names, const char *path);

#endif
