/* A game and a search, opened under complete settings. resolve.h makes one from what a user gave.
 */
#ifndef SETUP_SETUP_H
#define SETUP_SETUP_H

#include "search/search.h"
#include "setup/context.h"
#include "setup/reused.h"

typedef struct Setup {
    const forage_game *game;
    json_t *settings; /* complete, checked and in table order; opening them again changes nothing */
    forage_world world;
    bool world_is_open;
    Problem problem;
    const Search *search;
    SearchPlan plan;
    Population founders, branch; /* the founders may point into the branch's population */
    Reused reused;
    bool notation_is_given; /* and so is not to be guessed */
    char *remarks;          /* lines for a run that begins, on what became of earlier work */
    bool length_is_default;
    uint64_t seed;
    size_t population, games; /* of generation 0 */
    /* if not NULL, a copy opened on the GPU, whose world plays in place of this one */
    struct Setup *on_gpu;
} Setup;

static inline forage_backend setup_backend(const Setup *setup) {
    return (setup->on_gpu ? setup->on_gpu : setup)->world.backend;
}

/* From settings that were complete before, with their inputs. It reads no file, and so leaves out
 * the founders. On failure there is nothing to close. */
bool setup_reopen(const Context *context, json_t *settings, Setup *setup, forage_error *error);

/* The two halves of that, between which inputs can be loaded: choosing the game and completing its
 * settings, and opening its world and the search. `given` are the settings that are no defaults. */
bool setup_begin(Games games, Setup *setup, forage_error *error);
bool setup_finish(const Context *context, const json_t *given, Setup *setup, forage_error *error);

/* Refuses a run that is too large for the memory, or too long or short. */
bool setup_check_size(const Setup *setup, forage_error *error);

void setup_close(Setup *setup);

/* Whether there are any, and its simulator's files still have those digests. */
bool setup_has_digests(const Setup *setup, json_t *digests);

/* Says so if the world does not fit the back end that was chosen. */
void setup_report_backend(const Context *context, const Setup *setup);

/* What one run of it needs on the root. */
double setup_memory_bytes(const Setup *setup);

#endif
