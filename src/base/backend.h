/* Which instruction sets this build and this machine have. */
#ifndef BASE_BACKEND_H
#define BASE_BACKEND_H

#include <forage/game.h>

/* In a source that is compiled once for each instruction set: name_avx2, name_neon and so on. */
#define FOR_THIS_ISA(name) JOIN_EXPANDED(name, FORAGE_ISA)
#define JOIN_EXPANDED(name, isa) JOIN_WORDS(name, isa)
#define JOIN_WORDS(name, isa) name##_##isa

/* By forage_backend, then "auto", then NULL. */
extern const char *const backend_names[FORAGE_BACKENDS + 2];

/* Built in, and for a CPU back end, supported here. A game checks for a GPU when it opens. */
bool backend_available(forage_backend backend);

/* The best available CPU back end that is no higher than `limit`. */
forage_backend backend_at_most(forage_backend limit);

/* Resolves the value of --backend, refusing one that is not available. */
bool backend_choose(const char *name, forage_backend *backend, forage_error *error);

#endif
