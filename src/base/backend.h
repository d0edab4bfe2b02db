/* The back ends by name. */
#ifndef BASE_BACKEND_H
#define BASE_BACKEND_H

#include <forage/backend.h>

/* By forage_backend, then "auto", then NULL. */
extern const char *const backend_names[FORAGE_BACKENDS + 2];

/* Resolves the value of --backend, refusing one that is not available. */
bool backend_choose(const char *name, forage_backend *backend, forage_error *error);

#endif
