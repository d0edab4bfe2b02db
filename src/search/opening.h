/* How every search opens. The founders play first, however many they are. And until some result is
 * better than another there is nothing to follow, so it looks everywhere. */
#ifndef SEARCH_OPENING_H
#define SEARCH_OPENING_H

#include "search/search.h"

typedef struct {
    const Problem *problem;
    const Population *founders;
    size_t size;   /* the places in a batch that it may take: --population */
    int64_t blind; /* 0 or 1; its only state */
} Opening;

static inline NamedArray opening_state(Opening *opening) {
    return (NamedArray){"blind", ARRAY_INTEGERS, 1, &opening->blind};
}

/* Whether opening_ask would change that batch. */
bool opening_goes_on(const Opening *opening, const Round *round);

/* Call it last in `ask`. The genomes that it puts in count as from outside. */
void opening_ask(const Opening *opening, const Round *round, const Population *players);

void opening_tell(Opening *opening, const Round *round, const Population *players);

#endif
