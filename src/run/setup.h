/* From the settings that were given to all that a run needs. */
#ifndef RUN_SETUP_H
#define RUN_SETUP_H

#include "run/context.h"
#include "search/search.h"

typedef struct {
    const forage_game *game;
    json_t *settings; /* complete, checked and in table order; opening them again changes nothing */
    forage_world world;
    bool world_is_open;
    Problem problem;
    const Search *search;
    SearchPlan plan;
    Population founders, branch; /* the first may be part of the second */
    bool notation_is_given;      /* and so is not to be guessed */
    uint64_t seed;
    size_t population, games; /* of generation 0 */
} Setup;

/* `stored` (optional) are the settings of the run being continued; see load_inputs. The back end
 * is that of the context's options. On failure there is nothing to close. */
bool setup_open(const Context *context, json_t *given, json_t *stored, Setup *setup,
                forage_error *error);
void setup_close(Setup *setup);

/* Says so if the world does not fit the back end that was chosen. */
void setup_report_backend(const Context *context, const Setup *setup);

/* What one run of it needs on the root. */
double setup_memory_bytes(const Setup *setup);

#endif
