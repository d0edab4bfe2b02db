/* The results that --reuse names. */
#ifndef SETUP_REUSED_H
#define SETUP_REUSED_H

#include "base/call.h"
#include "search/search.h"

#include <jansson.h>

/* The names by which a run's own rows, as text, tell which game each was. */
#define CALL_KEY "forage_call"
#define CALL_FORMAT "%llx/%llx/%llx"
/* Their text may begin with this and the digests of the simulator that played them. */
#define DIGESTS_MARK "# simulator: "

typedef struct {
    size_t member;   /* which has its genome */
    json_t *outputs; /* by name, with each objective and constraint; null is not finite */
    /* Its game is known, and is of this run's seed: the record could not hold a check on another.
     */
    bool has_call;
    Call call;
    json_t *digests; /* of the simulator, if a run played it and has those */
} ReusedRow;

/* Starts zeroed. */
typedef struct {
    size_t count;
    ReusedRow *rows;
    /* Each genome once, from the worst to the best, with the mean of its rows as its measures. */
    Population members;
    size_t *first_rows; /* by member */
} Reused;

/* Reads the settings' inputs, and adds a line to `remarks` for each. */
bool reused_read(const json_t *settings, const Problem *problem, Reused *reused, char **remarks,
                 forage_error *error);
void reused_free(Reused *reused);

/* Sets the member's fitness and outcomes from its measures. */
void judge_by_measures(const Goal *goal, const Population *members, size_t member);

#endif
