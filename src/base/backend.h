/* Which instruction sets this build and this machine have. */
#ifndef BASE_BACKEND_H
#define BASE_BACKEND_H

#include <forage/game.h>

/* By forage_backend, then "auto", then NULL. */
extern const char *const backend_names[FORAGE_BACKENDS + 2];

/* Built in, and for a CPU back end, supported here. A game checks for a GPU when it opens. */
bool backend_available(forage_backend backend);

/* The best available CPU back end that is no higher than `limit`. */
forage_backend backend_at_most(forage_backend limit);

/* Resolves the value of --backend, refusing one that is not available. */
bool backend_choose(const char *name, forage_backend *backend, forage_error *error);

#endif
