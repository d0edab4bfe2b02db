/* The search that a problem would get if there were no model, held inside the one that has it. */
#ifndef SEARCH_SURROGATE_PLAIN_H
#define SEARCH_SURROGATE_PLAIN_H

#include "search/search.h"

#include <forage/toolkit.h>
#include <jansson.h>

/* Only a model can work with so few. With more genes a fit costs more, and a result changes less.
 */
static inline size_t small_population(const Problem *problem) {
    return max_size(problem->free_genes / 3, 4);
}

typedef struct {
    const Search *search;
    json_t *settings;
    SearchPlan plan;
    size_t size; /* its --population */

    /* Once it is open. */
    void *self;
    Population members; /* room for its population */
    Population heir;    /* room for one founder, in place of the run's */
    struct {
        int64_t members, heirs;
        int64_t generations, batches; /* before its first */
    } counts;
} Plain;

/* It has its own defaults, but for the settings that it shares with `owner`, and a
 * --population that is not small. Close it either way. */
bool plain_prepare(Plain *plain, const Search *owner, const forage_settings *settings,
                   const Problem *problem, forage_error *error);
/* If it `begins_late`, the founders only give the genes that are held. */
void plain_open(Plain *plain, const Problem *problem, const Population *founders, bool begins_late);
void plain_close(Plain *plain);
Arrays plain_state(Plain *plain);

/* Makes the generation after this one its first. The founder may be NULL. */
void plain_begin(Plain *plain, const Round *round, const void *founder);

/* A view. It is empty until the first `plain_tell`. */
Population plain_population(const Plain *plain);

/* As in Search. */
size_t plain_players(const Plain *plain, const Round *round);
void plain_ask(Plain *plain, const Round *round, const Population *players);
void plain_tell(Plain *plain, const Round *round, Population *players);
Population plain_finalists(const Plain *plain, const Round *round);
/* NaN if it has no gauge of that name. */
void plain_read_gauges(const Plain *plain, const char *const *names, double *values);

#endif
