/* What --reuse names, as the text that a run stores. */
#ifndef RESOLVE_PAST_RESULTS_H
#define RESOLVE_PAST_RESULTS_H

#include "setup/context.h"

/* A file's content, the argument itself if it is a table or JSON, or a line of JSON for each row of
 * a run's record. For a run that has none, its stored populations serve. The caller frees it. */
char *past_results_text(const Context *context, const char *argument, const json_t *settings,
                        forage_error *error);

#endif
