/* A search's belief that results are noisy: 0 or 1, and part of its state. It changes only in
 * `tell`, so that a batch is judged by the rule that made it. */
#ifndef SEARCH_NOISE_H
#define SEARCH_NOISE_H

#include "search/search.h"

/* Whether the search must find out for itself. When to try is its own choice. */
static inline bool noise_is_in_doubt(int64_t noisy, const Round *round) {
    return !noisy && round->noise == NOISE_UNKNOWN && !round->pending;
}

/* Puts a member whose result is known in the last player's place. */
void noise_probe(const Round *round, const Population *known, size_t member,
                 const Population *players);

/* The new belief: by the round's word, or by the result of a probe from `known`. */
int64_t noise_learn(int64_t noisy, const Round *round, const Population *known,
                    const Population *players);

#endif
