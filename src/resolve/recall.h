/* Any generation of a stored run. One whose population was not kept is played again from the last
 * that was, since a run is a function of its settings. */
#ifndef RESOLVE_RECALL_H
#define RESOLVE_RECALL_H

#include "base/population.h"
#include "setup/context.h"

typedef struct {
    int64_t generation;
    Population population;
    forage_genome shape; /* enough to name and print the genes */
    json_t *settings;    /* the run's */
    json_t *description; /* which the shape is made from */
} Recalled;

/* A generation of -1 is the newest. A costly game is played only with the option "rebuild". Call
 * recalled_free whether or not it succeeds. */
bool recall_generation(const Context *context, const char *folder, int64_t generation,
                       Recalled *recalled, forage_error *error);
void recalled_free(Recalled *recalled);

#endif
