/* For a game with several kernels. As in toolkit.h, the names are short and the symbols prefixed.
 */
#ifndef FORAGE_BACKEND_H
#define FORAGE_BACKEND_H

#include <forage/game.h>
#include <forage/toolkit.h>
#include <stdlib.h>

FORAGE_BEGIN

/* In a source that is compiled once for each instruction set, with FORAGE_ISA defined as the set's
 * name: name_avx2, name_neon and so on. */
#define FOR_THIS_ISA(name) FORAGE_JOIN_EXPANDED(name, FORAGE_ISA)
#define FORAGE_JOIN_EXPANDED(name, isa) FORAGE_JOIN(name, isa)
#define FORAGE_JOIN(name, isa) name##_##isa

/* Built in, and for a CPU back end, supported here. A game checks for a GPU when it opens. */
FORAGE_API bool backend_available(forage_backend backend) FORAGE_SYMBOL(backend_available);

/* The best available CPU back end that is no higher than `limit`. */
FORAGE_API forage_backend backend_at_most(forage_backend limit) FORAGE_SYMBOL(backend_at_most);

/* A workspace that holds some kernel's state, and knows how that kernel closes it. */
typedef struct {
    void *state;
    void (*close)(void *state);
} KernelWorkspace;

static inline void *kernel_workspace_open(void *state, void (*close)(void *state)) {
    KernelWorkspace *workspace = (KernelWorkspace *)allocate(1, sizeof *workspace);
    workspace->state = state;
    workspace->close = close;
    return workspace;
}

static inline void *kernel_workspace_state(void *workspace) {
    return ((KernelWorkspace *)workspace)->state;
}

/* Serves as forage_game.close_workspace. */
static inline void kernel_workspace_close(void *workspace) {
    ((KernelWorkspace *)workspace)->close(kernel_workspace_state(workspace));
    free(workspace);
}

FORAGE_END

#endif
