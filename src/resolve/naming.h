/* The folder of a run that was given no --out. */
#ifndef RESOLVE_NAMING_H
#define RESOLVE_NAMING_H

#include "setup/context.h"

/* A folder under runs/ that is the same whenever the run is. The caller frees it. */
char *default_run_folder(const Context *context, json_t *given, forage_error *error);

#endif
